"""What the engine asks of every likelihood and design, against the printed losses and calculus."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from scipy.special import expit, log_expit, log_softmax

from logitbook import L2, ElasticNet, LeastSquares, LogLoss, Objective
from logitbook.features import with_ones
from logitbook.model import ScoredObjective, SoftmaxLoss
from logitbook.model.designs import Dense
from logitbook.model.firth import Firth

RNG = np.random.default_rng(0)
X, Y = with_ones(RNG.normal(size=(30, 2))), RNG.integers(3, size=30)
LOSSES = {"binary": LogLoss(X, Y == 0), "multinomial": SoftmaxLoss(X, Y, RNG.random(30))}


@pytest.fixture(params=LOSSES)
def case(request):
    """A printed loss, the engine's form of it, and a point."""
    objective = ScoredObjective.of(loss := LOSSES[request.param])
    theta = np.random.default_rng(1).normal(size=getattr(loss, "shape", 3))
    return loss, objective, objective.at(theta)


def test_the_engine_has_the_printed_gradient_and_its_derivative(case):
    loss, objective, point = case
    theta = point.theta.ravel()
    assert_allclose(point.gradient.ravel(), loss.gradient(theta))
    assert_allclose(objective.exact_gradient(point), point.gradient)
    assert_allclose(objective.hessian(point), approx_fprime(theta, loss.gradient), atol=1e-7)


def test_the_losses_are_scipys_even_at_huge_scores():
    scores = np.outer([1, -2, 0.5], np.geomspace(1e-3, 1e4, 30) * (-1) ** np.arange(30))
    binary, many = (loss.likelihood for loss in LOSSES.values())
    loss, pulls = binary.loss_and_pulls(scores[0])
    assert_allclose(loss, -log_expit(binary.signs * scores[0]).mean())
    assert_allclose(30 * pulls, expit(-binary.signs * scores[0]), atol=1e-300)
    logs = log_softmax(scores, axis=0)[Y, range(30)]
    assert_allclose(many.loss_and_pulls(scores)[0], -many.weights @ logs)


def test_products_and_roots_are_those_of_the_hessian(case):
    _, objective, point = case
    likelihood, design, hessian = (
        objective.likelihood,
        objective.design,
        objective.hessian(point),
    )
    root = likelihood.hessian_root(design, point.scores)
    assert_allclose(root.T @ root, hessian, atol=1e-14)
    product = design.total(likelihood.curving(point.scores)(design.product(point.theta)))
    assert_allclose(product.ravel(), hessian @ point.theta.ravel())


def test_gathered_and_margin_root_agree_with_the_margins(case):
    _, objective, point = case
    likelihood, amounts = objective.likelihood, objective.pulls(point)
    margins = likelihood.margins(point.scores)
    assert_allclose(np.vdot(likelihood.gathered(amounts), point.scores), np.vdot(amounts, margins))
    root = likelihood.margin_root(objective.design, amounts)
    assert_allclose(np.linalg.norm(root @ point.theta.ravel()), np.linalg.norm(amounts * margins))


@pytest.mark.parametrize("size", [0.01, 1, 5])
def test_no_curvature_falls_by_more_than_the_largest_move_allows(case, size):
    _, objective, point = case
    after = point.scores + size * np.random.default_rng(2).normal(size=point.scores.shape)
    floor = objective.hessian(point) * np.exp(
        -objective.likelihood.largest_move(point.scores, after)
    )
    assert (
        np.linalg.eigvalsh(objective.design.hessian(objective.likelihood, after) - floor)[0]
        > -1e-15
    )


@pytest.mark.parametrize("penalty", [L2(0.3), ElasticNet(0.3), ElasticNet(0.3, 1)], ids=str)
def test_no_common_shift_is_cheaper_than_the_one_that_a_point_takes(penalty):
    printed = Objective(LOSSES["multinomial"], penalty)
    rng, objective = np.random.default_rng(3), ScoredObjective.of(printed)
    point = objective.at(theta := rng.normal(size=(3, 3)))
    assert_allclose(point.value, printed.value(point.theta.ravel()))
    assert_allclose(point.loss, printed.loss.value(theta.ravel()))
    for shift in rng.normal(0, 0.1, (50, 3)):
        assert printed.value((point.theta + shift).ravel()) > point.value


def test_only_log_losses_have_an_engines_form():
    with pytest.raises(TypeError, match="not LeastSquares"):
        ScoredObjective.of(LeastSquares(X, Y))


@pytest.mark.parametrize("rows", [30, 3000], ids=["by QR", "by Cholesky"])
def test_firths_derivatives_match_finite_differences_with_an_offset(rows):
    rng = np.random.default_rng(0)
    columns, u = rng.normal(size=(rows, 3)), rng.normal(size=2)
    likelihood = Firth(rng.choice([-1.0, 1], rows), rng.uniform(1, 2, rows) * 30 / rows, columns)
    objective = ScoredObjective(Dense(columns[:, 1:], columns[:, 0]), likelihood, np.zeros(2, bool))
    point = objective.at(u)
    whole, floor = (
        likelihood.exact_hessian(objective.design, point.scores, w) for w in (True, False)
    )
    assert_allclose(point.gradient, approx_fprime(u, lambda u: objective.at(u).value), atol=1e-5)
    assert_allclose(whole, approx_fprime(u, lambda u: objective.at(u).gradient), atol=1e-5)
    assert np.linalg.eigvalsh(whole - floor)[0] > 0
