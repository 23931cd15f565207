"""Chapter 12's exercises."""

from typing import Any

import numpy as np

from logitbook import fit, sigmoid
from logitbook.arrays import Matrix, Vector
from logitbook.equations.plain import Goal, Name
from logitbook.exercises import Coding, Derivation, Mistake, Number, Prediction
from logitbook.exercises.settings import TWO_GROUPS, numbers
from logitbook.features import with_ones
from logitbook.inference import odds_ratios, wald_intervals

_COUNTS = np.array([30, 10, 15, 20])
_ERROR = float(np.sqrt((1 / _COUNTS).sum()))


def _lower_end() -> float:
    model = fit([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=_COUNTS)
    return odds_ratios(wald_intervals(model))["x1"][0]


lower_end = Number(
    "ch12.lower_end",
    answer=_lower_end,
    decimals=2,
    explanation="The interval runs up to 10.66, much further above 4 than below it.",
    mistakes={
        "That is the end for the weight. Take its exponential.": lambda: np.log(_lower_end()),
        "The standard error belongs to the logarithm of the odds ratio. Subtract there.": lambda: (
            4 - 1.96 * _ERROR
        ),
        "That sum is the variance. Take its square root.": lambda: 4 * np.exp(-1.96 * _ERROR**2),
        "Go 1.96 standard errors down, not two.": lambda: 4 * np.exp(-2 * _ERROR),
        "Go 1.96 standard errors down, not one.": lambda: 4 * np.exp(-_ERROR),
    },
)


def _fitted() -> list[dict[str, Any]]:
    random = np.random.default_rng(0)
    tables = [(np.array([[0.0], [1], [2], [3]]), np.array([0.0, 1, 0, 1]))]
    tables += [
        (random.normal(1, 1, (n, d)).round(1), random.permutation(n) % 2 * 1.0)
        for n, d in ((12, 2), (60, 5))
    ]
    return [{"X": with_ones(X), "y": y, "theta": fit(X, y).theta} for X, y in tables]


def _standard_errors(X: Matrix, y: Vector, _: Vector) -> Vector:
    return fit(X[:, 1:], y).standard_errors


standard_errors = Coding(
    "ch12.standard_errors",
    starter='''
        def my_standard_errors(X, y, theta):
            """The standard error of each entry of the best fit, theta."""
            return ...
    ''',
    solution="""
        def my_standard_errors(X, y, theta):
            p = sigmoid(X @ theta)
            information = (X.T * (p * (1 - p))) @ X
            return np.sqrt(np.diag(np.linalg.inv(information)))
    """,
    given=[sigmoid],
    cases=_fitted,
    expected=_standard_errors,
    mistakes=[
        Mistake(
            "(1 - p))) @ X",
            "(1 - p))) @ X / len(y)",
            "That is the mean loss's Hessian. The Fisher information is a sum: do not divide by n.",
        ),
        Mistake(
            "np.diag(np.linalg.inv(information))",
            "1 / np.diag(information)",
            "Invert the whole matrix first, and then take its diagonal. The other order pretends "
            "that the other coefficients are known.",
        ),
        Mistake("np.sqrt(", "(", "Those are the variances. Take their square roots."),
        Mistake("(p * (1 - p))", "1", "Each row needs its own factor, p(1 − p)."),
    ],
)


def _halves() -> bool:
    from logitbook.figures.ch12 import resampled

    few, many = (resampled(copies).model.standard_errors[1] for copies in (1, 4))
    return bool(np.isclose(many, few / 2))


more_flights = Prediction(
    "ch12.more_flights",
    options={
        "It shrinks to a quarter of its width.": "The variance does. A width is its square root.",
        "It shrinks to half its width.": (
            "The information is four times as large, and a standard error is one over its root."
        ),
        "It stays the same, since the best curve does.": (
            "The peak stays in its place, but the hill around it is four times as sharp."
        ),
    },
    right="b",
    evidence=_halves,
)


variance = Derivation(
    "ch12.variance",
    setting=TWO_GROUPS.including(
        Name("V Var var", "V", definition=r"V := \big((X^\top S X)^{-1}\big)_{11}"),
        *numbers("n_0", "n_1"),
        Name("p", "p", definition=r"p := \frac{n_1}{n_0 + n_1}"),
        Name("W", "W", definition="W := (n_0 + n_1)p(1-p)"),
    ),
    goals=[
        Goal(["V"], names="W_0 W_1", most=2, missing="Take V to 1/W_0 + 1/W_1."),
        Goal(
            ["1/W"],
            names="n_0 n_1",
            most=2,
            missing="On a new line, begin with 1/W =, and take it to 1/n_0 + 1/n_1.",
        ),
    ],
    shown=True,
    opening="V = ((X^T S X)^-1)_11",
    solution="""
        X^T S X = [[W_0 + W_1, W_1], [W_1, W_1]]
        V = (W_0 + W_1)/(W_0 W_1) = 1/W_0 + 1/W_1
        1/W = 1/((n_0 + n_1) p (1 - p))
        = (n_0 + n_1)/(n_0 n_1)
        = 1/n_0 + 1/n_1
    """,
)
