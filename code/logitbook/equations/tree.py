"""The nodes of a parsed expression."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple


class Key(NamedTuple):
    """What a value is stored under. X, bold x_i and x_ij share a key, as do bold p and p_i."""

    stem: str
    rank: int
    subscript: str = ""


@dataclass(frozen=True)
class Node:
    """Any part of an expression."""

    def walk(self) -> Iterator["Node"]:
        """This node and all those below it."""
        yield self
        pending = [getattr(self, field.name) for field in fields(self)]
        while pending:
            item = pending.pop()
            if isinstance(item, Node):
                yield from item.walk()
            elif isinstance(item, tuple):
                pending.extend(item)


@dataclass(frozen=True)
class Number(Node):
    text: str

    @property
    def decimals(self) -> int:
        return len(self.text.partition(".")[2])


@dataclass(frozen=True)
class Symbol(Node):
    """A letter with its marks (hat, star, label, prime) and its subscripts."""

    letter: str
    bold: bool = False
    marks: tuple[str, ...] = ()
    subscripts: tuple[Node, ...] = ()
    subscript_text: str = ""

    @cached_property
    def stem(self) -> str:
        return self.letter + "".join(self.marks)

    @cached_property
    def capital(self) -> bool:
        return self.letter.lstrip("\\")[0].isupper() and "{" not in self.letter

    @cached_property
    def plain(self) -> bool:
        """Whether it is written as an index is: not bold, and with no subscript."""
        return not self.bold and not self.subscripts

    @cached_property
    def key(self) -> Key:
        """The key of the whole array from which the subscripts pick."""
        count = len(self.subscripts)
        if not self.capital:
            return Key(self.stem, count + self.bold)
        if count in (0, 2):
            return Key(self.letter.lower() + "".join(self.marks), 2)
        return Key(self.stem, count)

    @cached_property
    def literal_key(self) -> Key:
        """The key if the subscript is only a part of the name, as in n_1."""
        return self.key._replace(subscript=self.subscript_text)

    @cached_property
    def function_name(self) -> tuple[str, bool, int]:
        return self.stem, self.bold, len(self.subscripts)

    def unprimed(self) -> "Symbol | None":
        """The symbol with one prime fewer, if it has any."""
        return replace(self, marks=self.marks[:-1]) if self.marks[-1:] == ("'",) else None

    def __str__(self) -> str:
        text = rf"\mathbf{{{self.letter}}}" if self.bold else self.letter
        for mark in self.marks:
            text = f"{mark}{{{text}}}" if mark.startswith("\\") else text + mark
        return text + (f"_{{{self.subscript_text}}}" if self.subscripts else "")


@dataclass(frozen=True)
class Operation(Node):
    """An entry of `arithmetic.OPERATIONS`, applied to operands."""

    name: str
    operands: tuple[Node, ...]


@dataclass(frozen=True)
class Call(Node):
    function: Symbol
    arguments: tuple[Node, ...]
    separators: str = ""


@dataclass(frozen=True)
class Entry(Node):
    """Subscripts on something that is not a name, as in (X theta)_i."""

    array: Node
    subscripts: tuple[Node, ...]


@dataclass(frozen=True)
class Condition(Node):
    """A chain of relations. Its value is 1 where they all hold, and 0 elsewhere."""

    sides: tuple[Node, ...]
    relations: tuple[str, ...]


@dataclass(frozen=True)
class Reduction(Node):
    """A sum, product, maximum or minimum over one index."""

    operator: str
    letter: str
    bounds: tuple[Node, ...] = ()
    condition: Node | None = None
    body: Node = Node()  # until the parser reaches it


@dataclass(frozen=True)
class Derivative(Node):
    body: Node
    variables: tuple[Symbol, ...]


@dataclass(frozen=True)
class Gradient(Node):
    order: int
    variable: Symbol | None
    body: Node = Node()  # until the parser reaches it


@dataclass(frozen=True)
class Cases(Node):
    """Pairs of a value and its condition, which is None for "otherwise"."""

    branches: tuple[tuple[Node, Node | None], ...]


@dataclass(frozen=True)
class Table(Node):
    rows: tuple[tuple[Node, ...], ...]


@dataclass(frozen=True)
class Constant(Node):
    """The unnamed term of "+ const"."""


def is_operation(node: Node, *names: str) -> bool:
    return isinstance(node, Operation) and node.name in names


def letter_of(node: Node) -> str:
    """The node's name if it is written as an index is, and otherwise nothing."""
    return node.stem if isinstance(node, Symbol) and node.plain else ""
