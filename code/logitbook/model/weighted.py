"""The log loss when some rows count for more than others."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from logitbook.arrays import Matrix, Vector
from logitbook.model.binary import Binary
from logitbook.model.checks import checked_weights
from logitbook.model.designs import Dense
from logitbook.model.losses import LogLoss


class WeightedLogLoss(LogLoss):
    """The mean log loss of a table in which row i is repeated sample_weight[i] times."""

    def __init__(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike) -> None:
        super().__init__(X, y)
        weights = checked_weights(sample_weight, len(self.y))
        self.counts = weights / weights.mean()

    @property
    def likelihood(self) -> Binary:
        return Binary(2 * self.y - 1, self.counts / self.rows)

    def value(self, theta: ArrayLike) -> float:
        return float(self.likelihood.loss_and_pulls(self.scores(theta))[0])

    def gradient(self, theta: ArrayLike) -> Vector:
        _, pulls = self.likelihood.loss_and_pulls(self.scores(theta))
        return -self.X.T @ self.likelihood.gathered(pulls)

    def hessian(self, theta: ArrayLike) -> Matrix:
        return self.likelihood.hessian(Dense(self.X), self.scores(theta))

    def max_curvature(self) -> float:
        return float(np.linalg.eigvalsh(self.hessian(np.zeros(self.X.shape[1]))).max())

    def batch(self, rows: ArrayLike) -> Self:
        part = super().batch(rows)
        # Not rescaled, so that the batches' gradients still average to the whole one.
        part.counts = self.counts[np.asarray(rows)]
        return part
