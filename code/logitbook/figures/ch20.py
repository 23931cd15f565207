"""Chapter 20: more rows are not always more evidence."""

from dataclasses import replace
from functools import cache

import numpy as np

from logitbook import fit
from logitbook.arrays import Matrix
from logitbook.datasets import wheeze
from logitbook.drawing import Axis, Boxes, Line, Mark, Panel, Points, Scene, segments
from logitbook.drawing.palette import Colour
from logitbook.figures.parts import class_points
from logitbook.inference import odds_ratios, sandwich, wald_intervals
from logitbook.live import Choice, Slider, live
from logitbook.numerals import number

MOST, SHOWN = 8, 12
KINDS = ("copies", "other children")
ROWS = Axis("multiples of 537 rows", 0.4, MOST + 0.6, ticks=tuple(range(1, MOST + 1)))
RATIO = Axis("odds ratio for smoking", 0.8, 2.6, log=True, ticks=(1, 1.5, 2))


@cache
def _children() -> Matrix:
    """Whether each child's mother smoked, and whether the child wheezed at 9."""
    visits = wheeze()
    return np.array([visits["smoke"], visits["wheeze"]])[:, visits["age"] == 9]


@cache
def intervals(rows: int, are_copies: bool) -> Matrix:
    """The odds ratio and its ends, usual and then robust, with each child's row so many times."""
    smoke, ill = _children()
    counts = np.full(len(ill), rows)
    model = fit(smoke, ill, sample_weight=counts)
    child = np.arange(len(ill)) if are_copies else None
    robust = sandwich(model, smoke, ill, cluster=child, sample_weight=counts)
    ratios = (odds_ratios(wald_intervals(each)) for each in (model, robust))
    return np.array([[ratio.estimate[0], *ratio["x1"]] for ratio in ratios])


def _table(rows: int, are_copies: bool) -> Panel:
    """A sketch of a few children's outcomes, with a box round each child."""
    rng, ill = np.random.default_rng(5), _children()[1]
    share = np.arange(SHOWN) < round(SHOWN * ill.mean())
    labels = rng.permuted(np.tile(share, (MOST, 1)), axis=1)
    labels = (labels[[0] * MOST] if are_copies else labels)[:rows]
    across, up = np.indices(labels.shape) + 1.0
    lefts = 1 if are_copies else across
    rights, heights = (rows, up[0]) if are_copies else (across, up)
    boxes = Boxes(
        lefts - 0.38, rights + 0.38, heights - 0.4, heights + 0.4, colour="grey", opacity=0.2
    )
    points = class_points(across.ravel(), up.ravel(), labels.ravel(), ("well", "wheezed"), size=3.5)
    y = Axis("", 0.3, SHOWN + 0.7, ticks=())
    return Panel(
        replace(ROWS, label="copy of the table") if are_copies else ROWS,
        y,
        [boxes, *points],
        title="A few rows: one box is one child",
    )


@live(
    rows=Slider("multiples of 537 rows", 1, MOST, 1),
    kind=Choice("the extra rows are", KINDS),
)
def copies(rows: int = 3, kind: str = KINDS[0]) -> Scene:
    """A longer table, and its usual and cluster-robust intervals at each length."""
    are_copies, lengths = kind == KINDS[0], np.arange(1, rows + 1)
    found = np.array([intervals(length, are_copies) for length in lengths.tolist()])
    marks: list[Mark] = [Line([ROWS.low, ROWS.high], 1, colour="grey", width=1)]
    styles: list[tuple[str, Colour, float]] = [
        ("usual", "purple", -0.14),
        ("cluster-robust, from Σ", "green", 0.14),
    ]
    for k, (name, colour, shift) in enumerate(styles):
        ratio, low, high = found[:, k].T
        marks.append(Line(*segments(lengths + shift, low, lengths + shift, high), colour=colour))
        marks.append(
            Points(
                lengths + shift,
                ratio,
                colour=colour,
                marker="square" if k else "circle",
                size=3,
                legend=name,
                term="Σ" if k else "",
            )
        )
    usual, robust = (f"{number(low)} to {number(high)}" for _, low, high in found[-1])
    children = _children().shape[1]
    return Scene(
        [
            _table(rows, are_copies),
            Panel(ROWS, RATIO, marks, title="95% intervals, on a logarithmic axis"),
        ],
        "Copying each child's row shrinks the usual interval, though nothing has been learned. The "
        "cluster-robust interval shrinks only for new children.",
        [
            f"{rows * children:,} rows, from {children * (1 if are_copies else rows):,} children.",
            f"The usual interval is {usual}, and the cluster-robust one {robust}.",
        ],
    )
