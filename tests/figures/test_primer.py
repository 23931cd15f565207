"""What the primer says about its figures."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from logitbook.figures.primer import binomial, coin, correlated, means, screening, stretch, taylor


def numbers(figure, **settings):
    text = " ".join(figure.scene(**settings).readout).replace("−", "-")
    return [float(found) for found in re.findall(r"-?\d+\.\d+", text)]


def test_the_screening_figure_starts_at_the_primers_table():
    assert "80 are ill and positive, and 180 are well" in screening.scene().readout[0]
    assert numbers(screening) == [0.31, 0.8]
    assert numbers(screening, caught=0.5, alarmed=0.5)[0] == 0.1


def test_a_label_varies_most_at_one_half_and_not_at_all_at_one():
    assert numbers(coin, p=0.5) == [0.5, 0.25, 0.5]
    assert numbers(coin, p=1.0) == [1, 0, 0]


def test_the_cloud_has_exactly_the_covariance_that_is_asked_for():
    assert_allclose(np.cov(correlated(-0.7, 1.5).T, ddof=0), [[1, -1.05], [-1.05, 2.25]])


def test_the_mean_of_many_labels_is_nearly_normal():
    assert_allclose(binomial(200, 0.3), stats.binom.pmf(np.arange(201), 200, 0.3))
    assert numbers(means, n=200)[-1] == pytest.approx(0.95, abs=0.01)


def test_halving_the_move_divides_the_errors_by_about_four_and_eight():
    assert_allclose(np.divide(numbers(taylor), numbers(taylor, move=0.4)), [4, 8], rtol=0.15)


def test_the_quadratic_form_reaches_each_eigenvalue_along_its_eigenvector():
    assert numbers(stretch, angle=45) == [3, 3, 1]
    assert numbers(stretch, angle=135, corner=2) == [0, 4, 0]
