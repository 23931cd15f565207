"""However X is stored, a design gives what the formulas give for the whole matrix."""

from fractions import Fraction

import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

from logitbook.features import with_ones
from logitbook.fitting.columns import Columns
from logitbook.model import LogLoss, SoftmaxLoss
from logitbook.model.designs import Dense, split
from logitbook.passes import column_ends

STORED = {
    "dense": np.asarray,
    "sparse": csr_array,
    "Dask": lambda X: da.from_array(X, ((1, 0, 999, len(X) - 1000), -1)),
}


def close(found, expected):
    assert_allclose(found, expected, rtol=1e-10, atol=1e-11 * np.abs(expected).max())


@pytest.mark.parametrize(("shift", "intercept"), [(3, True), (1e9, True), (3, False)])
@pytest.mark.parametrize("stored", STORED)
def test_every_product_is_that_of_the_whole_matrix(stored, shift, intercept):
    rng, rows = np.random.default_rng(0), 50_000
    X = rng.normal(size=(rows, 4)) * (rng.random((rows, 4)) < 0.02)
    X = np.column_stack(
        [X, rng.normal(size=rows) + shift, np.zeros((rows, 45 * (stored == "sparse")))]
    )
    table = Columns(STORED[stored](X), intercept, np.zeros(X.shape[1]), np.ones(rows, bool))
    design, frame = table.design(), table.scaled
    whole = ((with_ones(X) if intercept else X) - frame.centres) * frame.factors
    assert not isinstance(design, Dense)

    weights, amounts = rng.random(rows), rng.normal(size=(3, rows))
    theta, kept = rng.normal(0, 0.1, (3, whole.shape[1])), np.arange(whole.shape[1]) % 2 == 0
    gram = whole.T @ (weights[:, None] * whole)
    close(design.product(theta), theta @ whole.T)
    close(design.total(amounts), amounts @ whole)
    close(design.exact_total(list(split(weights))), weights @ whole)
    close(design.gram(weights), gram)
    close(design.squares(weights), gram.diagonal())
    close((root := design.root(np.sqrt(weights))).T @ root, gram)
    close(design.row_sizes, np.abs(whole).max(axis=1))
    close(design.column_sizes, np.abs(whole).max(axis=0))
    close(design.extents(weights < 0.01), np.abs(whole[weights < 0.01]).max(axis=0))
    close(design.unsigned.total(weights), weights @ np.abs(whole))
    close(design.chosen(kept).product(theta[0, kept]), whole[:, kept] @ theta[0, kept])

    labels = rng.integers(3, size=rows)
    for printed, at in (LogLoss(whole, labels == 0), theta[0]), (SoftmaxLoss(whole, labels), theta):
        scores, loss, downhill, _ = design.sweep(at, printed.likelihood)
        close(
            [loss, *-downhill.ravel()], [printed.value(at.ravel()), *printed.gradient(at.ravel())]
        )
        close(design.hessian(printed.likelihood, scores), printed.hessian(at.ravel()))


def test_a_sparse_columns_ends_count_a_zero_only_if_it_has_one():
    X = np.random.default_rng(0).uniform(1, 2, (1000, 6)) * [1, -1, 1, -1, 1, 0]
    X[501, 2:4] = X[1:, 4] = 0
    assert_array_equal(column_ends(csr_array(X)), [X.min(axis=0), X.max(axis=0)])


def test_an_exact_total_keeps_what_cancellation_would_lose():
    rng = np.random.default_rng(0)
    half, amounts = rng.normal(size=(200, 2)) * [1, 1e9], rng.random(200)
    columns, amounts = np.vstack([half, [1, 1], -half]), np.concatenate([amounts, [1e-18], amounts])
    exact = np.vectorize(Fraction)(amounts) @ np.vectorize(Fraction)(columns)
    total = Dense(columns).exact_total(list(split(amounts)))
    assert (np.abs(total - exact.astype(float)) < 1e-28 * np.abs(columns).max(axis=0)).all()


@pytest.mark.parametrize("gap", [1, 1e-7, 0], ids=["independent", "nearly not", "dependent"])
def test_a_large_root_has_the_singular_values_of_its_rows(gap):
    rng = np.random.default_rng(0)
    columns, amounts = rng.normal(size=(3000, 200)), rng.random(3000)
    columns[:, 1] = columns[:, 0] + gap * columns[:, 1]
    expected = np.linalg.svd(columns * amounts[:, None], compute_uv=False)
    assert_allclose(np.linalg.svd(Dense(columns).root(amounts))[1], expected, 1e-6, 1e-12)
