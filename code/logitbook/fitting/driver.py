"""The driver of every fit: start, step, certify, diagnose, and try again with more care.

The steps are always those of `newton_points`. A `Method` says how to solve for each, and which
certificate to ask. Nothing counts as the optimum until a certificate has proved it. For ordinary
data there is one quick method, which solves with the Hessian, and it succeeds.

An objective has a design, which is X, however that is stored, and a likelihood. A row's margin is
its score, with the sign that is right for its class. Its pull is how fast its loss falls as the
margin rises.
"""

import math
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from logitbook.arrays import Mask, Vector
from logitbook.fitting.certificates import BALANCE, proves_overlap
from logitbook.fitting.collinearity import refuse_dependent_columns
from logitbook.fitting.methods import (
    careful_method,
    forms_hessian,
    hessian_fits,
    is_small,
    quick_methods,
    rough_method,
    sample_stride,
)
from logitbook.fitting.problem import Problem
from logitbook.fitting.separation import find_separation
from logitbook.fitting.verdict import separation_error
from logitbook.model.chunked import CentredLate, Chunked, Distributed
from logitbook.model.firth import Firth
from logitbook.model.scored import Point, ScoredObjective
from logitbook.model.sparse import Sparse
from logitbook.optimizers.engine import Method, newton_points
from logitbook.optimizers.solvers import Direct
from logitbook.progress import Progress, quiet, within

# An L1 fit of more columns than this works on the promising ones, and then checks them all.
WORKING_COLUMNS, SPARSE_WORKING_COLUMNS = 50, 1000


class End(NamedTuple):
    """Where a descent ended, and by what step. `optimum` is that point, if it was proved."""

    theta: Vector
    step: Vector
    optimum: Point | None = None


def minimise(
    objective: ScoredObjective,
    start: Vector,
    *,
    slopes: Vector | None = None,
    problem: Problem | None = None,
    progress: Progress = quiet,
) -> End:
    """The optimum, if any method can prove it. `slopes` is the gradient of a similar fit.

    Pass the `problem` if there may be no optimum. The error that says why is then raised.
    """
    design = objective.design
    if isinstance(design, Chunked) and forms_hessian(objective):
        start = _sample_fit(objective, start)
    elif objective.penalty.l1 and start.shape[-1] > WORKING_COLUMNS:
        return _by_working_sets(objective, start, slopes, progress)
    elif isinstance(design, Sparse) and objective.penalty.l2 and design.used.mean() < 0.5:
        # Hashing leaves most columns empty, and an empty column's weight is zero.
        end = minimise(objective.chosen(design.used), start[..., design.used], progress=progress)
        return _widened(end, design.used)
    elif isinstance(design, CentredLate) and design.may_copy and not is_small(design):
        start = _rough_fit(objective, design, start, progress)
    return _by_each_method(objective, start, problem, progress)


def _by_each_method(
    objective: ScoredObjective, start: Vector, problem: Problem | None, progress: Progress
) -> End:
    """Try the quick methods. If none has a proof, diagnose, and try the careful one."""
    end = End(start, 0 * start)
    for method in quick_methods(objective, problem.scaled.rounding_error if problem else 0.0):
        end = descend(objective, end.theta, method, bool(problem), progress)
        if (point := end.optimum) and point.hessian is not None:
            # One more step needs no pass. So near, it doubles the digits and cannot go uphill.
            return end._replace(optimum=point._replace(theta=point.theta + method.solve(point)))
        if point:
            return end
    objective = replace(objective, design=objective.design.precise())
    # Beyond 1e150, squares would overflow.
    if not (hessian_fits(objective) and objective.design.column_sizes.max() < 1e150):
        return end
    if problem:
        _diagnose(problem, objective, end, progress)
    end = descend(objective, end.theta, careful_method(objective), False, within("Retry", progress))
    if problem and not (end.optimum and proves_overlap(objective, objective.pulls(end.optimum))):
        _diagnose(problem, objective, end, progress)  # Further steps may have made the cause plain.
        return End(end.theta, end.step)
    return end


def _diagnose(problem: Problem, objective: ScoredObjective, end: End, progress: Progress) -> None:
    """Raise if columns are dependent or classes separated. Newton's steps suggest how."""
    progress("Looking for dependent columns and separated classes")
    refuse_dependent_columns(problem)
    point, error = objective.at(end.theta), problem.scaled.rounding_error
    if found := find_separation(objective, point, end.step, error):
        raise separation_error(problem, *found)


def descend(
    objective: ScoredObjective,
    start: Vector,
    method: Method,
    may_run_away: bool = False,
    progress: Progress = quiet,
) -> End:
    """Take Newton's steps until the optimum is proved.

    Give up if the steps run away, the solve fails, or the method is out of steps or tries.
    """
    points = newton_points(objective, _first_point(objective, start), method.solve)
    point, step, tries = next(points), 0 * start, 0
    with suppress(np.linalg.LinAlgError):
        asks = method.gain == math.inf and method.proves
        if asks and method.settled(point, point) and asks(point):
            return End(point.theta, step, optimum=point)
        for count, new in enumerate(islice(points, method.steps), start=1):
            progress(f"Step {count}, objective {new.value:.10g}")
            gained_little = point.value - new.value <= method.gain * abs(new.value)
            step = new.theta - point.theta
            if gained_little and method.settled(point, new):
                if method.proves is not None and method.proves(new):
                    return End(new.theta, step, optimum=new)
                tries += 1
                if method.proves is None or tries == method.tries:
                    return End(new.theta, step)
            elif may_run_away and _runs_away(objective, point, new, count):
                return End(new.theta, step)
            point = new
    return End(point.theta, step)


