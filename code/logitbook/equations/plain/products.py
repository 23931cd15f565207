"""Multiply a run of factors, as a mathematician or NumPy would."""

from collections.abc import Sequence
from typing import NamedTuple

from logitbook.equations.plain import terms
from logitbook.equations.plain.cursor import Cursor
from logitbook.equations.plain.terms import Term


class Factor(NamedTuple):
    """A term, the sign before it (none for the first, or for a space), and where it ends."""

    sign: str
    term: Term
    end: int


def product(cursor: Cursor, factors: Sequence[Factor]) -> Term:
    """Fractions are formed first, then products of columns, and then matrix products."""
    for join in (_as_fraction, _as_entrywise):
        merged: list[Factor] = []
        for factor in factors:
            merged.append(factor)
            join(cursor, merged)
        factors = merged
    return _chain(cursor, factors)


def _as_fraction(cursor: Cursor, factors: list[Factor]) -> None:
    """A bar goes under all the factors that stand side by side before it."""
    if factors[-1].sign != "/":
        return
    bottom, first = factors.pop(), len(factors) - 1
    while first and not factors[first].sign and _may_join(factors[first - 1].term, bottom.term):
        first -= 1
    top = product(cursor, [factors[first]._replace(sign=""), *factors[first + 1 :]])
    factors[first:] = [Factor(factors[first].sign, terms.divide(top, bottom.term), bottom.end)]


def _may_join(earlier: Term, bottom: Term) -> bool:
    return not earlier.latex.startswith(r"\frac") and not (bottom.shape and len(earlier.shape) > 1)


def _as_entrywise(cursor: Cursor, factors: list[Factor]) -> None:
    if len(factors) < 2:
        return
    left, right = factors[-2:]
    rows = cursor.setting.indices.get(cursor.setting.row)
    columns = left.term.shape == right.term.shape == rows and right.sign in ("", "*")
    if (columns or right.sign == "⊙") and left.sign != "@":
        factors[-2:] = [Factor(left.sign, terms.entrywise(left.term, right.term), right.end)]


def _chain(cursor: Cursor, factors: Sequence[Factor]) -> Term:
    result = factors[0].term
    for sign, term, end in factors[1:]:
        vectors = len(result.shape) == len(term.shape) == 1
        if result.completed and _wants_vectors(cursor, sign, term, end):
            cursor.needs_whole_vectors()
        if sign == "@" or (vectors and sign == "·"):
            result = terms.dot(result, term)
        elif vectors and result.shape == term.shape:
            advice = "Write a dot product as a^T b, and a product entry by entry as a .* b."
            dotted = sign != "⊙" and (result.shape == "d") != cursor.unusual(advice, end)
            result = (terms.dot if dotted else terms.entrywise)(result, term)
        elif _could_lie_flat(result, term) and r"\frac{\partial" in result.latex:
            result = terms.dot(result, term)  # as in dJ/dp dp/dz
        elif _could_lie_flat(result, term) and cursor.unusual(_ROW, end):
            result = terms.multiply(terms.transpose(result), term)
        elif _may_broadcast(result, sign, term) and cursor.unusual(_BROADCAST, end):
            vector = result if len(result.shape) == 1 else term
            scaling = terms.function("diag", [vector])
            pair = (scaling, term) if vector is result else (result, scaling)
            result = terms.multiply(*pair)
        else:
            result = terms.multiply(result, term, dotted=bool(sign))
    return result


def _wants_vectors(cursor: Cursor, sign: str, right: Term, end: int) -> bool:
    """Only a matrix product has an @, while a dot is as often a plain "times"."""
    dotted = sign == "·" and right.completed
    return sign == "@" or (dotted and cursor.unusual("Write a dot product as a^T b.", end))


_ROW = "A vector is a column. Before a matrix, write it as a row, v^T."
_BROADCAST = "Nothing broadcasts here. To scale rows or columns, multiply by diag(…)."


def _may_broadcast(left: Term, sign: str, right: Term) -> bool:
    return sign == "*" and {len(left.shape), len(right.shape)} == {1, 2}


def _could_lie_flat(left: Term, right: Term) -> bool:
    return len(left.shape) == 1 and len(right.shape) == 2 and right.shape[0] == left.shape
