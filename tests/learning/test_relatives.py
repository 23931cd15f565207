"""Probit, LDA, naive Bayes and the SVM, against statsmodels and scikit-learn."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import special
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import hinge_loss
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import SVC

from logitbook.datasets import anes, austen, breast_cancer, penguins, two_clouds
from logitbook.features import Standardiser, with_ones
from logitbook.learning.generative import lda, naive_bayes
from logitbook.learning.margins import ProbitLoss, RoundedHinge, hinge, log_normal_cdf, probit, svm
from logitbook.learning.text import hashed, words
from logitbook.model import numerical_gradient


def sexes():
    return penguins(target="sex")


@pytest.mark.parametrize("load", [anes, sexes, two_clouds, breast_cancer])
def test_lda_is_scikit_learns(load):
    data = load()
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(data.X, data.y)
    assert_allclose(lda(with_ones(data.X), data.y), np.append(peer.intercept_, peer.coef_), 1e-5)


@pytest.mark.parametrize("beta", [0.1, 1])
def test_naive_bayes_is_scikit_learns_sparse_or_dense(beta):
    book = {name: column[1000:] for name, column in austen().items()}
    X, y = hashed(map(words, book["sentence"]), 500), book["novel"] == "Persuasion"
    counts = X.toarray()[:, 1:]
    log_odds = np.diff(MultinomialNB(alpha=beta).fit(counts, y).predict_log_proba(counts)).ravel()
    for stored in (X, X.toarray()):
        assert_allclose(X @ naive_bayes(stored, y, beta), log_odds, atol=1e-10)


@pytest.mark.parametrize("load", [anes, sexes, two_clouds])
def test_probit_and_its_derivatives_are_statsmodels(load):
    data = load()
    X, n = with_ones(Standardiser.of(data.X)(data.X)), len(data.y)
    peer, loss = sm.Probit(data.y, X), ProbitLoss(X, data.y)
    assert_allclose(probit(X, data.y, 1e-12), peer.fit(disp=False, tol=1e-12).params, atol=1e-6)
    theta = np.linspace(-0.5, 0.5, X.shape[1])
    assert loss.value(theta) == pytest.approx(-peer.loglike(theta) / n)
    assert_allclose(loss.gradient(theta), -peer.score(theta) / n)
    assert_allclose(loss.hessian(theta), -peer.hessian(theta) / n)


def test_the_normals_tails_keep_their_digits():
    z = np.array([-1e4, -100, -30.01, -29.99, -5, -1e-9, 0, 1, 8, 29])
    assert_allclose(log_normal_cdf(z), special.log_ndtr(z), rtol=1e-12)


@pytest.mark.parametrize("strength", [0.001, 0.03, 1])
@pytest.mark.parametrize("load", [anes, sexes, two_clouds, breast_cancer])
def test_the_svm_is_scikit_learns(load, strength):
    data = load()
    features = Standardiser.of(data.X)(data.X)
    peer = SVC(kernel="linear", C=1 / (strength * len(data.y)), tol=1e-8).fit(features, data.y)
    theta = svm(with_ones(features), data.y, strength)
    assert_allclose(theta[1:], peer.coef_[0], atol=1e-3)
    ours = hinge((2 * data.y - 1) * (with_ones(features) @ theta)).mean()
    assert ours == pytest.approx(hinge_loss(data.y, peer.decision_function(features)), abs=1e-4)


def test_the_rounded_hinge_has_the_slopes_that_nudges_measure():
    data = two_clouds()
    loss, theta = RoundedHinge(with_ones(data.X), data.y, 0.3), np.array([2, -0.3, -0.4])
    assert_allclose(loss.gradient(theta), numerical_gradient(loss.value, theta), atol=1e-7)
    row = numerical_gradient(lambda t: loss.gradient(t)[1], theta)
    assert_allclose(loss.hessian(theta)[1], row, atol=1e-6)
    assert np.linalg.eigvalsh(loss.hessian(theta)).max() < loss.max_curvature()


X, Y = with_ones([0, 1, 2, 3]), np.array([0, 1, 0, 1])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: lda(X[:, [1, 1]], Y), "with_ones"),
        (lambda: lda(X[:, [0, 1, 1]], Y), "no inverse"),
        (lambda: lda(X, 0 * Y), "both classes"),
        (lambda: naive_bayes(X * [1, -1], Y), "negative"),
        (lambda: naive_bayes(X, Y, beta=0), "beta"),
        (lambda: svm(X, Y, 0), "strength"),
        (lambda: svm(X, Y, 1, radius=0), "radius"),
        (lambda: probit(X, 2 * Y - 1, 1), "only 0 and 1"),
    ],
)
def test_a_mistake_is_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()
