"""Exercises on the site: typing, checking, and runaway code."""

import json
import string
from textwrap import dedent

import pytest
from playwright.sync_api import expect

from logitbook.exercises import Coding, Derivation, Number, ch06
from logitbook.exercises.base import judge
from tests.book import exercises
from tests.browser.reader import (
    DESCENT,
    PLAIN,
    STILL_FIGURES,
    check,
    find,
    in_both,
    live_figures,
    opened,
    work_every_control,
    write,
    written,
)
from tests.exercises.answers import examples

# The page's own worker, asked directly, so that a thousand answers need only one start.
START_WORKER = """async ([live, files]) => {
  const worker = new Worker(`${live}answer-worker.js`, { type: "module" });
  window.ask = (message) => new Promise((resolve) => {
    worker.onmessage = ({ data }) => data.news || resolve(data);
    worker.postMessage(message);
  });
  const urls = Object.fromEntries(files.map((name) => [name, live + name]));
  await ask({ act: "start", urls, extras: ["algebra.bin", "learning.bin"] });
}"""


def test_every_known_answer_gets_the_same_verdict_in_the_browser_as_on_the_host(
    visit, address, site
):
    page = visit(PLAIN)
    files = [path.name for path in site.glob("_static/live/*.bin")]
    page.evaluate(START_WORKER, [f"{address}_static/live/", files])
    differences = []
    for key, exercise in exercises().items():
        for text, passes in examples(exercise):
            there = page.evaluate("([key, text]) => ask({ act: 'judge', key, text })", [key, text])
            here = json.loads(judge(key, text, lambda _: None))
            if there.get("result") != here or here["passed"] != passes:
                differences.append(f"{key}\n{text}\nbrowser: {there}\nhost: {here}")
    assert not differences, "\n\n".join(differences)


@in_both
def test_every_printable_key_reaches_the_editor_and_the_box(visit):
    page = visit(DESCENT, script=STILL_FIGURES)
    keys = string.digits + string.ascii_letters + " " + string.punctuation
    code, number = find(page, "ch06.descent"), find(page, "ch06.safe_step")
    steps, cell = find(page, "ch06.hessian"), opened(page.locator(".lb-cell").first)
    for place in (code, number, steps, cell):
        write(place, "")
        for key in keys:
            page.keyboard.press(key)
    assert written(code) == number.get_by_role("textbox").input_value() == keys
    assert written(steps) == written(cell) == keys


@in_both
@pytest.mark.parametrize("chapter", ["01-probability", "07-stochastic"])
def test_a_chapters_solutions_pass_when_they_are_typed(visit, chapter):
    page = visit(f"chapters/{chapter}.html", script=STILL_FIGURES)
    for key, exercise in exercises().items():
        if key[2:4] == chapter[:2]:
            place = find(page, key)
            if isinstance(exercise, Coding | Derivation):
                write(place, exercise.solution)
                assert written(place) == dedent(exercise.solution).strip()
            elif isinstance(exercise, Number):
                write(place, f"{exercise.answer():.5f}")
            else:
                place.locator(f"[value={exercise.right}]").click()
            expect(check(place)).to_contain_text("Right")
    assert page.faults == []


def test_feedback_is_text_and_says_when_it_is_out_of_date(visit):
    page = visit(DESCENT, script=STILL_FIGURES)
    place = find(page, "ch06.descent")
    [mistake] = [mistake for mistake in ch06.descent.mistakes if "1/n" in mistake.message]
    write(place, "print('<b>bold</b>')\n" + ch06.descent.code_of(mistake).strip())
    page.keyboard.press("Control+Enter")
    expect(place.locator(".lb-verdict")).to_contain_text(mistake.message, timeout=90_000)
    expect(place.locator(".lb-printed")).to_have_text("<b>bold</b>")
    expect(place.locator(".lb-drawn .lb-legend")).to_contain_text("yours")
    page.keyboard.type(" ")
    expect(place.locator(".lb-verdict")).to_contain_text("Before your last edit")

    prediction = page.locator(".lb-exercise", has=page.get_by_role("radio"))
    prediction.get_by_role("radio").first.click()
    expect(check(prediction)).not_to_be_empty()
    prediction.get_by_role("radio").last.click()
    assert not prediction.locator(".lb-verdict").text_content().startswith(("Right.", "No."))


def test_runaway_code_is_stopped_and_spoils_nothing(visit):
    page = visit(DESCENT)
    figures, place = live_figures(page), find(page, "ch06.descent")
    for code, words in (
        ("while True: pass", "Stopped after 5 seconds"),
        ("while True: print('again')", "print"),
        ("name = input()", "input"),
        ("def my_descent(:", "Line 1 is not valid Python"),
        ("big = np.ones((10**5, 10**5))", "more memory"),
        ("big = [np.ones(10**7) for _ in range(1000)]", "Stopped"),
        ("import os; os._exit(1)", "Python stopped"),
    ):
        write(place, code)
        expect(check(place)).to_contain_text(words)
        assert written(place) == code
    write(place, ch06.descent.solution)
    expect(check(place)).to_contain_text("Right")
    assert work_every_control(figures[1]) == 2


@pytest.mark.parametrize(
    ("steps", "words"),
    [("run(1); await rest(6); run(1)", "Done"), ("run(3); run(3)", "Stopped after 5 seconds")],
)
def test_the_limit_adds_up_the_time_of_the_readers_code_alone(visit, altered_site, steps, words):
    # A stand-in for the worker, which reports what each part took, and waits out the checker's.
    folder, address = altered_site
    (folder / "_static" / "live" / "answer-worker.js").write_text(
        f"""let used = 0;
        const tell = (running) => postMessage({{ news: {{ running, used }} }});
        const run = (seconds) => (tell(true), (used += 1000 * seconds), tell(false));
        const rest = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
        onmessage = async ({{ data }}) => {{
          if (data.key) {{ {steps} }}
          postMessage({{ result: {{ passed: true, message: "Done" }} }});
        }};"""
    )
    expect(
        check(find(visit(address + DESCENT, script=STILL_FIGURES), "ch06.descent"))
    ).to_contain_text(words)


@in_both
def test_the_keyboard_can_leave_the_editor(visit):
    place = find(visit(DESCENT, script=STILL_FIGURES), "ch06.descent")
    place.get_by_role("textbox").press("Escape")
    place.page.keyboard.press("Tab")
    expect(place.get_by_role("button", name="Check")).to_be_focused()
