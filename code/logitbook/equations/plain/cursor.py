"""A place among the tokens of one side, and the choices that are made in reading them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from logitbook.equations.errors import UnreadableError
from logitbook.equations.plain.setting import Setting
from logitbook.equations.plain.words import Token, tokens

MAX_DEPTH = 12
CLOSERS = {"(": ")", "[": "]", "{": "}"}


class WholeVectorsError(Exception):
    """This side has matrices in it, so a bare p is the whole vector. Read it again."""


class Doubt(NamedTuple):
    """A place where a side can be read in two ways, and advice on how to be clear."""

    side: str
    place: int
    advice: str


@dataclass
class Doubts:
    """Each doubt that is `met` gets its usual reading, unless it is among the `reversed` ones."""

    reversed: frozenset[Doubt] = frozenset()
    met: dict[Doubt, None] = field(default_factory=dict)


class Cursor:
    """Unless the side is read with `whole` vectors, a bare p stands for p_i."""

    def __init__(self, text: str, setting: Setting, doubts: Doubts, whole: bool) -> None:
        self.text, self.setting, self.doubts, self.whole = text, setting, doubts, whole
        self.tokens, self.place = tokens(text, setting), 0
        self._depth = 0

    @property
    def next(self) -> Token:
        return self.ahead(0)

    def ahead(self, count: int) -> Token:
        return self.tokens[min(self.place + count, len(self.tokens) - 1)]

    def sees(self, *texts: str) -> bool:
        """Whether the next tokens are these."""
        return all(self.ahead(k).text == text for k, text in enumerate(texts))

    def accept(self, *texts: str) -> bool:
        """Pass over these tokens, if they come next."""
        found = self.sees(*texts)
        self.place += len(texts) if found else 0
        return found

    def take(self) -> Token:
        token = self.next
        self.place += 1
        return token

    def expect(self, text: str) -> None:
        if self.accept(text):
            return
        if self.next.kind == "end" or self.next.text in CLOSERS.values():
            raise UnreadableError(f"A {text} is missing. Count the brackets.")
        raise self.stray()

    def stray(self) -> UnreadableError:
        """The error for a token that cannot stand where it does."""
        text = self.next.text
        if self.next.kind == "end":
            return UnreadableError("It stops short. Finish the step on the same line.")
        if self.next.kind == "index":
            return UnreadableError(
                f"{text} is an index, and stands only as a subscript, as in p_{text}. "
                f"The names are {self.setting.listed()}."
            )
        if text in CLOSERS.values():
            return UnreadableError(f"A {text} closes nothing, or comes too soon.")
        return UnreadableError(
            f"‘{text}’ is out of place. Write a step as in = (1 - a)^2/(2 b), with these names: "
            f"{self.setting.listed()}."
        )

    def unusual(self, advice: str, place: int | None = None) -> bool:
        """Whether to take the less usual of two readings, here or at that place."""
        doubt = Doubt(self.text, self.place if place is None else place, advice)
        self.doubts.met[doubt] = None
        return doubt in self.doubts.reversed

    def needs_whole_vectors(self) -> None:
        if not self.whole:
            raise WholeVectorsError

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise UnreadableError("It is nested too deeply. Give a part of it a name, as in u = ….")
        yield
        self._depth -= 1
