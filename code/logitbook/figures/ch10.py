"""Chapter 10: one strength seen as a shape, a path and a prior; and the soft threshold."""

from functools import cache, lru_cache

import numpy as np

from logitbook import L1, L2, ElasticNet, fit_path, sigmoid
from logitbook.arrays import Matrix, Vector
from logitbook.datasets import penguins
from logitbook.drawing import Area, Axis, Label, Line, Mark, Panel, Points, Scene, contours
from logitbook.drawing.relief import shaded_map
from logitbook.features import Standardiser
from logitbook.figures.parts import among
from logitbook.fitting import Model, fit
from logitbook.live import Choice, Slider, live
from logitbook.model import Penalty
from logitbook.numerals import number

ROWS = 40
KINDS: dict[str, type[Penalty]] = {"L1": L1, "L2": L2, "elastic net": ElasticNet}
MASS, BILL = Axis("w₁, for body mass", -0.5, 1.1), Axis("w₂, for bill length", -0.6, 0.8)
STRENGTH, WEIGHT = Axis("strength λ", 0.01, 1, log=True), Axis("weight", -0.08, 0.8)
PRIOR, HEIGHT = Axis("weight", -1, 1), Axis("relative density", 0, 1.05, ticks=(0, 0.5, 1))
NOTCHES = tuple(STRENGTH.grid(41).tolist())
_GRID = MASS.grid(49), BILL.grid(43)


@cache
def sample() -> tuple[Matrix, Vector]:
    """Forty penguins' standardised body mass and bill length, and 1 for a male."""
    data = penguins(("body_mass_g", "bill_length_mm"), target="sex")
    rows = np.random.default_rng(10).permutation(len(data.y))[:ROWS]
    return Standardiser.of(data.X[rows])(data.X[rows]), data.y[rows]


@cache
def _losses() -> Matrix:
    """The loss at each pair of weights on the grid, with the best intercept for that pair."""
    X, y = sample()
    z = np.stack(np.meshgrid(*_GRID), axis=-1) @ X.T
    # With the intercept held fixed instead, the contour would cut the shape and not touch it.
    for _ in range(4):
        p = sigmoid(z)
        z -= (p - y).sum(-1, keepdims=True) / (p * (1 - p)).sum(-1, keepdims=True)
    return np.logaddexp(0, (1 - 2 * y) * z).mean(-1)


@cache
def _terrain() -> list[Mark]:
    best = fit(*sample())
    levels = best.objective + np.array([0.003, 0.015, 0.07, 0.13, 0.21])
    return [
        *shaded_map(_GRID[0], _GRID[1], _losses(), levels.tolist()),
        Line([MASS.low, MASS.high], 0, colour="grey", width=1),
        Line(0, [BILL.low, BILL.high], colour="grey", width=1),
        Points(*best.coef, marker="cross", size=4, legend="no penalty"),
    ]


@lru_cache(maxsize=16)
def _fits(name: str, strengths: tuple[float, ...]) -> list[Model]:
    return fit_path(*sample(), [KINDS[name](strength) for strength in strengths])


@cache
def _path(name: str) -> list[Mark]:
    """The curves of the two weights, through the fit at each notch of the slider."""
    w1, w2 = np.array([model.coef for model in _fits(name, NOTCHES)]).T
    return [
        Line(NOTCHES, w1, colour="green"),
        Line(NOTCHES, w2, colour="green", dash="dashed"),
        Label(NOTCHES[0], w1[0], "w₁", dx=5, dy=12),
        Label(NOTCHES[0], w2[0], "w₂", dx=5, dy=12),
    ]


def outline(penalty: Penalty, w: Vector) -> Matrix:
    """The pairs of weights that have the same penalty as w: a row of w₁ and a row of w₂."""
    angles = np.linspace(0, 2 * np.pi, 81)
    directions = np.array([np.cos(angles), np.sin(angles)])
    if not (charge := penalty.value(w)):
        return 0 * directions
    # The positive root r of slope * r + l2 * r² / 2 = charge, in a form that allows l2 = 0.
    slope = penalty.l1 * np.abs(directions).sum(axis=0)
    return directions * 2 * charge / (slope + np.sqrt(slope**2 + 2 * penalty.l2 * charge))


