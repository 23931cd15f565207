"""What chapter 10 says about its figures."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from logitbook import L1, fit
from logitbook.drawing import Line
from logitbook.figures.ch10 import KINDS, STRENGTH, outline, sample, shrinking, three_views


def zeros(**settings):
    return three_views.scene(**settings).readout[0].count("exactly 0")


def test_l1_starts_with_one_zero_which_a_weaker_penalty_brings_back():
    assert [zeros(), zeros(strength=0.05), zeros(strength=1)] == [1, 0, 2]


def test_l2_gives_no_zero_at_any_notch_and_the_elastic_net_does():
    assert not any(zeros(name="L2", strength=s) for s in STRENGTH.grid(41))
    assert zeros(name="elastic net", strength=10**-0.55) == 1


def test_l1s_outline_is_the_diamond_through_the_fit():
    assert_allclose(np.abs(outline(L1(0.3), np.array([0.5, -0.2]))).sum(axis=0), 0.7)


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("strength", [0.03, 0.1])
def test_the_green_contour_touches_the_shape_without_cutting_it(name, strength):
    marks = three_views.scene(name=name, strength=strength).panels[0].marks
    [contour] = [m for m in marks if isinstance(m, Line) and m.colour == "green"]
    penalty = KINDS[name](strength)
    charges = [penalty.value(w) for w in np.column_stack([contour.x, contour.y])]
    assert_allclose(np.nanmin(charges), penalty.value(fit(*sample(), penalty).coef), rtol=0.01)


@pytest.mark.parametrize(
    ("u", "l1", "l2"),
    [(0.7, "exactly 0", "0.350"), (1, "exactly 0", "0.500"), (3, "2.000", "1.500")],
)
def test_the_minimum_sticks_at_zero_until_the_target_passes_the_threshold(u, l1, l2):
    assert shrinking.scene(u=u).readout == [f"The best w is {l1} under L1, and {l2} under L2."]
