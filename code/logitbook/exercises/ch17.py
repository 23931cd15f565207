"""Chapter 17's exercises."""

import math
from typing import Any

import numpy as np

from logitbook import fit
from logitbook.arrays import Matrix
from logitbook.datasets import orings
from logitbook.equations.plain import Goal, Name, Setting
from logitbook.exercises import Coding, Derivation, Mistake, Number, Prediction

five_years = Number(
    "ch17.five_years",
    answer=lambda: math.sqrt(0.64),
    decimals=2,
    explanation="Two steps of five years must multiply to one step of ten.",
    mistakes={
        "Odds ratios multiply, so half the step is a square root, and not half.": lambda: 0.32,
        "That halves the fall of 36%. But two falls of 18% make a fall of less than 36%.": (
            lambda: 0.82
        ),
        "That is the ratio for twenty years.": lambda: 0.64**2,
    },
)


def _indicators(cells: list[str], levels: list[str]) -> Matrix:
    return np.eye(len(levels))[[levels.index(cell) for cell in cells], 1:]


def _columns() -> list[dict[str, Any]]:
    islands = ["Biscoe", "Dream", "Torgersen"]
    return [
        {"cells": ["no", "yes", "yes"], "levels": ["no", "yes"]},
        {"cells": ["Dream", "Biscoe", "Torgersen", "Dream"], "levels": islands},
        {"cells": ["Torgersen", "Dream"], "levels": islands},
        {"cells": ["Biscoe"], "levels": islands},
        {"cells": ["male", "female", "female"], "levels": ["male", "female"]},
        {"cells": ["high", "low", "very high"], "levels": ["low", "medium", "high", "very high"]},
    ]


indicators = Coding(
    "ch17.indicators",
    starter='''
        def my_indicators(cells, levels):
            """A row for each cell, and a 0/1 column for each level but the first."""
            return ...
    ''',
    solution="""
        def my_indicators(cells, levels):
            return np.array([[c == level for level in levels[1:]] for c in cells], float)
    """,
    cases=_columns,
    expected=_indicators,
    unchanged=["levels"],
    mistakes=[
        Mistake(
            "levels[1:]",
            "levels",
            "A column for every level adds up to the column of ones, so no fit would be unique. "
            "Leave out the first.",
        ),
        Mistake(
            "levels[1:]", "sorted(levels)[1:]", "Keep the levels in the order given, unsorted."
        ),
        Mistake("levels[1:]", "levels[:-1]", "The reference is the first level, not the last."),
        Mistake(
            "levels[1:]",
            "sorted(set(cells))[1:]",
            "Use the levels that you are given. New rows may lack some, and their columns must "
            "still match the fitted ones.",
        ),
    ],
)


def _inverts() -> bool:
    flights = orings()
    one, zero = (np.exp(fit(flights.X, flights.y, positive=c).coef[0]) for c in (1, 0))
    return bool(np.isclose(one * zero, 1) and one < 0.9)


other_class = Prediction(
    "ch17.other_class",
    options={
        "Each odds ratio becomes 1 over what it was, and the AUC stays the same.": (
            "Every score changes sign, so it is the same model, described from the other side."
        ),
        "Each odds ratio becomes 1 over what it was, and the AUC becomes 1 minus what it was.": (
            "The scores turn upside down, but so do the labels."
        ),
        "Each odds ratio becomes negative, and the AUC stays the same.": (
            "The weights change sign. An odds ratio is e to the weight, and is always positive."
        ),
    },
    right="a",
    evidence=_inverts,
)


other_reference = Derivation(
    "ch17.other_reference",
    setting=Setting(
        [
            Name("z", "z", drawn="Real"),
            Name("theta_1", r"\theta_1", drawn="Real"),
            Name("theta_2", r"\theta_2", drawn="Real"),
        ]
    ),
    goals=[
        Goal(
            ["e^(z + theta_2)/e^(z + theta_1)"],
            names="theta_1 theta_2",
            most=2,
            missing="End with the odds ratio of Torgersen against Dream, with no z in it.",
        )
    ],
    opening="# The odds on Torgersen, over the odds on Dream:",
    solution="""
        e^(z + theta_2)/e^(z + theta_1)
        = e^theta_2/e^theta_1
        = e^(theta_2 - theta_1)
    """,
)
