"""What a glossary term or an equation's number refers to, carried by the page that mentions it.

Each is a <template>, which frontend/previews.js shows on a hover or a tap.
"""

import re
from html import escape
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from logitbook.site import katex, maths
from logitbook.site.glossary import GLOSSARY, Term, definition, terms

# These are everyday words too, so only the place that defines one is marked.
_EVERYDAY = {
    *("bias", "crude", "feature", "label", "loss", "margin", "precision", "recall", "score"),
    *("temperature", "unit", "weight", "sensitivity", "indicator", "coverage", "generative"),
    "sample size",
}


def mark_terms(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Mark each term where this page defines it, and the first use of each that came before."""
    if not re.match(r"chapters/(\d|f-primer|b-revision|c-mistakes|next)", page):
        return
    for number, term in enumerate(terms(Path(app.srcdir))):
        if term.page == page and (bold := definition(term, doctree)):
            bold.replace_self(_term("dfn", number, bold.astext()))
    earlier = {
        name: number
        for number, term in enumerate(terms(Path(app.srcdir)))
        for name in term.names
        if name not in _EVERYDAY and _order(term.page) < _order(page)
    }
    if earlier:
        _mark_first_uses(doctree, earlier)


def _order(page: str) -> str:
    return "" if page.endswith("primer") else page


def _mark_first_uses(doctree: nodes.document, numbers: dict[str, int]) -> None:
    longest_first = "|".join(map(re.escape, sorted(numbers, key=len, reverse=True)))
    pattern, seen = re.compile(rf"(?<![\w-])({longest_first})s?(?![\w-])"), set()
    for paragraph in list(doctree.findall(nodes.paragraph)):
        for text in [child for child in paragraph.children if isinstance(child, nodes.Text)]:
            pieces: list[nodes.Node] = []
            words, done = text.astext(), 0
            for use in pattern.finditer(words):
                if (number := numbers[use[1]]) not in seen:
                    seen.add(number)
                    pieces += [nodes.Text(words[done : use.start()]), _term("span", number, use[0])]
                    done = use.end()
            paragraph.replace(text, [*pieces, nodes.Text(words[done:])])


def _term(tag: str, number: int, words: str) -> nodes.raw:
    html = f'<{tag} class="lb-term" data-preview="term-{number}">{escape(words)}</{tag}>'
    return nodes.raw("", html, format="html")


def templates(app: Sphinx, page: str, body: str) -> str:
    """One for each term that the body marks, and each equation of another page that it links to."""
    glossary, book = terms(Path(app.srcdir)), maths.equations(app.env)
    found = {
        f"term-{number}": _definition(app, page, glossary[int(number)])
        for number in re.findall(r'data-preview="term-(\d+)"', body)
    }
    for label in re.findall(r'href="[^"#]+#equation-([\w-]+)"', body):
        _, number, latex = book[label]
        found[f"equation-{label}"] = (
            f'<div class="lb-math">{maths.display(latex, number, app.builder, page)}</div>'
        )
    return "".join(f'<template data-for="{key}">{html}</template>' for key, html in found.items())


def _definition(app: Sphinx, page: str, term: Term) -> str:
    pieces = term.meaning.split("$")
    pieces[::2] = map(escape, pieces[::2])
    pieces[1::2] = map(katex.render, pieces[1::2])
    names = escape("; ".join(term.names))
    taught = app.builder.get_relative_uri(page, term.page) + term.anchor
    glossary = app.builder.get_relative_uri(page, GLOSSARY.removesuffix(".md"))
    return (
        f"<p><b>{names}</b> <small>(in Chinese, "
        f'<span lang="zh">{"；".join(term.chinese)}</span>)</small>'
        f'</p><p>{"".join(pieces)}</p><p><a href="{taught or "#text"}">{term.place}</a> · '
        f'<a href="{glossary}#glossary">Glossary</a></p>'
    )