def _first_point(objective: ScoredObjective, start: Vector) -> Point:
    """The start, unless zeros are better. With several peaks, as Firth's, every start counts."""
    point, likelihood = objective.at(start), objective.likelihood
    # Zeros cost each row about log K, so a lower value needs no comparing.
    usual = 1.01 * math.log(max(objective.size // len(objective.penalised), 2))
    if point.value <= usual * likelihood.weights.sum() or isinstance(likelihood, Firth):
        return point
    return point if point.value <= (origin := objective.at(0 * start)).value else origin


def _runs_away(objective: ScoredObjective, before: Point, point: Point, count: int) -> bool:
    """Whether this step raised some margins and hardly lowered any, as under separation."""
    if count < 5 and point.scores.size < 10_000:  # A few cheap steps cost less than asking.
        return False
    moves = objective.likelihood.margins(point.scores - before.scores)
    if not (fall := -moves.min()) < 1e-3:
        return False
    # An outlier's margin runs too, but the coefficients then hardly move.
    return bool(moves.max() > 0.5 and fall < 1e-3 * np.abs(point.theta - before.theta).max())


def _sample_fit(objective: ScoredObjective, start: Vector) -> Vector:
    """A start for many rows: the fit of a sample, to well within its own sampling error."""
    sample, _ = objective.every(sample_stride(objective))
    noise = start.size / len(sample.likelihood.weights)
    solve = Direct(sample, 1, stride=1 if isinstance(objective.design, Distributed) else 5)
    return descend(sample, start, Method(solve, gain=noise / 2, steps=25)).theta


def _rough_fit(
    objective: ScoredObjective, design: CentredLate, start: Vector, progress: Progress
) -> Vector:
    """A start for many dense columns, whose products wait on memory: the fit in float32."""
    rough = replace(objective, design=design.rough)
    # The two designs have different centres, and so different intercepts.
    shift, theta = design.rough.coordinates.centres - design.coordinates.centres, start.copy()
    theta[..., 0] += theta @ shift
    theta = descend(rough, theta, rough_method(rough), False, within("Rough fit", progress)).theta
    theta[..., 0] -= theta @ shift
    return theta if np.isfinite(theta).all() else start


def _by_working_sets(
    objective: ScoredObjective, theta: Vector, slopes: Vector | None, progress: Progress
) -> End:
    """Fit the promising columns alone, until L1 provably holds all the others at zero."""
    working = ~objective.penalised | (_largest(theta) > 0)
    slopes = objective.at(theta).gradient if slopes is None else slopes
    # A sparse column costs little, and choosing columns costs a pass over them all.
    least = SPARSE_WORKING_COLUMNS if isinstance(objective.design, Sparse) else WORKING_COLUMNS
    is_complete = False
    while True:
        if not is_complete:
            working = working | _promising(_largest(slopes) - 0.9 * objective.l1, working, least)
            part = objective.chosen(working)
        say = within(f"{np.count_nonzero(working):,} of {len(working):,} columns", progress)
        # Without a Hessian the last digits are costly, so they wait until no column is missing.
        if is_exact := is_complete or forms_hessian(part):
            end = _by_each_method(part, theta[..., working], None, say)
        else:
            roughly = Method(next(quick_methods(part, 0.0)).solve, gain=0.01)
            end = descend(part, theta[..., working], roughly, False, say)
        theta = (whole := _widened(end, working)).theta
        if is_exact and not end.optimum:
            return whole
        pulls = objective.likelihood.gathered(objective.pulls(end.optimum or part.at(end.theta)))
        slopes = objective.l2 * theta - objective.design.total(pulls)
        is_complete = bool((working | (_largest(slopes) <= objective.l1 * (1 + BALANCE))).all())
        if is_complete and whole.optimum:
            return whole._replace(optimum=whole.optimum._replace(gradient=slopes))


def _widened(end: End, chosen: Mask) -> End:
    """The end of a fit to the chosen columns, with zeros for all the others."""

    def widened(values: Vector) -> Vector:
        whole = np.zeros((*values.shape[:-1], len(chosen)))
        whole[..., chosen] = values
        return whole

    theta, point = widened(end.theta), end.optimum
    if point:
        point = point._replace(theta=theta, gradient=widened(point.gradient), hessian=None)
    return End(theta, widened(end.step), point)


def _promising(excess: Vector, working: Mask, least: int) -> Mask:
    """The steepest other columns whose slope comes close to their l1: at least one, if any."""
    excess, room = np.where(working, -np.inf, excess), max(least, int(working.sum()))
    cut = np.partition(excess, -room)[-room] if room < len(excess) else 0
    return excess >= min(max(cut, 0), excess.max())


def _largest(values: Vector) -> Vector:
    """Each column's largest size among the classes."""
    return np.abs(values) if values.ndim == 1 else np.abs(values).max(axis=0)
