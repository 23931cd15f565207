"""Time how soon a page is live: beside a bare Pyodide, and beside earlier builds of the site.

python code/benchmarks/starts.py SITE [EARLIER_SITE ...]
"""

import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from logitbook.arrays import Matrix
from logitbook.site.programs import find_chromium
from logitbook.site.runtime import EXTRAS, download_wheels, npm_packages
from logitbook.site.serving import server

ROUNDS, READINGS = 5, 3
# Where a reader may begin, with the extra archives that each needs. Chapter 5 has the longest page.
FIRST_PAGES = {
    "index.html": [],
    "chapters/01-probability.html": [],
    "chapters/05-gradient.html": [],
    "chapters/17-your-data.html": ["readers.bin"],
}
# The page notes the time itself, since asking it again and again would slow it down.
_WATCH = """window.live = new Promise((resolve) => new MutationObserver((changes) => {
  if (changes.some(({ target }) => target.matches('.lb-live[data-state="live"]'))) {
    requestAnimationFrame(() => resolve(performance.now() / 1000));
  }
}).observe(document, { subtree: true, attributeFilter: ["data-state"] }))"""
# As if each chapter were reached by a jump: no page tells Python what comes next.
_UNPREPARED = """const post = MessagePort.prototype.postMessage;
MessagePort.prototype.postMessage = function (message, ...rest) {
  if (message?.type !== "rehearse") post.call(this, message, ...rest);
}"""
_BARE = """<p class="lb-live">Starting.</p><script type="module">
import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide({ packages: [new URL("WHEEL", location).href] });
pyodide.runPython("import numpy");
document.querySelector("p").dataset.state = "live";
</script>"""


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """The folder's address on loopback."""
    with server(folder) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}/"
        running.shutdown()


def new_reader(browser: Browser, script: str = "") -> Page:
    """A page with nothing cached."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.add_init_script(f"{_WATCH};{script}")
    return page


def open_live(page: Page, url: str) -> float:
    """Seconds from asking for a page until its first figure is live."""
    page.goto(url, wait_until="commit")
    late = "new Promise((_, reject) => setTimeout(reject, 30_000, 'It did not start.'))"
    seconds = page.evaluate(f"Promise.race([live, {late}])")
    page.wait_for_selector('.lb-live[data-state="loading"]', state="detached", timeout=120_000)
    page.wait_for_timeout(500)  # for whatever the page leaves until then
    return seconds


def write_bare_page(folder: Path) -> None:
    """Pyodide and NumPy as their makers ship them, and a page that only starts them."""
    shutil.copytree(npm_packages() / "node_modules" / "pyodide", folder, dirs_exist_ok=True)
    download_wheels(folder)
    [wheel] = folder.glob("numpy*.whl")
    (folder / "index.html").write_text(_BARE.replace("WHEEL", wheel.name), encoding="utf-8")


def first_visit(browser: Browser, url: str) -> tuple[float, int]:
    """Seconds until live, and the bytes that the page itself fetched, with nothing cached."""
    with new_reader(browser) as page:
        seconds = open_live(page, url)
        sizes = "performance.getEntries().reduce((sum, e) => sum + (e.encodedBodySize ?? 0), 0)"
        return seconds, page.evaluate(sizes)


def report_first_pages(browser: Browser, site: Path, address: str, bare: str) -> None:
    live = site / "_static" / "live"
    files = [live / "worker.js", *(path for path in live.glob("*.bin") if path.name not in EXTRAS)]
    by_worker = sum(path.stat().st_size for path in files)
    urls = [f"{bare}index.html", *(address + name for name in FIRST_PAGES)]
    rounds = [[first_visit(browser, url) for url in urls] for _ in range(ROUNDS)]
    least, *pages = (sorted(visits)[ROUNDS // 2] for visits in zip(*rounds, strict=True))
    print(f"Bare Pyodide and NumPy, median of {ROUNDS}: {least[0]:.2f} s")
    for (name, extras), (seconds, by_page) in zip(FIRST_PAGES.items(), pages, strict=True):
        megabytes = (by_page + by_worker + sum((live / e).stat().st_size for e in extras)) / 1e6
        print(f"{name}: {seconds:.2f} s, {seconds / least[0]:.2f} times that, {megabytes:.2f} MB")


def read_through(
    browser: Browser, chapters: list[str], sites: dict[Path, str], script: str
) -> Matrix:
    """A row of times for each chapter. The sites take turns, so that all meet the same machine."""
    times = np.full((len(chapters), len(sites)), np.nan)
    with ExitStack() as stack:
        readers = [stack.enter_context(new_reader(browser, script)) for _ in sites]
        for i, chapter in enumerate(chapters):
            for j, (site, address) in enumerate(sites.items()):
                if (site / chapter).exists():
                    times[i, j] = open_live(readers[j], address + chapter)
    return times


def report_later_pages(browser: Browser, sites: dict[Path, str]) -> None:
    chapters = sorted(f"chapters/{p.name}" for p in next(iter(sites)).glob("chapters/[0-9]*.html"))
    for way, script in (("in order", ""), ("unprepared", _UNPREPARED)):
        readings = [read_through(browser, chapters, sites, script) for _ in range(READINGS)]
        times = np.median(readings, axis=0)
        for chapter, each in zip(chapters, times, strict=True):
            print(chapter, *(f"{seconds:.2f}" for seconds in each))
        for site, later in zip(sites, times[1:].T, strict=True):
            middle, slowest = np.nanmedian(later), np.nanmax(later)
            print(f"{site}, later pages {way}: median {middle:.2f} s, slowest {slowest:.2f} s")


if __name__ == "__main__":
    sites = [Path(argument) for argument in sys.argv[1:]]
    with ExitStack() as stack, sync_playwright() as playwright:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        write_bare_page(scratch)
        bare_address, *served = (stack.enter_context(serving(each)) for each in (scratch, *sites))
        chromium = playwright.chromium.launch(executable_path=find_chromium())
        report_first_pages(chromium, sites[0], served[0], bare_address)
        report_later_pages(chromium, dict(zip(sites, served, strict=True)))
