"""Independent verdicts: SciPy's on separation, and exact arithmetic's on an optimum."""

import mpmath
import numpy as np
from scipy.optimize import linprog


def separable_rows(signed):
    """Maximise sum(t) with 0 <= t <= 1 and t <= margins: t is 1 where a margin can be positive."""
    n, d = signed.shape
    # On a few tables with outliers, one of HiGHS's methods gives up where the other does not.
    for method in ("highs-ds", "highs-ipm"):
        result = linprog(
            np.append(np.zeros(d), -np.ones(n)),
            A_ub=np.hstack([-signed, np.eye(n)]),
            b_ub=np.zeros(n),
            bounds=[(None, None)] * d + [(0, 1)] * n,
            method=method,
        )
        if result.success:
            break
    assert result.success, result.message
    return result.x[d:] > 0.5


@mpmath.workdps(70)
def remaining_move(model, X, y):
    """The most that Newton's step moves a margin m, as a share of 1 + |m|, for a penalised fit."""
    exact = np.vectorize(mpmath.mpf, otypes=[object])
    A, own = exact(np.column_stack([np.ones(len(X)), X])), y[:, None] == model.classes
    theta = model.theta if model.theta.ndim > 1 else np.array([0 * model.theta, model.theta])
    penalised = np.broadcast_to(np.arange(A.shape[1]) > 0, theta.shape)
    l1, l2 = model.penalty.l1 * penalised, model.penalty.l2 * penalised
    scores = A @ exact(theta).T
    P = np.vectorize(mpmath.exp)(scores)
    P /= P.sum(axis=1, keepdims=True)
    gradient = (P - own.astype(int)).T @ A / len(X) + l2 * exact(theta)
    held = (theta == 0) & (l1 > 0)
    free = ~held
    free[0] &= penalised[0] & (model.theta.ndim > 1)
    classes = range(len(theta))
    blocks = [[(A.T * P[:, a] * ((a == b) - P[:, b])) @ A for b in classes] for a in classes]
    hessian = (np.block(blocks) / len(X) + np.diag(l2.ravel()))[free.ravel()][:, free.ravel()]
    step = np.zeros(theta.shape, object)
    step[free] = list(
        mpmath.lu_solve(hessian.tolist(), list(-(gradient + l1 * np.sign(theta))[free]))
    )
    # After that step, L1 must still hold its zeros.
    after = gradient + (np.block(blocks) @ step.ravel()).reshape(theta.shape) / len(X)
    assert (np.abs(after[held]) <= l1[held] * (1 + 1e-6)).all()
    moves = A @ step.T
    return np.max(np.abs(moves[own][:, None] - moves) / (1 + np.abs(scores[own][:, None] - scores)))


def assert_stationary(model, X, y, weights=None):
    """The Karush-Kuhn-Tucker conditions, as closely as a duality gap of 1e-10 implies."""
    shares = np.ones(len(y)) if weights is None else weights
    residuals = (model.predict_proba(X) - (y[:, None] == model.classes)).T * shares / shares.sum()
    residuals, coef = (
        residuals[1:] if model.coef.ndim == 1 else residuals,
        np.atleast_2d(model.coef),
    )
    l1, slopes = model.penalty.l1, residuals @ X + model.penalty.l2 * coef
    excess = np.where(coef, slopes + l1 * np.sign(coef), np.maximum(np.abs(slopes) - l1, 0))
    pulls = np.abs(residuals) @ abs(X)
    assert (np.abs(excess) <= 1e-8 * pulls + 1e-5 * np.sqrt(model.penalty.l2) + 1e-7 * l1).all()
    assert not model.has_intercept or np.abs(residuals.sum(axis=1)).max() < 1e-5
