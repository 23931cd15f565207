"""Separation is reported exactly when a linear programme finds it."""

from collections import Counter

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit

from logitbook import CollinearityError, SeparationError, datasets, fit
from logitbook.features import with_ones
from logitbook.fitting import check_separation
from tests.fitting.oracle import separable_rows

FEATURES = {
    "normal": lambda random, shape: random.normal(size=shape),
    "heavy tails": lambda random, shape: random.standard_cauchy(shape),
    "binary": lambda random, shape: random.integers(0, 2, shape),
    "tenths": lambda random, shape: random.integers(7, 11, shape) / 10,
    "mostly zero": lambda random, shape: random.normal(size=shape) * (random.random(shape) < 0.2),
}


def checked_verdict(X, y, intercept=True):
    """Hold fit to what the oracle says of the problem, and return that."""
    design = with_ones(X) if intercept else X
    signed = design * np.where(y, 1, -1)[:, None]
    if np.linalg.matrix_rank(design) < design.shape[1]:
        with pytest.raises(CollinearityError):
            fit(X, y, intercept=intercept)
        return "dependent"
    if not (rows := separable_rows(signed)).any():
        theta = fit(X, y, intercept=intercept).theta
        assert_allclose(signed.T @ expit(-signed @ theta), 0, atol=1e-7)
        return "overlap"
    with pytest.raises(SeparationError) as caught:
        fit(X, y, intercept=intercept)
    assert_array_equal(caught.value.rows, rows)
    margins = signed @ caught.value.direction
    assert (margins[rows] > 0).all()
    assert_allclose(margins[~rows] / margins.max(), 0, atol=1e-9)
    return "complete" if rows.all() else "quasi-complete"


@pytest.mark.parametrize("kind", FEATURES)
def test_fit_agrees_with_linprog_on_random_problems(kind):
    random, verdicts = np.random.default_rng(0), Counter()
    for _ in range(60):
        n, d = random.integers(4, 40), random.integers(1, 6)
        X = FEATURES[kind](random, (n, d))
        y = (X - X.mean(axis=0)) @ random.normal(0, 3, d) > random.logistic(size=n)
        if y.any() and not y.all():
            verdicts[checked_verdict(X, y, intercept=random.random() < 0.8)] += 1
    assert verdicts["overlap"] >= 5
    assert verdicts["complete"] + verdicts["quasi-complete"] >= 5


def kind_of(rows):
    return "complete" if rows.all() else "quasi-complete" if rows.any() else "none"


@pytest.mark.parametrize("disguise", ["as drawn", "rescaled", "shifted", "outlier"])
@pytest.mark.parametrize("kind", FEATURES)
def test_the_verdict_agrees_with_linprog_on_2000_problems(kind, disguise):
    random, verdicts = np.random.default_rng([*kind.encode(), *disguise.encode()]), Counter()
    while verdicts.total() < 100:
        n, d = random.integers(4, 40), random.integers(1, 6)
        X = 1.0 * FEATURES[kind](random, (n, d))
        y = (X - X.mean(axis=0)) @ random.normal(0, 3, d) > random.logistic(size=n)
        if y.all() or not y.any():
            continue
        if disguise == "outlier":
            X[0] *= 1e4
        # The oracle sees the table before its units and origins change, while its ties are exact.
        signed = with_ones(X) * np.where(y, 1, -1)[:, None]
        rows = separable_rows(signed / np.abs(signed).max(axis=1, keepdims=True))
        if disguise == "shifted":
            X += random.normal(size=d) * 10 ** random.uniform(3, 8, d)
        if disguise != "as drawn":
            X *= 10 ** random.uniform(-8, 8, d)
        verdict = check_separation(X, y)
        assert (verdict.kind, bool(verdict)) == (kind_of(rows), rows.any())
        assert_array_equal(verdict.rows, rows)
        verdicts[verdict.separated] += 1
    assert min(verdicts[True], verdicts[False]) >= 5


@pytest.mark.parametrize("shift", [1e5 + 0.1, 1e7 + 0.1, 1e9 + 0.1])
def test_ties_that_rounding_has_broken_are_still_ties(shift):
    # The first three rows lie on one line. Rounding bends it, one way for each label of theirs.
    X = np.array([[0, 0.6], [0.1, 0.4], [0.3, 0], [0.4, 0.4], [0, 0]]) + shift
    for middle in (0, 1):
        with pytest.raises(SeparationError, match="2 of the 5 rows"):
            fit(X, [1 - middle, middle, 1 - middle, 1, 0])


