"""Damped Newton as `fit` runs it, for every model, penalty and size of table."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from logitbook.arrays import EPSILON, Vector
from logitbook.model.scored import Point, ScoredObjective

# From a point to Newton's step there, which goes to the bottom of the local quadratic. Under L1 it
# goes to the bottom of that plus the penalty, where some weights are exactly zero.
Solver: TypeAlias = Callable[[Point], Vector]

SAFE_MOVE = 0.1


class Method(NamedTuple):
    """A way to use the loop below: how to `solve` for each step, and when to stop.

    `proves` is the certificate, which says whether a point is the optimum. A method without one
    only gets near. It is asked once a step gains under the share `gain` of the objective, and
    `settled` agrees, given the points before and after that step. If `gain` is infinite, the start
    may be proved too. The method gives up after so many `steps`, or so many `tries` at a proof.
    """

    solve: Solver
    proves: Callable[[Point], bool] | None = None
    settled: Callable[[Point, Point], bool] = lambda before, point: True
    gain: float = 1e-6
    steps: int = 50
    tries: int = 4


def newton_points(
    objective: ScoredObjective,
    point: Point,
    solve: Solver,
) -> Iterator[Point]:
    """Yield the point, then each Newton iterate. Halve a step that overshoots."""
    while True:
        yield point
        direction = solve(point)
        trial = objective.at(point.theta + direction)
        while overshoots(objective, point, trial):
            direction = direction / 2
            trial = objective.at(point.theta + direction)
        point = trial


def overshoots(objective: ScoredObjective, point: Point, trial: Point) -> bool:
    """Whether the objective rose, by more than rounding can explain."""
    if trial.value <= point.value + 1e-11 * abs(point.value):
        return False
    # So short a step changes the curvature too little to raise the objective.
    if objective.likelihood.largest_move(point.scores, trial.scores) <= SAFE_MOVE:
        return False
    rounding = 4 * EPSILON * np.abs(np.atleast_2d(point.theta)).max(axis=0)
    if (np.abs(trial.theta - point.theta) <= rounding).all() or not np.isfinite(trial.theta).all():
        raise np.linalg.LinAlgError("No halving of this step can lower the objective.")
    return True
