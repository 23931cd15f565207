"""Chapter 7's opening race: batch against mini-batch descent, each with a step of its own."""

from functools import cache, lru_cache
from itertools import islice

import numpy as np

from logitbook import LogLoss, fit, sigmoid
from logitbook.drawing import Axis, Label, Line, Mark, Panel, Points, Scene
from logitbook.drawing.palette import Colour
from logitbook.figures.parts import contour_map, over_the_map
from logitbook.live import Choice, Player, Slider, live
from logitbook.numerals import number
from logitbook.optimizers import History, run, sgd, shuffled

TABLES = {"100": 100, "1,000": 1000, "5,000": 5000}
BATCH, BUDGET, RECORD = 20, 40_000, 200  # rows: in a mini-batch, in the race, and between records
FIRST, SECOND = Axis("weight θ₁", -0.5, 4.5), Axis("weight θ₂", -3.5, 1.5)
READ = Axis("rows read", 0, BUDGET, ticks=(0, 20_000, 40_000))
GAP = Axis("loss above the minimum", 1e-6, 1, log=True, ticks=(1e-6, 1e-4, 0.01, 1))


@cache
def table(rows: int) -> LogLoss:
    """Two standardised features with a correlation of 0.95, and true weights of 3 and -2."""
    rng, most = np.random.default_rng(3), max(TABLES.values())
    X = rng.normal(size=(most, 2)) @ np.linalg.cholesky([[1, 0.95], [0.95, 1]]).T
    y = rng.random(most) < sigmoid(X @ [3, -2])
    return LogLoss(X[:rows], y[:rows])


@cache
def _course(rows: int) -> tuple[float, list[Mark]]:
    """The table's least loss, and its map."""
    loss = table(rows)
    best = fit(loss.X, loss.y, intercept=False)
    levels = [best.objective + gap for gap in (0.003, 0.015, 0.05, 0.15, 0.4)]
    return best.objective, [
        *contour_map(loss, FIRST, SECOND, levels, count=40),
        Points(*best.coef, marker="cross", size=5),
        Label(best.coef[0], best.coef[1], "minimum", anchor="end", dx=-12, dy=-12),
        Label(0, 0, "start", anchor="middle", dy=-14),
    ]


@lru_cache(maxsize=16)
def descend(rows: int, size: int, step: float, seed: int = 1) -> History:
    """A run in batches of this size, recorded every RECORD rows or else at every step."""
    loss, every = table(rows), max(RECORD // size, 1)
    iterates = sgd(loss, np.zeros(2), step, shuffled(rows, np.random.default_rng(seed), size))
    records = islice(iterates, 0, None, every)
    return run(loss, records, max_steps=BUDGET // (every * size), tolerance=0)


@live(
    full_step=Slider("full batch's step", 0.1, 100, 0.1, log=True, slow=True),
    mini_step=Slider("mini-batch's step", 0.01, 10, 0.1, log=True, slow=True),
    rows=Choice("rows in the table", tuple(TABLES)),
    shown=Player("rows read", BUDGET, stride=2 * RECORD),
)
def tuned_race(
    full_step: float = 10**0.8,
    mini_step: float = 10**-0.7,
    rows: str = "5,000",
    shown: int = BUDGET,
) -> Scene:
    """Both methods, after each has read the same number of rows."""
    n = TABLES[rows]
    minimum, terrain = _course(n)
    racers: list[tuple[str, int, float, Colour]] = [
        ("mini-batch", BATCH, mini_step, "green"),
        ("full batch", n, full_step, "ink"),
    ]
    paths: list[Mark] = []
    curves: list[Mark] = []
    readout = []
    for name, size, step, colour in racers:
        history, between = descend(n, size, step), max(RECORD, size)
        path = history.thetas[: shown // between + 1]
        gaps = np.maximum(history.losses[: len(path)] - minimum, GAP.low)
        paths += [
            Line(path[:, 0], path[:, 1], colour=colour, width=1.5),
            Points(path[-1, 0], path[-1, 1], colour=colour),
        ]
        curves += [
            Line(between * np.arange(len(path)), gaps, colour=colour, width=1.5, legend=name),
            Points(between * (len(path) - 1), gaps[-1], colour=colour),
        ]
        gap = number(gaps[-1], ".6f") if gaps[-1] > GAP.low else "under 0.000001"
        readout.append(f"{name.capitalize()}: {shown // size:,} steps, {gap} above the minimum.")
    return Scene(
        [
            Panel(FIRST, SECOND, over_the_map(terrain, *paths), title="The paths", height=190),
            Panel(READ, GAP, curves, title="The loss", height=190),
        ],
        "On a long table, mini-batches get much nearer the minimum than the full batch does for "
        "the same number of rows read. On a short table the full batch wins.",
        readout,
    )
