"""Chapter 8: Newton's local quadratic, its overshoot, and the methods replayed."""

from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from logitbook import LogLoss, fit
from logitbook.arrays import Matrix, Vector
from logitbook.datasets import two_clouds
from logitbook.drawing import Area, Arrow, Axis, Handle, Label, Line, Mark, Panel, Points, Scene
from logitbook.features import with_ones
from logitbook.figures.ch06 import X1, X2
from logitbook.figures.history import Frames, replay
from logitbook.figures.parts import contour_map, over_the_map
from logitbook.live import Choice, Drag, Player, Toggle, live
from logitbook.numerals import number
from logitbook.optimizers import (
    History,
    backtrack,
    gradient_descent,
    lbfgs,
    newton,
    run,
    undamped_newton,
)

STEPS, FLOOR = 10, 1e-12
INTERCEPT, WEIGHT = Axis("intercept θ₀", -1, 17), Axis("weight θ₁", -2.4, 0.3)
THETA, HEIGHT = Axis("intercept θ", -5, 12), Axis("loss J", -3, 4)
THREE_OF_FOUR = LogLoss(np.ones((4, 1)), [1, 1, 1, 0])


@cache
def _valley() -> tuple[LogLoss, float, list[Mark]]:
    """Chapter 6's raw one-feature loss, its minimum and its map."""
    clouds = two_clouds()
    loss, best = LogLoss(with_ones(clouds.X[:, 1:]), clouds.y), fit(clouds.X[:, 1:], clouds.y).theta
    terrain: list[Mark] = [
        *contour_map(loss, INTERCEPT, WEIGHT, (0.125, 0.16, 0.25, 0.5, 1, 2, 4), count=60),
        Points(best[0], best[1], marker="cross", size=5),
        Label(best[0], best[1], "minimum", anchor="middle", dy=-16),
    ]
    return loss, loss.value(best), terrain


@lru_cache(maxsize=8)
def _walks(start: tuple[float, float]) -> tuple[History, History]:
    loss, theta = _valley()[0], np.array(start)
    descent = gradient_descent(loss, theta, 1 / loss.max_curvature())
    return (
        run(loss, newton(loss, theta), max_steps=STEPS, tolerance=0),
        run(loss, descent, max_steps=STEPS, tolerance=0),
    )


def quadratic_contour(loss: LogLoss, theta: Vector) -> tuple[Vector, Matrix]:
    """The local quadratic's lowest point, and points round its contour through theta."""
    gradient, (curvatures, directions) = loss.gradient(theta), np.linalg.eigh(loss.hessian(theta))
    curvatures = np.maximum(curvatures, 1e-12)
    slopes = directions.T @ gradient
    centre = theta - directions @ (slopes / curvatures)
    radii = np.sqrt((slopes**2 / curvatures).sum() / curvatures)
    # The angles start from theta's own, so that even a huge ellipse is drawn through it.
    across, up = slopes / np.sqrt(curvatures)
    angles = np.arctan2(up, across) + np.linspace(0, 2 * np.pi, 121)
    return centre, centre + (
        np.column_stack([np.cos(angles), np.sin(angles)]) * radii
    ) @ directions.T


def _gap(value: float) -> str:
    return "under 10⁻¹²" if value < FLOOR else number(value, ".2g")


@live(shown=Player("steps", STEPS, frames_per_second=1.5), start=Drag())
def bowl(start: tuple[float, float] = (2.5, -0.45), shown: int = 0) -> Scene:
    """Newton's path down the narrow valley, with the quadratic that it is about to trust."""
    loss, minimum, terrain = _valley()
    fast, slow = _walks(start)
    theta, path = fast.thetas[shown], fast.thetas
    centre, rim = quadratic_contour(loss, theta)
    route: list[Mark] = [
        Area(rim[:, 0], rim[:, 1], colour="purple"),
        Line(rim[:, 0], rim[:, 1], colour="purple", width=1.5, legend="the bowl Q", term="Q"),
        Line(path[:, 0], path[:, 1], colour="green", width=1.2),
        Points(path[:, 0], path[:, 1], colour="green", size=3),
        Arrow(theta[0], theta[1], centre[0], centre[1], colour="purple"),
        Points(centre[0], centre[1], colour="purple", marker="diamond", legend="its bottom"),
        Handle(*start, "start", "The starting point"),
        Label(*start, "start", dx=10, dy=17),
    ]
    steps = np.arange(STEPS + 1)
    gaps, lags = (np.maximum(history.losses - minimum, FLOOR / 2) for history in (fast, slow))
    curves: list[Mark] = [
        Line(steps, lags, dash="dashed", width=1.5, legend="descent at 1/L"),
        Line(steps, gaps, colour="green", legend="Newton"),
        Points(shown, lags[shown]),
        Points(shown, gaps[shown], colour="green"),
    ]
    axes = Axis("steps taken", 0, STEPS), Axis("loss above the minimum", FLOOR / 4, 100, log=True)
    needed = np.argmax(gaps < FLOOR) if gaps[-1] < FLOOR else f"more than {STEPS}"
    return Scene(
        [
            Panel(INTERCEPT, WEIGHT, over_the_map(terrain, *route), title="The path", width=1.3),
            Panel(*axes, curves, title="The loss"),
        ],
        "Newton's method fits a bowl as long and thin as the valley, and jumps to its bottom. It "
        "arrives in a handful of steps, in which gradient descent has hardly moved.",
        [
            f"Above the minimum at step {shown}: Newton {_gap(gaps[shown])}, "
            f"descent {_gap(lags[shown])}.",
            f"Newton needs {needed} steps to come within 10⁻¹².",
        ],
    )


