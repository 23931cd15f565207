"""Chapter 21's figures show what its prose says."""

import re

import numpy as np
import pytest

from logitbook import sigmoid
from logitbook.features import with_ones
from logitbook.figures.ch21 import PENGUINS, ROWS, fan, shapes, walk
from logitbook.learning.bayes import Posterior, on_grid


def numbers(line):
    return [float(n.replace("−", "-")) for n in re.findall(r"−?\d+(?:\.\d+)?", line)]


def answers(**settings):
    return [numbers(line)[-1] for line in fan.scene(**settings).readout]


@pytest.mark.parametrize(("count", "tau"), [(2, 0.5), (2, 5), (6, 2.5), (12, 5)])
@pytest.mark.parametrize("new", [(1.6, 4.0), (-1.0, -5.0)])
def test_the_mean_probability_agrees_with_a_grid(count, tau, new):
    posterior = Posterior(with_ones(ROWS[:count]), np.arange(count) % 2, tau)
    thetas, shares = on_grid(posterior, *[np.linspace(-5 * tau, 5 * tau, 81)] * 3)
    wanted = shares @ sigmoid(thetas @ [1, *new])
    assert answers(count=count, tau=tau, new=new)[1] == pytest.approx(wanted, abs=0.025)


def test_only_the_mean_grows_cautious_away_from_the_rows_until_some_are_added_there():
    (best, mean), (best_far, mean_far) = answers(new=(1.6, 0.0)), answers()
    assert best_far >= best and mean_far < mean - 0.15
    assert min(answers(count=count)[1] for count in range(7, 13)) > mean_far + 0.1


@pytest.mark.parametrize(("step", "least", "most"), [(0.02, 0.9, 1), (1, 0.25, 0.5), (10, 0, 0.05)])
def test_small_moves_are_accepted_and_large_ones_refused(step, least, most):
    proposed, accepted = numbers(walk.scene(step=step).readout[0])
    assert least < accepted / proposed < most


def test_laplace_fails_for_separated_rows_and_serves_for_the_penguins():
    exact, near = shapes.scene().readout
    assert exact.endswith("under 1%.") and near.endswith("13%.")
    lines = [line for tau in (5, 10) for line in shapes.scene(name=PENGUINS, tau=tau).readout]
    assert len({line.partition(",")[2] for line in lines}) == 1
