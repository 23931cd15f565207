import numpy as np
import pytest

from logitbook.tabulation import tabulate


def test_numbers_stand_to_the_right_and_words_to_the_left():
    rows = [["a", np.int64(12000), -0.126, True], ["long", 7, None, np.False_]]
    assert tabulate(["name", "n", "x", "ok"], rows, 2).text().splitlines() == [
        "name       n      x  ok",
        "a     12,000  −0.13  yes",
        "long       7         no",
    ]


def test_each_column_takes_decimals_or_a_format_and_a_vector_stays_in_one_cell():
    table = tabulate(
        ["θ", "share", "tiny"], [[np.array([1, -0.04]), 0.256, 2e-7]], [1, ".0%", ".0e"]
    )
    assert table.lines[1] == ["(1.0, 0.0)", "26%", "2 × 10⁻⁷"]


def test_text_stays_text_in_a_page():
    assert "<b>" not in tabulate(["<b>"], [["<b>"]]).html()


@pytest.mark.parametrize(("rows", "digits"), [([[1, 2, 3]], 2), ([[1, 2]], [1, 1, 1])])
def test_a_row_or_digits_of_the_wrong_length_is_refused(rows, digits):
    with pytest.raises(ValueError, match="header has 2 columns, but a row or digits has 3"):
        tabulate(["a", "b"], rows, digits)
