"""What chapter 12 says about its figures."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from logitbook import fit
from logitbook.datasets import orings
from logitbook.figures.ch12 import ellipse, inside, profile, resampled
from logitbook.figures.ch12_experiment import Simulation
from logitbook.inference import bootstrap, coverage, profile_intervals, wald_intervals


def test_the_ellipse_is_the_95_per_cent_contour_of_the_normal():
    model = resampled(1).model
    moves = ellipse(model.theta, model.covariance) - model.theta
    distances = np.einsum("ij,jk,ik->i", moves, np.linalg.inv(model.covariance), moves)
    assert_allclose(distances, stats.chi2.ppf(0.95, 2))


def test_with_23_flights_the_refits_spill_out_towards_steep_curves():
    fits = resampled(1)
    errors = (fits.thetas[:, 1] - fits.model.coef[0]) / fits.model.standard_errors[1]
    assert fits.failed > 0 and inside(fits) < 0.9 * len(fits.thetas)
    assert (errors < -2).sum() > 5 * (errors > 2).sum()


def test_with_many_flights_the_hessian_predicts_the_cloud():
    fits = resampled(25)
    assert fits.failed == 0 and 0.92 < inside(fits) / len(fits.thetas) < 0.98
    assert_allclose(fits.standard_errors, fits.model.standard_errors, rtol=0.15)


def test_the_profile_allows_a_steep_curve_and_rejects_a_flat_one_that_wald_does_not():
    low, high = -0.2321627 + 1.96 * 0.1082365 * np.array([-1, 1])
    assert profile.settings["weight"] < low and "inside" in profile.scene().readout[0]
    assert high > -0.04 and "outside" in profile.scene(weight=-0.04).readout[0]


@pytest.mark.parametrize("copies", [1, 3])
def test_the_simulation_finds_what_one_fit_at_a_time_does(copies):
    flights = orings()
    truth, X = fit(flights.X, flights.y), np.tile(flights.X, (copies, 1))
    draws = np.random.default_rng(1)

    def one_by_one(method, trials):
        return coverage(truth, X, "x1", method, np.random.default_rng(0), trials)

    tables = Simulation(truth, X, np.random.default_rng(0), trials=120)
    assert tables.wald() == one_by_one(lambda X, y: wald_intervals(fit(X, y)), 120)
    assert tables.profile() == one_by_one(lambda X, y: profile_intervals(fit(X, y), X, y), 120)
    assert tables.bootstrap(np.random.default_rng(1), 39, trials=40) == one_by_one(
        lambda X, y: bootstrap(fit(X, y), X, y, draws, 39).intervals(), 40
    )
