"""The methods that form no Hessian, and need only products with X."""

import math
from collections.abc import Callable

import numpy as np

from logitbook.fitting import certificates
from logitbook.fitting.certificates import allowed_gap
from logitbook.model.designs import FEW_COLUMNS, Design
from logitbook.model.scored import Point, ScoredObjective
from logitbook.optimizers.accelerated import Accelerated
from logitbook.optimizers.conjugate import Conjugate
from logitbook.optimizers.engine import Method, Solver

FEW_ENTRIES = 200_000
# Under L1, columns that differ only in rows with almost no pull can trade weight almost for free.
# The duality gap is then about the square root of the true one, and may never be closed.
# So a wider one will do, once the longest of steps gains next to nothing.
LEVEL_GAP, LEVEL_GAIN = 1e-3, 1e-7


def by_fista(objective: ScoredObjective, patience: float = math.inf) -> Method:
    """For a penalty with an L1 part. It gives up on a step that needs more products than that."""
    solve = Accelerated(objective, patience=patience)

    def allowed(point: Point) -> float:
        gain = solve.last.value - point.value if solve.last and solve.is_level else math.inf
        return LEVEL_GAP * point.value if gain < LEVEL_GAIN * point.value else allowed_gap(point)

    return _by_duality(objective, solve, allowed)


def by_conjugate_gradients(objective: ScoredObjective) -> Method:
    """Under L2 alone, where a gap of g puts the weights within sqrt(2 g / λ) of the best."""
    if not is_small(design := objective.design):
        return _by_duality(objective, Conjugate(objective, allowed_gap), allowed_gap)
    longest = np.vecdot(design.column_sizes, design.column_sizes)
    gap = objective.penalty.l2 / 2 * (certificates.REACH / 10) ** 2 / longest
    return _by_duality(objective, Conjugate(objective), lambda point: gap)


def exact_solve(objective: ScoredObjective) -> Solver:
    """Either solve, carried on for long enough that its step can be trusted."""
    if objective.penalty.l1:
        return Accelerated(objective, tolerance=1e-3)
    return Conjugate(objective, is_slow=True, tolerance=1e-4)


def is_small(design: Design) -> bool:
    """Whether products are so cheap that a fit may as well find every digit."""
    return design.shape[1] <= FEW_COLUMNS or 0 < design.entries <= FEW_ENTRIES


def _by_duality(
    objective: ScoredObjective, solve: Solver, allowed: Callable[[Point], float]
) -> Method:
    """Form no Hessian, and stop at the first point whose duality gap is small enough."""

    def settled(before: Point, point: Point) -> bool:
        # The proof takes a pass over the rows, to correct this guess for the intercepts.
        margin = 1 if objective.penalty.l1 else 1000
        if certificates.gap_of_weights(objective, point) < margin * allowed(point):
            return True
        # Rounding can put the gap out of reach. The failed proofs then end the method.
        has_stalled = before is not point and before.value - point.value <= 1e-15 * point.value
        return has_stalled and objective.likelihood.largest_move(before.scores, point.scores) < 1e-9

    def proves(point: Point) -> bool:
        return bool(certificates.duality_gap(objective, point) < allowed(point))

    return Method(solve, proves, settled, gain=math.inf, steps=100, tries=8)
