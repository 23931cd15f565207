"""Designs: the products with X that a fit needs, however X is stored.

The rows run along the last axis of scores and amounts, and the columns along the last of theta.
An axis before that is for the classes, or for a stack of separate fits.
"""

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from logitbook.arrays import Mask, Matrix, Vector
from logitbook.passes import PRODUCT_ROWS, Result

if TYPE_CHECKING:
    from logitbook.model.scored import Likelihood

# The scores, the loss, minus its gradient, and its Hessian if that came in the same pass.
Sweep: TypeAlias = tuple[Vector, Vector, Vector, Matrix | None]

# Beyond this many columns, a Hessian costs as much as several steps.
FEW_COLUMNS = 100
COSTLY_QR = 1e8  # rows x columns²


class Design(ABC):
    """A matrix X that can be read some rows at a time.

    Every method here makes a pass with `over`, and combines what `Dense` gives for each chunk. So
    a new kind of design needs only `shape` and `over`, and overrides what it can do more quickly.
    """

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns."""

    @abstractmethod
    def over(self, function: Callable[..., Result], *per_row: Any, **options: Any) -> Result:
        """`passes.over_chunks`, where the function gets each chunk as a `Dense`."""

    @property
    def entries(self) -> int:
        """How many of X's numbers this machine holds."""
        return self.shape[0] * self.shape[1]

    @property
    def is_thin(self) -> bool:
        """Whether so few entries are stored that products cost very little beside a Hessian."""
        return False

    def product(self, theta: Vector) -> Vector:
        """X theta."""
        return np.concatenate(self.over(lambda chunk: [chunk.product(theta)]), axis=-1)

    def total(self, amounts: Vector) -> Vector:
        """X^T amounts."""
        return self.over(Dense.total, amounts)

    def squares(self, weights: Vector) -> Vector:
        """The diagonal of `gram`."""
        return self.over(Dense.squares, weights)

    def gram(self, weights: Vector) -> Matrix:
        """X^T diag(weights) X."""
        return self.over(Dense.gram, weights, height=PRODUCT_ROWS)

    def kernel(self, weights: Vector) -> Matrix:
        """X diag(weights) X^T, which is smaller than `gram` if there are more columns than rows."""
        columns = self.dense().X * np.sqrt(weights)
        return columns @ columns.T

    def hessian(self, likelihood: "Likelihood", scores: Vector) -> Matrix:
        """The loss's Hessian where the scores are these, for the flattened theta."""
        return self.over(Dense.hessian, likelihood, scores, height=PRODUCT_ROWS)

    def sweep(self, theta: Vector, likelihood: "Likelihood") -> Sweep:
        """What a fit needs to know at theta. Each chunk is read once, and used twice."""

        def visit(chunk: Dense, part: "Likelihood") -> list[Any]:
            scores, loss, downhill, _ = chunk.sweep(theta, part)
            return [[scores], loss, downhill]

        scores, loss, downhill = self.over(visit, likelihood, combine=add_each)
        return np.concatenate(scores, axis=-1), loss, downhill, None

    def exact_total(self, pieces: list[Vector]) -> Vector:
        """X^T times the sum of the pieces from `split`, with about twice the usual digits."""

        def totals(chunk: Dense, *pieces: Vector) -> list[Vector]:
            return [piece @ part.T for part in split(chunk.X.T, axis=-1) for piece in pieces]

        return np.apply_along_axis(math.fsum, 0, self.over(totals, *pieces, height=PRODUCT_ROWS))

    def root(self, amounts: Vector) -> Matrix:
        """R with R^T R = gram(amounts²), with twice the digits that forming it would leave."""
        costly = np.count_nonzero(amounts) * self.shape[1] ** 2 > COSTLY_QR
        if costly and (root := self._root_by_gram(amounts)) is not None:
            return root

        def triangle(chunk: Dense, amounts: Vector) -> Matrix:
            columns = chunk.X.T * amounts
            if np.count_nonzero(amounts) < len(amounts) / 2:
                columns = columns[:, amounts != 0]
            return _triangle(columns.T)

        return self.over(triangle, amounts, combine=_triangle, height=8 * self.shape[1])

    def _root_by_gram(self, amounts: Vector) -> Matrix | None:
        """The same root sooner, if in every direction the columns cancel either fully or hardly."""
        gram = self.gram(amounts**2)
        lengths = np.sqrt(gram.diagonal())
        if not (lengths.max() < 1e150 and np.abs(amounts[amounts != 0]).min() > 1e-140):
            return None
        if (tiny := lengths <= 1e-140).any() and self.extents(amounts != 0)[tiny].any():
            return None
        units = np.where(lengths, lengths, 1)
        squares, axes = np.linalg.eigh(gram / units / units[:, None])
        is_strong = squares > 1e-5
        strong, weak, squares = axes.T[is_strong], axes.T[~is_strong], squares[is_strong]
        if len(weak):
            # Rounding in the Gram matrix tilts the weak directions. X itself shows by how much.
            leaks = self.over(partial(_gram_times, weak / units), amounts) / units
            weak = weak - leaks @ strong.T / squares @ strong
            if self.over(partial(_squared_lengths, weak / units), amounts).max() > 1e-26:
                return None
        root = strong * np.sqrt(squares)[:, None]
        return np.vstack([root - root @ weak.T @ weak, 0 * weak]) * lengths

    def extents(self, rows: Mask) -> Vector:
        """Each column's largest size in these rows."""
        if np.count_nonzero(rows) == rows.size:
            return self.column_sizes
        return self.over(_extents, rows, combine=np.maximum)

    @cached_property
    def column_sizes(self) -> Vector:
        """The largest size in each column."""
        return self.over(lambda chunk: np.abs(chunk.X).max(axis=0), combine=np.maximum)

    @cached_property
    def row_sizes(self) -> Vector:
        """The largest size in each row."""
        return np.concatenate(self.over(lambda chunk: [np.abs(chunk.X).max(axis=1)]))

    @cached_property
    def unsigned(self) -> "Design":
        """The sizes of the entries, whose products limit rounding errors."""
        return Changed(self, lambda chunk: chunk.unsigned, self.shape[1])

    def chosen(self, columns: Mask) -> "Design":
        """The design of these columns alone."""
        return Changed(self, lambda chunk: chunk.chosen(columns), int(columns.sum()))

    def precise(self) -> "Design":
        """The same design, without any short cut that costs digits."""
        return self

    def dense(self) -> "Dense":
        """All the rows in memory."""
        return Dense(np.concatenate(self.over(lambda chunk: [chunk.X])))


