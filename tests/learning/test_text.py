"""Words, their sparse matrices, and learning from a stream."""

from functools import cache
from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize_scalar
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from logitbook import L2, LogLoss, Objective, fit
from logitbook.datasets import austen, nyc_flights
from logitbook.learning.minimum import minimum
from logitbook.learning.sparse import SparseLogLoss, SparseMatrix
from logitbook.learning.streams import progressive_loss
from logitbook.learning.text import bag_of_words, hashed, idf, tf_idf, vocabulary, words
from logitbook.optimizers import adagrad, ftrl, in_order, lbfgs, sgd

THREE = [words(text) for text in ("The sea, the sea!", "The ball.", "The sea captain.")]


@cache
def novels():
    book = austen()
    rows = [words(sentence) for sentence in book["sentence"]]
    return book, bag_of_words(rows, vocabulary(rows)), book["novel"] == "Persuasion"


def test_the_data_has_its_stated_rows():
    book, flights = austen(), nyc_flights()
    assert np.unique(book["novel"], return_counts=True)[1].tolist() == [2000, 2000]
    assert (book["chapter"][:2000].max(), book["chapter"][2000:].max()) == (61, 24)
    assert len(flights["late"]) == 20_000
    assert np.unique(flights["day"]).tolist() == list(range(1, 366))
    assert (np.diff(24 * flights["day"] + flights["hour"]) >= 0).all()


@pytest.mark.parametrize("text", ["Anne’s café", "ANNE'S cafe\u0301", "Ａｎｎｅ\xa0s_2—café🙂"])
def test_text_as_people_type_it_gives_the_same_words(text):
    assert words(text) == ["anne", "s", "café"]


def test_three_sentences_give_the_chapters_table_and_unknown_words_are_left_out():
    X = bag_of_words([*THREE, ["zebra"], []], vocabulary(THREE))
    table = [[1, 0, 0, 2, 2], [1, 1, 0, 0, 1], [1, 0, 1, 1, 1], [1, 0, 0, 0, 0], [1, 0, 0, 0, 0]]
    assert_array_equal(X.toarray(), table)
    assert_allclose(tf_idf(X, idf(X[:3])).toarray()[[0, 3]], [[1, 0, 0, 1, 0], table[3]])


def test_counts_and_tf_idf_are_scikit_learns():
    book, X, _ = novels()
    counts = CountVectorizer(token_pattern="[a-z]+").fit_transform(book["sentence"])
    assert (X.to_scipy()[:, 1:] != counts).nnz == 0
    rarity = TfidfTransformer(smooth_idf=False).fit(counts).idf_ - 1  # theirs adds 1
    assert (
        abs(tf_idf(X, idf(X)).to_scipy()[:, 1:] - normalize(counts.multiply(rarity))).max() < 1e-12
    )


def test_scikit_learns_hashing_has_signs_and_drops_single_letters():
    row = HashingVectorizer(norm=None).transform(["I saw a ship on the sea near Lyme with Anne"])
    assert row.nnz == 9 and set(row.data) == {-1, 1}


def test_a_token_is_hashed_by_its_crc_and_collisions_add_up():
    # The check value in CRC-32's definition.
    assert hashed([["123456789"]], 1001).columns.tolist() == [0, 1 + 0xCBF43926 % 1000]
    assert_array_equal(hashed(THREE, 2).toarray(), [[1, 4], [1, 2], [1, 3]])


@pytest.mark.parametrize("seed", range(5))
def test_products_and_rows_are_the_dense_matrixs(seed):
    rng = np.random.default_rng(seed)
    dense = rng.normal(size=(7, 5)) * (rng.random((7, 5)) < 0.3)
    X = SparseMatrix(*dense.nonzero(), dense[dense.nonzero()], dense.shape)
    for ours, theirs in ((X, dense), (X.T, dense.T)):
        vector = rng.normal(size=theirs.shape[1])
        assert_allclose(ours @ vector, theirs @ vector)
        for chosen in ([4, 0, 4], slice(1, None, 2), theirs[:, 0] == 0, [], [-1]):
            assert_array_equal(ours[chosen].toarray(), theirs[chosen])


