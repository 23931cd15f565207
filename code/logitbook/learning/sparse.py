"""A sparse matrix in plain NumPy, since the page's Python has no SciPy."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitbook.arrays import Matrix, Vector, as_vector
from logitbook.model import LogLoss
from logitbook.model.checks import checked_labels


@dataclass(frozen=True, eq=False)
class SparseMatrix:
    """Entry k is `values[k]`, in row `rows[k]` and column `columns[k]`. All others are zero."""

    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    values: Vector
    shape: tuple[int, int]

    def __matmul__(self, vector: ArrayLike) -> Vector:
        """X @ vector: each entry times the vector's entry for its column, added up by row."""
        vector = as_vector(vector, self.shape[1], "the vector", one_per="column")
        terms = self.values * vector[self.columns]
        return np.bincount(self.rows, terms, minlength=self.shape[0]).astype(float)

    @property
    def T(self) -> "SparseMatrix":
        """The transpose: the same entries, with their rows and columns swapped."""
        return SparseMatrix(self.columns, self.rows, self.values, self.shape[::-1])

    def __getitem__(self, chosen: Any) -> "SparseMatrix":
        """Some rows, by their numbers, a slice or a mask."""
        order, firsts, sizes = self._by_row
        firsts, sizes = np.atleast_1d(firsts[chosen], sizes[chosen])
        rows = np.repeat(np.arange(len(sizes)), sizes)
        entries = order[np.arange(len(rows)) + (firsts - (sizes.cumsum() - sizes))[rows]]
        shape = len(sizes), self.shape[1]
        return SparseMatrix(rows, self.columns[entries], self.values[entries], shape)

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"<SparseMatrix: {self.shape[0]:,} × {self.shape[1]:,}, {len(self.values):,} stored>"

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise TypeError(
            "A SparseMatrix is not made dense unasked. For its loss, use SparseLogLoss. For fit, "
            "pass X.to_scipy()[:, 1:], or X.toarray()[:, 1:] if it is small."
        )

    def toarray(self) -> Matrix:
        """The ordinary matrix, zeros and all."""
        dense = np.zeros(self.shape)
        np.add.at(dense, (self.rows, self.columns), self.values)
        return dense

    def to_scipy(self) -> Any:
        """The same matrix as SciPy stores it, which `fit` and scikit-learn take."""
        from scipy.sparse import csr_array

        places = self.rows.astype(np.int32), self.columns.astype(np.int32)
        return csr_array((self.values, places), shape=self.shape)

    @cached_property
    def _by_row(self) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
        """The entries in order of row, where each row starts among them, and how many it has."""
        sizes = np.bincount(self.rows, minlength=len(self))
        return np.argsort(self.rows, kind="stable"), sizes.cumsum() - sizes, sizes


class SparseLogLoss(LogLoss):
    """The mean log loss on a SparseMatrix, by LogLoss's own value and gradient."""

    def __init__(self, X: SparseMatrix, y: ArrayLike) -> None:
        self.X: Any = X
        self.y = as_vector(checked_labels(y), len(X), "y", one_per="row of X")

    def hessian(self, theta: ArrayLike) -> NoReturn:
        """Refused: it would be dense, and d x d."""
        self.max_curvature()

    def max_curvature(self) -> NoReturn:
        """Refused, since it needs the Hessian."""
        raise TypeError("A sparse loss has no Hessian. Use lbfgs, or a stochastic optimizer.")
