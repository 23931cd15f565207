"""Searching for a direction that raises some margins and lowers none."""

import numpy as np

from logitbook.arrays import Mask, Matrix, Vector
from logitbook.fitting.certificates import (
    TIE,
    margin_sides,
    proves_overlap,
    separated_rows,
    sides,
    slack_of,
)
from logitbook.model.scored import Point, ScoredObjective

# Newton's method raises a separated margin by 1 or more a step, while the others come to rest.
LARGE_MARGIN, AT_REST = 12, 0.01
# The thorough search forms a matrix with a row for every margin, and a few copies of it.
MAX_ENTRIES = 2e7


def find_separation(
    objective: ScoredObjective, point: Point, step: Vector, error: Vector
) -> tuple[Vector, Mask] | None:
    """A verified separating direction and the margins that it raises, if one can be found.

    Newton's method has come to this point by this step. `error` is the columns' rounding error.
    """
    design, rivals = objective.design, objective.likelihood.rivals
    if (margin_sides(objective, point.theta, error)[rivals] > 0).all():
        return point.theta, rivals
    if found := _runaway_part(objective, point, step, error):
        return found
    if proves_overlap(objective, objective.pulls(point), error):
        return None
    free = objective.likelihood.identified(point.theta, objective.penalised)
    if rivals.sum() * free.sum() > max(MAX_ENTRIES, design.entries):
        return None
    units = np.eye(free.size)[free.ravel()].reshape(-1, *free.shape)
    signed = objective.margins(units)[:, rivals].T
    if not (result := _search(signed, slack_of(signed, np.resize(error, len(units))))):
        return None
    direction, separated = np.zeros(free.shape), np.zeros_like(rivals)
    direction[free], separated[rivals] = result
    return direction, separated


def one_column_separation(objective: ScoredObjective) -> tuple[Vector, Mask] | None:
    """A direction along one column for one class, if any raises some margins and lowers none."""
    likelihood, design = objective.likelihood, objective.design
    amounts = likelihood.rivals.astype(float)
    totals = design.total(likelihood.gathered(amounts))
    # Along such a direction the margins' changes all have one sign, and none cancel in their sum.
    sizes = design.unsigned.total(likelihood.unsigned().gathered(amounts))
    direction, best = np.zeros(totals.shape), (np.abs(totals) >= (1 - TIE) * sizes) * np.abs(totals)
    direction.flat[best.argmax()] = np.sign(totals.flat[best.argmax()]) * best.any()
    direction = likelihood.cheapest(direction, objective.penalty, objective.penalised)
    margins = objective.margins(direction)
    return (direction, margins > 0) if margins.min() >= 0 < margins.max() else None


def _runaway_part(
    objective: ScoredObjective, point: Point, step: Vector, error: Vector
) -> tuple[Vector, Mask] | None:
    """The part of Newton's progress that leaves the resting margins alone, if that separates.

    Those rows must be proved to overlap, so that no direction could separate more.
    """
    design, likelihood = objective.design, objective.likelihood
    free, moves = likelihood.identified(step, objective.penalised), objective.margins(step)
    tied = (likelihood.margins(point.scores) < LARGE_MARGIN) & (moves < AT_REST) & likelihood.rivals
    guess = step if moves.min() > -AT_REST and moves.max() > 0.5 else point.theta
    # Give every row one size, so that no outlier drowns the others.
    sizes = np.maximum(design.row_sizes, 1e-150)
    while tied.any():
        _, strengths, axes = np.linalg.svd(
            likelihood.margin_root(design, tied / sizes)[:, free.ravel()]
        )
        if not 0 < (rank := (strengths > 1e-10 * strengths[0]).sum()) < len(axes):
            break
        direction = np.zeros(free.shape)
        direction[free] = axes[rank:].T @ (axes[rank:] @ guess[free])
        # What should be zero must be exactly zero, or it pushes tied rows off the boundary.
        direction[np.abs(direction) < 1e-11 * np.abs(direction).max()] = 0
        side = margin_sides(objective, direction, error)
        if side[tied].any() or not side.any():
            break
        if (side >= 0).all():
            amounts = objective.pulls(point) * (side == 0)
            proved = proves_overlap(objective, amounts, error, span=axes[:rank].T)
            return (direction, side > 0) if proved else None
        tied = tied | (side < 0)
    return None


def _search(signed: Matrix, slack: Matrix) -> tuple[Vector, Mask] | None:
    """The thorough search, where signed @ direction holds the margins."""
    # Give every row one size, so that no outlier drowns the others.
    sizes = np.abs(signed).max(axis=1, keepdims=True)
    sizes[sizes == 0] = 1
    signed, slack = signed / sizes, slack / sizes
    direction = _least_imbalance(signed, slack)
    if not (rows := separated_rows(signed, slack, direction)).any():
        return None
    # The rows left on the boundary may be separable in turn, by tilting it a little.
    while not rows.all():
        tilt = _least_imbalance(signed[~rows], slack[~rows])
        # If those rows overlap, the tilt is rounding error and must not move them off the boundary.
        if not separated_rows(signed[~rows], slack[~rows], tilt).any():
            break
        threat = np.max(np.abs(signed[rows] @ tilt) / (signed[rows] @ direction))
        tilted = direction + tilt / (1 + 2 * threat)
        if (more := separated_rows(signed, slack, tilted)).sum() <= rows.sum():
            break
        direction, rows = tilted, more
    return direction, rows


def _least_imbalance(signed: Matrix, slack: Matrix) -> Vector:
    """The shortest sum of the rows with weights of 1 or more: zero, or a separating direction.

    If the sum lowered a row's margin, more weight on that row would shorten it. This is
    non-negative least squares in the extra weights, by Lawson and Hanson's active-set method.
    """
    total = signed.sum(axis=0)
    direction, active, extra = total, np.empty(0, dtype=int), np.empty(0)
    for _ in range(20 * (len(total) + 5)):
        wrong = np.flatnonzero(sides(signed, slack, direction) < 0)
        if not wrong.size:
            break
        active = np.append(active, wrong[np.argmin(signed[wrong] @ direction)])
        extra = np.append(extra, 0)
        while ((best := np.linalg.lstsq(signed[active].T, -total)[0]) < 0).any():
            # Move towards the best weights until one reaches zero, and release that row.
            falling = np.flatnonzero(best < 0)
            reach = extra[falling] / (extra[falling] - best[falling])
            extra = np.maximum(extra + reach.min() * (best - extra), 0)
            released = falling[np.argmin(reach)]
            active, extra = np.delete(active, released), np.delete(extra, released)
        extra = best
        if len(active) >= len(total):
            return np.zeros_like(total)
        direction = _orthogonal_part(total, signed[active], slack[active])
    return direction


def _orthogonal_part(vector: Vector, rows: Matrix, slack: Matrix) -> Vector:
    """The part of the vector that gives each of these rows a margin of zero."""
    inverse = np.linalg.pinv(rows)
    part = vector
    # The later passes remove the rounding error of the first.
    for _ in range(3):
        part = part - inverse @ (rows @ part)
    # What should be zero must be exactly zero, or it pushes tied rows off the boundary.
    for noise in (1e-12, 1e-15):
        cleaned = np.where(np.abs(part) > noise * np.abs(part).max(), part, 0)
        if not sides(rows, slack, cleaned).any():
            return cleaned
    return part
