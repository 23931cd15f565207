"""The data and penalties that the fits are timed on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from sklearn.datasets import load_digits
from sklearn.feature_extraction.text import TfidfTransformer

from logitbook import L1, L2, datasets
from logitbook.arrays import Matrix, Vector
from logitbook.fitting import zeroing_strength
from logitbook.model import Penalty


@dataclass(frozen=True, eq=False)
class Workload:
    """A fit for each penalty, and the peers that can make them in reasonable time."""

    X: Any
    y: Vector
    penalties: list[Penalty]
    peers: tuple[str, ...]
    intercept: bool = True


SMOOTH = ("newton-cholesky", "glum", "lbfgs", "newton-cg", "liblinear", "skglm")
KINKED = ("glum", "skglm", "liblinear")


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
    return Workload(data.X, data.y, [kind.from_C(0.5, 569)], SMOOTH if kind is L2 else KINKED)


def sweep(kind: type[Penalty]) -> Workload:
    data, train = datasets.breast_cancer(), np.random.RandomState(420).permutation(569)[171:]
    penalties = [kind.from_C(C, len(train)) for C in np.linspace(0.05, 1.5, 19)]
    return Workload(data.X[train], data.y[train], penalties, SMOOTH if kind is L2 else KINKED)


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


def valley(kind: type[Penalty]) -> Workload:
    X, y = drawn(800, 25, 25, 0.9)
    return Workload(X, y, [kind.from_C(1, 800)], SMOOTH if kind is L2 else KINKED)


def labels_for(X: Any, rng: np.random.Generator, used: float = 1.0, classes: int = 2) -> Vector:
    """Draws from a model in which that share of the weights is normal. Scores deviate by 3."""
    shape = (X.shape[1], classes if classes > 2 else 1)
    scores = X @ (rng.normal(size=shape) * (rng.random(shape) < used))
    scores = 3 * (scores - scores.mean(axis=0)) / scores.std(axis=0)
    if classes > 2:
        return (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    return 1.0 * (scores[:, 0] > rng.logistic(size=len(scores)))


def embeddings(classes: int) -> Workload:
    """Normal columns scaled by 3 / sqrt(j), then rotated and moved off the origin."""
    rng, rows, columns = np.random.default_rng(0), 10_000, 768
    rotation = np.linalg.qr(rng.normal(size=(columns, columns)))[0]
    X = rng.normal(size=(rows, columns)) * 3 / np.sqrt(np.arange(1, columns + 1))
    X = X @ rotation + rng.normal(size=columns)
    peers = ("newton-cholesky", "glum") * (classes == 2) + ("newton-cg", "lbfgs")
    return Workload(X, labels_for(X, rng, classes=classes), [L2.from_C(1, rows)], peers)


def zipf(rng: np.random.Generator, levels: int, draws: int) -> Any:
    """Level j, from 0, with a frequency in proportion to 1 / (j + 1)."""
    frequencies = 1 / np.arange(1, levels + 1)
    return rng.choice(levels, draws, p=frequencies / frequencies.sum()).astype(np.int32)


def text(kind: type[Penalty], C: float, rows: int = 20_000) -> Workload:
    """The tf-idf of documents of 100 words, about 75 of them different, from 50,000."""
    rng = np.random.default_rng(0)
    words, starts = zipf(rng, 50_000, 100 * rows), np.arange(0, 100 * rows + 1, 100)
    counts = csr_matrix((np.ones(len(words)), words, starts), shape=(rows, 50_000))
    counts.sum_duplicates()
    X = TfidfTransformer().fit_transform(counts)
    peers = ("newton-cg", "lbfgs", "liblinear") if kind is L2 else ("skglm", "liblinear")
    return Workload(X, labels_for(X, rng, used=0.1), [kind.from_C(C, rows)], peers)


def clicks(rows: int = 500_000) -> Workload:
    """Fifteen one-hot fields of 4 to 50,000 levels. About one row in twenty is positive."""
    rng, sizes = np.random.default_rng(0), np.geomspace(4, 50_000, 15).astype(np.int32)
    firsts = (sizes.cumsum() - sizes).astype(np.int32)
    levels = (np.column_stack([zipf(rng, size, rows) for size in sizes]) + firsts).ravel()
    starts = np.arange(0, len(levels) + 1, len(sizes), dtype=np.int32)
    X = csr_array((np.ones(len(levels)), levels, starts), shape=(rows, sizes.sum()))
    noisy = X @ rng.normal(0, 0.4, X.shape[1]) + rng.logistic(size=rows)
    y = 1.0 * (noisy > np.quantile(noisy, 0.95))
    return Workload(X, y, [L2.from_C(1, rows)], ("newton-cg", "lbfgs", "liblinear"))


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
    "correlated-l2": lambda: valley(L2),
    "correlated-l1": lambda: valley(L1),
    "embeddings": lambda: embeddings(2),
    "embeddings-ten": lambda: embeddings(10),
    "text": lambda: text(L2, 1),
    "text-weak": lambda: text(L2, 100),
    "text-l1": lambda: text(L1, 1),
    "clicks": clicks,
}
