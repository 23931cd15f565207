"""Proximal Newton: go to the minimum of the loss's local quadratic plus the whole penalty."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from logitbook.arrays import Matrix, Vector
from logitbook.model import Objective
from logitbook.optimizers.line_search import backtrack

# With more columns than this, freeing weights one at a time would take too many solves.
FEW_COLUMNS = 50


def proximal_newton(objective: Objective, start: Vector) -> Iterator[Vector]:
    """Yield start, then each iterate. Without an L1 part, this is Newton's method."""
    l1: Vector = np.where(objective.penalised, objective.penalty.l1, 0.0)
    l2: Vector = np.where(objective.penalised, objective.penalty.l2, 0.0)
    theta = start
    while True:
        yield theta
        gradient = objective.loss.gradient(theta) + l2 * theta
        hessian = Formed(objective.loss.hessian(theta) + np.diag(l2))
        direction = kinked_step(hessian, gradient, l1, theta)
        slope = float(gradient @ direction + l1 @ (np.abs(theta + direction) - np.abs(theta)))
        theta = theta + backtrack(objective, theta, direction, slope) * direction


class Formed:
    """A Hessian, divided on both sides by `sizes` so that the columns' units play no part."""

    def __init__(self, hessian: Matrix) -> None:
        self.sizes = np.sqrt(np.maximum(hessian.diagonal(), 1e-200))
        self.matrix = hessian / self.sizes / self.sizes[:, None]
        self.matrix.flat[:: len(hessian) + 1] = 1 + 1e-13  # lets dependent columns be solved

    def times(self, vector: Vector) -> Vector:
        return self.matrix @ vector

    def solve(self, free: NDArray[np.intp], vector: Vector) -> Vector:
        """The solution when only the entries `free` may move."""
        return np.linalg.solve(self.matrix.take(free, 0).take(free, 1), vector).astype(float)


class Factored(Formed):
    """The same for the Hessian root^T root + diag(ridge), but without forming it."""

    def __init__(self, root: Matrix, ridge: Vector) -> None:
        rows = np.vstack([root, np.diag(np.sqrt(ridge))])
        self.sizes = np.maximum(np.hypot.reduce(rows, axis=0), 1e-150)
        self.matrix = rows / self.sizes

    def times(self, vector: Vector) -> Vector:
        return self.matrix @ vector @ self.matrix

    def solve(self, free: NDArray[np.intp], vector: Vector) -> Vector:
        inverse = inverse_root(np.vstack([self.matrix[:, free], 1e-13 * np.eye(len(free))]))
        return inverse @ (vector @ inverse)


def inverse_root(rows: Matrix) -> Matrix:
    """C such that C C^T inverts rows^T rows. Forming that product would cost half the digits."""
    return np.linalg.inv(np.linalg.qr(rows, mode="r")).astype(float)


def kinked_step(hessian: Formed, gradient: Vector, l1: Vector, theta: Vector) -> Vector:
    """The step from theta to the t that minimises l1 . |t| plus the local quadratic.

    Once the signs are known, |t| is linear and one solve finds t. So guess them, and mend the
    guess: hold a weight at zero when it gets there, and free one whose slope outweighs its l1.
    """
    sizes, smooth, many = hessian.sizes, l1 == 0, len(theta) > FEW_COLUMNS
    slope, l1, start = gradient / sizes, l1 / sizes, theta * sizes
    first, limits, target = slope, l1 * (1 + 1e-11), start
    signs = np.sign(np.where(theta, theta, -slope * (np.abs(slope) > limits)) if many else theta)
    for _ in range(10 * len(theta)):
        free, kinks = np.logical_or(signs, smooth).nonzero()[0], l1 * signs
        move = np.zeros(len(theta))
        move[free] = -hessian.solve(free, (slope + kinks)[free])
        if many and (wrong := (target == 0) & (kinks * move < 0)).any():
            signs = signs * ~wrong
            continue
        target, held = _stop_at_zero(target, move, kinks)
        slope, signs = first + hessian.times(target - start), np.sign(target)
        if not held:
            excess = np.abs(slope) - limits
            excess[free] = 0
            if not excess[freed := excess.argmax()] > 0:
                break
            signs[freed] = -np.sign(slope[freed])
    return np.where(target, (target - start) / sizes, -theta)


def _stop_at_zero(theta: Vector, move: Vector, signs: Vector) -> tuple[Vector, bool]:
    """theta + move, cut short where a weight first loses its sign, and whether one did."""
    crossing = (np.sign(signs) * (end := theta + move) < 0).nonzero()[0]
    if not crossing.size:
        return end, False
    reach = -theta[crossing] / move[crossing]
    stopped = theta + reach[first := reach.argmin()] * move
    stopped[crossing[first]] = 0
    return stopped, True
