"""Fitting only the columns that can have a weight."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from logitbook.arrays import Mask, Vector
from logitbook.fitting.certificates import BALANCE
from logitbook.fitting.descent import End, descend
from logitbook.fitting.methods import forms_hessian, quick_methods
from logitbook.model.scored import ScoredObjective
from logitbook.optimizers.engine import Method
from logitbook.progress import Progress, within

# From an objective and a start to the end of its fit.
Minimise: TypeAlias = Callable[[ScoredObjective, Vector, Progress], End]

# An L1 fit of more columns than this works on the promising ones, and then checks them all.
WORKING_COLUMNS, SPARSE_WORKING_COLUMNS = 50, 1000


def by_working_sets(
    objective: ScoredObjective,
    theta: Vector,
    slopes: Vector | None,
    minimise: Minimise,
    progress: Progress,
) -> End:
    """Fit the promising columns alone, until L1 provably holds all the others at zero."""
    working = ~objective.penalised | (_largest(theta) > 0)
    slopes = objective.at(theta).gradient if slopes is None else slopes
    # A sparse column costs little, and choosing columns costs a pass over them all.
    least = SPARSE_WORKING_COLUMNS if objective.design.is_thin else WORKING_COLUMNS
    is_complete = False
    while True:
        if not is_complete:
            working = working | _promising(_largest(slopes) - 0.9 * objective.l1, working, least)
            part = objective.chosen(working)
        say = within(f"{np.count_nonzero(working):,} of {len(working):,} columns", progress)
        # Without a Hessian the last digits are costly, so they wait until no column is missing.
        if is_exact := is_complete or forms_hessian(part):
            end = minimise(part, theta[..., working], say)
        else:
            roughly = Method(next(quick_methods(part, 0.0)).solve, gain=0.01)
            end = descend(part, theta[..., working], roughly, False, say)
        theta = (whole := _widened(end, working)).theta
        if is_exact and not end.optimum:
            return whole
        pulls = objective.likelihood.gathered(objective.pulls(end.optimum or part.at(end.theta)))
        slopes = objective.l2 * theta - objective.design.total(pulls)
        if not np.isfinite(slopes).all():
            return whole._replace(optimum=None)
        is_complete = bool((working | (_largest(slopes) <= objective.l1 * (1 + BALANCE))).all())
        if is_complete and whole.optimum:
            return whole._replace(optimum=whole.optimum._replace(gradient=slopes))


def without_empty_columns(
    objective: ScoredObjective, theta: Vector, used: Mask, minimise: Minimise, progress: Progress
) -> End:
    """Fit the `used` columns alone. Any penalty gives an empty column a weight of zero."""
    return _widened(minimise(objective.chosen(used), theta[..., used], progress), used)


def _widened(end: End, chosen: Mask) -> End:
    """The end of a fit to the chosen columns, with zeros for all the others."""

    def whole_of(values: Vector) -> Vector:
        whole = np.zeros((*values.shape[:-1], len(chosen)))
        whole[..., chosen] = values
        return whole

    theta, point = whole_of(end.theta), end.optimum
    if point:
        point = point._replace(theta=theta, gradient=whole_of(point.gradient), hessian=None)
    return End(theta, whole_of(end.step), point)


def _promising(excess: Vector, working: Mask, least: int) -> Mask:
    """The steepest other columns whose slope comes close to their l1: at least one, if any."""
    excess, room = np.where(working, -np.inf, excess), max(least, int(working.sum()))
    cut = np.partition(excess, -room)[-room] if room < len(excess) else 0
    return excess >= min(max(cut, 0), excess.max())


def _largest(values: Vector) -> Vector:
    """Each column's largest size among the classes."""
    return np.abs(values) if values.ndim == 1 else np.abs(values).max(axis=0)
