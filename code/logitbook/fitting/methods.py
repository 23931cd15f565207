"""The driver's methods. Each pairs a way to find Newton's step with a certificate to suit it."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from logitbook.arrays import Vector
from logitbook.fitting import certificates
from logitbook.model.chunked import HESSIAN_IN_PASS, Chunked, Distributed
from logitbook.model.designs import FEW_COLUMNS, Design
from logitbook.model.firth import Firth
from logitbook.model.multinomial import Multinomial
from logitbook.model.scored import Point, ScoredObjective
from logitbook.model.sparse import Sparse
from logitbook.optimizers.accelerated import Accelerated
from logitbook.optimizers.conjugate import SMALL_SIDE, Conjugate
from logitbook.optimizers.engine import Method, Solver
from logitbook.optimizers.solvers import Direct, LimitedMemory, firth_step, qr_step

# A costly Hessian is kept until some score has moved this far.
STALE = 0.2
COSTLY_FIRTH = 2e6  # rows x terms³
# With a penalty, a matrix that is larger than X is a last resort, for up to so many coefficients:
# if they are fewer than the rows, and if they are more.
TALL_SIDE, WIDE_SIDE = 3000, 1000
# Up to this many coefficients, dense columns under L1 are quickest with a Hessian.
L1_SIDE = 500
# A sample has this many rows for each column, and at least one row in MAX_STRIDE.
SAMPLE_ROWS_PER_COLUMN, MAX_STRIDE = 300, 31
# A proof that bounds the objective must put it within this share of its minimum.
SAMPLE_GAP, GAP = 1e-11, 1e-10
# A duality gap must also be under this share of the penalty, however faint that is.
PENALTY_GAP = 1e-6
FEW_ENTRIES = 200_000


def quick_methods(objective: ScoredObjective, error: Vector | float) -> Iterator[Method]:
    """The methods that suit ordinary data, the cheapest first. `error` is as in `is_near`."""
    likelihood, design = objective.likelihood, objective.design
    if isinstance(likelihood, Firth):
        if likelihood.columns.size * likelihood.columns.shape[1] ** 2 > COSTLY_FIRTH:
            yield careful_method(objective)._replace(solve=Direct(objective, STALE))
    elif forms_hessian(objective) and isinstance(design, Distributed):
        yield _by_fewest_passes(objective, error)
    elif forms_hessian(objective):
        if sample_stride(objective) > 1:
            yield _by_sample(objective)
        yield _by_hessian(objective, error)
    elif objective.penalty.l1 and hessian_fits(objective) and not isinstance(design, Sparse):
        solve = Accelerated(objective, patience=objective.size / 15)
        yield _by_duality(objective, solve, _allowed_gap)
        yield _by_hessian(objective, error)
    elif objective.penalty.l1:
        yield _by_duality(objective, Accelerated(objective), _allowed_gap)
        yield _by_stationarity(objective, Accelerated(objective, tolerance=1e-3))
    else:
        if is_small(design):
            yield _by_tiny_gap(objective)
        else:
            yield _by_duality(objective, Conjugate(objective, _allowed_gap), _allowed_gap)
        if not (is_small(design) and hessian_fits(objective)):
            yield _by_stationarity(objective, Conjugate(objective, is_slow=True, tolerance=1e-4))


def forms_hessian(objective: ScoredObjective) -> bool:
    """Whether the quick methods do. Without a penalty, only a Hessian can prove an optimum."""
    design, penalty, size = objective.design, objective.penalty, objective.size
    if not penalty.strength or isinstance(design, Distributed):
        return not penalty.strength or size <= HESSIAN_IN_PASS
    if not penalty.l1:
        return size <= FEW_COLUMNS and not isinstance(objective.likelihood, Multinomial)
    return size <= (SMALL_SIDE if isinstance(design, Sparse) else L1_SIDE)


def hessian_fits(objective: ScoredObjective) -> bool:
    """Whether a fit may fall back on a Hessian, or on QR."""
    size, design = objective.size, objective.design
    side = TALL_SIDE if size <= design.shape[0] else WIDE_SIDE
    return forms_hessian(objective) or size**2 <= max(side**2, design.entries)


def careful_method(objective: ScoredObjective) -> Method:
    """The method that loses no digits, and whose proof is that one more step is negligible."""
    if isinstance(objective.likelihood, Firth):
        method = _by_stationarity(objective, lambda point: firth_step(objective, point)[0])
        return method._replace(proves=partial(certificates.is_peak, objective), steps=100)
    # Under a faint penalty, a separated row's margin may have to climb to 700, by 1 a step.
    steps = 1000 if objective.penalty.strength else 300
    return _by_stationarity(objective, partial(qr_step, objective))._replace(steps=steps, tries=40)


def _by_stationarity(objective: ScoredObjective, solve: Solver) -> Method:
    """For where rounding puts other proofs out of reach, as a column of huge values can."""

    def settled(before: Point, point: Point) -> bool:
        return certificates.is_negligible(objective, point, point.theta - before.theta)

    return Method(solve, partial(certificates.is_stationary, objective, solve), settled)


def _by_hessian(objective: ScoredObjective, error: Vector | float) -> Method:
    """Solve with the Hessian, and prove nearness by the last one that was formed."""
    solve = Direct(objective, STALE if len(objective.l1) > FEW_COLUMNS else 0)

    def proves(point: Point) -> bool:
        return bool(certificates.is_near(objective, point, solve.floor(point), error))

    # A fresh Hessian doubles the correct digits with each step. An old one needs to be nearer.
    return Method(solve, proves, partial(_moved_little, objective), 1e-13 if solve.stale else 1e-9)


def _by_sample(objective: ScoredObjective) -> Method:
    """Steer by a sample's Hessian. The other rows only add curvature, so it can prove a gap too."""
    solve = Direct(objective, stale=1, stride=sample_stride(objective))

    proves = partial(_proves_gap, solve, SAMPLE_GAP, 0.0)
    # Standard errors will need the Hessian of all the rows, which gives a better proof.
    settled = partial(_promises_little, solve, SAMPLE_GAP)
    return Method(solve, proves if objective.penalty.strength else None, settled, steps=25)


