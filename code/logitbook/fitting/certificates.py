"""Proofs that an optimum is near, or that there is none, which do not trust what found them.

Where it appears, `signed` is X with each negative row multiplied by -1. So signed @ theta holds
the margins, which are positive for the rows on their own side of the boundary.
"""

import numpy as np

from logitbook.arrays import EPSILON, Mask, Matrix, Vector
from logitbook.model import soft_threshold
from logitbook.model.binary import FAR
from logitbook.model.designs import Dense
from logitbook.model.scored import Point, ScoredObjective
from logitbook.optimizers.engine import Solver
from logitbook.optimizers.proximal_newton import inverse_root
from logitbook.optimizers.solvers import firth_step

# A fit is done when Newton's step could move no score further than this.
REACH = 1e-6
# Forming a Hessian loses digits. Below this eigenvalue, leave the question to QR.
LEAST_CURVATURE = 1e-9
# The pulls on a coefficient balance when they cancel to ten digits.
BALANCE = 1e-10
# The duality gap must be under these shares of the objective and of the penalty, however faint.
GAP, PENALTY_GAP = 1e-10, 1e-6
# A margin whose terms cancel to twelve digits is zero: that row lies on the boundary.
TIE = 1e-12


def is_near(
    objective: ScoredObjective,
    point: Point,
    floor: Matrix,
    error: Vector | float = 0.0,
    extents: Vector | None = None,
    reach: float = REACH,
) -> Mask | np.bool_:
    """Whether an optimum provably exists, and Newton's step moves no score by more than `reach`.

    Moving a score by t changes its row's curvature by a factor of at most exp(t). So if the step
    is short, the objective keeps close to its quadratic far beyond it, and has its minimum there.
    In units that give `floor`, which must not overstate the Hessian, a diagonal of ones, the step
    moves a score by at most |extents| |slope| / (the least eigenvalue). The proof leaves room
    for rounding, and for each column's entries to be wrong by its `error`.
    """
    free, slope = _free_slope(objective, point)
    if objective.penalty.l1 and np.count_nonzero(slope[~free & objective.penalised]):
        return np.False_
    extents = extents_at(objective, point.scores) if extents is None else extents
    # No row's pull exceeds its loss, so the loss limits the gradient's rounding error.
    rounding = 8 * EPSILON * point.scores.shape[-1] ** 0.5 * extents + error
    pulls = np.abs(slope) / reach + (10 * point.loss)[..., None] * rounding
    if free.ndim > 1 or np.count_nonzero(free) < free.size:
        kept = free.ravel().nonzero()[0]
        pulls, extents = pulls.take(kept), extents.take(kept, mode="wrap")
        floor = floor.take(kept, 0).take(kept, 1)
    sizes = np.sqrt(floor.diagonal(0, -2, -1))
    pulls, lengths = pulls / sizes, extents / sizes
    needed = np.sqrt(np.vecdot(pulls, pulls) * np.vecdot(lengths, lengths))
    return curves_more_than(floor, LEAST_CURVATURE + needed)


def extents_at(objective: ScoredObjective, scores: Vector) -> Vector:
    """Each column's largest size, but for rows too far on their own side to have any pull."""
    pulling = objective.likelihood.margins(scores) < FAR
    return objective.design.extents(
        np.asarray(pulling.any(axis=0)) if pulling.ndim > 1 else pulling
    )


def curves_more_than(hessian: Matrix, least: Vector | float) -> Mask | np.bool_:
    """Whether every eigenvalue exceeds `least`, in units that give a diagonal of ones."""
    diagonal = np.maximum(hessian.diagonal(0, -2, -1), 1e-190)  # fails squares that underflow
    if hessian.ndim > 2:
        units = np.sqrt(diagonal[:, None] * diagonal[..., None])
        return np.linalg.eigvalsh(np.nan_to_num(hessian / units))[:, 0] > least
    # Cholesky's factor exists only if every eigenvalue is positive, and is cheaper to find.
    lowered = hessian.copy()
    lowered.flat[:: len(hessian) + 1] -= least * diagonal
    try:
        return np.isfinite(np.linalg.cholesky(lowered)[-1:, -1:].sum())
    except np.linalg.LinAlgError:
        return np.False_


