"""Chapter 23: four linear classifiers on the same rows."""

from collections.abc import Callable
from functools import cache

import numpy as np

from logitbook import L2, fit
from logitbook.arrays import Matrix, Vector
from logitbook.drawing import Axis, Boxes, Handle, Label, Mark, Panel, Scene
from logitbook.drawing.palette import Colour
from logitbook.drawing.scene import Dash
from logitbook.features import with_ones
from logitbook.figures.parts import boundary, class_points, sides
from logitbook.learning.generative import lda
from logitbook.learning.margins import log_normal_cdf, probit, svm
from logitbook.live import Drag, Slider, live

MOST_ROWS, MOST_OUTLIERS, STRENGTH = 200, 10, 0.003
# Class 1 is normal about this point, and class 0 about its opposite, with sd 1 each way.
CENTRE = np.array([1.5, 0.0])
TRUTH = np.append(0, 2 * CENTRE)
X1, X2 = Axis("feature 1", -9, 9, ticks=(-8, 0, 8)), Axis("feature 2", -6, 6, ticks=(-4, 0, 4))
ERROR = Axis(
    "share of new rows wrong", 0, 0.3, ticks=(0, 0.1, 0.2, 0.3), names=("0", "10%", "20%", "30%")
)
MODELS: dict[str, tuple[Callable[[Matrix, Vector], Vector], Colour, Dash]] = {
    "logistic": (lambda X, y: fit(X[:, 1:], y, L2(STRENGTH)).theta, "green", "solid"),
    "probit": (lambda X, y: probit(X, y, STRENGTH), "gold", "dashed"),
    "LDA": (lda, "purple", "solid"),
    "SVM": (lambda X, y: svm(X, y, STRENGTH, radius=0.001), "ink", "dotted"),
}
CURVES = {"logistic": "σ", "probit": "Φ"}
SLOTS = Axis("", len(MODELS), -0.2, ticks=())
TINT = sides(TRUTH, X1, X2)


def error_rate(theta: Vector) -> float:
    """The exact share of new rows from the two clouds that this boundary gets wrong."""
    margins = theta[1:] @ CENTRE + np.array([theta[0], -theta[0]])
    return float(np.exp(log_normal_cdf(-margins / max(np.hypot(*theta[1:]), 1e-12))).mean())


@cache
def _clouds(rows: int, seed: int) -> tuple[Matrix, Vector]:
    y = np.resize([0.0, 1.0], rows).astype(float)
    return np.random.default_rng(seed).normal(size=(rows, 2)) + np.outer(2 * y - 1, CENTRE), y


def sample(
    rows: int, outliers: int, place: tuple[float, float], seed: int = 0
) -> tuple[Matrix, Vector]:
    """The first rows of the two clouds, and some more of class 1 around this place."""
    X, y = _clouds(rows, seed)
    turn = 2.4 * np.arange(outliers)  # a sunflower's angle, so that none hides another
    far = place + 0.3 * np.sqrt(np.arange(outliers))[:, None] * np.c_[np.cos(turn), np.sin(turn)]
    return with_ones(np.vstack([X, far])), np.append(y, np.ones(outliers))


@live(
    rows=Slider("rows", 10, MOST_ROWS, 10),
    outliers=Slider("outliers", 0, MOST_OUTLIERS, 1),
    place=Drag(),
)
def relatives(rows: int = 80, outliers: int = 8, place: tuple[float, float] = (8.0, 4.5)) -> Scene:
    """Each model's boundary on two clouds and some outliers, and its error on the clouds."""
    X, y = sample(rows, outliers, place)
    lines: list[Mark] = []
    bars: list[Mark] = []
    for slot, (name, (fitter, colour, dash)) in enumerate(MODELS.items()):
        theta = fitter(X, y)
        term = CURVES.get(name, "")
        legend = f"{name} {term}".strip()
        lines.append(boundary(theta, X1, X2, colour=colour, dash=dash, legend=legend, term=term))
        bars.append(Boxes(0, error_rate(theta), slot + 0.42, slot + 0.8, colour=colour))
        bars.append(Label(0, slot + 0.2, f"{name}: {error_rate(theta):.1%}", dx=4, colour=colour))
    points = class_points(X[:, 1], X[:, 2], y, size=3, opacity=0.7)
    ring = Handle(*place, "place", "The outliers", colour="orange")
    return Scene(
        [
            Panel(
                X1,
                X2,
                [*TINT, *points, *lines, ring],
                title="Four boundaries",
                width=1.9,
                equal=True,
            ),
            Panel(ERROR, SLOTS, bars, title="Their mistakes", height=170),
        ],
        "Outliers far on their own side turn LDA's boundary, and leave the other three alone.",
        [f"On new rows from the clouds, even the best line gets {error_rate(TRUTH):.1%} wrong."],
    )