@cache
def _curve() -> list[Mark]:
    heights = [THREE_OF_FOUR.value([theta]) for theta in THETA.grid()]
    best = np.log(3)
    return [
        Line(THETA.grid(), heights, colour="green", width=2.5, legend="the loss"),
        Points(best, THREE_OF_FOUR.value([best]), marker="cross", size=5),
    ]


@live(search=Toggle("line search"), start=Drag())
def overshoot(start: tuple[float, float] = (-2.8, 0.0), search: bool = False) -> Scene:
    """One Newton step on an intercept alone, with three passes in four."""
    loss, theta = THREE_OF_FOUR, np.array(start[:1])
    value, slope, curvature = loss.value(theta), loss.gradient(theta)[0], loss.hessian(theta)[0, 0]
    move, away = -slope / curvature, THETA.grid() - theta[0]
    share = backtrack(loss, theta, np.array([move]), slope * move) if search else 1.0
    landing, bottom, lowest = theta[0] + share * move, theta[0] + move, value + slope * move / 2
    after, parabola = loss.value([landing]), value + slope * away + curvature * away**2 / 2
    tried = theta[0] + move / 2.0 ** np.arange(round(-np.log2(share)))
    marks = [
        *_curve(),
        Line(THETA.grid(), parabola, colour="purple", dash="dashed", legend="the parabola"),
        Line(bottom, [lowest, loss.value([bottom])], colour="purple", width=1, dash="dotted"),
        Points(bottom, lowest, colour="purple", marker="diamond"),
        Points(landing, after),
        Points(tried, [loss.value([t]) for t in tried], filled=False),
        Arrow(theta[0], value, landing, after, width=1.5, legend="the step"),
        Handle(theta[0], value, "start", "The starting point", moves="x"),
        Label(theta[0], value, "start", dx=10, dy=17),
    ]
    taken = "The full step" if share == 1 else f"1/{1 / share:.0f} of the step"
    return Scene(
        [Panel(THETA, HEIGHT, marks, height=230)],
        "Far from the minimum the loss is nearly straight, so the parabola is wide and its bottom "
        "lies far beyond the minimum. A line search halves the step until the loss falls.",
        [
            f"At θ = {number(theta[0])}: slope {number(slope, '.3f')}, "
            f"curvature {number(curvature, '.2g')}.",
            f"{'With line search: ' + taken.lower() if search else taken} "
            f"lands on {number(landing)}. The loss "
            f"{'rises' if after > value else 'falls'} from {value:.3f} to {after:.3f}.",
        ],
    )


METHODS = {"L-BFGS": lbfgs, "damped Newton": newton, "undamped Newton": undamped_newton}


@cache
def _method(method: str) -> Frames:
    clouds = two_clouds()
    loss = LogLoss(with_ones(clouds.X), clouds.y)
    history = run(loss, METHODS[method](loss, np.ones(3)))
    finding = "From all ones, L-BFGS and damped Newton converge, and undamped Newton flies off."
    return replay(
        loss, history, name=method, axes=(X1, X2), heights=(0.03, 500), description=finding
    )


@live(method=Choice("method", tuple(METHODS)), shown=Player("steps", 25, frames_per_second=3))
def methods(method: str = "L-BFGS", shown: int = 25) -> Scene:
    """Each method on two clouds, from the classic start. A finished run stays at its end."""
    frames = _method(method)
    if shown < len(frames):
        return frames[shown]
    end = frames[len(frames) - 1]
    return replace(end, readout=[*end.readout, f"The run was over before step {shown}."])