def test_a_sparse_fit_is_scikit_learns():
    _, X, y = novels()
    objective = Objective(SparseLogLoss(X, y), L2(0.001))
    theta = minimum(objective, lbfgs(objective, np.zeros(X.shape[1])), 1e-9)
    peer = LogisticRegression(C=1 / 4, tol=1e-10, solver="newton-cg").fit(X.to_scipy()[:, 1:], y)
    assert_allclose(theta, np.append(peer.intercept_, peer.coef_), atol=1e-5)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda X: vocabulary(["a whole sentence"]), "list of tokens"),
        (lambda X: hashed(THREE, 1), "width"),
        (lambda X: bag_of_words(THREE, {"sea": 0, "the": 1}), "from 1 to 2"),
        (lambda X: bag_of_words(THREE, {"sea": 5}), "from 1 to 1"),
        (lambda X: X @ np.ones(4), "one entry per column"),
        (lambda X: SparseLogLoss(X, [0, 1]), "one entry per row"),
        (lambda X: SparseLogLoss(X, [0, 1, 0]).hessian(np.zeros(5)), "lbfgs"),
        (lambda X: fit(X, [0, 1, 0], L2(1)), "to_scipy"),
        (lambda X: LogLoss(X, [0, 1, 0]), "SparseLogLoss"),
        (lambda X: next(ftrl(SparseLogLoss(X, [0, 1, 0]), np.zeros(5), 1, [], l1=-1)), "l1"),
        (lambda X: next(adagrad(SparseLogLoss(X, [0, 1, 0]), np.zeros(5), 1, [], 0)), "beta"),
    ],
)
def test_a_mistake_is_named(call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call(hashed(THREE, 5))


def test_each_row_is_judged_before_it_is_learned_from():
    loss, batches = LogLoss([[1], [1], [1]], [1, 0, 0]), [np.array([0]), np.array([1, 2])]
    mean, last = progressive_loss(loss, sgd(loss, np.zeros(1), 2, batches), batches)
    # The first row takes the intercept from 0 to 1.
    assert mean == pytest.approx((np.log(2) + 2 * np.log(1 + np.e)) / 3)
    assert_allclose(last, [1 - 2 / (1 + 1 / np.e)])


def stream(optimizer, steps, **options):
    _, X, y = novels()
    mixed = np.random.default_rng(0).permutation(4000)
    loss = SparseLogLoss(X[mixed], y[mixed])
    path = optimizer(loss, np.zeros(X.shape[1]), 0.5, in_order(4000, 20), **options)
    return loss, np.array(list(islice(path, steps + 1)))


def test_ftrl_gives_the_chapters_three_batches():
    # While the weight is zero, p - y is -1/2, so these features give the slopes 0.3, -0.4 and -1.2.
    loss = Objective(LogLoss([[-0.6], [0.8], [2.4]], [1, 1, 1]), L2(0), intercept=False)
    thetas = islice(ftrl(loss, np.zeros(1), 1, in_order(3), beta=1e-12, l1=0.5), 1, 4)
    assert_allclose(np.ravel(list(thetas)), [0, 0, 0.8 / 1.3])


def test_ftrl_with_no_penalty_is_adagrad():
    assert_allclose(stream(ftrl, 50)[1], stream(adagrad, 50)[1], atol=1e-12)


def test_ftrl_minimises_its_tangents_springs_and_penalty():
    loss, thetas = stream(ftrl, 30, l1=0.1)
    slopes = np.array(
        [loss.batch(b).gradient(t) for t, b in zip(thetas[:-1], in_order(4000, 20), strict=False)]
    )
    springs = np.diff(np.sqrt(np.cumsum(slopes**2, axis=0)), axis=0, prepend=0) / 0.5
    busiest = np.argsort(-np.abs(slopes).sum(axis=0))[:60]
    assert 0 in busiest and 5 < np.count_nonzero(thetas[-1, busiest]) < 55

    def leader(w, j):
        pulls = springs[:, j] @ (w - thetas[:-1, j]) ** 2 + 0.1 / 0.5 * w**2
        return slopes[:, j].sum() * w + pulls / 2 + 0.1 * abs(w) * (j > 0)

    found = [minimize_scalar(leader, args=(j,), tol=1e-10).x for j in busiest]
    assert_allclose(thetas[-1, busiest], found, atol=1e-6)
