"""The index that frontend/search.js looks in: each section's plain text, and the glossary."""

import html
import json
import re
from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from logitbook.site import katex
from logitbook.site.glossary import GLOSSARY, Term, definition, terms


def write_index(app: Sphinx) -> None:
    """Write it as a script, which a page that was opened from the disk can load too."""
    trees = {n: app.env.get_doctree(n) for n in sorted(app.env.found_docs - {app.config.root_doc})}
    pages = {
        name: {"title": app.env.titles[name].astext(), "sections": list(_sections(name, tree))}
        for name, tree in trees.items()
    }
    glossary = [
        vars(term)
        | {
            "meaning": re.sub(r"\$(.+?)\$", lambda maths: _plain(maths[1]), term.meaning),
            "anchor": term.anchor or _anchor(term, trees[term.page]),
        }
        for term in terms(Path(app.srcdir))
        if term.page in trees  # a lecturer may build only some chapters
    ]
    index = json.dumps({"pages": pages, "terms": glossary}, separators=(",", ":"))
    script = Path(app.outdir, "_static", "live", "search-index.js")
    script.write_text(f"window.logitbookIndex = {index};", encoding="utf-8")


def _anchor(term: Term, tree: nodes.document) -> str:
    """The section in which its chapter defines a term."""
    place: nodes.Element | None = definition(term, tree)
    while place and not isinstance(place, nodes.section):
        place = place.parent
    return f"#{place['ids'][0]}" if place else ""


def _sections(page: str, tree: nodes.document) -> Iterator[tuple[str, str, str]]:
    """Each section's anchor, heading and own prose."""
    for section in tree.findall(nodes.section):
        title, *body = section.children
        if page != GLOSSARY.removesuffix(".md") or title.astext() != "Glossary":
            own = (child for child in body if not isinstance(child, nodes.section))
            prose = (paragraph for child in own for paragraph in child.findall(nodes.paragraph))
            yield section["ids"][0], _words(title), " ".join(map(_words, prose))


def _words(node: nodes.Node) -> str:
    if isinstance(node, nodes.math):
        return _plain(node.astext())
    if isinstance(node, nodes.raw):
        return ""
    if isinstance(node, nodes.Element) and node.get("reftype") == "eq":
        return "an equation"  # whose number would mean nothing in an excerpt
    return node.astext() if isinstance(node, nodes.Text) else "".join(map(_words, node.children))


def _plain(latex: str) -> str:
    """A formula as one line of Unicode."""
    latex = re.sub(r"\\t?frac\s*(\{[^{}]*\}|\w)\s*(\{[^{}]*\}|\w)", r"\1/\2", latex)
    latex = re.sub(r"\^(?=[-{\dd-z])", r"\\text{\\textasciicircum}", latex)
    mathml = katex.render(latex).partition("<annotation")[0]
    return html.unescape(re.sub(r"<[^>]*>|[\u2061\u200b]", "", mathml))
