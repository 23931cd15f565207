"""Certificates refuse what is not the optimum, whatever the solver claims."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

from logitbook import L1, L2, ElasticNet, LogLoss, Objective, datasets
from logitbook.features import with_ones
from logitbook.fitting.certificates import duality_gap, is_near, proves_overlap
from logitbook.fitting.descent import descend
from logitbook.fitting.firth import firth_likelihood
from logitbook.fitting.methods import careful_method, quick_methods
from logitbook.fitting.problem import Problem
from logitbook.model import ScoredObjective, SoftmaxLoss
from tests.fitting.oracle import separable_rows


def drawn(rows, classes, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 3))
    return X, (X @ rng.normal(size=(3, classes)) + rng.gumbel(size=(rows, classes))).argmax(axis=1)


@pytest.mark.parametrize(
    ("rows", "classes", "penalty"),
    [
        (*size, penalty)
        for size in [(80, 2), (80, 3), (60_000, 2)]
        for penalty in [None, L1(0.01), L2(0.01), ElasticNet(0.01)]
    ]
    + [(80, 2, "Firth"), (40_000, 2, "Firth")],
    ids=str,
)
def test_every_method_proves_the_optimum_and_disbelieves_a_solver_that_stalls(
    rows, classes, penalty
):
    problem = Problem.of(*drawn(rows, classes), many=True)
    objective = problem.objective(None if penalty == "Firth" else penalty)
    dense = replace(objective, design=objective.design.dense())
    if penalty == "Firth":
        objective = dense = replace(dense, likelihood=firth_likelihood(problem, dense.design.X))
    pairs = [(objective, method) for method in quick_methods(objective, 0.0) if method.proves]
    for each, method in [*pairs, (dense, careful_method(dense))]:
        optimum = descend(each, problem.intercept_only, method).optimum
        assert optimum
        stalled = method._replace(solve=lambda point, solve=method.solve: 0 * solve(point), tries=2)
        for start in (problem.intercept_only, optimum.theta * (1 + 1e-4)):
            assert not descend(each, start, stalled).optimum


@pytest.mark.parametrize("penalty", [L1(1e-3), L2(1e-3)], ids=str)
def test_ordinary_data_need_only_the_first_method(penalty):
    data = datasets.breast_cancer()
    problem = Problem.of(data.X, data.y)
    objective = problem.objective(penalty)
    assert descend(objective, problem.intercept_only, next(quick_methods(objective, 0.0))).optimum


def test_nearness_never_passes_a_step_beyond_its_reach():
    rng, passed = np.random.default_rng(0), 0
    for _ in range(500):
        X = rng.normal(size=(6, 3)) * 10.0 ** rng.integers(-3, 4, 3)
        hessian = (X.T * rng.random(6) ** 4) @ X
        slope = rng.normal(size=3) @ hessian * 10 ** rng.uniform(-12, -6)
        objective = ScoredObjective.of(LogLoss(X, np.ones(6)))
        if is_near(objective, objective.at(np.zeros(3))._replace(gradient=slope), hessian):
            passed += 1
            assert np.abs(X @ np.linalg.solve(hessian, slope)).max() <= 1e-6
    assert 50 < passed < 450


@pytest.mark.parametrize(
    "hessian",
    [np.ones((2, 2)), np.diag([1, 0.0]), [[1, np.nan], [np.nan, 1]], np.diag([np.inf, 1])],
)
def test_a_slope_of_zero_proves_nothing_without_curvature(hessian):
    objective = ScoredObjective.of(LogLoss(np.tile(np.eye(2), (2, 1)), [0, 0, 1, 1]))
    point = objective.at(np.zeros(2))
    assert is_near(objective, point, np.eye(2))
    with np.errstate(all="ignore"):
        assert not is_near(objective, point, np.array(hessian))


@pytest.mark.parametrize("intercept", [True, False])
def test_the_duality_gap_is_a_ceiling_on_what_is_left_to_gain(intercept):
    X, y = drawn(80, 3)
    printed = Objective(SoftmaxLoss(with_ones(X), y), L2(0.05), intercept=intercept)
    objective, rng = ScoredObjective.of(printed), np.random.default_rng(0)
    best = minimize(printed.value, np.zeros(12), jac=printed.gradient, tol=1e-12)
    for size in (1e-2, 1e-3, 1e-4):
        theta = best.x + rng.normal(0, size, 12) * printed.penalised
        # Bring the intercepts to their best, so that the certificate applies.
        for _ in range(5 * intercept):
            block = printed.hessian(theta)[4::4, 4::4]
            theta[4::4] -= np.linalg.solve(block, printed.gradient(theta)[4::4])
        point = objective.at(theta.reshape(3, 4))
        assert (
            0
            < point.value - best.fun
            < duality_gap(objective, point)
            < 10 * (point.value - best.fun)
        )


def test_overlap_is_proved_only_where_a_linear_programme_finds_no_separation():
    rng, proved = np.random.default_rng(0), 0
    for _ in range(100):
        X, y = with_ones(rng.integers(3, size=(8, 2))), rng.random(8) < 0.5
        objective = ScoredObjective.of(LogLoss(X, y))
        end = descend(objective, np.zeros(3), careful_method(objective)._replace(steps=30))
        if proves_overlap(objective, objective.pulls(objective.at(end.theta))):
            proved += 1
            assert not separable_rows(X * (2 * y - 1)[:, None]).any()
    assert 20 < proved < 80


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("penalty", [L1(0.02), L2(0.05), ElasticNet(0.05)], ids=str)
def test_the_duality_gap_is_never_below_the_true_one(penalty, classes):
    problem, rng = Problem.of(*drawn(80, classes), many=True), np.random.default_rng(0)
    objective = problem.objective(penalty)
    best = descend(objective, problem.intercept_only, careful_method(objective)).optimum
    assert duality_gap(objective, best) < 1e-12
    for size in np.repeat([1e-2, 1e-3, 1e-4, 1e-5], 10):
        moved = rng.random(best.theta.shape) < 0.7
        point = objective.at(best.theta + moved * rng.normal(0, size, best.theta.shape))
        assert point.value - best.value <= duality_gap(objective, point) + 1e-15
