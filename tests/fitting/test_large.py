"""The inputs that commonly go wrong, at 200,000 rows of a read-only, memory-mapped X."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from statsmodels.discrete.discrete_model import Logit

from logitbook import (
    L1,
    L2,
    CollinearityError,
    ConvergenceError,
    ElasticNet,
    SeparationError,
    fit,
    fit_firth,
    fit_path,
)
from logitbook.features import with_ones
from logitbook.fitting import OneClassError
from logitbook.fitting.hessian_methods import MAX_STRIDE

ROWS = 200_000
# Repeating every row leaves the mean loss, and so the fit, as it was.
COPIES = ROWS // 8
X, Y = np.tile(np.arange(1.0, 9), COPIES), np.tile([0, 0, 1, 0, 1, 0, 1, 1], COPIES)
THETA, ERRORS = np.array([-2.6733796209, 0.5940843602]), np.array([2.1207280331, 0.4322415796])
LOGLIK, RIDGE_SLOPE = -4.2247905374, 0.5068472857
PENALTIES = [None, L2(1e-5), L1(1e-5), ElasticNet(0.01)]


@pytest.fixture
def mapped(tmp_path_factory):
    def mapped(values):
        file = tmp_path_factory.mktemp("large") / "X.npy"
        np.save(file, values)
        return np.load(file, mmap_mode="r")

    return mapped


def drawn(columns=5):
    random = np.random.default_rng(0)
    features = random.normal(size=(ROWS, columns))
    return features, features[:, :3].sum(axis=1) > random.logistic(size=ROWS)


def assert_optimal(model, features, y, weights=1.0):
    """The Karush-Kuhn-Tucker conditions, to a millionth of the rows' pull on each column."""
    signs, shares = 2 * y - 1, np.broadcast_to(weights, len(y))
    residuals = -signs * expit(-signs * model.scores(features)) * shares / shares.sum()
    penalty = model.penalty or L2(0)
    slopes = residuals @ features + penalty.l2 * model.coef
    allowed, used = 1e-6 * np.abs(residuals) @ np.abs(features), model.coef != 0
    assert not model.has_intercept or abs(residuals.sum()) <= 1e-6 * np.abs(residuals).sum()
    assert (np.abs(slopes + penalty.l1 * np.sign(model.coef)) <= allowed)[used].all()
    assert (np.abs(slopes) <= penalty.l1 + allowed)[~used].all()


