"""Fold each section under a chapter's "Going further" heading, so that only its title shows."""

from docutils import nodes
from sphinx.application import Sphinx

HEADING = "Going further"


def fold_further_sections(_: Sphinx, doctree: nodes.document, _page: str) -> None:
    """Run this once the contents are collected, since they expect a section's title first."""
    for section in list(doctree.findall(nodes.section)):
        if isinstance(section.parent, nodes.section) and section.parent[0].astext() == HEADING:
            title, *body = section.children
            opening = _html('<details class="lb-further"><summary>')
            section[:] = [opening, title, _html("</summary>"), *body, _html("</details>")]


def _html(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")
