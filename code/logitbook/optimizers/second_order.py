"""Newton's method: go to the minimum of the loss's local quadratic."""

from collections.abc import Iterator

import numpy as np

from logitbook.arrays import Matrix, Vector
from logitbook.model import Loss
from logitbook.optimizers.line_search import backtrack


def undamped_newton(loss: Loss, start: Vector) -> Iterator[Vector]:
    """Yield start, then the end of each full Newton step."""
    theta = start
    while True:
        yield theta
        theta = theta - np.linalg.solve(loss.hessian(theta), loss.gradient(theta))


def newton(loss: Loss, start: Vector) -> Iterator[Vector]:
    """Yield start, then each iterate. Halve a step until the loss falls."""
    theta = start
    while True:
        yield theta
        gradient = loss.gradient(theta)
        direction = newton_direction(loss.hessian(theta), gradient)
        step = backtrack(loss, theta, direction, slope=float(gradient @ direction))
        theta = theta + step * direction


def newton_direction(hessian: Matrix, gradient: Vector) -> Vector:
    """The way to the quadratic's minimum, or straight downhill if it has none."""
    # Far from the data every p (1 - p) underflows, and the Hessian is singular or nearly so.
    try:
        direction = np.linalg.solve(hessian, -gradient).astype(float)
    except np.linalg.LinAlgError:
        return -gradient
    usable = np.abs(direction).max() < 1e100 and gradient @ direction < 0
    return direction if usable else -gradient
