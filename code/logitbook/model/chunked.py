"""Designs that read the caller's own dense features, and never copy them whole."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from logitbook.arrays import Mask, Matrix, Vector
from logitbook.model.coordinates import Coordinates
from logitbook.model.designs import Dense, Design, Sweep, add_each, swept
from logitbook.passes import PRODUCT_ROWS, Result, Survey, chunks, over_chunks
from logitbook.storage import Features

if TYPE_CHECKING:
    from logitbook.model.scored import Likelihood

# From this size, X is worth reading in chunks for the sake of memory alone.
MANY_ROWS, MANY_ROWS_PER_COLUMN = 50_000, 100
ROUGH_ENTRIES = 2.5e8  # 1 GB of float32
# Up to this many coefficients, a pass over a Dask array costs more than the Hessian does.
HESSIAN_IN_PASS = 2000


@dataclass(frozen=True, eq=False)
class Chunked(Design):
    """Features that are put into the coordinates a chunk of rows at a time."""

    features: Features
    coordinates: Coordinates

    @staticmethod
    def suits(features: Features) -> bool:
        """Whether there are many rows."""
        rows, columns = features.shape
        return rows >= max(MANY_ROWS, MANY_ROWS_PER_COLUMN * columns) and columns > 0

    @property
    def shape(self) -> tuple[int, int]:
        return self.features.shape[0], len(self.coordinates.centres)

    def over(self, function: Callable[..., Result], *per_row: Any, **options: Any) -> Result:
        frame = self.coordinates
        # NumPy is quick along a long axis that is in one piece.
        order: Literal["C", "F"] = "F" if self.shape[1] < 32 else "C"

        def visit(rows: Matrix, *parts: Any) -> Result:
            return function(Dense(frame.columns(rows, order)), *parts)

        return over_chunks(self.features, visit, per_row, **options)

    def every(self, stride: int) -> Design:
        """A sample: one row in every `stride`."""
        return replace(self, features=self.features[::stride])

    def dense(self) -> Dense:
        return Dense(self.coordinates.columns(np.asarray(self.features)))


class CentredLate(Chunked):
    """It is quicker to centre the results than the features, if no centre dwarfs its spread."""

    def product(self, theta: Vector) -> Vector:
        weights, base = self.coordinates.on_features(theta)
        return np.concatenate([weights @ self._read(rows).T for rows in self._chunks], -1) + base

    def total(self, amounts: Vector) -> Vector:
        total = sum(amounts[..., rows] @ self._read(rows) for rows in self._chunks)
        return self.coordinates.total(total, amounts.sum(axis=-1))

    def sweep(self, theta: Vector, likelihood: "Likelihood") -> Sweep:
        weights, base = self.coordinates.on_features(theta)
        scores = np.empty((*theta.shape[:-1], self.shape[0]))
        loss = total = mass = np.zeros(())
        for rows in self._chunks:
            X, part = self._read(rows), likelihood[rows]
            scores[..., rows] = weights @ X.T + base
            more, pulls = part.loss_and_pulls(scores[..., rows])
            amounts = part.gathered(pulls)
            loss, total, mass = loss + more, total + amounts @ X, mass + amounts.sum(axis=-1)
        return scores, loss, self.coordinates.total(total, mass), None

    def chosen(self, columns: Mask) -> Design:
        """A copy, if they are few: to choose them again in every pass would cost more than it."""
        design = super().chosen(columns)
        return design.dense() if design.entries < min(self.entries, ROUGH_ENTRIES) / 2 else design

    def precise(self) -> Design:
        return Chunked(self.features, self.coordinates)

    @property
    def may_copy(self) -> bool:
        """Whether `rough` is allowed. A larger X may be mapped from a file, and not fit."""
        return self.entries < ROUGH_ENTRIES and not self.suits(self.features)

    @cached_property
    def rough(self) -> "Rough":
        """The features in half the bytes. With an intercept, they are centred on their means."""
        features, frame = self.features.astype(np.float32, copy=False), self.coordinates
        if frame.has_intercept:
            means = np.full(len(features), 1 / len(features), np.float32) @ features
            frame = replace(frame, centres=np.append(0.0, means))
        return Rough(features, frame)

    @cached_property
    def _chunks(self) -> list[slice]:
        return chunks(self.features, PRODUCT_ROWS)

    def _read(self, rows: slice) -> Matrix:
        return np.asarray(self.features[rows], dtype=float)


@dataclass(frozen=True, eq=False)
class Rough(Chunked):
    """Features in float32, whose products are good to seven digits and twice as quick, or more."""

    def product(self, theta: Vector) -> Vector:
        weights, base = self.coordinates.on_features(theta)
        return weights.astype(np.float32) @ self.features.T + base

    def total(self, amounts: Vector) -> Vector:
        total = amounts.astype(np.float32) @ self.features
        return self.coordinates.total(total, amounts.sum(axis=-1))

    def sweep(self, theta: Vector, likelihood: "Likelihood") -> Sweep:
        return swept(self, self.product(theta), likelihood)


@dataclass(frozen=True, eq=False)
class Distributed(Chunked):
    """A Dask array. A pass may read a disk or cross a network, so each does all that it can."""

    survey: Survey

    @property
    def entries(self) -> int:
        return 0

    def sweep(self, theta: Vector, likelihood: "Likelihood") -> Sweep:
        if theta.size > HESSIAN_IN_PASS:
            return super().sweep(theta, likelihood)
        # Weights that are all the same are stored once, and need not be sent for every row.
        if same := not likelihood.weights.strides[0] and float(likelihood.weights[0]):
            likelihood = replace(likelihood, weights=np.empty(0))

        def visit(chunk: Dense, part: "Likelihood") -> list[Any]:
            part = replace(part, weights=np.full(len(chunk.X), same)) if same else part
            scores, loss, downhill, _ = chunk.sweep(theta, part)
            return [[scores], loss, downhill, chunk.hessian(part, scores)]

        scores, loss, downhill, hessian = self.over(
            visit, likelihood, combine=add_each, height=PRODUCT_ROWS
        )
        return np.concatenate(scores, axis=-1), loss, downhill, hessian

    def every(self, stride: int) -> Design:
        """The survey's sample, which is in memory."""
        assert stride == self.survey.stride
        return Dense(self.coordinates.columns(self.survey.sample))

    @cached_property
    def column_sizes(self) -> Vector:
        return np.abs(self.coordinates.columns(self.survey.ends)).max(axis=0)
