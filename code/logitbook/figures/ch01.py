"""Chapter 1: a line, a step and a sigmoid through the same labels."""

import numpy as np

from logitbook import SeparationError, fit, sigmoid
from logitbook.arrays import Vector
from logitbook.datasets import two_clouds
from logitbook.drawing import Arrow, Axis, Handle, Label, Line, Mark, Panel, Scene
from logitbook.features import with_ones
from logitbook.figures.parts import boundary, class_points, sides
from logitbook.live import Drag, live
from logitbook.model import LeastSquares, heaviside
from logitbook.numerals import number

HOURS = Axis("hours of study", 0, 32, ticks=(0, 5, 10, 15, 20, 25, 30))
RESULT = Axis("result, or prediction", -0.3, 1.5, ticks=(0, 0.5, 1))
PASSED = np.array([0, 0, 0, 0, 0, 1, 1, 1, 1, 1])


def students(unlucky: float = 6, keen: float = 30) -> Vector:
    """The hours of ten made-up students, in the order of PASSED."""
    return np.array([1, 2, 3, 4, unlucky, 5, 7, 8, 9, keen], dtype=float)


def mistakes(scores: Vector) -> int:
    """How many students a threshold at a score of zero gets wrong."""
    return int((heaviside(scores) != PASSED).sum())


def best_cut(hours: Vector) -> float:
    """The first cut between neighbours that makes the fewest mistakes."""
    distinct = np.unique(hours)
    return min((distinct[:-1] + distinct[1:]) / 2, key=lambda cut: mistakes(hours - cut))


@live(unlucky=Drag(), keen=Drag())
def three_answers(
    unlucky: tuple[float, float] = (6, 0), keen: tuple[float, float] = (30, 1)
) -> Scene:
    """Fit all three models to the ten students."""
    hours, grid = students(unlucky[0], keen[0]), HOURS.grid(321)
    intercept, slope = LeastSquares(with_ones(hours[:, None]), PASSED).minimiser()
    cut = best_cut(hours)
    marks: list[Mark] = [
        Line(grid, 0.5, colour="grey", width=1, dash="dotted"),
        Line([0, cut, cut, 32], [0, 0, 1, 1], colour="grey", legend="step"),
    ]
    readout = [
        f"The line crosses ½ at {number((0.5 - intercept) / slope, '.1f')} hours."
        if abs(slope) > 1e-9
        else "The line is flat.",
        f"The step jumps at {cut:.1f} hours.",
    ]
    try:
        model = fit(hours[:, None], PASSED)
    except SeparationError:
        readout.append("No sigmoid is best: with no overlap, a steeper one always fits better.")
    else:
        curve = sigmoid(model.scores(grid[:, None]))
        marks.append(Line(grid, curve, colour="green", width=3, legend="sigmoid σ", term="σ"))
        readout.append(
            f"The sigmoid crosses ½ at {number(-model.theta[0] / model.theta[1], '.1f')} hours."
            if abs(model.theta[1]) > 1e-9
            else "The sigmoid is flat."
        )
    marks += [
        # Last, so that its dashes show even where the sigmoid runs along it.
        Line(grid, intercept + slope * grid, colour="purple", dash="dashed", legend="line"),
        *class_points(hours, PASSED, PASSED, ("failed", "passed"), size=4.5),
        Handle(unlucky[0], 0, "unlucky", "The unlucky student's hours", moves="x"),
        Handle(keen[0], 1, "keen", "The keen student's hours", moves="x"),
        Label(unlucky[0], 0, "unlucky", anchor="middle", dy=-21),
        Label(keen[0], 1, "keen", anchor="middle", dy=-21),
    ]
    return Scene(
        [Panel(HOURS, RESULT, marks, height=250)],
        "One student who studied far longer than the rest drags the straight line away from the "
        "place where passes begin. The sigmoid ignores how far to the right that student is.",
        readout,
    )


def hyperplane(theta: tuple[float, float, float]) -> Scene:
    """The two clouds, cut by the line where the score is zero."""
    clouds, x, y = two_clouds(), Axis("x₁", -14, 14), Axis("x₂", -5, 17)
    weights = np.array(theta[1:])
    foot = np.array([6.0, -(theta[0] + 6 * theta[1]) / theta[2]])
    tip = foot + 4.5 * weights / np.linalg.norm(weights)
    marks = [
        *sides(theta, x, y),
        *class_points(clouds.X[:, 0], clouds.X[:, 1], clouds.y, size=3),
        boundary(theta, x, y),
        Arrow(foot[0], foot[1], tip[0], tip[1]),
        Label(tip[0], tip[1], "weights", dx=9, dy=2),
        Label(-13, 15, "z < 0: predict 0", colour="blue"),
        Label(-13, -3.5, "z > 0: predict 1", colour="orange"),
    ]
    return Scene(
        [Panel(x, y, marks, equal=True)],
        "A straight line divides two clouds of points, and the weights point square across it.",
    )
