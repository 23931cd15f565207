"""Chapter 7's exercises."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from logitbook import LogLoss, sigmoid
from logitbook.arrays import Matrix, Vector
from logitbook.equations.plain import Goal, Name, Setting
from logitbook.exercises import Coding, Derivation, Mistake, Number, Prediction
from logitbook.exercises.cases import problems
from logitbook.exercises.sampling import SHAPES, audit
from logitbook.exercises.settings import numbers
from logitbook.optimizers import Batch, sgd, shuffled


def _last(X: Matrix, y: Vector, theta: Vector, step: float, batches: Iterable[Batch]) -> Vector:
    *_, last = sgd(LogLoss(X, y), theta, step, batches)
    return last


def _weight_after(*batches: list[int]) -> float:
    X, y = np.array([[1.0, 0], [1, 1], [1, 2], [1, 3]]), np.array([0.0, 1, 0, 1])
    return float(_last(X, y, np.zeros(2), 1, map(np.array, batches))[1])


two_steps = Number(
    "ch07.two_steps",
    answer=lambda: _weight_after([1], [2]),
    decimals=2,
    explanation="The first step made student 3 look more likely to pass, so the second was longer.",
    mistakes={
        "That uses θ = (0, 0) for both gradients. The second step starts where the first ended.": (
            lambda: -0.5
        ),
        "That is after student 2 alone. Now take student 3.": lambda: _weight_after([1]),
        "That is one step on the mean of the two rows. Take one step for each.": (
            lambda: _weight_after([1, 2])
        ),
    },
)


def _library_epoch(n: int, size: int, rng: np.random.Generator) -> list[Batch]:
    return list(islice(shuffled(n, rng, size), -(-n // size)))


epoch = Coding(
    "ch07.epoch",
    starter='''
        def my_epoch(n, size, rng):
            """A list of batches of row numbers: one shuffled epoch."""
            return ...
    ''',
    solution="""
        def my_epoch(n, size, rng):
            order = rng.permutation(n)
            return [order[k : k + size] for k in range(0, n, size)]
    """,
    cases=lambda: [{"n": n, "size": size} for n, size in SHAPES],
    expected=lambda n, size: audit(_library_epoch, n, size),
    observe=audit,
    observed="an epoch",
    mistakes=[
        Mistake(
            "rng.permutation(n)",
            "np.array([rng.integers(n - k) for k in range(n)])",
            "Your sampler skips rows, and favours the early ones. So does the chapter's bug, "
            "which takes a position in a shrinking list for a row number.",
        ),
        Mistake(
            "rng.permutation(n)",
            "rng.integers(n, size=n)",
            "An epoch repeats some rows and skips others. Draw no row twice in one epoch.",
        ),
        Mistake(
            "range(0, n, size)",
            "range(0, n - size + 1, size)",
            "When size does not divide n, the rows left over are skipped. Keep a short last batch.",
        ),
        Mistake(
            "range(0, n, size)",
            "range(0, n + 1, size)",
            "When size divides n, your epoch has an empty batch. Its gradient would be 0 ÷ 0.",
        ),
        Mistake(
            "rng.permutation(n)",
            "np.arange(n)",
            "Every epoch has the same order. Shuffle anew with the rng that you are given.",
        ),
    ],
)


def _batched_problems() -> list[dict[str, Any]]:
    rng = np.random.default_rng(0)
    cases: list[dict[str, Any]] = [
        case | {"step": step, "batches": _library_epoch(len(case["y"]), size, rng)}
        for case, step, size in zip(problems(), (0.5, 2.0, 0.3, 1.0), (1, 2, 2, 16), strict=True)
    ]
    return [*cases, cases[-1] | {"batches": cases[-1]["batches"] * 2}]  # two epochs


minibatch = Coding(
    "ch07.minibatch",
    starter='''
        def my_sgd(X, y, theta, step, batches):
            """theta after one step on each batch of row numbers."""
            return ...
    ''',
    solution="""
        def my_sgd(X, y, theta, step, batches):
            for rows in batches:
                errors = sigmoid(X[rows] @ theta) - y[rows]
                theta = theta - step * X[rows].T @ errors / len(rows)
            return theta
    """,
    given=[sigmoid],
    cases=_batched_problems,
    expected=_last,
    mistakes=[
        Mistake(
            "in batches", "in batches[:1]", "That is the first step alone. Return after the loop."
        ),
        Mistake("len(rows)", "len(y)", "Divide by the batch's size, not by the whole table's."),
        Mistake(" / len(rows)", "", "That sums the batch's gradients. Take their mean."),
        Mistake("len(rows)", "len(batches[0])", "The last batch may be short: use its own size."),
        Mistake("theta - step", "theta + step", "The sign is flipped: these steps climb the loss."),
    ],
)


def _ten_rows_win() -> bool:
    from logitbook.figures.ch07 import racer

    late = {size: racer(size, 4.0, False).losses[-500 // size :].mean() for size in (1, 10, 100)}
    return bool(late[10] < late[100] < late[1])


safe_step = Prediction(
    "ch07.safe_step",
    options={
        "One row, because it takes the most steps.": (
            "It arrives first, but steps this long then throw it about."
        ),
        "All 100 rows, because the step is safe for it.": (
            "Its loss never rises, but 20 steps are too few."
        ),
        "Ten rows, because it lies between the two.": (
            "It has ten times the full batch's steps, and a tenth of one row's variance."
        ),
    },
    right="c",
    evidence=_ten_rows_win,
)


_G = r"\lVert\mathbf{g}\rVert^2"

best_step = Derivation(
    "ch07.best_step",
    setting=Setting(
        [
            Name("alpha a", r"\alpha", drawn="Positive"),
            Name("g", "g", "d", drawn="Real"),
            *numbers("J", "L", "V"),
            Name(
                "Q",
                "Q",
                definition=rf"Q(\alpha) := J - \alpha{_G} + \tfrac12 L\alpha^2({_G} + V)",
                argument="alpha",
            ),
        ],
        variable="alpha",
        solution=rf"\frac{{{_G}}}{{L({_G} + V)}}",
    ),
    goals=[Goal(["alpha"], names="g L V", most=7, missing="End with alpha = …, in g, L and V.")],
    opening="Q(alpha) = J - alpha ||g||^2 + (1/2) L alpha^2 (||g||^2 + V)",
    solution="""
        Q'(alpha) = -||g||^2 + L alpha (||g||^2 + V)
        L alpha (||g||^2 + V) = ||g||^2
        alpha = ||g||^2/(L (||g||^2 + V))
    """,
)
