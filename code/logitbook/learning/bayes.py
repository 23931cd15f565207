"""The posterior of logistic regression: on a grid, by Laplace's approximation, and by Metropolis.

X is n x d and holds its own column of ones.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from logitbook.arrays import Matrix, Vector, as_matrix, require_positive
from logitbook.learning.minimum import minimum
from logitbook.model import L2, LogLoss, Objective, sigmoid, softmax
from logitbook.optimizers import newton
from logitbook.optimizers.sampling import require_generator


class Posterior:
    """What the rows say of theta, if each entry had a normal prior with mean 0 and sd `tau`.

    The intercept has that prior too. The posterior's density is in proportion to exp(-n F), where
    F is `objective`.
    """

    def __init__(self, X: ArrayLike, y: ArrayLike, tau: float) -> None:
        if not 0 < tau < math.inf:
            raise ValueError(f"tau is the prior's standard deviation, and cannot be {tau!r}.")
        loss = LogLoss(X, y)
        self.X, self.y, self.tau = loss.X, loss.y, tau
        self.objective = Objective(loss, L2(1 / (loss.rows * tau**2)), intercept=False)

    def log_density(self, theta: ArrayLike) -> Vector:
        """-n F, at one theta or at each that lies along the last axis of an array."""
        theta = np.asarray(theta, dtype=float)
        losses = np.logaddexp(0, (1 - 2 * self.y) * (theta @ self.X.T))
        return -losses.sum(axis=-1) - (theta**2).sum(axis=-1) / (2 * self.tau**2)

    def peak(self) -> Vector:
        """The MAP estimate."""
        return self._peak.copy()

    @cached_property
    def _peak(self) -> Vector:
        iterates = newton(self.objective, np.zeros(self.X.shape[1]))
        return minimum(self.objective, iterates, tolerance=1e-12 * max(1, np.abs(self.X).max()))


class Normal(NamedTuple):
    """A normal distribution of theta."""

    mean: Vector
    covariance: Matrix

    def draws(self, count: int, rng: np.random.Generator) -> Matrix:
        """Random thetas, a row each."""
        return rng.multivariate_normal(self.mean, self.covariance, count, method="cholesky")

    def log_density(self, theta: ArrayLike) -> Vector:
        """Up to a constant, at one theta or at each that lies along the last axis of an array."""
        v = np.asarray(theta) - self.mean
        return -(v @ np.linalg.inv(self.covariance) * v).sum(axis=-1) / 2


def on_grid(posterior: Posterior | Normal, *axes: Vector) -> tuple[Matrix, Vector]:
    """Every theta with an entry from each evenly spaced axis, and the probability of each."""
    thetas = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, len(axes))
    return thetas, softmax(posterior.log_density(thetas))  # each height over their total


def laplace(posterior: Posterior) -> Normal:
    """The normal distribution that has the posterior's peak, and its curvature there."""
    peak, n = posterior.peak(), len(posterior.y)
    curvature = n * posterior.objective.hessian(peak)
    return Normal(peak, np.linalg.inv(curvature).astype(float))


def metropolis(
    posterior: Posterior, start: Vector, step: float, rng: np.random.Generator
) -> Iterator[Vector]:
    """Yield start, then where a random walk stands after each proposal, taken or not."""
    _check_walk(posterior, start, step, rng)
    theta, height = start, posterior.log_density(start)
    while True:
        yield theta
        proposal = theta + step * rng.normal(size=len(theta))
        new_height = posterior.log_density(proposal)
        if rng.random() < np.exp(np.minimum(0, new_height - height)):
            theta, height = proposal, new_height


def importance(posterior: Posterior, count: int, rng: np.random.Generator) -> tuple[Matrix, Vector]:
    """Draws from a widened Laplace approximation, and the share of the posterior for each."""
    peak, covariance = laplace(posterior)
    # Student's t: a normal over a random number, for tails that reach a skewed posterior's.
    v = rng.normal(size=(count, len(peak))) / np.sqrt(rng.chisquare(3, (count, 1)) / 3)
    log_offered = -(3 + len(peak)) / 2 * np.log1p((v**2).sum(axis=1) / 3)
    root = np.linalg.cholesky(covariance)  # a square root of the matrix
    thetas = peak + 1.3 * v @ root.T
    return thetas, softmax(posterior.log_density(thetas) - log_offered)


def predictive(X: ArrayLike, draws: ArrayLike) -> Vector:
    """Each row's probability of label 1, averaged over the draws of theta, which are rows."""
    return sigmoid(as_matrix(X) @ np.transpose(draws)).mean(axis=1)


def _check_walk(posterior: Posterior, start: Vector, step: float, rng: object) -> None:
    require_generator(rng)
    if not math.isfinite(posterior.objective.value(start)):
        raise ValueError("The walk has no finite start. Start from zeros, for example.")
    require_positive(step=step)
