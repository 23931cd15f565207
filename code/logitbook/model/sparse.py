"""The design of a sparse matrix, whose products take time in step with its non-zeros."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from logitbook.arrays import Mask, Matrix, Vector
from logitbook.model.coordinates import Coordinates
from logitbook.model.designs import Dense, Design, Sweep, swept
from logitbook.passes import Result, column_ends, over_chunks
from logitbook.storage import Features, with_values

if TYPE_CHECKING:
    from logitbook.model.scored import Likelihood

# With more than this share of non-zeros, the methods for dense columns are quicker.
FULL = 0.05


@dataclass(frozen=True, eq=False)
class Sparse(Design):
    """SciPy's compressed rows X, after a column of ones that is not stored, if `has_ones`."""

    X: Features
    has_ones: bool

    @classmethod
    def of(cls, X: Features, frame: Coordinates) -> Self:
        """The features in these coordinates. They are copied only if some value changes."""
        first = +frame.has_intercept
        centres, factors = frame.centres[first:], frame.factors[first:]
        if centres.any():
            X = X - type(X)(np.ones((X.shape[0], 1))) @ type(X)(centres[None])
            X.sort_indices()  # now, before `with_values` shares them
        if ((factors != 1) & ~frame.empty[first:]).any():
            X = with_values(X, X.data * factors[X.indices])
        return cls(X, frame.has_intercept)

    @property
    def shape(self) -> tuple[int, int]:
        return self.X.shape[0], self.has_ones + self.X.shape[1]

    @property
    def entries(self) -> int:
        return self.X.nnz + self.has_ones * self.X.shape[0]

    @property
    def is_thin(self) -> bool:
        return self.entries <= FULL * self.shape[0] * self.shape[1]

    def over(self, function: Callable[..., Result], *per_row: Any, **options: Any) -> Result:
        def visit(rows: Matrix, *parts: Any) -> Result:
            return function(Dense(np.hstack([np.ones((len(rows), +self.has_ones)), rows])), *parts)

        return over_chunks(self.X, visit, per_row, **options)

    def product(self, theta: Vector) -> Vector:
        scores = _times(self.X, theta[..., self.has_ones :])
        if self.has_ones:
            scores += theta[..., :1]
        return scores

    def total(self, amounts: Vector) -> Vector:
        total = _times(self._transposed, amounts)
        if not self.has_ones:
            return total
        return np.concatenate([amounts.sum(axis=-1, keepdims=True), total], axis=-1)

    def squares(self, weights: Vector) -> Vector:
        return self._squared.total(weights)

    def gram(self, weights: Vector) -> Matrix:
        if not self.is_thin:
            return super().gram(weights)
        gram, first = np.empty((self.shape[1],) * 2), +self.has_ones
        weighted = with_values(self.X, self.X.data * np.repeat(weights, np.diff(self.X.indptr)))
        gram[first:, first:] = (self._transposed @ weighted).toarray()
        if self.has_ones:
            gram[0] = gram[:, 0] = self.total(weights)
        return gram

    def kernel(self, weights: Vector) -> Matrix:
        weighted = with_values(self.X, self.X.data * weights[self.has_ones :][self.X.indices])
        return (weighted @ self._transposed).toarray() + self.has_ones * weights[0]

    def hessian(self, likelihood: "Likelihood", scores: Vector) -> Matrix:
        return likelihood.hessian(self, scores)

    def sweep(self, theta: Vector, likelihood: "Likelihood") -> Sweep:
        return swept(self, self.product(theta), likelihood)

    def extents(self, rows: Mask) -> Vector:
        if not rows.any():
            return np.zeros(self.shape[1])
        return (self if rows.all() else Sparse(self.X[rows], self.has_ones)).column_sizes

    @cached_property
    def column_sizes(self) -> Vector:
        return np.append([1.0] * self.has_ones, np.abs(column_ends(self.X)).max(axis=0))

    @cached_property
    def row_sizes(self) -> Vector:
        sizes, used = np.zeros(self.shape[0]), np.diff(self.X.indptr) > 0
        sizes[used] = np.maximum.reduceat(self.unsigned.X.data, self.X.indptr[:-1][used])
        return np.maximum(sizes, self.has_ones)

    @cached_property
    def unsigned(self) -> "Sparse":
        return Sparse(with_values(self.X, np.abs(self.X.data)), self.has_ones)

    def chosen(self, columns: Mask) -> "Sparse":
        return Sparse(self.X[:, columns[self.has_ones :]], self.has_ones and bool(columns[0]))

    @cached_property
    def used(self) -> Mask:
        """The columns that have an entry, and in any case the first."""
        used = np.zeros(self.shape[1], dtype=bool)
        used[0] = used[self.has_ones :][self.X.indices] = True
        return used

    @cached_property
    def _squared(self) -> "Sparse":
        if (self.X.data == 1).all():
            return Sparse(self.X, self.has_ones)
        return Sparse(with_values(self.X, self.X.data**2), self.has_ones)

    @cached_property
    def _transposed(self) -> Features:
        return self.X.T


def _times(X: Features, vectors: Vector) -> Vector:
    """X times each vector along the last axis."""
    if vectors.ndim == 1:
        return X @ vectors
    flat = vectors.reshape(np.prod(vectors.shape[:-1]), -1)
    return np.ascontiguousarray((X @ flat.T).T).reshape(*vectors.shape[:-1], -1)
