"""What still works, and what is said, when a browser, a download or a figure fails."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import serving
from tests.browser.reader import (
    DESCENT,
    FIRST,
    PLAIN,
    check,
    copy_link,
    find,
    in_both,
    live_figures,
    type_value,
    work_every_control,
    write,
)

TABLE = "chapters/17-your-data.html"
# What the oldest browsers in docs/hosting.md lack, of all that the scripts or their packages name.
OLD_BROWSER = """
delete AbortSignal.any; delete Promise.withResolvers; delete Promise.try; delete Object.groupBy;
delete Array.fromAsync; delete URL.canParse; delete URL.parse; delete Uint8Array.fromBase64;
delete WebAssembly.Suspending; delete WebAssembly.promising; delete globalThis.Iterator;
delete globalThis.Float16Array; delete globalThis.requestIdleCallback;
"""
REFUSALS = {
    "absent": "delete window.SharedWorker",
    "throws": "SharedWorker = function () { throw new DOMException('no', 'SecurityError') }",
    "fails": "SharedWorker = class extends SharedWorker { constructor() { super('absent.js') } }",
}
HEAR_REHEARSAL = """SharedWorker = class extends SharedWorker {
  constructor(...options) {
    super(...options);
    this.port.addEventListener("message", ({ data }) => {
      if (data.figure === null) window.rehearsed = data;
    });
  }
}"""


def expect_still(page, words="Python could not run this figure"):
    expect(page.locator(".lb-live")).to_have_attribute("data-state", "error", timeout=90_000)
    expect(page.locator(".lb-live .lb-plot").locator("visible=true").first).to_be_visible()
    expect(page.get_by_text(words)).to_be_visible()


@pytest.mark.parametrize("refusal", REFUSALS)
def test_a_figure_runs_without_a_shared_worker(visit, refusal):
    page = visit(FIRST, script=REFUSALS[refusal])
    assert work_every_control(live_figures(page)[0]) == 2
    assert len(page.workers) == 1


@in_both
def test_a_chapter_works_in_another_sites_frame(visit, address, tmp_path):
    # To a browser, this machine's two names are two sites.
    (tmp_path / "index.html").write_text(
        f'<iframe src="{address}{FIRST}" width="1000" height="800"></iframe>'
    )
    with serving(tmp_path) as course:
        page = visit(course.replace("127.0.0.1", "localhost"), reader=None)
        frame = page.frame_locator("iframe")
        expect(frame.locator(".lb-live")).to_have_count(1)
        [figure] = live_figures(frame)
        assert work_every_control(figure) == 2
        link = copy_link(figure)
        status = frame.locator(".lb-tools [role=status]")
        assert status.text_content() == "Link copied." or (
            status.get_by_role("textbox").input_value() == link
        )
        write(find(frame, "ch01.even_chance"), "64.8")
        expect(check(find(frame, "ch01.even_chance"))).to_contain_text("Right")


def test_figures_and_exercises_run_without_the_newest_features(visit, altered_site):
    folder, address = altered_site
    for worker in (folder / "_static" / "live").glob("*worker.js"):
        worker.write_bytes(OLD_BROWSER.encode() + worker.read_bytes())
    page = visit(address + DESCENT, reader=None, script=OLD_BROWSER)
    assert work_every_control(live_figures(page)[0]) == 5
    write(find(page, "ch06.safe_step"), "1/6")
    expect(check(find(page, "ch06.safe_step"))).to_contain_text("Right")
    assert page.faults == []


def test_one_tabs_failed_download_leaves_the_others_live(visit, altered_site):
    folder, address = altered_site
    readers = folder / "_static" / "live" / "readers.bin"
    aside = readers.rename(folder / "aside")
    first = visit(address + FIRST, reader=None)
    [figure] = live_figures(first)
    with first.context.new_page() as second:
        second.goto(address + "chapters/16-softmax.html")  # which tries to fetch ahead
        assert work_every_control(live_figures(second)[0])
        second.goto(address + TABLE)
        expect_still(second)
        assert work_every_control(figure) == 2
        aside.rename(readers)
        second.reload()
        live_figures(second)


def test_a_reader_who_reads_on_has_the_next_chapter_fetched_and_drawn_beforehand(
    visit, altered_site
):
    folder, address = altered_site
    page = visit(address + FIRST, reader=None, script=HEAR_REHEARSAL)
    live_figures(page)
    page.goto(address + "chapters/16-softmax.html")
    assert page.wait_for_function("window.rehearsed").json_value().get("error") is None
    (folder / "_static" / "live" / "readers.bin").unlink()
    page.goto(address + TABLE)
    assert work_every_control(live_figures(page)[0])


def test_every_tab_says_so_when_python_is_lost(visit, browser, altered_site):
    address = altered_site[1]
    first = visit(address + FIRST, reader=None)
    with first.context.new_page() as second:
        second.goto(address + FIRST)
        assert live_figures(first) and live_figures(second)
        tools = browser.new_browser_cdp_session()
        targets = tools.send("Target.getTargets")["targetInfos"]
        [worker] = [t for t in targets if t["type"] == "shared_worker" and address in t["url"]]
        tools.send("Target.closeTarget", {"targetId": worker["targetId"]})
        for page in (first, second):
            expect_still(page, "Python has stopped")


def test_a_figure_that_cannot_be_shown_is_not_called_live(visit):
    page = visit(FIRST, script="delete HTMLTemplateElement.prototype.content")
    expect_still(page, "could not show it")


def test_scripts_that_do_not_load_leave_a_message(visit, altered_site):
    folder, address = altered_site
    for name in ("figures.js", "exercises.js"):
        (folder / "_static" / "live" / name).unlink()
    page = visit(address + FIRST, reader=None)
    expect_still(page, "This figure stays as a picture")
    expect(page.get_by_text("This exercise cannot be checked")).to_have_count(4)


def test_text_maths_and_first_pictures_need_no_javascript(visit):
    page = visit(DESCENT, java_script_enabled=False)
    expect(page.locator(".lb-math .katex-html").first).to_be_visible()
    expect(page.locator(".lb-number").first).to_have_text("(6.1)")
    expect(page.locator(".lb-live .lb-plot:visible")).to_have_count(5)
    expect(page.locator(".lb-starter", has_text="def my_")).to_be_visible()
    expect(page.locator("noscript .lb-notice").first).to_be_visible()
    assert "\\frac" not in "".join(page.locator(".katex-html").all_text_contents())


def test_a_page_with_no_live_figure_loads_no_python(visit):
    page = visit(PLAIN)
    loaded = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    ours = [url.partition("?")[0] for url in loaded if "/live/" in url]
    assert ours
    assert all(url.endswith((".css", ".woff2", "/start.js", "/book.js")) for url in ours)


@pytest.mark.parametrize("file", ["worker.js", "wasm.bin", "library.bin"])
def test_a_runtime_that_fails_to_load_leaves_the_picture_and_a_message(visit, altered_site, file):
    folder, address = altered_site
    (folder / "_static" / "live" / file).unlink()
    expect_still(visit(address + FIRST, reader=None))


def test_a_callback_that_raises_leaves_the_picture_and_a_message(visit, altered_site):
    folder, address = altered_site
    html = (folder / DESCENT).read_text(encoding="utf-8")
    # A start that is out of reach until the feature is changed: its raw loss overflows.
    settings = "&quot;start&quot;: [1.0, 3.0], &quot;standardise&quot;: false"
    broken = "&quot;start&quot;: [1.0, 1e306], &quot;standardise&quot;: true"
    assert settings in html
    # The page's head repeats the first figure's settings, so that Python can begin on it early.
    html = html.replace("&#34;", "&quot;").replace(settings, broken)
    (folder / DESCENT).write_text(html, encoding="utf-8")
    figure = live_figures(visit(address + DESCENT, reader=None))[0]
    figure.get_by_role("checkbox").check()
    figure.get_by_role("checkbox").uncheck()
    expect(figure.locator(".lb-error")).to_contain_text("could not be drawn")
    expect(figure.locator(".lb-plot:visible")).to_have_count(3)
    figure.get_by_role("checkbox").check()
    type_value(figure, "step α", 0.1)
    expect(figure.locator(".lb-error")).to_be_empty()
