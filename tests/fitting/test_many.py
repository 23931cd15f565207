"""Fits of many classes, against statsmodels, scikit-learn and the optimality conditions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, softmax
from sklearn.datasets import load_digits, load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from statsmodels.discrete.discrete_model import MNLogit

from logitbook import (
    L1,
    L2,
    CollinearityError,
    ElasticNet,
    SeparationError,
    datasets,
    fit,
    fit_firth,
    fit_path,
)
from logitbook.features import with_ones
from logitbook.fitting import fit_one_vs_rest, zeroing_strength

ANES = datasets.anes(target="PID")
PENGUINS = datasets.penguins(["bill_length_mm", "flipper_length_mm"])
IRIS = load_iris(return_X_y=True)
PENALTIES = [L2(0.02), L1(0.02), ElasticNet(0.02, 0.7)]


def simulated(classes=4, rows=120, columns=3, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, columns))
    noise = random.gumbel(size=(rows, classes))
    return X, (X @ random.normal(size=(columns, classes)) + noise).argmax(axis=1)


X, Y = simulated()


def assert_optimal(model, X, y, atol=1e-9):
    """The KKT conditions, with each column's slopes measured against its typical size."""
    errors = softmax(model.intercept + X @ model.coef.T, axis=1) - (y[:, None] == model.classes)
    penalty = model.penalty or L2(0)
    slopes = errors.T @ X / len(y) + penalty.l2 * model.coef
    excess = np.where(
        model.coef == 0,
        np.abs(slopes) - penalty.l1,
        np.abs(slopes + penalty.l1 * np.sign(model.coef)),
    )
    assert (excess <= atol * np.abs(X).mean(axis=0)).all()
    if model.has_intercept:
        assert_allclose(errors.mean(axis=0), 0, atol=atol)


@pytest.mark.parametrize("intercept", [True, False])
def test_party_identification_agrees_with_statsmodels(intercept):
    model = fit(ANES.X, ANES.y, intercept=intercept)
    peer = MNLogit(ANES.y, with_ones(ANES.X) if intercept else ANES.X).fit(disp=False)
    columns = len(model.terms)
    assert_allclose(model.theta[1:], peer.params.T, rtol=1e-8)
    assert_allclose(model.standard_errors[1:], peer.bse.T, rtol=1e-7)
    assert_allclose(model.covariance[columns:, columns:], peer.cov_params(), atol=1e-8)
    assert_allclose(model.predict_proba(ANES.X), peer.predict(), atol=1e-9)
    assert_allclose(model.loglik, peer.llf, rtol=1e-12)
    assert not np.any([model.theta[0], model.standard_errors[0]])


def test_party_identification_gives_statas_table():
    model = fit(ANES.X, ANES.y)
    strong_republican = [-12.105751, -0.14088069, 2.0700801, -0.00943265, 0.3219257, 0.10889408]
    errors = [1.059954821, 0.042138047, 0.1434089089, 0.0081338625, 0.0910979921, 0.025300888]
    assert_allclose([model.theta[6], model.standard_errors[6]], [strong_republican, errors], 1e-6)
    assert_allclose(model.loglik, -1461.922747312)


def test_penguin_species_by_name():
    species = np.array(PENGUINS.classes)[PENGUINS.y.astype(int)]
    model = fit(PENGUINS.X, species)
    assert (model.classes.tolist(), model.positive) == (["Adelie", "Chinstrap", "Gentoo"], None)
    assert_allclose(model.intercept, [0, -26.606062886686, -119.854567472651])
    assert_allclose(
        model.coef[1:], [[1.34748865192, -0.16966044548], [0.48190692362, 0.4826285787]]
    )
    assert_allclose(model.standard_errors[2], [23.468996815, 0.2134300237, 0.1188687179], 1e-6)
    assert model.predict([[38, 190], [50, 195], [48, 220]]).tolist() == model.classes.tolist()


def test_without_features_the_intercepts_are_the_log_odds_of_the_counts():
    model = fit(np.empty((3, 0)), list("abc"), sample_weight=[2, 4, 8])
    assert_allclose(model.intercept, np.log([1, 2, 4]))
    assert_allclose(model.standard_errors[1:, 0] ** 2, [1 / 2 + 1 / 4, 1 / 2 + 1 / 8])


