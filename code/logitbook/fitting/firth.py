"""Firth's fit, which is finite even when the classes are separated."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from logitbook.arrays import EPSILON, Mask, Matrix, Vector
from logitbook.fitting.collinearity import refuse_dependent_columns
from logitbook.fitting.descent import descend
from logitbook.fitting.driver import minimise
from logitbook.fitting.errors import ConvergenceError, SeparationError, unconfirmed
from logitbook.fitting.fits import maximum_likelihood, model_at
from logitbook.fitting.fitted import Model, WeightKind
from logitbook.fitting.memory import require_room_for_hessian
from logitbook.fitting.problem import Problem
from logitbook.model.binary import Binary
from logitbook.model.firth import Firth
from logitbook.model.scored import Point, ScoredObjective
from logitbook.optimizers.engine import Method
from logitbook.optimizers.solvers import Direct, firth_step

# A row far from the others can give the penalised likelihood several peaks: one where that row
# keeps the fit flat, and one where it is let go. So climb from a flat fit, and from steeper ones.
START_STEPS = (0, 3, 6)
FEW_STARTS, SCOUT_STEPS, BEST = 4, 30, 3


def fit_firth(
    X: ArrayLike,
    y: ArrayLike,
    sample_weight: ArrayLike | None = None,
    positive: object = None,
    intercept: bool = True,
    *,
    weight_kind: WeightKind | None = None,
) -> Model:
    """The fit with the largest log-likelihood plus half the log-determinant of its information.

    The arguments are those of `fit`. This penalty does not depend on the columns' units, and
    covers the intercept too. Dependent columns still raise CollinearityError.

    The result is a verified peak, and the highest that three starts reach. With outlying rows
    there can be several, and no proof that a higher one has not been missed.
    """
    problem = Problem.of(X, y, sample_weight, positive, intercept, weight_kind=weight_kind)
    require_room_for_hessian(len(problem.terms))
    problem = problem.dense()
    with np.errstate(all="ignore"):
        refuse_dependent_columns(problem, remedy="")
        plain = problem.objective()
        plain = replace(plain, design=plain.design.dense())
        objective = replace(plain, likelihood=firth_likelihood(problem, plain.design.dense().X))
        starts = steeper_fits(objective, np.zeros(len(problem.terms)))
        if not (peak := highest_peak(objective, starts)):
            raise unconfirmed()
        theta = peak.theta + firth_step(objective, peak)[0]
        # Scaling a column by f adds log f to half the log-determinant. Centring adds nothing.
        value = (peak.value + np.log(problem.scaled.factors).sum()) / problem.rows
        model = model_at(problem, plain, plain.at(theta)._replace(value=value))
        return replace(model, method="Firth", separated=_separated_terms(problem, plain))


def firth_likelihood(problem: Problem, columns: Matrix) -> Firth:
    """Minus the penalised log-likelihood, summed over the rows."""
    assert isinstance(problem.likelihood, Binary)
    return Firth(problem.likelihood.signs, problem.counts, columns)


def steeper_fits(objective: ScoredObjective, flat: Vector) -> Matrix:
    """Points on the way from a flat fit to the one without Firth's penalty."""
    firth = objective.likelihood
    assert isinstance(firth, Firth)
    plain = replace(objective, likelihood=Binary(firth.signs, firth.weights))
    way = [flat]
    for steps in np.diff(START_STEPS, prepend=0).tolist():
        way.append(descend(plain, way[-1], Method(Direct(plain), gain=0, steps=steps)).theta)
    return np.array(way[1:])


def highest_peak(objective: ScoredObjective, starts: Matrix) -> Point | None:
    """The best verified peak that these starts lead to, if there is any."""
    starts = _scouted(objective, starts) if len(starts) > FEW_STARTS else starts
    peaks = filter(None, (minimise(objective, start).optimum for start in starts))
    return min(peaks, key=lambda peak: peak.value, default=None)


def _scouted(objective: ScoredObjective, starts: Matrix) -> Matrix:
    """Climb roughly from all the starts at once, and keep the best few that end apart."""
    direct = Direct(objective)

    def solve(point: Point) -> Matrix:
        steps = np.nan_to_num(direct(point))
        # No step more than doubles the coefficients' size.
        room = (1 + np.abs(point.theta).max(axis=1)) / np.abs(steps).max(axis=1)
        return steps * np.minimum(room, 1)[:, None]

    ends = objective.at(descend(objective, starts, Method(solve, steps=SCOUT_STEPS)).theta)
    order = np.argsort(ends.loss)
    return ends.theta[order[np.diff(ends.loss[order], prepend=-np.inf) > 1e-3][:BEST]]


def _separated_terms(problem: Problem, objective: ScoredObjective) -> Mask:
    """The terms that have no finite maximum-likelihood estimate.

    The rows that a boundary separates drop out of the likelihood as it steepens. A term is
    determined only if no change of it can leave all the other rows' scores as they are.
    """
    every_term = np.ones(len(problem.terms), dtype=bool)
    try:
        maximum_likelihood(problem, objective)
    except ConvergenceError:  # Too close to separation to tell, and so too close for Wald.
        return every_term
    except SeparationError as error:
        overlapping = ~error.rows[problem.kept]
    else:
        return ~every_term
    if not overlapping.any():
        return every_term
    design, to_raw = objective.design.dense(), problem.scaled.matrix
    sizes = np.maximum(design.row_sizes, EPSILON)
    _, spreads, axes = np.linalg.svd(design.root(overlapping / sizes))
    # There is at least one such change: the separating direction itself.
    rank = min(int((spreads > 1e-8 * spreads[0]).sum()), len(axes) - 1)
    return np.abs(to_raw @ axes[rank:].T).max(axis=1) > 1e-6 * np.abs(to_raw).max(axis=1)
