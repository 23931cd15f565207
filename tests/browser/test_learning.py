"""Chapters 21 to 24 in the page: typing a sentence, a network of one's own, and what is fetched."""

import string
from textwrap import dedent

import pytest
from playwright.sync_api import expect

from logitbook.exercises import ch05, ch24
from logitbook.figures.ch22 import pulls
from tests.browser.reader import (
    PLAIN,
    STILL_FIGURES,
    check,
    copy_link,
    find,
    in_both,
    live_figures,
    readout,
    retype,
    tool,
    write,
)

TEXT = "chapters/22-text.html"


def expect_sentence(figure, sentence):
    expect(readout(figure)).to_have_text("".join(pulls.scene(sentence=sentence).readout))
    expect(figure.get_by_role("textbox")).to_have_value(sentence)


@in_both
def test_every_key_types_even_before_python_starts_and_the_sentence_stays_text(visit):
    page = visit(TEXT, reader=None)
    figure = page.locator(".lb-live")
    box = figure.get_by_role("textbox", name="type here")
    retype(box, "Anne at Bath")
    live_figures(page)
    expect_sentence(figure, "Anne at Bath")

    typed = f'<img src=x onerror="document.title=1"> {string.punctuation}\nDear Jane'
    retype(box, typed)
    for _ in "Jane":
        box.press("ArrowLeft")
    page.keyboard.type("Mr Darcy and ")
    sentence = typed.replace("Jane", "Mr Darcy and Jane")
    expect_sentence(figure, sentence)
    expect(figure.locator("img")).to_have_count(0)

    link = copy_link(figure)
    tool(figure, "Reset").click()
    expect_sentence(figure, pulls.settings["sentence"])
    page.goto(link)
    expect_sentence(figure, sentence)
    assert page.faults == []


def test_the_last_exercise_runs_what_the_reader_wrote_in_chapter_5(visit):
    page = visit("chapters/05-gradient.html", script=STILL_FIGURES)
    mine = dedent(ch05.gradient.solution).replace("return", "print('mine'); return")
    write(find(page, "ch05.gradient"), mine)
    expect(check(find(page, "ch05.gradient"))).to_contain_text("Right")

    page.goto(page.url.replace("05-gradient", "24-network"))
    place = page.locator(".lb-exercise").last
    write(place, ch24.network.solution)
    expect(check(place)).to_contain_text("Your own: my_gradient.")
    expect(place.locator(".lb-printed")).to_contain_text("mine")
    expect(place.locator(".lb-drawn")).to_contain_text("Four hidden units")


@pytest.mark.parametrize(
    ("path", "wanted"),
    [("chapters/21-bayes.html", ["learning"]), (TEXT, ["learning", "austen"])],
    ids=["21", "22"],
)
def test_a_figure_fetches_only_the_data_that_it_uses(visit, path, wanted):
    # With no shared worker, the page sees what the figures' Python fetches too.
    page, fetched = visit(PLAIN, reader=None, script="delete window.SharedWorker"), []
    page.context.on("request", lambda request: fetched.append(request.url))
    page.goto(page.url.replace(PLAIN, path))
    live_figures(page)
    names = ("learning", "austen", "flights", "readers")
    assert [name for name in names if f"{name}.bin" in "".join(fetched)] == wanted
