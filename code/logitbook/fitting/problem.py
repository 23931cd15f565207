"""A caller's table, checked once for every kind of fit."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitbook.arrays import Vector, is_whole
from logitbook.fitting.columns import Columns
from logitbook.fitting.fitted import WeightKind, default_names
from logitbook.fitting.labels import Labels
from logitbook.fitting.memory import require_room_for_copy, require_room_for_vectors
from logitbook.frames import column_names, roundings
from logitbook.model import L1, Penalty, one_hot
from logitbook.model.binary import Binary
from logitbook.model.checks import checked_weights
from logitbook.model.multinomial import Multinomial
from logitbook.model.scored import Likelihood, ScoredObjective
from logitbook.storage import as_stored, gathered, in_memory


@dataclass(frozen=True, eq=False)
class Problem(Columns):
    """The rows that count, with their `labels`, and `counts` that are all positive.

    The rows that are not `kept` had a sample weight of zero.
    """

    terms: tuple[str, ...]
    labels: Labels
    counts: Vector
    weight_kind: WeightKind

    @classmethod
    def of(
        cls,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        positive: object = None,
        intercept: bool = True,
        *,
        weight_kind: WeightKind | None = None,
        many: bool = False,
    ) -> Self:
        """The problem that these arguments of `fit` pose. `many` allows more than two classes."""
        features, intercept = as_stored(X), bool(intercept)
        rows, columns = features.shape
        y, sample_weight = gathered(X, y, sample_weight)
        if weight_kind not in (None, "counts", "sampling"):
            raise ValueError(f'weight_kind must be "counts" or "sampling", not {weight_kind!r}.')
        if not (columns or intercept):
            raise ValueError("There is nothing to fit: X has no columns, and intercept is False.")
        if sample_weight is None:
            counts = np.broadcast_to(1.0, rows) if rows > 10_000 else np.ones(rows)
        else:
            counts = checked_weights(sample_weight, rows)
            weight_kind = weight_kind or ("counts" if is_whole(counts) else "sampling")
        labels = Labels.of(y, rows, positive, kept := counts > 0)
        if not many:
            labels.require_two()
        require_room_for_vectors(rows, columns, len(labels.classes))
        terms = ("intercept",) * intercept + (column_names(X) or default_names(columns))
        if not kept.all():
            features, counts = features[kept], counts[kept]
        kind = weight_kind or "counts"
        return cls(features, intercept, roundings(X, columns), kept, terms, labels, counts, kind)

    def part(self, rows: NDArray[np.intp]) -> Self:
        """The problem that some of these rows pose. Its classes stay the same."""
        return replace(
            self,
            features=self.features[rows],
            labels=replace(self.labels, codes=self.labels.codes[rows]),
            counts=self.counts[rows],
            kept=np.ones(len(rows), dtype=bool),
        )

    def dense(self) -> Self:
        """The same problem with an ordinary array of features, for the methods that need one."""
        require_room_for_copy(*self.features.shape)
        return replace(self, features=in_memory(self.features))

    @cached_property
    def rows(self) -> float:
        """How many cases the rows stand for."""
        return float(self.counts.sum())

    @cached_property
    def likelihood(self) -> Likelihood:
        """The mean loss, as a function of the scores."""
        labels, counts = self.labels, self.counts
        if counts.strides[0]:
            shares = counts / self.rows
        else:  # Equal counts of many rows are stored once, and so are their shares.
            shares = np.broadcast_to(1 / self.rows, len(counts))
        if labels.many:
            return Multinomial(one_hot(labels.codes, len(labels.classes)).T, shares)
        signs = 2 * labels.is_positive.view(np.int8) - 1
        return Binary(signs if len(signs) >= 50_000 else signs.astype(float), shares)

    def objective(self, penalty: Penalty | None = None) -> ScoredObjective:
        """The mean loss plus the penalty, in the coordinates for that penalty."""
        design = self.design(penalty, self.labels.many)
        if penalty and penalty.strength:
            penalised = np.arange(len(self.terms)) >= self.has_intercept
            return ScoredObjective(design, self.likelihood, penalised, penalty)
        return ScoredObjective(design, self.likelihood, np.zeros(len(self.terms), dtype=bool))

    @cached_property
    def intercept_only(self) -> Vector:
        """The best theta whose weights are all zero."""
        scores = self.likelihood.common_scores()
        theta = np.zeros((*scores.shape, len(self.terms)))
        theta[..., 0] = scores * self.has_intercept
        return theta

    @cached_property
    def zeroing_slope(self) -> float:
        """The loss's steepest slope along a weight, at the fit of the intercept alone."""
        slopes = self.objective(L1(1)).at(self.intercept_only).gradient[..., self.has_intercept :]
        return float(np.abs(slopes).max(initial=0))
