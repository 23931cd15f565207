import numpy as np

from logitbook import LogLoss, datasets, fit
from logitbook.inference import likelihood_ratio_test
from tests.equations import Positive, Real, Scope, Spec
from tests.equations.outcomes import independent_labels

RINGS, INFORMATION = datasets.orings(), r"\mathcal{I}"


def best(v):
    return fit(v.X[:, 1:], v.y)


def shuttle_statistic(_):
    return likelihood_ratio_test(fit(RINGS.X, RINGS.y), RINGS.X, RINGS.y, "x1").statistic


SPEC = Spec(
    symbols={"b": Real(), r"\hat{\theta}": Real(), r"\text{SE}": Positive()},
    definitions=[r"\sigma(z) := \frac{1}{1+e^{-z}}"],
    ties={
        INFORMATION: lambda v: len(v.y) * LogLoss(v.X, v.y).hessian(v.theta),
        r"\mathbf{u}": lambda v: -len(v.y) * LogLoss(v.X, v.y).gradient(v.theta),
    },
    scopes={
        "share-error": Scope(
            ties={r"\text{SE}": lambda _: fit(np.empty((23, 0)), RINGS.y).standard_errors[0]}
        ),
        # Few rows, since an expectation visits every list of labels.
        ("gradient-covariance", "fit-covariance"): Scope(
            symbols={"n": 4, "d": 2},
            random=([r"\mathbf{y}"], lambda v: independent_labels(v.exact(r"\mathbf{p}"))),
        ),
        "standard-error": Scope(
            symbols={r"\boldsymbol{\theta}": lambda v: best(v).theta},
            ties={r"\text{SE}_1": lambda v: best(v).standard_errors[1]},
        ),
        "shuttle-test": Scope(symbols={"G": shuttle_statistic}),
        "ratio-parabola": Scope(symbols={INFORMATION: r"1/\text{SE}^2"}),
        ("profile-square", "wald-parabola"): Scope(
            symbols={"d": 2, r"\mathcal{I}_{jk}": INFORMATION},
            definitions=[r"\text{SE}_j := \sqrt{[\mathcal{I}^{-1}]_{jj}}"],
        ),
        "two-by-two": Scope(symbols={"W_0": Positive(), "W_1": Positive()}),
        "two-counts": Scope(symbols={"n_0": Positive(), "n_1": Positive()}),
    },
    daggers=["one-newton-step:1", "ratio-parabola:1"],
    planted=[
        (r"\mathcal{I} &:= X^\top", r"\mathcal{I} &:= \frac{1}{n} X^\top"),
        (r"\sqrt{[\mathcal{I}^{-1}]_{jj}}", r"\sqrt{1/[\mathcal{I}]_{jj}}"),
        (r"\mathbb{E}\big[(y_i - p_i)^2\big]", r"\mathbb{E}\big[y_i^2\big]"),
        (r"{1 + \text{SE}^2}", r"{1 + \text{SE}}"),
    ],
)
