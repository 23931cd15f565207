"""Other losses of the margin: probit's, and the hinge loss of a support vector machine.

X is n x d and holds its own column of ones. A row's margin is its score, negated for label 0.
"""

import math
from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from logitbook.arrays import Matrix, Vector, require_positive
from logitbook.learning.minimum import minimum
from logitbook.model import L2, Objective
from logitbook.model.checks import checked_labels
from logitbook.model.losses import LinearLoss
from logitbook.optimizers import newton


class MarginLoss(LinearLoss, ABC):
    """The mean of one convex function of each row's margin."""

    def __init__(self, X: ArrayLike, y: ArrayLike) -> None:
        super().__init__(X, checked_labels(y))

    @abstractmethod
    def curve(self, m: Vector) -> tuple[Vector, Vector, Vector]:
        """The function, its slope and its curvature at each margin."""

    @abstractmethod
    def sharpest(self) -> float:
        """The greatest curvature that the function has."""

    def margins(self, theta: ArrayLike) -> Vector:
        """Each row's margin."""
        return (2 * self.y - 1) * self.scores(theta)

    def value(self, theta: ArrayLike) -> float:
        """The mean loss."""
        return float(self.curve(self.margins(theta))[0].mean())

    def gradient(self, theta: ArrayLike) -> Vector:
        """X^T times each row's slope along its score, over n."""
        return self.X.T @ ((2 * self.y - 1) * self.curve(self.margins(theta))[1]) / self.rows

    def hessian(self, theta: ArrayLike) -> Matrix:
        """X^T diag(curvatures) X / n."""
        return (self.X.T * self.curve(self.margins(theta))[2]) @ self.X / self.rows

    def max_curvature(self) -> float:
        """A ceiling on the Hessian's eigenvalues."""
        return float(self.sharpest() * np.linalg.eigvalsh(self.X.T @ self.X / self.rows).max())


class ProbitLoss(MarginLoss):
    """The mean of -log Phi(margin), where Phi is the standard normal distribution function."""

    def curve(self, m: Vector) -> tuple[Vector, Vector, Vector]:
        """-log Phi, its slope and its curvature."""
        log_cdf = log_normal_cdf(m)
        pull = np.exp(-(m**2) / 2 - log_cdf) / math.sqrt(2 * math.pi)
        return -log_cdf, -pull, pull * (pull + m)

    def sharpest(self) -> float:
        """1, which the curvature nears far on the wrong side."""
        return 1.0


class RoundedHinge(MarginLoss):
    """The hinge loss, with its corner rounded so that Newton's method can follow it.

    It is above the hinge by at most half of `radius`.
    """

    def __init__(self, X: ArrayLike, y: ArrayLike, radius: float) -> None:
        super().__init__(X, y)
        require_positive(radius=radius)
        self.radius = radius

    def curve(self, m: Vector) -> tuple[Vector, Vector, Vector]:
        """A hyperbola that has the hinge's two arms, its slope and its curvature."""
        size = np.hypot(1 - m, self.radius)
        loss = (1 - m + size) / 2
        return loss, -loss / size, self.radius**2 / (2 * size**3)

    def sharpest(self) -> float:
        """The curvature at the corner."""
        return 1 / (2 * self.radius)


def hinge(m: ArrayLike) -> Vector:
    """The hinge loss of each margin: how far it falls short of 1."""
    return np.maximum(0, 1 - np.asarray(m))


def log_normal_cdf(z: ArrayLike) -> Vector:
    """log Phi(z), even where Phi itself rounds to 0 or 1."""
    z = np.asarray(z, dtype=float)
    near, far = np.minimum(np.abs(z), 30), np.maximum(-z, 30)
    tail = np.reshape([math.erfc(u) / 2 for u in (near / math.sqrt(2)).ravel().tolist()], z.shape)
    # The tail's asymptotic series (DLMF 7.12.1).
    series = np.log(np.polyval([105, -15, 3, -1, 1], far**-2) / (far * math.sqrt(2 * math.pi)))
    return np.where(z > 0, np.log1p(-tail), np.where(z > -30, np.log(tail), series - far**2 / 2))


def probit(X: ArrayLike, y: ArrayLike, strength: float) -> Vector:
    """The theta with the least probit loss plus L2 penalty."""
    loss = ProbitLoss(X, y)
    return _minimum(loss, strength, np.zeros(loss.X.shape[1]), tolerance=1e-9)


def svm(X: ArrayLike, y: ArrayLike, strength: float, radius: float = 1e-6) -> Vector:
    """The theta with the least hinge loss plus L2 penalty, to within about `radius` in loss."""
    require_positive(radius=radius)
    theta = np.zeros(np.shape(X)[-1])
    # Each fit is a good start for one with a sharper corner.
    for sharper in np.geomspace(1, radius, 1 + math.ceil(abs(math.log10(radius)))):
        theta = _minimum(RoundedHinge(X, y, sharper), strength, theta, tolerance=sharper / 10)
    return theta


def _minimum(loss: MarginLoss, strength: float, start: Vector, tolerance: float) -> Vector:
    if not strength > 0 or loss.y.min() == loss.y.max():
        raise ValueError("A minimum is sure to exist only with both classes, and strength above 0.")
    objective = Objective(loss, L2(strength))
    return minimum(objective, newton(objective, start), tolerance)
