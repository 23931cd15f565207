"""The data and penalties that the fits are timed on."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.datasets import load_digits

from logitbook import L1, L2, datasets
from logitbook.arrays import Matrix, Vector
from logitbook.fitting import zeroing_strength
from logitbook.model import Penalty


@dataclass(frozen=True, eq=False)
class Workload:
    """A fit for each penalty, and the peers that can make them in reasonable time."""

    X: Matrix
    y: Vector
    penalties: list[Penalty]
    peers: tuple[str, ...]
    intercept: bool = True


SMOOTH = ("newton-cholesky", "glum", "lbfgs", "newton-cg", "liblinear", "skglm")
SPARSE = ("glum", "skglm", "liblinear")


def drawn(rows: int, columns: int, used: int, correlation: float = 0.0) -> tuple[Matrix, Vector]:
    """Normal columns, correlated by correlation^lag, of which `used` bear on the label."""
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, columns))
    if correlation:
        for j in range(1, columns):
            X[:, j] = correlation * X[:, j - 1] + np.sqrt(1 - correlation**2) * X[:, j]
    weights = np.zeros(columns)
    weights[random.choice(columns, used, replace=False)] = random.normal(size=used)
    scores = X @ weights
    return X, 1.0 * (2 * scores / scores.std() > random.logistic(size=rows))


def with_levels(rows: int, count: int) -> tuple[Matrix, Vector, Vector]:
    """Two normal columns and a category's indicators, the labels, and each row's level."""
    (X, y), levels = drawn(rows, 2, 2), np.arange(rows) % count
    return np.column_stack([X, np.eye(count)[levels, 1:]]), y, levels.astype(float)


def small() -> Workload:
    data = datasets.two_clouds()
    return Workload(data.X, data.y, [L2(0)], ("statsmodels", "newton-cholesky", "glum", "lbfgs"))


def cancer(kind: type[Penalty]) -> Workload:
    data = datasets.breast_cancer()
    return Workload(data.X, data.y, [kind.from_C(0.5, 569)], SMOOTH if kind is L2 else SPARSE)


def sweep(kind: type[Penalty]) -> Workload:
    data, train = datasets.breast_cancer(), np.random.RandomState(420).permutation(569)[171:]
    penalties = [kind.from_C(C, len(train)) for C in np.linspace(0.05, 1.5, 19)]
    return Workload(data.X[train], data.y[train], penalties, SMOOTH if kind is L2 else SPARSE)


def classic() -> Workload:
    """Both sweeps as liblinear poses them, with the intercept's column of ones in the penalty."""
    first, second = sweep(L1), sweep(L2)
    X = np.column_stack([first.X, np.ones(len(first.X))])
    penalties = first.penalties + second.penalties
    return Workload(X, first.y, penalties, ("usual liblinear loop",), intercept=False)


def tall(rows: int, correlated: bool = False) -> Workload:
    X, y = drawn(rows, 50, 50, 0.9 * correlated)
    peers: tuple[str, ...] = ("lbfgs", "newton-cholesky", "glum", "newton-cg")
    if correlated:
        X *= np.geomspace(0.1, 10, 50)
        peers = ("newton-cholesky", "glum", "lbfgs")
    return Workload(X, y, [L2.from_C(1, rows)], peers)


def path(rows: int, columns: int) -> Workload:
    X, y = drawn(rows, columns, 20, 0.5)
    strengths = zeroing_strength(X, y) * np.geomspace(1, 0.01, 50)
    return Workload(X, y, [L1(strength) for strength in strengths], ("skglm", "glum"))


def broad(rows: int, columns: int) -> Workload:
    """Many columns under L2, where a Hessian costs more than it saves."""
    X, y = drawn(rows, columns, 20)
    return Workload(X, y, [L2.from_C(1, rows)], ("lbfgs", "newton-cg", "liblinear"))


def digits() -> Workload:
    X, y = load_digits(return_X_y=True)
    return Workload(X, y, [L2.from_C(1, len(y))], ("newton-cholesky", "lbfgs", "newton-cg"))


WORKLOADS: dict[str, Callable[[], Workload]] = {
    "small": small,
    "cancer-l2": lambda: cancer(L2),
    "cancer-l1": lambda: cancer(L1),
    "sweep-l2": lambda: sweep(L2),
    "sweep-l1": lambda: sweep(L1),
    "classic": classic,
    "million": lambda: tall(1_000_000),
    "million-correlated": lambda: tall(1_000_000, correlated=True),
    "path-tall": lambda: path(5000, 500),
    "path-wide": lambda: path(200, 5000),
    "digits": digits,
    "l2-tall": lambda: broad(5000, 500),
    "l2-wide": lambda: broad(200, 2000),
}
