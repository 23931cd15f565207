"""Chapter 16: a weight vector for each class, and softmax against one-vs-rest."""

from functools import cache, lru_cache
from typing import TypeAlias

import numpy as np

from logitbook import fit
from logitbook.arrays import Matrix, Vector
from logitbook.datasets import penguins
from logitbook.drawing import (
    Area,
    Arrow,
    Axis,
    Boxes,
    Handle,
    Label,
    Line,
    Mark,
    Panel,
    Points,
    Scene,
)
from logitbook.drawing.palette import Colour
from logitbook.drawing.scene import Marker
from logitbook.features import Standardiser, with_ones
from logitbook.fitting import fit_one_vs_rest
from logitbook.live import Drag, Slider, Toggle, live
from logitbook.model import SoftmaxLoss, softmax
from logitbook.numerals import number

Point: TypeAlias = tuple[float, float]

SPECIES = ("Adélie", "Chinstrap", "Gentoo")
COLOURS: tuple[Colour, ...] = ("blue", "orange", "purple")
MARKERS: tuple[Marker, ...] = ("circle", "triangle", "square")
BILL, FLIPPER = (
    Axis("bill length, standardised", -3.5, 3.5),
    Axis("flipper length, standardised", -3.5, 3.5),
)
LINE = Axis("feature x", -6, 6)
WEIGHTS = ((-2.6, -1.2), (2.2, -1.8), (0.2, 2.6))


@cache
def _birds() -> tuple[SoftmaxLoss, Vector, list[Mark]]:
    """The loss on two standardised measurements, the species, and their marks."""
    data = penguins(["bill_length_mm", "flipper_length_mm"])
    X = Standardiser.of(data.X)(data.X)
    points: list[Mark] = [
        Points(*X[data.y == c].T, colour=COLOURS[c], marker=MARKERS[c], size=2.5, opacity=0.5)
        for c in range(3)
    ]
    return SoftmaxLoss(with_ones(X), data.y), data.y, points


def region(Theta: Matrix, c: int) -> Matrix:
    """The corners of the part of the panel where class c has the top score; the first in a tie."""
    corners = BILL.high * np.array([(-1.0, -1), (1, -1), (1, 1), (-1, 1)])
    for rival in range(len(Theta)):
        gap = Theta[c] - Theta[rival]
        lead = gap[0] + corners @ gap[1:]
        ahead = lead >= 0 if rival >= c else lead > 0
        kept = []
        for this in range(len(corners)):
            last = this - 1
            if ahead[last] != ahead[this]:
                share = lead[last] / (lead[last] - lead[this])
                kept.append(corners[last] + share * (corners[this] - corners[last]))
            if ahead[this]:
                kept.append(corners[this])
        corners = np.reshape(kept, (-1, 2))
    return corners


def _plane(Theta: Matrix, bird: Point, reference: bool) -> Panel:
    marks: list[Mark] = []
    for c, colour in enumerate(COLOURS):
        corners = region(Theta, c)
        marks.append(Area(*corners.T, colour=colour, opacity=0.09))
        marks.append(Line(*np.vstack([corners, corners[:1]]).T, colour="grey", width=1))
    marks += _birds()[2]
    # Subtracting Adélie's weights from every class's is the same as measuring from its tip.
    tail = Theta[0, 1:] * reference
    for c, (_, a, b) in enumerate(Theta):
        name, colour = SPECIES[c], COLOURS[c]
        marks += [
            Arrow(tail[0], tail[1], a, b, colour=colour, width=2.5),
            Handle(a, b, "weights", f"{name}'s weights", colour=colour, index=c),
            Label(a, b, name, colour=colour, anchor="middle", dy=-20 if b < 0 else 20),
        ]
    marks += [Points(*bird, marker="diamond", size=4), Handle(*bird, "bird", "The new bird")]
    return Panel(BILL, FLIPPER, marks, title="Weights and regions", equal=True)


