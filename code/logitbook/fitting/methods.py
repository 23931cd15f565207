"""The driver's methods. Each pairs a way to find Newton's step with a certificate to suit it."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from logitbook.arrays import Vector
from logitbook.fitting import certificates
from logitbook.model.designs import Chunked
from logitbook.model.firth import Firth
from logitbook.model.multinomial import Multinomial
from logitbook.model.scored import Point, ScoredObjective
from logitbook.optimizers.conjugate import Iterative
from logitbook.optimizers.engine import Method
from logitbook.optimizers.solvers import Direct, firth_step, qr_step

# Beyond this many columns a Hessian costs several steps, and is kept while it is nearly right.
COSTLY_HESSIAN, STALE = 100, 0.2
COSTLY_FIRTH = 2e6  # rows x terms³
# A sample has this many rows for each column, and at least one row in MAX_STRIDE.
SAMPLE_ROWS_PER_COLUMN, MAX_STRIDE = 300, 31
# A proof from a sample's curvature must put the objective within this share of its minimum.
GAP = 1e-11


def quick_methods(objective: ScoredObjective, error: Vector | float) -> Iterator[Method]:
    """The methods that suit ordinary data, the cheapest first. `error` is as in `is_near`."""
    likelihood, penalty = objective.likelihood, objective.penalty
    if isinstance(likelihood, Firth):
        if likelihood.columns.size * likelihood.columns.shape[1] ** 2 > COSTLY_FIRTH:
            yield careful_method(objective)._replace(solve=Direct(objective, STALE))
    elif isinstance(likelihood, Multinomial) and penalty.l2 and not penalty.l1:
        yield _by_conjugate_gradients(objective)
    else:
        if sample_stride(objective) > 1:
            yield _by_sample(objective)
        yield _by_hessian(objective, error)


def careful_method(objective: ScoredObjective) -> Method:
    """The method that loses no digits, and whose proof is that one more step is negligible."""

    def settled(before: Point, point: Point) -> bool:
        return certificates.is_negligible(objective, point, point.theta - before.theta)

    if isinstance(objective.likelihood, Firth):
        is_peak = partial(certificates.is_peak, objective)
        return Method(lambda point: firth_step(objective, point)[0], is_peak, settled, steps=100)
    is_stationary = partial(certificates.is_stationary, objective)
    # Under a faint penalty, a separated row's margin may have to climb to 700, by 1 a step.
    steps = 1000 if objective.penalty.strength else 300
    return Method(partial(qr_step, objective), is_stationary, settled, steps=steps, tries=40)


def _by_hessian(objective: ScoredObjective, error: Vector | float) -> Method:
    """Solve with the Hessian, and prove nearness by the last one that was formed."""
    solve = Direct(objective, STALE if len(objective.l1) > COSTLY_HESSIAN else 0)

    def proves(point: Point) -> bool:
        return bool(certificates.is_near(objective, point, solve.floor(point), error))

    # A fresh Hessian doubles the correct digits with each step. An old one needs to be nearer.
    return Method(solve, proves, partial(_moved_little, objective), 1e-13 if solve.stale else 1e-9)


def _by_sample(objective: ScoredObjective) -> Method:
    """Steer by a sample's Hessian. The other rows only add curvature, so it can prove a gap too."""
    solve = Direct(objective, stale=1, stride=sample_stride(objective))

    def settled(_: Point, point: Point) -> bool:
        step = solve.step(point)
        return bool(step @ solve.hessian @ step < GAP * solve.share * point.value / 2)

    def proves(point: Point) -> bool:
        extents = certificates.extents_at(solve.sample, point.scores[:: solve.stride])
        gap = certificates.sample_gap(objective, point, solve.floor(point), extents)
        return gap <= GAP * point.value

    # Standard errors will need the Hessian of all the rows, which gives a better proof.
    return Method(solve, proves if objective.penalty.strength else None, settled, steps=25)


def _by_conjugate_gradients(objective: ScoredObjective) -> Method:
    """Form no Hessian. Under L2, a gap of g puts the weights within sqrt(2 g / λ) of the best."""
    X = objective.design.dense().X
    allowed = objective.penalty.l2 / 2 * (certificates.REACH / 10) ** 2 / np.vecdot(X, X).max()

    def proves(point: Point) -> bool:
        return bool(certificates.duality_gap(objective, point) < allowed)

    return Method(Iterative(objective), proves, partial(_moved_little, objective), steps=100)


def _moved_little(objective: ScoredObjective, before: Point, point: Point) -> bool:
    """A small gain is not enough: an outlier's curvature can hide a long way still to go."""
    return objective.likelihood.largest_move(before.scores, point.scores) < 1e-4


def sample_stride(objective: ScoredObjective) -> int:
    """One row in how many makes a sample, or 1 if there are too few rows for that to pay."""
    if not isinstance(objective.design, Chunked):
        return 1
    rows = len(objective.design.features)
    # An odd stride does not fall in step with rows that come in pairs.
    return min(rows // (SAMPLE_ROWS_PER_COLUMN * len(objective.l1)), MAX_STRIDE) | 1
