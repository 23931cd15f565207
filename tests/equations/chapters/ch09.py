import numpy as np

from logitbook import L2, LogLoss, Objective, fit, fit_firth, sigmoid
from logitbook.model.firth import Firth
from tests.equations import Positive, Scope, Spec

TUTORED = np.array([[1.0, 0]] * 4 + [[1, 1]] * 3)
PASSED = np.array([0, 0, 0, 1, 1, 1, 1])
TUTOR = {"X": TUTORED.tolist(), r"\mathbf{y}": PASSED.tolist()}
HAT = r"\hat{\boldsymbol{\theta}}"


def firth(v):
    return Firth(2 * v.y - 1, np.ones(len(v.y)), v.X).loss_and_pulls(v.X @ v.theta)[0] / len(v.y)


def firth_share(v):
    passes, fails = v("n_1"), v("n_0")
    model = fit_firth(np.empty((2, 0)), [1, 0], sample_weight=[passes, fails])
    return sigmoid(model.intercept)


SPEC = Spec(
    symbols={
        "w": Positive(),
        "W_0": Positive(),
        "W_1": Positive(),
        HAT: lambda v: fit(v.X[:, 1:], v.y).theta,
    },
    definitions=[r"\sigma(z) := \frac{1}{1+e^{-z}}"],
    ties={
        r"J(\boldsymbol{\theta})": lambda v: LogLoss(v.X, v.y).value(v.theta),
        "H": lambda v: LogLoss(v.X, v.y).hessian(v.theta),
        r"F_{\text{Firth}}(\boldsymbol{\theta})": firth,
        r"F(\boldsymbol{\theta})": lambda v: Objective(LogLoss(v.X, v.y), L2(v(r"\lambda"))).value(
            v.theta
        ),
    },
    scopes={
        "two-rows-apart": Scope(
            ties={"f(w)": lambda v: LogLoss([[1, -1], [1, 1]], [0, 1]).value([0, v("w")])}
        ),
        "always-downhill": Scope(symbols=TUTOR | {r"\mathbf{v}": [0, 1]}),
        "residuals-balance": Scope(symbols={r"\boldsymbol{\theta}": HAT}),
        "overlap-bound": Scope(symbols=TUTOR | {r"\mathbf{v}": [0, 1]}),
        ("firth-one-group", "firth-share"): Scope(
            symbols={"n_1": Positive(), "n_0": Positive()},
            ties={r"\hat{p}": firth_share},
        ),
    },
    planted=[
        (
            r"\big(1 - \sigma(m_i)\big)\,\tilde{\mathbf{x}}_i^\top",
            r"\sigma(m_i)\,\tilde{\mathbf{x}}_i^\top",
        ),
        (r"- \frac{1}{2n}\log\det", r"+ \frac{1}{2n}\log\det"),
        (r"{n_0 + n_1 + 1}", r"{n_0 + n_1}"),
        (r"&\ge \sqrt{\sum_i", r"&\le \sqrt{\sum_i"),
    ],
)
