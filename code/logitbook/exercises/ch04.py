"""Chapter 4's exercises."""

import numpy as np

from logitbook import log_loss
from logitbook.equations.plain import Goal, Name, Setting
from logitbook.exercises import Coding, Derivation, Mistake, Number, Prediction
from logitbook.exercises.cases import problems
from logitbook.exercises.settings import LIKELIHOOD, ROW_LOSS, N, Y
from logitbook.model import SquaredError


def _forecasters_loss() -> float:
    return float(log_loss(np.log(9), [1, 1, 1, 0]).mean())


forecaster = Number(
    "ch04.forecaster",
    answer=_forecasters_loss,
    decimals=3,
    explanation="The one dry day costs far more than the three wet ones together.",
    mistakes={
        "That is the sum. Divide by the four days.": lambda: 4 * _forecasters_loss(),
        "That uses logarithms to base 10. Use natural ones.": lambda: (
            _forecasters_loss() / np.log(10)
        ),
        "That uses logarithms to base 2. Use natural ones.": lambda: (
            _forecasters_loss() / np.log(2)
        ),
        "On the dry day, what happened had the probability 0.1, not 0.9.": lambda: -np.log(0.9),
    },
)

_STABLE = "np.maximum(0, -m) + np.log1p(np.exp(-np.abs(m)))"
_P = "1 / (1 + np.exp(-scores))"

stable_loss = Coding(
    "ch04.stable_loss",
    starter='''
        def my_log_loss(scores, y):
            """The mean log loss, as one number."""
            return ...
    ''',
    solution="""
        def my_log_loss(scores, y):
            m = (2 * y - 1) * scores
            losses = np.maximum(0, -m) + np.log1p(np.exp(-np.abs(m)))
            return losses.mean()
    """,
    cases=lambda: [
        *({"scores": case["X"] @ case["theta"], "y": case["y"]} for case in problems()),
        {"scores": np.array([40.0, 40]), "y": np.array([0.0, 1])},
        {"scores": np.array([-1000.0, 1, 1000]), "y": np.array([0.0, 1, 1])},
        {"scores": np.array([-1000.0, 1]), "y": np.array([1.0, 1])},
        {"scores": np.array([1000.0, 1]), "y": np.array([0.0, 1])},
    ],
    expected=lambda scores, y: log_loss(scores, y).mean(),
    picture="row_losses",
    mistakes=[
        Mistake(
            "losses.mean()",
            "-losses.mean()",
            "The sign is flipped: this is the mean log-likelihood. A loss is never negative.",
        ),
        Mistake("losses.mean()", "losses.sum()", "The 1/n is missing: this is the sum."),
        Mistake("losses.mean()", "losses", "These are the rows' losses. Return their mean."),
        Mistake(
            "(2 * y - 1)",
            "(1 - 2 * y)",
            "The margin's sign is flipped, so the rows that are right have the large losses.",
        ),
        Mistake(
            "(2 * y - 1)",
            "y",
            "The margin needs labels of −1 and 1. With 0 and 1, every fail has a margin of 0.",
        ),
        Mistake(
            _STABLE,
            f"-y * np.log({_P}) - (1 - y) * (1 - np.log({_P}))",
            "A row with label 0 costs −log(1 − p). You have 1 − log p in place of log(1 − p).",
        ),
        Mistake(
            _STABLE,
            f"-y * np.log({_P}) - (1 - y) * np.log(1 - {_P})",
            "The formula is right, but p rounds to 1 at a score of 40, and log(1 − p) is the "
            "logarithm of 0. Work from the margins, and never form p.",
        ),
        Mistake(
            _STABLE,
            "np.log(1 + np.exp(-m))",
            "The formula is right, but at a margin of −1000 it asks for exp(1000), which "
            "overflows. For negative margins use −m + log(1 + exp(m)).",
        ),
        Mistake(
            "(2 * y - 1) * scores",
            "(2 * y[:, None] - 1) * scores",
            "A column (n, 1) has met a vector (n,), so every score was paired with every label. "
            "Keep both flat.",
        ),
    ],
)


def _steepest_just_on_the_wrong_side() -> bool:
    row, margins = SquaredError([[1]], [1]), np.linspace(-6, 6, 121)
    return bool(-1 < min(margins, key=lambda m: row.gradient([m])[0]) < -0.5)


steepest = Prediction(
    "ch04.steepest",
    options={
        "A little on the wrong side of zero.": (
            "The error grows to the left while the sigmoid flattens, and their product peaks at "
            "q = 1/3."
        ),
        "At a margin of exactly zero.": (
            "The sigmoid is steepest there, but the slope has a second factor, the error."
        ),
        "At the far left, where the row is most wrong.": (
            "The error is largest there, but the sigmoid is flat."
        ),
    },
    right="a",
    evidence=_steepest_just_on_the_wrong_side,
)


honest = Derivation(
    "ch04.honest",
    setting=Setting(
        [
            Name("p", "p", drawn="Probability"),
            Y,
            Name("ybar y_bar", r"\bar{y}", definition=r"\bar{y} := \frac{1}{n}\sum_i y_i"),
            N,
        ],
        indices={"i": "n"},
        variable="p",
    ),
    goals=[
        Goal(
            ["mean (p - y_i)^2"],
            names="p ybar y n sum",
            most=5,
            parts=["(p - ybar)^2"],
            missing="End with a square that holds p, plus a term that does not.",
        )
    ],
    opening="mean((p - y_i)^2)",
    solution="""
        mean((p - y_i)^2)
        = ybar (1 - p)^2 + (1 - ybar) p^2
        = ybar - 2 ybar p + p^2
        = (p - ybar)^2 + ybar (1 - ybar)
    """,
)

rebuilt = Derivation(
    "ch04.rebuilt",
    setting=LIKELIHOOD.including(
        Name("n N", "n"),
        ROW_LOSS,
        Name("J", "J", definition=r"J := -\frac{1}{n}\log\mathcal{L}"),
        Name("ytilde y_tilde", r"\tilde{y}", "n", definition=r"\tilde{y}_i := 2y_i - 1"),
        Name("m", "m", "n", definition=r"m_i := \tilde{y}_i z_i"),
    ),
    goals=[
        Goal(
            ["J"],
            names="y p n sum",
            most=7,
            parts=["log p_i", "log(1 - p_i)"],
            missing="Write J in y_i and p_i, with no product or power inside a logarithm.",
        ),
        Goal(["J"], names="m n sum", most=2, missing="Write J in the margins m_i, with no sigma."),
    ],
    shown=True,
    opening="J = -(1/n) log L",
    solution="""
        J = -(1/n) log L
        = -(1/n) sum_i log(q_i)
        = -(1/n) sum_i (y_i log(p_i) + (1 - y_i) log(1 - p_i))
        = -(1/n) sum_i log(sigma(m_i))
        = (1/n) sum_i log(1 + e^-m_i)
    """,
)
