"""The three ways to store X: a NumPy array, a SciPy sparse matrix and a Dask array.

SciPy, pandas and Dask are imported only once the caller has passed one of their objects.
"""

import math
from typing import Any, TypeAlias

import numpy as np

from logitbook.arrays import (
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

SMALL_ENTRIES, BRISK_ENTRIES = 100_000, 3_000_000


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
    if plain and X.size > SMALL_ENTRIES and X.itemsize < 8 and is_finite(X):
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
