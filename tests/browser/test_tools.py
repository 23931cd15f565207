"""Reset, Copy link and Save SVG. test_figures.py opens a link to every figure."""

from urllib.parse import quote
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from logitbook.figures.ch06 import descent
from tests.browser.reader import (
    DESCENT,
    copy_link,
    in_both,
    live_figures,
    readout,
    tool,
    type_value,
)


def test_the_link_reaches_the_clipboard(visit):
    page = visit(DESCENT, permissions=["clipboard-read", "clipboard-write"])
    link = copy_link(live_figures(page)[1])
    expect(page.get_by_text("Link copied.")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == link


@in_both
def test_a_move_after_copy_link_clears_the_message_and_survives_a_reload(visit):
    page = visit(DESCENT)
    figure = live_figures(page)[0]
    copy_link(figure)
    type_value(figure, "step α", 0.1)
    expect(page.locator(".lb-tools [role=status]").first).to_be_empty()
    page.wait_for_function("location.hash.includes('0.1')")
    page.reload()
    live_figures(page)
    expect(readout(figure)).to_have_text("".join(descent.scene(step=0.1).readout))
    tool(figure, "Reset").click()
    page.wait_for_function("location.hash === ''")


def test_a_link_from_the_first_release_opens(visit):
    settings = '{"step":0.10000000000000003,"start":[4.2,-1.5],"shown":37}'
    link = f"{DESCENT}#figure=descent&settings={quote(settings)}"
    figure = live_figures(visit(link))[0]
    expected = descent.scene(step=0.1, start=(4.2, -1.5), shown=37)
    expect(readout(figure)).to_have_text("".join(expected.readout))


@pytest.mark.parametrize("settings", ['{"standardise":true,"<b>":1}', "{cut off"])
def test_a_bad_link_gives_the_defaults_and_a_message(visit, settings):
    link = f"{DESCENT}#figure=descent&settings={quote(settings)}"
    figure = live_figures(visit(link))[0]
    expect(figure.locator(".lb-error")).to_contain_text("settings were not used")
    expect(figure.locator(".lb-error b")).to_have_count(0)
    expect(readout(figure)).to_have_text("".join(descent.scene().readout))


def test_the_saved_svg_shows_the_present_settings(visit):
    page = visit(DESCENT)
    figure = live_figures(page)[0]
    type_value(figure, "step α", 0.1)
    with page.expect_download() as download:
        tool(figure, "Save SVG").click()
    picture = ElementTree.parse(download.value.path()).getroot()
    assert picture.tag == "{http://www.w3.org/2000/svg}svg"
    assert descent.scene(step=0.1).readout[1] in list(picture.itertext())
