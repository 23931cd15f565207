"""Many columns, dense or sparse: the optimum, in little memory, or a refusal at once."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from logitbook import (
    L1,
    L2,
    CollinearityError,
    ElasticNet,
    SeparationError,
    fit,
    fit_firth,
    fit_path,
)
from logitbook.evaluation import cross_validate
from logitbook.fitting import TooLargeError, check_separation
from tests.fitting.oracle import assert_stationary

PENALTIES = [L2(1e-3), L1(3e-4), ElasticNet(3e-4)]


def labels(X, rng, shares=(0.5, 0.5)):
    scores = X @ rng.normal(size=(X.shape[1], len(shares)))
    scores = 2 * (scores - scores.mean(axis=0)) / scores.std(axis=0) + np.log(shares)
    return (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)


def words(rows, columns, shares=(0.5, 0.5), length=30):
    rng = np.random.default_rng(0)
    chosen = (columns ** rng.random(rows * length)).astype(np.int32) - 1
    starts = np.arange(rows + 1, dtype=np.int32) * length
    X = sparse.csr_array((np.full(len(chosen), 0.3), chosen, starts), shape=(rows, columns))
    X.sum_duplicates()
    return X, labels(X, rng, shares)


def embeddings(rows, columns, shares=(0.5, 0.5)):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 20)) @ rng.normal(size=(20, columns)) / 10
    X += rng.normal(size=X.shape) / 10 + rng.normal(size=columns)
    return X, labels(X, rng, shares)


def peak_memory(call):
    tracemalloc.start()
    result = call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return result, peak


@pytest.mark.parametrize("shares", [(0.9, 0.1), (0.9, 0.09, 0.01)], ids=["two", "three"])
@pytest.mark.parametrize(
    "made",
    [(words, 8000, 5000), (embeddings, 1500, 150), (embeddings, 150, 1500)],
    ids=["text", "tall", "wide"],
)
def test_l2_agrees_with_scikit_learn(made, shares):
    X, y = made[0](*made[1:], shares)
    model = fit(X, y, L2.from_C(1, len(y)))
    peer = LogisticRegression(solver="newton-cg", tol=1e-10).fit(X, y)
    assert_allclose(model.predict_proba(X), peer.predict_proba(X), atol=1e-4)
    assert np.linalg.norm(model.coef - peer.coef_) < 1e-4 * np.linalg.norm(peer.coef_)


@pytest.mark.parametrize("penalty", PENALTIES, ids=str)
def test_text_needs_under_three_times_its_own_memory(penalty):
    X, y = words(10_000, 10_000, length=100)
    model, peak = peak_memory(lambda: fit(X, y, penalty))
    assert peak < 3 * (X.data.nbytes + X.indices.nbytes)
    assert_stationary(model, X, y)


@pytest.mark.parametrize("penalty", [L2(0.01), L1(0.02), ElasticNet(0.1, 0.02)], ids=str)
def test_wide_dense_columns_need_under_three_times_their_own_memory(penalty):
    X, y = embeddings(100, 10_000)
    model, peak = peak_memory(lambda: fit(X, y, penalty))
    assert peak < 3 * X.nbytes
    assert_stationary(model, X, y)


@pytest.mark.parametrize("dtype", [np.float32, np.uint8, bool])
def test_a_large_array_of_a_narrow_type_gives_the_answer_of_its_values(dtype):
    X, y = embeddings(1500, 150)
    X = (
        np.maximum(X - X.mean(axis=0), 0).astype(dtype)
        if dtype is bool
        else np.abs(5 * X).astype(dtype)
    )
    for penalty in L2(0.1), L1(0.02), None:
        found, expected = fit(X, y, penalty), fit(X.astype(float), y, penalty)
        assert_allclose(found.probability(X), expected.probability(X.astype(float)), atol=1e-5)


def test_l1_fits_rare_classes_whose_first_newton_step_is_huge():
    X, y = words(3000, 3000, (0.98, 0.015, 0.005))
    X = sparse.hstack([X, np.column_stack([y == 1, y == 2]) * (np.arange(3000) % 2)[:, None]])
    assert_stationary(fit(X, y, L1.from_C(1, 3000)), X.tocsr(), y)


@pytest.mark.parametrize("penalty", PENALTIES, ids=str)
def test_a_column_of_huge_values_beside_many_small_ones(penalty):
    X, y = words(2000, 4000)
    X = sparse.hstack([X, np.random.default_rng(0).lognormal(25 + y / 3)[:, None]], "csr")
    assert_stationary(fit(X, y, penalty), X, y)


def test_hashed_columns_give_the_fit_of_those_that_are_used():
    X, y = words(2000, 1000)
    hashed = sparse.csr_array((X.data, 64 * X.indices + 1, X.indptr), shape=(2000, 64_000))
    model, expected = fit(hashed, y, L2(1e-3)), np.zeros(64_000)
    expected[1::64] = fit(X, y, L2(1e-3)).coef
    assert_allclose(model.coef, expected, atol=1e-6)


def test_a_path_gives_each_penaltys_own_fit():
    X, y = words(3000, 3000)
    penalties = [L1(3e-3), L1(1e-3), L1(3e-4), L2(1e-2), L2(1e-3)]
    for model, penalty in zip(fit_path(X, y, penalties), penalties, strict=True):
        assert_allclose(model.objective, fit(X, y, penalty).objective, rtol=2e-10)


@pytest.mark.parametrize("shares", [(0.5, 0.5), (0.5, 0.3, 0.2)], ids=["two", "three"])
def test_text_without_a_penalty_is_found_to_be_separated_before_any_hessian(shares):
    X, y = words(3000, 2500, shares, length=10)

    def refusal():
        with pytest.raises(SeparationError, match="every row with x") as caught:
            fit(X, y)
        return caught.value

    error, peak = peak_memory(refusal)
    assert peak < 8 * 2500**2 / 2
    scores = X @ np.atleast_2d(error.direction)[:, 1:].T + error.direction[..., 0]
    scores = scores if len(shares) > 2 else np.c_[0 * scores, scores]
    margins = scores[np.arange(3000), y, None] - scores
    assert margins.min() == 0 < margins.max()


class TestRefusedAtOnce:
    X, y = sparse.eye_array(600_000, 400_000, format="csr"), np.arange(600_000) % 2

    def test_no_penalty_beyond_a_gram_matrix(self):
        stages = []
        for call in (
            lambda: fit(self.X, self.y),
            lambda: fit_path(self.X, self.y, [L2(1), None], progress=stages.append),
            lambda: check_separation(self.X, self.y),
        ):
            with pytest.raises(TooLargeError, match=r"(?s)7,680.0 GB.*400,001 × 400,001"):
                call()
        assert not stages

    def test_cross_validation_counts_it_as_a_failure(self):
        rows = np.arange(600_000)
        folds = [(rows[4:], rows[:4]), (rows[:-4], rows[-4:])]
        result = cross_validate(self.X, self.y, [None], folds)
        assert "no fit in 2 of 2 folds (TooLargeError)" in result.summary()

    def test_no_penalty_with_more_columns_than_rows(self):
        with pytest.raises(CollinearityError, match="500 rows cannot determine 400001"):
            fit(self.X[:500], self.y[:500])

    def test_too_many_columns_or_classes(self):
        with pytest.raises(TooLargeError, match="1,099,511,627,776 columns"):
            fit(sparse.csr_array((4, 2**40)), [0, 1, 0, 1], L2(1))
        with pytest.raises(TooLargeError, match="for each of 200,000 classes"):
            fit(self.X, np.arange(600_000) % 200_000, L2(1))

    def test_a_method_that_needs_a_dense_copy(self):
        with pytest.raises(TooLargeError, match="dense copies of X, which is 5,000,000 × 10,000"):
            fit_firth(sparse.csr_array((5_000_000, 10_000)), np.arange(5_000_000) % 2 == 0)


def test_an_almost_level_l1_objective_is_as_low_as_liblinears():
    # Rare words come in families, whose members differ in a few of their documents.
    rng, (X, y) = np.random.default_rng(0), words(1500, 600, (0.9, 0.1), length=8)
    copies = [X.multiply(rng.random(X.shape) < 0.9) for _ in range(3)]
    X, penalty = sparse.hstack([X, *copies], "csr"), L1.from_C(300, 1500)
    X.eliminate_zeros()
    stages, peer = (
        [],
        LogisticRegression(
            C=300, l1_ratio=1, solver="liblinear", tol=1e-5, fit_intercept=False, random_state=0
        ),
    )
    model = fit(X, y, penalty, intercept=False, progress=stages.append)
    weights = peer.fit(X, y).coef_[0]
    reached = np.logaddexp(0, (1 - 2 * y) * (X @ weights)).mean() + penalty.value(weights)
    assert model.objective <= reached * (1 + 1e-7)
    assert not any("retry" in stage for stage in stages)
