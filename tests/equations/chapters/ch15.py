import numpy as np

from logitbook import LogLoss
from logitbook.features.splines import natural_spline
from tests.equations import Between, Design, Real, Scope, Spec


def library_column(v):
    """The library's column for the first of three knots, without its change of units."""
    knots = np.array([v(r"\xi"), v(r"\xi_\text{a}"), v(r"\xi_\text{b}")])
    return natural_spline(np.array([v("x")]), knots)[0, 1] * (knots[2] - knots[0]) ** 2


SPEC = Spec(
    symbols={r"\Phi": Design("n", "d"), r"\xi": Real()},
    ties={
        r"J(\boldsymbol{\theta})": lambda v: LogLoss(v(r"\Phi"), v.y).value(v.theta),
        r"\nabla J": lambda v: LogLoss(v(r"\Phi"), v.y).gradient(v.theta),
    },
    scopes={
        # Any curves would do. These are neither odd nor even.
        "additive-fails": Scope(definitions=[r"f_1(u) := e^{u} + x u", r"f_2(u) := (u + z)^3"]),
        "interaction": Scope(symbols={"d": 4, "x_1": Real(), "x_2": Real()}),
        "spline-tail": Scope(symbols={"x": Between(2, 9)}),
        ("natural-spline", "spline-cancels"): Scope(
            symbols={
                r"\xi": Between(-3, -2),
                r"\xi_\text{a}": Between(-1.5, -1),
                r"\xi_\text{b}": Between(-0.5, 0),
                "x": Between(-2, 3),
            },
            ties={r"N(x, \xi)": library_column},
        ),
        "quadratic-peak": Scope(symbols={"d": 3}),
    },
    planted=[
        (r"\frac{1}{n}\Phi^\top", r"\frac{1}{n}X^\top"),
        (r"&= \theta_1 + \theta_3 x_2", r"&= \theta_1 + \theta_3 x_1"),
        (r"&= 6x - 6", r"&= 6x + 6"),
        (r"- \frac{\xi_\text{b}-\xi}", r"- \frac{\xi_\text{a}-\xi}"),
    ],
)
