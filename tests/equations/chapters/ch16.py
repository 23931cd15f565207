import numpy as np

from logitbook.model import SoftmaxLoss, softmax
from tests.equations import OneHot, Real, Scope, Spec


def loss(v):
    return SoftmaxLoss(v.X, v("Y").argmax(axis=1), classes=len(v(r"\Theta")))


def gradient(v):
    return loss(v).gradient(v(r"\Theta").ravel()).reshape(v(r"\Theta").shape)


ONE_ROW = ("softmax-slope", "softmax-error", "softmax-convex", "softmax-effect")
BY_HAND = (
    "softmax-theta-by-hand",
    "softmax-errors-by-hand",
    "softmax-by-hand",
    "softmax-product-by-hand",
)
BIRDS = {
    "K": 3,
    "X": [[1, -1], [1, 0], [1, 1]],
    "Y": np.eye(3).tolist(),
    r"\Theta": r"\begin{bmatrix} 0 & 0 \\ 0 & \log 2 \\ 0 & \log 5 \end{bmatrix}",
}

SPEC = Spec(
    symbols={r"\mathbf{z}": Real("K"), "a": Real()},
    ties={
        r"\mathbf{p}": lambda v: softmax(v(r"\mathbf{z}")),
        r"J(\Theta)": lambda v: loss(v).value(v(r"\Theta").ravel()),
        r"\nabla J(\Theta)": gradient,
    },
    scopes={
        "softmax-binary": Scope(symbols={"K": 2}),
        ONE_ROW: Scope(
            symbols={r"\mathbf{y}": OneHot("K"), r"\mathbf{v}": Real("K"), r"\mathbf{w}": Real("K")}
        ),
        BY_HAND: Scope(symbols=BIRDS),
    },
    planted=[
        (r"\sigma(z_2 - z_1)", r"\sigma(z_1 - z_2)"),
        (r"p_c\,\big([c = c'] - p_{c'}\big)", r"p_c\,\big(1 - p_{c'}\big)"),
        (r"\Big) - \sum_{c'} y_{c'}", r"\Big) + \sum_{c'} y_{c'}"),
        (r"\boxed{\frac{1}{n}(P - Y)^\top X}", r"\boxed{\frac{1}{n}(Y - P)^\top X}"),
        (r"0.016 & 0.179", r"0.016 & 0.197"),
    ],
)
