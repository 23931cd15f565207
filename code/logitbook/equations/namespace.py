"""What each name means at one place in a chapter."""

from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from logitbook.equations import tree
from logitbook.equations.errors import EquationError, UnreadableError
from logitbook.equations.parser import parse, parse_head
from logitbook.equations.spec import Scope
from logitbook.equations.tokens import Tokens, cut, scan, spell

CHANCE = {(letter, False, 0) for letter in (r"\mathbb{E}", r"\text{Var}", r"\text{Cov}", "P")}


@dataclass(eq=False)
class Definition:
    """A name given by :=, over the index letters on its left. The body is parsed on first use."""

    letters: tuple[str, ...]
    tokens: Tokens
    body: tree.Node | None = None


@dataclass(eq=False, kw_only=True)
class Function(Definition):
    """A function given by :=. Its subscripts count as parameters, and come first."""

    head: tree.Call
    parameters: tuple[tree.Symbol | tree.Number, ...]


def read_symbol(latex: str) -> tree.Symbol:
    symbol = parse(scan(latex))
    if not isinstance(symbol, tree.Symbol):
        raise UnreadableError(f"{latex} is not a name")
    return symbol


def outcome(node: tree.Node) -> tree.Node:
    """The 1 of the argument y = 1, and any other argument as it is."""
    return node.sides[1] if isinstance(node, tree.Condition) and node.relations == ("=",) else node


class Namespace:
    """One layer of meanings (defaults, a chapter or a scope) over those of its parent."""

    def __init__(self, scope: Scope, parent: "Namespace | None" = None) -> None:
        self.parent = parent
        self.values: ChainMap[tree.Key, Any] = parent.values.new_child() if parent else ChainMap()
        self.overloads: dict[tuple[Any, ...], dict[object, Function]] = {}
        self.python: dict[tuple[Any, ...], Callable[..., Any]] = (
            parent.python if parent else {}
        ) | {
            read_symbol(name).function_name: function for name, function in scope.functions.items()
        }
        self.ranges: dict[str, tuple[tree.Node, ...]] = (parent.ranges if parent else {}) | {
            letter: tuple(parse(scan(str(bound))) for bound in bounds)
            for letter, bounds in scope.indices.items()
        }
        self.parameters: list[tree.Symbol] = [read_symbol(name) for name in scope.parameters]
        self.parameters = self.parameters or (parent.parameters if parent else [])
        self.random: Any = parent and parent.random
        if scope.random:
            self.random = [read_symbol(name) for name in scope.random[0]], scope.random[1]
        for name, meaning in scope.symbols.items():
            symbol = read_symbol(name)
            self.values[symbol.key if self._letters(symbol) else symbol.literal_key] = meaning
        for latex in scope.definitions:
            self.state(latex)

    def __contains__(self, function_name: Any) -> bool:
        """Whether a name is that of a function."""
        supplied = function_name in self.python or self.is_chance(function_name)
        return supplied or bool(self.functions(function_name))

    def is_chance(self, function_name: tuple[Any, ...]) -> bool:
        """Whether a name is E, Var, Cov or P, and there is something random for it to act on."""
        return bool(self.random) and function_name in CHANCE

    def functions(self, name: tuple[Any, ...]) -> list[Function]:
        """The functions of that name, the latest first."""
        own = list(self.overloads.get(name, {}).values())[::-1]
        return own + self.parent.functions(name) if self.parent else own

    def is_index(self, letter: str) -> bool:
        return letter.rstrip("'") in self.ranges

    def parse(self, tokens: Tokens) -> tree.Node:
        return parse(tokens, functions=self)

    def body(self, definition: Definition) -> tree.Node:
        if definition.body is None:
            definition.body = self.parse(definition.tokens)
        return definition.body

    def define(self, left: Tokens, right: Tokens) -> Definition:
        """Record left := right."""
        table: Any
        key: object
        match head := parse_head(left):
            case tree.Symbol():
                letters = self._letters(head)
                table, key = self.values.maps[0], head.key if letters else head.literal_key
                definition = Definition(letters, right)
            case tree.Call() | tree.Entry(tree.Call()):
                definition = self._function(head, right)
                table = self.overloads.setdefault(definition.head.function.function_name, {})
                key = _signature(definition)
            case _:
                raise UnreadableError("the left of := must be a name, or a function of names")
        if isinstance(table.get(key), Definition):
            raise EquationError(
                f"{spell(left)} is already defined. Write = to have this checked, "
                "or give the display a Scope if the name has a second meaning"
            )
        table[key] = definition
        return definition

    def state(self, latex: str) -> None:
        """Record a definition that is written as left := right."""
        sides = [side for _, side in cut(scan(latex), {":="})]
        if len(sides) != 2:
            raise UnreadableError(f"a spec's definition needs exactly one := but is {latex}")
        self.define(*sides)

    def _letters(self, node: tree.Symbol | tree.Entry) -> tuple[str, ...]:
        """The node's subscripts, if they are distinct index letters."""
        letters = tuple(map(tree.letter_of, node.subscripts))
        distinct = len(set(letters)) == len(letters)
        return letters if distinct and all(map(self.is_index, letters)) else ()

    def _function(self, head: tree.Call | tree.Entry, right: Tokens) -> Function:
        call = head.array if isinstance(head, tree.Entry) else head
        letters = self._letters(head) if isinstance(head, tree.Entry) else ()
        assert isinstance(call, tree.Call)
        given = [outcome(node) for node in call.function.subscripts + call.arguments]
        parameters = tuple(p for p in given if isinstance(p, tree.Symbol | tree.Number))
        if len(parameters) < len(given) or (call is not head and not letters):
            raise UnreadableError("the parameters of a function must be names")
        return Function(letters, right, head=call, parameters=parameters)


def _signature(function: Function) -> tuple[Any, ...]:
    """What tells two functions of one name apart. For P and p, that includes the letters."""
    by_letter = function.head.function.letter in ("P", "p")
    return function.head.separators, *(
        p if isinstance(p, tree.Number) else (p.bold, p.capital, by_letter and p.letter)
        for p in function.parameters
    )
