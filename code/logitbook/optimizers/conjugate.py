"""Newton-CG: Newton's method for many classes, without ever forming the Hessian."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from logitbook.arrays import Matrix, Vector
from logitbook.model import Objective, SoftmaxLoss
from logitbook.model.scored import Point, ScoredObjective
from logitbook.optimizers.engine import newton_points
from logitbook.optimizers.proximal_newton import make_solvable

Product: TypeAlias = Callable[[Vector], Vector]

# A guess at the inverse Hessian costs many products, and an old one is nearly as good.
STEPS_PER_GUESS = 4


def newton_cg(objective: Objective, start: Vector) -> Iterator[Vector]:
    """Yield start, then each iterate, for a SoftmaxLoss with an L2 penalty."""
    if not isinstance(loss := objective.loss, SoftmaxLoss):
        raise TypeError(f"newton_cg needs a SoftmaxLoss, not {type(loss).__name__}. Use newton.")
    objective.require_smooth()
    scored = ScoredObjective.of(objective)
    points = newton_points(scored, scored.at(np.reshape(start, loss.shape)), Iterative(scored))
    next(points)  # It has the start's probabilities, but rows that sum to zero.
    yield start
    yield from (point.theta.ravel() for point in points)


class Iterative:
    """An inner solve for `newton_points`: conjugate gradients, which need only products with X."""

    def __init__(self, objective: ScoredObjective) -> None:
        self.objective, self.design, self.steps = objective, objective.design.dense(), 0

    def __call__(self, point: Point) -> Matrix:
        objective, design = self.objective, self.design
        if self.steps % STEPS_PER_GUESS == 0:
            curvatures = objective.likelihood.curvatures(point.scores)
            self.inverses = np.array([self._inverse_block(each) for each in curvatures])
        self.steps += 1
        curving = objective.likelihood.curving(point.scores)

        def times(vector: Matrix) -> Matrix:
            return design.total(curving(design.product(vector))) + objective.l2 * vector

        # Solve roughly while the minimum is far, and more exactly as it nears.
        decrement = abs(np.vdot(point.gradient, self._guess(point.gradient))) / (point.value or 1)
        tolerance = float(np.clip(decrement**0.25, 1e-3, 0.3))
        return conjugate_gradient(times, -point.gradient, self._guess, tolerance)

    def _inverse_block(self, curvatures: Vector) -> Matrix:
        """The inverse of one class's own block of the Hessian."""
        block = make_solvable(self.design.gram(curvatures), self.objective.l2 + 1e-200)
        return np.linalg.inv(block).astype(float)

    def _guess(self, vector: Matrix) -> Matrix:
        """The inverse Hessian times the vector, as it would be if no class affected another."""
        # Under L2 the best coefficients sum to zero over the classes, and so does every step.
        guess = (self.inverses @ (vector - vector.sum(axis=0) / len(vector))[..., None])[..., 0]
        return guess - guess.sum(axis=0) / len(guess)


def conjugate_gradient(
    times: Product, target: Vector, precondition: Product, tolerance: float
) -> Vector:
    """The v with times(v) = target, until the residual is that share of the target.

    `times` multiplies by a positive definite matrix, and `precondition` by a guess at its inverse.
    """
    solution, residual = np.zeros(np.shape(target)), target
    direction = precondition(residual)
    size = first = np.vdot(residual, direction)
    for _ in range(2 * solution.size):
        if not size > tolerance**2 * first:
            break
        if not (curvature := np.vdot(direction, product := times(direction))) > 0:
            break
        solution = solution + size / curvature * direction
        residual = residual - size / curvature * product
        guess = precondition(residual)
        size, previous = np.vdot(residual, guess), size
        direction = guess + size / previous * direction
    return solution
