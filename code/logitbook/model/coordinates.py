"""The columns that a fit works on: the caller's, centred and perhaps scaled, and the way back."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from logitbook.arrays import EPSILON, Mask, Matrix, Vector, is_constant
from logitbook.frames import is_sparse
from logitbook.passes import column_ends
from logitbook.storage import Features, in_memory

# Medians of about this many rows serve as well as those of all.
MEDIAN_ROWS = 200
# Under a penalty they only centre, and with many columns a few rows will do.
MEDIAN_ENTRIES, FEWEST_ROWS = 20_000, 15
# Beyond this many spreads from zero, a column's products lose too many digits to be centred later.
FAR_OFF = 300
# A value's last few binary digits are rounding error, but never a noticeable part of the spread.
ROUNDING, MAX_ROUNDING = 16 * EPSILON, 1e-5


@dataclass(frozen=True, eq=False)
class Coordinates:
    """Each column less its centre, times its factor. The ones come first, if there is an intercept.

    `anchor` holds the raw coefficients that give every row a score of 1, and so absorb the shift.
    `rounding_error` is each new column's uncertainty from having been stored far from zero.
    A `constant` column of zeros is `empty`. `is_far` says whether some centre dwarfs its column's
    spread.
    """

    has_intercept: bool
    centres: Vector
    factors: Vector
    anchor: Vector
    constant: Mask
    empty: Mask
    rounding_error: Vector
    is_far: bool

    @classmethod
    def of(
        cls, X: Features, intercept: bool, *, penalised: bool = False, ends: Matrix | None = None
    ) -> Self:
        """Coordinates for these features. Under a penalty, only the free intercept may change.

        X may be a sample of the rows, if `ends` are the `column_ends` of them all.
        """
        few, seen = _sorted_sample(X, intercept, penalised)
        # One outlier would drag a mean or a deviation so far that the other rows lose their digits.
        low, medians, high = few[len(few) // 4], few[len(few) // 2], few[-1 - len(few) // 4]
        if seen is not None:
            quartiles = np.zeros((3, len(seen)))
            quartiles[:, seen] = low, medians, high
            low, medians, high = quartiles
        constant, sizes = high - low <= 4 * EPSILON * np.abs(high), (high - low) / 2
        spreads = sizes
        if tied := np.count_nonzero(constant) > intercept:
            ends = column_ends(X) if ends is None else ends
            spreads = np.where(constant, np.append([0] * intercept, ends[1] - ends[0]), sizes)
            constant[intercept:] = is_constant(ends)
        empty = constant & (medians == 0)
        centres, anchor = np.zeros(len(constant)), np.zeros(len(constant))
        if intercept or (not penalised and (constant & (medians != 0)).any()):
            first = 0 if intercept else (constant & (medians != 0)).argmax()
            anchor[first], centres = 1 / medians[first], medians * ~constant
        far = np.abs(centres) > FAR_OFF * spreads
        if is_sparse(X):  # Centring would fill in the zeros, so it is for the columns that need it.
            centres = centres * far
        if penalised:
            # The intercept does another constant column's work at no charge.
            factors = 1.0 - (constant & (anchor == 0) & intercept)
            return cls(
                intercept,
                centres,
                factors,
                anchor,
                constant,
                empty,
                0 * centres,
                bool(np.count_nonzero(far)),
            )
        if tied and ends is not None:  # The quartiles say nothing of such a column's size.
            largest = np.append([1] * intercept, np.abs(ends - centres[intercept:]).max(axis=0))
            sizes = _typical_sizes(np.abs(few - centres), largest)
        else:
            sizes = sizes + np.abs(medians - centres)
        error = np.minimum(ROUNDING * np.abs(centres) / sizes, MAX_ROUNDING)
        return cls(
            intercept,
            centres,
            1 / sizes,
            anchor,
            constant,
            empty,
            error,
            bool(np.count_nonzero(far)),
        )

    def columns(self, X: Matrix, order: Literal["C", "F"] = "F") -> Matrix:
        """These rows' features in the new coordinates. Order "F" keeps a column in one piece."""
        columns = np.empty((len(X), len(self.centres)), order=order)
        columns[:, : self.has_intercept] = 1
        np.subtract(X, self.centres[self.has_intercept :], out=columns[:, self.has_intercept :])
        if np.count_nonzero(self.factors - 1):
            columns *= self.factors
        return columns

    def on_features(self, theta: Vector) -> tuple[Vector, Vector]:
        """The weights that theta gives the caller's features, and its score for a row of zeros."""
        weights = theta * self.factors
        base = self.has_intercept * weights[..., 0] - weights @ self.centres
        return weights[..., self.has_intercept :], base[..., None]

    def total(self, raw: Any, mass: Vector) -> Vector:
        """The new columns' total, from the caller's features' and the sum of the rows' amounts."""
        total = mass[..., None] * self._at_zero
        total[..., self.has_intercept :] += raw
        return total * self.factors

    @cached_property
    def _at_zero(self) -> Vector:
        return (np.arange(len(self.centres)) < self.has_intercept) - self.centres

    def to_raw(self, theta: Vector) -> Vector:
        """The caller's coefficients for theta, or for each of its rows."""
        raw = theta * self.factors
        return raw - (raw @ self.centres)[..., None] * self.anchor + 0.0  # 0.0, and never -0.0

    @property
    def matrix(self) -> Matrix:
        """`to_raw` as a matrix."""
        return self.to_raw(np.eye(len(self.centres))).T


def _sorted_sample(X: Features, intercept: bool, penalised: bool) -> tuple[Matrix, Mask | None]:
    """Evenly spaced rows, with each column in order, and which columns, if zeros are left out."""
    rows, seen = MEDIAN_ROWS, None
    if penalised:
        rows = min(max(MEDIAN_ENTRIES // (X.shape[1] or 1), FEWEST_ROWS), rows)
    sample = X[:: X.shape[0] // rows + 1]
    if penalised and is_sparse(X):
        used = np.bincount(sample.indices, minlength=X.shape[1]) > 0
        sample, seen = sample[:, used], np.append(np.ones(+intercept, dtype=bool), used)
    few = np.ones((sample.shape[0], intercept + sample.shape[1]))
    few[:, intercept:] = in_memory(sample)
    few.sort(axis=0)
    return few, seen


def _typical_sizes(sizes: Matrix, largest: Vector) -> Vector:
    """The median of each column's non-zero sizes or, if the sample has none, its largest."""
    middle = len(sizes) - 1 - (sizes > 0).sum(axis=0) // 2
    typical = np.sort(sizes, axis=0)[middle, np.arange(len(largest))]
    return np.where(typical > 0, typical, np.where(largest > 0, largest, 1))
