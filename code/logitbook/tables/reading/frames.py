"""From a data frame, or a dictionary of columns, to a Table that keeps its types."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logitbook.frames import columns_of, kind_of, missing_rows, refuse_misaligned
from logitbook.tables.messages import TableError
from logitbook.tables.reading.cells import as_cell, tidy
from logitbook.tables.reading.table import Declared, Reading, Table, distinct_names, refuse_large

_TEXT = np.dtypes.StringDType()


def read_frame(frame: Any, name: str, how: Reading) -> Table:
    """The frame's columns, and then any levels of its index that have names."""
    if not hasattr(frame, "shape"):
        raise TableError("The frame is lazy. Pass frame.collect().")
    refuse_large(name, len(frame), frame.shape[1], how)
    columns = list(columns_of(frame))
    if hasattr(frame, "index"):
        levels = [n for n in frame.index.names if n is not None and n not in frame.columns]
        columns += [frame.index.get_level_values(level).to_series() for level in levels]
    return _table([c.name for c in columns], columns, frame.shape, name, how)


def read_columns(given: Mapping[Any, Any], name: str, how: Reading) -> Table:
    """A dictionary of lists, arrays or series, as the frame that has those columns."""
    for key, values in given.items():
        if np.asarray(values, object).ndim != 1 or any(map(np.ndim, values)):
            raise TableError(f"The column {key} must be a flat list or array, with a value a row.")
    lengths = {len(values): key for key, values in given.items()}
    if len(lengths) > 1:
        told = ", and ".join(f"{key} has {length}" for length, key in lengths.items())
        raise TableError(f"Every column must have the same number of values, but {told}.")
    shape = max(lengths, default=0), len(given)
    refuse_large(name, *shape, how)
    refuse_misaligned(**{str(key): values for key, values in given.items()})
    columns = [c if hasattr(c, "to_list") else _Series(c) for c in given.values()]
    return _table(list(given), columns, shape, name, how)


class _Series:
    """A list or an array, with as much of a pandas series as this module uses."""

    def __init__(self, values: Any) -> None:
        array = np.ma.asarray(values)
        # NumPy would spell the numbers of a mixed list as text, NaN included.
        self._array = np.ma.asarray(values, object) if array.dtype.kind in "UT" else array
        self.dtype = self._array.dtype

    def to_list(self) -> list[Any]:
        return self._array.tolist()

    def isna(self) -> NDArray[np.bool_]:
        return np.array([value is None or value != value for value in self.to_list()], bool)

    def dropna(self) -> NDArray[Any]:
        return self._array.data[~self.isna()]


def _table(
    labels: list[Any], columns: list[Any], shape: tuple[int, int], name: str, how: Reading
) -> Table:
    """Any columns beyond the `shape` come from an index."""
    for option in ("encoding", "sep", "sheet", "header"):
        if getattr(how, option) is not None:
            raise TableError(f"{option} says how to read a file, and this is a data frame.")
    rows = np.delete(np.arange(shape[0]), [n for n in how.skip if 0 <= n < shape[0]])
    if not (rows.size and shape[1]):
        raise TableError(f"{name} is empty.")
    parts = (label if isinstance(label, tuple) else (label,) for label in labels)
    heads = [tidy(" ".join(map(str, words))) for words in parts]
    names = distinct_names(heads)
    declared = [_declared(c)._replace(is_index=j >= shape[1]) for j, c in enumerate(columns)]
    return Table(
        name=name,
        names=names,
        cells=tuple(_cells(c, d)[rows] for c, d in zip(columns, declared, strict=True)),
        row_numbers=rows,
        reading=how,
        mark=how.decimal or ".",
        unnamed=frozenset(n for n, head in zip(names, heads, strict=True) if not head),
        declared=dict(zip(names, declared, strict=True)),
    )


def _declared(column: Any) -> Declared:
    kind, dtype = kind_of(column.dtype), column.dtype
    if kind == "objects" and all(isinstance(v, str) for v in column.dropna().tolist()):
        kind = "text"
    # polars' Enum has an order, and its Categorical has none.
    if is_enum := type(dtype).__name__ == "Enum" or str(dtype) == "category":
        levels = tuple(map(as_cell, dtype.categories.to_list()))
        return Declared(kind, levels, getattr(dtype, "ordered", is_enum))
    return Declared(kind)


def _cells(column: Any, declared: Declared) -> NDArray[Any]:
    missing = missing_rows(column)
    if declared.kind == "numbers":
        present = np.asarray(
            column.dropna() if hasattr(column, "dropna") else column.filter(~missing)
        )
        if present.dtype == np.float32:  # so that 0.1 does not become 0.10000000149
            present = present.astype(_TEXT).astype(float)
        # Long codes that differ in a late digit would become one float.
        if present.dtype.kind == "f" or (
            present.dtype.kind in "iu" and np.abs(present).max(initial=0) < 2**53
        ):
            values = np.full(len(missing), np.nan)
            values[~missing] = present
            return values
    pairs = zip(column.to_list(), missing.tolist(), strict=True)
    return np.array(["" if gone else as_cell(value) for value, gone in pairs], dtype=_TEXT)
