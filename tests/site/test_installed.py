"""A copy installed from a wheel, which builds a site of one chapter outside the checkout."""

import json
import os
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup

from logitbook.paths import BOOK
from logitbook.site import outputs
from logitbook.site.archives import files_in
from tests.book import CHAPTERS, PAGES

CHAPTER = f"chapters/{CHAPTERS[0].stem}"


def install(source, folder):
    """Have pip make a wheel of the source, and install that alone."""
    alone = ("--quiet", "--no-deps", "--no-build-isolation", "--no-compile", "--target", folder)
    subprocess.run([sys.executable, "-m", "pip", "install", *alone, source], check=True)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    install(BOOK, folder)
    return folder


@pytest.fixture(scope="module")
def build(installed, tmp_path_factory):
    """The site, and each line that its build printed, with whether the site was there by then."""
    book, home = installed / "logitbook" / "book", tmp_path_factory.mktemp("home")
    # The browser tests read the whole book, so one chapter will do here.
    (book / "_toc.yml").write_text(f"format: jb-book\nroot: {CHAPTER}\n")
    with (book / "_config.yml").open("a") as config:
        config.write("    suppress_warnings: [myst.xref_missing]\n")
    chapter = book / f"{CHAPTER}.ipynb"  # what it stores must not be what the site shows
    chapter.write_bytes(chapter.read_bytes().replace(b"15.0429", b"99.9999"))
    # With no folder to keep its fonts in, matplotlib complains at once, as after a slow scan.
    environment = os.environ | {"PYTHONPATH": str(installed), "MPLCONFIGDIR": __file__}
    environment.pop("PYTHONUNBUFFERED", None)
    site, command = home / "_build" / "html", [sys.executable, "-m", "logitbook", "build"]
    with subprocess.Popen(command, cwd=home, env=environment, stdout=subprocess.PIPE) as running:
        lines = [(line.decode().strip(), site.exists()) for line in running.stdout]
    assert running.returncode == 0
    return site, lines


@pytest.fixture
def site(build):
    return build[0]


@pytest.fixture
def licences(site):
    return (site / "_static" / "live" / "licences.txt").read_text(encoding="utf-8")


def test_the_wheel_holds_every_page(installed):
    chapters = installed / "logitbook" / "book" / "chapters"
    assert len(list(chapters.glob("[!.]*.*"))) == len(PAGES) - 1


def test_an_install_from_git_holds_every_committed_file_that_a_build_reads(tmp_path):
    install(f"git+{BOOK.as_uri()}", tmp_path)
    parts = ("code/logitbook", "chapters", "data", "_config.yml", "_toc.yml", "index.md")
    git = ["git", "ls-tree", "-r", "--name-only", "HEAD", *parts]
    committed = subprocess.check_output(git, cwd=BOOK, text=True).splitlines()
    expected = {f"book/{name}".removeprefix("book/code/logitbook/") for name in committed}
    assert set(files_in(tmp_path / "logitbook")) == expected


def test_the_chapter_is_run_and_live(site):
    [page] = (site / "chapters").iterdir()
    assert "15.0429" in page.read_text(encoding="utf-8")
    assert 'class="lb-live"' in page.read_text(encoding="utf-8")


def test_the_recorded_outputs_are_those_of_the_run(site):
    [recorded] = json.loads((site / outputs.NAME).read_bytes()).values()
    assert "15.0429" in "".join(recorded)
    assert "99.9999" not in "".join(recorded)


def test_a_pipe_shows_each_chapter_before_the_build_ends(build):
    _, lines = build
    assert (f"[1/1] {CHAPTER}", False) in lines


@pytest.mark.parametrize("name", [f"{CHAPTER}.html", "search.html", "genindex.html"])
def test_a_footer_links_to_the_licences_by_a_relative_path(site, name):
    page = BeautifulSoup((site / name).read_bytes(), "html.parser")
    [link] = page.select("footer a[href$='licences.txt']")
    assert ((site / name).parent / link["href"]).is_file()


@pytest.mark.parametrize(
    "words",
    [
        *("Emscripten authors", "libffi", "zstd", "lapack_lite/LICENSE", "source-serif-4"),
        "SIL OPEN FONT LICENSE",
        "Mozilla Public License Version 2.0",
        "PYTHON SOFTWARE FOUNDATION LICENSE VERSION 2",
    ],
)
def test_the_licences_hold(words, licences):
    assert words in licences
