"""The likelihood of two classes, as a function of the rows' scores.

A row's margin is its score, with the sign that is right for its class. Its pull is how fast its
loss falls as that margin rises. Every likelihood that `fit` can use has these methods.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from logitbook.arrays import Mask, Matrix, Vector
from logitbook.model.designs import Design
from logitbook.model.penalties import Penalty

# Beyond this margin, a row's pull and curvature round to zero.
FAR = 750


@dataclass(frozen=True, eq=False)
class Binary:
    """`signs` is 1 for a positive row and -1 for a negative one. `weights` multiply the losses."""

    signs: NDArray[Any]
    weights: Vector

    def loss_and_pulls(self, scores: Vector) -> tuple[Vector, Vector]:
        """The weighted sum of log(1 + exp(-margin)), and each weight times sigmoid(-margin)."""
        margins = self.margins(scores)
        # One exponential serves both formulas, and it cannot overflow.
        tails = np.exp(-abs(margins))
        losses = np.log1p(tails) - np.minimum(margins, 0)
        misfits = np.maximum(tails, margins < 0) / (1 + tails)
        return np.vecdot(self.weights, losses), self.weights * misfits

    def curvatures(self, scores: Vector) -> Vector:
        """Each row's weight times p (1 - p)."""
        tails = np.exp(-abs(scores))
        return self.weights * tails / (1 + tails) ** 2

    def curving(self, scores: Vector) -> Callable[[Vector], Vector]:
        """How the loss's slopes change when the scores move."""
        curvatures = self.curvatures(scores)
        return lambda moves: curvatures * moves

    def hessian(self, design: Design, scores: Vector) -> Matrix:
        """X^T diag(curvatures) X."""
        return design.gram(self.curvatures(scores))

    def hessian_root(self, design: Design, scores: Vector) -> Matrix:
        """R with R^T R the Hessian."""
        return design.root(np.sqrt(self.curvatures(scores)))

    def margins(self, scores: Vector) -> Vector:
        return self.signs * scores

    def gathered(self, amounts: Vector) -> Vector:
        """The transpose of `margins`. It turns the pulls into minus the loss's slopes."""
        return self.signs * amounts

    def margin_root(self, design: Design, amounts: Vector) -> Matrix:
        """R with |R theta| = |amounts * margins|, for any theta."""
        return design.root(amounts)

    @property
    def rivals(self) -> Mask:
        """Which margins compare a row's class with another: all of them."""
        return self.signs != 0

    def unsigned(self) -> Self:
        """The same, but that `margins` and `gathered` let nothing cancel."""
        return replace(self, signs=np.abs(self.signs))

    def largest_move(self, before: Vector, after: Vector) -> float:
        """A t such that no row's curvature has fallen by more than a factor of exp(t)."""
        moves = after - before
        if abs(before.flat[row := np.abs(moves, out=moves).argmax()]) < FAR:
            return float(moves.flat[row])
        # A row that is far on its own side, and stays on it, has no curvature to lose.
        near = (self.margins(before) < FAR) | (self.margins(after) < 0)
        return float(moves.max(where=near, initial=0))

    def common_scores(self) -> Vector:
        """The best score for all the rows to share: the log-odds of the classes."""
        return np.log(
            self.weights.sum(where=self.signs > 0) / self.weights.sum(where=self.signs < 0)
        )

    def cheapest(self, theta: Vector, penalty: Penalty, penalised: Mask) -> Vector:
        """Of all the thetas with these margins, the least penalised. There is no other."""
        return theta

    def identified(self, theta: Vector, penalised: Mask) -> Mask:
        """The entries of theta that the margins or the penalty decide: all of them."""
        return np.ones(theta.shape[-1], dtype=bool)

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> Self:
        """The likelihood of these rows alone."""
        return replace(self, signs=self.signs[rows], weights=self.weights[rows])
