"""Penalised fits and paths, against known optima, peers and exact arithmetic."""

import tomllib
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from logitbook import (
    L1,
    L2,
    ConvergenceError,
    ElasticNet,
    LogLoss,
    Objective,
    SeparationError,
    datasets,
    fit,
    fit_path,
)
from logitbook.features import Standardiser, with_ones
from logitbook.fitting import attempt_path, zeroing_strength
from logitbook.optimizers import proximal_newton, run
from tests.fitting.oracle import remaining_move

KNOWN = tomllib.loads(Path(__file__).with_name("breast_cancer.toml").read_text("utf-8"))
CANCER = datasets.breast_cancer()
KINDS = {"l1": L1, "l2": L2}
X, Y = np.arange(1.0, 9), np.array([0, 0, 1, 0, 1, 0, 1, 1])


def drawn(rows, columns, seed=0):
    random = np.random.default_rng(seed)
    features = random.normal(size=(rows, columns))
    return features, features[:, :3].sum(axis=1) > random.logistic(size=rows)


def assert_optimal(model, features, y, tolerance=1e-8):
    """The Karush-Kuhn-Tucker conditions, which suffice for a convex objective."""
    residuals = (expit(model.scores(features)) - y) / len(y)
    slopes = residuals @ features + model.penalty.l2 * model.coef
    allowed = tolerance * np.abs(residuals) @ np.abs(features)
    used = model.coef != 0
    assert abs(residuals.sum()) <= tolerance * np.abs(residuals).sum()
    assert (np.abs(slopes + model.penalty.l1 * np.sign(model.coef)) <= allowed)[used].all()
    assert (np.abs(slopes) <= model.penalty.l1 + allowed)[~used].all()


@pytest.mark.parametrize("name", KNOWN["optima"])
def test_the_breast_cancer_optima_with_their_exact_zeros(name):
    known, (units, kind, intercept) = KNOWN["optima"][name], name.split("_")
    features = CANCER.X if units == "raw" else Standardiser.of(CANCER.X)(CANCER.X)
    features = features if intercept == "free" else with_ones(features)
    model = fit(features, CANCER.y, KINDS[kind].from_C(0.5, 569), intercept=intercept == "free")
    assert_allclose(model.theta, known["theta"], rtol=1e-8, atol=0)
    assert_allclose(0.5 * 569 * model.objective, known["objective"], rtol=1e-11)
    assert (model.predict(features) == CANCER.y).sum() == known["correct"]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("name", KNOWN["sweep"])
def test_every_count_of_the_breast_cancer_sweep(name, order):
    kind, intercept = name.split("_")
    features = CANCER.X if intercept == "free" else with_ones(CANCER.X)
    test, train = np.split(np.random.RandomState(420).permutation(569), [171])
    Cs = np.linspace(0.05, 1.5, 19)[::order]
    penalties = [KINDS[kind].from_C(C, 398) for C in Cs]
    models = fit_path(features[train], CANCER.y[train], penalties, intercept=intercept == "free")
    for C, model, (objective, *counts) in zip(
        Cs, models, KNOWN["sweep"][name][::order], strict=True
    ):
        right = model.predict(features) == CANCER.y
        assert [np.count_nonzero(model.theta[1:]), right[train].sum(), right[test].sum()] == counts
        assert_allclose(C * 398 * model.objective, objective, rtol=1e-11)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("ratio", [0, 0.3, 1])
def test_a_weighted_elastic_net_agrees_with_scikit_learn(ratio, intercept):
    features, y = drawn(80, 8)
    weights, penalty = np.linspace(0.1, 3, 80), ElasticNet(0.05, ratio)
    peer = LogisticRegression(
        C=penalty.to_C(weights.sum()),
        l1_ratio=ratio,
        fit_intercept=intercept,
        solver="saga",
        tol=1e-12,
        max_iter=10_000,
        random_state=0,
    ).fit(features, y, sample_weight=weights)
    model = fit(features, y, penalty, weights, intercept=intercept)
    assert_allclose(model.theta[-8:], peer.coef_[0], rtol=1e-7, atol=0)
    assert_allclose(model.intercept, peer.intercept_[0], atol=1e-8)


def test_a_penalty_gives_separated_classes_a_fit():
    assert_allclose(fit([1, 2, 3, 4], [0, 0, 1, 1], L2(0.25)).theta, [-2.3957148746, 0.9582859498])


@pytest.mark.parametrize("strength", [1e-3, 1e-12, 1e-100])
def test_however_weak_it_is(strength):
    # The slope's equation is sigmoid(-w) = strength.
    assert_allclose(fit([-1, 1], [0, 1], L1(strength)).coef, np.log(1 / strength - 1))


@pytest.mark.parametrize("shift", [0, 100, 1.7e9])
def test_the_intercept_is_not_penalised(shift):
    assert_allclose(fit(X + shift, Y, L2(0.125)).coef, 0.5068472857)


@pytest.mark.parametrize("unit", [1e-100, 1e-6, 86400, 1e100])
def test_units_act_only_through_the_strength(unit):
    assert_allclose(fit(unit * X, Y, L2(0.125 * unit**2)).coef * unit, 0.5068472857)
    assert_allclose(fit(unit * X, Y, L1(0.1 * unit)).coef * unit, fit(X, Y, L1(0.1)).coef)


@pytest.mark.parametrize("outlier", [1e9, 1e30])
def test_an_outlier_on_its_own_side_only_adds_to_the_rows(outlier):
    assert_allclose(fit([*X, outlier], [*Y, 1], L2(1 / 9)).coef, 0.5068472857)


