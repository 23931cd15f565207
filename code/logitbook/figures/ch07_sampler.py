"""Chapter 7's demonstration of Harrington's bug. Its sampler is not for training with."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np

from logitbook.arrays import Matrix, Vector
from logitbook.drawing import Axis, Boxes, Line, Mark, Panel, Scene
from logitbook.figures.ch07 import EPOCHS, ROWS, by_epoch, clouds_loss, replayed
from logitbook.figures.history import Frames
from logitbook.live import Player, Toggle, live
from logitbook.optimizers import Batch, classic_schedule, sgd, shuffled


def biased(rows: int, rng: np.random.Generator) -> Iterator[Batch]:
    """Wrong on purpose: it means to yield each row once an epoch."""
    while True:
        waiting = list(range(rows))
        while waiting:
            position = int(rng.random() * len(waiting))
            yield np.array([position])
            del waiting[position]


@cache
def _experiment(mended: bool, by_label: bool) -> tuple[Frames, Matrix, Vector]:
    """The run's Scenes, each row's visits in each epoch, and the rows' labels."""
    loss = clouds_loss()
    if by_label:
        loss = loss.batch(np.argsort(-loss.y, kind="stable"))
    sampler = shuffled if mended else biased
    batches = list(islice(sampler(ROWS, np.random.default_rng(0)), EPOCHS * ROWS))
    epochs = np.concatenate(batches).reshape(EPOCHS, ROWS)
    counts = np.array([np.bincount(epoch, minlength=ROWS) for epoch in epochs], dtype=float)
    history = by_epoch(loss, sgd(loss, np.ones(3), classic_schedule(ROWS), batches), size=1)
    finding = (
        "The faulty sampler visits the first rows about five times an epoch and the last ones "
        "hardly ever. On a table sorted by label, that pushes the boundary into one class."
    )
    return replayed(loss, history, "SGD", "epoch", finding), counts, loss.y


@live(
    shown=Player("epochs", EPOCHS),
    by_label=Toggle("sort the table by label"),
    mended=Toggle("mend the sampler"),
)
def visits(by_label: bool = True, mended: bool = False, shown: int = EPOCHS) -> Scene:
    """How often each row is read, beside the fit that results."""
    frames, counts, y = _experiment(mended, by_label)
    scene, row = frames[shown], np.arange(1, ROWS + 1)
    mean = counts[:shown].sum(axis=0) / max(shown, 1)
    bars: list[Mark] = [
        Boxes(row[y == 0] - 0.5, row[y == 0] + 0.5, 0, mean[y == 0], colour="blue"),
        Boxes(row[y == 1] - 0.5, row[y == 1] + 0.5, 0, mean[y == 1], colour="orange"),
        Line([0, ROWS + 1], 1, width=1, dash="dashed", legend="a fair share"),
    ]
    axes = Axis("row of the table", 0, ROWS + 1), Axis("visits per epoch", 0, 6)
    tally = "No row has been read yet."
    if shown:
        unseen, ones = np.mean(counts[:shown] == 0), mean @ y / ROWS
        tally = f"An epoch misses {unseen:.0%} of the rows. Class 1 gets {ones:.0%} of the visits."
    return replace(
        scene,
        panels=[Panel(*axes, bars, title="The visits", width=0.85, height=190), *scene.panels],
        readout=[tally, *scene.readout],
    )
