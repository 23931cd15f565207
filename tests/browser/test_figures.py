"""Every figure is live on the static site, runs the library's Python, and can be linked to."""

import importlib
import json
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from logitbook.figures.ch06 import descent
from logitbook.figures.ch12 import profile
from logitbook.figures.ch13 import rarity
from logitbook.live.links import frozen
from tests.book import CHAPTERS, PRIMER
from tests.browser.reader import (
    DESCENT,
    copy_link,
    drawn,
    in_both,
    live_figures,
    readout,
    redrawing,
    tool,
    type_value,
    value_box,
    work_every_control,
)


def on_the_host(figure, link):
    """The Scene that this machine's Python draws for a link."""
    recipe = json.loads(figure.get_attribute("data-figure"))
    settings = {name: frozen(value) for name, value in recipe["settings"].items()}
    board = getattr(importlib.import_module(recipe["module"]), recipe["name"])(**settings).board()
    board.restore(json.loads(parse_qs(urlsplit(link).fragment)["settings"][0]))
    assert board.picture.error == ""
    return board.scene


def controls(figure):
    script = "all => all.map((c) => (c.type === 'checkbox' ? c.checked : c.value))"
    return figure.locator("input, select, textarea").evaluate_all(script)


# Firefox takes three times as long, so it gets chapters that have every kind of control.
VISITS = [("chromium", chapter.stem) for chapter in (*CHAPTERS, PRIMER)]
VISITS += [("firefox", name) for name in ("06-descent", "11-l1-or-l2", "17-your-data")]


@pytest.mark.parametrize(("engine", "chapter"), VISITS)
def test_every_control_works_and_a_link_gives_another_reader_the_same_picture(visit, chapter):
    page = visit(f"chapters/{chapter}.html")
    figures = live_figures(page)
    assert figures
    for position, figure in enumerate(figures):
        # The first picture came from the host's NumPy, and the present one from the browser's.
        still = figure.locator(".lb-still .lb-readout").text_content()
        assert readout(figure).text_content() == still
        first = drawn(figure)
        assert work_every_control(figure) > 0
        link = copy_link(figure)
        assert drawn(figure) != first
        assert readout(figure).text_content() == "".join(on_the_host(figure, link).readout)

        with visit(link, reader="friend") as other:
            copy = live_figures(other)[position]
            assert (drawn(copy), controls(copy)) == (drawn(figure), controls(figure))
            assert other.faults == []
        page.bring_to_front()  # or Firefox's buttons ignore Enter
        with redrawing(figure):
            tool(figure, "Reset").click()
        assert readout(figure).text_content() == still
    assert page.faults == []


@in_both
@pytest.mark.parametrize(
    ("page", "figure", "label", "typed", "shown", "setting"),
    [
        ("13-threshold", rarity, "share malignant", "5%", "5.0%", {"share": 0.05}),
        ("12-uncertainty", profile, "hold the weight at b", "−0.30", "−0.30", {"weight": -0.3}),
    ],
    ids=["percent", "minus"],
)
def test_a_value_is_typed_as_it_is_shown(visit, page, figure, label, typed, shown, setting):
    place = live_figures(visit(f"chapters/{page}.html"))[-1]
    type_value(place, label, typed)
    expect(readout(place)).to_have_text("".join(figure.scene(**setting).readout))
    value_box(place, label).click()  # which selects the last value, so that this one replaces it
    place.page.keyboard.type("much\n")
    expect(place.locator(".lb-error")).to_contain_text("cannot be “much”. Give one number")
    expect(value_box(place, label)).to_have_value(shown)


@in_both
def test_moves_made_before_python_has_started_are_all_drawn(visit):
    figure = visit(DESCENT, reader=None).locator(".lb-live").first
    type_value(figure, "step α", 0.123)
    slider = figure.get_by_role("slider", name="step α")
    for key in ("Home", "ArrowRight", "ArrowRight"):
        slider.press(key)
    figure.get_by_role("checkbox").press("Space")
    live_figures(figure.page)
    expected = descent.scene(step=10**-1.9, standardise=True).readout
    expect(readout(figure)).to_have_text("".join(expected))
    expect(value_box(figure, "step α")).to_have_value("0.0126")


@in_both
def test_the_mouse_drags_a_slider_and_play_starts_again_from_a_finished_run(visit):
    page = visit(DESCENT)
    figure = live_figures(page)[1]
    figure.get_by_role("button", name="Play or pause").click()
    expect(readout(figure)).not_to_contain_text("Step 500")
    figure.get_by_role("button", name="Play or pause").click()
    slider = figure.get_by_role("slider")
    slider.hover()
    page.mouse.down()
    page.mouse.move(1270, slider.bounding_box()["y"], steps=4)
    expect(readout(figure)).to_contain_text("Step 500")
    page.mouse.up()
