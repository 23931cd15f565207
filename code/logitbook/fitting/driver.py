"""The driver of every fit: start, step, certify, diagnose, and try again with more care.

The steps are always those of `newton_points`. A `Method` pairs a way to solve for each step with
a certificate, and nothing counts as the optimum until its certificate has proved it.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from logitbook.arrays import Mask, Vector
from logitbook.fitting import certificates as proofs
from logitbook.model.designs import Chunked
from logitbook.model.firth import Firth
from logitbook.model.multinomial import Multinomial
from logitbook.model.scored import Point, ScoredObjective
from logitbook.optimizers.conjugate import Iterative
from logitbook.optimizers.engine import newton_points
from logitbook.optimizers.solvers import Direct, firth_step, qr_step

# An L1 fit of more columns than this works on the promising ones, and then checks them all.
WORKING_COLUMNS = 50
# Beyond this many coefficients a Hessian costs several steps, and is kept while it is nearly right.
COSTLY_HESSIAN, STALE = 100, 0.2
COSTLY_FIRTH = 2e6  # rows x terms³
# A method that has settled this often without a proof will not find one.
MAX_DOUBTS = 4
# A sample has this many rows for each column, and at least one row in MAX_STRIDE.
SAMPLE_ROWS_PER_COLUMN, MAX_STRIDE = 300, 31


class Method(NamedTuple):
    """How to find a step, when a step is small enough to ask for a proof, and that proof."""

    solve: Callable[[Point], Vector]
    has_settled: Callable[[Point, Point], Any]
    proves: Callable[[Point], Any]
    steps: int = 50
    level: float = 1e-6


class End(NamedTuple):
    """Where a descent ended, its last step, and whether it is the optimum."""

    point: Point
    step: Vector
    proved: Any


class Diagnosis(NamedTuple):
    """For a fit that may have no optimum: its columns' rounding error, and what raises if so."""

    error: Vector
    refuse: Callable[[ScoredObjective, Point, Vector], None]


def minimise(
    objective: ScoredObjective,
    start: Vector,
    slopes: Vector | None = None,
    diagnosis: Diagnosis | None = None,
) -> End:
    """The optimum, if any method can prove it. `slopes` is the gradient of a similar fit."""
    if isinstance(objective.design, Chunked):
        start = _sample_fit(objective, start)
    elif objective.penalty.l1 and start.shape[-1] > WORKING_COLUMNS:
        return _by_working_sets(objective, start, slopes)
    return _by_each_method(objective, start, diagnosis)


def _by_each_method(
    objective: ScoredObjective, theta: Vector, diagnosis: Diagnosis | None = None
) -> End:
    """Try the quick methods. If none has a proof, ask whether there is an optimum, and use QR."""
    for method in _quick_methods(objective, diagnosis.error if diagnosis else 0.0):
        end = descend(objective, _start(objective, theta), method, may_run_away=bool(diagnosis))
        if end.proved:
            return end
        theta = end.point.theta
    objective = replace(objective, design=objective.design.dense())
    if isinstance(objective.likelihood, Firth):
        return descend(objective, objective.at(theta), _exact_firth(objective))
    if not np.abs(objective.design.dense().X).max() < 1e150:
        return end
    if diagnosis:
        diagnosis.refuse(objective, end.point, end.step)
    end = descend(objective, _start(objective, theta), _by_qr(objective))
    if diagnosis and not (
        end.proved and proofs.proves_overlap(objective, objective.pulls(end.point), 0)
    ):
        diagnosis.refuse(objective, end.point, end.step)
        return end._replace(proved=np.False_)
    return end


