"""Damped Newton as `fit` runs it, for every model, penalty and size of table."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from logitbook.arrays import EPSILON, Vector
from logitbook.model.scored import Point, ScoredObjective

# From a point to Newton's step there.
Solver: TypeAlias = Callable[[Point], Vector]

# A step that moves no score further than this changes the curvature too little to overshoot.
SAFE_MOVE = 0.1


def newton_points(objective: ScoredObjective, point: Point, solve: Solver) -> Iterator[Point]:
    """Yield the point, then each Newton iterate, halving any step that overshoots."""
    while True:
        yield point
        direction = solve(point)
        trial = objective.at(point.theta + direction)
        while overshoots(objective, point, trial):
            direction = direction / 2
            trial = objective.at(point.theta + direction)
        point = trial


def overshoots(objective: ScoredObjective, point: Point, trial: Point) -> bool:
    """Whether the objective rose, on a step long enough for that to be more than rounding."""
    if trial.value <= point.value + 1e-11 * abs(point.value):
        return False
    if objective.likelihood.largest_move(point.scores, trial.scores) <= SAFE_MOVE:
        return False
    rounding = 4 * EPSILON * np.abs(np.atleast_2d(point.theta)).max(axis=0)
    if (np.abs(trial.theta - point.theta) <= rounding).all() or not np.isfinite(trial.theta).all():
        raise np.linalg.LinAlgError("No halving of this step can lower the objective.")
    return True
