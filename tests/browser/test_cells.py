"""Cells on the site: editing, running, stopping and keeping them."""

import json

import nbformat
import pytest
from playwright.sync_api import expect

from logitbook.site.cells import page_cells
from logitbook.site.outputs import text_of
from tests.book import NOTEBOOKS
from tests.browser.reader import (
    DESCENT,
    FIRST,
    PHONE,
    STILL_FIGURES,
    axe_faults,
    cell_with,
    check,
    find,
    in_both,
    live_figures,
    opened,
    output,
    run,
    unfold,
    work_every_control,
    write,
    written,
)

# Keeps the text of all that the page's worker reports, since a table is shown as HTML.
LISTEN = """;window.heard = [];
window.Worker = class extends Worker {
  constructor(...options) {
    super(...options);
    this.addEventListener("message", ({ data }) => data.news && heard.push(data.news.text));
  }
};"""


@pytest.mark.parametrize(
    "path", [path for path in NOTEBOOKS if any(page_cells(path))], ids=lambda path: path.stem
)
def test_every_cell_gives_the_text_that_its_notebook_stores(visit, path):
    page = visit(f"chapters/{path.stem}.html", script=STILL_FIGURES + LISTEN)
    unfold(page)
    stored, cells = nbformat.read(path, 4).cells, list(page_cells(path))
    expect(page.locator(".lb-elsewhere")).to_have_count(sum(bool(cell.lacks) for cell in cells))
    runnable = [cell for cell in cells if not cell.lacks]
    for cell, place in zip(runnable, page.locator(".lb-cell").all(), strict=True):
        run(place)
        assert "".join(page.evaluate("heard.splice(0)")) == text_of(stored[cell.index]), cell.code
    assert page.faults == []


@in_both
def test_an_edit_is_run_marked_kept_exported_and_reset(visit):
    page = visit(FIRST, script=STILL_FIGURES)
    data, table = cell_with(page, "hours = np.array"), cell_with(page, "for keen in")
    expect(page.locator(".lb-starting")).to_have_count(0)  # the text far below is laid out
    book = table.locator(".cell_output").inner_text()

    # A click just after the first 0 of the labels puts the cursor there.
    zero = data.locator("pre .mi").nth(10)
    box = zero.bounding_box()
    zero.click(position={"x": box["width"] - 1, "y": box["height"] / 2})
    page.keyboard.press("Backspace")
    page.keyboard.press("1")
    assert "passed = np.array([1, 0, 0, 0, 1," in written(data)
    expect(data.get_by_text("Edited")).to_be_visible()
    # By hand: with 10 hours the line is 0.6 + (x - 5.5) 7/82.5, which is one half at 4.321.
    expect(run(table).locator("td").nth(1)).to_have_text("4.32")
    expect(table.get_by_role("status")).to_contain_text("the cell that you edited above")

    for key in ("End", "Space"):
        data.get_by_role("textbox").press(key)
    expect(table.get_by_role("status")).to_contain_text("from before a change above")

    page.reload()
    assert "passed = np.array([1, 0" in written(data)
    # Playwright reports no download from Firefox ESR, so keep the file as it is made.
    page.evaluate(
        "() => { const make = URL.createObjectURL; URL.createObjectURL = (f) => make(file = f); }"
    )
    page.get_by_role("button", name="Export").click()
    saved = json.loads(page.evaluate("file.text()"))
    assert saved["version"] == 1
    assert saved["answers"][data.get_attribute("data-key")]["text"] == written(data)

    data.get_by_role("button", name="Reset").click()
    expect(data.get_by_text("Edited")).to_be_hidden()
    assert run(table).inner_text() == book
    data.get_by_role("button", name="Bring back").click()
    assert "passed = np.array([1, 0" in written(data)
    assert page.faults == []


def test_errors_and_stop_by_keyboard_harm_neither_figures_nor_checks(visit):
    page = visit(DESCENT)
    figure, cell = live_figures(page)[1], cell_with(page, "starts = ")
    unfold(page)
    cell.get_by_role("button", name="Edit").press("Enter")
    write(cell, "print('<b>so far</b>')\nloss.value([1, 2])")
    expect(cell.get_by_role("status")).to_contain_text("from before your edit")
    page.keyboard.press("Shift+Enter")
    expect(output(cell)).to_contain_text("<b>so far</b>")
    expect(output(cell)).to_contain_text("ValueError on line 2")
    expect(cell.locator(".lb-faulty")).to_have_text("loss.value([1, 2])")

    write(cell, "print('off we go')\nwhile True: pass")
    page.keyboard.press("Shift+Enter")
    expect(cell.locator(".cell_output")).to_have_text("off we go")
    waiting = cell_with(page, "LeastSquares([[1, -2]")
    waiting.get_by_role("button", name="Run").click()
    expect(waiting.get_by_role("status")).to_contain_text("Waiting")
    assert work_every_control(figure) == 2
    write(number := find(page, "ch06.safe_step"), "1/6")
    expect(check(number)).to_contain_text("Right")

    cell.get_by_role("textbox").press("Escape")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(cell.get_by_role("status")).to_have_text("Stopped.")
    expect(cell.get_by_role("button", name="Run")).to_be_focused()
    expect(output(waiting)).to_contain_text("steps taken")

    write(cell, "while True: pass")
    page.keyboard.press("Shift+Enter")
    expect(cell.get_by_role("status")).to_have_text("Running…")
    cell.get_by_role("button", name="Stop").click()
    expect(output(cell)).to_be_empty()
    assert page.faults == []


def test_a_cell_draws_on_a_dark_phone_and_its_html_cannot_run(visit):
    page = visit(DESCENT, script=STILL_FIGURES, color_scheme="dark", **PHONE)
    above, cell = cell_with(page, "LeastSquares([[1, -2]"), cell_with(page, "Standardiser.of")
    write(opened(above), "import numpy as np\nnp.ones(2) @ np.ones(3)")
    html = "<div onclick='1'>kept</div><img src=x onerror='document.title = 1'><script></script>"
    code = f"""
        display({{"text/plain": "", "text/html": {html!r}}}, raw=True)
        Panel(Axis("x", 0, 1), Axis("y", 0, 1), [Line([0, 1], [0, 1])])
    """
    write(opened(cell), code)
    expect(run(cell).locator(".lb-scene")).to_be_visible()
    assert output(cell).locator(".text_html").first.inner_html() == "<div>kept</div>"
    cell.get_by_role("button", name="Go to that cell").click()
    expect(above.locator(".lb-faulty")).to_contain_text("np.ones(3)")
    expect(above.get_by_role("textbox")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert axe_faults(page) == []
    assert page.faults == []


def test_nothing_is_fetched_for_a_cell_until_it_is_used(visit):
    page = visit("chapters/g-harrington.html")
    names = "performance.getEntriesByType('resource').map((entry) => entry.name).join()"
    assert "exercises" not in page.evaluate(names)
    cell = cell_with(page, "for _ in range(500)")
    write(opened(cell), "data.X.shape")
    expect(run(cell)).to_have_text("(100, 2)")
    page.reload()
    expect(cell.get_by_text("Edited")).to_be_visible()
    expect(page.get_by_role("button", name="Export")).to_be_visible()
    assert page.faults == []
