"""Many fits of one table, each counting its rows differently.

They descend together, as one stack. Any that ends without a proof is fitted on its own.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from logitbook.arrays import Mask, Matrix, Vector
from logitbook.fitting import NoFitError, OneClassError, SeparationError, fit, fit_firth
from logitbook.fitting.certificates import is_near, margin_sides
from logitbook.fitting.descent import descend
from logitbook.inference.evidence import Evidence
from logitbook.model.designs import Dense
from logitbook.model.scored import Point
from logitbook.optimizers.engine import Method
from logitbook.optimizers.solvers import Direct

STEPS = 14
LONGEST = 4  # step, in standard errors


def refits(evidence: Evidence, counts: Matrix) -> tuple[Matrix, list[str]]:
    """The fit for each row of counts, or NaN, and the name of each one's error, or ""."""
    problem, is_firth = evidence.problem, evidence.model.method == "Firth"
    thetas = np.full((len(counts), len(evidence.theta)), np.nan)
    errors = np.full(len(counts), "", dtype=object)
    positive, present = problem.labels.is_positive, counts > 0
    waiting = (present @ positive) & (present @ ~positive)
    errors[~waiting] = OneClassError.__name__
    if not is_firth:
        found, proved = _together(evidence, counts)
        thetas[proved] = problem.scaled.to_raw(found[proved])
        waiting &= ~proved
    refit = fit_firth if is_firth else partial(fit, progress=False)
    while waiting.any():
        waiting[k := int(waiting.argmax())] = False
        try:
            thetas[k] = refit(
                problem.features,
                positive,
                sample_weight=counts[k],
                intercept=problem.has_intercept,
                weight_kind="counts",
            ).theta
        except NoFitError as error:
            errors[k] = type(error).__name__
            if isinstance(error, SeparationError):
                alike = waiting & _separated_by(evidence, error.direction, present)
                errors[alike], waiting = errors[k], waiting & ~alike
    return thetas, errors.tolist()


def _together(evidence: Evidence, counts: Matrix) -> tuple[Matrix, Mask]:
    """Where the stack's descent ends for each row of counts, and whether that is its optimum."""
    # In these coordinates the whole table's Hessian is the identity, and its fit is at zero.
    X, root = evidence.objective.design.dense().X, evidence.root
    design = Dense(np.asfortranarray(X @ root), offset=X @ evidence.theta)
    likelihood = replace(evidence.objective.likelihood, weights=counts)
    stack = replace(evidence.objective, design=design, likelihood=likelihood)
    direct = Direct(stack)

    def solve(point: Point) -> Matrix:
        # If one resample overshot, the steps of all would be halved. So keep each step short.
        steps = direct(point)
        return steps / np.maximum(np.linalg.norm(steps, axis=1, keepdims=True) / LONGEST, 1)

    method = Method(solve, gain=1e-11, steps=STEPS)
    with np.errstate(all="ignore"):
        ends = stack.at(descend(stack, np.zeros((len(counts), len(root))), method).theta)
        error = evidence.problem.scaled.rounding_error @ np.abs(root)
        proved = is_near(stack, ends, stack.hessian(ends), error)
    return evidence.theta + ends.theta @ root.T, np.asarray(proved)


def _separated_by(evidence: Evidence, direction: Vector, present: Mask) -> Mask:
    """The resamples in which this direction, in raw units, lowers no margin and raises some."""
    frame = evidence.problem.scaled
    scaled = np.linalg.solve(frame.matrix, direction).astype(float)
    side = margin_sides(evidence.objective, scaled, frame.rounding_error)
    return (present @ (side > 0)) & ~(present @ (side < 0))
