"""Chapter 14: reliability curves, and what bends them."""

from functools import cache, lru_cache

import numpy as np

from logitbook import fit, sigmoid
from logitbook.arrays import Vector
from logitbook.datasets import anes
from logitbook.drawing import Axis, Label, Line, Mark, Panel, Points, Scene, segments
from logitbook.evaluation import (
    brier_score,
    intercept_correction,
    reliability_curve,
    roc_auc,
    roc_curve,
    stratified_split,
)
from logitbook.figures.ch14_experiment import METHODS, Halves, halves, rebalanced_scores
from logitbook.figures.parts import class_points
from logitbook.live import Choice, Slider, Toggle, live
from logitbook.model import logit

BINS = 5


def _log_odds_axis(label: str) -> Axis:
    """Spaced by log-odds but marked in probabilities, so that a new intercept is a plain shift."""
    marks = (0.001, 0.01, 0.1, 0.5, 0.9)
    return Axis(label, -7.6, 3, ticks=tuple(logit(marks)), names=tuple(f"{m:g}" for m in marks))


FORECAST, OBSERVED = _log_odds_axis("mean forecast"), _log_odds_axis("share in poor health")
ALARMS, RECALL = (
    Axis(label, 0, 1, ticks=(0, 0.5, 1)) for label in ("false positive rate", "recall")
)


def _diagonal(axis: Axis) -> Line:
    ends = axis.low, axis.high
    return Line(ends, ends, colour="grey", width=1, dash="dotted")


@cache
def _rand() -> Halves:
    return halves()


@lru_cache(maxsize=64)
def _refit(method: str, share: float) -> tuple[Vector, Vector, Vector, float]:
    """The test rows' scores, enough points of their ROC curve to draw it, and its area."""
    data = _rand()
    scores = rebalanced_scores(data, method, share)
    across, up, _ = roc_curve(data.y_test, scores)
    corner = np.ones(len(up), dtype=bool)
    corner[1:-1] = up[2:] != up[:-2]
    return scores, across[corner], up[corner], roc_auc(data.y_test, scores)


@cache
def _plain() -> tuple[list[Mark], Line, str]:
    """The plain fit's two curves and its line of the readout."""
    data = _rand()
    scores, across, up, area = _refit("class weights", data.y.mean())
    curve = reliability_curve(data.y_test, sigmoid(scores), bins=BINS, strategy="quantile")
    x, y = logit(curve.predicted), logit(curve.observed)
    marks: list[Mark] = [
        Line(x, y, colour="grey", width=1.5),
        Points(x, y, colour="grey", marker="square", filled=False, legend="plain fit"),
    ]
    roc = Line(across, up, colour="grey", width=4, opacity=0.45, legend="plain fit")
    return marks, roc, f"Plain fit: {_numbers(sigmoid(scores), area)}"


def _numbers(p: Vector, area: float) -> str:
    brier = brier_score(_rand().y_test, p)
    return f"mean forecast {p.mean():.3f}, Brier score {brier:.4f}, AUC {area:.3f}."


@live(
    factor=Slider("copies r of a rare row", 1, 100, 0.1, log=True, slow=True, format=".1f"),
    method=Choice("method", METHODS),
    correct=Toggle("correct the intercept"),
)
def rebalancing(factor: float = 10**1.8, method: str = METHODS[0], correct: bool = False) -> Scene:
    """A fit to rebalanced rows beside the plain fit, both judged on untouched rows."""
    data = _rand()
    true = float(data.y.mean())
    share = factor * true / (factor * true + 1 - true)
    scores, across, up, area = _refit(method, share)
    p = sigmoid(scores + correct * intercept_correction(fitted_share=share, true_share=true))
    curve = reliability_curve(data.y_test, p, bins=BINS, strategy="quantile")
    x, y = logit(curve.predicted), logit(curve.observed)
    plain, plain_roc, plain_numbers = _plain()
    name = "corrected" if correct else "rebalanced"
    reliability: list[Mark] = [
        _diagonal(FORECAST),
        Label(1, 1, "forecast = truth", colour="grey", anchor="end", dx=-10, dy=4),
        *plain,
        Line(x, y, colour="green"),
        Points(x, y, colour="green", legend=f"{name}, with r copies", term="r"),
    ]
    roc = [_diagonal(ALARMS), plain_roc, Line(across, up, colour="green", width=1.5, legend=name)]
    return Scene(
        [
            Panel(FORECAST, OBSERVED, reliability, title="Reliability curve", width=1.3),
            Panel(ALARMS, RECALL, roc, title="ROC curve"),
        ],
        "Balancing the classes moves the reliability curve far to the right of the diagonal, so "
        "that every forecast is much too high, while the ROC curve hardly changes.",
        [
            f"The top fifth of the rows were given {curve.predicted[-1]:.2f} on average, "
            f"and {curve.observed[-1]:.1%} were in poor health.",
            f"{name.capitalize()}: {_numbers(p, area)}",
            plain_numbers,
        ],
    )


@cache
def voters() -> tuple[Vector, Vector]:
    """Labels (1 is Dole) and scores for half the voters, from a fit to the rest."""
    data = anes()
    train, test = stratified_split(data.y, 0.5, np.random.default_rng(0))
    return data.y[test], fit(data.X[train], data.y[train]).scores(data.X[test])


@live(stretch=Slider("scores times", 0.1, 4, 0.1), shift=Slider("scores plus", -3, 3, 0.1))
def distortion(stretch: float = 3.0, shift: float = 0.0) -> Scene:
    """The voters' reliability curve, after their scores are stretched and shifted."""
    y, scores = voters()
    p = sigmoid(stretch * scores + shift)
    curve = reliability_curve(y, p, bins=BINS, strategy="quantile")
    low, high = curve.interval()
    forecast, mean, share = (
        Axis(label, -0.03, 1.03) for label in ("forecast", "mean forecast", "share for Dole")
    )
    reliability: list[Mark] = [
        _diagonal(mean),
        Line(*segments(curve.predicted, low, curve.predicted, high), colour="green", width=1),
        Line(curve.predicted, curve.observed, colour="green"),
        Points(curve.predicted, curve.observed, colour="green"),
    ]
    heights = 1 - y + np.random.default_rng(0).uniform(-0.35, 0.35, len(y))
    votes = Axis("", -0.5, 1.5, ticks=(0, 1), names=("Dole", "Clinton"))
    points = class_points(p, heights, y, ("", ""), size=2.2, opacity=0.7)
    return Scene(
        [
            Panel(forecast, votes, points, title="The voters", height=170),
            Panel(mean, share, reliability, title="Reliability curve", height=170),
        ],
        "Stretching the scores pushes the forecasts towards 0 and 1. The reliability curve becomes "
        "flatter than the diagonal and the Brier score rises, while the AUC does not change.",
        [f"Brier score {brier_score(y, p):.3f}, AUC {roc_auc(y, p):.3f}."],
    )