@dataclass(frozen=True, eq=False)
class Dense(Design):
    """Scores of X theta + offset, for an n x d matrix in memory."""

    X: Matrix
    offset: Vector | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return self.X.shape

    def over(self, function: Callable[..., Result], *per_row: Any, **options: Any) -> Result:
        return function(self, *per_row)

    def product(self, theta: Vector) -> Vector:
        return theta.dot(self.X.T)

    def total(self, amounts: Vector) -> Vector:
        return amounts.dot(self.X)

    def squares(self, weights: Vector) -> Vector:
        return weights.dot(self.X**2)

    def gram(self, weights: Vector) -> Matrix:
        columns = self.X.T * np.sqrt(weights)[..., None, :]
        return columns @ columns.mT

    def hessian(self, likelihood: "Likelihood", scores: Vector) -> Matrix:
        return likelihood.hessian(self, scores)

    def sweep(self, theta: Vector, likelihood: "Likelihood") -> Sweep:
        scores = self.product(theta) if self.offset is None else self.product(theta) + self.offset
        return swept(self, scores, likelihood)

    @cached_property
    def unsigned(self) -> "Dense":
        return Dense(np.abs(self.X))

    def chosen(self, columns: Mask) -> "Dense":
        return replace(self, X=self.X[:, columns])

    def dense(self) -> "Dense":
        return self


@dataclass(frozen=True, eq=False)
class Changed(Design):
    """Another design, with a change that is made to each chunk as it is read."""

    design: Design
    change: Callable[[Dense], Dense]
    columns: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.design.shape[0], self.columns

    @property
    def entries(self) -> int:
        return min(self.design.entries, super().entries)

    def over(self, function: Callable[..., Result], *per_row: Any, **options: Any) -> Result:
        change = self.change
        return self.design.over(
            lambda chunk, *parts: function(change(chunk), *parts), *per_row, **options
        )


def swept(design: Design, scores: Vector, likelihood: "Likelihood") -> Sweep:
    """The sweep of a design whose scores have been found all at once."""
    loss, pulls = likelihood.loss_and_pulls(scores)
    return scores, loss, design.total(likelihood.gathered(pulls)), None


def add_each(first: list[Any], second: list[Any]) -> list[Any]:
    """The sums of two chunks' several results. Lists among them are joined."""
    return list(map(operator.add, first, second))


def _triangle(*matrices: Matrix) -> Matrix:
    """R of the QR of all these rows."""
    return np.asarray(np.linalg.qr(np.vstack(matrices) if matrices[1:] else matrices[0], mode="r"))


def _extents(chunk: Dense, rows: Mask) -> Vector:
    return np.abs(chunk.X[rows]).max(axis=0, initial=0)


def _gram_times(directions: Matrix, chunk: Dense, amounts: Vector) -> Matrix:
    return chunk.total(chunk.product(directions) * amounts**2)


def _squared_lengths(directions: Matrix, chunk: Dense, amounts: Vector) -> Vector:
    return ((chunk.product(directions) * amounts) ** 2).sum(axis=-1)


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
