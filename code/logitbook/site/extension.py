"""The Sphinx extension that _config.yml loads: maths, styles, and the runtime for live figures."""

import ctypes
import importlib
import multiprocessing
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from nbclient import NotebookClient
from sphinx import builders
from sphinx.application import Sphinx

from logitbook.drawing.svg import CSS
from logitbook.site import maths
from logitbook.site.cells import mark_cells
from logitbook.site.folds import fold_further_sections
from logitbook.site.outputs import write_outputs
from logitbook.site.programs import say
from logitbook.site.reference import insert_reference
from logitbook.site.runtime import write_runtime
from logitbook.site.search import add_glossary_terms

_THEME = Path(__file__).parent / "theme"


def setup(app: Sphinx) -> dict[str, Any]:
    """Register with Sphinx."""
    # A slow cell's text arrives in pieces. myst-nb's own way to join them loses blank lines.
    NotebookClient.coalesce_streams = True  # type: ignore[assignment]
    app.add_html_math_renderer("logitbook", (maths.visit_inline, None), (maths.visit_display, None))
    app.add_transform(maths.NumberEquations)
    app.add_transform(maths.KeepWhole)
    app.add_config_value("logitbook_runtime", "", "html")
    app.connect("config-inited", lambda _, config: config.templates_path.append(str(_THEME)))
    app.connect("builder-inited", _write_assets)
    app.connect("builder-inited", _find_fonts)
    app.connect("env-before-read-docs", _report_progress)
    app.connect("env-before-read-docs", _read_singly)
    app.connect("source-read", insert_reference)
    app.connect("doctree-read", _drop_repeated_styles)
    app.connect("doctree-read", mark_cells)
    app.connect("doctree-read", add_glossary_terms, priority=400)  # before the index reads it
    app.connect("doctree-resolved", fold_further_sections)
    app.connect("html-page-context", _choose_scripts, priority=400)  # before myst-nb adds its own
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
    names["make_chunks"] = lambda pages, _: [[page] for page in reversed(pages)]
    app.connect("env-updated", lambda *_: names.update(make_chunks=usual))


def _find_fonts(_: Sphinx) -> None:
    """matplotlib may report its first scan on stderr, which in a chapter would fail the build."""
    importlib.import_module("matplotlib.font_manager")


def _report_progress(app: Sphinx, _environment: object, pages: list[str]) -> None:
    """Name each page as Sphinx starts to read it, which is when a chapter runs."""
    started = multiprocessing.RawValue(ctypes.c_int)  # shared by the processes that Sphinx forks

    def report(_: Sphinx, page: str, _source: object) -> None:
        started.value += 1
        say(f"[{started.value}/{len(pages)}] {page}")

    app.connect("source-read", report)
    app.connect("env-updated", lambda *_: say("Writing the pages."))


def _write_assets(app: Sphinx) -> None:
    if app.builder.format != "html":
        return
    folder = Path(app.outdir, "_static", "live")
    app.config.logitbook_runtime = write_runtime(folder)
    (folder / "picture.css").write_text(CSS, encoding="utf-8")
    for name in ("book.css", "book.js"):
        shutil.copy(_THEME / name, folder)
    for sheet in ("katex.min.css", "picture.css", "book.css"):
        app.add_css_file(f"live/{sheet}", priority=900)


def _drop_repeated_styles(_: Sphinx, doctree: nodes.document) -> None:
    """In JupyterLab each still figure has to bring its own copy. Here the page links one."""
    for node in doctree.findall(nodes.raw):
        node[:] = [nodes.Text(node.astext().replace(f"<style>{CSS}</style>", ""))]


def _choose_scripts(
    app: Sphinx, page: str, _template: str, _context: object, doctree: nodes.document | None
) -> None:
    # myst-nb would load ipywidgets from a CDN, with no Python behind it.
    getattr(app.env, "nb_metadata", {}).get(page, {}).pop("js_files", None)
    html = "".join(node.astext() for node in doctree.findall(nodes.raw)) if doctree else ""
    version: dict[str, Any] = {"data-version": app.config.logitbook_runtime}
    app.add_js_file("live/book.js", loading_method="defer", **version)
    for css_class, bundle in (("lb-live", "figures"), ("lb-exercise", "exercises")):
        if f'class="{css_class}' in html:
            app.add_css_file(f"live/{bundle}.css", priority=800)
            app.add_js_file(f"live/{bundle}.js", loading_method="defer", **version)
