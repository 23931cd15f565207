"""Fits whose penalty acts on standardised columns, given back in the columns' own units."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from logitbook.arrays import is_constant
from logitbook.features import Standardiser
from logitbook.fitting import Model, NoFitError
from logitbook.fitting.fits import attempts
from logitbook.fitting.problem import Problem
from logitbook.frames import is_sparse
from logitbook.model import Penalty
from logitbook.passes import column_ends
from logitbook.progress import Progress, quiet
from logitbook.storage import with_values


def standardised_attempts(
    problem: Problem, penalties: Sequence[Penalty | None], progress: Progress = quiet
) -> Iterator[Model | NoFitError]:
    """Yield each penalty's model, which takes raw rows, or the error that says why it has none."""
    strong = [each for each in penalties if each and each.strength]
    penalised = _penalised(problem, strong, progress)
    for penalty in penalties:
        # Without a penalty, units make no difference.
        yield next(penalised if penalty in strong else attempts(problem, [penalty], progress))


def _penalised(
    problem: Problem, penalties: list[Penalty], progress: Progress
) -> Iterator[Model | NoFitError]:
    X, intercept = problem.features, problem.has_intercept
    scaler = Standardiser.of(X, problem.counts)
    if is_sparse(X):  # The intercept would absorb any centring, which need not fill in the zeros.
        centres, X = 0 * scaler.mean, with_values(X, X.data / scaler.scale[X.indices])
    else:
        # Only an intercept can absorb a change of origin. A constant column stays as it is, or
        # its rounding error would pass for a feature.
        centres = np.where(is_constant(column_ends(X)), 0, scaler.mean * intercept)
        X = (X - centres) / scaler.scale
    for result in attempts(replace(problem, features=X), penalties, progress):
        if isinstance(result, Model):
            theta, coef = result.theta.copy(), result.coef / scaler.scale
            theta[..., intercept:] = coef
            theta[..., 0] -= coef @ centres
            if intercept and problem.labels.many:
                theta[:, 0] -= theta[:, 0].mean()
            result = replace(result, theta=theta)
        yield result
