"""Every page serves a screen reader, a phone and a reader who wants no motion."""

import pytest
from playwright.sync_api import expect

from tests.book import PAGES
from tests.browser.conftest import WIDE
from tests.browser.reader import (
    DESCENT,
    FIRST,
    PHONE,
    STILL_FIGURES,
    axe_faults,
    live_figures,
    redrawing,
    unfold,
)

RULES = {"light": {}, "dark": {"runOnly": ["color-contrast", "link-in-text-block"]}}
# A fold fades in, and its text has too little contrast until it has.
AT_ONCE = "*, ::before, ::after { transition: none !important; animation: none !important }"

# axe skips the formulas, but would first spend most of its time listing their spans.
PLAIN_FORMULAS = """for (const formula of document.querySelectorAll(".katex")) {
  formula.textContent = formula.querySelector(".katex-html").textContent;
}"""

CLIPPED_EQUATIONS = """[...document.querySelectorAll(".lb-steps, .lb-relations")]
  .filter((box) => box.scrollWidth > box.clientWidth + 1)
  .map((box) => box.querySelector("annotation").textContent)"""

CLIPPED_OUTPUTS = """[...document.querySelectorAll("article :is(pre, table, .lb-scroll)")]
  .filter((box) => !box.closest(".lb-aligned"))
  .filter((box) => box.scrollWidth > box.clientWidth + 1)
  .map((box) => box.textContent.slice(0, 80))"""

# A power of ten on a matplotlib axis is a <tspan>, and is allowed to be smaller.
SMALL_TEXT = """[...document.querySelectorAll(".lb-scene text, .lb-figure text")]
  .filter((text) => text.checkVisibility())
  .filter((text) => {
    const { a, b } = text.getScreenCTM();
    return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b) < 10.95;
  })
  .map((text) => text.textContent)"""

LABELS_OFF_THE_PAGE = """[...document.querySelectorAll(".lb-scene text")]
  .filter((text) => text.checkVisibility())
  .filter((text) => {
    const { left, right } = text.getBoundingClientRect();
    return left < 0 || right > 360;
  })
  .map((text) => text.textContent)"""


@pytest.mark.parametrize(
    "path", [*PAGES, "genindex.html", "figures/06-descent/descent.html", "search.html?q=odds"]
)
def test_axe_finds_nothing_in_light_or_dark_and_the_page_fits_a_phone(visit, path):
    page = visit(path, script=STILL_FIGURES)
    expect(page.locator(".lb-picture .lb-scene")).to_have_count(page.locator(".lb-live").count())
    if "search" in path:
        expect(page.locator(".lb-search li p").first).to_be_visible()
    page.add_style_tag(content=AT_ONCE)
    unfold(page)
    page.set_viewport_size(PHONE["viewport"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for faults in (CLIPPED_EQUATIONS, CLIPPED_OUTPUTS, SMALL_TEXT, LABELS_OFF_THE_PAGE):
        assert not (found := page.evaluate(faults)), "\n".join(found)

    page.evaluate(PLAIN_FORMULAS)
    page.set_viewport_size(WIDE)
    for scheme, rules in RULES.items():
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_attribute("data-theme", scheme)
        assert not (found := axe_faults(page, **rules)), "\n".join([scheme, *found])
    assert page.faults == []


def test_a_finger_drags_a_handle_and_not_the_page(visit):
    page = visit(FIRST, **PHONE)
    figure = live_figures(page)[0]
    handle = figure.locator(".lb-picture .lb-handle").last
    handle.scroll_into_view_if_needed()
    box, scrolled = handle.bounding_box(), page.evaluate("scrollY")
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    screen = page.context.new_cdp_session(page)
    with redrawing(figure):
        for kind, step in (("Start", 0), ("Move", 1), ("Move", 2), ("End", 2)):
            touches = [] if kind == "End" else [{"x": x - 50 * step, "y": y - 40 * step}]
            screen.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches}
            )
    assert page.evaluate("scrollY") == scrolled


def test_nothing_plays_by_itself(visit):
    page = visit(DESCENT)
    live_figures(page)
    before = page.locator(".lb-picture .lb-readout").all_inner_texts()
    page.wait_for_timeout(1000)
    assert page.locator(".lb-picture .lb-readout").all_inner_texts() == before
    assert page.evaluate("document.getAnimations().length") == 0