class TestInChunks:
    @pytest.mark.parametrize("labels", [(0, 1), (-1, 1), (1, 2), (False, True), ("否", "是")])
    def test_any_coding_gives_the_same_fit(self, labels, mapped):
        model = fit(mapped(X), np.array(labels)[Y], positive=labels[1])
        assert model.positive == labels[1]
        assert_allclose(model.theta, THETA, rtol=1e-8)
        assert_allclose(model.standard_errors * np.sqrt(COPIES), ERRORS, rtol=1e-8)

    @pytest.mark.parametrize(
        ("shift", "unit"), [(1.7e9, 86400), (1.7e9, 1), (0, 1e-6), (0, 1e6), (100, 1)]
    )
    def test_scale_and_offset_change_only_the_units(self, shift, unit, mapped):
        x = mapped(shift + unit * X)
        assert_allclose(fit(x, Y).loglik / COPIES, LOGLIK, rtol=1e-10)
        assert_allclose(fit(x, Y, L2(0.125 * unit**2)).coef * unit, RIDGE_SLOPE, rtol=1e-6)

    def test_a_penalty_gives_separated_classes_a_fit(self, mapped):
        x = np.tile([1.0, 2, 3, 4], ROWS // 4)
        model = fit(mapped(x), x > 2, L2(0.25))
        assert_allclose(model.theta, [-2.3957148746, 0.9582859498], rtol=1e-6)

    @pytest.mark.parametrize("penalty", PENALTIES[:2], ids=str)
    @pytest.mark.parametrize("own_side", [True, False])
    @pytest.mark.parametrize("row", [0, 1], ids=["in the sample", "outside it"])
    def test_one_outlier_of_a_billion(self, row, own_side, penalty, mapped):
        features, y = drawn(3)
        features[row, 0], y[row] = 1e9, own_side
        assert_optimal(fit(mapped(features), y, penalty), features, y)

    @pytest.mark.parametrize("penalty", PENALTIES[:3], ids=str)
    @pytest.mark.parametrize("kind", ["rare class", "rare column", "sorted", "periodic"])
    def test_a_misleading_sample_only_costs_time(self, kind, penalty, mapped):
        (features, y), rows = drawn(), np.arange(ROWS)
        if kind == "rare class":
            y = rows % 10_000 == 1
        elif kind == "rare column":
            features[:, 4] = (rows > 0) & (rows < 20)
        elif kind == "sorted":
            features, y = features[np.argsort(y)], np.sort(y)
        else:
            y[::MAX_STRIDE] ^= True
        assert_optimal(fit(mapped(features), y, penalty), features, y)

    @pytest.mark.parametrize("value", [0.1, [0.3, 0.1 + 0.2]])
    @pytest.mark.parametrize("penalty", [L1(0.01), L2(0.01)], ids=str)
    def test_a_constant_column_gets_no_weight(self, penalty, value, mapped):
        model = fit(mapped(np.column_stack([np.resize(value, ROWS), X])), Y, penalty)
        assert model.coef[0] == 0
        assert_allclose(model.theta[::2], fit(X, Y, penalty).theta, rtol=1e-6)

    @pytest.mark.parametrize("intercept", [True, False])
    def test_a_weighted_path_in_column_order(self, intercept, mapped):
        (features, y), weights = drawn(), 1 + np.arange(ROWS) % 3
        table = mapped(np.asfortranarray(features + 1))
        for model in fit_path(table, y, [L1(5), *PENALTIES], weights, intercept=intercept):
            assert_optimal(model, table, y, weights)

    def test_it_agrees_with_statsmodels(self, mapped):
        features, y = drawn()
        model, peer = fit(mapped(features), y), Logit(y, with_ones(features)).fit(disp=False)
        assert_allclose(model.theta, peer.params, atol=1e-8)
        assert_allclose(model.covariance, peer.cov_params(), rtol=1e-5)
        assert_allclose(model.loglik, peer.llf, rtol=1e-12)

    @pytest.mark.parametrize("penalty", PENALTIES[:3], ids=str)
    def test_it_needs_under_a_tenth_of_the_memory_of_x(self, penalty, mapped):
        features, y = drawn(50)
        table = mapped(features)
        tracemalloc.start()
        model = fit(table, y, penalty)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < features.nbytes / 10
        assert_optimal(model, features, y)


@pytest.mark.parametrize("penalty", PENALTIES[:3], ids=str)
@pytest.mark.parametrize("kind", ["own side", "wrong side", "rare column", "timestamps"])
def test_awkward_rows_are_fitted_without_a_copy_of_x(kind, penalty, mapped):
    features, y = drawn(20)
    if kind == "rare column":
        features[:, 4] = np.isin(np.arange(ROWS), range(1, 20))
    elif kind == "timestamps":
        features[:, 0] += 1.7e9
    else:
        features[1, 0], y[1] = 1e9, kind == "own side"
    table = mapped(features)
    tracemalloc.start()
    fit(table, y, penalty)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < features.nbytes / 2


def test_complete_separation_is_reported(mapped):
    with pytest.raises(SeparationError, match="x1 >= 5 has y = True") as caught:
        fit(mapped(X), X > 4)
    assert caught.value.kind == "complete"


def test_quasi_separation_is_reported_and_firth_has_a_fit(mapped):
    x, y = np.tile([0.0, 0, 0, 0, 1, 1, 1, 1], COPIES), np.tile([0, 0, 0, 1, 1, 1, 1, 1], COPIES)
    with pytest.raises(SeparationError, match="every row with x1 = 1 has y = 1"):
        fit(mapped(x), y)
    # For one indicator, Firth's fit adds a half to each cell of the table.
    log_odds = np.log([(COPIES + 0.5) / (3 * COPIES + 0.5), (4 * COPIES + 0.5) / 0.5])
    assert_allclose(fit_firth(mapped(x), y).theta.cumsum(), log_odds, rtol=1e-6)


def test_one_separated_row_outside_the_sample_is_found(mapped):
    alone = np.arange(ROWS) == 1
    with pytest.raises(SeparationError) as caught:
        fit(mapped(np.column_stack([X, alone])), Y)
    assert_array_equal(caught.value.rows, alone)


def test_three_indicators_are_named_and_two_of_them_fit(mapped):
    groups = np.tile(np.repeat(np.eye(3), 4, axis=0), (ROWS // 12 + 1, 1))
    y = np.resize([1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0], len(groups))
    with pytest.raises(CollinearityError) as caught:
        fit(mapped(groups), y)
    assert caught.value.columns == ("intercept", "x1", "x2", "x3")
    assert_allclose(fit(mapped(groups[:, 1:]), y).theta, np.log([1 / 3, 3, 9]))


@pytest.mark.parametrize("value", [0.1, [0.3, 0.1 + 0.2]])
def test_a_constant_column_is_named(value, mapped):
    with pytest.raises(CollinearityError, match="in every row"):
        fit(mapped(np.column_stack([X, np.resize(value, ROWS)])), Y)


def test_bad_input_is_refused_with_the_cause(mapped):
    with pytest.raises(OneClassError, match="only one class, 1"):
        fit(mapped(X), np.ones(ROWS, int))
    with pytest.raises(ValueError, match="one label per row"):
        fit(mapped(X), Y[:, None])
    with pytest.raises(ConvergenceError, match="huge or tiny values"):
        fit(mapped(1e200 * X), Y, L2(1))
    for value, name in [(np.nan, "NaN"), (-np.inf, "infinite")]:
        table = mapped(np.column_stack([X, np.append(X[1:], value)]))
        for view in (table, table[:, 1]):
            with pytest.raises(ValueError, match=rf"X\[199999.*\] is {name}"):
                fit(view, Y)
