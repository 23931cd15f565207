"""The likelihood of K classes, with the methods of `Binary`.

Theta is K x d, and scores are K x n. A row has a margin against each class: the score of its own
class less that one's. Adding one vector to every class's coefficients changes no margin.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

import numpy as np
from numpy.typing import NDArray

from logitbook.arrays import Mask, Matrix, Vector
from logitbook.model.designs import Design
from logitbook.model.penalties import Penalty
from logitbook.model.softmax import log_softmax, softmax


@dataclass(frozen=True, eq=False)
class Multinomial:
    """`own` is K x n, and marks each row's class. `weights` multiply the losses."""

    own: Mask
    weights: Vector
    rival_sign: int = -1

    def loss_and_pulls(self, scores: Matrix) -> tuple[Vector, Matrix]:
        """The weighted sum of -log p(own class), and the weighted probability of each rival."""
        logs = log_softmax(scores.T).T
        losses = -(logs * self.own).sum(axis=0)
        return np.vecdot(self.weights, losses), self.weights * np.exp(logs) * self.rivals

    def curvatures(self, scores: Matrix) -> Matrix:
        """Each row's weight times p (1 - p), for each class."""
        P = softmax(scores.T).T
        return self.weights * P * (1 - P)

    def curving(self, scores: Matrix) -> Callable[[Matrix], Matrix]:
        """How the loss's slopes change when the scores move: by diag(p) - p p^T in each row."""
        P = softmax(scores.T).T
        weighted, likeliest = (
            self.weights * P,
            P.argmax(axis=0) * P.shape[1] + np.arange(P.shape[1]),
        )

        def change(moves: Matrix) -> Matrix:
            # Measure from the likeliest class, or rounding would swamp a row whose p is nearly 1.
            moves = moves - moves.reshape(*moves.shape[:-2], 1, -1).take(likeliest, axis=-1)
            moves -= np.einsum("cn,...cn->...n", P, moves)[..., None, :]
            moves *= weighted
            return moves

        return change

    def hessian(self, design: Design, scores: Matrix) -> Matrix:
        """K x K blocks: -X^T diag(p_a p_b) X for classes a and b, and each row sums to zero."""
        P = softmax(scores.T).T
        blocks = np.zeros((len(P), design.shape[1]) * 2)
        for a, b in combinations(range(len(P)), 2):
            block = design.gram(self.weights * P[a] * P[b])
            blocks[a, :, b] = blocks[b, :, a] = -block
            blocks[a, :, a] += block
            blocks[b, :, b] += block
        return blocks.reshape(len(P) * design.shape[1], -1)

    def hessian_root(self, design: Design, scores: Matrix) -> Matrix:
        """R with R^T R the Hessian."""
        P = softmax(scores.T).T
        return self._root(design, lambda a, b: np.sqrt(self.weights * P[a] * P[b]))

    def margins(self, scores: Matrix) -> Matrix:
        return (scores * self.own).sum(axis=-2, keepdims=True) + self.rival_sign * scores

    def gathered(self, amounts: Matrix) -> Matrix:
        """The transpose of `margins`. It turns the pulls into minus the loss's slopes."""
        return self.own * amounts.sum(axis=0) + self.rival_sign * amounts

    def margin_root(self, design: Design, amounts: Matrix) -> Matrix:
        """R with |R theta| = |amounts * margins|, for any theta."""
        return self._root(design, lambda a, b: self.own[a] * amounts[b] + self.own[b] * amounts[a])

    def _root(self, design: Design, amounts: Callable[[int, int], Vector]) -> Matrix:
        """By QR, first within each two classes, whose margins all touch the same entries."""
        eye = np.eye(len(self.own))
        stack = np.zeros((len(eye) * design.shape[1],) * 2)
        for a in range(1, len(eye)):
            pairs = [np.kron(eye[a] - eye[b], design.root(amounts(a, b))) for b in range(a)]
            stack = np.vstack([stack, *pairs])
            if len(stack) > 4 * stack.shape[1] or a == len(eye) - 1:
                stack = np.asarray(np.linalg.qr(stack, mode="r"))
        return stack

    @property
    def rivals(self) -> Mask:
        """Which margins compare a row's class with another."""
        return ~self.own

    def unsigned(self) -> Self:
        """The same, but that `margins` and `gathered` let nothing cancel."""
        return replace(self, rival_sign=1)

    def largest_move(self, before: Matrix, after: Matrix) -> float:
        """A t such that no row's curvature has fallen by more than a factor of exp(t)."""
        return float(np.ptp(after - before, axis=0).max())

    def common_scores(self) -> Vector:
        """The best scores for all the rows to share: the logarithms of the classes' shares."""
        return np.log(self.own @ self.weights)

    def cheapest(self, theta: Matrix, penalty: Penalty, penalised: Mask) -> Matrix:
        """Of all the thetas with these margins, the least penalised.

        A column is shifted by its median under L1, and by its mean under L2 or if it is the
        intercept's. Without a penalty, the first class is the reference.
        """
        if not penalty.strength:
            return theta - theta[0]
        mean = theta.mean(axis=0)
        if not penalty.l1:
            return theta - mean
        candidates = theta
        if penalty.l2:
            # Between two weights the penalty is a parabola. These are the parabolas' minima.
            offsets = penalty.l1 / penalty.l2 * np.linspace(1, -1, len(theta) + 1)
            candidates = np.vstack([theta, mean + offsets[:, None]])
        ordered = np.sort(candidates, axis=0)
        low, high = ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]
        # Under L1 with an even K, every shift from low to high costs the same. Either leaves a 0.
        more_zeros = (theta == high).sum(axis=0) > (theta == low).sum(axis=0)
        return theta - np.where(penalised, np.where(more_zeros, high, low), mean)

    def identified(self, theta: Matrix, penalised: Mask) -> Mask:
        """The entries of theta that the margins or the penalty decide, given the first class's."""
        return (np.arange(len(theta))[:, None] > 0) | penalised

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> Self:
        """The likelihood of these rows alone."""
        return replace(self, own=self.own[:, rows], weights=self.weights[rows])
