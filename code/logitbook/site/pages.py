"""What the theme's templates are given, and the pages that have no source of their own."""

import html
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

from logitbook.site import blocks, contents, landing, maths, previews
from logitbook.site.glossary import terms
from logitbook.site.search import write_index

_LIVE = 'class="lb-live"'


def fill_context(
    app: Sphinx, page: str, _template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Finish the page's body, and say which scripts it needs."""
    body = landing.filled(app, context.get("body", ""))
    body = maths.coloured(body + previews.templates(app, page, body))
    body = blocks.with_hanging_lines(body)
    first = _recipe(body)
    assert isinstance(app.builder, StandaloneHTMLBuilder)
    *_, following = app.builder.relations.get(page, [None])
    coming = first and following and app.env.metadata[following].get("figure")
    bundles = ["figures"] if first else []
    context.update(
        body=body,
        first_figure=json.dumps(first) if first else "",
        next_figure=json.dumps(coming) if coming else "",
        bundles=[*bundles, "book", *(["search-index", "search"] if page == "search" else [])],
        runtime=app.config.logitbook_runtime,
        book_title=app.config.html_title,
        author=app.config.author,
        parts=contents.parts(app.env),
        sections=contents.sections(doctree) if doctree else [],
    )


def _recipe(body: str) -> dict[str, Any]:
    """What Python needs to open the first live figure here, if there is one."""
    found = re.search(rf'{_LIVE}[^>]* data-figure="([^"]*)"', body)
    recipe = json.loads(html.unescape(found[1])) if found else {}
    return {key: value for key, value in recipe.items() if key != "widgets"}


def name_figures(app: Sphinx, doctree: nodes.document) -> None:
    """Give each live figure the name that links use: its function's, numbered if it recurs."""
    seen: Counter[str] = Counter()
    for node in doctree.findall(nodes.raw):
        if name := (recipe := _recipe(node.astext())).get("name"):
            app.env.metadata[app.env.docname].setdefault("figure", recipe)
            seen[name] += 1
            node["figure"] = name if seen[name] == 1 else f"{name}-{seen[name]}"
            named = node.astext().replace(_LIVE, f'{_LIVE} data-name="{node["figure"]}"')
            node[:] = [nodes.Text(named)]


def further_pages(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    """The search, the index, and each live figure alone."""
    write_index(app)
    yield "search", {}, "search.html"
    yield "genindex", {"terms": terms(Path(app.srcdir))}, "genindex.html"
    for page in sorted(app.env.found_docs):
        for node in app.env.get_doctree(page).findall(nodes.raw):
            if name := node.get("figure"):
                context = {"body": node.astext(), "title": app.env.titles[page].astext()}
                yield f"figures/{Path(page).name}/{name}", context | {"source": page}, "figure.html"