@pytest.mark.parametrize("penalty", [L1(1e-5), L2(1e-5), ElasticNet(1e-5)])
def test_hard_tables_reach_the_optimum(penalty):
    features, y = drawn(60, 4)
    groups = np.eye(4)[np.arange(60) % 4]
    repeats = np.column_stack([features, features[:, 0], features.sum(axis=1), groups, -groups])
    rare = drawn(10_000, 2)[0], np.arange(10_000) == 0
    for table in [(repeats, y), rare, drawn(20, 150), drawn(300, 120)]:
        assert_optimal(fit(*table, penalty), *table)


def test_raw_powers_reach_the_optimum_of_exact_arithmetic():
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, 30)
    powers, y = x[:, None] ** np.arange(1, 10), 2 * np.sin(x) > random.logistic(size=30)
    model = fit(powers, y, L2(1e-6))
    assert remaining_move(model, powers, y) < 1e-6


@pytest.mark.parametrize("penalty", [L2(1e-4), L1(1e-4), ElasticNet(1e-4)], ids=str)
@pytest.mark.parametrize("size", [1e5, 1e7, 1e9])
@pytest.mark.parametrize("kind", ["first class", "last class", "two groups", "zero or not"])
def test_classes_that_revenue_separates_have_an_optimum(kind, size, penalty):
    features, y = drawn(80, 2)
    revenue = size * np.random.default_rng(1).lognormal(size=80)
    large = revenue > np.quantile(revenue, 0.4)
    if kind == "zero or not":
        revenue *= large
    y = (
        y + 2 * large
        if kind == "two groups"
        else np.where(large, -1 if kind == "first class" else 2, y)
    )
    features = np.column_stack([features, revenue])
    assert remaining_move(fit(features, y, penalty), features, y) < 1e-6


@pytest.mark.parametrize("penalty", [L1(0.01), L2(0.01)])
def test_a_constant_column_gets_no_weight(penalty):
    model = fit(np.column_stack([[0.3, 0.1 + 0.2] * 4, X]), Y, penalty)
    assert model.coef[0] == 0
    assert_allclose(model.theta[::2], fit(X, Y, penalty).theta)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("ratio", [1, 0.25])
def test_the_zeroing_strength_is_the_least_that_leaves_no_weight(ratio, intercept):
    weights = 1 + np.arange(569) % 3
    top = zeroing_strength(CANCER.X, CANCER.y, weights, intercept, l1_ratio=ratio)
    penalties = [ElasticNet(top * share, ratio) for share in (1, 1 - 1e-6, 1, 1e9)]
    models = fit_path(CANCER.X, CANCER.y, penalties, weights, intercept=intercept)
    assert [np.count_nonzero(model.coef) for model in models] == [0, 1, 0, 0]


def test_l2_has_no_zeroing_strength():
    with pytest.raises(ValueError, match="never to zero"):
        zeroing_strength(X, Y, l1_ratio=0)


def test_a_path_in_any_order_gives_what_single_fits_give():
    features, y = drawn(200, 70)
    penalties = [L1(0.1), L2(1e-9), L1(0.01), None, ElasticNet(5), L1(1e-4), L2(0), L2(100)]
    for penalty, model in zip(penalties, fit_path(features, y, penalties), strict=True):
        assert model.penalty == penalty
        assert_allclose(model.theta, fit(features, y, penalty).theta, rtol=1e-7, atol=0)


def test_a_strength_of_zero_is_no_penalty():
    assert_array_equal(fit(X, Y, L1(0)).standard_errors, fit(X, Y).standard_errors)
    with pytest.raises(SeparationError):
        fit_path(X, X > 4, [L2(1), L2(0)])
    first, second = attempt_path(X, X > 4, [L2(0), L2(1)])
    assert isinstance(first, SeparationError)
    assert_allclose(second.theta, fit(X, X > 4, L2(1)).theta)


def test_a_penalised_fit_says_why_it_has_no_standard_errors():
    model = fit(np.column_stack([X, X % 2]), Y, L1(0.3))
    with pytest.raises(ValueError, match="pulls each weight towards zero"):
        _ = model.standard_errors
    assert "1 of 2 weights are not zero" in model.summary()
    assert "has no standard errors" in model.summary()


def test_values_beyond_floating_point_are_reported():
    with pytest.raises(ConvergenceError, match="huge or tiny values"):
        fit(1e200 * X, Y, L2(1))


@pytest.mark.parametrize("penalty", ["l2", 0.1, L2, [L2(1)]])
def test_what_is_not_a_penalty_is_refused(penalty):
    with pytest.raises(TypeError, match=r"such as L2\(0.01\)"):
        fit(X, Y, penalty)


def test_a_path_needs_a_list():
    with pytest.raises(TypeError, match="must be a list"):
        fit_path(X, Y, L1(0.1))


@pytest.mark.parametrize("kind", KINDS)
def test_proximal_newton_alone_solves_the_raw_features_in_a_few_steps(kind):
    objective = Objective(LogLoss(with_ones(CANCER.X), CANCER.y), KINDS[kind].from_C(0.5, 569))
    history = run(objective, proximal_newton(objective, np.zeros(31)), max_steps=15, tolerance=1e-9)
    assert history.status == "converged"
    assert_allclose(history.theta, KNOWN["optima"][f"raw_{kind}_free"]["theta"], rtol=1e-6, atol=0)
