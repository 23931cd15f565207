"""The form "Analyse your table", on a reader's own file and with real key presses."""

import csv
import io
import json
import subprocess
import sys
from http.server import SimpleHTTPRequestHandler
from urllib.parse import quote

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from logitbook.datasets import DATA
from logitbook.tables import fit_table, load_model
from tests.browser.reader import axe_faults, in_both, live_figures, readout, retype
from tests.tables.samples import clinic_with, workbook

NAME = "<img src=x>"
ROWS = [["结果", NAME, "组", "memo"]] + [
    ["是" if i * 7 % 11 < 3 + i // 12 else "否", i / 2, "男女"[i % 2], f"=secret{i}"]
    for i in range(60)
]
CSV = "\n".join(";".join(map(str, row)).replace(".", ",") for row in ROWS).encode("gbk")


@pytest.fixture
def figure(visit):
    return live_figures(visit("chapters/analyse.html"))[0]


def upload(figure, name, data):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    figure.get_by_label("Your table").set_input_files(file)


def choose_target(figure, name="结果"):
    expect(figure.locator(".lb-question")).to_contain_text("Choose its target")
    figure.get_by_label("Target").select_option(label=name)


def table_of(html):
    return BeautifulSoup(html, "html.parser").table.text


def shows(figure, report):
    expect(figure.locator(".lb-report table").first).to_have_text(table_of(report.html()))
    expect(figure.locator("[aria-busy=true]")).to_have_count(0)


def download(figure, button):
    with figure.page.expect_download() as saving:
        figure.get_by_role("button", name=button).click()
    return saving.value.path().read_bytes()


def test_a_file_gives_the_commands_report_and_never_leaves_the_browser(
    figure, monkeypatch, tmp_path
):
    # The browser can reach this server alone, so its log covers the page and both workers.
    page, asked = figure.page, []
    parse = SimpleHTTPRequestHandler.parse_request

    def logged(handler):
        asked.append(handler.raw_requestline.decode())
        return parse(handler)

    monkeypatch.setattr(SimpleHTTPRequestHandler, "parse_request", logged)
    upload(figure, "mine.csv", CSV)
    choose_target(figure)
    shows(figure, fit_table(CSV, "结果"))
    expect(figure.locator(".lb-picture .lb-scene")).to_contain_text(NAME)
    expect(figure.locator("img")).to_have_count(0)

    figure.get_by_label("Event", exact=True).select_option(label="否")
    figure.get_by_label("Role of 组").select_option(label="left out")
    shows(figure, expected := fit_table(CSV, "结果", positive="否", drop=["组"], name="mine.csv"))

    saved = download(figure, "Predictions").decode("utf-8-sig")
    rows = list(csv.reader(io.StringIO(saved), delimiter=";"))
    assert len(rows) == len(ROWS)
    assert not rows[1][3].startswith("=")
    again = load_model(download(figure, "Saved model")).predict(CSV).probabilities
    assert again == pytest.approx(expected.predict().probabilities)
    assert NAME in table_of(download(figure, "Download the report").decode())
    assert download(figure, f"Save as SVG: effect of {NAME}").startswith(b"<svg")
    (tmp_path / "mine.csv").write_bytes(CSV)
    (tmp_path / "again.py").write_bytes(download(figure, "script"))
    printed = subprocess.check_output([sys.executable, "again.py"], cwd=tmp_path, encoding="utf-8")
    coefficients = [float(line.split()[0]) for line in printed.splitlines()]
    assert coefficients == pytest.approx([term.coef for term in expected.terms])

    page.get_by_role("button", name="Copy link").click()
    page.wait_for_url("**#figure=your_table&settings=%7B%22own+file%22%3Atrue%7D")
    assert [line for line in asked if not line.endswith(".woff2 HTTP/1.1\r\n")] == []
    assert page.faults == []
    page.reload()
    assert any("analyse" in line for line in asked)  # the log does see requests
    expect(live_figures(page)[0].locator(".lb-picture .lb-error")).to_contain_text("own file")


def test_a_workbooks_sheet_is_chosen_from_a_menu(figure):
    book = workbook(notes=[["a", "b"], [1, 2]], data=[["A title"], *(row[:3] for row in ROWS)])
    upload(figure, "mine.xlsx", book)
    figure.get_by_label("Sheet").select_option(label="data")
    choose_target(figure)
    shows(figure, fit_table(CSV, "结果"))


@in_both
def test_keys_pressed_during_a_fit_all_count(figure):
    keyboard, box = figure.page.keyboard, figure.get_by_label("Formula")
    figure.get_by_label("Event", exact=True).press("ArrowUp")
    figure.get_by_label("Role of weight").press("ArrowDown")
    keyboard.press("ArrowDown")
    figure.get_by_label("Role of cigarettes").press("ArrowUp")
    figure.get_by_label("Reference level of exercise").press("End")
    right = "qsmk + sex + spline(age) + log(weight) + exercise"
    expect(box).to_have_value(f"death ~ {right}")
    options = {"positive": "0", "reference": {"exercise": "much"}}
    shows(figure, fit_table(DATA / "nhefs.csv", formula=f"death ~ {right}", **options))

    retype(box, "death ~ exercise * qsmk")
    keyboard.press("Enter")
    keyboard.type(" + a")  # while that is being fitted
    expect(figure.get_by_role("button", name="Remove exercise × qsmk")).to_be_visible()
    keyboard.type("ge")
    expect(box).to_have_value("death ~ exercise * qsmk + age")
    keyboard.press("Enter")
    shows(figure, fit_table(DATA / "nhefs.csv", formula="death ~ exercise * qsmk + age", **options))
    expect(figure.get_by_label("Role of age")).to_have_value("numeric")
    expect(figure.get_by_label("Role of sex")).to_have_value("drop")
    expect(box).to_be_focused()


def test_a_question_is_answered_by_a_button_and_a_note_links_to_its_chapter(figure):
    upload(figure, "mine.csv", clinic_with("score", [10, 20, 30, 40, 50, -9] * 20))
    choose_target(figure, "ill")
    expect(figure.locator(".lb-question")).to_contain_text("may be a code")
    assert axe_faults(figure.page) == []
    figure.get_by_role("button", name="take -9 in score for missing").press("Enter")
    expect(readout(figure)).to_contain_text("100 rows")
    note = figure.locator(".lb-note", has_text="whole values")
    expect(note.get_by_role("link")).to_have_attribute("href", "17-your-data.html")
    note.get_by_role("button").click()
    expect(figure.get_by_label("Role of score")).to_have_value("categorical")


def test_the_table_is_copied_as_a_table_with_its_rules(figure):
    page = figure.page
    figure.get_by_role("button", name="Copy for a word processor").click()
    page.evaluate(
        "document.body.insertAdjacentHTML('beforeend', '<div id=doc contenteditable></div>')"
    )
    page.locator("#doc").press("ControlOrMeta+v")
    expect(page.locator("#doc table")).to_contain_text("1.43 (1.09 to 1.86)")
    expect(page.locator("#doc th").first).to_have_css("border-top-style", "solid")


def test_a_report_file_opens_with_no_other_request(figure, tmp_path):
    (file := tmp_path / "report.html").write_bytes(download(figure, "Download the report"))
    page, asked = figure.page.context.new_page(), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(file.as_uri())
    expect(page.get_by_role("heading")).to_have_text("Logistic regression of death")
    with page.expect_download() as saving:
        page.get_by_role("link", name="Save as SVG").first.click()
    assert saving.value.suggested_filename == "odds-ratios.svg"
    assert asked == [file.as_uri()]
    page.close()


def test_a_link_to_chapter_17s_figure_sets_the_controls(visit):
    choices = {"name": "penguins.csv", "target": "sex", "positive": "female", "drop": ["species"]}
    settings = quote(json.dumps(choices | {"more": "--categorical year"}))
    page = visit(f"chapters/17-your-data.html#figure=your_table&settings={settings}")
    [figure] = live_figures(page)
    expect(figure.get_by_label("Role of year")).to_have_value("categorical")
    expect(figure.get_by_label("Event", exact=True)).to_have_value("female")


def test_a_bad_file_gets_a_message_and_no_stale_report(figure):
    upload(figure, "huge.csv", b"1,2\n" * 5_000_001)
    expect(figure.locator(".lb-picture .lb-error")).to_contain_text("limit of 20 MB")
    expect(readout(figure)).to_contain_text("nhefs.csv")  # The work in hand stays.
    for data, words in ((b"", "is empty"), (b"%PDF-1.7", "is a PDF")):
        upload(figure, "mine.csv", data)
        expect(figure.locator(".lb-question")).to_contain_text(words)
        expect(figure.locator(".lb-report, .lb-picture .lb-plot")).to_have_count(0)
    figure.get_by_role("button", name="orings.csv").click()
    expect(figure.locator(".lb-report").last).to_contain_text("temperature_f")
