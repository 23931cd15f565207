"""Other libraries' solvers, each posed the same objective and warm-started along a path.

Each takes a workload and a tolerance, and gives a theta for each penalty, the intercept first.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from glum import GeneralizedLinearRegressor
from scipy.sparse import issparse
from skglm import GeneralizedLinearEstimator, datafits, penalties, solvers
from sklearn.linear_model import LogisticRegression
from statsmodels.discrete.discrete_model import Logit

from benchmarks.fits_workloads import Workload
from logitbook.arrays import Matrix

Peer: TypeAlias = Callable[[Workload, float], list[Matrix]]


def _theta(model: Any) -> Matrix:
    return np.column_stack([np.ravel(model.intercept_), np.atleast_2d(model.coef_)])


def scikit_learn(solver: str, work: Workload, tolerance: float) -> list[Matrix]:
    # liblinear penalises the intercept. A huge column of ones makes that charge negligible.
    model = LogisticRegression(
        solver=solver,
        tol=tolerance,
        max_iter=100 if solver == "liblinear" else 5000,
        warm_start=True,
        intercept_scaling=1e4,
        random_state=0,
    )
    thetas = []
    for penalty in work.penalties:
        model.C, model.l1_ratio = penalty.to_C(len(work.y)), float(penalty.l1 > 0)
        thetas.append(_theta(model.fit(work.X, work.y)))
    return thetas


def usual_loop(work: Workload, tolerance: float) -> list[Matrix]:
    """liblinear as the tutorials call it, from cold for each C."""
    model = LogisticRegression(solver="liblinear", tol=tolerance, max_iter=1000, random_state=0)
    thetas = []
    for penalty in work.penalties:
        model.C, model.l1_ratio = penalty.to_C(len(work.y)), float(penalty.l1 > 0)
        model.fit(work.X[:, :-1], work.y)
        thetas.append(np.append(model.coef_, model.intercept_))
    return thetas


def glum(work: Workload, tolerance: float) -> list[Matrix]:
    strengths = [penalty.strength for penalty in work.penalties]
    is_path = len(strengths) > 1
    model = GeneralizedLinearRegressor(
        family="binomial",
        alpha=strengths if is_path else strengths[0],
        alpha_search=is_path,
        l1_ratio=float(work.penalties[0].l1 > 0),
        gradient_tol=tolerance,
    ).fit(work.X, work.y)
    if is_path:
        return list(np.column_stack([model.intercept_path_, model.coef_path_]))
    return [_theta(model)]


def skglm(work: Workload, tolerance: float) -> list[Matrix]:
    X, y = work.X.tocsc() if issparse(work.X) else np.asfortranarray(work.X), 2 * work.y - 1
    method = solvers.ProxNewton(tol=tolerance, fit_intercept=True, warm_start=True)
    model = GeneralizedLinearEstimator(datafits.Logistic(), solver=method)
    thetas = []
    for penalty in work.penalties:
        model.penalty = penalties.L1_plus_L2(penalty.strength, float(penalty.l1 > 0))
        thetas.append(_theta(model.fit(X, y)))
    return thetas


def statsmodels(work: Workload, tolerance: float) -> list[Matrix]:
    X = np.column_stack([np.ones(len(work.X)), work.X])
    return [Logit(work.y, X, check_rank=False).fit(disp=False, tol=tolerance).params]


PEERS: dict[str, Peer] = {
    "newton-cholesky": partial(scikit_learn, "newton-cholesky"),
    "newton-cg": partial(scikit_learn, "newton-cg"),
    "lbfgs": partial(scikit_learn, "lbfgs"),
    "liblinear": partial(scikit_learn, "liblinear"),
    "usual liblinear loop": usual_loop,
    "glum": glum,
    "skglm": skglm,
    "statsmodels": statsmodels,
}
