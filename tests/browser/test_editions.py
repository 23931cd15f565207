"""The offline zip and the PDF."""

import shutil

from bs4 import BeautifulSoup
from playwright.sync_api import expect
from pypdf import PdfReader

from logitbook.exercises import ch06
from logitbook.site.building import link_to
from logitbook.site.offline import write_offline
from logitbook.site.printing import one_page, write_pdf
from tests.book import CHAPTERS
from tests.browser.reader import (
    DESCENT,
    FIRST,
    cell_with,
    check,
    find,
    live_figures,
    opened,
    run,
    unfold,
    work_every_control,
    write,
)


def test_the_offline_zip_is_live_from_the_disk(visit, altered_site, tmp_path):
    shutil.unpack_archive(write_offline(altered_site[0]), tmp_path / "a stick")
    page = visit((tmp_path / "a stick" / "logitbook" / DESCENT).as_uri())
    assert work_every_control(live_figures(page)[0]) == 5
    exercise = find(page, "ch06.safe_step")
    write(exercise, "1/6")
    expect(check(exercise)).to_contain_text("Right")
    steps = find(page, "ch06.shrinking")
    write(steps, ch06.shrinking.solution)
    expect(check(steps)).to_contain_text("Right")
    expect(steps.locator(".lb-preview .katex")).to_have_count(3)
    unfold(page)
    cell = opened(cell_with(page, "starts = "))
    write(cell, "len(clouds.y) + 1")
    expect(run(cell)).to_have_text("101")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download this page").click()
    assert download.value.suggested_filename == "06-descent.ipynb"
    page.get_by_role("searchbox").fill("Hessian")
    page.keyboard.press("Enter")
    expect(page.locator(".lb-search li p").first).to_contain_text("Hessian")
    assert page.faults == []


def test_the_ordinary_site_says_why_it_is_not_live_from_the_disk(visit, site):
    page = visit((site / FIRST).as_uri())
    expect(page.get_by_text("use logitbook serve, or build --offline")).to_be_visible()


def test_the_pdf_has_every_chapter_and_the_solutions_at_the_back(altered_site, launched):
    pdf = PdfReader(write_pdf(altered_site[0], launched("chromium")[1]))
    titles = [entry.title for entry in pdf.outline if not isinstance(entry, list)]
    assert sum(title[0].isdigit() for title in titles) == len(CHAPTERS)
    assert titles[-1] == "Hints and solutions"
    back = pdf.get_destination_page_number(pdf.outline[-2])
    first = " ".join(" ".join(page.extract_text() for page in pdf.pages[:12]).split())
    contents = " ".join(pdf.pages[1].extract_text().split())
    [sixth] = [e for e in pdf.outline if not isinstance(e, list) and e.title.startswith("6.")]
    start = pdf.get_destination_page_number(sixth)
    assert f"step is safe? {start + 1} " in contents
    assert f"Hints and solutions {back + 1}" in contents  # and so the contents fit one page
    assert "6. Gradient descent" in pdf.pages[start + 2].extract_text()  # its running head
    assert "Step by Step" in " ".join(pdf.pages[0].extract_text().split())
    assert "The line crosses ½ at 7.5 hours" in first
    assert "this single temperature" not in first
    assert "this single temperature" in " ".join(pdf.pages[back].extract_text().split())


def test_the_front_page_links_to_each_edition_that_was_built(site, tmp_path):
    page = shutil.copyfile(site / "index.html", tmp_path / "index.html")
    for name in ("book.pdf", "book.zip"):
        link_to(tmp_path / name, name)
    links = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser").select(".lb-foot a")
    assert [link["href"] for link in links[-2:]] == ["book.pdf", "book.zip"]


def test_every_internal_link_resolves(site):
    # The printed book holds every page's text, with each link pointing at its page and anchor.
    book = BeautifulSoup(one_page(site), "html.parser")
    targets = {f"#{tag['id']}" for tag in book.select("[id]")}
    links = {a["href"] for a in book.select("a[href^='#']")}
    assert len(links) > len(CHAPTERS)
    assert links - targets == set()
