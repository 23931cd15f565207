"""The Sphinx extension that _config.yml loads: the theme, maths, and the figures' runtime."""

import ctypes
import importlib
import multiprocessing
from pathlib import Path
from typing import Any

from docutils import nodes
from nbclient import NotebookClient
from sphinx import builders
from sphinx.application import Sphinx

from logitbook.drawing.svg import CSS
from logitbook.site import maths, pages
from logitbook.site.blocks import mark_blocks
from logitbook.site.cells import mark_cells
from logitbook.site.notebooks import for_jupyter
from logitbook.site.outputs import write_outputs
from logitbook.site.previews import mark_terms
from logitbook.site.programs import say
from logitbook.site.reference import insert_reference
from logitbook.site.runtime import write_runtime
from logitbook.site.wheel import write_wheel

_THEME = Path(__file__).parent / "theme"


def setup(app: Sphinx) -> dict[str, Any]:
    """Register with Sphinx."""
    # A slow cell's text arrives in pieces. myst-nb's own way to join them loses blank lines.
    NotebookClient.coalesce_streams = True  # type: ignore[assignment]
    app.add_html_math_renderer("logitbook", (maths.visit_inline, None), (maths.visit_display, None))
    app.add_transform(maths.NumberEquations)
    app.add_transform(maths.KeepWhole)
    app.add_config_value("logitbook_runtime", "", "html")
    app.add_html_theme("logitbook", str(_THEME))
    app.connect("builder-inited", _write_assets)
    app.connect("builder-inited", _find_fonts)
    app.connect("env-before-read-docs", _report_progress)
    app.connect("env-before-read-docs", _read_singly)
    app.connect("source-read", insert_reference)
    app.connect("doctree-read", _drop_repeated_styles)
    app.connect("doctree-read", mark_cells)
    app.connect("doctree-read", pages.name_figures)
    app.connect("doctree-resolved", mark_terms)
    app.connect("doctree-resolved", mark_blocks)
    app.connect("html-page-context", pages.fill_context)
    app.connect("html-collect-pages", pages.further_pages)
    app.connect("build-finished", _write_downloads)
    app.connect("build-finished", write_outputs)
    app.connect("builder-inited", _allow_parallel)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _allow_parallel(app: Sphinx) -> None:
    """Two extensions that the book does not use would otherwise hold it to one core."""
    for name in {"sphinx_multitoc_numbering", "sphinx_jupyterbook_latex"} & app.extensions.keys():
        app.extensions[name].parallel_read_safe = True


def _read_singly(app: Sphinx, *_: object) -> None:
    """Sphinx deals out ten pages at a time, which leaves a core idle while slow chapters run."""
    names = vars(builders)
    usual = names["make_chunks"]
    # It takes waiting tasks from the end of the list.
    names["make_chunks"] = lambda todo, _: [[page] for page in reversed(todo)]
    app.connect("env-updated", lambda *_: names.update(make_chunks=usual))


def _find_fonts(_: Sphinx) -> None:
    """matplotlib may report its first scan on stderr, which in a chapter would fail the build."""
    importlib.import_module("matplotlib.font_manager")


def _report_progress(app: Sphinx, _environment: object, names: list[str]) -> None:
    """Name each page as Sphinx starts to read it, which is when a chapter runs."""
    started = multiprocessing.RawValue(ctypes.c_int)  # shared by the processes that Sphinx forks

    def report(_: Sphinx, page: str, _source: object) -> None:
        started.value += 1
        say(f"[{started.value}/{len(names)}] {page}")

    app.connect("source-read", report)
    app.connect("env-updated", lambda *_: say("Writing the pages."))


def _write_assets(app: Sphinx) -> None:
    if app.builder.format != "html":
        return
    vars(app.builder)["search"] = False  # the book has its own
    app.config.logitbook_runtime = write_runtime(Path(app.outdir, "_static", "live"))


def _write_downloads(app: Sphinx, fault: Exception | None) -> None:
    """The wheel, and each notebook as Jupyter should show it."""
    if fault or app.builder.format != "html":
        return
    write_wheel(Path(app.outdir))
    for name, text in for_jupyter(Path(app.srcdir, "chapters")).items():
        if (download := Path(app.outdir, "_sources", "chapters", name)).exists():
            download.write_text(text, encoding="utf-8")


def _drop_repeated_styles(_: Sphinx, doctree: nodes.document) -> None:
    """In JupyterLab each still figure has to bring its own copy. Here the page links one."""
    for node in doctree.findall(nodes.raw):
        node[:] = [nodes.Text(node.astext().replace(f"<style>{CSS}</style>", ""))]
