"""The objective that `fit` minimises: a design gives scores, and a likelihood their loss."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from logitbook.arrays import Mask, Matrix, Vector
from logitbook.model.binary import Binary
from logitbook.model.chunked import Chunked
from logitbook.model.designs import Dense, Design, split
from logitbook.model.losses import LogLoss
from logitbook.model.multinomial import Multinomial
from logitbook.model.objective import Objective
from logitbook.model.penalties import L2, Penalty
from logitbook.model.softmax_loss import SoftmaxLoss

Likelihood: TypeAlias = Binary | Multinomial

NO_PENALTY = L2(0.0)


class Point(NamedTuple):
    """theta, with what one pass over the rows finds there.

    `value` is the loss plus the penalty. `gradient` is that of all but the L1 part, which has none.
    A stack of separate fits has a `loss` for each, and its `value` is their sum. A design whose
    passes are costly gives the loss's `hessian` too.
    """

    theta: Vector
    scores: Vector
    loss: Vector
    value: float
    gradient: Vector
    hessian: Matrix | None = None


@dataclass(eq=False)
class ScoredObjective:
    """The likelihood's loss at the design's scores, plus the penalty on the columns `penalised`.

    `l1` and `l2` hold the penalty's two strengths for each column.
    """

    design: Design
    likelihood: Likelihood
    penalised: Mask
    penalty: Penalty = NO_PENALTY
    l1: Vector = field(init=False)
    l2: Vector = field(init=False)

    def __post_init__(self) -> None:
        self.l1 = np.multiply(self.penalised, float(self.penalty.l1))
        self.l2 = np.multiply(self.penalised, float(self.penalty.l2))

    @classmethod
    def of(cls, loss: LogLoss | SoftmaxLoss | Objective) -> Self:
        """The same function as one of the chapters' log losses, with its penalty if it has one."""
        whole = loss if isinstance(loss, Objective) else Objective(loss, NO_PENALTY)
        if not isinstance(data := whole.loss, LogLoss | SoftmaxLoss):
            raise TypeError(f"This takes a LogLoss or a SoftmaxLoss, not {type(data).__name__}.")
        penalised = whole.penalised[: data.X.shape[1]]
        return cls(Dense(data.X), data.likelihood, penalised, whole.penalty)

    @property
    def size(self) -> int:
        """The number of coefficients."""
        classes = len(self.likelihood.own) if isinstance(self.likelihood, Multinomial) else 1
        return classes * len(self.penalised)

    def at(self, theta: Vector) -> Point:
        """The point at theta, or at a less penalised theta with the same probabilities."""
        theta = self.likelihood.cheapest(theta, self.penalty, self.penalised)
        scores, loss, downhill, hessian = self.design.sweep(theta, self.likelihood)
        value = float(loss.sum() if loss.ndim else loss)
        if not self.penalty.strength:
            return Point(theta, scores, loss, value, -downhill, hessian)
        ridge = self.l2 * theta
        kinks = np.vdot(theta, np.copysign(self.l1, theta)) if self.penalty.l1 else 0
        value = value + kinks + np.vdot(theta, ridge) / 2
        return Point(theta, scores, loss, value, ridge - downhill, hessian)

    def hessian(self, point: Point) -> Matrix:
        """The loss's Hessian at the point, for the flattened theta."""
        if point.hessian is not None:
            return point.hessian.copy()
        return self.design.hessian(self.likelihood, point.scores)

    def pulls(self, point: Point) -> Vector:
        """How fast the loss falls as each margin rises."""
        return self.likelihood.loss_and_pulls(point.scores)[1]

    def margins(self, theta: Vector) -> Vector:
        """What theta adds to each margin."""
        return self.likelihood.margins(self.design.product(theta))

    def exact_gradient(self, point: Point) -> Vector:
        """The point's gradient, summed so that large terms which cancel cannot hide a tiny one."""
        pieces = [self.likelihood.gathered(piece) for piece in split(self.pulls(point))]
        return self.l2 * point.theta - self.design.exact_total(pieces)

    def chosen(self, columns: Mask) -> Self:
        """The objective with every other column's weights held at zero."""
        design = self.design.chosen(columns)
        return replace(self, design=design, penalised=self.penalised[columns])

    def every(self, stride: int) -> tuple[Self, float]:
        """The objective of one row in every `stride`, and those rows' share of the weight."""
        assert isinstance(self.design, Chunked)
        likelihood = self.likelihood[::stride]
        share = float(likelihood.weights.sum() / self.likelihood.weights.sum())
        penalty = replace(self.penalty, strength=share * self.penalty.strength)
        design = self.design.every(stride)
        return replace(self, design=design, likelihood=likelihood, penalty=penalty), share
