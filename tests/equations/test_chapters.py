"""Every displayed step without † is parsed from its page and tested numerically."""

from pathlib import Path

import pytest

from tests.equations.book import find_pages

SPECS = Path(__file__).with_name("chapters")
PAGES = find_pages(Path(__file__).parents[2] / "chapters", SPECS)

every_page = pytest.mark.parametrize("page", PAGES, ids=[page.name for page in PAGES])


@every_page
def test_every_displayed_step_holds(page):
    if problems := page.problems():
        pytest.fail("\n".join(problems), pytrace=False)


@every_page
def test_every_planted_error_is_rejected(page):
    if problems := list(page.planted_problems()):
        pytest.fail("\n".join(problems), pytrace=False)


def test_every_spec_belongs_to_exactly_one_page():
    names = [page.name for page in PAGES]
    assert [spec.name for spec in SPECS.glob("[!_]*.py") if names.count(spec.stem) != 1] == []
