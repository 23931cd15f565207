import numpy as np
import pytest

from logitbook import LogLoss
from logitbook.drawing import Axis
from logitbook.drawing.edges import pointers
from logitbook.figures.parts import boundaries, boundary, losses_on_grid, sides

X, Y = Axis("", 0, 4), Axis("", 0, 2)


def area(mark):
    return abs(np.dot(mark.x, np.roll(mark.y, 1)) - np.dot(mark.y, np.roll(mark.x, 1))) / 2


def test_the_boundary_joins_the_points_where_the_score_is_zero():
    line = boundary([-1, 1, 1], X, Y)
    assert sorted(zip(line.x, line.y, strict=True)) == [(0, 1), (1, 0)]


def test_many_boundaries_end_on_the_panels_edges_unless_they_miss_the_panel():
    lines = boundaries(np.array([[-1.0, 1, 1], [-20, 1, 1], [-3, 1, 0]]), X, Y)
    np.testing.assert_array_equal(lines.x, [1, 0, np.nan, 3, 3, np.nan])
    np.testing.assert_array_equal(lines.y, [0, 1, np.nan, 0, 2, np.nan])


@pytest.mark.parametrize(("rows", "scale"), [(1, 1), (5003, 0.01), (5003, 1), (97, 40)])
def test_a_map_is_of_the_loss_itself(rows, scale):
    rng = np.random.default_rng(0)
    loss = LogLoss(scale * rng.normal(size=(rows, 2)), rng.random(rows) < 0.5)
    expected = [[loss.value([a, b]) for a in X.grid(5)] for b in Y.grid(5)]
    np.testing.assert_allclose(losses_on_grid(loss, X, Y, 5), expected, rtol=1e-12)


def test_a_map_that_would_overflow_is_refused():
    with pytest.raises(ValueError, match="Narrow its axes"):
        losses_on_grid(LogLoss([[200, 0]], [0]), X, Y, 5)


def test_the_sides_share_out_the_panel():
    assert [area(side) for side in sides([-1, 1, 1], X, Y)] == [0.5, 7.5]
    assert [area(side) for side in sides([1, 0, 0], X, Y)] == [0, 8]


def test_a_boundary_that_misses_the_panel_is_pointed_to():
    assert pointers(boundary([-9, 1, 0], X, Y), X, Y) == [(1, 0.5, 0)]
    assert pointers(boundary([9, 1, 2], X, Y), X, Y) == [(0, 0, -135)]
    assert pointers(boundary([9, 0, 0], X, Y), X, Y) == []
