"""Chapter 10's exercises."""

from typing import Any

import numpy as np

from logitbook import L1, L2, LogLoss, fit, sigmoid
from logitbook.arrays import Matrix, Vector
from logitbook.equations.plain import Goal, Name, Setting
from logitbook.exercises import Coding, Derivation, Mistake, Number, Prediction
from logitbook.exercises.cases import problems
from logitbook.exercises.settings import numbers
from logitbook.fitting import zeroing_strength
from logitbook.model import Objective, soft_threshold
from logitbook.optimizers import proximal_gradient, run

zeroing = Number(
    "ch10.zeroing",
    answer=lambda: zeroing_strength([0, 1, 2, 3], [0, 1, 0, 1]),
    decimals=2,
    explanation="At that strength the penalty's slope just cancels the loss's.",
    mistakes={
        "That is the sum over the rows. J is a mean, so divide by n = 4.": lambda: 1,
        "That is the slope. The strength is its size, and is never negative.": lambda: -0.25,
    },
)

soft = Coding(
    "ch10.soft",
    starter='''
        def my_soft(u, a):
            """Each entry of the array u, moved towards zero by a and no farther."""
            return ...
    ''',
    solution="""
        def my_soft(u, a):
            return np.sign(u) * np.maximum(np.abs(u) - a, 0)
    """,
    cases=lambda: [
        {"u": np.array([3.0, 0.5]), "a": 1.0},
        {"u": np.array([-3.0, -2.0, -0.5, 0.0, 2.0]), "a": 2.0},
        {"u": np.array([-1.5, 0.25]), "a": 0.0},
        {"u": np.random.default_rng(0).normal(size=12).round(2), "a": 0.4},
    ],
    expected=soft_threshold,
    picture="soft_thresholds",
    mistakes=[
        Mistake("np.sign(u) * ", "", "The sizes are right, but negative entries lost their sign."),
        Mistake(
            "np.maximum(np.abs(u) - a, 0)",
            "(np.abs(u) - a)",
            "Small entries overshoot to the other side. They must stop at zero.",
        ),
        Mistake(
            "np.maximum(np.abs(u) - a, 0)",
            "np.abs(u) * (np.abs(u) > a)",
            "That is the hard threshold. The entries that survive must also move by a.",
        ),
        Mistake(
            "np.maximum(",
            "np.max(",
            "np.max finds one largest entry. np.maximum compares each entry with 0.",
        ),
    ],
)


def _lasso(X: Matrix, y: Vector, strength: float, step: float, count: int) -> Vector:
    objective = Objective(LogLoss(X, y), L1(strength))
    iterates = proximal_gradient(objective, np.zeros(X.shape[1]), step)
    return run(objective, iterates, max_steps=count, tolerance=0).theta


def _lasso_cases() -> list[dict[str, Any]]:
    return [
        {"X": case["X"], "y": case["y"], "strength": strength, "step": step, "count": count}
        for case, strength, step, count in zip(
            problems(), (0.1, 0.6, 0.1, 0.05), (0.5, 2.0, 0.3, 1.0), (1, 2, 5, 60), strict=True
        )
    ]


lasso = Coding(
    "ch10.lasso",
    starter='''
        def my_lasso(X, y, strength, step, count):
            """theta after `count` proximal gradient steps from zeros, under L1."""
            return ...
    ''',
    solution="""
        def my_lasso(X, y, strength, step, count):
            theta = np.zeros(X.shape[1])
            for _ in range(count):
                theta = theta - step * X.T @ (sigmoid(X @ theta) - y) / len(y)
                theta[1:] = soft_threshold(theta[1:], step * strength)
            return theta
    """,
    given=[sigmoid, soft_threshold],
    cases=_lasso_cases,
    expected=_lasso,
    mistakes=[
        Mistake(
            "theta[1:]",
            "theta",
            "The intercept is penalised too. Apply the threshold to theta[1:] alone.",
        ),
        Mistake("step * strength", "strength", "The threshold is step × strength, not strength."),
        Mistake(" / len(y)", "", "The 1/n is missing, so the loss counts n times too much."),
        Mistake(
            "        theta[1:] = soft",
            "    theta[1:] = soft",
            "The threshold is applied once, at the end. It belongs in every step.",
        ),
    ],
)


def _strong_ridge_keeps_both_weights() -> bool:
    from logitbook.figures.ch10 import sample

    w = fit(*sample(), L2(1)).coef
    return bool(w.all() and 1.2 < w[0] / w[1] < 2 and not fit(*sample(), L1(1)).coef.any())


strong_ridge = Prediction(
    "ch10.strong_ridge",
    options={
        "Both are exactly zero, as under L1.": "That needs a corner, and w²/2 has none.",
        "The weaker one is exactly zero, and the stronger one survives.": (
            "That is what a moderate L1 penalty does. The disc has no corners."
        ),
        "Both are small, and neither is zero.": (
            "L2's slope is zero at zero, so any slope of the loss moves a weight off it."
        ),
    },
    right="c",
    evidence=_strong_ridge_keeps_both_weights,
)


ridge_step = Derivation(
    "ch10.ridge_step",
    setting=Setting(
        [
            Name("w", "w", drawn="Real"),
            Name("u", "u", drawn="Real"),
            *numbers("a"),
            Name("f", "f", definition=r"f(w) := \tfrac12(w-u)^2 + \tfrac12 aw^2", argument="w"),
        ],
        variable="w",
        solution=r"\frac{u}{1+a}",
    ),
    goals=[Goal(["w"], names="u a", most=4, missing="End with w = …, in u and a.")],
    opening="f(w) = (1/2) (w - u)^2 + (1/2) a w^2",
    solution="""
        f'(w) = w - u + a w
        (1 + a) w - u = 0
        w = u/(1 + a)
    """,
)
