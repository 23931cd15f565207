"""The three ways to store X: a NumPy array, a SciPy sparse matrix and a Dask array.

SciPy, pandas and Dask are imported only once the caller has passed one of their objects.
"""

import math
import operator
import warnings
from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias, TypeVar
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from logitbook.arrays import (
    Mask,
    Matrix,
    as_features,
    checked_shape,
    is_finite,
    not_finite,
    refuse_unless_real,
)
from logitbook.frames import (
    is_dask,
    is_sparse,
    is_sparse_frame,
    refuse_misaligned,
    refuse_unless_numbers,
)

# An n x d NumPy array, SciPy `csr_array` or Dask array. Each has `shape`, and takes X[rows].
Features: TypeAlias = Any
RowNumbers: TypeAlias = range | NDArray[np.intp]
Result = TypeVar("Result")

CHUNK_ENTRIES = 100_000  # 800 kB, which stays in the processor's cache
# A chunk has at least so many rows, or so many if it is to be multiplied by a matrix.
CHUNK_ROWS, PRODUCT_ROWS = 16, 500
SURVEY_ENTRIES, BRISK_ENTRIES = 2_000_000, 3_000_000


def as_stored(X: Any) -> Features:
    """`as_features`, but sparse and Dask arrays stay so, and a large array keeps its type.

    A Dask array's values are not read here. Whatever reads them first must check them.
    """
    if is_sparse(X):
        return _as_sparse(X)
    if is_dask(X):
        return _as_dask(X)
    if is_sparse_frame(X):
        refuse_unless_numbers(X)
        from pandas import SparseDtype

        return _as_sparse(X.astype(SparseDtype(float, 0)).sparse.to_coo())
    plain = type(X) in (np.ndarray, np.memmap) and X.ndim == 2 and X.dtype.kind in "fiub"
    if plain and X.size > CHUNK_ENTRIES and X.itemsize < 8 and is_finite(X):
        return np.asarray(X)
    return as_features(X)


def _as_sparse(X: Any) -> Features:
    """Compressed rows of floats, with no entry stored twice. The caller's own are not changed."""
    from scipy.sparse import csr_array

    refuse_unless_real(X.dtype, "X")
    X = csr_array(checked_shape(X.reshape((-1, 1)) if X.ndim == 1 else X).tocsr())
    if not X.has_canonical_format:
        (X := X.copy()).sum_duplicates()
    X = with_values(X, X.data.astype(float, copy=False))
    if not is_finite(X.data):
        first = np.isfinite(X.data).argmin()
        row = int(np.searchsorted(X.indptr, first, side="right")) - 1
        raise not_finite("X", [row, int(X.indices[first])], X.data[first])
    return X


def _as_dask(X: Any) -> Features:
    """An array whose blocks are whole rows, and of known heights."""
    if hasattr(X, "to_dask_array"):
        refuse_unless_numbers(X._meta)
        X = X.astype(float).to_dask_array()
    if not isinstance(X._meta, np.ndarray) or hasattr(X._meta, "mask"):
        raise ValueError(
            f"X's Dask blocks must be plain NumPy arrays, not {type(X._meta).__name__}. "
            "Convert each with X.map_blocks, or pass X.compute()."
        )
    X = X.astype(float) if X.dtype == object else X
    refuse_unless_real(X.dtype, "X")
    if np.isnan(X.shape).any():
        X = X.copy().compute_chunk_sizes()
    return checked_shape(X[:, None] if X.ndim == 1 else X).rechunk({1: -1})


def gathered(X: Any, y: Any, sample_weight: Any) -> tuple[Any, Any]:
    """y and the weights in memory, if their row labels are not X's in another order."""
    if any(map(is_dask, (X, y, sample_weight))):
        from dask.base import compute

        # Dask sorts a frame by its index, so a shuffled one may no longer match its labels.
        compared = is_dask(X) and (hasattr(y, "loc") or hasattr(sample_weight, "loc"))
        index = getattr(X, "index", None) if compared else None
        y, sample_weight, index = compute(y, sample_weight, index, traverse=False)
        X = X if index is None else index.to_series()
    refuse_misaligned(X=X, y=y, sample_weight=sample_weight)
    return y, sample_weight


def is_brisk(X: Any) -> bool:
    """Whether no one step of a fit to X can take long."""
    return not is_dask(X) and math.prod(getattr(X, "shape", [math.inf])) < BRISK_ENTRIES


def with_values(X: Features, values: Matrix) -> Features:
    """A sparse matrix with other values in X's places.

    The two share their indices, so use no method of SciPy's that sorts them, such as `max`.
    """
    return type(X)((values, X.indices, X.indptr), shape=X.shape)


def in_memory(X: Features) -> Matrix:
    """X as an ordinary array of floats."""
    return np.asarray(X.toarray() if is_sparse(X) else X, dtype=float)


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