def sample_gap(
    objective: ScoredObjective, point: Point, floor: Matrix, error: Vector | float, extents: Vector
) -> float:
    """A ceiling on how far the objective can fall, from the Hessian and extents of some rows."""
    free, slope = _free_slope(objective, point)
    # A small gap can hide a long way still to go in a column that rests on a few rows.
    supported = (floor.diagonal() * len(point.scores) > 10 * extents**2) & (extents > 0)
    if point.theta[~supported].any() or not is_near(objective, point, floor, error, extents, 0.1):
        return np.inf
    # That near, it can fall by less than twice what its quadratic promises.
    return float(slope[free] @ np.linalg.solve(floor[free][:, free], slope[free]))


def duality_gap(objective: ScoredObjective, point: Point) -> float:
    """A ceiling on how far an objective with a penalty can fall. It needs no Hessian.

    Any probabilities that give each class its true total put a floor under the objective. Get
    them from the present ones, by Newton's step in the intercepts alone.
    """
    if objective.penalised.all():
        return gap_of_weights(objective, point)
    likelihood, slopes = objective.likelihood, point.gradient[..., 0]
    block = likelihood.hessian(Dense(np.ones((point.scores.shape[-1], 1))), point.scores)
    free = likelihood.identified(point.theta, objective.penalised).reshape(len(block), -1)[:, 0]
    shift = np.zeros(len(block))
    shift[free] = np.linalg.solve(block[free][:, free], -slopes.ravel()[free])
    if not np.abs(shift).max() < 0.01:
        return np.inf
    if point.hessian is None:
        moves = np.broadcast_to(shift.reshape(*slopes.shape, 1), point.scores.shape)
        change = objective.design.total(likelihood.curving(point.scores)(moves))
    else:
        change = point.hessian[:, :: len(objective.penalised)] @ shift
    gradient = point.gradient + change.reshape(point.theta.shape)
    return float(shift @ block @ shift) + gap_of_weights(
        objective, point._replace(gradient=gradient)
    )


def allowed_gap(point: Point) -> float:
    """The duality gap that counts as the optimum."""
    penalty = point.value - float(point.loss)
    return min(GAP * point.value, PENALTY_GAP * max(penalty, 1e-14 * point.value))


def gap_of_weights(objective: ScoredObjective, point: Point) -> float:
    """The duality gap, if the intercepts are at their best. It needs no pass over the rows."""
    l1, l2, first = objective.penalty.l1, objective.penalty.l2, int(not objective.penalised[0])
    weights, slopes = point.theta[..., first:], point.gradient[..., first:]
    if not l1:
        return float(np.vdot(slopes, slopes) / (2 * l2))
    pulls = l2 * weights - slopes
    # Under L1 alone no pull may exceed l1. So move the probabilities towards the labels, until
    # none does. The loss's part of the gap is convex, and all the way there it is the whole loss.
    share = l1 / np.abs(pulls).max(initial=l1)
    lasso = (1 - share) * point.loss + np.vdot(weights, l1 * np.sign(weights) - share * pulls)
    if not l2:
        return float(lasso)
    errors = weights - soft_threshold(pulls, l1) / l2
    kinks = np.vdot(weights, l1 * np.sign(weights) - np.clip(pulls, -l1, l1))
    return float(
        min(kinks + l2 * np.vdot(errors, errors) / 2, lasso + l2 * np.vdot(weights, weights) / 2)
    )


def is_stationary(objective: ScoredObjective, solve: Solver, point: Point) -> bool:
    """Whether the pulls balance, and a fresh step by a careful solve is negligible."""
    return is_balanced(objective, point) and is_negligible(objective, point, solve(point))


def is_peak(objective: ScoredObjective, point: Point) -> bool:
    """Whether Firth's objective curves upwards in every direction, and its step is negligible."""
    # A floor under the Hessian is much cheaper than the whole, and usually proof enough.
    trials = (firth_step(objective, point, whole) for whole in (False, True))
    return any(convex and is_negligible(objective, point, step) for step, convex in trials)


def is_negligible(objective: ScoredObjective, point: Point, step: Vector) -> bool:
    """Whether the step moves no margin m by more than REACH * (1 + |m|), plus rounding."""
    margins, moves = objective.likelihood.margins(point.scores), objective.margins(step)
    excess = np.abs(moves) - REACH * (1 + np.abs(margins))
    if l1 := objective.penalty.l1:
        # L1 can be level along a direction. Pulls that are lost beside it do not choose a place.
        largest = objective.likelihood.weights * objective.design.row_sizes
        far = np.log1p(largest / (BALANCE * l1))
        excess[np.minimum(margins, margins + moves) > far] = 0
    return bool(excess.max() <= 0 or (excess <= _margin_rounding(objective, point)).all())


