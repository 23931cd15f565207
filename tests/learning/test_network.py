"""Backpropagation, against finite differences and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neural_network import MLPClassifier

from logitbook import log_loss
from logitbook.features import with_ones
from logitbook.learning.network import backward, forward, random_start, train, trained
from logitbook.model import numerical_gradient
from logitbook.simulated import xor


@pytest.mark.parametrize(("n", "d", "units"), [(1, 2, 1), (7, 3, 2), (20, 4, 9)])
def test_both_gradients_equal_finite_differences(n, d, units):
    rng = np.random.default_rng(n)
    X, y = with_ones(rng.normal(size=(n, d - 1))), rng.integers(2, size=n)
    W, theta = random_start(d, units, seed=n)

    def loss(W, theta):
        return log_loss(forward(X, W.reshape(d, units), theta)[1], y).mean()

    for_W, for_theta = backward(X, y, W, theta)
    assert_allclose(
        for_W.ravel(), numerical_gradient(lambda w: loss(w, theta), W.ravel()), atol=1e-9
    )
    assert_allclose(for_theta, numerical_gradient(lambda t: loss(W, t), theta), atol=1e-9)


def test_training_takes_scikit_learns_steps():
    data, (W, theta) = xor(80), random_start(3, 4, seed=0)
    peer = MLPClassifier(
        [4], "logistic", solver="sgd", alpha=0, learning_rate_init=1, momentum=0, batch_size=80
    )
    peer.partial_fit(data.X, data.y, classes=[0, 1])
    peer.coefs_, peer.intercepts_ = [W[1:], theta[1:, None]], [W[0], theta[:1]]
    for _ in range(50):
        peer.partial_fit(data.X, data.y)
    W, theta = trained(with_ones(data.X), data.y, units=4, seed=0, steps=50)
    assert_allclose(W, np.vstack([peer.intercepts_[0], peer.coefs_[0]]), atol=1e-10)
    assert_allclose(theta, np.append(peer.intercepts_[1], peer.coefs_[1]), atol=1e-10)


def test_the_network_that_the_chapter_builds_by_hand_solves_xor():
    X, W = with_ones([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[-10, -30], [20, 20], [20, 20]])
    U, z = forward(X, W, np.array([-10, 20, -20]))
    assert_allclose(np.c_[U, z], [[0, 0, -10], [1, 0, 10], [1, 0, 10], [1, 1, -10]], atol=0.01)


@pytest.mark.parametrize(
    ("y", "W", "theta", "words"),
    [
        ([0, 1], np.ones((3, 2)), np.ones(3), "a row for each"),
        ([0, 1], np.ones((2, 2)), np.ones(2), "intercept"),
        ([[0], [1]], np.ones((2, 2)), np.ones(3), "shape"),
    ],
)
def test_a_wrong_shape_is_named(y, W, theta, words):
    with pytest.raises(ValueError, match=words):
        next(train(with_ones([0, 1]), y, W, theta, 1))


@pytest.mark.parametrize("step", [0, -1, np.nan])
def test_a_step_that_could_not_go_downhill_is_refused(step):
    with pytest.raises(ValueError, match="step must be"):
        next(train(with_ones([0, 1]), [0, 1], np.ones((2, 2)), np.ones(3), step))
