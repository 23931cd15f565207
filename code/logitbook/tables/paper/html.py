"""Tables and figures as HTML, in which a reader's names and labels stay text."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

from logitbook.tables.grids import Grid
from logitbook.tables.wording import inert

# A word processor keeps only the styles that stand on the cells themselves.
_CELL = "padding:2px 8px;text-align:{};vertical-align:bottom"
_RULE = ";border-{}:1px solid"


class Line(NamedTuple):
    """A table's row. A level's is `indented` under that of its column."""

    cells: Sequence[str]
    indented: bool = False


def text(words: str) -> str:
    """The words, with nothing that a page would obey."""
    return escape(inert(words))


def paragraph(words: str, kind: str = "lb-small") -> str:
    """A paragraph of that class, or nothing if there are no words."""
    return words and f'<p class="{kind}">{text(words)}</p>'


def table(title: str, header: Sequence[str], lines: Iterable[Line], note: str = "") -> str:
    """A table with a journal's three rules, its title above and its note below."""
    *body, last = lines
    head = _row(header, (), _RULE.format("top") + _RULE.format("bottom"))
    rows = "".join(_row(cells, header, "", indented) for cells, indented in body)
    rows += _row(last.cells, header, _RULE.format("bottom"), last.indented)
    kind = ' class="lb-long"' if len(header) > 3 else ""
    return (
        f'<div class="lb-grid"><p class="lb-heading"><b>{text(title)}</b></p>'
        f'<div class="lb-scroll" tabindex="0" role="group" aria-label="{text(title)}">'
        f'<table{kind} cellpadding="5" cellspacing="0" width="100%" '
        'style="border-collapse:collapse">'
        f"<thead>{head}</thead><tbody>{rows}</tbody>"
        f"</table></div>{paragraph(note)}</div>"
    )


def grid_table(grid: Grid | None) -> str:
    """The same for a Grid, with true minus signs in its numbers."""
    if grid is None:
        return ""
    lines = [Line([name, *map(_with_minus, cells)]) for name, *cells in grid.rows]
    header = [name[:1].upper() + name[1:] if name[2:] else name for name in grid.header]
    return table(grid.title, header, lines, grid.note)


def _with_minus(cell: str) -> str:
    return re.sub(r"(?<![^ (])-", "−", cell)


def _full_names(header: Sequence[str]) -> list[str]:
    """All but the first column's. A name that recurs takes a word from its left: "Crude p"."""
    return [
        f"{left.partition(' ')[0]} {name}" if header.count(name) > 1 else name
        for left, name in pairwise(header)
    ]


def _row(cells: Sequence[str], header: Sequence[str], rules: str, indented: bool = False) -> str:
    """A row under this header. With none, it is the header."""
    name, *rest = map(text, cells)
    name = "&nbsp;" * 4 + name if indented else name
    left, right = (_CELL.format(side) + rules for side in ("left", "right"))
    scope, weight = ("row", ";font-weight:normal") if header else ("col", "")
    first = f'<th scope="{scope}" style="{left}{weight}">{name}</th>'
    first = first if name else f'<td style="{left}"></td>'
    if header:  # A phone has no room for columns, and names each cell.
        named = zip(map(text, _full_names(header)), rest, strict=True)
        rest = [f'<td nowrap style="{right}" data-name="{top}">{cell}</td>' for top, cell in named]
    else:
        rest = [f'<th scope="col" style="{right}">{cell}</th>' for cell in rest]
        rest = [cell.replace("95% CI", "95%&nbsp;CI") for cell in rest]
    return f"<tr>{first}{''.join(rest)}</tr>"
