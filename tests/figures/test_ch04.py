"""What chapter 4 says about its figures."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from logitbook import fit
from logitbook.figures.ch04 import HOURS, LOG, PASSED, SQUARED, one_row, path, race
from logitbook.model import SquaredError
from logitbook.optimizers import gradient_descent, run


def test_from_the_first_start_log_loss_arrives_and_squared_error_is_stranded():
    start = race.settings["start"]
    assert_allclose(path(LOG, start)[-1], fit(HOURS[:, None], PASSED).theta, atol=0.02)
    assert_allclose(path(SQUARED, start)[-1], start, atol=0.1)


@pytest.mark.parametrize("corner", [(-9, -6), (-9, 6), (9, -6), (9, 6)])
def test_the_log_loss_leads_home_from_every_corner(corner):
    assert LOG.loss.value(path(LOG, corner)[-1]) < 0.6


@pytest.mark.parametrize("runner", [LOG, SQUARED], ids=["log", "squared"])
def test_each_step_is_within_a_fifth_of_the_longest_that_settles(runner):
    best = run(runner.loss, gradient_descent(runner.loss, np.zeros(2), 1)).theta
    longest = 2 / np.linalg.eigvalsh(runner.loss.hessian(best)).max()
    assert 0.8 * longest < runner.step < longest


def test_dragging_on_the_second_map_moves_the_shared_start():
    board = race.board()
    board.picture.moves = {"twin": [0.5, 0.75, 1]}
    assert board.settings["start"] == (0, 3)


def test_at_one_chance_in_a_hundred_squared_error_has_a_hundredth_of_the_slope():
    chance, slopes = one_row.scene(margin=-np.log(99)).readout
    assert "q = 0.010" in chance
    assert slopes == "Slope of the log loss: −0.990. Slope of squared error: −0.010."


def test_the_second_dip_is_a_minimum_in_every_direction():
    loss = SquaredError([[1, 0], [1, 1], [1, 2], [1, 3], [1, 20]], [0, 1, 0, 1, 0])
    walk = run(loss, gradient_descent(loss, np.array([-1, 0.7]), 0.3), max_steps=20_000)
    assert walk.status == "converged"
    assert np.linalg.eigvalsh(loss.hessian(walk.theta)).min() > 1e-3
    assert walk.losses[-1] > loss.value([0, 0])
