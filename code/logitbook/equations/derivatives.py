"""Differentiate by rebinding the variable, which may be free or a defined intermediate."""

import numpy as np

from logitbook.equations import tree
from logitbook.equations.arithmetic import Value, is_array, shape_of, stack
from logitbook.equations.calls import arguments_of, choose, enter
from logitbook.equations.errors import EquationError
from logitbook.equations.evaluate import evaluate
from logitbook.equations.names import THETA_SYMBOL, is_known, rebind
from logitbook.equations.point import Point, replaced
from logitbook.equations.slopes import slope


def differentiate(body: tree.Node, variables: tuple[tree.Symbol, ...], point: Point) -> Value:
    """The body's axes come first and then the variable's, so a Jacobian has a row per output."""
    if not variables:
        return evaluate(body, point)
    *others, variable = variables
    if not is_known(variable, point):
        raise EquationError(f"cannot differentiate by {variable}, which is not a variable")
    start = evaluate(variable, point)

    def at(value: Value) -> Value:
        return differentiate(body, tuple(others), rebind(variable, value, point))

    if not is_array(start):
        return slope(lambda step: at(start + step))

    def along(k: tuple[int, ...]) -> Value:
        return slope(lambda step: at(replaced(start, k, start[k] + step)))

    slopes = stack([along(k) for k in np.ndindex(start.shape)])
    return np.moveaxis(slopes, 0, -1).reshape(shape_of(slopes[0]) + start.shape)


def _at_arguments(call: tree.Call, point: Point) -> tuple[tree.Call, Point]:
    """f(a) as f(x) at the point where x = a."""
    values = [evaluate(argument, point) for argument in arguments_of(call)]
    function = choose(call, values, point)
    return function.head, enter(function, call, values, point)


def _head(body: tree.Node, point: Point) -> tree.Call | None:
    """The left side of the definition of the function that the body names or calls."""
    name = body.function if isinstance(body, tree.Call) else body
    if not isinstance(name, tree.Symbol) or (name is body and is_known(name, point)):
        return None
    functions = point.sample.namespace.functions(name.function_name)
    return functions[0].head if functions else None


@evaluate.register
def _derivative(node: tree.Derivative, point: Point) -> Value:
    body, variable = node.body, node.variables[0]
    if isinstance(body, tree.Call) and (head := _head(body, point)):
        # The derivative of J(hat theta) by theta is that of J, taken at hat theta.
        for formal, actual in zip(head.arguments, body.arguments, strict=False):
            if not (isinstance(formal, tree.Symbol) and isinstance(actual, tree.Symbol)):
                continue
            if formal.key == variable.key != actual.key and actual.letter == formal.letter:
                body, point = _at_arguments(body, point)
                break
    return differentiate(body, node.variables, point)


@evaluate.register
def _gradient(node: tree.Gradient, point: Point) -> Value:
    body, variable = node.body, node.variable
    head = _head(body, point)
    if head and isinstance(body, tree.Call) and variable in (None, *head.arguments):
        head, point = _at_arguments(body, point)
        body = head
    if variable is None:
        arguments = head.arguments if head and THETA_SYMBOL not in head.arguments else ()
        variable = next((a for a in arguments if isinstance(a, tree.Symbol)), THETA_SYMBOL)
    return differentiate(body, (variable,) * node.order, point)
