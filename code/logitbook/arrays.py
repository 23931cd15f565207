"""The array types that signatures use, and the checks that turn a caller's data into them."""

import math
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitbook.frames import is_sparse, refuse_missing, refuse_unless_numbers

Vector: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]

EPSILON = float(np.finfo(float).eps)


def as_numbers(values: ArrayLike, name: str) -> NDArray[np.float64]:
    """The values as finite floats, in whatever shape they have."""
    refuse_sparse(values, name)
    refuse_masked(values, name)
    try:
        # NumPy would drop an imaginary part, and turn a missing date into -9e18.
        if (kind := np.asarray(values).dtype.kind) in "cmM":
            raise TypeError("it holds " + ("complex numbers" if kind == "c" else "dates or times"))
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must hold real numbers, in rows of one length: {error}") from None
    if not is_finite(array):
        where = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0]
        raise not_finite(name, where.tolist(), np.atleast_1d(array)[tuple(where)])
    return array


def refuse_unless_real(dtype: np.dtype[Any], name: str) -> None:
    """Raise unless this is a type of real numbers."""
    if dtype.kind not in "fiub":
        raise ValueError(f"{name} must hold real numbers, but its type is {dtype}.")


def not_finite(name: str, where: list[int], value: float) -> ValueError:
    """The error for a NaN or an infinity at this place."""
    what = "NaN" if np.isnan(value) else "infinite"
    return ValueError(f"{name}{where} is {what}. Replace it with a finite number.")


def is_finite(array: NDArray[Any]) -> bool:
    """Whether every entry is."""
    # A sum of squares needs no array of flags. It is finite unless an entry is not, or is huge.
    if array.size > 10_000 and array.flags.forc and array.dtype.char in "fd":
        flat = array.ravel(order="K")
        with np.errstate(all="ignore"):
            if np.isfinite(flat @ flat):
                return True
    # Reductions need no such array either, and any NaN comes through them.
    if array.size > 10_000:
        return bool(np.isfinite(array.min()) and np.isfinite(array.max()))
    return bool(np.isfinite(array).all())


def refuse_sparse(values: object, name: str) -> None:
    """Raise for a sparse matrix, which np.asarray would take for a single object."""
    if is_sparse(values):
        raise ValueError(
            f"{name} is a sparse matrix, and must be dense here. Pass {name}.toarray()."
        )


def refuse_masked(values: ArrayLike, name: str) -> None:
    """Raise if any entry is masked, because np.asarray would use the value under the mask."""
    if isinstance(values, np.ndarray) and hasattr(values, "mask"):
        hidden = np.argwhere(np.atleast_1d(np.ma.getmaskarray(values)))
        if len(hidden):
            raise ValueError(f"{name}{hidden[0].tolist()} is masked. Fill it in, or drop its row.")


def as_matrix(X: ArrayLike) -> Matrix:
    """X as an n x d matrix of finite floats."""
    return checked_shape(_columns_as_numbers(X))


def _columns_as_numbers(X: ArrayLike) -> NDArray[np.float64]:
    """`as_numbers`, but a data frame's fault is named by its column."""
    refuse_unless_numbers(X)
    try:
        return as_numbers(X, "X")
    except ValueError:
        refuse_missing(X)
        raise


def checked_shape(matrix: Any) -> Any:
    """The matrix, however it is stored, if it has two axes and some rows."""
    if matrix.ndim and not matrix.shape[0]:
        raise ValueError("X has no rows.")
    if matrix.ndim != 2:
        raise ValueError(
            f"X must have a row per case and a column per feature, but its shape is {matrix.shape}."
            " Use np.reshape(X, (-1, 1)) for one feature, or [X] for one row."
        )
    return matrix


def as_features(X: ArrayLike) -> Matrix:
    """X as a matrix, where a flat sequence stands for a single feature."""
    array = _columns_as_numbers(X)
    return checked_shape(array[:, None] if array.ndim == 1 else array)


def as_vector(values: ArrayLike, length: int, name: str, one_per: str) -> Vector:
    """The values as a flat vector of the given length."""
    vector = np.asarray(values, dtype=float)
    if vector.shape != (length,):
        raise ValueError(
            f"{name} must have shape ({length},), one entry per {one_per}, "
            f"but its shape is {vector.shape}."
        )
    return vector


def checked_count(count: int, name: str, least: int) -> int:
    """A whole number, such as of repetitions."""
    if not isinstance(count, Integral) or count < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, but it is {count!r}.")
    return int(count)


def require_positive(**numbers: float) -> None:
    """Refuse, by its name, any that is not a finite number above 0."""
    for name, value in numbers.items():
        if not (isinstance(value, Real) and 0 < float(value) < math.inf):
            raise ValueError(f"{name} must be a finite number above 0, but it is {value!r}.")


def is_whole(values: Vector) -> bool:
    """Whether the values are all whole numbers, but for rounding."""
    return bool((np.abs(values - np.round(values)) <= 16 * EPSILON * np.abs(values)).all())


def count_distinct(codes: NDArray[np.intp]) -> int:
    """How many different codes there are, among small whole numbers from 0."""
    return int(np.count_nonzero(np.bincount(codes)))


def is_constant(X: Matrix) -> Mask:
    """For each column, whether its values differ by no more than rounding."""
    low, high = X.min(axis=0), X.max(axis=0)
    return high - low <= 4 * EPSILON * np.abs(high)