def is_balanced(objective: ScoredObjective, point: Point, share: float = BALANCE) -> bool:
    """Whether the penalty cancels the rows' pulls on every coefficient, or holds it at zero.

    These are the Karush-Kuhn-Tucker conditions, to that share of the pulls' total size.
    """
    allowed = _total_sizes(
        objective, objective.pulls(point) * (share + _margin_rounding(objective, point))
    )
    # A weight has the rounding of the largest in its column, or at least of a score of 1.
    extents = np.maximum(objective.design.column_sizes, 1)
    allowed += share * objective.l2 * (np.abs(np.atleast_2d(point.theta)).max(axis=0) + 1 / extents)
    return bool((np.abs(_free_slope(objective, point)[1]) <= allowed).all())


def proves_overlap(
    objective: ScoredObjective,
    amounts: Vector,
    error: Vector | float = 0.0,
    span: Matrix | None = None,
) -> bool:
    """Whether these amounts of the signed rows balance too well for any separation in the span.

    Let B be the rows times their amounts, and r their sum. A direction v that lowers no margin has
    r . v = sum(B v) >= |B v|. In coordinates where |B v| = |v|, an r shorter than 1 rules that out.
    The proof leaves room for rounding, and for each column's entries to be wrong by its `error`.
    """
    likelihood, design = objective.likelihood, objective.design
    total = design.total(likelihood.gathered(amounts))
    free = likelihood.identified(total, objective.penalised)
    errors = 8 * EPSILON * np.sqrt(amounts.size) * _total_sizes(objective, amounts)
    errors += amounts.sum() * error
    span = np.eye(free.sum()) if span is None else span
    try:
        axes = span @ inverse_root(likelihood.margin_root(design, amounts)[:, free.ravel()] @ span)
    except np.linalg.LinAlgError:
        return False
    return bool(np.linalg.norm(np.abs(total[free] @ axes) + errors[free] @ np.abs(axes)) < 0.5)


def slack_of(signed: Matrix, error: Vector) -> Matrix:
    """How far each entry may be from its true value, given each column's rounding error."""
    return TIE * np.abs(signed) + error


def sides(signed: Matrix, slack: Matrix, direction: Vector) -> Vector:
    """For each row: 1 on its own side of the boundary, 0 on it, and -1 on the wrong side."""
    margins = signed @ direction
    return np.sign(margins) * (np.abs(margins) > slack @ np.abs(direction))


def separated_rows(signed: Matrix, slack: Matrix, direction: Vector) -> Mask:
    """The rows whose margins the direction raises, provided that it lowers none."""
    side = sides(signed, slack, direction)
    return (side > 0) & (side >= 0).all()


def margin_sides(objective: ScoredObjective, direction: Vector, error: Vector) -> Vector:
    """`sides` for any likelihood. With K classes, `signed` would be too large to form."""
    slack = TIE * _margin_sizes(objective, direction) + (np.abs(direction) @ error).sum()
    return np.sign(soft_threshold(objective.margins(direction), slack))


def _free_slope(objective: ScoredObjective, point: Point) -> tuple[Mask, Vector]:
    """The entries that are free to move, and the objective's steepest slope along every entry."""
    free = objective.likelihood.identified(point.theta, objective.penalised)
    if not objective.penalty.l1:
        return free, point.gradient
    held = (point.theta == 0) & objective.penalised
    beyond = soft_threshold(point.gradient, objective.l1 * (1 + BALANCE))
    return free & ~held, np.where(
        held, beyond, point.gradient + objective.l1 * np.sign(point.theta)
    )


def _margin_sizes(objective: ScoredObjective, theta: Vector) -> Vector:
    """The margins as they would be if none of their terms cancelled."""
    sizes = objective.design.unsigned.product(np.abs(theta))
    return objective.likelihood.unsigned().margins(sizes)


def _total_sizes(objective: ScoredObjective, amounts: Vector) -> Vector:
    """The sum of these amounts of the signed rows, as it would be if no terms cancelled."""
    sizes = objective.likelihood.unsigned().gathered(amounts)
    return objective.design.unsigned.total(sizes)


def _margin_rounding(objective: ScoredObjective, point: Point) -> Vector:
    """How far rounding may have moved each margin. No more than 0.001 is ever excused."""
    return np.minimum(16 * EPSILON * _margin_sizes(objective, point.theta), 1e-3)
