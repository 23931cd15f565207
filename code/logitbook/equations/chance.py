"""Expectations and probabilities, summed exactly over every outcome of a spec's random names."""

from collections.abc import Callable, Iterator
from functools import partial, reduce

import numpy as np
from mpmath import mp, mpf

from logitbook.equations import tree
from logitbook.equations.arithmetic import OPERATIONS, Value
from logitbook.equations.errors import EquationError
from logitbook.equations.evaluate import evaluate, is_true
from logitbook.equations.names import Reader, rebind
from logitbook.equations.point import Point


def _outcomes(point: Point) -> Iterator[tuple[mpf, Point]]:
    """Each outcome's probability, and the point at which it has happened."""
    namespace = point.sample.namespace
    names, distribution = namespace.random
    for chance, *values in distribution(Reader(point)):
        inner = point
        for name, value in zip(names, map(point.sample.adopt, values), strict=True):
            is_index = namespace.is_index(tree.letter_of(name))
            inner = inner.at({name.stem: value}) if is_index else rebind(name, value, inner)
        yield point.sample.adopt(chance), inner


def _mean(quantity: Callable[[Point], Value], point: Point) -> Value:
    chances, places = zip(*_outcomes(point), strict=True)
    if not mp.almosteq(sum(chances), 1, 1e-12):
        raise EquationError("the probabilities in the spec's random do not add up to 1")
    terms = (quantity(place) * chance for chance, place in zip(chances, places, strict=True))
    return reduce(OPERATIONS["add"], terms)


def _covariance(first: tree.Node, second: tree.Node, point: Point) -> Value:
    a, b = (_mean(partial(evaluate, node), point) for node in (first, second))
    return _mean(
        lambda at: np.multiply.outer(evaluate(first, at) - a, evaluate(second, at) - b), point
    )


def _probability(events: tuple[tree.Node, ...], point: Point) -> Value:
    return _mean(lambda at: mpf(all(is_true(event, at) for event in events)), point)


def evaluate_chance(call: tree.Call, point: Point) -> Value:
    """E[a], Var[a], Cov[a], Cov[a, b], or P(events | events)."""
    match call.function.letter, call.arguments:
        case r"\mathbb{E}", (quantity,):
            return _mean(lambda at: evaluate(quantity, at), point)
        case r"\text{Var}" | r"\text{Cov}", (quantity,):
            return _covariance(quantity, quantity, point)
        case r"\text{Cov}", (first, second):
            return _covariance(first, second, point)
        case "P", events:
            given = events[call.separators.index("|") + 1 :] if "|" in call.separators else ()
            return _probability(events, point) / _probability(given, point)
    raise EquationError(f"{call.function} cannot take {len(call.arguments)} arguments")
