"""Proximal Newton: go to the minimum of the loss's local quadratic plus the whole penalty."""

from collections.abc import Iterator
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from logitbook.arrays import Matrix, Vector
from logitbook.model import Objective
from logitbook.optimizers.line_search import backtrack

# With more columns than this, changing one weight's sign at a time would take too many solves.
FEW_COLUMNS = 50
# Adding this share to the diagonal lets a Hessian with dependent columns be solved.
TRACE = 1e-13


def proximal_newton(objective: Objective, start: Vector) -> Iterator[Vector]:
    """Yield start, then each iterate. Without an L1 part, this is Newton's method."""
    l1: Vector = np.where(objective.penalised, objective.penalty.l1, 0.0)
    l2: Vector = np.where(objective.penalised, objective.penalty.l2, 0.0)
    theta = start
    while True:
        yield theta
        gradient = objective.loss.gradient(theta) + l2 * theta
        hessian = make_solvable(objective.loss.hessian(theta).copy(), l2 + 1e-200)
        direction = kinked_step(Formed(hessian), gradient, l1, theta)
        slope = float(gradient @ direction + l1 @ (np.abs(theta + direction) - np.abs(theta)))
        theta = theta + backtrack(objective, theta, direction, slope) * direction


class Formed(NamedTuple):
    """A Hessian, as `kinked_step` needs it."""

    matrix: Matrix

    def times(self, vector: Vector) -> Vector:
        return self.matrix @ vector

    def diagonal(self) -> Vector:
        return self.matrix.diagonal()

    def solve(self, free: NDArray[np.intp], vector: Vector) -> Vector:
        """The solution when only the entries `free` may move."""
        return cast(Vector, np.linalg.solve(self.matrix.take(free, 0).take(free, 1), vector))


class Factored(Formed):
    """The Hessian matrix^T matrix, which is never formed."""

    def times(self, vector: Vector) -> Vector:
        return self.matrix @ vector @ self.matrix

    def diagonal(self) -> Vector:
        return (self.matrix**2).sum(axis=0)

    def solve(self, free: NDArray[np.intp], vector: Vector) -> Vector:
        inverse = inverse_root(self.matrix[:, free])
        return inverse @ (vector @ inverse)


def make_solvable(hessian: Matrix, l2: Vector) -> Matrix:
    """Add an L2 penalty's curvature to the Hessian itself, or to each of a stack, and a trace."""
    diagonal = hessian.reshape(*hessian.shape[:-2], -1, copy=False)[..., :: hessian.shape[-1] + 1]
    diagonal += TRACE * diagonal + l2
    return hessian


def inverse_root(rows: Matrix) -> Matrix:
    """C such that C C^T inverts rows^T rows. Forming that product would cost half the digits."""
    return np.linalg.inv(np.linalg.qr(rows, mode="r")).astype(float)


def kinked_step(hessian: Formed, gradient: Vector, l1: Vector, theta: Vector) -> Vector:
    """The step from theta to the t that minimises l1 . |t| plus the local quadratic.

    Once the signs are known, |t| is linear and one solve finds t. So guess them, and mend the
    guess: hold a weight at zero when it gets there, and free those whose slope outweighs l1.
    """
    # The step is kept apart from theta, whose rounding would pass for a slope and free a weight.
    step, slope, signs = np.zeros(len(theta)), gradient, np.sign(theta)
    target, smooth, limits = theta, l1 == 0, l1 * (1 + 1e-11)
    seen: set[bytes] = set()
    if many := len(theta) > FEW_COLUMNS:
        signs = np.where(theta, signs, -np.sign(gradient) * (np.abs(gradient) > limits))
    for _ in range(10 * len(theta)):
        free, kinks = np.logical_or(signs, smooth).nonzero()[0], l1 * signs
        move = np.zeros(len(theta))
        move[free] = hessian.solve(free, -(slope + kinks)[free])
        crossing = (np.sign(kinks) * (target + move) < 0).nonzero()[0]
        if crossing.size and (wrong := crossing[target[crossing] == 0]).size:
            signs[wrong] = 0
            continue
        if crossing.size:
            # With many, set them all to zero at once, unless that goes uphill.
            leap = move.copy()
            leap[crossing] = -target[crossing]
            if many and leap @ (slope + kinks + hessian.times(leap) / 2) < 0:
                move = leap
            else:  # Stop where the first gets to zero.
                reach = -target[crossing] / move[crossing]
                move, crossing = reach.min() * move, crossing[[reach.argmin()]]
        step = step + move
        step[crossing] = -theta[crossing]
        target, slope = theta + step, gradient + hessian.times(step)
        signs = np.sign(target)
        if not crossing.size:
            excess = np.maximum(np.abs(slope) - limits, 0)
            excess[free] = 0
            # Only rounding can lead back to signs that were the best guess before.
            if not (waiting := np.count_nonzero(excess)) or signs.tobytes() in seen:
                break
            seen.add(signs.tobytes())
            # Free the steepest, but no more than are free already.
            steepness = excess / np.sqrt(hessian.diagonal() + 1e-200)
            freed = np.argsort(steepness)[-min(int(waiting), len(free) or 1) :]
            signs[freed] = -np.sign(slope[freed])
    return step
