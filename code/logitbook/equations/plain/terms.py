"""Pieces of a formula, and the LaTeX of each way to join them.

A term knows its shape, so that what people leave unsaid can be spelled out: the product of two
columns of rows is entry by entry, and the 1 of `1 - p` is a vector of ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import reduce

from logitbook.equations.errors import UnreadableError

ONE = "1"  # the first axis of a row


class Grip(IntEnum):
    """How firmly a term holds together, which says when it needs brackets."""

    SUM = 0
    ENTRYWISE = 1
    OPEN = 2  # it ends in a sum or a derivative, which would swallow a factor put after it
    PRODUCT = 3
    POWER = 4
    ATOM = 5


@dataclass(frozen=True)
class Term:
    """`shape` has a size's letter for each axis, and `free` the indices that have no value yet.

    `inside` is its LaTeX without the reader's own brackets. It is `completed` if it holds a name
    that was typed without its row index.
    """

    latex: str
    shape: str = ""
    free: frozenset[str] = frozenset()
    grip: Grip = Grip.ATOM
    completed: bool = False
    inside: str = ""

    @property
    def bare(self) -> str:
        """Its LaTeX where the layout groups it, as above a fraction's bar."""
        return self.inside or self.latex

    def held(self, grip: Grip) -> str:
        """Its LaTeX, in brackets if it holds together less firmly than this."""
        return self.latex if self.grip >= grip else bracketed(self.latex)


def bracketed(latex: str) -> str:
    return rf"\left({latex}\right)"


def joined(latex: str, shape: str, grip: Grip, *parts: Term) -> Term:
    """A term that is made of these parts."""
    if len(shape) > 2:
        raise UnreadableError("It has three axes, which no matrix has. Write one entry of it.")
    free = frozenset().union(*(part.free for part in parts))
    return Term(latex, shape, free, grip, any(part.completed for part in parts))


def group(term: Term) -> Term:
    return replace(term, latex=bracketed(term.bare), grip=Grip.ATOM, inside=term.bare)


def negate(term: Term) -> Term:
    return joined("-" + term.held(Grip.ENTRYWISE), term.shape, Grip.SUM, term)


def add(left: Term, sign: str, right: Term) -> Term:
    left, right = _spread(left, right.shape), _spread(right, left.shape)
    latex = f"{left.latex} {sign} {right.held(Grip.ENTRYWISE)}"
    return joined(latex, left.shape, Grip.SUM, left, right)


def _spread(term: Term, shape: str) -> Term:
    """A number that meets a vector stands for that number in each entry."""
    if term.shape or len(shape.removeprefix(ONE)) != 1:
        return term
    ones = Term(r"\mathbf{1}^\top" if len(shape) == 2 else r"\mathbf{1}", shape)
    return ones if term.latex == "1" else multiply(term, ones)


def multiply(left: Term, right: Term, dotted: bool = False) -> Term:
    """The matrix product."""
    if not (left.shape and right.shape):
        shape = left.shape or right.shape
    else:
        shape = (left.shape[0] + right.shape[1:]).removesuffix(ONE)
    second = right.held(Grip.OPEN)
    dot = dotted or second.removeprefix(r"\frac{")[0].isdigit()
    # Between two columns a dot would be their dot product, where this should be an error.
    between = r" \cdot " if dot and not (left.shape and right.shape) else r"\,"
    grip = Grip.OPEN if right.grip == Grip.OPEN else Grip.PRODUCT
    return joined(left.held(Grip.PRODUCT) + between + second, shape, grip, left, right)


def entrywise(left: Term, right: Term) -> Term:
    if not (left.shape and right.shape):
        return multiply(left, right)
    first = left.latex if left.grip == Grip.ENTRYWISE else left.held(Grip.PRODUCT)
    latex = rf"{first} \odot {right.held(Grip.PRODUCT)}"
    return joined(latex, left.shape, Grip.ENTRYWISE, left, right)


def dot(left: Term, right: Term) -> Term:
    """NumPy's product, in which a vector on the left lies flat."""
    if len(left.shape) != 1 or not right.shape:
        return multiply(left, right)
    product = multiply(transpose(left), right)
    return transpose(product) if product.shape else product


def divide(top: Term, bottom: Term) -> Term:
    if len(bottom.shape) > 1:
        raise UnreadableError("It divides by a matrix or a row. Write an inverse as S^-1.")
    latex = rf"\frac{{{top.bare}}}{{{bottom.bare}}}"
    return joined(latex, top.shape or bottom.shape, Grip.POWER, top, bottom)


def power(base: Term, exponent: Term) -> Term:
    latex = f"{base.held(Grip.ATOM)}^{{{exponent.bare}}}"
    return joined(latex, base.shape or exponent.shape, Grip.POWER, base, exponent)


def transpose(term: Term) -> Term:
    shape = ONE + term.shape if len(term.shape) == 1 else term.shape[::-1].removesuffix(ONE)
    return joined(term.held(Grip.ATOM) + r"^\top", shape, Grip.POWER, term)


