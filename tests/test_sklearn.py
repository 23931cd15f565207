"""The estimator, under scikit-learn's own checks and beside its own logistic regression."""

import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import parametrize_with_checks

from logitbook import L1, L2, ElasticNet, SeparationError
from logitbook.sklearn import LogitClassifier

X, Y = load_iris(return_X_y=True, as_frame=True)


@parametrize_with_checks([LogitClassifier(), LogitClassifier(0.01, l1_ratio=0.5)])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("y", [Y, Y == 1], ids=["three classes", "two"])
def test_attributes_have_scikit_learns_shapes_and_values(y, intercept):
    ours = LogitClassifier(1 / 150, fit_intercept=intercept).fit(X, y)
    peer = LogisticRegression(solver="newton-cholesky", tol=1e-12, fit_intercept=intercept)
    peer.fit(X, y)
    assert_allclose(ours.coef_, peer.coef_, rtol=1e-6, strict=True)
    assert_allclose(ours.intercept_, peer.intercept_, rtol=1e-6, strict=True)
    assert_allclose(ours.predict_log_proba(X), peer.predict_log_proba(X), atol=1e-6)


def test_a_grid_search_over_a_pipeline_rejects_a_crushing_penalty():
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), LogitClassifier())
    grid = {"logitclassifier__strength": [10, 0.003], "logitclassifier__l1_ratio": [0, 1]}
    search = GridSearchCV(pipeline, grid, cv=3, scoring="neg_log_loss", error_score="raise")
    best = search.fit(X, Y).best_estimator_[-1]
    assert best.strength == 0.003
    assert best.model_.terms == ("intercept", *X.columns)


@pytest.mark.parametrize(("ratio", "penalty"), [(0, L2(1)), (1, L1(1)), (0.5, ElasticNet(1, 0.5))])
def test_the_ratio_chooses_the_penalty(ratio, penalty):
    assert LogitClassifier(1, l1_ratio=ratio).fit(X, Y).model_.penalty == penalty


def test_without_a_penalty_separation_is_reported():
    with pytest.raises(SeparationError):
        LogitClassifier(0).fit(X, Y)


@pytest.mark.parametrize("settings", [{"strength": -1}, {"strength": np.nan}, {"l1_ratio": 2}])
def test_bad_settings_are_refused_by_name(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        LogitClassifier(**settings).fit(X, Y)


def test_the_default_penalty_is_c_1_and_fades_with_the_rows():
    rows, y, counts = [[0], [0], [1], [1]], [0, 1, 0, 1], [197_010, 990, 1940, 60]
    ours = LogitClassifier().fit(np.repeat(rows, counts, axis=0), np.repeat(y, counts))
    peer = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(rows, y, counts)
    assert_allclose(
        [ours.coef_, LogitClassifier().fit(rows, y, counts).coef_], [peer.coef_] * 2, rtol=1e-6
    )
    assert_allclose(np.exp(ours.coef_), 6.15, rtol=0.05)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_pipeline_of_words_agrees_with_scikit_learns_own(classes):
    modules = [np, np.linalg, np.ma][:classes]
    pairs = [(f.__doc__, m.__name__) for m in modules for f in vars(m).values() if callable(f)]
    texts, names = zip(*[pair for pair in pairs if isinstance(pair[0], str)], strict=True)
    ours = make_pipeline(TfidfVectorizer(), LogitClassifier()).fit(texts, names)
    peer = make_pipeline(TfidfVectorizer(), LogisticRegression(solver="newton-cg", tol=1e-10))
    assert_allclose(
        ours.predict_proba(texts), peer.fit(texts, names).predict_proba(texts), atol=1e-5
    )


def test_the_checks_include_sparse_input():
    assert get_tags(LogitClassifier()).input_tags.sparse


def test_a_dask_array_is_never_gathered(monkeypatch):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(90, 3)), rng.integers(3, size=90)
    lazy, expected = da.from_array(X, 40), LogitClassifier().fit(X, y).predict_proba(X)
    monkeypatch.delattr(da.Array, "__array__")
    assert_allclose(LogitClassifier().fit(lazy, y).predict_proba(lazy), expected, atol=1e-7)
