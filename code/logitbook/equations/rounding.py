"""How far the printed digits of a rounded side allow it to be from the truth."""

from logitbook.equations import tree
from logitbook.equations.arithmetic import Value, each
from logitbook.equations.evaluate import evaluate
from logitbook.equations.point import Point


def rounded_numbers(side: tree.Node) -> list[tree.Number]:
    """The numbers that a side prints as its result, or else its longest decimals."""
    if numbers := _printed(side):
        return numbers
    decimals = [node for node in side.walk() if isinstance(node, tree.Number) and node.decimals]
    longest = max((number.decimals for number in decimals), default=0)
    return [number for number in decimals if number.decimals == longest]


def _printed(node: tree.Node) -> list[tree.Number]:
    match node:
        case tree.Number():
            return [node]
        case tree.Operation("negate" | "percent" | "transpose" | "group", (inner,)):
            return _printed(inner)
        case tree.Operation("dot", (mantissa, tree.Operation("power", (tree.Number("10"), _)))):
            return _printed(mantissa)
        case tree.Table(rows):
            return [number for row in rows for entry in row for number in _printed(entry)]
    return []


def allowance(side: tree.Node, point: Point) -> Value:
    """How much each entry changes, in all, as each rounded number moves by half its last digit."""
    value = evaluate(side, point)
    total = value * 0
    for number in rounded_numbers(side):
        point.sample.nudged = number
        total = total + each(abs, evaluate(side, point) - value)
    point.sample.nudged = None
    return total
