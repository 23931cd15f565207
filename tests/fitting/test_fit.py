"""fit on eight rows: recoded, rescaled, spoiled and misused."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

from logitbook import CollinearityError, ConvergenceError, fit

X, Y = np.arange(1.0, 9), np.array([0, 0, 1, 0, 1, 0, 1, 1])
THETA = np.array([-2.6733796209, 0.5940843602])
ERRORS = np.array([2.1207280331, 0.4322415796])
LOGLIK = -4.2247905374


@pytest.mark.parametrize(
    "labels", [(0, 1), (-1, 1), (1, 2), (False, True), ("no", "yes"), (0.25, 0.75)]
)
def test_any_coding_gives_the_same_fit_and_names_the_positive_class(labels):
    model = fit(X, [labels[k] for k in Y])
    assert_allclose([model.theta, model.standard_errors], [THETA, ERRORS], rtol=1e-9)
    assert model.summary().startswith(f"Positive class: {labels[1]}\n")
    assert model.predict([0, 9]).tolist() == model.classes.tolist() == list(labels)


def test_choosing_the_other_class_flips_the_signs_and_no_prediction():
    model, flipped = fit(X, Y), fit(X, Y, positive=0)
    assert_allclose(flipped.theta, -THETA)
    assert_allclose(flipped.predict_proba(X), model.predict_proba(X))
    assert_array_equal(flipped.predict(X), model.predict(X))


def test_a_long_numeric_label_is_named_in_full():
    assert fit(X, Y + 1234567.0).summary().startswith("Positive class: 1234568\n")


@pytest.mark.parametrize(
    ("shift", "unit"),
    [(1.7e9, 86400), (1.7e9, 1), (0, 1e-6), (0, 1e6), (100, -1), (0, 1e-300), (0, 1e300)],
)
def test_scale_and_offset_change_only_the_units(shift, unit):
    model = fit(shift + unit * X, Y)
    assert_allclose(model.loglik, LOGLIK, rtol=1e-10)
    assert_allclose(model.theta, [THETA[0] - THETA[1] * shift / unit, THETA[1] / unit])
    assert_allclose(model.standard_errors[1], ERRORS[1] / abs(unit))


@pytest.mark.parametrize("seed", range(10))
def test_row_order_and_each_columns_units_leave_the_probabilities_alone(seed):
    random = np.random.default_rng(seed)
    features, y = random.normal(size=(60, 4)), random.integers(0, 2, 60)
    moved = (features + random.normal(0, 1e3, 4)) * 10.0 ** random.integers(-9, 9, 4)
    order = random.permutation(60)
    expected = fit(features, y).predict_proba(features)
    assert_allclose(fit(moved[order], y[order]).predict_proba(moved), expected, rtol=1e-9)


@pytest.mark.parametrize("outlier", [1e3, 1e9, 1e30])
def test_an_outlier_on_its_own_side_changes_nothing(outlier):
    assert_allclose(fit([*X, outlier], [*Y, 1]).theta, THETA)


def test_an_outlier_on_the_wrong_side_flattens_the_fit():
    # The other rows have p = 1/2, so the slope's equation is 1e9 p(outlier) = sum x (y - 1/2) = 5.
    assert_allclose(fit([*X, 1e9], [*Y, 0]).coef, np.log(5e-9) / 1e9, rtol=1e-6)


def test_no_features_gives_the_log_odds_of_the_classes():
    assert_allclose(fit(np.empty((4, 0)), [0, 1, 1, 1]).theta, [np.log(3)])


def test_a_callers_own_constant_column_acts_as_the_intercept():
    model = fit(np.column_stack([X, np.full(8, 2)]), Y, intercept=False)
    assert model.intercept == 0
    assert_allclose(model.coef, [THETA[1], THETA[0] / 2])


def test_a_tiny_probability_of_either_class_keeps_its_digits():
    tiny = fit(X, Y).predict_proba([104.5, -95.5]).diagonal()
    assert_allclose(tiny, np.exp(-100 * THETA[1]), rtol=1e-7)


def test_the_summary_gives_wald_tests():
    line = fit(pd.Series(X, name="dose"), Y).summary().splitlines()[-1]
    assert line.split()[:5] == ["dose", "0.594084", "0.432242", "1.37", "0.169"]


def test_three_indicators_are_named_and_two_of_them_fit():
    groups = pd.get_dummies(pd.Series(list("aaaabbbbcccc")))
    y = [1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0]
    with pytest.raises(CollinearityError, match="c is a linear combination of") as caught:
        fit(groups, y)
    assert caught.value.columns == ("intercept", "a", "b", "c")
    assert_allclose(fit(groups[["b", "c"]], y).theta, np.log([1 / 3, 3, 9]))


@pytest.mark.parametrize(
    ("column", "message", "names"),
    [
        (np.full(8, 0.1), "x3 is 0.1 in every row", ("intercept", "x3")),
        (np.zeros(8), "x3 is 0 in every row", ("x3",)),
        (X, "combination of x1", ("x1", "x3")),
        (1.8 * X + 32, "Drop x3", ("intercept", "x1", "x3")),
        (1.7e9 + 0.1 * X, "Drop x3", ("intercept", "x1", "x3")),
    ],
)
def test_a_dependent_column_is_named_with_those_it_repeats(column, message, names):
    with pytest.raises(CollinearityError, match=message) as caught:
        fit(np.column_stack([X, X % 3, column]), Y)
    assert caught.value.columns == names


def test_nearly_dependent_columns_still_reach_the_optimum():
    nearly = fit(np.column_stack([X, X + 1e-7 * (X % 3)]), Y)
    assert_allclose(nearly.loglik, fit(np.column_stack([X, X % 3]), Y).loglik)


def test_more_columns_than_rows_are_refused():
    with pytest.raises(CollinearityError, match="8 rows cannot determine 11 coefficients"):
        fit(np.random.default_rng(0).normal(size=(8, 10)), Y)


@pytest.mark.parametrize("x", [1e-310 * X, 3e-309 * X / 2, 5e307 * (X - 4.5), [*X[:7], 1e200]])
def test_values_beyond_floating_point_are_reported(x):
    with pytest.raises(ConvergenceError, match="huge or tiny values"):
        fit(x, Y)


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ([*X[:7], np.nan], r"X\[7\] is NaN"),
        ([*X[:7], np.inf], r"X\[7\] is infinite"),
        (np.ma.masked_equal(X, 3), r"X\[2\] is masked"),
        (np.array(["2020-01-01"] * 7 + ["NaT"], "datetime64[D]"), "dates or times"),
        (list("abcdefgh"), "real numbers.*'a'"),
        (X + 1j, "complex"),
        ([10**400] * 8, "too large"),
        ([[1, 2], [3]], "rows of one length"),
        ([], "no rows"),
        (np.ones((8, 1, 1)), "a row per case"),
        (csr_array(1j * X[:, None]), "real numbers"),
    ],
)
def test_bad_features_are_refused_with_the_cause(x, message):
    with pytest.raises(ValueError, match=message):
        fit(x, Y)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (np.ones(8, int), "only one class, 1"),
        (X / 3, "8 classes .* looks like a measurement"),
        (Y[:7], r"shape \(8,\)"),
        (Y[:, None], r"its shape is \(8, 1\)"),
        ([[0], [0, 1]], "y must be flat"),
        ([*Y[:7], np.nan], r"y\[7\] is nan"),
        ([*Y[:7], None], r"y\[7\] is None"),
        (["yes"] * 7 + [np.nan], r"y\[7\] is nan"),
        (["yes", ""] * 4, r"y\[1\] is blank"),
        (pd.array([*(Y[:7] == 1), None], "boolean"), r"y\[7\] is <NA>"),
        (np.ma.masked_array(Y, X == 3), r"y\[2\] is masked"),
        (np.array([0, "yes"] * 4, object), "mixes types"),
    ],
)
def test_bad_labels_are_refused_with_the_cause(y, message):
    with pytest.raises(ValueError, match=message):
        fit(X, y)


@pytest.mark.parametrize("positive", ["1", 2, Y])
def test_positive_must_be_one_of_the_classes(positive):
    with pytest.raises(ValueError, match="y holds only 0 and 1"):
        fit(X, Y, positive=positive)


def test_prediction_refuses_columns_other_than_the_fitted_ones():
    frame = pd.DataFrame({"a": X, "b": X % 3, "c": -X})
    model = fit(frame[["a", "b"]], Y)
    for wrong in (["b", "a"], ["a", "c"]):
        with pytest.raises(ValueError, match="fitted columns in their order, a, b"):
            model.predict(frame[wrong])
    with pytest.raises(ValueError, match=r"shape \(rows, 2\)"):
        model.predict(X)


def test_names_are_checked_only_when_both_sides_have_them():
    named = pd.Series(X, name="dose")
    assert_array_equal(fit(X, Y).predict(named), fit(named, Y).predict(X))


def test_a_bare_number_is_one_row_of_one_feature():
    assert_allclose(fit(X, Y).probability(3), [1 / (1 + np.exp(-THETA @ [1, 3]))])
    with pytest.raises(ValueError, match=r"must have shape \(rows, 2\)"):
        fit(np.c_[X, (X - 4) ** 2], Y).probability(3)
