"""Refusing at once a fit that would run out of memory, perhaps after hours."""

import sys

from logitbook.fitting.errors import TooLargeError

# Below this many bytes it is not worth asking. A browser gives its Python about as many.
MODEST = 1e9
# The most floats, and matrices of floats, that a fit has been measured to hold at once.
PER_ROW, PER_COLUMN, PER_NAME, HESSIANS, COPIES = 12, 19, 14, 6, 2


def require_room_for_vectors(rows: int, columns: int, classes: int) -> None:
    """Raise unless there is memory for what any fit holds: some numbers for each row and column."""
    sets = classes if classes > 2 else 1
    _require(
        sets * (PER_ROW * rows + PER_COLUMN * columns) + PER_NAME * columns,
        f"it holds a few numbers for each of {rows:,} rows and {columns:,} columns"
        + (f", for each of {classes:,} classes" if classes > 2 else ""),
        "Use fewer columns, rows or classes.",
    )


def require_room_for_hessian(coefficients: int, remedy: str = "Use fewer columns.") -> None:
    """Raise unless there is memory for the Hessian, its factor and its inverse."""
    _require(
        HESSIANS * coefficients**2,
        f"it works with {coefficients:,} × {coefficients:,} matrices",
        remedy,
    )


def require_room_for_copy(rows: int, columns: int) -> None:
    """Raise unless there is memory to work on a dense copy of X."""
    _require(
        COPIES * rows * columns,
        f"it works on dense copies of X, which is {rows:,} × {columns:,}",
        "fit needs no such copy of a sparse matrix or a Dask array, or under L2 alone.",
    )


def require_room_for_path(penalties: int, coefficients: int) -> None:
    """Raise unless there is memory for all the models of a path."""
    _require(
        penalties * coefficients,
        f"it returns {penalties:,} models of {coefficients:,} coefficients each",
        "Use fewer penalties, or attempt_path, which yields one model at a time.",
    )


def _require(numbers: float, cause: str, remedy: str) -> None:
    if (needed := 8 * numbers) > MODEST and needed > (free := _free_bytes()):
        raise TooLargeError(
            f"This fit needs about {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is "
            f"free: {cause}.\n{remedy}"
        )


def _free_bytes() -> float:
    if sys.platform == "emscripten":
        return MODEST
    import psutil

    return float(psutil.virtual_memory().available)
