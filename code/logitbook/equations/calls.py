"""Apply a function that a chapter defines, or that its spec supplies."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from logitbook.equations import tree
from logitbook.equations.arithmetic import Value, alike, is_array
from logitbook.equations.chance import evaluate_chance
from logitbook.equations.errors import EquationError
from logitbook.equations.evaluate import assemble, evaluate
from logitbook.equations.names import is_known, rebind
from logitbook.equations.namespace import Function, outcome
from logitbook.equations.point import Point
from logitbook.equations.slopes import slope


@evaluate.register
def _call(node: tree.Call, point: Point) -> Value:
    namespace, name, order = point.sample.namespace, node.function, 0
    if namespace.is_chance(name.function_name):
        return evaluate_chance(node, point)
    while name.function_name not in namespace:
        if (unprimed := name.unprimed()) is None:
            raise EquationError(f"{node.function} is not a function here")
        name, order = unprimed, order + 1
    node = tree.Call(name, node.arguments, node.separators)
    values = [evaluate(argument, point) for argument in arguments_of(node)]
    if not namespace.functions(name.function_name):
        supplied = namespace.python[name.function_name]
        return _derivative(lambda *v: point.sample.adopt(supplied(*v)), name, values, order)
    function = choose(node, values, point)
    return _derivative(lambda *v: apply(function, node, v, point, not order), name, values, order)


def _derivative(
    function: Callable[..., Any], name: tree.Symbol, values: list[Value], order: int
) -> Value:
    """A prime differentiates by the first argument in brackets, entry by entry."""
    if not order:
        return function(*values)
    k = len(name.subscripts)

    def moved(step: Value) -> Value:
        shifted = [*values[:k], values[k] + step, *values[k + 1 :]]
        return _derivative(function, name, shifted, order - 1)

    return slope(moved)


def arguments_of(call: tree.Call) -> list[tree.Node]:
    return [outcome(argument) for argument in call.function.subscripts + call.arguments]


def choose(call: tree.Call, values: list[Value], point: Point) -> Function:
    """Of the functions with this name, the latest that best resembles the call."""

    def fits(function: Function) -> bool:
        return function.head.separators == call.separators and all(
            not is_array(value) and value == evaluate(parameter, point)
            for parameter, value in zip(function.parameters, values, strict=True)
            if isinstance(parameter, tree.Number)
        )

    def resemblance(function: Function) -> tuple[int, int]:
        ranks = letters = 0
        for parameter, argument, value in zip(function.parameters, arguments, values, strict=True):
            if isinstance(parameter, tree.Symbol):
                rank = 2 if parameter.capital and not parameter.subscripts else parameter.bold
                ranks += rank == np.ndim(value)
                letters += isinstance(argument, tree.Symbol) and argument.letter == parameter.letter
            else:
                ranks += 1
        return ranks, letters

    arguments = arguments_of(call)
    candidates = list(filter(fits, point.sample.namespace.functions(call.function.function_name)))
    if not candidates:
        raise EquationError(f"no definition of {call.function} takes these arguments")
    return max(candidates, key=resemblance) if len(candidates) > 1 else candidates[0]


def enter(
    function: Function,
    call: tree.Call,
    values: Sequence[Value],
    point: Point,
    as_written: bool = True,
) -> Point:
    """The point at which the function's parameters have those values."""
    namespace = point.sample.namespace
    pairs = list(zip(function.parameters, arguments_of(call), values, strict=True))
    inner = point
    for parameter, argument, _ in pairs:
        # P(y_i) called as P(y_1) sets i to 1.
        if not (isinstance(parameter, tree.Symbol) and isinstance(argument, tree.Symbol)):
            continue
        if argument.key == parameter.key:
            for formal, actual in zip(parameter.subscripts, argument.subscripts, strict=False):
                if namespace.is_index(letter := tree.letter_of(formal)):
                    inner = inner.at({letter: evaluate(actual, point)})
    for parameter, argument, value in pairs:
        if isinstance(parameter, tree.Number):
            continue
        if namespace.is_index(tree.letter_of(parameter)) and not is_known(parameter, point):
            inner = inner.at({parameter.stem: value})
        elif parameter != argument or not as_written or inner.rebound is not point.rebound:
            inner = rebind(parameter, value, inner)
    return inner


def apply(
    function: Function,
    call: tree.Call,
    values: Sequence[Value],
    point: Point,
    as_written: bool = True,
) -> Value:
    """A function of scalars applies to arrays entry by entry."""
    spread = [
        k
        for k, (p, value) in enumerate(zip(function.parameters, values, strict=True))
        if is_array(value) and isinstance(p, tree.Symbol) and not (p.bold or p.capital)
    ]
    if not spread:
        inner = enter(function, call, values, point, as_written)
        return assemble(function.letters, point.sample.namespace.body(function), inner)
    result = np.empty(values[spread[0]].shape, dtype=object)
    for k in spread:
        alike(values[k], result)
    for position in np.ndindex(result.shape):
        entries = [value[position] if k in spread else value for k, value in enumerate(values)]
        result[position] = apply(function, call, entries, point, as_written=False)
        if is_array(result[position]):
            raise EquationError(f"{call.function} takes a scalar, not an array")
    return result
