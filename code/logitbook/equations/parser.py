"""Parse the tokens of one expression into a tree."""

from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, cast

import lark

from logitbook.equations import tree
from logitbook.equations.errors import UnreadableError
from logitbook.equations.lexer import Lexer
from logitbook.equations.tokens import Tokens, spell
from logitbook.equations.tree import Node, Operation, is_operation

_Listed: TypeAlias = tuple[tuple[Node, ...], str]  # some expressions, and the signs between them


def _operation(name: str) -> Callable[..., Node]:
    return lambda self, *operands: Operation(name, operands)


@lark.v_args(inline=True)
class _Builder(lark.Transformer[lark.Token, Node]):
    """One method for each rule of grammar.lark."""

    add = _operation("add")
    subtract = _operation("subtract")
    negate = _operation("negate")
    dot = _operation("dot")
    elementwise = _operation("elementwise")
    transpose = _operation("transpose")
    percent = _operation("percent")
    absolute = _operation("abs")
    norm = _operation("norm")

    def atom(self, token: lark.Token) -> Node:
        return token.value

    def condition(self, *parts: Any) -> Node:
        return tree.Condition(parts[::2], tuple(token.value for token in parts[1::2]))

    def multiply(self, left: Any, right: Any) -> Node:
        if is_operation(right, "group") and isinstance(right.operands[0], tree.Condition):
            # A bold 1 before a condition is an indicator, not a vector.
            ones = tree.Symbol("1", bold=True)
            if left == ones:
                return right
            if is_operation(left, "multiply") and left.operands[1] == ones:
                left = left.operands[0]
        return Operation("multiply", (left, right))

    def slash(self, top: Node, bottom: Any) -> Node:
        if is_operation(bottom, "multiply") and not isinstance(bottom.operands[0], tree.Number):
            raise UnreadableError(r"a/bc can be read in two ways: use brackets or \frac")
        return Operation("divide", (top, bottom))

    def power(self, base: Node, token: lark.Token) -> Node:
        return Operation("power", (base, token.value))

    def entry(self, base: Node, token: lark.Token) -> Node:
        match base:
            case Operation("norm", (vector,)):
                return Operation("norm", (vector, *token.value))
            case Operation("power", (Operation("norm") as norm, exponent)):
                return Operation("power", (self.entry(norm, token), exponent))
        return tree.Entry(base, token.value)

    def reduction(self, token: lark.Token, body: Any) -> Node:
        if is_operation(body, "multiply", "dot", "divide"):
            first, second = body.operands
            # A second product over the same index stands beside the first, not inside it.
            if isinstance(second, tree.Reduction) and second.letter == token.value.letter:
                return Operation(body.name, (self.reduction(token, first), second))
        return replace(token.value, body=body)

    def gradient(self, token: lark.Token, body: Node) -> Node:
        return replace(token.value, body=body)

    def gradient_of_name(self, token: lark.Token, body: Any) -> Node:
        if is_operation(body, "transpose", "power"):
            inner, *exponent = body.operands
            return Operation(body.name, (self.gradient_of_name(token, inner), *exponent))
        if isinstance(body, tree.Entry):
            return replace(body, array=self.gradient_of_name(token, body.array))
        return replace(token.value, body=body)

    def derivative(self, token: lark.Token, body: Node) -> Node:
        return tree.Derivative(body, token.value)

    def operator(self, token: lark.Token, operand: Node) -> Node:
        return self.call(token, None, ((operand,), ""))

    def call(self, token: lark.Token, _: object, contents: _Listed) -> Node:
        function, (arguments, separators) = token.value, contents
        if isinstance(function, Operation):
            return Operation(function.name, arguments + function.operands)
        return tree.Call(function, arguments, separators)

    def list(self, *parts: Any) -> _Listed:
        return parts[::2], "".join("|" if token.value == r"\mid" else "," for token in parts[1::2])

    def brackets(self, opener: lark.Token, contents: _Listed) -> Node:
        items, separators = contents
        if "|" in separators:
            raise UnreadableError(r"\mid stands outside a function: define P(y \mid x) with :=")
        if len(items) == 1:
            return Operation("group", items)
        return Operation("set", items) if opener.value == r"\{" else tree.Table((items,))

    def case(self, value: Node, condition: Node | None = None) -> tuple[Node, Node | None]:
        if condition is not None and not isinstance(condition, tree.Condition):
            raise UnreadableError(r"a case needs a relation, or \text{otherwise}")
        return value, condition

    def cases(self, *branches: tuple[Node, Node | None]) -> Node:
        return tree.Cases(branches)

    def row(self, *entries: Node) -> tuple[Node, ...]:
        return entries

    def table(self, *rows: tuple[Node, ...]) -> Node:
        return tree.Table(rows)


class _Terminals(lark.lexer.Lexer):
    """Hands Lark the terminals that our own lexer has made."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, terminals: Any) -> Iterator[lark.Token]:  # type: ignore[override]
        return (lark.Token(kind, value) for kind, value in terminals)


_GRAMMAR = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
_PARSER = lark.Lark(_GRAMMAR, parser="lalr", lexer=_Terminals, transformer=_Builder())


def parse(tokens: Tokens, functions: Container[tuple[Any, ...]] = ()) -> Node:
    """The tree of an expression. Only the names in `functions` are applied to brackets."""
    terminals = list(Lexer(tokens, functions, partial(parse, functions=functions)).terminals())
    try:
        return cast(Node, _PARSER.parse(terminals))
    except lark.UnexpectedToken as error:
        where = "the end" if error.token.type == "$END" else error.token
        raise UnreadableError(f"cannot read '{spell(tokens)}' at {where}") from None


def parse_head(tokens: Tokens) -> Node:
    """The left side of :=, where a name before a bracket is a function being defined."""
    return parse(tokens, functions=_AnyName())


class _AnyName:
    def __contains__(self, name: object) -> bool:
        return True
