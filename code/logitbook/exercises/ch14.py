"""Chapter 14's exercises."""

import numpy as np

from logitbook import sigmoid
from logitbook.arrays import Vector
from logitbook.equations.plain import Goal, Name, Setting
from logitbook.evaluation import brier_score, intercept_correction, roc_auc
from logitbook.exercises import Coding, Derivation, Mistake, Number, Prediction
from logitbook.exercises.settings import numbers
from logitbook.model import logit

_SHIFT = intercept_correction(fitted_share=0.5, true_share=0.01)

fraud = Number(
    "ch14.fraud",
    answer=lambda: float(sigmoid(logit(0.8) + _SHIFT)),
    decimals=3,
    explanation="It is about four times the base rate, and still very probably honest.",
    mistakes={
        "Those are the corrected odds. Turn them into a probability.": lambda: 4 / 99,
        "Divide the odds by 99, not the probability.": lambda: 0.8 / 99,
        "The correction scales the odds, not the probability.": lambda: 0.8 * 0.01 / 0.5,
        "Balancing raised the odds, so the correction must lower them.": lambda: 396 / 397,
    },
)


def _corrected(theta: Vector, fitted_share: float, true_share: float) -> Vector:
    shift = intercept_correction(fitted_share=fitted_share, true_share=true_share)
    return np.append(theta[0] + shift, theta[1:])


corrected = Coding(
    "ch14.corrected",
    starter='''
        def my_corrected(theta, fitted_share, true_share):
            """A copy of theta, corrected for a population with the true share of 1s."""
            return ...
    ''',
    solution="""
        def my_corrected(theta, fitted_share, true_share):
            fitted_odds = fitted_share / (1 - fitted_share)
            true_odds = true_share / (1 - true_share)
            new = theta.copy()
            new[0] += np.log(true_odds / fitted_odds)
            return new
    """,
    cases=lambda: [
        {"theta": np.array(theta), "fitted_share": fitted, "true_share": true}
        for theta, fitted, true in (
            ([0.0, 1.0], 0.5, 0.2),
            ([-1.0, 0.5, 2.0], 0.3, 0.01),
            ([2.0, -1.0, 0.0, 3.0], 0.1, 0.6),
        )
    ],
    expected=_corrected,
    unchanged=["theta"],
    mistakes=[
        Mistake("+=", "-=", "The sign is flipped: a rarer class needs a lower intercept."),
        Mistake("new[0]", "new", "That shifts the weights too. Change only the intercept."),
        Mistake(
            "true_odds / fitted_odds",
            "true_share / fitted_share",
            "That compares the two shares. The correction compares their odds.",
        ),
        Mistake(
            "true_odds / fitted_odds",
            "true_odds",
            "That is right only if the fitted rows were balanced. Use fitted_share too.",
        ),
    ],
)


def _only_brier_suffers() -> bool:
    from logitbook.figures.ch14 import voters

    y, scores = voters()
    p, shrunk = sigmoid(scores), sigmoid(0.1 * scores)
    worse = brier_score(y, shrunk) > (brier_score(y, p) + 0.25) / 2
    return worse and roc_auc(y, shrunk) == roc_auc(y, p)


timid = Prediction(
    "ch14.timid",
    options={
        "The AUC stays the same, and the Brier score gets worse.": (
            "The order is untouched, but the forecasts no longer mean what they say."
        ),
        "The AUC falls towards one half, and the Brier score gets worse.": (
            "The AUC asks only which of two forecasts is higher, however small the gap."
        ),
        "The AUC stays the same, and the Brier score improves.": (
            "Caution does not help: a group's Brier score is least at its true rate."
        ),
    },
    right="a",
    evidence=_only_brier_suffers,
)


weighted_forecast = Derivation(
    "ch14.weighted_forecast",
    setting=Setting(
        [
            Name("p", "p", drawn="Probability"),
            *numbers("r"),
            Name("ybar y_bar y", r"\bar{y}", drawn="Probability"),
            Name(
                "f",
                "f",
                definition=r"f(p) := -r\bar{y}\log p - (1-\bar{y})\log(1-p)",
                argument="p",
            ),
        ],
        variable="p",
        solution=r"\frac{r\bar{y}}{r\bar{y} + 1 - \bar{y}}",
    ),
    goals=[Goal(["p"], names="r ybar", most=7, missing="End with p = …, in r and ybar.")],
    opening="f(p) = -r ybar log(p) - (1 - ybar) log(1 - p)",
    solution="""
        f'(p) = -r ybar/p + (1 - ybar)/(1 - p)
        r ybar (1 - p) = (1 - ybar) p
        p = r ybar/(r ybar + 1 - ybar)
    """,
)
