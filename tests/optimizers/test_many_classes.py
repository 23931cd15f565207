"""The optimizers on the softmax loss, and the one that is made for it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from statsmodels.discrete.discrete_model import MNLogit

from logitbook import L1, L2, LogLoss, Objective, datasets, fit, optimizers
from logitbook.features import with_ones
from logitbook.model import Restricted, SoftmaxLoss, softmax
from logitbook.optimizers import conjugate_gradient, newton_cg, run

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(40, 2))
Y = (X @ RANDOM.normal(size=(2, 3)) + RANDOM.gumbel(size=(40, 3))).argmax(axis=1)
LOSS = SoftmaxLoss(with_ones(X), Y)
STEP, EVERY_ROW = 1 / (LOSS.max_curvature() + 0.1), [np.arange(40)] * 1000
SMOOTH = {
    "descent": lambda loss, start: optimizers.gradient_descent(loss, start, STEP),
    "sgd": lambda loss, start: optimizers.sgd(loss, start, STEP, EVERY_ROW),
    "lbfgs": optimizers.lbfgs,
    "newton_cg": newton_cg,
}
KINKED = {
    "proximal gradient": lambda loss, start: optimizers.proximal_gradient(loss, start, STEP),
    "fista": lambda loss, start: optimizers.fista(loss, start, STEP),
    "proximal newton": optimizers.proximal_newton,
}


@pytest.mark.parametrize("name", SMOOTH | KINKED)
def test_each_optimizer_reaches_scikit_learns_fit(name):
    objective = Objective(LOSS, (L1 if name in KINKED else L2)(0.05))
    history = run(objective, (SMOOTH | KINKED)[name](objective, np.ones(9)), tolerance=1e-8)
    peer = LogisticRegression(
        C=0.5,
        l1_ratio=float(name in KINKED),
        solver="saga",
        tol=1e-10,
        max_iter=5000,
        random_state=0,
    ).fit(X, Y)
    assert history.status == "converged"
    assert_allclose(history.theta.reshape(3, 3)[:, 1:], peer.coef_, atol=1e-6)
    assert_allclose(softmax(LOSS.scores(history.theta)), peer.predict_proba(X), atol=1e-6)


@pytest.mark.parametrize("method", [optimizers.newton, optimizers.undamped_newton])
def test_newton_needs_only_the_flat_directions_held(method):
    plain, held = LOSS.with_reference(), Restricted(LOSS, np.arange(9) > 0)
    theta = run(plain, method(plain, np.zeros(6)), max_steps=10, tolerance=1e-10).theta
    peer = MNLogit(Y, with_ones(X)).fit(disp=False)
    assert_allclose(theta, peer.params.T.ravel())
    objective = Objective(held, L2(0.05))
    theta = run(objective, method(objective, np.zeros(8)), max_steps=10, tolerance=1e-10).theta
    peer = LogisticRegression(C=0.5, solver="newton-cg", tol=1e-12).fit(X, Y)
    assert_allclose(theta[objective.penalised], peer.coef_.ravel(), rtol=1e-6)


def test_two_class_softmax_is_the_binary_fit():
    data = datasets.orings()
    loss, model = SoftmaxLoss(with_ones(data.X), data.y).with_reference(), fit(data.X, data.y)
    theta = run(loss, optimizers.undamped_newton(loss, np.zeros(2)), tolerance=1e-11).theta
    assert_allclose(theta, model.theta)
    assert_allclose(np.linalg.inv(loss.rows * loss.hessian(theta)), model.covariance, rtol=1e-6)


def test_conjugate_gradients_solve_a_system():
    matrix = np.array([[4.0, 1], [1, 3]])
    solution = conjugate_gradient(matrix.dot, np.array([1.0, 2]), lambda v: v / [4, 3], 1e-12)
    assert_allclose(solution, [1 / 11, 7 / 11])


def test_newton_cg_takes_few_steps_in_any_units():
    objective = Objective(SoftmaxLoss(with_ones(X * [1e4, 1] + [0, 50]), Y), L2(1e-3))
    assert run(objective, newton_cg(objective, np.zeros(9)), max_steps=12).status == "converged"


def test_newton_cg_refuses_what_it_cannot_solve():
    with pytest.raises(TypeError, match="needs a SoftmaxLoss"):
        next(newton_cg(Objective(LogLoss(X, Y == 0), L2(1)), np.zeros(2)))
    with pytest.raises(ValueError, match="kink"):
        list(newton_cg(Objective(LOSS, L1(1)), np.zeros(9)))
