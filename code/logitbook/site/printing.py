"""Print a built site as one PDF, with each figure's first picture and the solutions at the back."""

import json
import os
import posixpath
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Tag
from pypdf import PdfReader

from logitbook.site.programs import run

NAME = "logitbook.pdf"
_SHEET = Path(__file__).parent / "theme" / "print.css"
_SOLUTIONS = "Hints and solutions"
_FOLIO = "<b>000</b>"  # a page number that is not yet known
# What is hidden takes its room, but no time to draw.
_TITLES_ONLY = "<style>body { visibility: hidden } h1 { visibility: visible }</style>"


def write_pdf(site: Path, browser: str) -> Path:
    """Write the PDF into the site's folder, and return its path."""
    book = one_page(site.resolve())
    # The browser's helpers may outlive it, and Windows cannot delete a file that they hold open.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # A browser cannot number a contents itself, so a first printing finds the pages.
        draft = PdfReader(_printed(book + _TITLES_ONLY, browser, Path(scratch)))
        _title, _contents, *starts = (item for item in draft.outline if not isinstance(item, list))
        for start in starts:
            folio = (draft.get_destination_page_number(start) or 0) + 1
            book = book.replace(_FOLIO, f"<span>{folio}</span>", 1)
        return Path(shutil.copyfile(_printed(book, browser, Path(scratch)), site / NAME))


def _printed(book: str, browser: str, folder: Path) -> Path:
    page, pdf = folder / "book.html", folder / NAME
    page.write_text(book, encoding="utf-8")
    options = ["--headless", "--no-pdf-header-footer", "--generate-pdf-document-outline"]
    options += [f"--user-data-dir={folder}/profile", f"--print-to-pdf={pdf}"]
    if os.name == "posix" and os.geteuid() == 0:
        options.append("--no-sandbox")  # Chromium will not start as root without it
    run(browser, *options, page.as_uri(), folder=folder)
    return pdf


def one_page(site: Path) -> str:
    """The whole book as one HTML document, with no scripts, and no numbers yet in its contents."""
    index = _read(site / "index.html")
    pages, solutions, contents = {}, [], ""
    for item in index.select(".lb-contents :is(p, a)"):
        if item.name == "p":
            contents += f'<h2 role="presentation">{item.decode_contents()}</h2>'
            continue
        article = _article(site, name := str(item["href"]))
        title = article.select("h1")[0].get_text()
        if answers := _take_solutions(article):
            solutions.append(f"<h2>{escape(title)}</h2>{answers}")
        pages[name] = title, article.decode_contents()
        contents += _line(name, title)
    pages["solutions"] = _SOLUTIONS, f"<h1>{_SOLUTIONS}</h1>{''.join(solutions)}"
    contents += _line("solutions", _SOLUTIONS)

    live, title = site / "_static" / "live", str(index.select("article h1")[0].contents[0])
    sheets = [*(live / f"{name}.css" for name in ("katex.min", "picture", "book")), _SHEET]
    links = "".join(f'<link rel="stylesheet" href="{sheet.as_uri()}">' for sheet in sheets)
    heads = "".join(_running_heads(title, (name for name, _ in pages.values())))
    articles = "".join(
        f'<article id="{name}#" style="page:part{number}">{html}</article>'
        for number, (name, (_, html)) in enumerate(pages.items())
    )
    front = [".lb-hero > p", ".lb-hero .lb-still", ".lb-foot p:last-child"]
    return (
        f'<!doctype html><html lang="en" data-theme="light"><meta charset="utf-8">{links}'
        f'<style>{heads}</style><title>{title}</title><body class="lb-book lb-page">'
        f'<article class="lb-title-page"><h1>{title}</h1>'
        f"{''.join(str(index.select(part)[0]) for part in front)}</article>"
        f'<article class="lb-printed-contents"><h1>Contents</h1>{contents}</article>'
        f"{articles}</body></html>"
    )


def _article(site: Path, name: str) -> Tag:
    """A page's text, without what only a screen can use."""
    [article] = _read(site / name).select("article.lb-page")
    for unwanted in article.select("script, template, .headerlink, .lb-handle, details.hide"):
        unwanted.decompose()
    for download in article.select("a[download]"):
        download.unwrap()
    _relink(article, name)
    return article


def _line(name: str, title: str) -> str:
    return f'<a href="#{name}#">{escape(title)}<i></i>{_FOLIO}</a>'


def _running_heads(book: str, titles: Iterable[str]) -> Iterator[str]:
    for number, title in enumerate(titles):
        for corner, words in (("left", book), ("right", title.partition(":")[0])):
            text = json.dumps(words, ensure_ascii=False)
            yield f"@page part{number} {{ @top-{corner} {{ content: {text} }} }}"


def _read(path: Path) -> BeautifulSoup:
    """The page, without each formula's unseen copy for screen readers."""
    html = re.sub(
        r'(?s)<span class="katex-mathml">.*?</math></span>', "", path.read_text(encoding="utf-8")
    )
    return BeautifulSoup(html, "html.parser")


def _relink(article: Tag, name: str) -> None:
    """Make ids unique in the book, and point links at them. A picture's own ids stay."""
    for target in article.select("[id]"):
        if not target.find_parent("svg"):
            target["id"] = f"{name}#{target['id']}"
    for link in article.select("a[href]"):
        url = urlsplit(str(link["href"]))
        if not url.scheme:
            page = posixpath.join(posixpath.dirname(name), url.path) if url.path else name
            link["href"] = f"#{posixpath.normpath(page)}#{url.fragment}"


def _take_solutions(article: Tag) -> str:
    """Remove the exercises' folds and return their contents. Any other fold is opened."""
    taken = []
    for fold in article.select("details"):
        summary = fold.select("summary")[0]
        kind = summary.get_text().strip()
        if kind not in ("Hint", "Solution"):
            fold["open"] = ""
            continue
        summary.decompose()
        titles = (tag.get_text() for tag in fold.find_all_previous("strong"))
        number = next(text.partition(".")[0] for text in titles if text.partition(".")[0].isdigit())
        taken.append(f'<p class="lb-answer">Exercise {number}: {kind.lower()}</p>')
        taken.append(fold.extract().decode_contents())
    return "".join(taken)
