"""The log loss of K classes.

X is n x d with its own column of ones, and y holds class numbers from 0 to K - 1.
Theta has a row of d parameters for each class; the flat theta lists those rows in turn.
"""

from copy import copy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from logitbook.arrays import Mask, Matrix, Vector, as_vector
from logitbook.model.checks import checked_data, checked_weights
from logitbook.model.designs import Dense
from logitbook.model.multinomial import Multinomial
from logitbook.model.restricted import Restricted
from logitbook.model.softmax import softmax


class SoftmaxLoss:
    """The mean of -log P(y | x), where a row's probabilities are the softmax of its scores.

    `classes` is K, by default one more than the largest y. A sample weight repeats its row.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        classes: int | None = None,
    ) -> None:
        self.X, labels = checked_data(X, y)
        self.Y = one_hot(labels, classes)
        self.shape = (self.Y.shape[1], self.X.shape[1])
        weights = np.ones(self.rows) if sample_weight is None else sample_weight
        counts = checked_weights(weights, self.rows)
        self.counts = counts / counts.mean()

    def scores(self, theta: ArrayLike) -> Matrix:
        """Z = X Theta^T, which is n x K."""
        flat = as_vector(theta, self.shape[0] * self.shape[1], "theta", "class and column of X")
        # In this order each class's scores lie together in memory, and sums over classes are fast.
        return (flat.reshape(self.shape) @ self.X.T).T

    def value(self, theta: ArrayLike) -> float:
        """The mean of -log p, where p is the probability of the row's own class."""
        return float(self.likelihood.loss_and_pulls(self.scores(theta).T)[0])

    def gradient(self, theta: ArrayLike) -> Vector:
        """(P - Y)^T X / n, with its rows laid end to end."""
        P = softmax(self.scores(theta))
        errors = self._polished(P - self.Y)
        return (errors.T @ self.X / self.rows).ravel()

    def _polished(self, errors: Matrix) -> Matrix:
        """The errors to full precision, with each row multiplied by its sample weight."""
        # For the own class, p - 1 is minus the sum of the others, which keeps its digits.
        others = errors * ~self.Y
        return (others - self.Y * others.sum(axis=1, keepdims=True)) * self.counts[:, None]

    def hessian(self, theta: ArrayLike) -> Matrix:
        """K x K blocks: -X^T diag(p_a p_b) X / n for classes a and b, and each row sums to zero.

        So it is singular: adding one vector to every class's parameters changes nothing.
        """
        return self.likelihood.hessian(Dense(self.X), self.scores(theta).T)

    def max_curvature(self) -> float:
        """L, a ceiling on the Hessian's eigenvalues at any theta."""
        # The eigenvalues of diag(p) - p p^T are at most 1/2, as when two classes share p equally.
        return float(np.linalg.eigvalsh((self.X.T * self.counts) @ self.X / self.rows).max() / 2)

    @property
    def likelihood(self) -> Multinomial:
        """The same loss as a function of the scores, which is how `fit` uses it."""
        return Multinomial(self.Y.T, self.counts / self.rows)

    @property
    def rows(self) -> int:
        """n."""
        return len(self.X)

    @property
    def is_intercept(self) -> Mask:
        """Which entries of theta multiply the first column, where the ones stand."""
        return np.tile(np.arange(self.shape[1]) == 0, self.shape[0])

    def batch(self, rows: ArrayLike) -> Self:
        """The same loss on the rows with these numbers alone, still with K classes."""
        part, index = copy(self), np.asarray(rows)
        part.X, part.Y, part.counts = self.X[index], self.Y[index], self.counts[index]
        return part

    def with_reference(self) -> Restricted:
        """The loss of the other K - 1 rows of Theta, with class 0's held at zero.

        That removes the flat directions, so Newton's method can invert the Hessian.
        """
        return Restricted(self, np.arange(self.is_intercept.size) >= self.shape[1])


def one_hot(y: ArrayLike, classes: int | None = None) -> Mask:
    """Y, which is n x K and marks each row's class, from class numbers 0 to K - 1."""
    labels = np.asarray(y, dtype=float)
    if labels.ndim != 1 or not labels.size:
        raise ValueError(f"y must be flat, with a class for each row, not of shape {labels.shape}.")
    if not (whole := np.isfinite(labels) & (labels >= 0) & (labels == labels.round())).all():
        raise ValueError(
            f"y must hold class numbers 0, 1, 2, ..., but it holds {labels[~whole][0]:g}. "
            "np.unique(y, return_inverse=True)[1] numbers any labels."
        )
    least = max(2, int(labels.max()) + 1)
    if classes is not None and not (isinstance(classes, int | np.integer) and classes >= least):
        raise ValueError(f"classes must be a whole number, {least} or more, not {classes!r}.")
    return (np.arange(classes or least)[:, None] == labels).T
