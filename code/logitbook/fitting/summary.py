"""A summary's tables, as text for a terminal and as HTML for a notebook."""

import math
import unicodedata
from collections.abc import Sequence
from html import escape
from typing import NamedTuple, Self

import numpy as np

from logitbook.arrays import Vector

CELL = 'style="padding: 0.15em 0.6em; white-space: nowrap; text-align: {}"'


class Table(NamedTuple):
    """Cells of text. Each row starts with its name."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]

    @classmethod
    def of(cls, terms: Sequence[str], columns: dict[str, list[str]], title: str = "") -> Self:
        """A row for each term, from columns under their headings."""
        return cls(title, ["", *columns], list(zip(terms, *columns.values(), strict=True)))

    def text(self) -> str:
        """Aligned columns: the names to the left and the numbers to the right."""
        grid = [[_visible(cell) for cell in row] for row in (self.headings, *self.rows)]
        widths = [max(map(_width, column)) for column in zip(*grid, strict=True)]
        lines = [_visible(self.title)] if self.title else []
        for row in grid:
            gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
            numbers = [gap + cell for gap, cell in zip(gaps[1:], row[1:], strict=True)]
            lines.append("  ".join([row[0] + gaps[0], *numbers]).rstrip())
        return "\n".join(lines)

    def html(self) -> str:
        """A table that scrolls sideways on a narrow page."""
        left, right = CELL.format("left"), CELL.format("right")
        caption = f'<caption style="caption-side: top">{escape(self.title)}</caption>'
        head = "".join(f'<th scope="col" {right}>{escape(h)}</th>' for h in self.headings[1:])
        body = "".join(
            f'<tr><th scope="row" {left}>{escape(name)}</th>'
            + "".join(f"<td {right}>{escape(cell)}</td>" for cell in cells)
            + "</tr>"
            for name, *cells in self.rows
        )
        return (
            f'<div style="overflow-x: auto" tabindex="0"><table>{caption if self.title else ""}'
            f"<thead><tr><td></td>{head}</tr></thead><tbody>{body}</tbody></table></div>"
        )


class Summary(str):
    """A string, which a prompt shows without quotes and a notebook shows as tables."""

    html: str

    @classmethod
    def of(cls, lines: Sequence[str], tables: Sequence[Table], notes: Sequence[str] = ()) -> Self:
        """Opening lines, then tables, then paragraphs of notes."""
        opening = "\n".join(map(_visible, lines))
        summary = cls("\n\n".join([opening, *(table.text() for table in tables), *notes]))
        # The classes stop a notebook from reading two dollar signs in names as mathematics.
        summary.html = (
            '<div class="lb-summary tex2jax_ignore mathjax_ignore">'
            f"<p>{'<br>'.join(map(escape, lines))}</p>"
            + "".join(table.html() for table in tables)
            + "".join(f"<p>{escape(note)}</p>" for note in notes)
            + "</div>"
        )
        return summary

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return self.html


def numbers(values: Vector) -> list[str]:
    """Six digits of each."""
    return [f"{value:.6g}" for value in values]


def ratios(log_odds: Vector, intercept: bool) -> list[str]:
    """The exponentials, with a blank for the intercept, whose exponential is no ratio."""
    return [""] * intercept + [_exp(value) for value in log_odds[intercept:]]


def wald_columns(
    results: Vector, intercept: bool, statistic: str, level: float
) -> dict[str, list[str]]:
    """The columns for estimates, errors, statistics, p-values and limits. NaN means untested."""
    theta, errors, z, p, low, high = results
    tested = ~np.isnan(p)
    limits = (ratios(np.where(tested, limit, 0), intercept) for limit in (low, high))

    def if_tested(cells: list[str]) -> list[str]:
        return np.where(tested, cells, "").tolist()

    intervals = [a and f"{a} to {b}" for a, b in zip(*limits, strict=True)]
    return {
        "coefficient": numbers(theta),
        "std. error": numbers(errors),
        statistic: if_tested([f"{value:.2f}" for value in z]),
        "p": if_tested([f"{value:.3g}" if value >= 1e-300 else "<1e-300" for value in p]),
        "odds ratio": ratios(theta, intercept),
        f"{100 * level:.10g}% interval": if_tested(intervals),
    }


def _exp(value: float) -> str:
    """exp(value), with digits enough to tell it from 1, and without overflow."""
    if abs(value) > 690:
        return ">1e+299" if value > 0 else "<1e-299"
    digits = min(max(4, 2 - math.floor(math.log10(abs(value)))), 12) if value else 1
    return f"{math.exp(value):.{digits}g}"


def _visible(text: str) -> str:
    """The text with line breaks and other control characters spelled out."""
    return "".join(repr(c)[1:-1] if unicodedata.category(c) == "Cc" else c for c in text)


def _width(text: str) -> int:
    """Columns of a terminal: two for a Chinese character, and none for a combining accent."""
    spacing = [c for c in text if not unicodedata.combining(c)]
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)
