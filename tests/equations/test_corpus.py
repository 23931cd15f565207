"""The checker accepts realistic derivations, and rejects each with an error planted in it."""

from pathlib import Path

import pytest

from tests.equations.book import find_pages

CORPUS = Path(__file__).with_name("corpus")

pytestmark = pytest.mark.parametrize("page", find_pages(CORPUS, CORPUS), ids=lambda p: p.name)


def test_right_derivations_pass(page):
    assert not (problems := page.problems()), "\n".join(problems)


def test_wrong_derivations_fail(page):
    assert page.spec().planted
    assert list(page.planted_problems()) == []
