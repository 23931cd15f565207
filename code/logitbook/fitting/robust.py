"""The sandwich covariance, H⁻¹ (Σ s sᵀ) H⁻¹, where s is the slope of one independent unit.

The usual covariance, H⁻¹, takes each case for an independent draw from the model. The sandwich
measures how much the units' slopes really vary. A unit is a cluster of rows, or else one row.

Here H is the summed loss's Hessian, and everything is in coordinates where that is the identity.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from logitbook.arrays import Matrix, Vector
from logitbook.fitting.fitted import Model, Sandwich
from logitbook.fitting.problem import Problem
from logitbook.frames import is_dask
from logitbook.model.scored import Likelihood
from logitbook.passes import blocks
from logitbook.storage import in_memory

MANY_UNITS = 100
MAX_POWERS = 100
BLOCK_CELLS = 200_000


def with_sandwich(
    model: Model, problem: Problem, clusters: NDArray[np.intp] | None = None
) -> Model:
    """The unpenalised fit of this problem, with robust standard errors."""
    root = model.inverse_information_root
    assert root is not None
    units, share, square = 0.0, np.zeros(len(root)), np.zeros(len(root))
    filling = np.zeros((root.shape[1],) * 2)
    # A power of two for each coefficient keeps the squares of its variance within range.
    scaled = np.ldexp(root, -np.frexp(np.abs(root).max(axis=1, keepdims=True))[1])
    for block in _blocks(model, problem, clusters):
        shares = block.variance_shares(scaled)
        share, square = share + block.copies @ shares, square + block.copies @ shares**2
        units, filling = units + block.copies.sum(), filling + block.spread(block.slopes())
    # If a few units supply most of a coefficient's variance, the others hardly count for it.
    effective = np.divide(share**2, square, out=np.full(len(root), units), where=square > 0)

    if effective.min() >= MANY_UNITS:
        cases = len(problem.counts) if problem.weight_kind == "sampling" else model.rows
        filling *= units / (units - 1) * (cases - 1) / (cases - len(filling))
        degrees = np.full(len(root), units - 1)
    else:
        filling = np.zeros_like(filling)
        for block in _blocks(model, problem, clusters):
            filling += block.spread(block.unshrunk_slopes())
        degrees = np.where(effective > 2 - 1e-9, effective - 1, np.nan)
    sizes, axes = np.linalg.eigh(filling)
    sandwich = Sandwich(
        root @ (axes * np.sqrt(np.maximum(sizes, 0))),
        degrees.reshape(model.theta.shape),
        None if clusters is None else int(units),
    )
    return replace(model, sandwich=sandwich)


@dataclass(frozen=True, eq=False)
class Block:
    """The rows of some whole units. Each unit begins at one of `starts`, and has `copies`.

    `moves` says how the rows' scores depend on each coordinate, which is its first axis.
    """

    likelihood: Likelihood
    scores: Vector
    moves: NDArray[np.float64]
    starts: NDArray[np.intp]
    copies: Vector

    def slopes(self) -> Matrix:
        """Each unit's gradient."""
        pulls = self.likelihood.loss_and_pulls(self.scores)[1]
        return self._by_unit(-self.moves * self.likelihood.gathered(pulls))

    def spread(self, slopes: Matrix) -> Matrix:
        """Σ s sᵀ."""
        return (slopes.T * self.copies) @ slopes

    def unshrunk_slopes(self) -> Matrix:
        """(I - B)^(-1/2) s for each unit, where B is its own part of H.

        The fit leans towards each unit, and so shrinks its slope. This undoes that: it is Bell and
        McCaffrey's correction, known as CR2, summed as a binomial series in B.
        """
        total = term = self.slopes()
        sizes = np.diff(self.starts, append=self.moves.shape[-1])
        curving = self.likelihood.curving(self.scores)
        for k in range(1, MAX_POWERS):
            changes = np.einsum("c...r,cr->...r", self.moves, np.repeat(term.T, sizes, axis=1))
            term = (1 - 0.5 / k) * self._by_unit(self.moves * curving(changes))
            total = total + term
            if np.abs(term).max() <= 1e-9 * np.abs(total).max():
                break
        return total

    def variance_shares(self, root: Matrix) -> Matrix:
        """Each unit's part in the usual variance of each coefficient."""
        changes = np.tensordot(root, self.moves, axes=1)
        return self._by_unit(changes * self.likelihood.curving(self.scores)(changes))

    def _by_unit(self, parts: NDArray[np.float64]) -> Matrix:
        """Sum over each unit's rows, and over the classes if there are many."""
        rows = parts.sum(axis=1) if parts.ndim > 2 else parts
        whole = rows.shape[1] == len(self.starts)
        return (rows if whole else np.add.reduceat(rows, self.starts, axis=1)).T


def _blocks(model: Model, problem: Problem, clusters: NDArray[np.intp] | None) -> Iterator[Block]:
    """The problem's units, a few at a time, so that X is never copied whole."""
    if is_dask(problem.features):  # Fetch each block once. Only `fit` has one, and no clusters.
        for block in blocks(problem.features):
            if (numbers := np.arange(block.start, block.stop)).size:
                yield from _blocks(model, problem.part(numbers).dense(), None)
        return
    root, rows = model.inverse_information_root, len(problem.counts)
    assert root is not None
    axes = root.T.reshape(-1, *model.theta.shape)
    order = np.arange(rows) if clusters is None else np.argsort(clusters, kind="stable")
    starts = order if clusters is None else np.flatnonzero(np.diff(clusters[order], prepend=-1))
    stride = 1 + BLOCK_CELLS // axes[..., 0].size
    cuts = np.flatnonzero(np.diff(starts // stride, prepend=-1))
    # A count stands for that many separate cases, unless a cluster ties them together.
    separate = clusters is None and problem.weight_kind == "counts"
    for first, last in pairwise([*cuts.tolist(), len(starts)]):
        chosen = order[starts[first] : starts[last] if last < len(starts) else rows]
        X, counts = in_memory(problem.features[chosen]), problem.counts[chosen]
        weights = np.ones(len(X)) if separate else counts
        yield Block(
            likelihood=replace(problem.likelihood[chosen], weights=weights),
            scores=model.scores(X).T,
            moves=axes[..., model.has_intercept :] @ X.T + model.has_intercept * axes[..., :1],
            starts=starts[first:last] - starts[first],
            copies=counts if separate else np.ones(last - first),
        )
