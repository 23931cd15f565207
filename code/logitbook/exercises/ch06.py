"""Chapter 6's exercises."""

import numpy as np

from logitbook import LogLoss, sigmoid
from logitbook.arrays import Matrix, Vector
from logitbook.datasets import two_clouds
from logitbook.equations.plain import Goal, Name, Setting
from logitbook.exercises import Coding, Derivation, Mistake, Number, Prediction
from logitbook.exercises.cases import problems
from logitbook.exercises.settings import LOG_LOSS
from logitbook.features import with_ones
from logitbook.optimizers import gradient_descent, run

_X = np.array([[1.0, -6], [1, 0], [1, 6]])

safe_step = Number(
    "ch06.safe_step",
    answer=lambda: 1 / LogLoss(_X, [0, 1, 1]).max_curvature(),
    decimals=3,
    explanation="The labels played no part: L depends on X alone.",
    mistakes={
        "That is L. The safe step is 1/L.": lambda: 6,
        "That is the step for linear regression. Log loss has a further factor of ¼.": lambda: (
            1 / 24
        ),
        "The Hessian is a mean over the rows: divide by n = 3.": lambda: 1 / 18,
    },
)


def _descend(X: Matrix, y: Vector, theta: Vector, step: float, count: int) -> Vector:
    loss = LogLoss(X, y)
    return run(loss, gradient_descent(loss, theta, step), max_steps=count, tolerance=0).theta


descent = Coding(
    "ch06.descent",
    starter='''
        def my_descent(X, y, theta, step, count):
            """theta after `count` steps of descent on the mean log loss."""
            return ...
    ''',
    solution="""
        def my_descent(X, y, theta, step, count):
            for _ in range(count):
                p = sigmoid(X @ theta)
                theta = theta - step * X.T @ (p - y) / len(y)
            return theta
    """,
    given=[sigmoid],
    cases=lambda: [
        case | {"step": step, "count": count}
        for case, step, count in zip(problems(), (0.5, 2.0, 0.3, 1.0), (1, 2, 5, 30), strict=True)
    ],
    expected=_descend,
    picture="descents",
    mistakes=[
        Mistake("theta - step", "theta + step", "The sign is flipped: these steps climb the loss."),
        Mistake(" / len(y)", "", "The 1/n is missing, so each step is n times too long."),
        Mistake("range(count)", "range(count - 1)", "That is one step too few."),
        Mistake("range(count)", "range(count + 1)", "That is one step too many."),
        Mistake("range(count)", "range(1)", "That is the first step alone. Return after the loop."),
        Mistake("sigmoid(X @ theta)", "X @ theta", "That is linear regression: p needs a sigmoid."),
        Mistake(
            "for _ in range(count):\n        p = sigmoid(X @ theta)",
            "p = sigmoid(X @ theta)\n    for _ in range(count):",
            "Every step uses the first gradient. Compute p afresh inside the loop.",
        ),
        Mistake(
            "theta = theta - step * X.T @ (p - y) / len(y)",
            "theta = theta.copy()\n        for j in range(len(theta)):\n"
            "            theta[j] -= step * X[:, j] @ (sigmoid(X @ theta) - y) / len(y)",
            "Later components see the earlier ones' new values. Compute the whole gradient first, "
            "and then change theta.",
        ),
    ],
)


def _stays_finite() -> bool:
    clouds = two_clouds()
    loss = LogLoss(with_ones(clouds.X[:, 1:]), clouds.y)
    history = run(loss, gradient_descent(loss, np.array([1.0, 3]), 100), max_steps=100, tolerance=0)
    return history.steps == 100 and 1 < history.losses.max() < 1e4


huge_step = Prediction(
    "ch06.huge_step",
    options={
        "It grows faster and faster, until the numbers overflow.": (
            "That happens to linear regression, whose gradient grows with the distance."
        ),
        "It jumps up and down, often to large values, but does not blow up.": (
            "Each p − y lies between −1 and 1, so no step can be longer than a fixed amount."
        ),
        "It falls smoothly, and much sooner.": "The guarantee ran out long before a step of 100.",
    },
    right="b",
    evidence=_stays_finite,
)


shrinking = Derivation(
    "ch06.shrinking",
    setting=Setting(
        [
            Name("theta_1 theta w", r"\theta_1", drawn="Real"),
            Name("alpha a", r"\alpha", drawn="Positive"),
            Name(
                "theta_new theta_1_new w_new",
                r"\theta_{\text{new}}",
                definition=r"\theta_{\text{new}} := \theta_1 - \alpha(4\theta_1 - 1)",
            ),
        ],
        variable="theta_1",
    ),
    goals=[
        Goal(
            ["theta_1 - alpha (4 theta_1 - 1) - 1/4"],
            names="theta_1 alpha",
            most=2,
            parts=["theta_1 - 1/4"],
            missing="End with one factor times the old distance, (theta_1 - 1/4).",
        )
    ],
    opening="# The new distance from 1/4:",
    solution="""
        theta_1 - alpha (4 theta_1 - 1) - 1/4
        = (theta_1 - 1/4) - 4 alpha (theta_1 - 1/4)
        = (1 - 4 alpha) (theta_1 - 1/4)
    """,
)

hessian = Derivation(
    "ch06.hessian",
    setting=LOG_LOSS.including(
        Name("g", "g", "d", definition=r"\mathbf{g} := \nabla J"),
        Name("H", "H", "dd", definition=r"H := \nabla^2 J"),
    ),
    goals=[
        Goal(
            ["H_jk"],
            names="p s X n sum",
            most=5,
            needs="sum",
            missing="Write H_jk as one sum over the rows, with no derivative left in it.",
        ),
        Goal(
            ["H"],
            names="p s S X n",
            most=5,
            missing="On a new line, begin with H =, and write it with matrices and no sum.",
        ),
    ],
    shown=True,
    opening="H_jk = d/dtheta_k (dJ/dtheta_j)",
    solution="""
        H_jk = d/dtheta_k (dJ/dtheta_j)
        = d/dtheta_k (1/n) sum_i (p_i - y_i) x_ij
        = (1/n) sum_i dp_i/dtheta_k x_ij
        = (1/n) sum_i s_i dz_i/dtheta_k x_ij
        = (1/n) sum_i x_ij s_i x_ik
        H = X^T S X/n
    """,
)
