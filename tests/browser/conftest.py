"""A browser that can reach nothing but the built site, which is served under a subpath."""

import shutil
import threading
from contextlib import ExitStack, contextmanager
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from logitbook.site.serving import server
from tests.browser.browsers import NoBrowserError, launch
from tests.browser.reader import live_figures
from tests.needs import do_without

expect.set_options(timeout=20_000)
WIDE = {"width": 1280, "height": 900}


def record(faults, error):
    # Firefox says this of a formula that it lays out while only half of it has arrived.
    if "Incorrect number of children" not in error:
        faults.append(error)


@contextmanager
def serving(folder):
    with server(folder.parent) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}/{folder.name}/"
        running.shutdown()


@pytest.fixture(scope="session")
def address(site):
    with serving(site) as url:
        yield url


@pytest.fixture
def altered_site(site, tmp_path):
    """A copy of the site for a test to break, and its address."""
    folder = shutil.copytree(site, tmp_path / "book")
    with serving(folder) as url:
        yield folder, url


@pytest.fixture(scope="session")
def launched():
    """Gives a browser and its path, by name. Each is started once, when it is first needed."""
    with sync_playwright() as playwright, ExitStack() as stack:

        @cache
        def start(name):
            try:
                browser, path = launch(playwright, name)
            except NoBrowserError as fault:
                return fault
            return stack.enter_context(browser), path

        def get(name):
            if isinstance(start(name), NoBrowserError):
                do_without(str(start(name)))
            return start(name)

        yield get


@pytest.fixture
def engine():
    """The browser's name. `reader.in_both` puts each of the two in its place."""
    return "chromium"


@pytest.fixture
def browser(launched, engine):
    return launched(engine)[0]


@pytest.fixture(scope="session")
def regulars(address):
    """Gives a reader by name, as a first tab that stays open and keeps their Python running."""

    @cache
    def first_tab(browser, _name):
        page = browser.new_context(viewport=WIDE).new_page()
        page.goto(address + "index.html")
        live_figures(page)
        return page

    return first_tab


@pytest.fixture
def visit(browser, address, regulars):
    """Opens a page, whose `faults` lists console errors and failed requests.

    A `reader` has Python running, and nothing stored when a test starts. With None, or with any
    options for the browser, the reader is new. `script` runs before the page's own.
    """
    with ExitStack() as stack:

        def open_page(path, reader="regular", script="", **options):
            if reader and not options:
                context = (tab := regulars(browser, reader)).context
                stack.callback(tab.evaluate, "localStorage.clear()")
            else:
                context = stack.enter_context(browser.new_context(**{"viewport": WIDE} | options))
            page = stack.enter_context(context.new_page())
            page.faults = faults = []
            page.on("console", lambda m: m.type == "error" and record(faults, m.text))
            page.on("pageerror", lambda error: record(faults, str(error)))
            page.on("requestfailed", lambda request: faults.append(request.url))
            if script:
                page.add_init_script(script)
            page.goto(path if "://" in path else address + path)
            return page

        yield open_page
