import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(
    ("query", "chapter"),
    [
        ("why not MSE", "4"),
        ("odds ratio", "2"),
        ("过拟合", "10"),
        ("梯度下降", "6"),
        ("null hypothesis", "12"),
    ],
)
def test_search_puts_the_right_chapter_first(visit, query, chapter):
    page = visit(f"search.html?q={query}")
    first = page.locator("ul.search a").first
    expect(first).to_be_visible()
    assert first.inner_text().startswith(f"{chapter}. ")
    assert page.faults == []
