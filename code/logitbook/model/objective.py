"""A loss plus a penalty."""

from copy import copy
from typing import Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from logitbook.arrays import Mask, Matrix, Vector
from logitbook.model.losses import Loss
from logitbook.model.penalties import Penalty, soft_threshold


class DataLoss(Loss, Protocol):
    """A loss that is a mean over rows."""

    @property
    def rows(self) -> int: ...
    @property
    def is_intercept(self) -> Mask: ...
    def batch(self, rows: ArrayLike) -> Self: ...
    def max_curvature(self) -> float: ...


class Objective:
    """J(theta) + λ R(w), where w is theta without its intercept.

    With a smooth penalty this is itself a loss. Otherwise it has no gradient, and an optimizer
    works with its parts: `loss` and `prox`. With `intercept=False` every entry is penalised.
    """

    def __init__(self, loss: DataLoss, penalty: Penalty, *, intercept: bool = True) -> None:
        if not isinstance(penalty, Penalty):
            raise TypeError(f"The penalty must be an L1, L2 or ElasticNet, not {penalty!r}.")
        self.loss, self.penalty = loss, penalty
        self.is_intercept = loss.is_intercept & intercept
        self.penalised = ~self.is_intercept

    def value(self, theta: Vector) -> float:
        """The loss plus the penalty."""
        return self.loss.value(theta) + self.penalty.value(np.asarray(theta)[self.penalised])

    def gradient(self, theta: Vector) -> Vector:
        """The loss's gradient plus λ w."""
        self.require_smooth()
        return self.loss.gradient(theta) + self.penalty.l2 * self.penalised * theta

    def hessian(self, theta: Vector) -> Matrix:
        """The loss's Hessian, with λ added to the weights' diagonal."""
        self.require_smooth()
        return self.loss.hessian(theta) + np.diag(self.penalty.l2 * self.penalised)

    def prox(self, theta: Vector, step: float) -> Vector:
        """The penalty's proximal step on the weights. The intercept stays."""
        return np.where(self.penalised, self.penalty.prox(theta, step), theta)

    def steepest_slope(self, theta: Vector) -> Vector:
        """The gradient or, at a corner, the shortest subgradient. It is 0 at the minimum."""
        smooth = self.loss.gradient(theta) + self.penalty.l2 * self.penalised * theta
        kink: Vector = np.where(self.penalised, self.penalty.l1, 0.0)
        return np.where(theta == 0, soft_threshold(smooth, kink), smooth + kink * np.sign(theta))

    def max_curvature(self) -> float:
        """A ceiling on the curvature of the smooth part."""
        return self.loss.max_curvature() + self.penalty.l2

    @property
    def rows(self) -> int:
        """n."""
        return self.loss.rows

    def batch(self, rows: ArrayLike) -> Self:
        """The mean loss of these rows, plus the whole penalty."""
        part = copy(self)
        part.loss = self.loss.batch(rows)
        return part

    def require_smooth(self) -> None:
        """Raise if the penalty has an L1 part."""
        if self.penalty.l1:
            raise ValueError(
                f"{self.penalty} has a kink at zero, where there is no gradient to follow. "
                "Use proximal_gradient, fista or coordinate_descent."
            )