def _weight(value: float) -> str:
    return number(value, ".3f") if value else "exactly 0"


@live(
    strength=Slider("strength λ", STRENGTH.low, STRENGTH.high, 0.05, log=True),
    name=Choice("penalty", tuple(KINDS)),
)
def three_views(strength: float = 10**-0.9, name: str = "L1") -> Scene:
    """One penalised fit, on the loss's contours, on its path and as a prior."""
    strengths, at = among(NOTCHES, strength)
    penalty, model = KINDS[name](strength), _fits(name, strengths)[at]
    w, loss = model.coef, -model.loglik / ROWS
    shape = outline(penalty, w)
    touch = [
        *_terrain(),
        Area(*shape, colour="purple", legend="the penalty, set by λ", term="λ"),
        Line(*shape, colour="purple"),
        Line(*contours(*_GRID, _losses(), [loss]), colour="green", width=1.5),
        Points(*w, colour="green", size=4.5, legend="the fit"),
    ]
    path = [
        Line(strength, [WEIGHT.low, WEIGHT.high], colour="purple", width=1),
        *_path(name),
        Points(strength, w, colour="green"),
    ]
    grid = PRIOR.grid(161)
    density = np.exp([penalty.log_prior(one, ROWS) for one in grid[:, None]])
    prior: list[Mark] = [
        Area([-1, *grid, 1], [0, *density, 0], colour="purple"),
        Line(grid, density, colour="purple"),
    ]
    return Scene(
        [
            Panel(MASS, BILL, touch, title="The fit", width=1.3, equal=True),
            Panel(STRENGTH, WEIGHT, path, title="The path", height=185),
            Panel(PRIOR, HEIGHT, prior, title="The prior", width=0.8, height=185),
        ],
        "The loss's contour meets L1's diamond at a corner, where one weight is exactly zero. "
        "It meets L2's disc off the axes, so neither weight vanishes.",
        [
            f"w₁ is {_weight(w[0])}, and w₂ is {_weight(w[1])}.",
            f"Loss {loss:.3f}, penalty {penalty.value(w):.3f}, objective {model.objective:.3f}.",
        ],
    )


@live(
    u=Slider("target u", -3, 3, 0.1),
    threshold=Slider("threshold a", 0, 2, 0.1),
)
def shrinking(u: float = 0.7, threshold: float = 1.0) -> Scene:
    """The lowest point of a parabola plus a penalty, and how it follows the parabola's centre."""
    across, cost = Axis("weight w", -3, 3), Axis("f(w)", -0.3, 6)
    target, result = Axis("target u", -3, 3), Axis("best w", -3, 3)
    v, lasso, ridge = across.grid(), L1(threshold), L2(threshold)
    # Rounded, because two sliders' notches that look equal can differ in their last bit.
    [best], [scaled] = (penalty.prox(np.array([u]), 1).round(12) for penalty in (lasso, ridge))
    parabola = (v - u) ** 2 / 2
    costs: list[Mark] = [
        Line(v, parabola, colour="grey", width=1.5, dash="dotted", legend="parabola"),
        Line(v, threshold * np.abs(v), colour="purple", width=1.5, dash="dashed", legend="a|w|"),
        Line(v, parabola + threshold * np.abs(v), colour="green", width=2.5, legend="their sum"),
        Points(best, (best - u) ** 2 / 2 + threshold * abs(best), colour="green", size=5),
    ]
    maps: list[Mark] = [
        Line(v, v, colour="grey", width=1.5, dash="dotted", legend="no penalty"),
        Line(v, ridge.prox(v, 1), colour="sky", width=1.5, dash="dashed", legend="L2"),
        Line(v, lasso.prox(v, 1), colour="green", width=2.5, legend="L1"),
        Points(u, scaled, colour="sky", marker="square"),
        Points(u, best, colour="green", size=5),
    ]
    return Scene(
        [
            Panel(across, cost, costs, title="What is minimised"),
            Panel(target, result, maps, title="Where the minimum is"),
        ],
        "While the target is within the threshold of zero, the minimum stays at the corner. "
        "L1 maps that whole interval to zero, and L2 only scales it.",
        [f"The best w is {_weight(best)} under L1, and {_weight(scaled)} under L2."],
    )
