from itertools import product
from types import SimpleNamespace

import numpy as np

from logitbook.model import LogLoss
from logitbook.optimizers import adam, momentum, sgd, shrinking
from tests.equations import Positive, Probability, Real, Scope, Spec, Subset

NEW, BATCH = r"\boldsymbol{\theta}^{\text{new}}", r"\mathbf{g}_\text{batch}"


def rows(count):
    """That many row numbers, drawn independently."""

    def outcomes(v):
        chance = v.exact(f"1/n^{count}")
        return [(chance, *drawn) for drawn in product(range(1, len(v.y) + 1), repeat=count)]

    return outcomes


def chosen(v):
    """The batch's row numbers, counted from 0."""
    return np.flatnonzero(v(r"\sum_{i \in \mathcal{B}} I_n\,\mathbf{e}_i"))


def sgd_step(v):
    return list(sgd(LogLoss(v.X, v.y), v.theta, v(r"\alpha"), [chosen(v)]))[-1]


def second_step(rule, v, earlier, *shares):
    """The rule's step from theta on the page's batch, after one batch with the earlier gradient."""
    told = SimpleNamespace(batch=lambda slope: SimpleNamespace(gradient=lambda _: slope))
    _, one, two = rule(told, v.theta, v(r"\alpha"), [earlier, v(BATCH)], *map(v, shares))
    return v.theta + two - one


SPEC = Spec(
    symbols={
        "L": lambda v: LogLoss(v.X, v.y).max_curvature(),
        r"\mathcal{B}": Subset("n"),
        "b": r"\sum_{i \in \mathcal{B}} 1",
        "T": Positive(),
        "t": 2,
        r"\beta": Probability(),
        r"\beta_1": Probability(),
        r"\beta_2": Probability(),
    },
    random=(["i"], rows(1)),
    ties={
        r"J(\boldsymbol{\theta})": lambda v: LogLoss(v.X, v.y).value(v.theta),
        r"\mathbf{g}": lambda v: LogLoss(v.X, v.y).gradient(v.theta),
        NEW: sgd_step,
        r"\alpha^{(t)}": lambda v: shrinking(v(r"\alpha"), v("T"))(v("t")),
    },
    scopes={
        "momentum-update": Scope(
            symbols={r"\boldsymbol{\mu}": Real("d")},
            ties={NEW: lambda v: second_step(momentum, v, v(r"\boldsymbol{\mu}"), r"\beta")},
        ),
        "adam-update": Scope(
            symbols={
                r"\boldsymbol{\mu}": r"(1-\beta_1)\,\mathbf{v}",
                r"\boldsymbol{\nu}": r"(1-\beta_2)\,\mathbf{v} \odot \mathbf{v}",
                r"\epsilon": 1e-8,
            },
            ties={NEW: lambda v: second_step(adam, v, v(r"\mathbf{v}"), r"\beta_1", r"\beta_2")},
        ),
        "biased-visits": Scope(indices={"r": (1, "n")}),
        "pair-noise": Scope(random=(["i", "i'"], rows(2))),
    },
    planted=[
        (
            r"\lVert\mathbf{g}\rVert^2 + \tfrac12 L\alpha^2 V",
            r"\lVert\mathbf{g}\rVert^2 + L\alpha^2 V",
        ),
        (r"&= \frac{V}{2}", r"&= \frac{V}{4}"),
        (r"/(1-\beta_2^t)", r"/(1-\beta_1^t)"),
        (r"&= \lVert\mathbf{g}\rVert^2 + V", r"&= \lVert\mathbf{g}\rVert^2 - V"),
        (r"\frac{i-1}{n}", r"\frac{i}{n}"),
    ],
)