def descend(
    objective: ScoredObjective, point: Point, method: Method, may_run_away: bool = False
) -> End:
    """Take Newton's steps until the optimum is proved, or there is no point in more."""
    before, doubts, proved = point, 0, np.False_
    points = islice(newton_points(objective, point, method.solve), 1, method.steps + 1)
    step = 0 * point.theta
    with suppress(np.linalg.LinAlgError):
        for count, point in enumerate(points):
            step, is_level = (
                point.theta - before.theta,
                before.value - point.value <= method.level * abs(point.value),
            )
            if is_level and method.has_settled(before, point):
                if (proved := method.proves(point)) or (doubts := doubts + 1) == MAX_DOUBTS:
                    break
            elif may_run_away and count > 3 and _runs_away(objective, before, point):
                break
            before = point
    return End(point, step, bool(proved))


def _start(objective: ScoredObjective, theta: Vector) -> Point:
    """The point at theta, unless that is worse than zeros. Firth's starts are all worth trying."""
    point, likelihood = objective.at(theta), objective.likelihood
    if point.value <= 0.7 * likelihood.weights.sum() or isinstance(likelihood, Firth):
        return point
    return point if point.value <= (origin := objective.at(0 * theta)).value else origin


def _runs_away(objective: ScoredObjective, before: Point, point: Point) -> bool:
    """Whether the step raised some margins and hardly lowered any, as under separation."""
    moves = objective.likelihood.margins(point.scores - before.scores)
    if not (fall := -moves.min()) < 1e-3:
        return False
    # An outlier's margin runs too, but the coefficients then hardly move.
    return bool(moves.max() > 0.5 and fall < 1e-3 * np.abs(point.theta - before.theta).max())


def _quick_methods(objective: ScoredObjective, error: Vector | float) -> Iterator[Method]:
    """The methods to try before QR, the cheapest first."""
    likelihood, penalty, columns = objective.likelihood, objective.penalty, len(objective.l1)
    if isinstance(likelihood, Firth):
        if likelihood.columns.size * likelihood.columns.shape[1] ** 2 > COSTLY_FIRTH:
            yield _exact_firth(objective)._replace(solve=Direct(objective, STALE))
    elif isinstance(likelihood, Multinomial) and penalty.l2 and not penalty.l1:
        yield _by_conjugate_gradients(objective)
    else:
        if isinstance(objective.design, Chunked):
            yield _by_sample(objective)
        yield by_hessian(objective, error, STALE if columns > COSTLY_HESSIAN else 0)


def by_hessian(objective: ScoredObjective, error: Vector | float, stale: float = 0) -> Method:
    """Solve with the Hessian, and prove nearness by the last one that was formed."""
    solve = Direct(objective, stale)

    def proves(point: Point) -> Mask:
        extents = proofs.extents_at(objective, point.scores)
        return proofs.is_near(objective, point, solve.floor(point), extents, error)

    return Method(solve, partial(_moved_little, objective), proves, level=1e-13 if stale else 1e-9)


def _by_sample(objective: ScoredObjective) -> Method:
    """Steer by a sample's Hessian. The other rows only add curvature, so it can prove a gap too."""
    solve = Direct(objective, stale=1, stride=_stride(objective))

    def has_settled(_: Point, point: Point) -> Mask:
        step = solve.step(point)
        return step @ solve.hessian @ step < proofs.GAP * solve.share * point.value / 1.5

    def proves(point: Point) -> Mask:
        floor = solve.floor(point)
        if not (
            objective.penalty.strength
            and proofs.gap_by_floor(objective, point, floor) <= proofs.GAP * point.value
        ):
            return np.False_
        extents = proofs.extents_at(solve.sample, point.scores[:: solve.stride])
        # A small gap can hide a long way still to go in a column that rests on a few rows.
        supported = (floor.diagonal() * len(point.scores) > 10 * extents**2) & (extents > 0)
        return supported[point.theta != 0].all() & proofs.is_near(
            objective, point, floor, extents, reach=0.1
        )

    return Method(solve, has_settled, proves, steps=25)


