"""The driver of every fit: start, step, certify, diagnose, and try again with more care.

The steps are always those of `newton_points`. A `Method` says how to solve for each, and which
certificate to ask. Nothing counts as the optimum until a certificate has proved it. For ordinary
data the first quick method succeeds. With few columns, it solves with the Hessian.

An objective has a design, which is X, however that is stored, and a likelihood. A row's margin is
its score, with the sign that is right for its class. Its pull is how fast its loss falls as the
margin rises.
"""

from dataclasses import replace

from logitbook.arrays import Vector
from logitbook.fitting.certificates import proves_overlap
from logitbook.fitting.collinearity import refuse_dependent_columns
from logitbook.fitting.descent import End, descend
from logitbook.fitting.methods import (
    careful_method,
    forms_hessian,
    hessian_fits,
    quick_methods,
)
from logitbook.fitting.problem import Problem
from logitbook.fitting.product_methods import is_small
from logitbook.fitting.separation import find_separation
from logitbook.fitting.starts import rough_fit, sample_fit
from logitbook.fitting.verdict import separation_error
from logitbook.fitting.working_sets import WORKING_COLUMNS, by_working_sets, without_empty_columns
from logitbook.model.chunked import CentredLate, Chunked
from logitbook.model.scored import Point, ScoredObjective
from logitbook.model.sparse import Sparse
from logitbook.optimizers.engine import Method
from logitbook.progress import Progress, quiet, within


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
        start = sample_fit(objective, start)
    elif objective.penalty.l1 and start.shape[-1] > WORKING_COLUMNS:
        return by_working_sets(objective, start, slopes, _by_each_method, progress)
    elif isinstance(design, Sparse) and objective.penalty.l2 and design.used.mean() < 0.5:
        # Hashing words into columns leaves most of them empty.
        return without_empty_columns(objective, start, design.used, _by_each_method, progress)
    elif isinstance(design, CentredLate) and design.may_copy and not is_small(design):
        start = rough_fit(objective, design, start, progress)
    return _by_each_method(objective, start, progress, problem)


def _by_each_method(
    objective: ScoredObjective, start: Vector, progress: Progress, problem: Problem | None = None
) -> End:
    """Try the quick methods. If none has a proof, diagnose, and try the careful one."""
    end = End(start, 0 * start)
    for method in quick_methods(objective, problem.scaled.rounding_error if problem else 0.0):
        end = descend(objective, end.theta, method, bool(problem), progress)
        if end.optimum:
            return _polished(objective, end, end.optimum, method)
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


def _polished(objective: ScoredObjective, end: End, optimum: Point, method: Method) -> End:
    """One more step, if it needs no pass. So near, it doubles the digits and cannot go uphill."""
    if optimum.hessian is None:
        return end
    step, slope = method.solve(optimum), optimum.gradient - objective.l2 * optimum.theta
    loss = optimum.loss + step.ravel() @ (slope.ravel() + optimum.hessian @ step.ravel() / 2)
    theta = objective.likelihood.cheapest(
        optimum.theta + step, objective.penalty, objective.penalised
    )
    value = float(loss + objective.penalty.value(theta[..., objective.penalised].ravel()))
    return end._replace(optimum=optimum._replace(theta=theta, loss=loss, value=value))


def _diagnose(problem: Problem, objective: ScoredObjective, end: End, progress: Progress) -> None:
    """Raise if columns are dependent or classes separated. Newton's steps suggest how."""
    progress("Looking for dependent columns and separated classes")
    refuse_dependent_columns(problem)
    point, error = objective.at(end.theta), problem.scaled.rounding_error
    if found := find_separation(objective, point, end.step, error):
        raise separation_error(problem, *found)