def test_the_verdict_gives_a_boundary_even_when_columns_are_dependent():
    x, y = np.array([1, 2, 3, 3, 4]), np.array(list("aaabb"))
    X = np.column_stack([np.zeros(5), x, 2 * x + 1])
    verdict = check_separation(X, y, positive="a")
    scores = with_ones(X) @ verdict.direction
    assert_allclose(scores / scores[0], [1, 0.5, 0, 0, -0.5], atol=1e-12)
    assert scores[0] > 0
    assert "every row with x2 = 4 has y = b" in verdict.cause


def test_a_row_of_weight_zero_cannot_make_the_classes_overlap():
    x, y = [1, 2, 3, 4, 5], [0, 1, 0, 1, 1]
    assert not check_separation(x, y, [1, 0.01, 1, 1, 1])
    verdict = check_separation(x, y, [1, 0, 1, 1, 1])
    assert (verdict.kind, verdict.rows.tolist()) == ("complete", [True, False, True, True, True])


def test_the_error_names_both_remedies():
    with pytest.raises(SeparationError, match=r"penalty=L2\(0.01\) or use fit_firth"):
        fit([1, 2, 3, 4], [0, 0, 1, 1])


def test_rounding_error_does_not_lift_a_tied_row_off_the_boundary():
    # Five binary features and a label in each word.
    rows = """
        010110 100101 101010 110101 010100 111110 010110 101101 110001 001100 011100
        000011 011001 110001 010011 010101 001000 110011 111100 101001 100111 100101
        101101 001110 111011 011110 001001 001110 001110 000100 101001 010100 010110
        001110 010001 001100 100111 010010 011010 110011 110101 010001
    """
    table = np.array([list(row) for row in rows.split()], dtype=int)
    assert checked_verdict(table[:, :-1], table[:, -1]) == "quasi-complete"


def test_complete_separation_is_reported_with_its_threshold():
    rule = "x1 >= 3 has y = 1, and every row with x1 <= 2 has y = 0.\nThis is complete"
    with pytest.raises(SeparationError, match=rule):
        fit([1, 2, 3, 4], [0, 0, 1, 1])


def test_quasi_separation_is_reported_with_its_rows():
    with pytest.raises(SeparationError, match=r"x1 = 1 has y = 1\.\nThis is quasi") as caught:
        fit([0, 0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 1, 1, 1])
    assert caught.value.rows.tolist() == [False] * 4 + [True] * 3


@pytest.mark.parametrize("level", [0, 7], ids=["the reference", "another"])
def test_one_separated_level_among_300_is_found_with_its_rows(level):
    rng = np.random.default_rng(0)
    levels = np.arange(3000) % 300
    y = (np.arange(3000) // 300 % 2 == 0) | (levels == level)
    with pytest.raises(SeparationError) as caught:
        fit(np.column_stack([rng.normal(size=3000), np.eye(300)[levels, 1:]]), y)
    assert_array_equal(caught.value.rows, levels == level)


def test_a_threshold_between_timestamps_is_given_in_full():
    with pytest.raises(SeparationError, match=r">= 1700000000002 .* <= 1700000000001 "):
        fit(1.7e12 + np.arange(4), [0, 0, 1, 1])


def test_all_30_breast_cancer_features_separate_and_25_do_not():
    data = datasets.breast_cancer()
    assert checked_verdict(data.X, data.y) == "complete"
    assert checked_verdict(data.X[:, :25], data.y) == "overlap"


@pytest.mark.parametrize("gap", [2.0**-3, 2.0**-15, 2.0**-30])
def test_the_slightest_overlap_has_a_finite_optimum(gap):
    # By symmetry the intercept is 0, which leaves one equation in the slope w.
    with mpmath.workdps(50):
        slope = mpmath.findroot(
            lambda w: mpmath.log(gap * (1 + mpmath.exp(w)) / (1 + mpmath.exp(-gap * w))),
            -np.log(gap),
        )
    model = fit([-1, -gap, gap, 1], [0, 1, 0, 1])
    assert_allclose(model.theta, [0, float(slope)], rtol=1e-6, atol=1e-9)


def test_one_swapped_pair_in_2000_sorted_rows_has_a_finite_optimum():
    x = np.arange(2000.0)
    y = x >= 1000
    y[[999, 1000]] = True, False
    model = fit(x, y)
    assert_allclose(-model.intercept / model.coef, 999.5)
    assert_allclose((x - 999.5) @ (y - expit(model.scores(x))), 0, atol=1e-8)
