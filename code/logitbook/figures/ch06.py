"""Chapter 6: gradient descent, its step and the shape of the valley."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from logitbook import LogLoss, fit, sigmoid
from logitbook.arrays import Vector
from logitbook.datasets import two_clouds
from logitbook.drawing import Axis, Handle, Label, Line, Mark, Panel, Points, Scene
from logitbook.features import Standardiser, with_ones
from logitbook.figures.history import Frames, loss_panel, replay
from logitbook.figures.parts import boundary, class_points, contour_map, sides
from logitbook.live import Drag, Player, Slider, Toggle, live
from logitbook.numerals import number
from logitbook.optimizers import History, gradient_descent, run

STEPS = 100
INTERCEPT, WEIGHT = Axis("intercept θ₀", -5, 17), Axis("weight θ₁", -11, 5)
# The raw valley is too narrow to see on the axis that the standardised minimum needs.
CLOSE_UP = Axis(WEIGHT.label, -3.5, 3.5)
X1, X2 = Axis("x₁", -4.5, 4.5), Axis("x₂", -5, 17)


@dataclass(frozen=True)
class _Valley:
    """The loss of the model that uses x2 alone, with the marks that never move."""

    loss: LogLoss
    weight: Axis
    best: Vector
    grid: np.ndarray
    points: list[Mark]
    terrain: list[Mark]


@cache
def _valley(standardise: bool) -> _Valley:
    clouds = two_clouds()
    raw, grid = clouds.X[:, 1:], X2.grid()[:, None]
    scale = Standardiser.of(raw) if standardise else np.asarray
    loss, best = LogLoss(with_ones(scale(raw)), clouds.y), fit(scale(raw), clouds.y).theta
    weight = WEIGHT if standardise else CLOSE_UP
    levels = (0.125, 0.15, 0.25, 0.5, 1, 2, 4, 8, 16, 32)
    terrain: list[Mark] = [
        *contour_map(loss, INTERCEPT, weight, levels, count=60),
        Points(best[0], best[1], marker="cross", size=5),
        Label(best[0], best[1], "minimum", anchor="middle", dy=-15),
    ]
    points = class_points(raw[:, 0], clouds.y, clouds.y, ("", ""), size=3, opacity=0.7)
    return _Valley(loss, weight, best, with_ones(scale(grid)), points, terrain)


@lru_cache(maxsize=8)
def _descend(loss: LogLoss, step: float, start: tuple[float, float]) -> History:
    return run(loss, gradient_descent(loss, np.array(start), step), max_steps=STEPS, tolerance=0)


@live(
    step=Slider("step α", 0.01, 100, 0.05, log=True),
    shown=Player("steps", STEPS),
    standardise=Toggle("standardise the feature"),
    start=Drag(),
)
def descent(
    # From about 0.4 the bouncing is chaotic, so that two computers would disagree on its end.
    step: float = 10**-0.45,
    start: tuple[float, float] = (1.0, 3.0),
    standardise: bool = False,
    shown: int = STEPS,
) -> Scene:
    """One run, seen as a path over the contours, as a fitted curve and as a loss."""
    valley = _valley(standardise)
    history = _descend(valley.loss, step, start)
    path, theta = history.thetas[: shown + 1], history.thetas[shown]
    # A link may hold no handle outside its panel, but may hold a start set on the longer axis.
    held = WEIGHT.low <= start[1] <= WEIGHT.high
    ring = np.clip(start[1], valley.weight.low, valley.weight.high) if held else start[1]
    route = [
        *valley.terrain,
        Line(
            path[:, 0], path[:, 1], colour="green", width=1.3, legend="the parameters θ", term="θ"
        ),
        Points(theta[0], theta[1], colour="green"),
        Points(*start, size=2),
        Handle(start[0], ring, "start", "The starting point"),
        Label(*start, "start", dx=15),
    ]
    scores, grid = valley.grid @ theta, X2.grid()
    # The score is linear in x2, so two of its values give the same model in raw units.
    slope = (scores[-1] - scores[0]) / (X2.high - X2.low)
    cut = (scores[0] - slope * X2.low, slope, 0)
    chance = Axis("probability of class 1", -0.08, 1.08, ticks=(0, 0.5, 1))
    curve = [
        *sides(cut, X2, chance),
        boundary(cut, X2, chance, width=1, dash="dashed"),
        *valley.points,
        Line(grid, sigmoid(scores), colour="green", width=2.5),
    ]
    minimum, safe = valley.loss.value(valley.best), 1 / valley.loss.max_curvature()
    rises = int((np.diff(history.losses[: shown + 1]) > 1e-12).sum())
    return Scene(
        [
            Panel(INTERCEPT, valley.weight, route, title="The path", width=1.3, height=190),
            Panel(
                Axis("feature x", X2.low, X2.high),
                chance,
                curve,
                title="The model",
                width=0.85,
                height=190,
            ),
            loss_panel(history, shown, minimum, heights=(0.05, 50)),
        ],
        "With too long a step, gradient descent bounces between the walls of a narrow valley and "
        "its loss jumps up and down. With a short one it crawls along the floor.",
        [
            f"The safe step is 1/L = {number(safe, '.3g')}. "
            f"This one is {number(step / safe, '.3g')}/L.",
            f"Loss {history.losses[shown]:.4f}, against a minimum of {minimum:.4f}. "
            f"It rose on {rises} of {shown} steps.",
        ],
    )


@cache
def _classic() -> Frames:
    clouds = two_clouds()
    loss = LogLoss(with_ones(clouds.X), clouds.y)
    history = run(loss, gradient_descent(loss, np.ones(3), 0.1), max_steps=500)
    finding = (
        "After 500 steps the boundary lies almost on the best one, yet the loss is still about "
        "twice its minimum."
    )
    return replay(
        loss, history, name="descent", axes=(X1, X2), heights=(0.05, 10), description=finding
    )


@live(shown=Player("steps", 500, stride=2))
def classic(shown: int = 500) -> Scene:
    """The classic recipe: 500 steps of 0.1 from all ones."""
    return _classic()[shown]
