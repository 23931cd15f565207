"""With many classes too, separation is reported exactly when a linear programme finds it."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_digits

from logitbook import SeparationError, datasets, fit
from logitbook.features import with_ones
from logitbook.fitting import check_separation
from tests.fitting.oracle import separable_rows

FEATURES = {
    "normal": lambda random, shape: random.normal(size=shape),
    "heavy tails": lambda random, shape: random.standard_cauchy(shape),
    "binary": lambda random, shape: 1.0 * random.integers(0, 2, shape),
    "tenths": lambda random, shape: random.integers(7, 11, shape) / 10,
    "mostly zero": lambda random, shape: random.normal(size=shape) * (random.random(shape) < 0.2),
}


def separable_pairs(design, y):
    """For each row and class, whether the margin between them can be made positive."""
    eye = np.eye(y.max() + 1)
    design = design / np.maximum(np.abs(design).max(axis=1, keepdims=True), 1e-9)
    signed = np.array([np.kron(eye[c] - e, x) for x, c in zip(design, y, strict=True) for e in eye])
    return separable_rows(signed).reshape(len(y), -1)


def random_problem(random, kind):
    while True:
        n, d, classes = random.integers(6, 50), random.integers(1, 4), random.integers(3, 6)
        X = FEATURES[kind](random, (n, d))
        scores = (X - X.mean(axis=0)) @ random.normal(0, random.choice([0.3, 4]), (d, classes))
        y = np.unique((scores + random.gumbel(size=scores.shape)).argmax(1), return_inverse=True)[1]
        if y.max() >= 2:
            return X, y


def assert_separates(direction, design, y, separated):
    scores = design @ direction.T
    margins = scores[np.arange(len(y)), y, None] - scores
    assert (margins[separated] > 0).all()
    assert_allclose(margins[~separated], 0, atol=1e-9 * margins.max())


@pytest.mark.parametrize("disguise", ["as drawn", "no intercept", "shifted", "outlier"])
@pytest.mark.parametrize("kind", FEATURES)
def test_the_verdict_agrees_with_linprog_on_400_problems(kind, disguise):
    random, verdicts = np.random.default_rng([*kind.encode(), *disguise.encode()]), Counter()
    for _ in range(20):
        X, y = random_problem(random, kind)
        if disguise == "outlier":
            X[0] *= 1e4
        design = X if disguise == "no intercept" else with_ones(X)
        # The oracle sees the table before its units and origins change, while its ties are exact.
        expected = separable_pairs(design, y)
        if disguise == "shifted":
            X = X + random.normal(size=X.shape[1]) * 10 ** random.uniform(3, 8, X.shape[1])
            X *= 10 ** random.uniform(-8, 8, X.shape[1])
        verdict = check_separation(X, y, intercept=disguise != "no intercept")
        assert_array_equal(verdict.rows, expected)
        complete = expected.sum() == len(y) * y.max()
        assert (verdict.separated, verdict.kind == "complete") == (expected.any(), complete)
        if disguise != "shifted":
            assert_separates(verdict.direction, design, y, expected)
        verdicts[verdict.separated] += 1
    assert len(verdicts) == 2 or disguise == "no intercept"


def test_sectors_are_separated_although_no_class_stands_apart_from_the_rest():
    angles = np.radians([-50, 50, 70, 170, 190, 290] * 2)
    radii = np.repeat([1, 20], 6)[:, None]
    X, y = radii * np.column_stack([np.cos(angles), np.sin(angles)]), np.tile([0, 0, 1, 1, 2, 2], 2)
    assert not any(check_separation(X, y == c) for c in range(3))
    with pytest.raises(SeparationError, match=r"own class's region\.\nThis is complete"):
        fit(X, y)


def test_a_class_that_never_leaves_the_threshold_is_traced_to_its_column_too():
    with pytest.raises(SeparationError, match="every row with x1 = 0 has y = 0 or 1\\."):
        fit([0, 0, 1, 1, 1], [0, 1, 0, 1, 2])


def test_an_empty_cell_is_traced_to_its_column():
    smoker, grade = (
        pd.Series([0, 0, 0, 1, 1], name="smoker"),
        pd.Series(list("abcac"), name="grade"),
    )
    with pytest.raises(SeparationError, match="row with smoker = 1 has grade = a or c") as caught:
        fit(smoker, grade)
    assert np.argwhere(caught.value.rows).tolist() == [[3, 1], [4, 1]]


def test_classes_that_stand_apart_are_named():
    data = datasets.penguins(["bill_depth_mm", "flipper_length_mm"])
    verdict = check_separation(data.X, np.array(data.classes)[data.y.astype(int)])
    assert verdict.kind == "quasi-complete"
    assert "Gentoo can be told without error from those with y = Adelie or Chin" in verdict.cause


def test_a_row_of_weight_zero_cannot_make_the_classes_overlap():
    x, y = [0, 0, 0, 1, 1, 1], [0, 1, 2, 0, 1, 2]
    assert not check_separation(x, y, [1, 1, 1, 1, 1, 1e-3])
    verdict = check_separation(x, y, [1, 1, 1, 1, 1, 0])
    assert np.argwhere(verdict.rows).tolist() == [[3, 2], [4, 2]]


def test_hundreds_of_coefficients_get_a_verdict():
    X, y = load_digits(return_X_y=True)
    verdict = check_separation(X[:, :26], y)
    assert verdict.kind == "quasi-complete"
    assert_separates(verdict.direction, with_ones(X[:, :26]), y, verdict.rows)
