"""The names that an exercise gives its reader, and the ending that it asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Literal

Drawn = Literal["Real", "Positive", "Negative", "Probability", "Binary", "Design"]


@dataclass(frozen=True)
class Name:
    """`words` are the ways to type it, the usual one first. `latex` is its letter, never bold.

    `axes` has a size for each axis, as in "nd". It is `drawn` at random as that kind, or has a
    `definition` in LaTeX, or is a size. A function has the word for its usual `argument`.
    """

    words: str
    latex: str
    axes: str = ""
    _: KW_ONLY
    drawn: Drawn | None = None
    definition: str = ""
    argument: str = ""

    @property
    def word(self) -> str:
        """The usual way to type it."""
        return self.words.split()[0]

    @property
    def whole(self) -> str:
        """Its LaTeX with no subscript."""
        return rf"\boldsymbol{{{self.latex}}}" if len(self.axes) == 1 else self.latex


@dataclass(frozen=True)
class Setting:
    """`indices` gives the size that each index letter runs over. The first counts the rows.

    A prime or a gradient is by the name `variable`. If the reader is to solve for that name,
    `solution` is its value in LaTeX. `columns` fixes the size d.
    """

    names: Sequence[Name]
    _: KW_ONLY
    indices: Mapping[str, str] = field(default_factory=dict)
    variable: str = ""
    solution: str = ""
    columns: int | None = None

    @property
    def row(self) -> str:
        """The index that a sum runs over, unless it says otherwise."""
        return next(iter(self.indices), "")

    @property
    def unknown(self) -> Name | None:
        """The name to solve for, if there is one."""
        return self.find(self.variable) if self.solution else None

    def find(self, word: str) -> Name | None:
        """The last name that can be typed so, with or without underscores."""
        bare = word.replace("_", "")
        return next((n for n in self.names[::-1] if bare in n.words.replace("_", "").split()), None)

    def including(self, *names: Name) -> "Setting":
        """This setting with more names. They replace any with the same usual word."""
        words = {name.word for name in names}
        return replace(self, names=[*(n for n in self.names if n.word not in words), *names])

    def listed(self) -> str:
        """The names as a reader types them."""
        letter = {size: letter for letter, size in reversed([*self.indices.items()])}

        def typed(name: Name) -> str:
            entry = f"_{letter[name.axes]}" if name.axes in letter else ""
            return name.word + (f"({name.argument})" if name.argument else entry)

        return ", ".join(map(typed, self.names))


@dataclass(frozen=True)
class Goal:
    """An ending that equals one of `starts`, uses only these `names`, and `most` of them in all.

    The names may include sum, which is not counted. The ending must hold the name that it `needs`,
    and each of `parts` however it is spelled, but none of those that it `lacks`. It may have to do
    `without` e. A part may be "a or b". `missing` says what is wanted, and does not give it away.
    """

    starts: Sequence[str]
    _: KW_ONLY
    names: str
    most: int
    needs: str = ""
    parts: Sequence[str] = ()
    lacks: Sequence[str] = ()
    without: Literal["", "e"] = ""
    missing: str
