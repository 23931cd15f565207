import numpy as np

from logitbook import L2, LogLoss, Objective, fit, fit_firth, sigmoid
from logitbook.model.firth import Firth
from tests.equations import Positive, Scope, Spec

TUTORED = np.array([[1.0, 0]] * 4 + [[1, 1]] * 3)
PASSED = np.array([0, 0, 0, 1, 1, 1, 1])
TUTOR = {"X": TUTORED.tolist(), r"\mathbf{y}": PASSED.tolist()}
HAT = r"\hat{\boldsymbol{\theta}}"


def firth(v):
    return -Firth(2 * v.y - 1, np.ones(len(v.y)), v.X).loss_and_pulls(v.X @ v.theta)[0]


def firth_share(v):
    passes, fails = v("A"), v("B")
    model = fit_firth(np.empty((2, 0)), [1, 0], sample_weight=[passes, fails])
    return sigmoid(model.intercept)


SPEC = Spec(
    symbols={
        "t": Positive(),
        "U": Positive(),
        "V": Positive(),
        HAT: lambda v: fit(v.X[:, 1:], v.y).theta,
    },
    definitions=[r"\sigma(z) := \frac{1}{1+e^{-z}}"],
    ties={
        r"J(\boldsymbol{\theta})": lambda v: LogLoss(v.X, v.y).value(v.theta),
        "H": lambda v: LogLoss(v.X, v.y).hessian(v.theta),
        r"F(\boldsymbol{\theta})": firth,
        r"J_{\text{pen}}(\boldsymbol{\theta})": lambda v: Objective(
            LogLoss(v.X, v.y), L2(v(r"\lambda"))
        ).value(v.theta),
    },
    scopes={
        "two-rows-apart": Scope(
            ties={"f(t)": lambda v: LogLoss([[1, -1], [1, 1]], [0, 1]).value([0, v("t")])}
        ),
        "always-downhill": Scope(symbols=TUTOR | {r"\mathbf{v}": [0, 1]}),
        "residuals-balance": Scope(symbols={r"\boldsymbol{\theta}": HAT}),
        "penalty-fence": Scope(
            symbols=TUTOR
            | {r"\boldsymbol{\theta}": lambda v: fit(v.X[:, 1:], v.y, L2(v(r"\lambda"))).theta}
        ),
        ("firth-one-group", "firth-share"): Scope(
            symbols={"A": Positive(), "B": Positive()},
            ties={r"\hat{p}": firth_share},
        ),
    },
    planted=[
        (r"&= -\frac{1}{n}\sum_i \sigma(-m_i)\,u_i", r"&= -\frac{1}{n}\sum_i \sigma(m_i)\,u_i"),
        (r"+ \tfrac12\log\det", r"- \tfrac12\log\det"),
        (r"\frac{A + \tfrac12}{A + B + 1}", r"\frac{A + \tfrac12}{A + B}"),
    ],
)
