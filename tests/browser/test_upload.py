"""Chapter 17's figure, on a reader's own file."""

import csv
import io
import subprocess
import sys
from http.server import SimpleHTTPRequestHandler

import openpyxl
import pytest
from playwright.sync_api import expect

from logitbook.tables import fit_table
from logitbook.tables.text import results_text
from tests.browser.reader import in_both, live_figures, readout

NAME = "<img src=x>"
ROWS = [["结果", NAME, "组", "memo"]] + [
    ["是" if i * 7 % 11 < 3 + i // 12 else "否", i / 2, "男女"[i % 2], f"=secret{i}"]
    for i in range(60)
]
CSV = "\n".join(";".join(map(str, row)).replace(".", ",") for row in ROWS).encode("gbk")


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [["A title"], *ROWS]:
        book.active.append(row[:3])
    book.save(file)
    return file.getvalue()


@pytest.fixture
def figure(visit):
    return live_figures(visit("chapters/17-your-data.html", reader="regular"))[0]


def upload(figure, name, data):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    figure.locator("[type=file]").set_input_files(file)


def choose_target(figure):
    expect(figure.locator(".lb-error")).to_contain_text("Choose its target")
    figure.get_by_label("Target").select_option(label="结果")
    expect(figure.locator(".lb-picture .lb-readout")).to_contain_text("结果 = 是")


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
    table = figure.locator(".lb-form pre")
    expect(table).to_have_text(results_text(fit_table(CSV, "结果")))
    expect(figure.locator(".lb-picture .lb-scene")).to_contain_text(NAME)
    expect(figure.locator("img")).to_have_count(0)

    figure.get_by_label("Positive class").select_option(label="否")
    expect(figure.locator(".lb-picture .lb-readout")).to_contain_text("结果 = 否")
    figure.get_by_role("checkbox", name="组").uncheck()
    expected = fit_table(CSV, "结果", positive="否", drop=["组"], name="mine.csv")
    expect(table).to_have_text(results_text(expected))

    saved = download(figure, "predictions").decode("utf-8-sig")
    rows = list(csv.reader(io.StringIO(saved), delimiter=";"))
    assert len(rows) == len(ROWS)
    assert not rows[1][3].startswith("=")
    (tmp_path / "mine.csv").write_bytes(CSV)
    (tmp_path / "again.py").write_bytes(download(figure, "script"))
    printed = subprocess.check_output([sys.executable, "again.py"], cwd=tmp_path, encoding="utf-8")
    coefficients = [float(line.split()[0]) for line in printed.splitlines()]
    assert coefficients == pytest.approx([term.coef for term in expected.terms])

    page.get_by_role("button", name="Copy link").click()
    page.wait_for_url("**#figure=your_table&settings=%7B%7D")
    assert [line for line in asked if not line.endswith(".woff2 HTTP/1.1\r\n")] == []
    assert page.faults == []
    page.reload()
    assert any("17-your-data" in line for line in asked)  # the log does see requests


def test_a_workbook_is_read(figure):
    upload(figure, "mine.xlsx", workbook())
    choose_target(figure)
    expect(figure.locator(".lb-form pre")).to_have_text(results_text(fit_table(CSV, "结果")))


def test_a_note_links_to_its_chapter_and_its_option_can_be_typed(figure):
    expect(
        figure.locator(".lb-note", has_text="--categorical").get_by_role("link")
    ).to_have_attribute("href", "17-your-data.html")
    figure.get_by_label("More options").press_sequentially("--categorical year")
    figure.get_by_label("More options").press("Enter")
    expect(figure.locator(".lb-form pre")).to_contain_text("year: 2008 vs 2007")


@in_both
def test_typing_an_option_keeps_the_positive_class(figure):
    figure.get_by_label("Positive class").press("ArrowUp")
    expect(readout(figure)).to_contain_text("sex = female")
    figure.get_by_label("More options").press_sequentially("--sep , --categorical year")
    figure.get_by_label("More options").press("Enter")
    expect(figure.locator(".lb-form pre")).to_contain_text("year: 2008 vs 2007")
    expect(readout(figure)).to_contain_text("sex = female")


@in_both
def test_a_second_option_is_typed_after_the_first(figure):
    keyboard, table = figure.page.keyboard, figure.locator(".lb-form pre")
    figure.get_by_label("More options").press_sequentially("--categorical year")
    keyboard.press("Enter")
    keyboard.type(" --drop")  # while the first is being fitted
    expect(table).to_contain_text("year: 2008 vs 2007")
    keyboard.type(" island")
    keyboard.press("Enter")
    expect(table).not_to_contain_text("island")
    expect(table).to_contain_text("year: 2008 vs 2007")


@pytest.mark.parametrize(
    ("data", "words"),
    [(b"", "is empty"), (b"%PDF-1.7", "is a PDF"), (b"1,2\n" * 5_000_001, "limit of 20 MB")],
    ids=["empty", "pdf", "huge"],
)
def test_a_bad_file_gets_a_message_and_no_stale_report(figure, data, words):
    upload(figure, "mine.csv", data)
    expect(figure.locator(".lb-error")).to_contain_text(words)
    expect(figure.locator(".lb-form pre, .lb-picture .lb-plot")).to_have_count(0)
    figure.get_by_role("button", name="orings.csv").click()
    expect(figure.locator(".lb-form pre")).to_contain_text("temperature_f")
