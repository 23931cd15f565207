"""Chapter 11's exercises."""

from typing import Any

import numpy as np

from logitbook import L1, L2, fit, log_loss
from logitbook.arrays import Matrix, Vector
from logitbook.datasets import breast_cancer
from logitbook.evaluation import Split, cross_validate, stratified_folds
from logitbook.exercises import Coding, Mistake, Number, Prediction

same_strength = Number(
    "ch11.same_strength",
    answer=lambda: L2.from_C(0.5, 400).to_C(2000),
    decimals=2,
    explanation="Five times the rows make the summed loss five times as large, so C is a fifth.",
    mistakes={
        "With the same C, five times the rows would make λ five times smaller.": lambda: 0.5,
        "That is the wrong way round: C × n must stay the same.": lambda: 2.5,
        "That is λ. Now convert it back to C, with n = 2,000.": lambda: 0.005,
    },
)


def _cases() -> list[dict[str, Any]]:
    """The folds differ in size, so the mean of their means is not the mean over the rows."""
    random, cases = np.random.default_rng(0), []
    for rows, columns, count, strength in ((7, 1, 2, 0.5), (13, 2, 3, 0.1), (42, 3, 4, 0.02)):
        y = np.arange(rows) % 2 * 1.0
        X = (random.normal(size=(rows, columns)) + y[:, None]) * 5.0 ** np.arange(1, columns + 1)
        folds = [tuple(fold) for fold in stratified_folds(y, count, random)]
        cases.append({"X": X.round(), "y": y, "strength": strength, "folds": folds})
    return cases


def _held_out_loss(X: Matrix, y: Vector, strength: float, folds: list[Split]) -> float:
    return float(cross_validate(X, y, [L2(strength)], folds).loss[0])


_SCALING = "Z = (X - X[train].mean(axis=0)) / X[train].std(axis=0)"

cross_validation = Coding(
    "ch11.cross_validation",
    starter='''
        def my_cross_validation(X, y, strength, folds):
            """The mean held-out log loss of an L2 fit to standardised features."""
            return ...
    ''',
    solution="""
        def my_cross_validation(X, y, strength, folds):
            losses = []
            for train, test in folds:
                Z = (X - X[train].mean(axis=0)) / X[train].std(axis=0)
                model = fit(Z[train], y[train], L2(strength))
                losses.extend(log_loss(model.scores(Z[test]), y[test]))
            return np.mean(losses)
    """,
    given=[fit, L2, log_loss],
    cases=_cases,
    expected=_held_out_loss,
    tolerance=1e-6,
    mistakes=[
        Mistake(
            "X[train].",
            "X.",
            "The scaling was learned from all the rows, so the test rows leaked into the fit. "
            "Take the means and deviations from X[train], inside the loop.",
        ),
        Mistake(
            _SCALING,
            f"{_SCALING}\n        Z[test] = (X[test] - X[test].mean(axis=0)) / X[test].std(axis=0)",
            "The test rows were scaled by their own means and deviations. The weights expect the "
            "training rows' units, so use those for both.",
        ),
        Mistake(
            "extend(log_loss(model.scores(Z[test]), y[test]))",
            "append(log_loss(model.scores(Z[test]), y[test]).mean())",
            "That is the mean of the folds' means, which gives the rows of a small fold more "
            "weight. Take one mean over all the held-out rows.",
        ),
        Mistake(
            "std(axis=0)", "std(axis=0, ddof=1)", "That deviation divides by n − 1. Divide by n."
        ),
        Mistake(_SCALING, "Z = X", "The features are not standardised."),
        Mistake("Z[test]", "X[test]", "The test rows are raw. Scale them as the training rows."),
        Mistake(
            "Z[test]), y[test]",
            "Z[train]), y[train]",
            "That is the loss on the training rows. Score the rows that were held out.",
        ),
        Mistake(
            "Z[train], y[train]",
            "Z, y",
            "The model was fitted to all the rows, so it has seen the ones that test it.",
        ),
    ],
)


def _new_units_bring_smoothness_in() -> bool:
    data, penalty = breast_cancer(), L1.from_C(0.5, 569)
    j = data.features.index("worst smoothness")
    rescaled = data.X * np.where(np.arange(30) == j, 1000, 1)
    return fit(data.X, data.y, penalty).coef[j] == 0 != fit(rescaled, data.y, penalty).coef[j]


new_units = Prediction(
    "ch11.new_units",
    options={
        "It gets a weight that is not zero.": (
            "The loss's slope for that weight is now 1,000 times as large, and exceeds λ."
        ),
        "It stays at zero, because the column holds the same information.": (
            "An unpenalised fit ignores units, but a penalty does not."
        ),
        "It stays at zero, because larger values are penalised more.": (
            "The penalty is on the weight. Larger values need a smaller weight, which costs less."
        ),
    },
    right="a",
    evidence=_new_units_bring_smoothness_in,
)


tenfold = Number(
    "ch11.tenfold",
    answer=lambda: L2(1).value(np.array([0.1])) / L2(1).value(np.array([1.0])),
    decimals=2,
    explanation="Under L1 it is multiplied by 0.1.",
    mistakes={
        "That is the factor for the weight, and for L1. L2 squares the weight.": lambda: 0.1,
        "The values grow, so the weight must shrink to keep the score.": lambda: 100,
    },
)
