"""Where labels go. tests/browser/test_layout.py measures the result."""

import string
from itertools import pairwise

import numpy as np
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from logitbook.drawing import Axis, Handle, Label, Panel, Points
from logitbook.drawing.frame import frame_of
from logitbook.drawing.labels import lay_out
from logitbook.drawing.lettering import FONT_SIZE, text_width
from logitbook.drawing.svg import BANDS, CSS

X = Axis("", 0, 1)


def spots(*marks, widths=(200, 300)):
    sizes = tuple((width, 200) for width in widths)
    return [spot for [spot] in lay_out(Panel(X, X, marks), [sizes]).values()]


def start(x, y):
    return spots(Handle(x, y, "h", "h"), Label(x, y, "start", dx=15))[0]


def test_a_label_with_nothing_in_its_way_stays_put():
    assert start(0.5, 0.5)[2:] == ("start", 15, 0, 1, None)


def test_a_label_changes_sides_once_as_its_ring_is_dragged_to_the_edge():
    path = [start(x, 0.5) for x in np.linspace(0, 1, 201)]
    assert sum(abs(a.dx - b.dx) + abs(a.dy - b.dy) > 2 for a, b in pairwise(path)) == 1
    assert path[-1][2:5] == ("end", -15, 0)


def test_a_label_follows_its_point_to_the_edge():
    assert start(0.3, 7)[:2] == (0.3, 1)


def test_a_label_avoids_a_marker_but_not_a_cloud():
    label = Label(0.5, 0.5, "name", anchor="middle", dy=20)
    assert spots(Points(0.5, 0.6), label)[0].dy == -20
    assert spots(Points(np.linspace(0, 1, 51), 0.6), label)[0].dy == 20


def test_a_row_of_labels_keeps_its_order_even_beyond_the_edge():
    row = spots(*(Label(x, 0.5, "1h", anchor="middle", dy=20) for x in (3, 2, 0.99, 0.98)))
    assert {spot.dy for spot in row} == {20}
    assert all(a - b > 16 for a, b in pairwise(200 * spot.across + spot.dx for spot in row))


def test_labels_that_meet_only_between_two_widths_are_parted():
    marks = Label(0, 0.5, "a", dx=150), Label(0.5, 0.501, "b")
    assert spots(*marks, widths=(200, 220))[1].dy == 0
    assert spots(*marks, widths=(200, 400))[1][3:5] != (0, 0)


def test_ticks_that_cannot_fit_a_phone_are_thinned():
    axis = Axis("", 0, 1000, ticks=tuple(range(0, 1001, 100)))
    names = [name for _, name in frame_of(Panel(axis, X, [])).x_ticks]
    assert names == ["0", "200", "400", "600", "800", "1,000"]


@pytest.mark.parametrize(
    "text", [string.ascii_lowercase, string.ascii_uppercase, "Adélie", "(−0.25, 10⁻¹²) × θ₁", "Жук"]
)
def test_text_is_no_wider_than_allowed_for_in_dejavu_sans(text):
    font = FontProperties(family="DejaVu Sans", size=100)
    width, _, _ = text_to_path.get_text_width_height_descent(text * 10, font, ismath=False)
    assert width / 1000 * FONT_SIZE <= text_width(text) * 1.02


def test_the_style_sheet_has_the_bands():
    for i, width in enumerate(BANDS[1:-1], 1):
        assert f'@container (min-width: {width}px) {{ .lb-plot [data-from="{i}"]' in CSS
    assert f"max-width: {BANDS[-1]}px" in CSS
