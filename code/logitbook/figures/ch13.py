"""Chapter 13: a threshold, the mistakes that it makes, and what they cost."""

from functools import cache, lru_cache

import numpy as np

from logitbook import fit
from logitbook.arrays import Vector
from logitbook.datasets import breast_cancer
from logitbook.drawing import Axis, Boxes, Handle, Label, Line, Mark, Panel, Points, Scene
from logitbook.evaluation import (
    Confusion,
    average_precision,
    confusion_matrix,
    cost_threshold,
    precision_recall_curve,
    roc_auc,
    roc_curve,
    stratified_split,
)
from logitbook.figures.parts import class_points
from logitbook.live import Slider, Steer, live

LOWEST, HIGHEST = 0.01, 0.99
HALVES = (0, 0.5, 1)
CHANCE = Axis("probability of malignancy", -0.02, 1.02, ticks=(0, 0.25, 0.5, 0.75, 1))
ALARMS = Axis("false positive rate", -0.04, 1.04, ticks=HALVES)
RECALL = Axis("recall", -0.04, 1.04, ticks=HALVES)
PRECISION = Axis("precision", -0.04, 1.04, ticks=HALVES)
EXCESS = Axis("cost ÷ least cost", 0.8, 8, log=True, ticks=(1, 2, 4, 8))
GUESSING = Line([0, 1], [0, 1], colour="grey", width=1, dash="dotted")


@cache
def held_out() -> tuple[Vector, Vector]:
    """Labels (1 is malignant) and probabilities for half the tumours, from a fit to the rest."""
    tumours = breast_cancer()
    X, malignant = tumours.X[:, :2], 1 - tumours.y
    train, test = stratified_split(malignant, 0.5, np.random.default_rng(0))
    return malignant[test], fit(X[train], malignant[train]).probability(X[test])


@cache
def _tumours() -> list[Mark]:
    y, p = held_out()
    heights = 1 - y + np.random.default_rng(0).uniform(-0.33, 0.33, len(y))
    return class_points(p, heights, y, ("", ""), size=2.6, opacity=0.75)


@lru_cache(maxsize=8)
def _curves(share: float | None = None) -> tuple[Line, Line]:
    """The ROC and precision-recall curves, the second as the steps whose area is reported."""
    y, p = held_out()
    weights = None if share is None else _weights(share)
    across, up, _ = roc_curve(y, p, weights)
    precision, recall, _ = precision_recall_curve(y, p, weights)
    steps = np.append(0, recall.repeat(2)[:-1]), precision.repeat(2)
    return Line(across, up, colour="green"), Line(*steps, colour="green")


def _weights(share: float) -> Vector:
    """How many of 1,000 tumours each row stands for, if that share of them are malignant."""
    y, _ = held_out()
    return 1000 * np.where(y == 1, share / y.sum(), (1 - share) / (1 - y).sum())


@cache
def _mistakes() -> tuple[Vector, Vector, Vector]:
    """Each notch of the threshold's slider, with its false alarms and its misses."""
    y, p = held_out()
    notches = np.arange(1, 100) / 100
    tables = [confusion_matrix(y, p >= notch) for notch in notches]
    return notches, np.array([t.fp for t in tables]), np.array([t.fn for t in tables])


def _notch(threshold: float, _: float) -> dict[str, float]:
    return {"threshold": round(min(max(threshold, LOWEST), HIGHEST), 2)}


def _strip(threshold: float) -> Panel:
    marks = [
        Boxes(threshold, CHANCE.high, -0.5, 1.5, colour="orange", opacity=0.1),
        *_tumours(),
        Line(threshold, [-0.5, 1.5], colour="purple", legend="the threshold t", term="t"),
        Handle(threshold, 0.5, "cut", "The threshold", moves="x", colour="purple"),
    ]
    classes = Axis("", -0.5, 1.5, ticks=(0, 1), names=("malignant", "benign"))
    title = "The shaded tumours are flagged"
    return Panel(CHANCE, classes, marks, title=title, width=2.2, height=90)


def _table(table: Confusion) -> Panel:
    """The confusion matrix, whose rows lie level with the strip's."""
    marks: list[Mark] = [Boxes([1, 0], [2, 1], [1, 0], [2, 1], colour="grey", opacity=0.18)]
    names = (("rightly cleared", "false alarms"), ("misses", "caught"))
    for (label, flagged), count in np.ndenumerate(table.matrix):
        x, y = flagged + 0.5, 1.5 - label
        marks += [
            Label(x, y, f"{count:.0f}", anchor="middle", dy=8, bold=True),
            Label(x, y, names[label][flagged], anchor="middle", dy=-8),
        ]
    columns = Axis("", 0, 2, ticks=(0.5, 1.5), names=("cleared", "flagged"))
    rows = Axis("", 0, 2, ticks=())
    return Panel(columns, rows, marks, title="Confusion matrix", height=90)


