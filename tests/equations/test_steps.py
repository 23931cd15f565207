import pytest

from logitbook.equations.steps import Step, split_relations, split_steps


def test_rows_split_outside_matrices_only():
    matrix = r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}"
    latex = rf"\begin{{aligned}} A &:= {matrix} && \text{{why}} \\[2pt] &= B \end{{aligned}}"
    assert split_steps(latex) == [Step("A", f":= {matrix}", r"\text{why}"), Step("", "= B", "")]


def test_a_row_with_no_alignment_point_is_refused():
    with pytest.raises(ValueError, match="left & right"):
        split_steps(r"\begin{aligned} a = b \end{aligned}")


def test_relations_side_by_side_are_separate():
    assert split_relations(r"a = 1 \qquad b = {2 \qquad 3}") == ["a = 1", r"b = {2 \qquad 3}"]
