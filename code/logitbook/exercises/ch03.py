"""Chapter 3's exercises."""

import math
from typing import Any

import numpy as np

from logitbook import sigmoid
from logitbook.equations.plain import Goal
from logitbook.exercises import Coding, Derivation, Mistake, Number, Prediction
from logitbook.exercises.cases import problems
from logitbook.exercises.settings import LIKELIHOOD, LOGIT
from logitbook.model import likelihood, log_likelihood

X, PASSED = np.array([[1.0, 0], [1, 1], [1, 2], [1, 3]]), np.array([0, 1, 0, 1])
_EVEN_START = (0, math.log(2))

hopeful = Number(
    "ch03.hopeful",
    answer=lambda: likelihood(X, PASSED, _EVEN_START),
    decimals=4,
    explanation="That is less than the flat curve's 0.0625.",
    mistakes={
        "That is the probability that all four pass. A student who failed gives 1 − p.": lambda: (
            likelihood(X, [1, 1, 1, 1], _EVEN_START)
        ),
        "That is the sum of the four probabilities. Multiply them.": lambda: (
            1 / 2 + 2 / 3 + 1 / 5 + 8 / 9
        ),
        "That is the log-likelihood. The question asks for the product itself.": lambda: (
            log_likelihood(X, PASSED, _EVEN_START)
        ),
    },
)


def _long_table() -> dict[str, Any]:
    """So many copies of the four students that their likelihood rounds to zero."""
    return {
        "X": np.tile(X, (500, 1)),
        "y": np.tile(PASSED, 500) * 1.0,
        "theta": np.array([-1, 0.5]),
    }


_SUM = "np.sum(y * np.log(p) + (1 - y) * np.log(1 - p))"

log_of_product = Coding(
    "ch03.log_of_product",
    starter='''
        def my_log_likelihood(X, y, theta):
            """The logarithm of the probability of all the labels."""
            return ...
    ''',
    solution=f"""
        def my_log_likelihood(X, y, theta):
            p = sigmoid(X @ theta)
            return {_SUM}
    """,
    given=[sigmoid],
    cases=lambda: [*problems(), _long_table()],
    expected=log_likelihood,
    mistakes=[
        Mistake("np.log(1 - p)", "(1 - np.log(p))", "A fail gives log(1 − p), not 1 − log p."),
        Mistake(" + (1 - y) * np.log(1 - p)", "", "The rows with label 0 count too."),
        Mistake("np.log", "np.log10", "Those are logarithms to base 10. Use natural ones."),
        Mistake("np.sum", "np.mean", "That is the mean. The log-likelihood is the sum."),
        Mistake("np.sum", "-np.sum", "The sign is flipped: a log-likelihood is never positive."),
        Mistake(
            _SUM,
            "np.prod(p**y * (1 - p) ** (1 - y))",
            "That is the likelihood. Add up the logarithms of its factors.",
        ),
        Mistake(
            _SUM,
            "np.log(np.prod(p**y * (1 - p) ** (1 - y)))",
            "On a long table the product rounds to 0 before you take its logarithm. Take each "
            "row's logarithm first, and add.",
        ),
    ],
)


def _falls_below_flat() -> bool:
    first, second, third = (likelihood(X, PASSED, (-1.5 * w, w)) for w in (1, 2, 3))
    return first > second > third and third < likelihood(X, PASSED, (0, 0))


steeper = Prediction(
    "ch03.steeper",
    options={
        "It falls, to below the flat curve's.": (
            "The outer bars cannot grow past 1, while the inner ones shrink towards 0."
        ),
        "It stays the same, since the boundary has not moved.": (
            "The predicted classes stay the same, but the likelihood is made of the probabilities."
        ),
        "It rises, since the curve is more confident.": (
            "It is more confident about the two students whom it gets wrong, too."
        ),
    },
    right="a",
    evidence=_falls_below_flat,
)


by_scores = Derivation(
    "ch03.by_scores",
    setting=LIKELIHOOD.including(LOGIT),
    goals=[
        Goal(
            ["log q_i", "log L"],
            names="y z sum",
            most=3,
            parts=["y_i z_i"],
            missing="End with y_i and z_i alone, and with y_i only once.",
        )
    ],
    shown=True,
    opening="y_i log(p_i) + (1 - y_i) log(1 - p_i)",
    solution="""
        y_i log(p_i) + (1 - y_i) log(1 - p_i)
        = y_i log(p_i/(1 - p_i)) + log(1 - p_i)
        = y_i z_i + log(1 - p_i)
        = y_i z_i - log(1 + e^z_i)
    """,
)

rebuilt = Derivation(
    "ch03.rebuilt",
    setting=LIKELIHOOD,
    goals=[
        Goal(
            ["log L"],
            names="y p sum",
            most=5,
            parts=["log p_i", "log(1 - p_i)"],
            missing="End with a sum in y_i and p_i, with no product or power inside a logarithm.",
        )
    ],
    shown=True,
    opening="log L",
    solution="""
        log L
        = log prod_i p_i^y_i (1 - p_i)^(1 - y_i)
        = sum_i log(p_i^y_i (1 - p_i)^(1 - y_i))
        = sum_i (y_i log(p_i) + (1 - y_i) log(1 - p_i))
    """,
)