@pytest.mark.parametrize("penalty", [None, *PENALTIES], ids=str)
class TestEveryPenalty:
    @pytest.mark.parametrize("intercept", [True, False])
    @pytest.mark.parametrize("classes", [3, 4])
    def test_the_fit_is_optimal(self, penalty, classes, intercept):
        X, y = simulated(classes)
        assert_optimal(fit(X + 2, y, penalty, intercept=intercept), X + 2, y)

    def test_weights_are_repeated_rows(self, penalty):
        counts = np.arange(len(Y)) % 4
        weighted = fit(X, Y, penalty, counts)
        repeated = fit(X.repeat(counts, axis=0), Y.repeat(counts), penalty)
        assert_allclose(weighted.theta, repeated.theta, atol=1e-7)
        assert_allclose([weighted.rows, weighted.loglik], [repeated.rows, repeated.loglik])
        if penalty is None:
            assert_allclose(weighted.covariance, repeated.covariance, atol=1e-8)

    def test_the_classes_order_changes_no_probability(self, penalty):
        reversed_ = fit(X, -Y, penalty).predict_proba(X)[:, ::-1]
        assert_allclose(reversed_, fit(X, Y, penalty).predict_proba(X), atol=1e-7)

    def test_an_offset_changes_no_weight(self, penalty):
        whole = np.round(10 * X)
        assert_allclose(fit(whole + 1.7e9, Y, penalty).coef, fit(whole, Y, penalty).coef, atol=1e-8)

    @pytest.mark.parametrize("unit", [1e-9, 1e9])
    def test_extreme_units_are_fitted(self, penalty, unit):
        scaled = X * [unit, 1, 1]
        assert_optimal(fit(scaled, Y, penalty), scaled, Y)

    def test_a_huge_outlier_on_its_own_side_only_adds_a_row(self, penalty):
        model, far = fit(X, Y, penalty), [[1e9, 0, 0]]
        weaker = penalty and type(penalty)(**vars(penalty) | {"strength": 0.02 * 120 / 121})
        spoiled = fit(np.vstack([X, far]), np.append(Y, model.predict(far)), weaker)
        assert_allclose(spoiled.predict_proba(X), model.predict_proba(X), atol=1e-6)

    def test_a_class_of_one_row_in_3000(self, penalty):
        X, y = simulated(3, rows=3000)
        y[0] = 3
        assert_optimal(fit(X, y, penalty), X, y)


def test_raw_digits_agree_with_scikit_learn():
    X, y = load_digits(return_X_y=True)
    model = fit(X, y, L2.from_C(1, len(y)))
    peer = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X, y)
    assert_allclose(model.coef, peer.coef_, atol=1e-7)
    assert_allclose(model.intercept, peer.intercept_, atol=1e-6)


@pytest.mark.parametrize("ratio", [0.5, 1])
def test_sparse_fits_agree_with_scikit_learn_in_their_zeros_too(ratio):
    X, y = simulated(3, columns=6)
    model = fit(X, y, ElasticNet.from_C(0.2, len(y), l1_ratio=ratio))
    peer = LogisticRegression(
        C=0.2, l1_ratio=ratio, solver="saga", tol=1e-11, max_iter=10_000, random_state=0
    ).fit(X, y)
    assert_allclose(model.coef, peer.coef_, rtol=1e-6)
    assert_allclose(model.intercept, peer.intercept_, atol=1e-7)


@pytest.mark.parametrize("penalty", PENALTIES, ids=str)
def test_more_columns_than_rows_with_repeats_and_a_constant(penalty):
    X, y = simulated(rows=30, columns=60)
    X = np.column_stack([X, X[:, :5], np.full(30, 0.1)])
    model = fit(X, y, penalty)
    assert_optimal(model, X, y)
    assert not model.coef[:, -1].any()