def _curve_panels(
    table: Confusion, roc: list[Mark], precision: list[Mark], height: float
) -> list[Panel]:
    """Both curves, with a dot on each for this table."""
    roc = [GUESSING, *roc, Points(table.false_positive_rate, table.recall, colour="purple", size=5)]
    precision = [*precision, Points(table.recall, table.precision, colour="purple", size=5)]
    return [
        Panel(ALARMS, RECALL, roc, title="ROC curve", width=0.73, height=height),
        Panel(RECALL, PRECISION, precision, title="PR curve", width=0.73, height=height),
    ]


@live(
    threshold=Slider("threshold t", LOWEST, HIGHEST, 0.01),
    miss=Slider("cost of a miss", 1, 20, 1),
    alarm=Slider("cost of a false alarm", 1, 20, 1),
    cut=Steer(_notch),
)
def decisions(threshold: float = 0.5, miss: int = 9, alarm: int = 1) -> Scene:
    """One threshold, seen as a table, as a cost and as a point on two curves."""
    y, p = held_out()
    table = confusion_matrix(y, p >= threshold)
    rule = cost_threshold(false_positive=alarm, false_negative=miss)
    cost, ruled = (
        t.cost(false_positive=alarm, false_negative=miss)
        for t in (table, confusion_matrix(y, p >= rule))
    )
    notches, fp, fn = _mistakes()
    totals = alarm * fp + miss * fn
    excess = cost / totals.min()
    costs: list[Mark] = [
        Line(rule, [EXCESS.low, EXCESS.high], colour="purple", width=1.5, dash="dashed"),
        Label(rule, 6, "t*", colour="purple", dx=5),
        Line(notches, totals / totals.min(), colour="green"),
        Points(threshold, excess, colour="purple", size=5),
    ]
    roc, precision = _curves()
    return Scene(
        [
            _strip(threshold),
            _table(table),
            Panel(Axis("threshold t", 0, 1), EXCESS, costs, title="Cost", width=1.1, height=125),
            *_curve_panels(table, [roc], [precision], height=125),
        ],
        "Lowering the threshold trades misses for false alarms. When a miss costs nine times as "
        "much as a false alarm, a threshold of 0.1 costs less than half as much as one of 0.5.",
        [
            f"Cost: {miss} × {table.fn:.0f} + {alarm} × {table.fp:.0f} = {cost:.0f}. "
            f"The costs alone suggest t* = {rule:.2f}, which costs {ruled:.0f}.",
            f"Accuracy {table.accuracy:.2f}, recall {table.recall:.2f}, precision "
            f"{table.precision:.2f}, false positive rate {table.false_positive_rate:.2f}.",
        ],
    )


@live(
    share=Slider("share malignant", 0.001, 10**-0.3, 0.1, log=True, format=".1%"),
    threshold=Slider("threshold t", LOWEST, HIGHEST, 0.01),
)
def rarity(share: float = 0.01, threshold: float = 0.5) -> Scene:
    """The same scores, with the rows reweighted so that malignancy is rarer or more common."""
    y, p = held_out()
    weights = _weights(share)
    table = confusion_matrix(y, p >= threshold, weights)
    roc, precision = _curves(share)
    before = _curves()[1]
    references: list[Mark] = [
        Line(np.nan, np.nan, colour="green", legend="this share"),
        Line(before.x, before.y, colour="grey", width=1, legend="test rows"),
        Line([0, 1], share, colour="grey", width=1, dash="dotted", legend="guessing"),
    ]
    return Scene(
        _curve_panels(table, [roc], [*references, precision], height=190),
        "When class 1 becomes rare the ROC curve does not move, but precision collapses, because "
        "the false alarms come to outnumber the true ones.",
        [
            f"Per 1,000 tumours: {table.tp:.1f} caught and {table.fp:.1f} false alarms, "
            f"so precision is {table.precision:.2f}.",
            f"AUC {roc_auc(y, p, weights):.3f}, "
            f"average precision {average_precision(y, p, weights):.3f}.",
        ],
    )
