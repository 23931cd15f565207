"""Chapter 15's exercises."""

import numpy as np

from logitbook.arrays import Matrix, Vector
from logitbook.equations.plain import Goal, Name, Setting
from logitbook.exercises import Coding, Derivation, Mistake, Number, Prediction
from logitbook.features.polynomials import terms

count = Number(
    "ch15.count",
    answer=lambda: len(terms(10, 2)),
    decimals=None,
    unit="columns",
    explanation="That is 10 features, 10 squares and 45 products.",
    mistakes={
        "That counts the column of ones too.": lambda: 66,
        "One group of 10 is missing: count both the features and their squares.": lambda: 55,
        "That counts each product twice: x₁x₂ and x₂x₁ are the same column.": lambda: 110,
        "That leaves out the products of two different features.": lambda: 20,
    },
)


def _hinges(train: Vector, new: Vector) -> Matrix:
    knots = np.percentile(train, [25, 50, 75])
    return np.array([[x, *(x - knot if x > knot else 0 for knot in knots)] for x in new])


def _samples() -> list[dict[str, Vector]]:
    """Values repeat around each quartile, so that every convention for quartiles agrees."""
    rng = np.random.default_rng(0)
    skewed = np.sort(rng.exponential(size=41).round(2))
    for k in (10, 20, 30):
        skewed[k - 1 : k + 2] = skewed[k]
    return [
        {"train": np.array([0.0, 1, 1, 3, 3, 7, 7, 7, 9]), "new": np.array([0.0, 3, 8])},
        {"train": np.array([9.0, -3, 0, 9, -8, 20, 0, -3, 9]), "new": np.array([4.0])},
        {"train": rng.permutation(skewed), "new": rng.normal(size=7).round(2)},
    ]


hinges = Coding(
    "ch15.hinges",
    starter='''
        def my_hinges(train, new):
            """The columns for `new`: itself, and a hinge at each quartile of `train`."""
            return ...
    ''',
    solution="""
        def my_hinges(train, new):
            knots = np.quantile(train, [0.25, 0.5, 0.75])
            hinges = [np.maximum(new - knot, 0) for knot in knots]
            return np.column_stack([new, *hinges])
    """,
    cases=_samples,
    expected=_hinges,
    mistakes=[
        Mistake(
            "quantile(train,",
            "quantile(new,",
            "These knots come from the new rows. They must be the ones that the fit used.",
        ),
        Mistake(
            "quantile(train,",
            "quantile(np.append(train, new),",
            "The new rows have leaked into the knots. Use the training rows alone.",
        ),
        Mistake(
            "new - knot, 0", "knot - new, 0", "These hinges open to the left: use x minus the knot."
        ),
        Mistake("new - knot, 0", "new, knot", "A hinge is zero up to its knot: subtract the knot."),
        Mistake(
            "[new, *hinges]",
            "hinges",
            "The value itself is missing, so the score would be flat up to the first knot.",
        ),
        Mistake(
            "np.quantile",
            "np.percentile",
            "These knots are all near the least value. np.percentile counts from 0 to 100.",
        ),
        Mistake("column_stack", "array", "That is transposed: give each new value a row."),
    ],
)


def _no_better_than_a_coin() -> bool:
    from logitbook.figures.ch15 import STRENGTHS, sweep

    return bool(sweep("XOR", "splines", STRENGTHS).fresh.min() > 0.68)


splines_on_xor = Prediction(
    "ch15.splines_on_xor",
    options={
        "About as low as with the product, once λ is small enough.": (
            "A weaker penalty frees each curve, but the score is still a sum of two curves."
        ),
        "About halfway from a coin's loss to the product's.": (
            "Each feature alone says nothing about the class, so there is no half to get."
        ),
        "It stays at about a coin's loss.": (
            "The score is a curve in x₁ plus a curve in x₂, and XOR is all interaction."
        ),
    },
    right="c",
    evidence=_no_better_than_a_coin,
)


peak = Derivation(
    "ch15.peak",
    setting=Setting(
        [
            Name("x", "x", drawn="Real"),
            Name("theta_0", r"\theta_0", drawn="Real"),
            Name("theta_1", r"\theta_1", drawn="Real"),
            Name("theta_2", r"\theta_2", drawn="Negative"),
            Name(
                "f z", "f", definition=r"f(x) := \theta_0 + \theta_1 x + \theta_2 x^2", argument="x"
            ),
        ],
        variable="x",
        solution=r"-\frac{\theta_1}{2\theta_2}",
    ),
    goals=[
        Goal(
            ["x"], names="theta_1 theta_2", most=3, missing="End with x = …, in the weights alone."
        )
    ],
    opening="f(x) = theta_0 + theta_1 x + theta_2 x^2",
    solution="""
        f'(x) = theta_1 + 2 theta_2 x = 0
        x = -theta_1/(2 theta_2)
        f(x + 1) - f(x) = theta_1 + theta_2 (2x + 1)
    """,
)
