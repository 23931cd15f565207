"""Chapter 21: the boundaries that could be right, and two ways to find them."""

from dataclasses import replace
from functools import cache, lru_cache
from itertools import islice

import numpy as np

from logitbook import sigmoid
from logitbook.arrays import Matrix, Vector
from logitbook.datasets import orings, penguins
from logitbook.drawing import Axis, Handle, Label, Line, Mark, Panel, Points, Scene, contours
from logitbook.drawing.palette import Colour
from logitbook.features import with_ones
from logitbook.figures.parts import boundaries, boundary, class_points, level_curves
from logitbook.learning.bayes import (
    Normal,
    Posterior,
    importance,
    laplace,
    metropolis,
    on_grid,
    predictive,
)
from logitbook.live import Choice, Drag, Player, Slider, live
from logitbook.model import logit
from logitbook.numerals import number

Point = tuple[float, float]
X1, X2 = Axis("feature 1", -5, 5, ticks=(-4, 0, 4)), Axis("feature 2", -5, 5, ticks=(-4, 0, 4))
# The classes alternate. The later rows lie far out, where they pin the boundary down.
ROWS = (
    *((-1.2, 0.0), (1.2, 0.1), (-2.1, 0.9), (2.1, -0.8), (-1.9, -1.0), (1.9, 1.1)),
    *((-1.0, -2.4), (1.0, 2.3), (-1.1, 2.9), (1.1, -2.9), (-0.9, 4.4), (0.8, -4.4)),
)
LINES, PROPOSALS, AVERAGED = 40, 6000, 200
LEVELS: dict[float, Colour] = {0.1: "blue", 0.5: "green", 0.9: "orange"}


@lru_cache(maxsize=2)
def _belief(rows: tuple[Point, ...], tau: float) -> tuple[Vector, Matrix, Vector, list[Mark]]:
    """The MAP estimate, weighted draws, and the predictive probability's contours."""
    posterior = Posterior(with_ones(rows), np.arange(len(rows)) % 2, tau)
    thetas, shares = importance(posterior, PROPOSALS, np.random.default_rng(0))
    even = thetas[np.searchsorted(shares.cumsum(), (np.arange(AVERAGED) + 0.5) / AVERAGED)]
    scores, peak = logit(list(LEVELS)), posterior.peak()
    curves = level_curves(
        lambda X: logit(predictive(X, even).clip(0.001, 0.999)), X1, X2, scores, 25
    )
    marks: list[Mark] = [
        Line(*curve, colour=colour, width=2.5, legend=f"{level}")
        for curve, (level, colour) in zip(curves, LEVELS.items(), strict=True)
    ]
    for level, name in ((0.1, "0.1 and 0.9 by the best fit"), (0.9, "")):
        shifted = peak - [logit(level), 0, 0]
        marks.append(boundary(shifted, X1, X2, colour="grey", width=1, dash="dashed", legend=name))
    return peak, thetas, shares, marks


@cache
def _luck() -> Vector:
    return np.random.default_rng(1).gumbel(size=PROPOSALS)


def _some_lines(thetas: Matrix, shares: Vector) -> list[Mark]:
    # The best scores under a fixed Gumbel noise are a sample that changes little in a drag.
    chosen = np.sort(np.argpartition(-np.log(shares + 1e-300) - _luck(), LINES)[:LINES])
    # A mark for each would be slow, and one for all would not darken where they cross.
    first, *others = (
        boundaries(some, X1, X2, colour="green", width=1, opacity=0.4)
        for some in np.split(thetas[chosen], 5)
    )
    return [replace(first, legend="others"), *others]


@live(
    count=Slider("rows", 2, len(ROWS), 1),
    tau=Slider("prior's width τ", 0.5, 5, 0.5),
    rows=Drag(),
    new=Drag(),
)
def fan(
    count: int = 6, tau: float = 2.5, rows: tuple[Point, ...] = ROWS, new: Point = (1.6, 4.0)
) -> Scene:
    """Boundaries drawn from the posterior, and the probability that they give on average."""
    peak, thetas, shares, levels = _belief(rows[:count], tau)
    (across, up), y = np.transpose(rows[:count]), np.arange(count) % 2
    points, unnamed = class_points(across, up, y), class_points(across, up, y, ("", ""))
    rings = [
        Handle(*row, "rows", f"Row {i + 1}", index=i, colour="orange" if i % 2 else "blue")
        for i, row in enumerate(rows[:count])
    ]
    best = boundary(peak, X1, X2, width=2.5, legend="the best fit")
    asked: list[Mark] = [
        Handle(*new, "new", "A new row"),
        Label(*new, "new row", anchor="middle", dy=-20),
    ]
    x = np.array([1, *new])
    return Scene(
        [
            Panel(
                X1,
                X2,
                [*_some_lines(thetas, shares), best, *points, *rings],
                title="Boundaries that could be right",
                equal=True,
            ),
            Panel(X1, X2, [*levels, *unnamed, *asked], title="Their mean probability", equal=True),
        ],
        "The boundaries agree near the rows, and fan out away from them. So their mean "
        "probability is less sure there than the best fit is.",
        [
            f"For the new row, the best fit gives class 1 the probability {sigmoid(x @ peak):.2f}.",
            f"The mean over the whole posterior is {shares @ sigmoid(thetas @ x):.2f}.",
        ],
    )


TABLES = {
    "4 separated rows": (Axis("intercept", -14, 14), Axis("weight", -10, 28), 0.2),
    "23 shuttle flights": (Axis("intercept", -4, 2), Axis("weight", -6.5, 2), 0.65),
    "333 penguins": (Axis("intercept", -0.5, 0.5), Axis("weight", 0.4, 1.6), 3.4),
}
SEPARATED, SHUTTLE, PENGUINS = TABLES


