import pytest
from playwright.sync_api import expect

from tests.browser.reader import retype


@pytest.mark.parametrize(
    ("query", "chapter"),
    [
        ("why not MSE", "4"),
        ("odds ratio", "2"),
        ("过拟合", "10"),
        ("梯度下降", "6"),
        ("null hypothesis", "12"),
        ("ROC", "13"),
        ("how to interpret coefficients", "2"),
        ("perfect separation warning", "9"),
        ("L1 vs L2", "11"),
        ("handling categorical variables", "17"),
        ("choosing the learning rate", "6"),
        ("imbalanced classes", "14"),
        ("sample size", "19"),
        ("my model won't converge", "8"),
        ("confidence interval for odds ratio", "12"),
        ("derivative of sigmoid", "5"),
        ("liklihood", "3"),
        ("gradient decent", "6"),
        ("什么是过拟合", "10"),
        ("regularization", "10"),
        ("BCEWithLogitsLoss", "24"),
    ],
)
def test_search_puts_the_right_chapter_first(visit, query, chapter):
    page = visit(f"search.html?q={query}")
    first = page.locator(".lb-search li a").first
    expect(first).to_be_visible()
    assert first.inner_text().startswith(f"{chapter}. ")
    assert page.faults == []


@pytest.mark.parametrize(
    ("query", "anchor"),
    [
        ("how many rows do I need", "how-many-rows-are-enough"),
        ("p-value", "could-the-weight-be-zero"),
        ("cite", "citing-the-book"),
        ("citation", "citing-the-book"),
    ],
)
def test_search_puts_the_right_section_first(visit, query, anchor):
    first = visit(f"search.html?q={query}").locator(".lb-search li a").first
    expect(first).to_have_js_property("hash", f"#{anchor}")


def test_each_page_is_listed_once_with_an_excerpt_that_reads_as_text(visit):
    page = visit("search.html?q=slope")
    links = page.locator(".lb-search li a").evaluate_all("all => all.map((a) => a.pathname)")
    assert len(set(links)) == len(links) > 5
    excerpts = page.locator(".lb-search li p").all_inner_texts()
    assert all("slope" in text.lower() and "\\" not in text for text in excerpts[:5])


def test_a_query_stays_text_and_the_results_follow_the_keys(visit):
    page = visit("chapters/next.html")
    page.keyboard.press("Control+k")
    page.keyboard.type("<img src=x> (.*[\n")
    expect(page.locator(".lb-search [role=status]")).to_have_text("No pages found.")
    retype(page.locator(".lb-search input"), "hinge")
    expect(page.locator(".lb-search [role=status]")).to_contain_text("falls short of 1")
    assert page.faults == []
