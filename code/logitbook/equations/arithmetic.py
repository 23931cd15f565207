"""Arithmetic on mpmath numbers and arrays of them, in which nothing broadcasts.

A column vector has one axis. A row vector is a matrix with one row.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, TypeAlias

import numpy as np
from mpmath import mp, mpf

from logitbook.equations.errors import EquationError, NotANumberError, ShapeError, TooLargeError

LARGEST = 10_000  # binary digits, in a number that goes into a power or a function


@dataclass(frozen=True)
class Sizeless:
    """A multiple of bold 1, bold 0 or I, which takes its size from whatever it meets."""

    form: str  # "column", "row", "identity" or "zero"
    scale: mpf = mp.one

    def sized(self, shape: tuple[int, ...]) -> np.ndarray:
        fits = {
            "zero": len(shape) > 0,
            "column": len(shape) == 1,
            "row": len(shape) == 2 and shape[0] == 1,
            "identity": len(shape) == 2 and shape[0] == shape[1],
        }
        if not fits[self.form]:
            raise ShapeError(f"{describe(self)} cannot stand for {describe_shape(shape)}")
        pattern = np.eye(shape[0]) if self.form == "identity" else np.ones(shape)
        return each(lambda entry: self.scale * int(entry), pattern)


Value: TypeAlias = Any  # an mpf, an array of them, a Sizeless or a frozenset


def is_array(value: Value) -> bool:
    return isinstance(value, np.ndarray)


def shape_of(value: Value) -> tuple[int, ...]:
    if isinstance(value, Sizeless | frozenset):
        raise EquationError(f"{describe(value)} has no size here (write one, as in I_d)")
    return value.shape if is_array(value) else ()


def describe_shape(shape: tuple[int, ...]) -> str:
    if len(shape) < 2:
        return f"a vector of {shape[0]}" if shape else "a scalar"
    return f"a row of {shape[1]}" if shape[0] == 1 else f"a {' × '.join(map(str, shape))} matrix"


def describe(value: Value) -> str:
    if isinstance(value, Sizeless):
        return {"identity": "I", "zero": "bold 0"}.get(value.form, "bold 1")
    return "a set" if isinstance(value, frozenset) else describe_shape(shape_of(value))


def entries(value: Value) -> list[mpf]:
    return list(value.flat) if shape_of(value) else [value]


def scalar(value: Value) -> mpf:
    if not isinstance(value, mpf):
        raise EquationError(f"expected a scalar, but found {describe(value)}")
    return value


def integer(value: Value) -> int:
    if not mp.isint(scalar(value)):
        raise EquationError(f"expected a whole number, but found {mp.nstr(value, 6)}")
    return int(value)


def each(function: Callable[..., Any], value: Value) -> Value:
    return np.frompyfunc(function, 1, 1)(value) if shape_of(value) else function(value)


def stack(values: list[Value]) -> np.ndarray:
    if len({shape_of(value) for value in values}) != 1:
        raise EquationError("the entries of an array differ in shape, or there are none")
    return np.array(values, dtype=object)


def alike(a: Value, b: Value) -> tuple[Value, Value]:
    """The two values, which must have one shape."""
    if isinstance(a, mpf) and isinstance(b, mpf):
        return a, b
    if isinstance(a, Sizeless):
        a = a.sized(shape_of(b))
    if isinstance(b, Sizeless):
        b = b.sized(shape_of(a))
    if shape_of(a) != shape_of(b):
        raise ShapeError(f"{describe(a)} meets {describe(b)}, and nothing broadcasts")
    return a, b


def _entrywise(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda a, b: function(*alike(a, b))


def _real(function: Callable[..., Any]) -> Callable[..., Any]:
    return partial(_real_value, function, mp.prec)


@lru_cache(maxsize=2**16)  # a derivative's step leaves most arguments as they were
def _real_value(function: Callable[..., Any], _precision: int, *arguments: mpf) -> mpf:
    if any(argument and abs(mp.mag(argument)) > LARGEST for argument in arguments):
        raise TooLargeError("a number in it has thousands of digits")
    result = function(*arguments)
    if not isinstance(result, mpf) or not mp.isfinite(result):
        shown = ", ".join(mp.nstr(argument, 6) for argument in arguments)
        raise NotANumberError(f"a logarithm, root or power of {shown} is not a real number")
    return result


def multiply(a: Value, b: Value) -> Value:
    """The matrix product."""
    if isinstance(a, mpf):
        a, b = b, a
    if isinstance(b, mpf) and not isinstance(a, frozenset):
        return replace(a, scale=a.scale * b) if isinstance(a, Sizeless) else a * b
    if isinstance(a, Sizeless):
        size = shape_of(b)[0]
        a = a.sized((1, size) if a.form == "row" else (size, size))
    if isinstance(b, Sizeless):
        size = shape_of(a)[-1]
        b = b.sized((size, size) if b.form == "identity" else (size,))
    left = a[:, None] if len(shape_of(a)) == 1 and len(shape_of(b)) == 2 else a
    if left.ndim != 2 or left.shape[1] != shape_of(b)[0]:
        raise ShapeError(f"{describe(a)} cannot multiply {describe(b)}")
    product = left @ b
    return product[0] if product.shape == (1,) else product


def dot(a: Value, b: Value) -> Value:
    both_vectors = is_array(a) and is_array(b) and a.ndim == b.ndim == 1
    return multiply(transpose(a) if both_vectors else a, b)


def divide(a: Value, b: Value) -> Value:
    """Division by a vector is entry by entry."""
    if np.ndim(b) == 1:
        return a / b if isinstance(a, mpf) else np.divide(*alike(a, b))
    return multiply(a, 1 / scalar(b))


def transpose(a: Value) -> Value:
    if isinstance(a, Sizeless):
        return replace(a, form={"column": "row", "row": "column"}.get(a.form, a.form))
    if len(shape_of(a)) < 2:
        return a[None, :] if is_array(a) else a
    return a[0] if len(a) == 1 else a.T


def _square(a: Value) -> mp.matrix:
    if len(shape_of(a)) != 2 or a.shape[0] != a.shape[1]:
        raise ShapeError(f"expected a square matrix, but found {describe(a)}")
    return mp.matrix(a.tolist())


def power(base: Value, exponent: Value) -> Value:
    """A matrix multiplies itself, and a vector is raised entry by entry."""
    if np.ndim(base) == 1:
        pair = (base, exponent) if isinstance(exponent, mpf) else alike(base, exponent)
        return np.frompyfunc(_real(mp.power), 2, 1)(*pair)
    if is_array(base):
        if abs(scalar(exponent)) > 100:
            raise TooLargeError("a matrix is raised to a power beyond 100")
        return np.array((_square(base) ** integer(exponent)).tolist(), dtype=object)
    return each(lambda entry: _real(mp.power)(scalar(base), entry), exponent)


def norm(a: Value, order: Value = 2) -> mpf:
    if len(shape_of(a)) == 2 and len(a) > 1 and order != "F":
        raise EquationError("a matrix has only the norm with subscript F")
    return mp.norm(entries(a), 2 if order == "F" else order)


def diag(*values: Value) -> np.ndarray:
    a = values[0] if len(values) == 1 else stack(list(values))
    if not shape_of(a):
        raise EquationError("diag needs a vector or a matrix, not a scalar")
    return each(mpf, np.diag(a))


def eigenvalues(a: Value) -> list[mpf]:
    matrix = _square(a)
    if mp.mnorm(matrix - matrix.T) > 1e-12 * mp.mnorm(matrix):
        raise EquationError("eigenvalues are taken of symmetric matrices only")
    return list(mp.eigsy((matrix + matrix.T) / 2, eigvals_only=True))


def _extreme(choose: Callable[..., Any]) -> Callable[..., Any]:
    def extreme(*values: Value) -> Value:
        if len(values) == 1:
            return choose(entries(values[0]))
        widest = max(values, key=is_array)
        sized = [alike(v, widest)[0] if not isinstance(v, mpf) else v for v in values]
        return np.frompyfunc(choose, len(sized), 1)(*sized)

    return extreme


def _elementwise(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda a: each(_real(function), a)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": _entrywise(lambda a, b: a + b),
    "subtract": _entrywise(lambda a, b: a - b),
    "elementwise": _entrywise(lambda a, b: a * b),
    "negate": lambda a: multiply(a, -mp.one),
    "percent": lambda a: scalar(a) / 100,
    "group": lambda a: a,
    "set": lambda *members: frozenset(map(scalar, members)),
    "abs": lambda a: mpf(len(a)) if isinstance(a, frozenset) else each(abs, a),
    "log": lambda a, *base: each(lambda entry: _real(mp.log)(entry, *base), a),
    "tr": lambda a: mp.fsum(_square(a)[k, k] for k in range(len(a))),
    "det": lambda a: mpf(mp.det(_square(a))),
    "max": _extreme(max),
    "min": _extreme(min),
    "max eigenvalue": lambda a: max(eigenvalues(a)),
    "min eigenvalue": lambda a: min(eigenvalues(a)),
    **{f.__name__: f for f in (multiply, dot, divide, transpose, power, norm, diag)},
    **{n: _elementwise(getattr(mp, n)) for n in ("sqrt", "exp", "tanh", "cosh", "sinh", "sign")},
}
