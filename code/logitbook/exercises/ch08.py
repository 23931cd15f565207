"""Chapter 8's exercises."""

import numpy as np

from logitbook import LogLoss, sigmoid
from logitbook.arrays import Matrix, Vector
from logitbook.datasets import two_clouds
from logitbook.equations.plain import Goal, Name, Setting
from logitbook.exercises import Coding, Derivation, Mistake, Number, Prediction
from logitbook.exercises.cases import problems
from logitbook.exercises.settings import sigma
from logitbook.features import with_ones
from logitbook.optimizers import newton, run, undamped_newton


def _newton(X: Matrix, y: Vector, count: int) -> Vector:
    loss = LogLoss(X, y)
    return run(
        loss, undamped_newton(loss, np.zeros(X.shape[1])), max_steps=count, tolerance=0
    ).theta


first_step = Number(
    "ch08.first_step",
    answer=lambda: _newton(np.ones((10, 1)), np.arange(10.0).clip(max=1), 1)[0],
    decimals=2,
    explanation="It falls short of log 9 = 2.197, because the loss bends most at zero.",
    mistakes={
        "That is the minimum, log 9. One step does not get that far.": lambda: np.log(9),
        "That is minus the slope. Divide it by the curvature.": lambda: 0.4,
        "Divide by the curvature, rather than multiplying.": lambda: 0.1,
        "The curvature uses the model's p, which is 1/2, not the share who pass.": lambda: (
            0.4 / 0.09
        ),
    },
)

method = Coding(
    "ch08.method",
    starter='''
        def my_newton(X, y, count):
            """theta after `count` full Newton steps from zeros."""
            return ...
    ''',
    solution="""
        def my_newton(X, y, count):
            theta = np.zeros(X.shape[1])
            for _ in range(count):
                p = sigmoid(X @ theta)
                gradient = X.T @ (p - y) / len(y)
                hessian = (X.T * (p * (1 - p))) @ X / len(y)
                theta = theta - np.linalg.solve(hessian, gradient)
            return theta
    """,
    given=[sigmoid],
    cases=lambda: [
        {"X": case["X"], "y": case["y"], "count": count}
        for case, count in zip(problems(), (1, 2, 2, 6), strict=True)
    ],
    expected=_newton,
    mistakes=[
        Mistake("range(count)", "range(count - 1)", "That is one step too few."),
        Mistake("range(count)", "range(count + 1)", "That is one step too many."),
        Mistake("theta - np", "theta + np", "The sign is flipped: these steps climb the loss."),
        Mistake(
            "@ X / len(y)",
            "@ X",
            "The gradient has its 1/n but the Hessian has none, so each step is n times too short.",
        ),
        Mistake(
            "(p - y) / len(y)",
            "(p - y)",
            "The Hessian has its 1/n but the gradient has none, so each step is n times too long.",
        ),
        Mistake(
            "(X.T * (p * (1 - p)))",
            "X.T",
            "That is linear regression's Hessian. Weight each row by p(1 − p).",
        ),
        Mistake(
            "np.linalg.solve(hessian, gradient)",
            "gradient / np.diag(hessian)",
            "That uses the Hessian's diagonal alone. Solve the whole system.",
        ),
    ],
)


def _units_change_nothing() -> bool:
    clouds = two_clouds()
    losses = [LogLoss(with_ones(clouds.X * [1, unit]), clouds.y) for unit in (1, 1000)]
    runs = [run(loss, newton(loss, np.zeros(3)), max_steps=5).losses for loss in losses]
    return np.allclose(runs[0], runs[1], rtol=1e-9)


units = Prediction(
    "ch08.units",
    options={
        "The same, because it is still the same model.": (
            "The weight is 1,000 times smaller, so the scores agree."
        ),
        "Higher, because the valley is now far narrower.": (
            "It is far narrower, and that would stall descent. But the bowl narrows with it."
        ),
        "Lower, because the gradient is now far larger.": "The curvature has grown to match.",
    },
    right="a",
    evidence=_units_change_nothing,
)


two_students = Derivation(
    "ch08.two_students",
    setting=Setting(
        [
            Name("theta t z", r"\theta", drawn="Real"),
            sigma("theta"),
            Name("p", "p", definition=r"p := \sigma(\theta)"),
            Name("J", "J", definition=r"J := -\tfrac12\log p - \tfrac12\log(1-p)"),
            Name("g", "g", definition=r"g := \frac{dJ}{d\theta}"),
            Name("H", "H", definition=r"H := \frac{d^2J}{d\theta^2}"),
        ],
        variable="theta",
    ),
    goals=[
        Goal(
            ["g/H", "theta - g/H"],
            names="theta",
            most=2,
            without="e",
            missing="End at sinh(theta).",
        )
    ],
    shown=True,
    opening="g/H",
    solution="""
        g/H
        = (sigma(theta) - 1/2)/(sigma(theta) (1 - sigma(theta)))
        = (e^theta - 1)/(2 (1 + e^theta)) * (1 + e^theta)^2/e^theta
        = (e^(2 theta) - 1)/(2 e^theta)
        = sinh(theta)
    """,
)
