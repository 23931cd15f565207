"""The point at which an expression is evaluated: a sample, with some names rebound."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from logitbook.equations.arithmetic import Value, describe, is_array
from logitbook.equations.errors import EquationError, NoInterceptError
from logitbook.equations.sample import Sample
from logitbook.equations.tree import Key


@dataclass(slots=True)
class Point:
    """Definitions follow a rebound name, which is how J(theta) reaches z and p."""

    sample: Sample
    rebound: dict[Key, Value] = field(default_factory=dict)
    indices: dict[str, Value] = field(default_factory=dict)
    memo: dict[object, Any] = field(default_factory=dict)

    def at(self, indices: dict[str, Value]) -> "Point":
        return Point(self.sample, self.rebound, self.indices | indices, self.memo)

    def rebind(self, key: Key, value: Value) -> "Point":
        # A derivative makes the same move at every value of each other index: share its results.
        contents = (value.shape, *value.flat) if is_array(value) else value
        memo = self.memo.setdefault(("rebound", key, contents), {})
        return Point(self.sample, self.rebound | {key: value}, self.indices, memo)

    def knows(self, key: Key) -> bool:
        return key in self.rebound or key in self.sample.meanings

    def position(
        self, array: Value, subscripts: list[tuple[str, int]], axes: tuple[str, ...] = ()
    ) -> tuple[Any, ...]:
        """NumPy's index for some printed subscripts, each a letter (or nothing) and its value."""
        if not is_array(array) or array.ndim < len(subscripts):
            raise EquationError(f"{describe(array)} cannot take {len(subscripts)} subscript(s)")
        position = []
        for axis, (letter, value) in enumerate(subscripts):
            length = array.shape[axis]
            first = self._first(length, letter, axes[axis] if axis < len(axes) else "")
            if letter and value == 0 and first == 1 and length == self.sample.sizes["d"] - 1:
                raise NoInterceptError(letter)
            if not first <= value < first + length:
                raise EquationError(
                    f"subscript {letter + ' = ' if letter else ''}{value} is outside "
                    f"{first}..{first + length - 1}"
                )
            position.append(value - first)
        return tuple(position)

    def _first(self, length: int, letter: str, axis: str) -> int:
        """Columns are counted from 0, and everything else from 1."""
        sizes = self.sample.sizes
        if length != sizes["d"]:
            return 1
        if length not in (sizes["n"], sizes["K"]):
            return 0
        if axis or letter:
            return 0 if axis == "d" or (not axis and letter[0] in "jk") else 1
        raise EquationError(
            "d equals n or K here, so declare this array's axes in the spec's symbols"
        )


def replaced(array: np.ndarray, position: tuple[Any, ...], value: Value) -> np.ndarray:
    copy = array.copy()
    copy[position] = value
    return copy
