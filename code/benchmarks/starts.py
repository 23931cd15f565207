"""Time how soon a page is live: beside a bare Pyodide, and beside an earlier build of the site.

python code/benchmarks/starts.py SITE [EARLIER_SITE]
"""

import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from logitbook.site.programs import find_chromium
from logitbook.site.runtime import EXTRAS, download_wheels, npm_packages
from logitbook.site.serving import server

ROUNDS, READINGS = 5, 3
# The page notes the time itself, since asking it again and again would slow it down.
_WATCH = """window.live = new Promise((resolve) => new MutationObserver((changes) => {
  if (changes.some(({ target }) => target.matches('.lb-live[data-state="live"]'))) {
    requestAnimationFrame(() => resolve(performance.now() / 1000));
  }
}).observe(document, { subtree: true, attributeFilter: ["data-state"] }))"""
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


def new_reader(browser: Browser) -> Page:
    """A page with nothing cached."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.add_init_script(_WATCH)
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
    urls = [f"{bare}index.html", f"{address}index.html", f"{address}chapters/01-probability.html"]
    rounds = [[first_visit(browser, url) for url in urls] for _ in range(ROUNDS)]
    least, *pages = (sorted(visits)[ROUNDS // 2] for visits in zip(*rounds, strict=True))
    print(f"Bare Pyodide and NumPy, median of {ROUNDS}: {least[0]:.2f} s")
    for name, (seconds, by_page) in zip(("Landing page", "Chapter 1"), pages, strict=True):
        megabytes = (by_page + by_worker) / 1e6
        print(f"{name}: {seconds:.2f} s, {seconds / least[0]:.2f} times that, {megabytes:.2f} MB")


def read_through(browser: Browser, chapters: list[str], addresses: list[str]) -> list[list[float]]:
    """Each chapter in turn. The sites take turns too, so that both meet the same machine."""
    with ExitStack() as stack:
        readers = {address: stack.enter_context(new_reader(browser)) for address in addresses}
        return [[open_live(page, at + name) for at, page in readers.items()] for name in chapters]


def report_later_pages(browser: Browser, site: Path, addresses: list[str]) -> None:
    chapters = sorted(f"chapters/{path.name}" for path in site.glob("chapters/[0-9]*.html"))
    times = np.median([read_through(browser, chapters, addresses) for _ in range(READINGS)], axis=0)
    for chapter, each in zip(chapters, times, strict=True):
        print(chapter, *(f"{seconds:.2f}" for seconds in each))
    for name, later in zip(("This site", "Earlier"), zip(*times[1:], strict=True), strict=False):
        print(f"{name}, later pages: median {median(later):.2f} s, slowest {max(later):.2f} s")


if __name__ == "__main__":
    sites = [Path(argument) for argument in sys.argv[1:]]
    with ExitStack() as stack, sync_playwright() as playwright:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        write_bare_page(scratch)
        bare_address, *served = (stack.enter_context(serving(each)) for each in (scratch, *sites))
        chromium = playwright.chromium.launch(executable_path=find_chromium())
        report_first_pages(chromium, sites[0], served[0], bare_address)
        report_later_pages(chromium, sites[0], served)
