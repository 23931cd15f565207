"""Make the glossary's terms, English and Chinese, lead to the chapters that teach them."""

import re
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

GLOSSARY = "chapters/a-notation.md"
# **term; other name** (术语；别名). What it means. [Chapter 6](06-descent.ipynb#section)
ENTRY = re.compile(r"^\*\*(.+)\*\* \((.+?)\)\. .*\]\(([\w-]+)\.ipynb[#\w-]*\)$", re.MULTILINE)


def add_glossary_terms(app: Sphinx, doctree: nodes.document) -> None:
    """Give a chapter an index entry for each of its terms. Search ranks those first."""
    glossary, section = Path(app.srcdir, GLOSSARY), doctree.next_node(nodes.section)
    if not (section and glossary.exists()):
        return
    app.env.note_dependency(str(glossary))
    entries = [
        ("single", term.strip().replace(",", ""), section["ids"][0], "main", None)
        for english, chinese, chapter in ENTRY.findall(glossary.read_text(encoding="utf-8"))
        if app.env.docname == f"chapters/{chapter}"
        for term in re.split("[;；]", f"{english};{chinese}")
    ]
    section.insert(1, addnodes.index(entries=entries))
