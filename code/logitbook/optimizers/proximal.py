"""Proximal gradient and FISTA: a gradient step on the loss, then the penalty's proximal step.

Both are safe with any step up to 1 / objective.loss.max_curvature(), whatever the penalty.
"""

from collections.abc import Iterator
from itertools import count

from logitbook.arrays import Vector, require_positive
from logitbook.model import Objective


def proximal_gradient(
    objective: Objective,
    start: Vector,
    step: float,
) -> Iterator[Vector]:
    """Yield start, then each iterate: descend the loss, shrink the weights."""
    _check(objective, step)
    theta = start
    while True:
        yield theta
        downhill = theta - step * objective.loss.gradient(theta)
        theta = objective.prox(downhill, step)


def fista(objective: Objective, start: Vector, step: float) -> Iterator[Vector]:
    """Yield start, then each proximal step, taken from a point farther ahead."""
    _check(objective, step)
    theta = last = start
    for t in count():
        yield theta
        ahead = theta + t / (t + 3) * (theta - last)
        downhill = ahead - step * objective.loss.gradient(ahead)
        last, theta = theta, objective.prox(downhill, step)


def _check(objective: Objective, step: float) -> None:
    """Refuse a loss with no penalty, and a step that has no proximal step."""
    if not isinstance(objective, Objective):
        raise TypeError(
            "A proximal step needs a penalty. Pass an Objective, such as "
            f"Objective(loss, L1(0.01)), not a {type(objective).__name__}."
        )
    require_positive(step=step)