def entry(term: Term, subscripts: Sequence[str]) -> Term:
    """An entry or a row of something that is not a name."""
    latex = f"{term.latex if term.inside else bracketed(term.latex)}_{{{''.join(subscripts)}}}"
    return joined(latex, term.shape[len(subscripts) :], Grip.ATOM, term, indices(subscripts))


def indices(subscripts: Sequence[str]) -> Term:
    """A part that brings nothing but these indices."""
    return Term("", free=frozenset(s for s in subscripts if not s.isdigit()))


def applied(latex: str, *arguments: Term) -> Term:
    """A function that acts entry by entry."""
    inside = bracketed(", ".join(argument.bare for argument in arguments))
    return joined(latex + inside, max((a.shape for a in arguments), key=len), Grip.ATOM, *arguments)


def indicator(test: Term) -> Term:
    """1 if the test holds, and otherwise 0."""
    return joined(rf"\left[{test.latex}\right]", "", Grip.ATOM, test)


def magnitude(term: Term) -> Term:
    """The absolute value of a number, and the length of a vector."""
    bar = "Vert" if term.shape else "vert"
    return joined(rf"\left\l{bar} {term.bare} \right\r{bar} ", "", Grip.ATOM, term)


def function(word: str, arguments: Sequence[Term]) -> Term:
    """One of `words.FUNCTIONS`, applied."""
    match word, arguments:
        case "log" | "exp" | "tanh" | "sinh" | "cosh", [a]:
            return applied("\\" + word, a)
        case "max" | "min", [_, _]:
            return applied("\\" + word, *arguments)
        case "log1p", [a]:
            return applied(r"\log", add(Term("1"), "+", a))
        case "softplus", [a]:
            return function("log1p", [applied(r"\exp", a)])
        case "logit", [a]:
            return applied(r"\log", divide(a, add(Term("1"), "-", a)))
        case "sqrt", [a]:
            return joined(rf"\sqrt{{{a.bare}}}", a.shape, Grip.POWER, a)
        case "abs", [a]:
            return joined(rf"\left\lvert {a.bare} \right\rvert ", a.shape, Grip.ATOM, a)
        case "norm", [a]:
            return magnitude(a)
        case "det" | "tr", [a]:
            return replace(applied(rf"\operatorname{{{word}}}", a), shape="")
        case "diag", [a]:
            shape = a.shape * 2 if len(a.shape) == 1 else a.shape[:1]
            return replace(applied(r"\operatorname{diag}", a), shape=shape)
        case "inv", [a]:
            return power(a, Term("-1"))
        case "transpose", [a]:
            return transpose(a)
        case "dot", [a, b]:
            return dot(a, b)
        case "outer", [a, b]:
            return multiply(a, transpose(b))
    count = "two arguments" if word in ("max", "min", "dot", "outer") else "one argument"
    raise UnreadableError(f"{word} takes {count}.")


def matrix(rows: Sequence[Sequence[Term]], size: str) -> Term:
    """A square matrix or a column that is written out, with `size` for its axes."""
    cells = r" \\ ".join(" & ".join(cell.latex for cell in row) for row in rows)
    shape = size * 2 if len(rows[0]) > 1 else size
    parts = (cell for row in rows for cell in row)
    return joined(rf"\begin{{bmatrix}} {cells} \end{{bmatrix}}", shape, Grip.ATOM, *parts)


def reduction(word: str, letter: str, size: str, body: Term, condition: Term | None) -> Term:
    """A sum, product or mean over an index. Over a vector, it runs through the entries."""
    if letter not in body.free and body.shape == size:
        body = entry(body, [letter])
    below = f"{letter} : {condition.latex}" if condition else letter
    sign = r"\prod" if word == "prod" else r"\sum"
    total = joined(f"{sign}_{{{below}}} {body.held(Grip.OPEN)}", body.shape, Grip.OPEN, body)
    total = replace(total, free=total.free - {letter})
    return multiply(divide(Term("1"), Term(size)), total) if word == "mean" else total


def derivative(body: Term, variables: Sequence[Term], sign: str) -> Term:
    """`sign` is d or the curly one."""
    top = sign + ("^2" if len(variables) == 2 else "")
    bottom = r"\,".join(f"{sign} {variable.latex}" for variable in variables)
    shape = reduce(lambda axes, by: axes + by.shape.removeprefix(ONE), variables, body.shape)
    if body.grip == Grip.ATOM and not body.inside:
        latex, grip = rf"\frac{{{top} {body.latex}}}{{{bottom}}}", Grip.POWER
    else:
        latex, grip = rf"\frac{{{top}}}{{{bottom}}}{bracketed(body.bare)}", Grip.OPEN
    return joined(latex, shape, grip, body, *variables)


def gradient(body: Term, variable: Term, order: int) -> Term:
    if body.shape or not variable.shape:
        return derivative(body, [variable] * order, r"\partial" if body.shape else "d")
    latex = rf"\nabla{'^2' if order == 2 else ''}_{{{variable.latex}}} {body.held(Grip.ATOM)}"
    return joined(latex, variable.shape * order, Grip.OPEN, body, variable)
