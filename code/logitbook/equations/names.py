"""Look names up, and rebind them."""

from functools import cached_property
from typing import Any

import numpy as np
from mpmath import mp, mpf

from logitbook.equations import tree
from logitbook.equations.arithmetic import Sizeless, Value, alike, integer, is_array, stack
from logitbook.equations.errors import EquationError, FreeIndexError
from logitbook.equations.evaluate import assemble, evaluate, over, subscripts_at
from logitbook.equations.kinds import Kind, Weights
from logitbook.equations.namespace import Definition, read_symbol
from logitbook.equations.point import Point, replaced
from logitbook.equations.spec import THETA
from logitbook.equations.tokens import scan

THETA_SYMBOL = read_symbol(THETA)
_SIZELESS = {
    ("1", True): Sizeless("column"),
    ("0", True): Sizeless("zero", mp.zero),
    ("I", False): Sizeless("identity"),
}
_CONSTANTS = {"e": mp.e, r"\pi": mp.pi, r"\infty": mp.inf}


class Reader:
    """What a spec's Python sees: `v(latex)` is the value of any expression, in floats."""

    def __init__(self, point: Point) -> None:
        self.point = point

    def exact(self, latex: str) -> Value:
        """The value in mpmath's numbers."""
        return evaluate(self.point.sample.namespace.parse(scan(latex)), self.point)

    def __call__(self, latex: str) -> float | np.ndarray:
        value = self.exact(latex)
        if isinstance(value, frozenset):
            return np.array(sorted(map(int, value)))
        return value.astype(float) if is_array(value) else float(value)

    X = cached_property(lambda self: self("X"))
    y = cached_property(lambda self: self(r"\mathbf{y}"))
    theta = cached_property(lambda self: self(THETA))


def is_known(symbol: tree.Symbol, point: Point) -> bool:
    return point.knows(symbol.literal_key) or point.knows(symbol.key)


@evaluate.register
def _symbol(node: tree.Symbol, point: Point) -> Value:
    if node.plain and node.stem in point.indices:
        return point.indices[node.stem]
    if point.knows(node.literal_key):
        return whole(node.literal_key, point)
    if point.knows(node.key):
        array = whole(node.key, point)
        return array[_position(node, array, point)]
    return _built_in(node, point)


def _position(symbol: tree.Symbol, array: Value, point: Point) -> tuple[Any, ...]:
    subscripts, axes = subscripts_at(symbol.subscripts, point), point.sample.axes(symbol.key)
    if axes == ("d", "K") and len(subscripts) == 1:
        # Where Theta has a column for each class, bold theta_c is that column.
        return (slice(None), *point.position(array.T, subscripts, ("K",)))
    return point.position(array, subscripts, axes)


def _built_in(node: tree.Symbol, point: Point) -> Value:
    namespace = point.sample.namespace
    if functions := namespace.functions(node.function_name):
        # J alone means J(theta).
        head = functions[0].head
        return evaluate(tree.Call(node, head.arguments, head.separators), point)
    if node.plain and node.stem in point.sample.sizes:
        return mpf(point.sample.sizes[node.stem])
    if node.plain and node.stem in _CONSTANTS:
        return +_CONSTANTS[node.stem]
    if node.plain and namespace.is_index(node.stem):
        raise FreeIndexError(node.stem)
    values = [evaluate(subscript, point) for subscript in node.subscripts]
    if (sizeless := _SIZELESS.get((node.stem, node.bold))) and len(values) < 2:
        rank = 2 if node.stem == "I" else 1
        return sizeless.sized((integer(values[0]),) * rank) if values else sizeless
    if node.function_name in ((r"\delta", False, 2), ("I", False, 2)):
        return mpf(values[0] == values[1])
    if node.function_name == ("e", True, 1) and (letter := tree.letter_of(node.subscripts[0])):
        return stack([mpf(k == values[0]) for k, _ in over(letter, point, lambda _: None)])
    raise EquationError(f"{node} is undefined: define it with :=, or add it to the spec's symbols")


def whole(key: tree.Key, point: Point) -> Value:
    """The whole value that is stored under a key."""
    if key in point.rebound:
        return point.rebound[key]
    sample = point.sample
    meaning = sample.meanings[key]
    if isinstance(meaning, Definition):
        return _defined(key, meaning, point)
    if isinstance(meaning, Weights):
        return whole(THETA_SYMBOL.key, point)[1:]
    if key in sample.pending and key in sample.kinds:
        # A scope sets theta to the optimum, whose computation starts from theta.
        return _supplied(key, sample.kinds[key], Point(sample))
    if key not in sample.free:
        sample.pending.add(key)
        # The spec's values stand still when a call or a derivative moves other names.
        sample.free[key] = _supplied(key, meaning, Point(sample))
        sample.pending.discard(key)
    return sample.free[key]


def _supplied(key: tree.Key, meaning: object, point: Point) -> Value:
    """The value of an entry of a spec's symbols."""
    reader = Reader(point)
    if isinstance(meaning, Kind):
        return point.sample.draw(key, meaning, reader)
    if isinstance(meaning, str):
        return _sized(reader.exact(meaning), key, point)
    return point.sample.adopt(meaning(reader) if callable(meaning) else meaning)


def _sized(value: Value, key: tree.Key, point: Point) -> Value:
    """Bold 0 or 1 takes the declared size of the name that it is given to."""
    if isinstance(value, Sizeless) and (axes := point.sample.axes(key)):
        return value.sized(tuple(int(Reader(point)(axis)) for axis in axes))
    return value


def _defined(key: tree.Key, definition: Definition, point: Point) -> Value:
    """An index that is free in the body, like the i of an SGD step, comes from the point."""
    loose = point.sample.loose.setdefault(key, [])
    while True:
        for letter in loose:
            if letter not in point.indices:
                raise FreeIndexError(letter)
        indices = {letter: point.indices[letter] for letter in loose}
        entry = (key, *indices.items())
        if entry in point.memo:
            return point.memo[entry]
        inner = Point(point.sample, point.rebound, indices, point.memo)
        try:
            value = assemble(definition.letters, point.sample.namespace.body(definition), inner)
            point.memo[entry] = _sized(value, key, point)
        except FreeIndexError as error:
            if error.letter in loose:
                raise
            loose.append(error.letter)


def rebind(symbol: tree.Symbol, value: Value, point: Point) -> Point:
    """The point at which the symbol, which may be one entry of an array, has that value."""
    key = symbol.literal_key
    if symbol.subscripts and not point.knows(key) and point.knows(symbol.key):
        key = symbol.key
        array = whole(key, point)
        position = _position(symbol, array, point)
        value = replaced(array, position, alike(value, array[position])[0])
    elif isinstance(value, Sizeless) and point.knows(key):
        value = alike(value, whole(key, point))[0]
    if isinstance(point.sample.meanings.get(key), Weights) and key not in point.rebound:
        theta = whole(THETA_SYMBOL.key, point)
        if np.shape(value) == theta[1:].shape:
            key, value = THETA_SYMBOL.key, replaced(theta, (slice(1, None),), value)
    return point.rebind(key, value)
