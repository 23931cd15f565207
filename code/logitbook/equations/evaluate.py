"""The value of a tree at a point."""

from collections.abc import Callable, Iterator
from functools import cache, reduce, singledispatch
from typing import Any

import numpy as np
from mpmath import mp, mpf

from logitbook.equations import arithmetic, tree
from logitbook.equations.arithmetic import Sizeless, Value, entries, integer, scalar
from logitbook.equations.errors import EquationError, FreeIndexError, NoInterceptError
from logitbook.equations.point import Point
from logitbook.equations.relations import holds


@singledispatch
def evaluate(node: tree.Node, point: Point) -> Value:
    """Names, calls and derivatives are registered by the modules of those names."""
    raise NotImplementedError(type(node))


def over(letter: str, point: Point, function: Callable[[Point], Any]) -> Iterator[tuple[int, Any]]:
    """Each value of an index, with the function's result there."""
    bounds = point.sample.namespace.ranges.get(letter.rstrip("'"))
    if bounds is None:
        raise EquationError(f"{letter} has no range: print its limits, or add it to indices")
    for value in _range(bounds, point):
        try:
            yield value, function(point.at({letter: mpf(value)}))
        except NoInterceptError as error:
            if error.letter != letter:
                raise


def assemble(letters: tuple[str, ...], body: tree.Node, point: Point) -> Value:
    """The array that has the body as its entry at those indices."""
    if not letters:
        return evaluate(body, point)
    parts = over(letters[0], point, lambda inner: assemble(letters[1:], body, inner))
    return arithmetic.stack([part for _, part in parts])


def everywhere(point: Point, function: Callable[[Point], object]) -> list[Any]:
    """The function's results at every value of every index that it turns out to need."""
    try:
        return [function(point)]
    except FreeIndexError as error:
        if error.letter in point.indices:
            raise
        letter = error.letter
    parts = over(letter, point, lambda inner: everywhere(inner, function))
    return [result for _, results in parts for result in results]


def subscripts_at(nodes: tuple[tree.Node, ...], point: Point) -> list[tuple[str, int]]:
    return [(tree.letter_of(node), integer(evaluate(node, point))) for node in nodes]


def _range(bounds: tuple[tree.Node, ...], point: Point) -> range:
    first, last = (integer(evaluate(bound, point)) for bound in bounds)
    return range(first, last + 1)


@evaluate.register
def _number(node: tree.Number, point: Point) -> Value:
    value = _read_number(node.text, mp.prec)
    return value + mpf(10) ** -node.decimals / 2 if node is point.sample.nudged else value


@cache
def _read_number(text: str, precision: int) -> mpf:
    return mpf(text, prec=precision)


@evaluate.register
def _constant(node: tree.Constant, point: Point) -> Value:
    point.sample.constant = True
    return mp.zero


@evaluate.register
def _operation(node: tree.Operation, point: Point) -> Value:
    if node.name == "norm" and node.operands[1:] == (tree.Symbol("F"),):
        return arithmetic.norm(evaluate(node.operands[0], point), "F")
    values = [evaluate(operand, point) for operand in node.operands]
    result = arithmetic.OPERATIONS[node.name](*values)
    point.sample.spend(getattr(result, "size", 1))
    if node.name in ("abs", "sign") and not isinstance(values[0], frozenset):
        for entry in entries(values[0]):
            point.sample.took(node, entry > 0)
    elif node.name in ("max", "min") and len(values) > 1:
        for way, value in enumerate(values):
            if isinstance(value, Sizeless) or set(entries(value)) & set(entries(result)):
                point.sample.took(node, way, len(values))
    return result


@evaluate.register
def _entry(node: tree.Entry, point: Point) -> Value:
    array = evaluate(node.array, point)
    return array[point.position(array, subscripts_at(node.subscripts, point))]


def is_true(node: tree.Node, point: Point) -> bool:
    if not isinstance(node, tree.Condition):
        raise EquationError("expected a relation, such as z > 0")
    sides = [evaluate(side, point) for side in node.sides]
    links = zip(sides, node.relations, sides[1:], strict=False)
    return all(holds(a, relation, b, point.sample.rough) for a, relation, b in links)


@evaluate.register
def _indicator(node: tree.Condition, point: Point) -> Value:
    truth = is_true(node, point)
    point.sample.took(node, truth)
    return mpf(truth)


@evaluate.register
def _cases(node: tree.Cases, point: Point) -> Value:
    ways = [k for k, (_, test) in enumerate(node.branches) if test and is_true(test, point)]
    ways = ways or [k for k, (_, test) in enumerate(node.branches) if test is None]
    if not ways:
        raise EquationError("none of the cases applies")
    first, *others = (evaluate(node.branches[way][0], point) for way in ways)
    if not all(holds(first, "=", other, point.sample.rough) for other in others):
        raise EquationError("two cases apply at once, and they disagree")
    for way in ways:
        point.sample.took(node, way, len(node.branches))
    return first


@evaluate.register
def _table(node: tree.Table, point: Point) -> Value:
    def block(entry: tree.Node) -> np.ndarray:
        value = evaluate(entry, point)
        return np.array(value, dtype=object).reshape((*arithmetic.shape_of(value), 1, 1)[:2])

    blocks = [[block(entry) for entry in row] for row in node.rows]
    try:
        table = np.block(blocks)
    except ValueError:
        raise EquationError("the rows of a matrix do not fit together") from None
    return table[:, 0] if table.shape[1] == 1 else table


@evaluate.register
def _reduction(node: tree.Reduction, point: Point) -> Value:
    def term(inner: Point) -> Value | None:
        point.sample.spend(1)
        included = node.condition is None or is_true(node.condition, inner)
        return evaluate(node.body, inner) if included else None

    if node.bounds:
        found = [(k, term(point.at({node.letter: mpf(k)}))) for k in _range(node.bounds, point)]
    else:
        found = list(over(node.letter, point, term))
    terms = {k: value for k, value in found if value is not None}
    if node.operator == r"\sum":
        return reduce(arithmetic.OPERATIONS["add"], terms.values()) if terms else mp.zero
    if node.operator == r"\prod":
        return reduce(arithmetic.multiply, terms.values(), mp.one)
    if not terms:
        raise EquationError(f"{node.operator} runs over nothing")
    best = (max if node.operator.endswith("max") else min)(terms, key=lambda k: scalar(terms[k]))
    return mpf(best) if node.operator.startswith(r"\arg") else terms[best]
