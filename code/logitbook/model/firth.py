"""Firth's objective: the summed loss, less half the log-determinant of its Hessian."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from logitbook.arrays import Matrix, Vector
from logitbook.model.binary import Binary
from logitbook.model.designs import Dense, Design
from logitbook.model.sigmoid import sigmoid

COSTLY_QR = 5000  # entries


@dataclass(frozen=True, eq=False)
class Firth(Binary):
    """The determinant is that of `columns`, even where a profile lets only some of them move."""

    columns: Matrix
    _last: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    def loss_and_pulls(self, scores: Vector) -> tuple[Vector, Vector]:
        """The pulls are the usual ones, had each row half its leverage more of either label."""
        loss, pulls = super().loss_and_pulls(scores)
        basis, triangle = self._factors(scores)
        half_log_determinant = np.log(np.abs(np.linalg.diagonal(triangle))).sum(axis=-1)
        leverages = np.vecdot(basis, basis)
        return loss - half_log_determinant, pulls + leverages * (pulls / self.weights - 0.5)

    def hessian(self, design: Design, scores: Vector) -> Matrix:
        """A guess that costs O(n d²), and always curves upwards: it holds the leverages still."""
        basis, _ = self._factors(scores)
        return design.gram(self.curvatures(scores) * (1 + np.vecdot(basis, basis) / self.weights))

    def exact_hessian(self, design: Dense, scores: Vector, whole: bool = True) -> Matrix:
        """The second derivatives, at a cost of O(n d³). This objective need not be convex.

        Unless `whole`, it leaves out terms that only add curvature, and costs O(n d²).
        """
        (basis, _), curvatures = self._factors(scores), self.curvatures(scores)
        own = curvatures - np.vecdot(basis, basis) * (1 - 6 * curvatures / self.weights) / 2
        moves = design.X.T * (1 - 2 * sigmoid(scores))
        # How each move changes the information matrix, in coordinates where that is the identity:
        # first its diagonal, and then each column below that.
        changes = moves @ basis**2
        hessian = (design.X.T * own) @ design.X + changes @ changes.T / 2
        for j in range(basis.shape[1] - 1 if whole else 0):
            changes = moves @ (basis[:, j + 1 :] * basis[:, j, None])
            hessian += changes @ changes.T
        return hessian

    def _factors(self, scores: Vector) -> tuple[Matrix, Matrix]:
        """Q and R of the columns, with each row weighted by the root of its curvature."""
        if self._last.get("scores") is not scores:  # A Hessian is asked for where the loss was.
            self._last.update(scores=scores, factors=self._factorise(scores))
        return self._last["factors"]

    def _factorise(self, scores: Vector) -> tuple[Matrix, Matrix]:
        rows = (self.columns.T * np.sqrt(self.curvatures(scores))[..., None, :]).mT
        if self.columns.size > COSTLY_QR:
            # Cholesky is quicker, and as good unless a column nearly repeats the earlier ones.
            with suppress(np.linalg.LinAlgError):
                triangle = np.linalg.cholesky(gram := rows.mT @ rows).mT.astype(float)
                if (np.linalg.diagonal(triangle) ** 2 > 1e-4 * np.linalg.diagonal(gram)).all():
                    return (np.linalg.inv(triangle).mT @ rows.mT).mT, triangle
        return np.linalg.qr(rows)
