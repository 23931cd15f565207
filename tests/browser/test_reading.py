"""The landing page, previews, progress, colours and a lecturer's tools."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from logitbook.figures.ch06 import descent
from tests.book import CHAPTERS
from tests.browser.conftest import serving
from tests.browser.reader import (
    DESCENT,
    PHONE,
    PLAIN,
    STILL_FIGURES,
    check,
    find,
    in_both,
    live_figures,
    readout,
    redrawing,
    tool,
    type_value,
    work_every_control,
    write,
)


def shared_workers(page):
    session = page.context.new_cdp_session(page)
    own = session.send("Target.getTargetInfo")["targetInfo"]["browserContextId"]
    return [
        target["targetId"]
        for target in session.send("Target.getTargets")["targetInfos"]
        if (target["type"], target["browserContextId"]) == ("shared_worker", own)
    ]


def test_the_landing_pages_first_screen_is_live_and_its_python_serves_chapter_1(visit):
    page = visit("index.html", reader=None)
    [figure] = live_figures(page)
    expect(figure.locator(".lb-picture .lb-plot")).to_be_in_viewport(ratio=1)
    assert work_every_control(figure) == 3
    expect(page.locator(".lb-cards svg.lb-thumb")).to_have_count(len(CHAPTERS))
    [before] = shared_workers(page)
    page.get_by_role("link", name="Start with chapter 1").click()
    expect(page.locator("h1")).to_contain_text("1. The sigmoid")
    live_figures(page)
    assert shared_workers(page) == [before]
    assert page.faults == []


def test_the_contents_show_what_is_solved_and_the_landing_page_where_the_reader_stopped(visit):
    page = visit(DESCENT, script=STILL_FIGURES)
    here = page.locator(".lb-contents [aria-current]")
    expect(here.locator("i")).to_have_count(0)
    write(find(page, "ch06.safe_step"), "1/6")
    expect(check(find(page, "ch06.safe_step"))).to_contain_text("Right")
    expect(here).to_contain_text("1 of 5 exercises solved")
    page.locator(".lb-contents").get_by_text("The safe step").click()
    expect(page.locator(".lb-here")).to_have_text("The safe step")
    page.locator(".lb-brand").click()
    expect(page.locator(".lb-cards .lb-solved")).to_have_count(1)
    page.get_by_role("link", name="Go on with chapter 6").click()
    expect(page.locator("#the-safe-step > h2")).to_be_in_viewport()


@in_both
def test_a_hover_shows_another_chapters_equation_and_a_terms_meaning(visit):
    page = visit("chapters/24-network.html", script=STILL_FIGURES)
    box = page.locator(".lb-peek")
    page.locator("p > a[href$='#equation-gradient']").first.hover()
    expect(box).to_contain_text("a transpose reverses a product")
    expect(box).to_be_in_viewport(ratio=1)
    page.locator(".lb-reason a").first.hover()
    expect(box.locator(".lb-number")).to_have_text(page.locator(".lb-reason a").first.inner_text())
    page.locator("dfn", has_text="hidden layer").focus()
    expect(box).to_contain_text("隐藏层")
    page.keyboard.press("Escape")
    expect(box).to_be_hidden()
    assert page.faults == []


def test_enter_goes_to_a_terms_links_and_tab_comes_back_to_the_text(visit):
    page = visit("chapters/24-network.html", script=STILL_FIGURES)
    term, box = page.locator("dfn", has_text="hidden layer"), page.locator(".lb-peek")
    term.press("Tab")
    following = page.evaluate_handle("document.activeElement")
    term.press("Enter")
    expect(box.get_by_role("link", name="Chapter 24")).to_be_focused()
    page.keyboard.press("Tab")
    expect(box.get_by_role("link", name="Glossary")).to_be_focused()
    page.keyboard.press("Tab")
    assert following.evaluate("next => next === document.activeElement")
    term.press("Enter")
    page.keyboard.press("Escape")
    expect(term).to_be_focused()
    expect(box).to_be_hidden()


@pytest.mark.parametrize("name", ["24-network", "g-harrington"])
def test_the_links_of_a_notebook_that_is_downloaded_alone_go_to_the_site(
    visit, site, address, name
):
    page = visit(f"chapters/{name}.html", script=STILL_FIGURES)
    with page.expect_download() as saved:
        page.get_by_role("link", name="Download this page").click()
    assert saved.value.suggested_filename == f"{name}.ipynb"
    cells = nbformat.read(saved.value.path(), 4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    links = re.findall(r"\]\((?!#|https:)([^#)]+)#?([^)]*)\)", prose)
    assert any(anchor for _, anchor in links)
    for url, anchor in links:
        target = (site / url.removeprefix(address)).read_text("utf-8")
        assert not anchor or f'id="{anchor}"' in target, (url, anchor)


def test_on_a_phone_one_tap_shows_an_equation_and_a_second_goes_to_it(visit):
    page = visit("chapters/24-network.html", script=STILL_FIGURES, **PHONE)
    link = page.locator("p > a[href$='#equation-gradient']").first
    link.tap()
    expect(page.locator(".lb-peek")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    link.tap()
    expect(page).to_have_url(re.compile("05-gradient.html#equation-gradient"))
    page.get_by_role("button", name="Menu").tap()
    expect(page.locator(".lb-contents [aria-current]")).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_symbol_has_its_marks_colour_and_the_text_its_own_face(visit, scheme):
    page = visit(DESCENT, script=STILL_FIGURES, color_scheme=scheme)
    colour = "(element) => getComputedStyle(element).color"
    path = page.locator(".lb-picture .lb-clip > g.lb-green").first.evaluate(colour)
    theta = page.locator(".lb-math .boldsymbol > span", has_text="θ").first
    assert theta.evaluate(colour) == path != page.locator("h1").evaluate(colour)
    loaded = "document.fonts.ready.then((all) => [...all].filter((f) => f.status === 'loaded'))"
    assert "Source Serif 4" in str(page.evaluate(f"{loaded}.then((a) => a.map((f) => f.family))"))


def test_the_choice_of_dark_is_kept(visit):
    page = visit(PLAIN)
    page.get_by_role("button", name="Dark").click()
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


@in_both
def test_a_figure_fills_the_screen_in_large_type_and_a_ring_still_follows_the_mouse(visit):
    page = visit(DESCENT, viewport={"width": 1920, "height": 1080})
    figure = live_figures(page)[0]
    title, ring = (
        figure.locator(".lb-picture .lb-title").first,
        figure.locator(".lb-picture .lb-handle"),
    )
    usual = title.bounding_box()["height"]
    tool(figure, "Full screen").click()
    expect(figure.get_by_role("button", name="Close")).to_be_focused()
    page.wait_for_timeout(1000)  # a browser may animate the change
    assert title.bounding_box()["height"] > 1.2 * usual or page.evaluate("innerWidth") < 1920
    expect(figure.get_by_role("checkbox")).to_be_in_viewport()
    ring.hover()
    start = ring.bounding_box()
    x, y = start["x"] + start["width"] / 2 + 90, start["y"] + start["height"] / 2 + 70
    with redrawing(figure):
        page.mouse.down()
        page.mouse.move(x, y)
        page.mouse.up()
    end = ring.bounding_box()
    assert (end["x"] - start["x"], end["y"] - start["y"]) == pytest.approx((90, 70), abs=3)
    page.keyboard.press("Escape")
    expect(page.locator(".lb-stage")).to_have_count(0)


def test_embed_gives_a_frame_that_holds_the_figure_alone_as_it_was_set(visit, tmp_path):
    page = visit(DESCENT, permissions=["clipboard-read", "clipboard-write"])
    figure = live_figures(page)[0]
    type_value(figure, "step α", 0.1)
    tool(figure, "Embed").click()
    expect(page.get_by_text("HTML copied")).to_be_visible()
    html = page.evaluate("navigator.clipboard.readText()")
    notes = '<meta charset="utf-8"><p style="height: 2000px">Notes</p>'
    (tmp_path / "index.html").write_text(notes + html, encoding="utf-8")
    with serving(tmp_path) as course:
        host = visit(course.replace("127.0.0.1", "localhost"))
        frame = host.frame_locator("iframe")
        expect(frame.locator(".lb-live")).to_have_count(1)
        [alone] = live_figures(frame)
        expect(readout(alone)).to_have_text("".join(descent.scene(step=0.1).readout))
        expect(frame.get_by_role("link", name="Gradient descent")).to_be_visible()
        assert host.evaluate("scrollY") == 0
        host.locator("iframe").scroll_into_view_if_needed()
        for width in (360, 560, 740, 1280):
            host.set_viewport_size({"width": width, "height": 900})
            inside = frame.locator("html")
            expect(inside).to_have_js_property("offsetWidth", min(width - 16, 820))
            assert inside.evaluate("page => page.scrollHeight <= innerHeight")
            assert 0 <= inside.evaluate("page => innerHeight - page.offsetHeight") < 200
        assert work_every_control(alone) == 5


def test_the_citation_has_the_sites_own_address(visit, address):
    page = visit("chapters/e-lecturers.html")
    expect(page.locator("#citing-the-book pre")).to_contain_text(f"url = {{{address}}}")


def test_only_a_chapters_own_summary_and_reading_time_are_styled_as_such(site):
    def marked(name):
        html = (site / name).read_text(encoding="utf-8")
        return [kind in html for kind in ("lb-summary", "lb-needs")]

    assert marked(DESCENT) == [True, True]
    assert marked("chapters/d-library.html") == [False, False]  # it has a class named Summary
    assert marked("chapters/analyse.html") == [False, False]  # it starts with a word in italics
