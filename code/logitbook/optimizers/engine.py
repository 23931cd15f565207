"""Damped Newton as `fit` runs it, for every model, penalty and size of table."""

from collections.abc import Callable, Iterator

import numpy as np

from logitbook.arrays import Mask, Vector
from logitbook.model.scored import Point, ScoredObjective

# A step that moves no score further than this changes the curvature too little to overshoot.
SAFE_MOVE = 0.1


def newton_points(
    objective: ScoredObjective, point: Point, solve: Callable[[Point], Vector]
) -> Iterator[Point]:
    """Yield the point, then each Newton iterate, with the step halved until the objective falls."""
    while True:
        yield point
        direction = solve(point)
        trial = objective.at(point.theta + direction)
        while (too_far := overshoots(objective, point, trial)).any():
            direction = np.where(too_far[..., None], direction / 2, direction)
            trial = objective.at(point.theta + direction)
        point = trial


def overshoots(objective: ScoredObjective, point: Point, trial: Point) -> Mask:
    """Whether the objective rose. For a stack of separate fits, there is an answer for each."""
    # Near the minimum the true gain is smaller than the value's rounding error: allow for that.
    rose = ~(trial.value <= point.value + 1e-11 * abs(point.value))
    if not rose.any():
        return rose
    if not np.isfinite(trial.theta).all() or not np.isfinite(point.scores).all():
        raise np.linalg.LinAlgError("The step is not finite.")
    return rose & ~(objective.largest_move(point, trial) <= SAFE_MOVE)
