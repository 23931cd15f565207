"""A model together with the rows that it was fitted to, in coordinates that lose no digits."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from logitbook.arrays import EPSILON, Matrix, Vector
from logitbook.fitting import Model
from logitbook.fitting.firth import firth_likelihood
from logitbook.fitting.fits import covariance_axes
from logitbook.fitting.problem import Problem
from logitbook.inference.checks import require_inference
from logitbook.model.scored import ScoredObjective


@dataclass(frozen=True, eq=False)
class Evidence:
    """`objective` is what the model minimised, summed over the rows, and `theta` is its minimum.

    They are in the problem's scaled coordinates, where root @ root.T is the covariance.
    """

    model: Model
    problem: Problem
    objective: ScoredObjective
    theta: Vector
    root: Matrix

    @classmethod
    def of(cls, model: Model, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> Self:
        """Check that the model was fitted to these rows."""
        require_inference(model)
        problem = fitted_problem(model, X, y, sample_weight)
        mean = problem.objective()
        design, summed = mean.design.dense(), replace(mean.likelihood, weights=problem.counts)
        objective = replace(mean, design=design, likelihood=summed)
        theta = np.linalg.solve(problem.scaled.matrix, model.theta).astype(float)
        root = covariance_axes(objective, objective.at(theta)).T
        if model.method == "Firth":
            objective = replace(objective, likelihood=firth_likelihood(problem, design.X))
        return cls(model, problem, objective, theta, root)


def fitted_problem(
    model: Model, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
) -> Problem:
    """The problem that these rows pose, if it is the one that the model solved."""
    problem = Problem.of(
        X,
        y,
        sample_weight,
        model.positive,
        model.has_intercept,
        weight_kind=model.weight_kind,
        many=True,
    ).dense()
    if not _reproduces(model, problem):
        raise ValueError(
            "The model was not fitted to these rows. "
            "Pass the same X, y and sample_weight that the fit was given."
        )
    return problem


def _reproduces(model: Model, problem: Problem) -> bool:
    """Whether these rows give the model the log-likelihood that it reports."""
    X, labels, counts = problem.features, problem.labels, problem.counts
    if X.shape[1] != model.coef.shape[-1] or len(labels.classes) != len(model.classes):
        return False
    loglik = counts @ model.predict_log_proba(X)[np.arange(len(X)), labels.codes]
    sizes = np.abs(model.intercept) + np.abs(X) @ np.abs(model.coef).T
    rounding = 16 * EPSILON * np.sum(counts @ sizes)
    return bool(abs(loglik - model.loglik) <= 1e-9 * abs(model.loglik) + rounding)