@pytest.mark.parametrize("kind", [L1, L2, ElasticNet])
def test_a_faint_penalty_fits_a_separated_class(kind):
    model = fit(*IRIS, kind(1e-9))
    assert_optimal(model, *IRIS, atol=1e-13)
    # The other two species overlap, and keep the fit that they would have alone.
    assert_allclose(model.coef[2] - model.coef[1], fit(IRIS[0][50:], IRIS[1][50:]).coef, 1e-4)


@pytest.mark.parametrize("seed", [66, 108, 114, 115])
def test_l1_is_level_along_levels_that_lack_a_class_and_still_has_a_fit(seed):
    rng, rows = np.random.default_rng(seed), np.arange(300)
    levels = rng.geometric(0.3, 300) % 10
    y = 1 * (rng.logistic(size=300) < levels % 3 - 1)
    y[((rows > 290) & (levels < 2)) | (rows == 299)] = 2
    X = np.column_stack([10.0 * rows, np.eye(10)[levels, 1:]])
    assert_optimal(fit(X, y, L1(1e-5)), X, y)


@pytest.mark.parametrize("seed", [176, 187, 219, 227])
def test_a_weight_whose_true_value_is_below_rounding_does_not_prevent_a_proof(seed):
    amounts = 1e3 * np.random.default_rng(seed).lognormal(size=(40, 2))
    X = np.column_stack([amounts, np.eye(20)[np.arange(40) % 20, 1:]])
    y = np.digitize(X[:, 0], np.quantile(X[:, 0], [0.3, 0.6]))
    assert_optimal(fit(X, y, L2(1e-7)), X, y)


@pytest.mark.parametrize("kind", [L1, L2, ElasticNet])
def test_a_path_gives_each_fit(kind):
    penalties = [kind(strength) for strength in (1, 0.1, 0.003, 0, 0.03)]
    for penalty, model in zip(penalties, fit_path(X, Y, penalties), strict=True):
        assert_allclose(model.theta, fit(X, Y, penalty).theta, atol=1e-6)


def test_the_zeroing_strength_is_where_the_first_weight_appears():
    strength = zeroing_strength(X, Y)
    assert not fit(X, Y, L1(1.0001 * strength)).coef.any()
    assert np.count_nonzero(fit(X, Y, L1(0.999 * strength)).coef) == 1


def test_a_class_of_weight_zero_is_left_out():
    model = fit(X, Y, sample_weight=Y % 2)
    assert (model.classes.tolist(), model.positive) == ([1, 3], 3)
    assert_allclose(model.theta, fit(X[Y % 2 == 1], Y[Y % 2 == 1]).theta)


def test_what_has_no_meaning_for_many_classes_is_refused():
    with pytest.raises(ValueError, match="positive chooses between two classes, but y has 4"):
        fit(X, Y, positive=1)
    with pytest.raises(ValueError, match="this method takes two"):
        fit_firth(X, Y)
    with pytest.raises(ValueError, match=r"120 classes .* an identifier"):
        fit(X, np.arange(120), L2(1))
    with pytest.raises(CollinearityError, match="x4 is a linear combination of x1, x2"):
        fit(np.column_stack([X, X[:, 0] + X[:, 1]]), Y)
    with pytest.raises(ValueError, match="no standard errors"):
        _ = fit(X, Y, L2(1)).standard_errors


def test_one_vs_rest_agrees_with_scikit_learn():
    weighted = fit_one_vs_rest(X, Y, L2(1 / 120), sample_weight=np.full(120, 3))
    peer = OneVsRestClassifier(LogisticRegression(solver="newton-cholesky", tol=1e-12)).fit(X, Y)
    assert_allclose(weighted.intercept + X @ weighted.coef.T, peer.decision_function(X), 1e-6)
    assert_allclose(weighted.separate_proba(X), expit(peer.decision_function(X)))
    assert_allclose(weighted.predict_proba(X), peer.predict_proba(X))
    assert_array_equal(weighted.predict(X), peer.predict(X))


def test_one_vs_rest_names_the_class_that_has_no_fit():
    with pytest.raises(SeparationError, match=r"Fitting 0 against the rest.*\(y is 0\) = True"):
        fit_one_vs_rest(*IRIS)
