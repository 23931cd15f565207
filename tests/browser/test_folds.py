"""A "Going further" section stays folded until a reader, a link or a search opens it."""

import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.reader import STILL_FIGURES, readout

PAGE = "chapters/07-stochastic.html"


def test_the_sections_are_folded_and_a_key_opens_one(visit):
    page = visit(PAGE, script=STILL_FIGURES)
    text = page.get_by_text("steps along a velocity")
    expect(text).to_be_hidden()
    page.locator("summary", has_text="Momentum and Adam").press("Enter")
    expect(text).to_be_visible()
    expect(page.locator(".lb-further[open]")).to_have_count(1)
    assert page.faults == []


@pytest.mark.parametrize("link", ["#momentum-and-adam", "#equation-momentum-update"])
def test_a_link_opens_the_section_that_it_leads_to(visit, link):
    page = visit(PAGE + link, script=STILL_FIGURES)
    expect(page.get_by_text("steps along a")).to_be_visible()
    expect(page.locator(".lb-further[open]")).to_have_count(1)


def test_a_search_opens_the_section_that_has_its_words(visit):
    page = visit("search.html?q=Velocity", script=STILL_FIGURES)
    page.locator(".lb-search li a", has_text="7. Stochastic").first.press("Enter")
    expect(page.get_by_text("steps along a velocity")).to_be_visible()
    expect(page.locator(".lb-further[open]")).to_have_count(1)


def test_a_link_to_a_folded_figure_shows_it_with_its_settings(visit):
    link = urlencode({"figure": "one_pass", "settings": json.dumps({"shown": 40})})
    page = visit(f"{PAGE}#{link}")
    figure = page.locator("#one-pass-in-order .lb-live")
    expect(readout(figure)).to_contain_text("Step 40", timeout=90_000)
    expect(figure).to_be_in_viewport()
