"""A few rows of results as a table, so that a chapter's cell need do no formatting."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from logitbook.numerals import number

Cell: TypeAlias = str | ArrayLike | None


@dataclass(frozen=True)
class Tabulation:
    """Lines of text, the header first. A column that holds a number is set to the right."""

    lines: list[list[str]]
    numeric: list[bool]

    def text(self) -> str:
        """The table in a fixed-width font."""
        widths = [max(map(len, column)) for column in zip(*self.lines, strict=True)]
        pads = [str.rjust if numeric else str.ljust for numeric in self.numeric]
        return "\n".join(
            "  ".join(
                pad(cell, width) for cell, width, pad in zip(line, widths, pads, strict=True)
            ).rstrip()
            for line in self.lines
        )

    def html(self) -> str:
        """The table for a page or a notebook."""
        header, *body = self.lines
        rows = "".join(self._row("td", line) for line in body)
        return (
            f'<table class="table lb-table"><thead>{self._row("th", header)}</thead>'
            f"<tbody>{rows}</tbody></table>"
        )

    def _row(self, tag: str, line: list[str]) -> str:
        cells = (
            f'<{tag} class="lb-{"figures" if numeric else "words"}">{escape(cell)}</{tag}>'
            for cell, numeric in zip(line, self.numeric, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"


def tabulate(
    header: Sequence[str], rows: Iterable[Iterable[Cell]], digits: int | Sequence[int | str] = 3
) -> Tabulation:
    """The rows under their header, with each column's numbers to its decimals or its format."""
    body = [list(row) for row in rows]
    places = [digits] * len(header) if isinstance(digits, int) else digits
    if wrong := {len(places), *map(len, body)} - {len(header)}:
        raise ValueError(
            f"The header has {len(header)} columns, but a row or digits has {min(wrong)} entries."
        )
    specs = [place if isinstance(place, str) else f",.{place}f" for place in places]
    lines = [list(map(_shown, row, specs)) for row in body]
    numeric = [any(_is_numeric(row[j]) for row in body) for j in range(len(header))]
    return Tabulation([list(header), *lines], numeric)


def _is_numeric(cell: Cell) -> bool:
    return np.asarray(cell).dtype.kind in "iuf"


def _shown(cell: Cell, spec: str) -> str:
    value = np.asarray(cell)
    if value.ndim:
        return f"({', '.join(_shown(entry, spec) for entry in value)})"
    match value.item():
        case None:
            return ""
        case bool(truth):
            return "yes" if truth else "no"
        case int(count):
            return number(count, ",.0f")
        case float(amount):
            return number(amount, spec)
        case other:
            return str(other)