def _by_conjugate_gradients(objective: ScoredObjective) -> Method:
    """Form no Hessian. Under L2, a gap of g puts the weights within sqrt(2 g / λ) of the best."""
    X = objective.design.dense().X
    allowed = objective.penalty.l2 / 2 * (proofs.REACH / 10) ** 2 / np.vecdot(X, X).max()
    return Method(
        Iterative(objective),
        partial(_moved_little, objective),
        lambda point: np.bool_(proofs.duality_gap(objective, point) < allowed),
        steps=100,
    )


def _by_qr(objective: ScoredObjective) -> Method:
    """Lose no digits. Prove the optimum by the balance of the pulls, and by one more step."""
    solve = partial(qr_step, objective)
    return Method(
        solve,
        partial(_hardly_moved, objective),
        lambda point: np.bool_(
            proofs.is_balanced(objective, point)
            and proofs.is_negligible(objective, point, solve(point))
        ),
        steps=400,
    )


def _exact_firth(objective: ScoredObjective) -> Method:
    """Prove a peak: the exact Hessian curves upwards, and its step is negligible."""

    def proves(point: Point) -> Mask:
        step, convex = firth_step(objective, point)
        return np.bool_(convex and proofs.is_negligible(objective, point, step))

    return Method(
        lambda point: firth_step(objective, point)[0],
        partial(_hardly_moved, objective),
        proves,
        100,
    )


def _moved_little(objective: ScoredObjective, before: Point, point: Point) -> Mask:
    return objective.likelihood.largest_move(before.scores, point.scores) < 1e-3


def _hardly_moved(objective: ScoredObjective, before: Point, point: Point) -> Mask:
    return np.bool_(proofs.is_negligible(objective, point, point.theta - before.theta))


def _sample_fit(objective: ScoredObjective, start: Vector) -> Vector:
    """A start for many rows: the fit of a sample, to a tenth of its own sampling error."""
    sample, _ = objective.every(_stride(objective))
    noise = len(start) / len(sample.likelihood.weights) / 20
    points = newton_points(sample, sample.at(start), Direct(sample, stale=1, stride=5))
    with suppress(np.linalg.LinAlgError):
        for before, point in islice(pairwise(points), 25):
            if before.value - point.value < 10 * noise * point.value:
                return point.theta
    return start


def _stride(objective: ScoredObjective) -> int:
    rows = len(objective.likelihood.weights)
    # An odd stride does not fall in step with rows that come in pairs.
    return min(rows // (SAMPLE_ROWS_PER_COLUMN * len(objective.l1)), MAX_STRIDE) | 1


def _by_working_sets(objective: ScoredObjective, theta: Vector, slopes: Vector | None) -> End:
    """Fit the promising columns alone, until L1 provably holds all the others at zero."""
    working = ~objective.penalised
    slopes = objective.at(theta).gradient if slopes is None else slopes
    steepest = np.abs(np.atleast_2d(slopes)).max(axis=0)
    while True:
        working = working | _promising(
            steepest, objective.l1, np.atleast_2d(theta).any(axis=0), working
        )
        point, step, proved = _by_each_method(objective.chosen(working), theta[..., working])
        theta = np.zeros(theta.shape)
        theta[..., working] = point.theta
        pulls = objective.likelihood.gathered(objective.pulls(point))
        slopes = objective.l2 * theta - objective.design.dense().total(pulls)
        steepest = np.abs(np.atleast_2d(slopes)).max(axis=0)
        if not proved or (working | (steepest <= objective.l1 * (1 + proofs.BALANCE))).all():
            return End(point._replace(theta=theta, gradient=slopes), step, proved)


def _promising(steepest: Vector, l1: Vector, used: Mask, working: Mask) -> Mask:
    """The columns in use, and the steepest of the others whose slope comes close to their l1."""
    excess = np.where(used | working, 0, steepest - 0.9 * l1)
    room = max(WORKING_COLUMNS, int(np.count_nonzero(used)))
    cut = np.partition(excess, -room)[-room] if room < len(used) else 0
    return used | ((excess > 0) & (excess >= cut)) | (steepest == steepest.max())
