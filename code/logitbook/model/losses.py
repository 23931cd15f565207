"""Losses: how badly the parameters theta explain the data, with their derivatives.

X is n x d and holds its own column of ones; y has n entries and theta has d.
Every loss is a mean over the rows.
"""

from typing import Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from logitbook.arrays import Mask, Matrix, Vector
from logitbook.model.binary import Binary
from logitbook.model.checks import checked_data, checked_labels, checked_pairs, checked_theta
from logitbook.model.sigmoid import sigmoid


class Loss(Protocol):
    """What an optimizer needs to know about the function that it minimises."""

    def value(self, theta: Vector) -> float: ...
    def gradient(self, theta: Vector) -> Vector: ...
    def hessian(self, theta: Vector) -> Matrix: ...


def log_loss(scores: ArrayLike, y: ArrayLike) -> Vector:
    """Each row's loss, -log P(y | score)."""
    scores, y = checked_pairs(scores, y)
    # From scores, because a probability rounds to 1 beyond a score of 37.
    return np.logaddexp(0, (1 - 2 * y) * scores)


class LinearLoss:
    """The data of a loss that depends on theta only through the scores."""

    def __init__(self, X: ArrayLike, y: ArrayLike) -> None:
        self.X, self.y = checked_data(X, y)

    def scores(self, theta: ArrayLike) -> Vector:
        """Each row's score, z = X theta."""
        return self.X @ checked_theta(theta, self.X)

    @property
    def rows(self) -> int:
        """n."""
        return len(self.y)

    @property
    def is_intercept(self) -> Mask:
        """Which entries of theta multiply the first column, where the ones stand."""
        return np.arange(self.X.shape[1]) == 0

    def batch(self, rows: ArrayLike) -> Self:
        """The same loss on the rows with these numbers alone."""
        part = object.__new__(type(self))  # the rows were checked once; SGD cannot wait for more
        index = np.asarray(rows)
        vars(part).update(vars(self), X=self.X[index], y=self.y[index])
        return part


class LogLoss(LinearLoss):
    """The mean log loss of logistic regression."""

    def __init__(self, X: ArrayLike, y: ArrayLike) -> None:
        super().__init__(X, checked_labels(y))

    @property
    def likelihood(self) -> Binary:
        """The same loss as a function of the scores, which is how `fit` uses it."""
        return Binary(2 * self.y - 1, np.full(self.rows, 1 / self.rows))

    def value(self, theta: ArrayLike) -> float:
        """The mean of -log P(y | score) over the rows."""
        z = self.scores(theta)
        return float(np.logaddexp(0, (1 - 2 * self.y) * z).mean())

    def gradient(self, theta: ArrayLike) -> Vector:
        """X^T (p - y) / n."""
        p = sigmoid(self.scores(theta))
        return self.X.T @ (p - self.y) / len(self.y)

    def hessian(self, theta: ArrayLike) -> Matrix:
        """X^T diag(p (1 - p)) X / n."""
        z = self.scores(theta)
        # sigmoid(-z) is 1 - p, and keeps its digits when p is close to 1.
        s = sigmoid(z) * sigmoid(-z)
        return (self.X.T * s) @ self.X / len(self.y)

    def max_curvature(self) -> float:
        """L, the largest eigenvalue that the Hessian has at any theta."""
        # p (1 - p) is at most 1/4, which it reaches at theta = 0.
        return float(np.linalg.eigvalsh(self.X.T @ self.X / len(self.y)).max() / 4)


class LeastSquares(LinearLoss):
    """Half the mean squared residual of linear regression."""

    def value(self, theta: ArrayLike) -> float:
        """|X theta - y|^2 / 2n."""
        residuals = self.scores(theta) - self.y
        return float((residuals**2).mean() / 2)

    def gradient(self, theta: ArrayLike) -> Vector:
        """X^T (X theta - y) / n."""
        residuals = self.scores(theta) - self.y
        return self.X.T @ residuals / len(self.y)

    def hessian(self, theta: ArrayLike) -> Matrix:
        """X^T X / n, the same at every theta."""
        checked_theta(theta, self.X)
        return self.X.T @ self.X / len(self.y)

    def max_curvature(self) -> float:
        """L, the Hessian's largest eigenvalue."""
        return float(np.linalg.eigvalsh(self.X.T @ self.X / len(self.y)).max())

    def minimiser(self) -> Vector:
        """A theta at which the gradient is zero: X^T X theta = X^T y."""
        # lstsq ignores a column that is tiny beside the others, so give them all one size.
        sizes = np.abs(self.X).max(axis=0)
        sizes[sizes == 0] = 1
        return np.linalg.lstsq(self.X / sizes, self.y)[0] / sizes
