"""Chapter 9's exercises."""

from typing import Any

import numpy as np

from logitbook import L2, fit, fit_firth
from logitbook.arrays import Matrix, Vector
from logitbook.equations.plain import Goal
from logitbook.exercises import Coding, Derivation, Mistake, Number, Prediction
from logitbook.exercises.settings import TWO_GROUPS
from logitbook.fitting.certificates import separated_rows


def _firth_odds_ratio() -> float:
    model = fit_firth([0, 0, 1], [0, 1, 1], sample_weight=[7, 2, 4])
    return float(np.exp(model.coef[0]))


odds_ratio = Number(
    "ch09.odds_ratio",
    answer=_firth_odds_ratio,
    decimals=0,
    explanation="Half a patient in the empty cell is all that keeps it finite.",
    mistakes={
        "Add the half to all four counts, not only to the empty one.": lambda: (4 / 0.5) / (2 / 7),
        "Add a half to each count, not a whole one.": lambda: (5 / 1) / (3 / 8),
        "That is the ratio of the probabilities. Use the odds.": lambda: 0.9 / 0.25,
        "Those are the treated patients' odds. Divide by the others' odds.": lambda: 4.5 / 0.5,
    },
)


def _directions() -> list[dict[str, Any]]:
    """Whole numbers, so that a tie is exact however a reader adds it up."""
    line = np.array([[1.0, 1], [1, 2], [1, 3], [1, 4]])
    plane = np.array([[1.0, 0, 0], [1, 2, 1], [1, 1, 3], [1, 3, 3], [1, 4, 0]])
    tied = np.array([[1.0, 1], [1, 2], [1, 2], [1, 3]])
    twins = np.array([[1.0, 1, 1], [1, 2, 2], [1, 3, 3], [1, 4, 4]])
    tables = [
        (line, [0, 0, 1, 1], [-5, 2]),
        (line, [0, 0, 1, 1], [-2, 1]),
        (line, [0, 0, 1, 1], [0, 0]),
        (line, [0, 1, 0, 1], [-5, 2]),
        (line, [0, 0, 1, 1], [5, -2]),
        (line, [0, 0, 1, 1], [0, 1]),
        (line, [1, 0, 1, 1], [-5, 2]),  # only the first row loses
        (line, [0, 0, 1, 0], [-5, 2]),  # only the last
        (line, [1, 1, 0, 0], [5, -2]),
        (tied, [0, 0, 1, 1], [-2, 1]),
        (tied, [0, 1, 1, 0], [-2, 1]),  # the margins cancel
        (tied[:3], [0, 0, 1], [-2, 1]),  # only a 0 has a positive margin
        (tied[1:], [0, 1, 1], [-2, 1]),  # only a 1 has a positive margin
        (twins, [0, 0, 1, 1], [0, 1, -1]),  # v is not zero, but no score moves
        (plane, [0, 0, 1, 1, 1], [-4, 1, 1]),
        (plane, [0, 0, 1, 1, 0], [-2, 0, 1]),
        (plane, [0, 0, 1, 1, 0], [-2, 1, 0]),
    ]
    return [{"X": X, "y": np.array(y, float), "v": np.array(v, float)} for X, y, v in tables]


def _separates(X: Matrix, y: Vector, v: Vector) -> bool:
    return bool(separated_rows(X * (2 * y - 1)[:, None], np.zeros_like(X), v).any())


separates = Coding(
    "ch09.separates",
    starter='''
        def my_separates(X, y, v):
            """Whether the direction v proves that there is no best fit."""
            return ...
    ''',
    solution="""
        def my_separates(X, y, v):
            margins = (2 * y - 1) * (X @ v)
            return np.all(margins >= 0) and np.any(margins > 0)
    """,
    cases=_directions,
    expected=_separates,
    mistakes=[
        Mistake(
            "margins >= 0",
            "margins > 0",
            "That misses quasi-complete separation: some margins may be zero.",
        ),
        Mistake(
            " and np.any(margins > 0)",
            "",
            "Margins that are all zero prove nothing. Some margin must be positive.",
        ),
        Mistake(
            "np.any(margins > 0)",
            "np.any(X @ v > 0)",
            "The positive margin may belong to a row of class 0, whose score is negative.",
        ),
        Mistake(
            "(2 * y - 1)",
            "y",
            "Multiplying by y ignores the rows of class 0. Recode the labels as −1 and 1.",
        ),
        Mistake(
            "(2 * y - 1) * (X @ v)",
            "X @ v",
            "Those are the scores. For a row of class 0, the margin has the opposite sign.",
        ),
    ],
)


def _only_l2_steepens() -> bool:
    from logitbook.figures.ch09 import PASSED, students

    hours = students(4.5)
    l2 = [unit * fit(unit * hours, PASSED, L2(0.01)).coef[0] for unit in (1, 60)]
    firth = [unit * fit_firth(unit * hours, PASSED).coef[0] for unit in (1, 60)]
    return bool(l2[1] > 2 * l2[0] and np.isclose(*firth))


minutes = Prediction(
    "ch09.minutes",
    options={
        "Neither curve changes.": "The loss does not care about units, but one penalty does.",
        "Both curves get steeper.": "New units only add a constant to Firth's objective.",
        "The L2 curve gets flatter, and Firth's stays.": (
            "The same curve needs a smaller weight per minute, so its penalty is smaller."
        ),
        "The L2 curve gets steeper, and Firth's stays.": (
            "The same curve now has a weight 60 times smaller, which the penalty barely feels."
        ),
    },
    right="d",
    evidence=_only_l2_steepens,
)


two_groups = Derivation(
    "ch09.two_groups",
    setting=TWO_GROUPS,
    goals=[Goal(["det(X^T S X)"], names="W_0 W_1", most=2, missing="End at W_0 W_1.")],
    shown=True,
    opening="det(X^T S X)",
    solution="""
        det(X^T S X)
        = det([[W_0 + W_1, W_1], [W_1, W_1]])
        = (W_0 + W_1) W_1 - W_1^2
        = W_0 W_1
    """,
)
