"""Chapter 16's exercises."""

from typing import Any

import numpy as np

from logitbook.arrays import Matrix, Vector
from logitbook.equations.plain import Goal, Name, Setting
from logitbook.exercises import Coding, Derivation, Mistake, Number, Prediction
from logitbook.model import SoftmaxLoss, softmax


def _odds_of_c_against_b(x: float) -> float:
    _, b, c = softmax(x * np.array([0, 1.2, 0.5]))
    return c / b


other_pair = Number(
    "ch16.other_pair",
    answer=lambda: _odds_of_c_against_b(1) / _odds_of_c_against_b(0),
    decimals=2,
    unit="times|x|×",
    explanation="C gains on A, but B gains faster.",
    mistakes={
        "That is C against A. Subtract B's weight first.": lambda: np.exp(0.5),
        "That is B against C: turn it over.": lambda: np.exp(0.7),
        "That is the change in the log-odds. Raise e to it.": lambda: -0.7,
        "Subtract the weights, and do not divide them.": lambda: 0.5 / 1.2,
    },
)


def _scores() -> list[dict[str, Matrix]]:
    return [
        {"Z": np.array([[0.0, 0, 0], [0, 1, 2]])},
        {"Z": np.array([[1.0, -1], [3, 0]])},
        {"Z": np.random.default_rng(0).normal(0, 3, (6, 4)).round(1)},
        {"Z": np.array([[1000.0, 999, 998], [-998, -999, -1000]])},
        {"Z": np.array([[-1000.0, 1000, -1000], [999, -1000, 1000]])},
    ]


stable_softmax = Coding(
    "ch16.stable_softmax",
    starter='''
        def my_softmax(Z):
            """The softmax of each row of Z."""
            return ...
    ''',
    solution="""
        def my_softmax(Z):
            powers = np.exp(Z - Z.max(axis=1, keepdims=True))
            return powers / powers.sum(axis=1, keepdims=True)
    """,
    cases=_scores,
    expected=softmax,
    mistakes=[
        Mistake(
            "Z - Z.max(axis=1, keepdims=True)",
            "Z",
            "The formula is right, but exp(1000) overflows. Subtract each row's largest score.",
        ),
        Mistake(
            "Z.max(axis=1, keepdims=True)",
            "Z.max()",
            "One shift for the whole matrix leaves a low row with 0 ÷ 0. Shift each row by its "
            "own largest score.",
        ),
        Mistake("axis=1", "axis=0", "Your columns add up to 1. It is each row that should."),
        Mistake(
            "powers.sum(axis=1, keepdims=True)",
            "powers.sum()",
            "That divides by the total of the whole matrix. Each row needs its own total.",
        ),
        Mistake(
            ", keepdims=True",
            "",
            "NumPy lines a flat vector up with the columns, not the rows. Use keepdims=True.",
        ),
    ],
)


def _problems() -> list[dict[str, Any]]:
    """First the chapter's three birds. In the last two, the batch lacks a class."""
    X = np.array([[1.0, -1], [1, 0], [1, 1]])
    cases = [{"X": X, "y": np.arange(3), "Theta": np.zeros((3, 2))}]
    random = np.random.default_rng(0)
    for n, d, classes, seen in (
        (5, 2, 3, [0, 1, 2]),
        (30, 3, 4, [0, 1, 2, 3]),
        (6, 4, 3, [0, 1]),
        (5, 3, 3, [0, 2]),
    ):
        X = np.column_stack([np.ones(n), random.normal(size=(n, d - 1)).round(1)])
        Theta = random.normal(size=(classes, d)).round(1)
        cases.append({"X": X, "y": random.permutation(np.resize(seen, n)), "Theta": Theta})
    return cases


def _gradient(X: Matrix, y: Vector, Theta: Matrix) -> Matrix:
    return SoftmaxLoss(X, y, classes=len(Theta)).gradient(Theta.ravel()).reshape(Theta.shape)


gradient = Coding(
    "ch16.gradient",
    starter='''
        def my_softmax_gradient(X, y, Theta):
            """The gradient of the mean softmax loss, with the shape of Theta."""
            return ...
    ''',
    solution="""
        def my_softmax_gradient(X, y, Theta):
            P = softmax(X @ Theta.T)
            Y = np.eye(len(Theta))[y]
            return (P - Y).T @ X / len(y)
    """,
    given=[softmax],
    cases=_problems,
    expected=_gradient,
    mistakes=[
        Mistake("(P - Y)", "(Y - P)", "The sign is flipped: an error is prediction minus label."),
        Mistake(" / len(y)", "", "The 1/n is missing: this is the gradient of the summed loss."),
        Mistake(
            "(P - Y).T @ X", "X.T @ (P - Y)", "That is transposed. Theta has a row for each class."
        ),
        Mistake(
            "np.eye(len(Theta))[y]",
            "y[:, None]",
            "That subtracts the class numbers. Turn them into one-hot rows first.",
        ),
        Mistake(
            "len(Theta)",
            "y.max() + 1",
            "These rows lack the last class. Take the number of classes from Theta, not from y.",
        ),
        Mistake(
            "softmax(X @ Theta.T)",
            "1 / (1 + np.exp(-X @ Theta.T))",
            "A sigmoid for each class gives one-vs-rest's gradient. Use softmax.",
        ),
    ],
)


def _gentoo_fades() -> bool:
    from logitbook.figures.ch16 import BILL, regions

    weights, (bill, flipper) = np.array(regions.settings["weights"]), regions.settings["bird"]
    before, after = (softmax(weights @ (x, flipper))[2] for x in (bill, BILL.high))
    return bool(weights[2, 0] > 0 and before > 0.05 and after < 0.005)


longer_bill = Prediction(
    "ch16.longer_bill",
    options={
        "It falls to nearly 0.": "Its score rises, but only differences of scores matter.",
        "It rises slowly all the way.": (
            "Its score does. Compare that with what Chinstrap's score is doing."
        ),
        "It settles at one third.": "That would need all three scores to become equal.",
    },
    right="a",
    evidence=_gentoo_fades,
)


convex = Derivation(
    "ch16.convex",
    setting=Setting(
        [
            Name("z", "z", "K", drawn="Real"),
            Name("p", "p", "K", definition=r"p_c := \frac{e^{z_c}}{\sum_k e^{z_k}}"),
            Name("H", "H", "KK", definition=r"H := \frac{\partial\mathbf{p}}{\partial\mathbf{z}}"),
            Name("v", "v", "K", drawn="Real"),
            Name("vbar v_bar", r"\bar{v}", definition=r"\bar{v} := \sum_c p_c v_c"),
        ],
        indices=dict.fromkeys("ckijl", "K"),
        variable="z",
    ),
    goals=[
        Goal(
            ["v^T H v"],
            names="p v vbar sum",
            most=4,
            parts=["(v_c - vbar)^2 or (v_c - v_k)^2"],
            missing="Take v^T H v to a sum whose every term is a square times probabilities.",
        )
    ],
    opening="dp_c/dz_k",
    solution="""
        dp_c/dz_k = p_c ([c = k] - p_k)
        H = diag(p) - p p^T
        v^T H v = sum_c p_c v_c^2 - vbar^2
        = sum_c p_c (v_c - vbar)^2
        >= 0
    """,
)
