"""Firth's profile intervals under complete separation, against a search from many starts."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, log_expit
from scipy.stats import chi2

from logitbook import fit_firth
from logitbook.inference import profile_intervals


def separated_table(rng):
    """8 to 40 rows of one to four columns, some of them indicators, with full rank."""
    while True:
        rows, normal = rng.integers(8, 41), rng.integers(1, 3)
        X = np.c_[rng.normal(size=(rows, normal)), rng.integers(0, 2, (rows, rng.integers(3)))]
        scores = X @ rng.normal(size=X.shape[1])
        if np.linalg.matrix_rank(np.c_[np.ones(rows), X]) > X.shape[1]:
            return X, scores > np.quantile(scores, rng.uniform(0.25, 0.75))


def heights_and_steps(thetas, signed, term):
    """For each theta: the penalised log-likelihood, and a step of Firth's modified scoring."""
    p = expit(margins := thetas @ signed.T)
    variances = p * expit(-margins)
    information = (signed.T * variances[:, None]) @ signed
    sign, log_determinant = np.linalg.slogdet(information)
    heights = np.where(sign > 0, log_expit(margins).sum(axis=1) + log_determinant / 2, -np.inf)
    eye = np.eye(signed.shape[1])
    ridge = (1e-12 * information.max(axis=(1, 2)) + 1e-100)[:, None, None] * eye
    leverages = variances * ((signed @ np.linalg.inv(information + ridge)) * signed).sum(axis=2)
    slopes = (1 - p + leverages * (0.5 - p)) @ signed
    free = np.delete(eye, term, axis=1)
    weighted = (signed.T * (variances * (1 + leverages))[:, None]) @ signed + ridge
    return heights, np.linalg.solve(free.T @ weighted @ free, (slopes @ free)[..., None])[
        ..., 0
    ] @ free.T


def highest(signed, estimate, term, value, rng, starts=120, steps=40):
    """The greatest height that any start reaches, with one coefficient held at this value."""
    shape = (starts, len(estimate))
    thetas = estimate * np.exp(rng.uniform(-1, 2.3, (starts, 1))) * rng.normal(1, 0.4, shape)
    thetas += rng.normal(size=shape) * rng.choice([0.1, 1, 3], (starts, 1))
    thetas[::4] = (
        estimate * rng.normal(1, 0.1, shape)[::4] * np.clip(value / estimate[term], -99, 99)
    )
    thetas[:, term] = value
    (heights, moves), radius = heights_and_steps(thetas, signed, term), np.ones((starts, 1))
    for _ in range(steps):
        lengths = np.abs(moves).max(axis=1, keepdims=True) + 1e-300
        trials = thetas + moves * np.minimum(1, radius / lengths)
        new_heights, new_moves = heights_and_steps(trials, signed, term)
        up = new_heights > heights
        thetas[up], heights[up], moves[up] = trials[up], new_heights[up], new_moves[up]
        radius = np.where(up[:, None], 2 * radius, np.minimum(radius, lengths) / 3)
    return heights.max()


@pytest.mark.parametrize("batch", range(8))
def test_on_200_tables_each_end_is_where_the_highest_peak_meets_the_cut_off(batch):
    for seed in range(25 * batch, 25 * batch + 25):
        rng = np.random.default_rng(seed)
        X, y = separated_table(rng)
        model, term = fit_firth(X, y), int(rng.integers(X.shape[1] + 1))
        signed = np.c_[np.ones(len(y)), X] * (2 * y - 1)[:, None]
        for end in profile_intervals(model, X, y, terms=term)[0]:
            lost = model.penalised_loglik - highest(signed, model.theta, term, end, rng)
            assert_allclose(2 * lost, chi2.ppf(0.95, 1), atol=2e-3, err_msg=f"seed {seed}")
