"""Chapter 5's exercises."""

import numpy as np

from logitbook import LogLoss, sigmoid
from logitbook.equations.plain import Goal, Name
from logitbook.exercises import Coding, Derivation, Mistake, Number, Prediction
from logitbook.exercises.cases import far_problems, problems
from logitbook.exercises.settings import LOG_LOSS, MODEL, ONE_SCORE, SLOPES

slope_at_zero = Number(
    "ch05.slope_at_zero",
    answer=lambda: LogLoss([[1, 1], [1, 2], [1, 6]], [0, 0, 1]).gradient([0, 0])[1],
    decimals=2,
    explanation="The slope is negative, so the weight should go up.",
    mistakes={
        "That is the sum. Divide by n = 3.": lambda: -1.5,
        "That is the intercept's slope. Multiply each error by the hours.": lambda: 1 / 6,
        "That uses the scores, which are 0. The probabilities are σ(0) = ½.": lambda: -2,
        "The sign is flipped. An error is p − y, the prediction minus the label.": lambda: 0.5,
    },
)

gradient = Coding(
    "ch05.gradient",
    starter='''
        def my_gradient(X, y, theta):
            """The gradient of the mean log loss at theta."""
            return ...
    ''',
    solution="""
        def my_gradient(X, y, theta):
            p = sigmoid(X @ theta)
            errors = p - y
            return X.T @ errors / len(y)
    """,
    given=[sigmoid],
    cases=lambda: problems() + far_problems(),
    expected=lambda X, y, theta: LogLoss(X, y).gradient(theta),
    mistakes=[
        Mistake(
            "p - y",
            "y - p",
            "The sign is flipped: this points downhill. The gradient points uphill, with p − y.",
        ),
        Mistake(" / len(y)", "", "The 1/n is missing: this is the gradient of the summed loss."),
        Mistake("len(y)", "len(theta)", "Divide by the number of rows, not of parameters."),
        Mistake(
            "p - y",
            "(1 - 2 * y) * (1 - p)",
            "This is the gradient of a misprinted loss, with 1 − log p in place of log(1 − p). "
            "A row with label 0 should have the error p.",
        ),
        Mistake(
            "sigmoid(X @ theta)",
            "1 / (1 + np.exp(-X @ theta))",
            "The formula is right, but at a score of −1000 it asks for exp(1000), which "
            "overflows. Call sigmoid, which does not.",
        ),
        Mistake(
            "p - y",
            "p - y[:, None]",
            "A column (n, 1) has met a vector (n,), so the errors became an n × n matrix. "
            "Keep p and y flat.",
        ),
        Mistake(
            "p - y",
            "p[:, None] - y",
            "p is a column (n, 1) and y a vector (n,), so the errors became an n × n matrix. "
            "Keep p and y flat.",
        ),
        Mistake(
            "X.T",
            "X",
            "The shapes in a product do not fit. X is n × d, so X @ takes d numbers, such as "
            "theta, and X.T @ takes n, such as the errors.",
        ),
        Mistake("sigmoid(X @ theta)", "X @ theta", "That is linear regression: p needs a sigmoid."),
        Mistake(
            "p - y",
            "(p - y) * p * (1 - p)",
            "That is the gradient of squared error. In the log loss, p(1 − p) cancels.",
        ),
        Mistake(
            "p - y",
            "(p - y) / (p * (1 - p)) * (p * (1 - p))",
            "The stages are right, but at a large score p(1 − p) rounds to 0, and you divide by "
            "it. Cancel it on paper first.",
        ),
    ],
)


def _levels_off() -> bool:
    from logitbook.figures.ch05 import LOG_2, errors

    return all(-1 <= errors(np.array([-LOG_2, weight]))[3] < -0.99 for weight in (-2, -4 * LOG_2))


hopeless = Prediction(
    "ch05.hopeless",
    options={
        "It keeps growing, as the student's loss does.": (
            "The loss keeps growing, but the term is its slope."
        ),
        "It grows, and then fades to zero as the sigmoid flattens.": (
            "That is what squared error does. Here the sigmoid's slope has cancelled."
        ),
        "It grows, and then levels off.": (
            "The error approaches −1, so the term approaches −1 times the row (1, 3)."
        ),
    },
    right="c",
    evidence=_levels_off,
)


_MSE = r"J_{\text{mse}}"

mse_gradient = Derivation(
    "ch05.mse_gradient",
    setting=MODEL.including(
        *SLOPES,
        Name("J J_mse", _MSE, definition=_MSE + r" := \frac{1}{2n}\sum_i (p_i - y_i)^2"),
    ),
    goals=[
        Goal(
            ["dJ/dtheta_j"],
            names="p y s X n sum",
            most=6,
            missing="Write dJ/dtheta_j as one sum over the rows, in p_i, y_i, s_i and x_ij.",
        ),
        Goal(
            ["grad J"],
            names="p y s S X n",
            most=6,
            missing="On a new line, begin with grad J =, and write it with matrices and no sum.",
        ),
    ],
    opening="dJ/dtheta_j",
    solution="""
        dJ/dtheta_j
        = (1/n) sum_i (p_i - y_i) dp_i/dtheta_j
        = (1/n) sum_i (p_i - y_i) s_i x_ij
        grad J = X^T S (p - y)/n
    """,
)

sigmoid_slope = Derivation(
    "ch05.sigmoid_slope",
    setting=ONE_SCORE,
    goals=[
        Goal(
            ["sigma'(z)"],
            names="sigma z",
            most=4,
            needs="sigma",
            without="e",
            missing="End with sigma(z) alone, and no exponential.",
        )
    ],
    shown=True,
    opening="sigma'(z)",
    solution="""
        sigma'(z)
        = d/dz (1 + e^-z)^-1
        = e^-z/(1 + e^-z)^2
        = 1/(1 + e^-z) * (1 - 1/(1 + e^-z))
        = sigma(z) (1 - sigma(z))
    """,
)

by_components = Derivation(
    "ch05.by_components",
    setting=LOG_LOSS,
    goals=[
        Goal(
            ["dJ/dtheta_j"],
            names="p y X n sum sigma z theta",
            most=6,
            needs="sum",
            parts=["p_i - y_i"],
            missing="End with one sum over the rows, in which all that can cancel has gone.",
        )
    ],
    shown=True,
    opening="dJ/dtheta_j",
    solution="""
        dJ/dtheta_j
        = (1/n) sum_i dl_i/dp_i dp_i/dz_i dz_i/dtheta_j
        = (1/n) sum_i (-y_i/p_i + (1 - y_i)/(1 - p_i)) p_i (1 - p_i) x_ij
        = (1/n) sum_i (p_i - y_i) x_ij
    """,
)

by_matrices = Derivation(
    "ch05.by_matrices",
    setting=LOG_LOSS,
    goals=[
        Goal(
            ["grad J"],
            names="p y X n sigma z theta",
            most=6,
            missing="End with grad J as a column: one matrix times one vector, with no sum or S.",
        )
    ],
    shown=True,
    opening="(grad J)^T",
    solution="""
        (grad J)^T
        = (grad_p J)^T dp/dz dz/dtheta
        = (1/n) (p - y)^T S^-1 S X
        = (1/n) (p - y)^T X
        grad J = X^T (p - y)/n
    """,
)
