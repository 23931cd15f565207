"""One descent: Newton's steps by one method, until its certificate proves the optimum."""

import math
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np

from logitbook.arrays import Vector
from logitbook.model.firth import Firth
from logitbook.model.scored import Point, ScoredObjective
from logitbook.optimizers.engine import Method, newton_points
from logitbook.progress import Progress, quiet


class End(NamedTuple):
    """Where a descent ended, and by what step. `optimum` is that point, if it was proved."""

    theta: Vector
    step: Vector
    optimum: Point | None = None


def descend(
    objective: ScoredObjective,
    start: Vector,
    method: Method,
    may_run_away: bool = False,
    progress: Progress = quiet,
) -> End:
    """Take Newton's steps until the optimum is proved.

    Give up if the steps run away, the solve fails, or the method is out of steps or tries.
    """
    points = newton_points(objective, _first_point(objective, start), method.solve)
    point, step, tries = next(points), 0 * start, 0
    with suppress(np.linalg.LinAlgError):
        asks = method.gain == math.inf and method.proves
        if asks and method.settled(point, point) and asks(point):
            return End(point.theta, step, optimum=point)
        for count, new in enumerate(islice(points, method.steps), start=1):
            progress(f"Step {count}, objective {new.value:.10g}")
            gained_little = point.value - new.value <= method.gain * abs(new.value)
            step = new.theta - point.theta
            if gained_little and method.settled(point, new):
                if method.proves is not None and method.proves(new):
                    return End(new.theta, step, optimum=new)
                tries += 1
                if method.proves is None or tries == method.tries:
                    return End(new.theta, step)
            elif may_run_away and _runs_away(objective, point, new, count):
                return End(new.theta, step)
            point = new
    return End(point.theta, step)


def _first_point(objective: ScoredObjective, start: Vector) -> Point:
    """The start, unless zeros are better. With several peaks, as Firth's, every start counts."""
    point, likelihood = objective.at(start), objective.likelihood
    # Zeros cost each row about log K, so a lower value needs no comparing.
    usual = 1.01 * math.log(max(objective.size // len(objective.penalised), 2))
    if point.value <= usual * likelihood.weights.sum() or isinstance(likelihood, Firth):
        return point
    return point if point.value <= (origin := objective.at(0 * start)).value else origin


def _runs_away(objective: ScoredObjective, before: Point, point: Point, count: int) -> bool:
    """Whether this step raised some margins and hardly lowered any, as under separation."""
    if count < 5 and point.scores.size < 10_000:  # A few cheap steps cost less than asking.
        return False
    moves = objective.likelihood.margins(point.scores - before.scores)
    if not (fall := -moves.min()) < 1e-3:
        return False
    # An outlier's margin runs too, but the coefficients then hardly move.
    return bool(moves.max() > 0.5 and fall < 1e-3 * np.abs(point.theta - before.theta).max())
