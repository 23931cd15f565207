"""Newton-CG: Newton's method under L2 for many columns or classes, which forms no Hessian."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from logitbook.arrays import Matrix, Vector
from logitbook.model import Objective, SoftmaxLoss
from logitbook.model.designs import FEW_COLUMNS
from logitbook.model.scored import Point, ScoredObjective
from logitbook.optimizers.engine import newton_points
from logitbook.optimizers.preconditioners import Diagonal, Product, by_gram, by_shared_inverse
from logitbook.optimizers.quadratic import ROUNDING, Quadratic

# A square matrix with a side of this length is small, however few entries X has.
SMALL_SIDE = 300
# A preconditioner is kept for at least this many products, since an old one is nearly as good.
KEPT_FOR, INVERSE_KEPT_FOR = 8, 32
MOST_PRODUCTS = 2000


def newton_cg(objective: Objective, start: Vector) -> Iterator[Vector]:
    """Yield start, then each iterate, for a SoftmaxLoss with an L2 penalty."""
    if not isinstance(loss := objective.loss, SoftmaxLoss):
        raise TypeError(f"newton_cg needs a SoftmaxLoss, not {type(loss).__name__}. Use newton.")
    objective.require_smooth()
    scored = ScoredObjective.of(objective)
    points = newton_points(scored, scored.at(np.reshape(start, loss.shape)), Conjugate(scored))
    next(points)  # It has the start's probabilities, but rows that sum to zero.
    yield start
    yield from (point.theta.ravel() for point in points)


class Conjugate:
    """An inner solve for `newton_points`: conjugate gradients, which need only products with X.

    The diagonal preconditions them at first. Once a solve takes more than `patience` products, it
    `is_slow`, and the inverse of a Gram or kernel matrix takes over. A solve ends when it would
    leave a duality gap that is `enough`, or sooner, unless a `tolerance` is given.
    """

    def __init__(
        self,
        objective: ScoredObjective,
        enough: Callable[[Point], float] = lambda point: 0.0,
        *,
        is_slow: bool = False,
        tolerance: float | None = None,
    ) -> None:
        self.objective, self.enough, self.tolerance = objective, enough, tolerance
        side, entries = min(objective.design.shape), max(objective.design.entries, SMALL_SIDE**2)
        # A fit takes about eight solves, and this is an eighth of what the inverse costs. It may
        # take no more memory than X does.
        classes = objective.size / objective.design.shape[1]
        price = (side / 200 + side**3 / (40 * entries)) / max(classes / 2, 1)
        self.patience = 2 + price if side**2 <= entries else math.inf
        self.is_slow = objective.design.shape[1] <= FEW_COLUMNS or (is_slow and side**2 <= entries)
        self.products, self.renewal = 0, 0.0
        self.last: Point | None = None

    def __call__(self, point: Point) -> Matrix:
        objective, local = self.objective, Quadratic(self.objective, point, self.last)
        self.last = point
        if self.products >= self.renewal:
            self.guess = self._preconditioner(local.curvatures)
            self.renewal = self.products + (
                INVERSE_KEPT_FOR + 4 * self.patience if self.is_slow else KEPT_FOR
            )
        guess = self.guess if point.theta.ndim == 1 else self._balanced
        # Solve roughly while the minimum is far, and more exactly as it nears.
        decrement = abs(np.vdot(point.gradient, guess(point.gradient))) / (point.value or 1)
        tolerance = self.tolerance or min(max(decrement**0.25, 1e-3), 0.2)
        tolerance = max(tolerance, math.sqrt(ROUNDING / (decrement or ROUNDING)))
        most = MOST_PRODUCTS if self.is_slow else int(min(self.patience + 1, MOST_PRODUCTS))
        enough = objective.penalty.l2 * self.enough(point)
        step = conjugate_gradient(local.times, -point.gradient, guess, tolerance, most, enough)
        self.products += local.products
        if local.products > self.patience and not self.is_slow:
            self.is_slow, self.renewal = True, 0
        return step

    def _preconditioner(self, curvatures: Vector) -> Product:
        if not self.is_slow:
            return Diagonal(self.objective, curvatures)
        few = self.objective.design.shape[1] <= FEW_COLUMNS
        return (by_gram if few else by_shared_inverse)(self.objective, curvatures)

    def _balanced(self, vector: Matrix) -> Matrix:
        """Under L2 the best coefficients sum to zero over the classes, and so does every step."""
        guess = self.guess(vector - vector.sum(axis=0) / len(vector))
        return guess - guess.sum(axis=0) / len(guess)


def conjugate_gradient(
    times: Product,
    target: Vector,
    precondition: Product,
    tolerance: float,
    most: int = MOST_PRODUCTS,
    enough: float = 0.0,
) -> Vector:
    """The v with times(v) = target, until the residual is that share of the target.

    `times` multiplies by a positive definite matrix, and `precondition` by a guess at its inverse.
    It also stops after the `most` products, or when the residual's square is below `enough`.
    """
    solution, residual = np.zeros(np.shape(target)), np.array(target, dtype=float)
    direction = precondition(residual).copy()
    size = first = np.vdot(residual, direction)
    for _ in range(min(2 * solution.size, most)):
        if not (size > tolerance**2 * first and np.vdot(residual, residual) > enough):
            break
        if not (curvature := np.vdot(direction, product := times(direction))) > 0:
            break
        solution += size / curvature * direction
        residual -= size / curvature * product
        guess = precondition(residual)
        size, previous = np.vdot(residual, guess), size
        direction = guess + size / previous * direction
    return solution