@cache
def table(name: str) -> tuple[Matrix, Vector]:
    """One feature of modest size, after a column of ones, and the labels."""
    if name == SEPARATED:
        return with_ones([-1.5, -0.5, 0.5, 1.5]), np.array([0.0, 0, 1, 1])
    if name == SHUTTLE:
        return with_ones((orings().X - 70) / 10), orings().y
    birds = penguins(["body_mass_g"], "sex")
    return with_ones((birds.X - 4200) / 800), birds.y


class _Survey:
    """A distribution of the intercept and the weight, on a grid that reaches well past its peak."""

    def __init__(self, belief: Posterior | Normal, near: Normal) -> None:
        ends = near.mean + np.outer([-7, 7], np.sqrt(np.diag(near.covariance)))
        self.intercepts = np.linspace(ends[0, 0], ends[1, 0], 71)
        self.weights = np.linspace(ends[0, 1], ends[1, 1], 141)
        self.shares = on_grid(belief, self.intercepts, self.weights)[1].reshape(141, 71)
        self.marginal = self.shares.sum(axis=1)
        self.below = self.marginal.cumsum() - self.marginal / 2

    def outlines(self) -> tuple[Vector, Vector]:
        """The smallest regions that hold 50% and 95% of it."""
        ranked = np.sort(self.shares, axis=None)[::-1]
        levels = np.log(ranked[np.searchsorted(ranked.cumsum(), [0.5, 0.95])])
        return contours(self.intercepts, self.weights, np.log(self.shares + 1e-300), levels)

    def density(self, axis: Axis) -> tuple[Vector, Vector]:
        """The weight's own density, along an axis."""
        heights = self.marginal / (self.weights[1] - self.weights[0])
        return axis.grid(241), np.interp(axis.grid(241), self.weights, heights)

    def told(self) -> str:
        low, high = (number(w, ".1f") for w in np.interp([0.025, 0.975], self.below, self.weights))
        negative = np.interp(0, self.weights, self.below)
        share = (
            "under 1%" if negative < 0.01 else "over 99%" if negative > 0.99 else f"{negative:.0%}"
        )
        return f"the 95% interval is {low} to {high}, and P(weight < 0) is {share}."


@live(name=Choice("table", tuple(TABLES)), tau=Slider("prior's width τ", 1, 10, 0.5, slow=True))
def shapes(name: str = SEPARATED, tau: float = 9.0) -> Scene:
    """The posterior of a model with one feature, and Laplace's approximation to it."""
    intercept, weight, tallest = TABLES[name]
    posterior = Posterior(*table(name), tau)
    normal = laplace(posterior)
    exact, near = _Survey(posterior, normal), _Survey(normal, normal)
    regions: list[Mark] = [
        Line(*exact.outlines(), colour="green", legend="the posterior"),
        Line(
            *near.outlines(),
            colour="purple",
            dash="dashed",
            legend="Laplace, with covariance Σ",
            term="Σ",
        ),
        Points(*normal.mean, marker="cross", legend="the peak"),
    ]
    curves: list[Mark] = [
        Line(*exact.density(weight), colour="green"),
        Line(*near.density(weight), colour="purple", dash="dashed"),
    ]
    return Scene(
        [
            Panel(intercept, weight, regions, title="Regions that hold 50% and 95%"),
            Panel(
                weight,
                Axis("density", 0, tallest, ticks=()),
                curves,
                title="The weight, whatever the intercept",
            ),
        ],
        "Laplace's approximation is symmetric about the peak. With separated rows the posterior "
        "is a wedge, and the approximation misses it badly.",
        [f"By the posterior, {exact.told()}", f"By Laplace, {near.told()}"],
    )


STEPS = 400


@cache
def _shuttle() -> tuple[Posterior, Line]:
    posterior = Posterior(*table(SHUTTLE), 2.5)
    outlines = _Survey(posterior, laplace(posterior)).outlines()
    return posterior, Line(*outlines, colour="grey", legend="50% and 95% of the posterior")


@lru_cache(maxsize=4)
def _chain(step: float) -> Matrix:
    walk = metropolis(_shuttle()[0], np.array([1.5, 1.5]), step, np.random.default_rng(0))
    return np.array(list(islice(walk, STEPS + 1)))


@live(step=Slider("size of a move", 0.01, 10, 0.1, log=True), shown=Player("steps", STEPS))
def walk(step: float = 1.0, shown: int = STEPS) -> Scene:
    """A Metropolis walk on the shuttle flights' posterior, from above and in time."""
    (intercept, weight, _), path = TABLES[SHUTTLE], _chain(step)[: shown + 1]
    moved = (np.diff(path[:, 0]) != 0).sum()
    above: list[Mark] = [
        _shuttle()[1],
        Line(path[:, 0], path[:, 1], colour="green", width=0.8, opacity=0.6),
        Points(*path[0], marker="square", legend="the start"),
        Points(*path[-1], colour="green", legend="now"),
    ]
    trace = Line(np.arange(shown + 1), path[:, 1], colour="green", width=1.2)
    return Scene(
        [
            Panel(intercept, weight, above, title="The walk"),
            Panel(Axis("step", 0, STEPS), weight, [trace], title="Its weight, step by step"),
        ],
        "The walk climbs to the posterior, and then wanders over it without ever settling.",
        [f"Of {shown} proposals, {moved} were accepted."],
    )
