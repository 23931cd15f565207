import numpy as np

from logitbook import L1, LogLoss, log_loss
from logitbook.features import Standardiser
from logitbook.model import Objective
from tests.equations import Positive, Scope, Spec


def scale(v):
    return Standardiser.of(v.X[:, 1:])


SPEC = Spec(
    symbols={
        "C": Positive(),
        r"\boldsymbol{\ell}": lambda v: log_loss(v.X @ v.theta, v.y),
        r"\bar{x}_j": lambda v: np.append(0, scale(v).mean),
        r"\text{sd}_j": lambda v: np.append(1, scale(v).scale),
    },
    definitions=[r"J := \frac{1}{n}\sum_i \ell_i", r"R := \lVert\mathbf{w}\rVert_1"],
    ties={
        r"\lambda": lambda v: L1.from_C(v("C"), len(v.y)).strength,
        r"J + \lambda R": lambda v: Objective(LogLoss(v.X, v.y), L1.from_C(v("C"), len(v.y))).value(
            v.theta
        ),
    },
    scopes={
        ("same-scores", "price-by-units", "tenfold-units"): Scope(
            indices={"j": (1, "d-1")},
            ties={
                r"\tilde{w}_1": lambda v: scale(v).standard_units(v.theta)[1],
                r"\tilde{x}_{1,1}": lambda v: scale(v)(v.X[:, 1:])[0, 0],
            },
        )
    },
    planted=[
        (r"\lambda := \frac{1}{C\,n}", r"\lambda := \frac{1}{C}"),
        (r"{2\,\text{sd}_j^2}", r"{2\,\text{sd}_j}"),
        (r"\approx 3.3", r"\approx 3.5"),
    ],
)
