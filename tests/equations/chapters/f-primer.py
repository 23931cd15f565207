import numpy as np
from scipy import stats

from tests.equations import Positive, Real, Scope, Spec
from tests.equations.outcomes import independent_labels, two_labels


def screening(v):
    return two_labels(*map(v.exact, ("0.1", "0.8", "0.2")))


def centred_pairs(v):
    """Four equally likely points, with a mean of zero."""
    points = v.exact("Z")
    return [(0.25, point, *point) for point in points - points.sum(axis=0) / 4]


SPEC = Spec(
    symbols={"a": Real(), "b": Real()},
    scopes={
        ("conditional", "product-rule", "bayes-formula", "linearity"): Scope(
            random=(["y", "x"], screening)
        ),
        ("expectation", "label-variance"): Scope(
            random=(["y"], lambda v: [(v.exact("p"), 1), (v.exact("1 - p"), 0)])
        ),
        "mean-variance": Scope(
            symbols={"n": 4},
            random=([r"\mathbf{y}"], lambda v: independent_labels([v.exact("p")] * 4)),
        ),
        ("variance-of-a-sum", "covariance-matrix", "covariance-of-a-product"): Scope(
            symbols={"Z": Real(4, 2), "A": Real(2, 2), "x_1": Real(), "x_2": Real()},
            random=([r"\mathbf{x}", "x_1", "x_2"], centred_pairs),
        ),
        "normal-density": Scope(
            symbols={r"\mu": Real(), r"\tau": Positive()},
            ties={"f(x)": lambda v: stats.norm.pdf(v("x"), v(r"\mu"), v(r"\tau"))},
        ),
        ("small-hessian", "taylor-vector"): Scope(symbols={"d": 2}),
        "eigenvalue-bound": Scope(
            symbols={
                "a_1": Real(),
                "a_2": Real(),
                r"\gamma_1": lambda v: np.linalg.eigvalsh(v("A"))[1],
                r"\gamma_2": lambda v: np.linalg.eigvalsh(v("A"))[0],
                r"\mathbf{u}_1": lambda v: np.linalg.eigh(v("A"))[1][:, 1],
                r"\mathbf{u}_2": lambda v: np.linalg.eigh(v("A"))[1][:, 0],
            }
        ),
    },
    daggers=["taylor:1", "taylor:2"],
    planted=[
        (r"\frac{P(y = 1, x = 1)}{P(x = 1)}", r"\frac{P(y = 1, x = 1)}{P(y = 1)}"),
        (r"a^2\operatorname{Var}", r"a\operatorname{Var}"),
        (r"+ 2\operatorname{Cov}", r"+ \operatorname{Cov}"),
        (r"\operatorname{Cov}[\mathbf{x}]\,A^\top", r"\operatorname{Cov}[\mathbf{x}]\,A"),
        (r"&\le \gamma_1\,", r"&\le \gamma_2\,"),
    ],
)
