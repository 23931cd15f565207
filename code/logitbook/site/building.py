"""Build the site into a folder."""

import shutil
import sys
import tempfile
from pathlib import Path

from logitbook.paths import BOOK
from logitbook.site.programs import BuildError, find_node, run


def is_site(folder: Path) -> bool:
    """Whether a folder holds a build of this book."""
    return (folder / "_static" / "live" / "library.bin").is_file()


def link_to(edition: Path, words: str) -> None:
    """Offer a file of the site, such as the PDF, at the foot of its front page."""
    page, place = edition.with_name("index.html"), "<!-- editions -->"
    link = f' · <a href="{edition.name}">{words}</a>'
    page.write_text(page.read_text(encoding="utf-8").replace(place, link + place), encoding="utf-8")


def build(out: Path, book: Path = BOOK) -> None:
    """Run every chapter and write the site to `out`. Any warning fails, and leaves `out` alone."""
    if out.is_file() or (out.is_dir() and any(out.iterdir()) and not is_site(out)):
        raise BuildError(
            f"{out} holds files that are not a build of this book, and they might be overwritten. "
            "Choose a new or empty folder with --out."
        )
    find_node()
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, "html")
        sphinx = (sys.executable, "-m", "logitbook.site.sphinx_run")
        run(*sphinx, book.resolve(), draft, folder=Path(scratch), aloud=True)
        shutil.copytree(draft, out, dirs_exist_ok=True)
    # Without this file GitHub Pages hides the folders whose names start with an underscore.
    (out / ".nojekyll").touch()
