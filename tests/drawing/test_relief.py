"""Shaded maps and surfaces."""

import numpy as np
import pytest

from logitbook.drawing import Area, Axis, Label
from logitbook.drawing.relief import Surface, shaded_map
from logitbook.drawing.shapes import band

AXIS = Axis("", -2, 2)
GRID = AXIS.grid(81)
BOWL = GRID**2 + GRID[:, None] ** 2


def area(x, y):
    """By the shoelace formula, in which a hole that runs the other way counts against it."""
    return abs(np.nansum(x[:-1] * y[1:] - x[1:] * y[:-1])) / 2


def test_a_band_is_a_ring_with_a_hole():
    assert area(*band(GRID, GRID, BOWL, 1, 3)) == pytest.approx(2 * np.pi, rel=0.002)


def test_each_layer_of_a_map_covers_all_that_is_below_its_level():
    layers = [m for m in shaded_map(GRID, GRID, BOWL, [1, 2]) if isinstance(m, Area)][:2]
    assert [area(m.x, m.y) for m in layers] == pytest.approx([np.pi, 2 * np.pi], rel=0.002)


@pytest.mark.parametrize(
    ("z", "is_hill", "legends"),
    [(BOWL, False, ["f under 1", "under 3"]), (4 - BOWL, True, ["f over 3", "over 1"])],
)
def test_a_maps_key_has_the_shades_that_its_layers_add_up_to(z, is_hill, legends):
    areas = [m for m in shaded_map(GRID, GRID, z, [1, 2, 3], "f", is_hill) if isinstance(m, Area)]
    layers, key = areas[:3], areas[3:]
    assert [area(m.x, m.y) for m in layers] == pytest.approx(np.pi * np.arange(1, 4), rel=0.002)
    assert [entry.legend for entry in key] == legends
    through = [np.prod([1 - layer.opacity for layer in layers[k:]]) for k in (0, 2)]
    assert [1 - entry.opacity for entry in key] == pytest.approx(through)


def test_a_maps_key_names_only_heights_that_the_map_has():
    marks = shaded_map(GRID, GRID, BOWL, [-1, 1, 3, 9], "f")  # the bowl runs from 0 to 8
    assert [mark.legend for mark in marks if mark.legend] == ["f under 1", "under 3"]


@pytest.mark.parametrize(("turn", "direction"), [(0, 1), (180, -1)])
def test_a_surfaces_ticks_turn_with_it_and_stay_on_the_near_edge(turn, direction):
    surface = Surface(Axis("", -2, 2, ticks=(-1, 0, 1)), AXIS, Axis("", 0, 8), BOWL, [1, 2])
    labels = {m.text: m for m in surface.panel(turn, 30).marks if isinstance(m, Label)}
    assert [labels["−1"].x, labels["1"].x] == pytest.approx([-direction / 2, direction / 2])
    assert labels["1"].y < -0.5


def test_a_surfaces_far_side_does_not_cancel_its_near_side():
    surface = Surface(AXIS, AXIS, Axis("", 0, 8), BOWL, [1, 2, 4])
    ring = [mark for mark in surface.panel(0, 0).marks if isinstance(mark, Area)][1]
    # From the side, each wall of the ring covers the parabola's area between the heights 1 and 2.
    wall = 4 / 3 * (2**1.5 - 1) * (1 / 2) * (1.3 / 8)
    assert area(ring.x, ring.y) == pytest.approx(2 * wall, rel=0.02)


@pytest.mark.parametrize(
    ("turn", "tilt", "east", "top"),
    [(0, 90, (1, 0), (0, 0)), (90, 90, (0, 1), (0, 0)), (90, 0, (0, 0), (0, 1.3))],
)
def test_a_surface_is_a_map_from_above_and_a_profile_from_the_side(turn, tilt, east, top):
    surface = Surface(AXIS, AXIS, Axis("", 0, 8), BOWL, [1, 2])
    assert surface.seen(2, 0, 0, turn, tilt) == pytest.approx(east)
    assert surface.seen(0, 0, 8, turn, tilt) == pytest.approx(top)
