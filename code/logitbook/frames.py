"""What a pandas or polars frame knows that an array does not: names, types and row labels.

Neither library is imported. A frame is recognised by what it offers.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np

Kind: TypeAlias = Literal["numbers", "booleans", "categories", "text", "dates", "objects"]

# How the names of both libraries' types begin.
_KINDS: dict[Kind, tuple[str, ...]] = {
    "categories": ("categor", "enum", "dictionary", "interval"),
    "text": ("str", "large_string", "utf8"),
    "dates": ("date", "time", "duration", "period"),
    "booleans": ("bool",),
    "objects": ("object",),
}
_USE_FIT_TABLE = "logitbook.tables.fit_table takes such a frame as it is."
_FLOAT = np.dtype(float)


def is_frame(X: object) -> bool:
    """Whether X is a data frame."""
    return hasattr(type(X), "columns") and hasattr(type(X), "dtypes") and getattr(X, "ndim", 2) == 2


def is_sparse(X: object) -> bool:
    """Whether X is one of SciPy's sparse matrices or arrays."""
    return hasattr(type(X), "tocsr")


def is_sparse_frame(X: Any) -> bool:
    """Whether X is a pandas frame that has sparse columns, all of which leave out zeros."""
    dtypes = set(X.dtypes) if is_frame(X) else ()
    return {each.fill_value for each in dtypes if hasattr(each, "fill_value")} == {0}


def is_dask(X: object) -> bool:
    """Whether X is a Dask array, frame or series."""
    return type(X).__module__.startswith("dask.")


def column_names(X: object) -> tuple[str, ...]:
    """The names that a data frame or series gives its columns; none for an array."""
    if is_dask(X) and hasattr(X, "chunks"):  # A Dask array's name is the key of its tasks.
        return ()
    names = tuple(getattr(X, "columns", [getattr(X, "name", None)]))
    return names if all(isinstance(name, str) and name for name in names) else ()


def columns_of(X: Any) -> Iterator[Any]:
    """Each column of a frame, as a series. A series is its own only column."""
    if is_frame(X):
        yield from X.get_columns() if hasattr(X, "get_columns") else (c for _, c in X.items())
    elif hasattr(X, "name") and hasattr(X, "to_list"):
        yield X


def kind_of(dtype: object) -> Kind:
    """What a column of this type holds."""
    name = str(dtype).lower()
    return next((kind for kind, starts in _KINDS.items() if name.startswith(starts)), "numbers")


def missing_rows(column: Any) -> np.ndarray:
    """Where a series has no value."""
    if hasattr(column, "isna"):
        return np.asarray(column.isna())
    return np.asarray((column.fill_nan(None) if column.dtype.is_float() else column).is_null())


def roundings(X: Any, columns: int) -> np.ndarray:
    """For each column, the relative error with which its type stores a fraction."""
    dtypes = list(X.dtypes) if is_frame(X) else [getattr(X, "dtype", float)]
    narrow = {"float16": 2.0**-10, "float32": 2.0**-23}
    # Spelling a type out is slow beside a small fit, so spare the usual one.
    errors = [
        narrow.get("" if dtype is _FLOAT else str(dtype).lower(), 2.0**-52) for dtype in dtypes
    ]
    return np.full(columns, errors)


def refuse_unless_numbers(X: Any) -> None:
    """Raise if a column's type says that its values are not amounts, even if they are digits."""
    if is_frame(X) and all(kind_of(dtype) in ("numbers", "booleans") for dtype in set(X.dtypes)):
        return
    for column in columns_of(X):
        kind = kind_of(column.dtype)
        if kind == "objects" and any(isinstance(value, str) for value in column.to_list()):
            kind = "text"
        if kind in ("categories", "text", "dates"):
            remedy = "Turn it into numbers" if kind == "dates" else "Give each level a 0/1 column"
            raise ValueError(
                f"X must hold real numbers, but its column {column.name!r} holds {kind}. "
                f"{remedy}, or leave it out. {_USE_FIT_TABLE}"
            )


def refuse_missing(X: object) -> None:
    """Raise if a column has a missing value."""
    for column in columns_of(X):
        if (rows := np.flatnonzero(missing_rows(column))).size:
            raise ValueError(
                f"X's column {column.name!r} is missing (NaN, NA or null) in {rows.size} of its "
                f"rows, first at position {rows[0]}. Fill them in, or drop them. {_USE_FIT_TABLE}"
            ) from None


def refuse_misaligned(**arguments: Any) -> None:
    """Raise if two pandas objects have the same row labels in different orders.

    Rows are matched by position, so each would be paired with another's label.
    """
    indexes = {n: a.index for n, a in arguments.items() if hasattr(a, "iloc") and not is_dask(a)}
    names = list(indexes)
    for k, name in enumerate(names):
        for other in names[:k]:
            a, b = indexes[other], indexes[name]
            if len(a) == len(b) and not a.equals(b) and a.isin(b).all() and b.isin(a).all():
                raise ValueError(
                    f"{other} and {name} have the same index labels in different orders, but rows "
                    f"are matched by position. Pass {name}.loc[{other}.index] to match them by "
                    f"label, or {name}.to_numpy() if the positions are right."
                )


def require_columns(X: object, expected: Sequence[str]) -> None:
    """Raise if X names its columns, and they are not the expected ones in their order."""
    if expected and (names := column_names(X)) and names != tuple(expected):
        raise ValueError(
            f"X must have the fitted columns in their order, {', '.join(expected)}, "
            f"but it has {', '.join(names)}."
        )
