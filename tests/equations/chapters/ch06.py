from itertools import islice

from logitbook.model import LeastSquares, LogLoss
from logitbook.optimizers import gradient_descent
from tests.equations import Spec


def one_step(v):
    return next(islice(gradient_descent(LogLoss(v.X, v.y), v.theta, v(r"\alpha")), 1, None))


SPEC = Spec(
    symbols={"L": lambda v: LogLoss(v.X, v.y).max_curvature()},
    ties={
        r"J(\boldsymbol{\theta})": lambda v: LogLoss(v.X, v.y).value(v.theta),
        r"\mathbf{g}": lambda v: LogLoss(v.X, v.y).gradient(v.theta),
        "H": lambda v: LogLoss(v.X, v.y).hessian(v.theta),
        r"\boldsymbol{\theta}^{\text{new}}": one_step,
        r"\nabla J_{\text{sq}}": lambda v: LeastSquares(v.X, v.y).gradient(v.theta),
    },
    planted=[
        (
            r"+ \tfrac12 L\alpha^2\lVert\mathbf{v}\rVert^2 &&",
            r"+ \tfrac18 L\alpha^2\lVert\mathbf{v}\rVert^2 &&",
        ),
        (r"H &:= \frac{1}{n}X^\top S X", r"H &:= X^\top S X"),
        (r"s_i &:= p_i(1-p_i)", r"s_i &:= p_i(1+p_i)"),
        (r"+ \frac{\alpha}{n}X^\top(\mathbf{y}", r"- \frac{\alpha}{n}X^\top(\mathbf{y}"),
        (r"\frac{\lVert\mathbf{g}\rVert^2}{2L}", r"\frac{\lVert\mathbf{g}\rVert^2}{L}"),
    ],
)
