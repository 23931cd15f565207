"""What the build marks in a page."""

import re

import pytest
from bs4 import BeautifulSoup

from logitbook.site.blocks import with_hanging_lines
from tests.book import CHAPTERS


def read(site, name):
    return (site / "chapters" / f"{name}.html").read_text("utf-8")


@pytest.mark.parametrize("name", [chapter.stem for chapter in CHAPTERS])
def test_a_symbol_that_a_legend_colours_is_in_the_chapters_mathematics(site, name):
    html = read(site, name)
    for colour, term in re.findall(r'<var class="lb-(\w+)">(.)</var>', html):
        assert f'<span class="lb-{colour}">{term.replace("ℒ", "L")}</span>' in html


def test_a_pitfall_that_leads_to_an_equation_holds_it(site):
    page = BeautifulSoup(read(site, "04-log-loss"), "html.parser")
    outlier, coin = page.select(".lb-pitfall")
    assert (len(outlier.select(".lb-math, .cell")), len(coin.select(".lb-math"))) == (0, 1)
    assert coin.get_text().strip().endswith("best constant forecast.")


def test_only_a_long_indented_line_is_hung_and_the_code_keeps_its_text():
    code = f"def f({'x, ' * 20}):\n    y = 1\n        return {'x &lt; ' * 9}y\n"
    html = f'<div class="highlight-python notranslate"><div class="highlight"><pre>{code}</pre>'
    page = BeautifulSoup(with_hanging_lines(html), "html.parser")
    assert [line["style"] for line in page.select(".lb-line")] == ["--indent:8"]
    assert page.get_text() == code.replace("&lt;", "<")


def test_the_reference_starts_with_functions_and_lists_no_method_that_only_refuses(site):
    fitting = BeautifulSoup(read(site, "d-library"), "html.parser").select_one("#logitbook-fitting")
    names = [heading.contents[0] for heading in fitting.select("h3")]
    assert names.index("fit") < names.index("Model") < names.index("CollinearityError")
    assert ".predict" not in fitting.select_one("#conditionalmodel").get_text()
