"""Which methods the driver tries. Each pairs a way to find Newton's step with a certificate."""

from collections.abc import Iterator
from functools import partial

from logitbook.arrays import Vector
from logitbook.fitting import certificates
from logitbook.fitting.hessian_methods import (
    STALE,
    by_fewest_passes,
    by_hessian,
    by_sample,
    sample_stride,
)
from logitbook.fitting.product_methods import (
    by_conjugate_gradients,
    by_fista,
    exact_solve,
    is_small,
)
from logitbook.model.chunked import HESSIAN_IN_PASS, Distributed
from logitbook.model.designs import FEW_COLUMNS
from logitbook.model.firth import Firth
from logitbook.model.multinomial import Multinomial
from logitbook.model.scored import Point, ScoredObjective
from logitbook.optimizers.conjugate import SMALL_SIDE
from logitbook.optimizers.engine import Method, Solver
from logitbook.optimizers.solvers import Direct, firth_step, qr_step

COSTLY_FIRTH = 2e6  # rows x terms³
# With a penalty, a matrix that is larger than X is a last resort, for up to so many coefficients:
# if they are fewer than the rows, and if they are more.
TALL_SIDE, WIDE_SIDE = 3000, 1000
# Up to this many coefficients, dense columns under L1 are quickest with a Hessian.
L1_SIDE = 500


def quick_methods(objective: ScoredObjective, error: Vector | float) -> Iterator[Method]:
    """The methods that suit ordinary data, the cheapest first. `error` is as in `is_near`."""
    likelihood, design, l1 = objective.likelihood, objective.design, objective.penalty.l1
    if isinstance(likelihood, Firth):
        if likelihood.columns.size * likelihood.columns.shape[1] ** 2 > COSTLY_FIRTH:
            yield careful_method(objective)._replace(solve=Direct(objective, STALE))
    elif isinstance(design, Distributed) and forms_hessian(objective):
        yield by_fewest_passes(objective, error)
    elif forms_hessian(objective):
        if sample_stride(objective) > 1:
            yield by_sample(objective)
        yield by_hessian(objective, error)
    elif l1 and hessian_fits(objective) and not design.is_thin:
        # Correlated columns slow FISTA. A step by the Hessian costs about this many products.
        yield by_fista(objective, patience=objective.size / 15)
        yield by_hessian(objective, error)
    else:
        yield by_fista(objective) if l1 else by_conjugate_gradients(objective)
        if not (is_small(design) and hessian_fits(objective)):  # There QR is cheap, and surer.
            yield _by_stationarity(objective, exact_solve(objective))


def forms_hessian(objective: ScoredObjective) -> bool:
    """Whether the quick methods do. Without a penalty, only a Hessian can prove an optimum."""
    design, penalty, size = objective.design, objective.penalty, objective.size
    if not penalty.strength or isinstance(design, Distributed):
        return not penalty.strength or size <= HESSIAN_IN_PASS
    if not penalty.l1:
        return size <= FEW_COLUMNS and not isinstance(objective.likelihood, Multinomial)
    return size <= (SMALL_SIDE if design.is_thin else L1_SIDE)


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
