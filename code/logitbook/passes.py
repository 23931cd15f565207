"""Passes over the rows of X, a chunk at a time, however it is stored."""

import operator
import warnings
from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from logitbook.arrays import (
    Mask,
    Matrix,
    is_finite,
    not_finite,
)
from logitbook.frames import (
    is_dask,
    is_sparse,
)
from logitbook.storage import Features

RowNumbers: TypeAlias = range | NDArray[np.intp]
Result = TypeVar("Result")

CHUNK_ENTRIES = 100_000  # 800 kB, which stays in the processor's cache
# A chunk has at least so many rows, or so many if it is to be multiplied by a matrix.
CHUNK_ROWS, PRODUCT_ROWS = 16, 500
SURVEY_ENTRIES = 2_000_000


def over_chunks(
    X: Features,
    function: Callable[..., Result],
    per_row: Sequence[Any] = (),
    combine: Callable[[Result, Result], Result] = operator.add,
    height: int = CHUNK_ROWS,
) -> Result:
    """One pass: function(some rows of X, their part of each of `per_row`), combined in order.

    The function gets a NumPy array of at least `height` rows, unless too few are left. Dask runs it
    where the rows are, so it must not refer to X.
    """
    if is_dask(X):
        return _over_blocks(
            X,
            partial(_quietly, function=function, combine=combine, height=height),
            per_row,
            combine,
        )
    results = (
        function(X[rows].toarray() if is_sparse(X) else X[rows], *_parts(per_row, rows))
        for rows in chunks(X, height)
    )
    return reduce(combine, results)


def chunks(X: Features, height: int = CHUNK_ROWS) -> list[slice]:
    """The rows, as many at a time as suit the processor's cache."""
    height = max(CHUNK_ENTRIES // (X.shape[1] + 1), height)
    return [slice(start, start + height) for start in range(0, X.shape[0], height)]


def blocks(X: Features) -> list[slice]:
    """The rows of each block of a Dask array."""
    return [slice(*ends) for ends in pairwise(np.cumsum([0, *X.chunks[0]]).tolist())]


def _parts(per_row: Sequence[Any], rows: slice) -> list[Any]:
    """These rows of each likelihood or range, and of each array along its last axis."""
    return [each[(..., rows) if isinstance(each, np.ndarray) else rows] for each in per_row]


def _quietly(X: Matrix, **arguments: Any) -> Any:
    """`over_chunks` on a worker, which does not know that the caller expects overflows."""
    with np.errstate(all="ignore"):
        return over_chunks(X, **arguments)


def _over_blocks(
    X: Features, function: Callable[..., Any], per_row: Sequence[Any], combine: Callable[..., Any]
) -> Any:
    from uuid import uuid4

    from dask.array.core import Array
    from dask.delayed import delayed
    from dask.highlevelgraph import HighLevelGraph

    # As the blocks of an array, each task is fused with its reading, and no rows are sent anywhere.
    name = f"logitbook-pass-{uuid4().hex}"
    work = [
        (partial(function, per_row=_parts(per_row, rows)), (X.name, number, 0))
        for number, rows in enumerate(blocks(X))
        if rows.stop > rows.start
    ]
    graph = HighLevelGraph.from_collections(name, {(name, k): w for k, w in enumerate(work)}, [X])
    tasks = list(Array(graph, name, ((1,) * len(work),), dtype=object).to_delayed())
    while len(tasks) > 1:  # In a tree, so that no worker holds all the results at once.
        groups = (tasks[first : first + 8] for first in range(0, len(tasks), 8))
        tasks = [delayed(partial(reduce, combine))(group) for group in groups]
    # The rows' labels and weights travel with the tasks, and are meant to.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return tasks[0].compute()


def times(X: Features, weights: Matrix) -> Matrix:
    """X @ weights, in memory, with no copy of X in another type."""
    if not is_dask(X) and X.dtype == float:
        return X @ weights

    def product(rows: Matrix, numbers: RowNumbers) -> list[Matrix]:
        _refuse_not_finite(rows, numbers)
        return [rows @ weights]

    return np.concatenate(over_chunks(X, product, [range(X.shape[0])]))


def column_ends(X: Features) -> Matrix:
    """Each column's least value, and below that its greatest."""
    if is_dask(X):
        return over_chunks(X, column_ends, combine=_wider)
    if not is_sparse(X):
        return np.array([X.min(axis=0), X.max(axis=0)], dtype=float)
    # A column's ends start from its first row: a zero counts only if some row has one.
    low, high = ends = np.repeat(X[:1].toarray(), 2, axis=0)
    np.minimum.at(low, X.indices, X.data)
    np.maximum.at(high, X.indices, X.data)
    # So look for one where none has been seen, in a few rows and then in all.
    for rows in (X[:: X.shape[0] // 100 + 1], X):
        if (unsure := np.flatnonzero((low > 0) | (high < 0))).size:
            stored = np.bincount(rows[:, unsure].indices, minlength=len(unsure))
            gaps = unsure[stored < rows.shape[0]]
            low[gaps], high[gaps] = np.minimum(low[gaps], 0), np.maximum(high[gaps], 0)
    return ends


def _wider(first: Matrix, second: Matrix) -> Matrix:
    return np.array([np.minimum(first[0], second[0]), np.maximum(first[1], second[1])])


class Survey(NamedTuple):
    """What a first pass learns of a Dask array: one row in every `stride`, and `column_ends`."""

    sample: Matrix
    stride: int
    ends: Matrix


def survey(X: Features, numbers: RowNumbers) -> Survey:
    """Check X's values, and look at them. An error calls each row by its one of `numbers`."""
    # An odd stride does not fall in step with rows that come in pairs.
    stride = X.size // SURVEY_ENTRIES | 1

    def look(rows: Matrix, numbers: RowNumbers, wanted: Mask) -> tuple[list[Matrix], Matrix]:
        _refuse_not_finite(rows, numbers)
        return [rows[wanted].astype(float, copy=False)], column_ends(rows)

    sample, ends = over_chunks(
        X,
        look,
        [numbers, np.arange(X.shape[0]) % stride == 0],
        lambda first, second: (first[0] + second[0], _wider(first[1], second[1])),
    )
    return Survey(np.concatenate(sample), stride, ends)


def _refuse_not_finite(rows: Matrix, numbers: RowNumbers) -> None:
    if not is_finite(rows):
        row, column = np.argwhere(~np.isfinite(rows))[0].tolist()
        raise not_finite("X", [int(numbers[row]), column], rows[row, column])
