"""Firth's fit, against closed forms and a direct search of its objective."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, log_expit

from logitbook import CollinearityError, datasets, fit_firth
from logitbook.features import Standardiser, with_ones
from logitbook.inference import profile_curve

X, Y = np.arange(1.0, 9), np.array([0, 0, 1, 0, 1, 0, 1, 1])


def signed_rows(x, y):
    return with_ones(x) * np.where(y, 1, -1)[:, None]


def objective(theta, signed):
    margins = signed @ theta
    information = signed.T * expit(margins) * expit(-margins) @ signed
    return -log_expit(margins).sum() - np.linalg.slogdet(information)[1] / 2


def test_a_two_by_two_table_gains_half_a_row_in_each_cell():
    model = fit_firth([0, 0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 1, 1, 1])
    assert_allclose(model.theta, np.log([1.5 / 3.5, 3.5 / 0.5 * 3.5 / 1.5]), rtol=1e-10)
    variances = np.cumsum([1 / (4 * 0.3 * 0.7), 1 / (3 * 0.875 * 0.125)])
    assert_allclose(model.standard_errors**2, variances)
    assert_allclose(model.covariance[0, 1], -variances[0])
    assert "Firth's fit" in model.summary()


@pytest.mark.parametrize("y", [Y, X > 4])
def test_a_direct_search_finds_the_same_peak(y):
    peer = minimize(objective, [0, 0], (signed_rows(X, y),), method="Nelder-Mead", tol=1e-12)
    model = fit_firth(X, y)
    assert_allclose(model.theta, peer.x, rtol=1e-6)
    assert_allclose(model.penalised_loglik, -peer.fun, rtol=1e-12)


@pytest.mark.parametrize("outlier", [40, 200, 1e4])
def test_the_higher_of_two_peaks_is_chosen(outlier):
    x, y = np.append(np.tile(X - 4.5, 2), outlier), np.append(np.tile(X > 4, 2), True)
    y[[3, 4]] = True, False
    signed = signed_rows(x, y)
    slopes = np.geomspace(1e-5, 10, 40)
    heights = [minimize_scalar(lambda b, w=w: objective([b, w], signed)).fun for w in slopes]
    assert -fit_firth(x, y).penalised_loglik <= min(heights)


def test_the_separated_breast_cancer_data_solve_the_modified_score_equations():
    data = datasets.breast_cancer()
    p = fit_firth(data.X, data.y).predict_proba(data.X)[:, 1]
    A = with_ones(Standardiser.of(data.X)(data.X))
    leverages = p * (1 - p) * np.diag(A @ np.linalg.solve(A.T * p * (1 - p) @ A, A.T))
    assert_allclose(A.T @ (data.y - p + leverages * (0.5 - p)), 0, atol=1e-7)


def test_a_coefficient_can_be_held_fixed():
    signed, model = signed_rows(X, X > 4), fit_firth(X, X > 4)
    curve = profile_curve(model, X, X > 4, "x1", [2])
    peer = minimize_scalar(lambda b: objective([b, 2], signed), bounds=(-12, -6))
    assert_allclose(curve.thetas[0], [peer.x, 2], rtol=1e-5)
    assert_allclose(curve.statistics[0] / 2 - model.penalised_loglik, peer.fun)


def test_dependent_columns_are_still_refused():
    with pytest.raises(CollinearityError, match=r"Drop x2\.$"):
        fit_firth(np.column_stack([X, 2 * X]), Y)
