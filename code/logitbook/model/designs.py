"""Designs: the products with X that a fit needs, however X is stored.

The rows run along the last axis of scores and amounts, and the columns along the last of theta.
An axis before that is for the classes, or for a stack of separate fits.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np

from logitbook.arrays import Mask, Matrix, Vector
from logitbook.model.coordinates import Coordinates

# From some rows' scores, and which rows they are, to their loss and the pull on each score.
RowLoss: TypeAlias = Callable[[Vector, slice], tuple[Vector, Vector]]

EVERY_ROW = slice(None)
CHUNK_ENTRIES = 100_000  # 800 kB, which stays in the processor's cache
COSTLY_QR = 1e8  # rows x columns²


@dataclass(frozen=True, eq=False)
class Dense:
    """Scores of X theta + offset, for an n x d matrix in memory."""

    X: Matrix
    offset: Vector | None = None

    def product(self, theta: Vector) -> Vector:
        """X theta."""
        return theta.dot(self.X.T)

    def total(self, amounts: Vector) -> Vector:
        """X^T amounts."""
        return amounts.dot(self.X)

    def exact_total(self, pieces: list[Vector]) -> Vector:
        """X^T times the sum of the pieces from `split`, with about twice the usual digits."""
        totals = [piece @ part.T for part in split(self.X.T, axis=-1) for piece in pieces]
        return np.apply_along_axis(math.fsum, 0, totals)

    def sweep(self, theta: Vector, row_loss: RowLoss) -> tuple[Vector, Vector, Vector]:
        """The scores, the loss, and the total pull on theta, which is minus the gradient."""
        scores = self.product(theta) if self.offset is None else self.product(theta) + self.offset
        loss, pulls = row_loss(scores, EVERY_ROW)
        return scores, loss, self.total(pulls)

    def gram(self, weights: Vector) -> Matrix:
        """X^T diag(weights) X."""
        columns = self.X.T * np.sqrt(weights)[..., None, :]
        return columns @ columns.mT

    def root(self, amounts: Vector) -> Matrix:
        """R with R^T R = gram(amounts²), with twice the digits that forming it would leave."""
        columns = self.X.T * amounts
        if np.count_nonzero(amounts) < len(amounts) / 2:
            columns = columns[:, amounts != 0]
        if columns.size * len(columns) > COSTLY_QR and (root := _root_by_gram(columns)) is not None:
            return root
        return np.asarray(np.linalg.qr(columns.T, mode="r"))

    def extents(self, rows: Mask) -> Vector:
        """Each column's largest size in these rows."""
        if np.count_nonzero(rows) == rows.size:
            return self.column_sizes
        return np.abs(self.X[rows]).max(axis=0, initial=0)

    @cached_property
    def column_sizes(self) -> Vector:
        """The largest size in each column."""
        return np.abs(self.X).max(axis=0)

    @cached_property
    def row_sizes(self) -> Vector:
        """The largest size in each row."""
        return self.unsigned.X.max(axis=1)

    @cached_property
    def unsigned(self) -> "Dense":
        """The sizes of the entries, whose products limit rounding errors."""
        return Dense(np.abs(self.X))

    def chosen(self, columns: Mask) -> Self:
        """The design of these columns alone."""
        return replace(self, X=self.X[:, columns])

    def dense(self) -> "Dense":
        return self


@dataclass(frozen=True, eq=False)
class Chunked:
    """The caller's own features, read a chunk of rows at a time and never copied whole."""

    features: Matrix
    coordinates: Coordinates

    def sweep(self, theta: Vector, row_loss: RowLoss) -> tuple[Vector, Vector, Vector]:
        """As for `Dense`. Each chunk is read once, and used twice."""
        frame, intercept = self.coordinates, self.coordinates.has_intercept
        # It is quicker to centre the results, unless a centre dwarfs its column's spread.
        early = frame.centres[intercept:] if self._is_far else None
        late = frame.centres * (not self._is_far)
        weights = theta * frame.factors
        base = intercept * weights[0] - late @ weights
        scores, loss = np.empty(len(self.features)), np.zeros(())
        total, mass = np.zeros(self.features.shape[1]), 0.0
        for rows in self._chunks():
            X = self.features[rows] if early is None else self.features[rows] - early
            scores[rows] = X @ weights[intercept:] + base
            part, pulls = row_loss(scores[rows], rows)
            loss, total, mass = loss + part, total + pulls @ X, mass + pulls.sum()
        return scores, loss, (np.append([mass] * intercept, total) - mass * late) * frame.factors

    @cached_property
    def _is_far(self) -> bool:
        few = self.features[:: len(self.features) // 100 + 1]
        centres = self.coordinates.centres[self.coordinates.has_intercept :]
        return bool((np.abs(centres) > 1000 * np.abs(few - centres).max(axis=0)).any())

    def extents(self, rows: Mask) -> Vector:
        """Each column's largest size in these rows."""
        return np.max([block.extents(rows[chunk]) for chunk, block in self.blocks()], axis=0)

    def every(self, stride: int) -> Self:
        """A sample: one row in every `stride`."""
        return replace(self, features=self.features[::stride])

    def blocks(self) -> Iterator[tuple[slice, Dense]]:
        """The rows, as many at a time as may be in memory together."""
        for rows in self._chunks():
            yield rows, Dense(self.coordinates.columns(self.features[rows]))

    def dense(self) -> Dense:
        """A copy of all the rows."""
        return Dense(self.coordinates.columns(self.features))

    def _chunks(self) -> Iterator[slice]:
        size = max(CHUNK_ENTRIES // len(self.coordinates.centres), 500)
        return (slice(start, start + size) for start in range(0, len(self.features), size))


Design: TypeAlias = Dense | Chunked


def _root_by_gram(columns: Matrix) -> Matrix | None:
    """The same root sooner, if in every direction the columns cancel either fully or hardly."""
    gram = columns @ columns.T
    lengths = np.sqrt(gram.diagonal())
    if not (lengths.max() < 1e150 and (lengths[columns.any(axis=1)] > 1e-140).all()):
        return None
    units = np.where(lengths, lengths, 1)
    squares, axes = np.linalg.eigh(gram / units / units[:, None])
    strong = squares > 1e-5
    if np.linalg.norm(axes[:, ~strong].T / units @ columns, axis=1).max(initial=0) > 1e-13:
        return None
    return (axes * np.sqrt(np.where(strong, squares, 0))).T * lengths


def split(values: Matrix, axis: int | None = None) -> Iterator[Matrix]:
    """Pieces that add up to the values. All but the last are small whole multiples of a unit.

    So the sum of n products of two such pieces fits in a float, and is not rounded at all.
    """
    bits = (48 - values.shape[-1].bit_length()) // 2
    for _ in range(3):
        exponents = np.frexp(np.abs(values).max(axis=axis, keepdims=True))[1] - bits
        yield (piece := np.ldexp(np.rint(np.ldexp(values, -exponents)), exponents))
        values = values - piece
    yield values
