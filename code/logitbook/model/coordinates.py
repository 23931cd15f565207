"""The columns that a fit works on: the caller's, centred and perhaps scaled, and the way back."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from logitbook.arrays import EPSILON, Mask, Matrix, Vector, is_constant

# Medians of about this many rows serve as well as those of all.
MEDIAN_ROWS = 200
# A value's last few binary digits are rounding error, but never a noticeable part of the spread.
ROUNDING, MAX_ROUNDING = 16 * EPSILON, 1e-5


@dataclass(frozen=True, eq=False)
class Coordinates:
    """Each column less its centre, times its factor. The ones come first, if there is an intercept.

    `anchor` holds the raw coefficients that give every row a score of 1, and so absorb the shift.
    `rounding_error` is each new column's uncertainty from having been stored far from zero.
    """

    has_intercept: bool
    centres: Vector
    factors: Vector
    anchor: Vector
    constant: Mask
    rounding_error: Vector

    @classmethod
    def of(cls, X: Matrix, intercept: bool, *, penalised: bool = False) -> Self:
        """Coordinates for these features. Under a penalty, only the free intercept may change."""
        few = np.ones((len(sample := X[:: len(X) // MEDIAN_ROWS + 1]), intercept + X.shape[1]))
        few[:, intercept:] = sample
        few.sort(axis=0)
        # One outlier would drag a mean or a deviation so far that the other rows lose their digits.
        low, medians, high = few[len(few) // 4], few[len(few) // 2], few[-1 - len(few) // 4]
        constant, sizes = high - low <= 4 * EPSILON * np.abs(high), (high - low) / 2
        if tied := np.count_nonzero(constant) > intercept:
            constant[intercept:] = is_constant(ends := np.array([X.min(axis=0), X.max(axis=0)]))
        centres, anchor = np.zeros(len(constant)), np.zeros(len(constant))
        if intercept or (not penalised and (constant & (medians != 0)).any()):
            first = 0 if intercept else (constant & (medians != 0)).argmax()
            anchor[first], centres = 1 / medians[first], medians * ~constant
        if penalised:
            # The intercept does another constant column's work at no charge.
            factors = 1.0 - (constant & (anchor == 0) & intercept)
            return cls(intercept, centres, factors, anchor, constant, 0 * centres)
        if tied:  # The quartiles say nothing of such a column's size.
            largest = np.append([1] * intercept, np.abs(ends - centres[intercept:]).max(axis=0))
            sizes = _typical_sizes(np.abs(few - centres), largest)
        else:
            sizes = sizes + np.abs(medians - centres)
        error = np.minimum(ROUNDING * np.abs(centres) / sizes, MAX_ROUNDING)
        return cls(intercept, centres, 1 / sizes, anchor, constant, error)

    def columns(self, X: Matrix) -> Matrix:
        """These rows' features in the new coordinates, with each column in one piece in memory."""
        columns = np.ones((len(X), len(self.centres)), order="F")
        columns[:, self.has_intercept :] = X
        columns -= self.centres
        columns *= self.factors
        return columns

    def to_raw(self, theta: Vector) -> Vector:
        """The caller's coefficients for theta, or for each of its rows."""
        raw = theta * self.factors
        return raw - (raw @ self.centres)[..., None] * self.anchor + 0.0  # 0.0, and never -0.0

    @property
    def matrix(self) -> Matrix:
        """`to_raw` as a matrix."""
        return self.to_raw(np.eye(len(self.centres))).T


def _typical_sizes(sizes: Matrix, largest: Vector) -> Vector:
    """The median of each column's non-zero sizes or, if the sample has none, its largest."""
    middle = len(sizes) - 1 - (sizes > 0).sum(axis=0) // 2
    typical = np.sort(sizes, axis=0)[middle, np.arange(len(largest))]
    return np.where(typical > 0, typical, np.where(largest > 0, largest, 1))
