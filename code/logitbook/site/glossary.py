"""The glossary's terms, read from its page."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from docutils import nodes

GLOSSARY = "chapters/a-notation.md"
# **term; other name** (术语；别名). What it means. [Chapter 6](06-descent.ipynb#section)
_ENTRY = re.compile(r"^\*\*(.+)\*\* \((.+?)\)\. (.*) \[(.+)\]\(([\w-]+)\.ipynb([#\w-]*)\)$", re.M)


@dataclass(frozen=True)
class Term:
    """`meaning` is Markdown. It is taught on `page`, at `anchor`, and a link there says `place`."""

    names: tuple[str, ...]
    chinese: tuple[str, ...]
    meaning: str
    place: str
    page: str
    anchor: str


@cache
def terms(book: Path) -> list[Term]:
    """Every entry, in order. A book with no glossary has none."""
    text = (book / GLOSSARY).read_text(encoding="utf-8") if (book / GLOSSARY).exists() else ""
    return [
        Term(
            tuple(names.split("; ")),
            tuple(chinese.split("；")),
            meaning,
            place,
            f"chapters/{page}",
            at,
        )
        for names, chinese, meaning, place, page, at in _ENTRY.findall(text)
    ]


def definition(term: Term, page: nodes.document) -> nodes.strong | None:
    """The first place where this page has the term in bold."""
    pattern = re.compile(f"({'|'.join(map(re.escape, term.names))})s?", re.IGNORECASE)
    return next((b for b in page.findall(nodes.strong) if pattern.fullmatch(b.astext())), None)