def _by_fewest_passes(objective: ScoredObjective, error: Vector | float) -> Method:
    """Every point comes with its Hessian. A gap can often be proved one pass before nearness."""
    solve = Direct(objective)

    def proves(point: Point) -> bool:
        if certificates.is_near(objective, point, solve.floor(point), error):
            return True
        is_large = sample_stride(objective) > 1
        return is_large and point.theta.ndim == 1 and _proves_gap(solve, GAP, error, point)

    return Method(solve, proves, partial(_promises_little, solve, GAP), gain=1e-4, tries=20)


def _promises_little(solve: Direct, share: float, _: Point, point: Point) -> bool:
    step = solve.step(point).ravel()
    return bool(step @ solve.hessian @ step < share * solve.share * point.value / 2)


def _proves_gap(solve: Direct, share: float, error: Vector | float, point: Point) -> bool:
    extents = certificates.extents_at(solve.sample, point.scores[:: solve.stride])
    gap = certificates.sample_gap(solve.objective, point, solve.floor(point), error, extents)
    return gap <= share * point.value


def rough_method(objective: ScoredObjective) -> Method:
    """Get near by L-BFGS, for as long as it closes the duality gap quickly."""
    gaps: list[float] = []

    def settled(_: Point, point: Point) -> bool:
        gaps.append(np.vdot(point.gradient, point.gradient) / (2 * objective.penalty.l2))
        is_slow = len(gaps) > 8 and not gaps[-1] < max(gaps[-9:-6]) / 10
        return is_slow or gaps[-1] < _allowed_gap(point) / 5

    return Method(LimitedMemory(objective), None, settled, gain=math.inf, steps=100)


def is_small(design: Design) -> bool:
    """Whether products are so cheap that a fit may as well find every digit."""
    return design.shape[1] <= FEW_COLUMNS or 0 < design.entries <= FEW_ENTRIES


def _by_tiny_gap(objective: ScoredObjective) -> Method:
    """Under L2, a gap of g puts the weights within sqrt(2 g / λ) of the best."""
    design = objective.design
    longest = np.vecdot(design.column_sizes, design.column_sizes)
    gap = objective.penalty.l2 / 2 * (certificates.REACH / 10) ** 2 / longest
    return _by_duality(objective, Conjugate(objective), lambda point: gap)


def _by_duality(
    objective: ScoredObjective, solve: Solver, allowed: Callable[[Point], float]
) -> Method:
    """Form no Hessian, and stop at the first point whose duality gap is small enough."""

    def settled(before: Point, point: Point) -> bool:
        # The proof takes a pass over the rows, to correct this guess for the intercepts.
        if certificates.gap_of_weights(objective, point) < 1000 * allowed(point):
            return True
        # Rounding can put the gap out of reach. The failed proofs then end the method.
        has_stalled = before is not point and before.value - point.value <= 1e-15 * point.value
        return has_stalled and _moved_little(objective, before, point, 1e-9)

    def proves(point: Point) -> bool:
        return bool(certificates.duality_gap(objective, point) < allowed(point))

    return Method(solve, proves, settled, gain=math.inf, steps=100, tries=8)


def _allowed_gap(point: Point) -> float:
    penalty = point.value - float(point.loss)
    return min(GAP * point.value, PENALTY_GAP * max(penalty, 1e-14 * point.value))


def _moved_little(
    objective: ScoredObjective, before: Point, point: Point, most: float = 1e-4
) -> bool:
    """A small gain is not enough: an outlier's curvature can hide a long way still to go."""
    return objective.likelihood.largest_move(before.scores, point.scores) < most


def sample_stride(objective: ScoredObjective) -> int:
    """One row in how many makes a sample, or 1 if there are too few rows for that to pay."""
    if isinstance(design := objective.design, Distributed):
        return design.survey.stride
    if not isinstance(design, Chunked):
        return 1
    rows = design.shape[0]
    # An odd stride does not fall in step with rows that come in pairs.
    return min(rows // (SAMPLE_ROWS_PER_COLUMN * len(objective.l1)), MAX_STRIDE) | 1