def _bars(scores: Vector) -> Panel:
    classes = Axis("", -0.6, 2.6, ticks=(0, 1, 2), names=SPECIES)
    marks: list[Mark] = []
    for c, chance in enumerate(softmax(scores)):
        marks += [
            Boxes(c - 0.3, c + 0.3, 0, chance, colour=COLOURS[c], opacity=0.8),
            Label(c, chance, f"{chance:.2f}", anchor="middle", dy=10, bold=True),
        ]
    chances = Axis("probability", 0, 1.12, ticks=(0, 0.5, 1))
    return Panel(classes, chances, marks, title="The new bird ◆", height=200)


@live(
    weights=Drag(),
    bird=Drag(),
    intercept=Slider("Chinstrap's intercept", -6, 6, 0.1),
    reference=Toggle("subtract Adélie's weights"),
)
def regions(
    weights: tuple[Point, ...] = WEIGHTS,
    bird: Point = (-0.1, -0.35),
    intercept: float = 0.0,
    reference: bool = False,
) -> Scene:
    """Three classes' weights as arrows, the regions that they win, and one bird's probabilities."""
    Theta = np.column_stack([(0, intercept, 0), weights])
    shown = Theta - Theta[0] * reference
    loss, species, _ = _birds()
    right = int((loss.scores(Theta.ravel()).argmax(axis=1) == species).sum())
    scores = shown @ (1, *bird)
    return Scene(
        [_plane(Theta, bird, reference), _bars(scores)],
        "Each of three species has an arrow of weights, and wins the region towards which it "
        "points. The regions meet along straight lines, and a bird's probabilities add up to 1.",
        [
            f"The new bird's scores are {', '.join(map(number, scores))}.",
            f"Loss {loss.value(Theta.ravel()):.3f}, with {right} of {len(species)} birds right.",
        ],
    )


@lru_cache(maxsize=16)
def middle_class(gap: float) -> tuple[Matrix, Matrix]:
    """Softmax's and one-vs-rest's probabilities along LINE, for classes at -gap, 0 and gap."""
    spread = np.random.default_rng(0).normal(size=100)
    spread = np.append(spread, -spread)
    x, y = np.concatenate([spread - gap, spread, spread + gap]), np.repeat([0, 1, 2], len(spread))
    grid = LINE.grid()
    return fit(x, y).predict_proba(grid), fit_one_vs_rest(x, y).separate_proba(grid)


@live(gap=Slider("gap between classes", 0.5, 4, 0.5, slow=True))
def rivals(gap: float = 3.0) -> Scene:
    """Three classes along one feature, fitted together and fitted one at a time."""
    chance, grid = Axis("probability", -0.03, 1.45, ticks=(0, 0.5, 1)), LINE.grid()
    names = ("left", "middle", "right")
    panels = []
    for title, P in zip(("Softmax", "One-vs-rest"), middle_class(gap), strict=True):
        marks: list[Mark] = [Line(grid, P.sum(axis=1), colour="grey", dash="dashed", legend="sum")]
        for c, name in enumerate(names):
            marks += [
                Line(grid, P[:, c], colour=COLOURS[c], width=2.5),
                Points(gap * (c - 1), 0, colour=COLOURS[c], marker=MARKERS[c], legend=name),
            ]
        panels.append(Panel(LINE, chance, marks, title=title, height=200))
    together, apart = ((P[:, 1] / P.sum(axis=1))[[len(grid) // 2, -1]] for P in middle_class(gap))
    return Scene(
        panels,
        "Softmax gives the middle class a hump. One-vs-rest gives it a flat one third, and its "
        "three probabilities do not add up to 1.",
        [
            f"The middle class's share of the sum at x = {x}: softmax {ours:.2f}, "
            f"one-vs-rest {theirs:.2f}."
            for x, ours, theirs in zip((0, LINE.high), together, apart, strict=True)
        ],
    )
