from itertools import islice

from logitbook.model import LogLoss
from logitbook.optimizers import backtrack, inverse_hessian_times, irls, undamped_newton
from tests.equations import Real, Scope, Spec

THREE_OF_FOUR = LogLoss([[1]] * 4, [1, 1, 1, 0])


def one_step(iterates):
    return next(islice(iterates, 1, None))


def corrected(v):
    return inverse_hessian_times(v(r"\mathbf{v}"), [(v(r"\mathbf{u}"), v(r"\boldsymbol{\gamma}"))])


SPEC = Spec(
    symbols={r"\theta": Real(), "A": Real("d", "d")},
    ties={
        "f(0.3)": lambda v: THREE_OF_FOUR.value([0.3]),
        r"J(\boldsymbol{\theta})": lambda v: LogLoss(v.X, v.y).value(v.theta),
        r"\mathbf{g}": lambda v: LogLoss(v.X, v.y).gradient(v.theta),
        "H": lambda v: LogLoss(v.X, v.y).hessian(v.theta),
        r"\boldsymbol{\theta}^{\text{new}}": lambda v: one_step(
            undamped_newton(LogLoss(v.X, v.y), v.theta)
        ),
        r"(X^\top S X)^{-1} X^\top S\,\tilde{\mathbf{z}}": lambda v: one_step(
            irls(v.X, v.y, v.theta)
        ),
    },
    scopes={
        "armijo": Scope(
            symbols={
                r"\alpha": lambda v: backtrack(
                    LogLoss(v.X, v.y), v.theta, v(r"\mathbf{u}"), v(r"\mathbf{g}^\top\mathbf{u}")
                )
            }
        ),
        ("rank-one", "bfgs-update"): Scope(
            symbols={
                r"\mathbf{u}": Real("d"),
                r"\boldsymbol{\gamma}": Real("d"),
                # The library's first guess.
                "B": r"\frac{\lVert\boldsymbol{\gamma}\rVert^2}"
                r"{\boldsymbol{\gamma}^\top\mathbf{u}}\,I_d",
            },
            ties={r"(B^{\text{new}})^{-1}\mathbf{v}": corrected},
        ),
    },
    daggers=["quadratic-convergence:1", "quadratic-convergence:2"],
    planted=[
        (r"\mathbf{u} &:= -H^{-1}\mathbf{g}", r"\mathbf{u} &:= H^{-1}\mathbf{g}"),
        (r"\tilde{z}_i := z_i + ", r"\tilde{z}_i := z_i - "),
        (r"- \frac{(B\mathbf{u})", r"+ \frac{(B\mathbf{u})"),
        (r"\mathbf{u}}{100}", r"\mathbf{u}}{1}"),
    ],
)
