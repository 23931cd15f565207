from itertools import islice

import numpy as np

from logitbook import L1, L2, ElasticNet, LogLoss, fit
from logitbook.fitting import zeroing_strength
from logitbook.model import Objective, soft_threshold
from logitbook.optimizers import proximal_gradient
from tests.equations import Between, Positive, Probability, Real, Scope, Spec


def objective(v, penalty):
    return Objective(LogLoss(v.X, v.y), penalty)


def prior(kind, strength):
    """The printed density is the library's, at the strength that the prose names."""
    ratio = r"\log P(\boldsymbol{\theta}) - \log P(0\,\boldsymbol{\theta})"
    return Scope(ties={ratio: lambda v: kind(v(strength)).log_prior(v.theta[1:], len(v.y))})


def one_step(v):
    iterates = proximal_gradient(objective(v, L1(v(r"\lambda"))), v.theta, v(r"\alpha"))
    return next(islice(iterates, 1, None))


SPEC = Spec(
    symbols={
        r"\tau": Positive(),
        "b": Positive(),
        "a": Positive(),
        "u": Real(),
        "w": Real(),
        r"\rho": Probability(),
        "L": lambda v: LogLoss(v.X, v.y).max_curvature(),
        r"\alpha": Between(0, "1/L"),
    },
    daggers=["posterior-objective:1"],
    definitions=[r"\mathbf{g} := \nabla J", r"\bar{y} := \frac{1}{n}\sum_i y_i"],
    ties={
        "J": lambda v: LogLoss(v.X, v.y).value(v.theta),
        r"F_{\text{ridge}}": lambda v: objective(v, L2(v(r"\lambda"))).value(v.theta),
        r"F_{\text{lasso}}": lambda v: objective(v, L1(v(r"\lambda"))).value(v.theta),
        r"F_{\text{net}}": lambda v: objective(v, ElasticNet(v(r"\lambda"), v(r"\rho"))).value(
            v.theta
        ),
        r"\lambda_{\text{zero}}": lambda v: zeroing_strength(v.X[:, 1:], v.y),
        r"\operatorname{soft}(u, a)": lambda v: soft_threshold(np.float64(v("u")), v("a")),
    },
    scopes={
        "posterior-objective": Scope(
            definitions=[  # any prior would do, and any total
                r"P(\boldsymbol{\theta}) := 1/(1 + \lVert\boldsymbol{\theta}\rVert^2)",
                r"P(\boldsymbol{\theta} \mid \mathbf{y}) := "
                r"7\,\mathcal{L}(\boldsymbol{\theta})\,P(\boldsymbol{\theta})",
            ]
        ),
        "gaussian-prior": prior(L2, r"1/(n\tau^2)"),
        "map-lasso": prior(L1, "1/(nb)"),
        "two-row-pull": Scope(
            ties={"f(w)": lambda v: LogLoss([[1, -1], [1, 1]], [0, 1]).value([0, v("w")])}
        ),
        ("proximal-split", "proximal-step"): Scope(
            parameters=[r"\mathbf{v}"], ties={r"\boldsymbol{\theta}^{\text{new}}": one_step}
        ),
        "ridge-step": Scope(),
        "lasso-conditions": Scope(
            symbols={
                r"\lambda": Between(0.01, 0.2),
                r"\boldsymbol{\theta}": lambda v: fit(v.X[:, 1:], v.y, L1(v(r"\lambda"))).theta,
            },
            indices={"j": (1, "d-1")},
        ),
    },
    planted=[
        (r"\frac{1}{2n\tau^2}", r"\frac{1}{2\tau^2}"),
        (r"\frac{1}{nb}\sum_j \lvert w_j", r"\frac{1}{nb}\sum_j \lvert \theta_j"),
        (r"\lvert g_j\rvert &\le \lambda", r"\lvert g_j\rvert &\ge \lambda"),
        (r"\operatorname{soft}(u_j, \alpha\lambda)", r"\operatorname{soft}(u_j, \lambda)"),
    ],
)
