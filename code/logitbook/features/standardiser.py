"""Features on a common scale, and parameters converted to and from it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from logitbook.arrays import Matrix, Vector, as_features, as_vector, is_constant
from logitbook.frames import column_names, is_sparse, require_columns
from logitbook.model.checks import checked_weights
from logitbook.passes import column_ends, over_chunks
from logitbook.storage import Features, as_stored, with_values


@dataclass(frozen=True, eq=False)
class Standardiser:
    """The map x -> (x - mean) / scale, for features without the column of ones."""

    mean: Vector
    scale: Vector
    names: tuple[str, ...] = ()

    @classmethod
    def of(cls, X: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """The map that gives each column of X mean 0 and standard deviation 1."""
        names, X = column_names(X), as_stored(X)
        rows = X.shape[0]
        weights = np.ones(rows) if sample_weight is None else checked_weights(sample_weight, rows)
        if not weights.all():
            X, weights = X[weights > 0], weights[weights > 0]
        # A constant column's computed deviation is rounding error, and not always zero.
        constant = is_constant(ends := column_ends(X))
        # Squares overflow or vanish long before the values do. A power of two divides exactly.
        unit = np.ldexp(0.5, np.frexp(np.abs(ends).max(axis=0))[1])
        mean = _moment(X, weights, unit, 0 * unit, 1)
        deviation = np.sqrt(_moment(X, weights, unit, mean, 2))
        return cls(
            np.where(constant, ends[0], mean * unit),
            np.where(constant, 1.0, deviation * unit),
            names,
        )

    def __call__(self, X: ArrayLike) -> Matrix:
        """X in standard units."""
        return (self._checked(X) - self.mean) / self.scale

    def original_units(self, theta: ArrayLike) -> Vector:
        """The parameters that give raw rows the scores that theta gives standardised ones."""
        intercept, weights = self._split(theta)
        weights = weights / self.scale
        return np.append(intercept - weights @ self.mean, weights)

    def standard_units(self, theta: ArrayLike) -> Vector:
        """The parameters that give standardised rows the scores that theta gives raw ones."""
        intercept, weights = self._split(theta)
        return np.append(intercept + weights @ self.mean, weights * self.scale)

    def _checked(self, X: ArrayLike) -> Matrix:
        require_columns(X, self.names)
        X = as_features(X)
        if X.shape[1] != len(self.mean):
            raise ValueError(
                f"X must have the {len(self.mean)} columns that this Standardiser learned from, "
                f"but its shape is {X.shape}."
            )
        return X

    def _split(self, theta: ArrayLike) -> tuple[float, Vector]:
        theta = as_vector(theta, 1 + len(self.mean), "theta", "feature after the intercept's")
        return theta[0], theta[1:]


def _moment(X: Features, weights: Vector, unit: Vector, centre: Vector, power: int) -> Vector:
    """Each column's weighted mean of (x / unit - centre) ** power."""

    def total(rows: Matrix, weights: Vector) -> Vector:
        return (weights[:, None] * (rows / unit - centre) ** power).sum(axis=0)

    if not is_sparse(X):
        return over_chunks(X, total, [weights]) / weights.sum()
    stored = weights @ with_values(X, (X.data / unit[X.indices] - centre[X.indices]) ** power)
    zeros = weights.sum() - weights @ with_values(X, np.ones(X.nnz))
    # A column with no zeros must get none from the rounding of that difference.
    zeros[np.bincount(X.indices, minlength=X.shape[1]) == X.shape[0]] = 0
    return (stored + np.maximum(zeros, 0) * (-centre) ** power) / weights.sum()
