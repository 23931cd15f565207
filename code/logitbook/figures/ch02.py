"""Chapter 2: one model on three scales, and the boundary that its weights draw."""

import math
from functools import cache
from itertools import pairwise

import numpy as np

from logitbook import fit, sigmoid
from logitbook.arrays import Vector
from logitbook.datasets import anes
from logitbook.drawing import Arrow, Axis, Handle, Label, Line, Mark, Panel, Points, Scene, segments
from logitbook.figures.parts import boundary, sides
from logitbook.live import Drag, Slider, Steer, live
from logitbook.model import logit
from logitbook.numerals import number

# The four students of chapters 2 to 5, and the curve on which each hour doubles their odds.
HOURS = np.arange(4.0)
LOG_2 = math.log(2)
TRIAL = (-LOG_2, LOG_2)

REACH = 4  # the largest intercept, either way
RULERS = {
    "probability": Axis("", 0, 1, ticks=(0, 0.25, 0.5, 0.75, 1)),
    "odds": Axis("", 0, 8, ticks=tuple(range(9))),
    "log_odds": Axis("", -REACH, REACH, ticks=tuple(range(-REACH, REACH + 1))),
}
X1, X2 = (Axis(name, -4, 4, ticks=(-4, -2, 0, 2, 4)) for name in ("x₁", "x₂"))
DISTANCE = Axis("distance from the boundary", -6, 6, ticks=(-6, -4, -2, 0, 2, 4, 6))
CHANCE = Axis("probability", -0.05, 1.05, ticks=(0, 0.1, 0.5, 0.9, 1))


@cache
def _graduations(name: str) -> list[Mark]:
    scale = RULERS[name]
    ticks = scale.named_ticks()
    at = np.array([tick for tick, _ in ticks])
    return [
        Line([scale.low, scale.high], 0, colour="grey", width=1.5),
        Line(*segments(at, 0, at, -0.25), colour="grey", width=1),
        *(Label(tick, 0, text, anchor="middle", dy=-20, colour="grey") for tick, text in ticks),
    ]


def _ruler(name: str, values: Vector, title: str) -> Panel:
    """The four students on one scale, with a hop for each hour between them."""
    scale, turn = RULERS[name], np.linspace(0, np.pi, 25)
    margin = 0.04 * (scale.high - scale.low)
    marks = [*_graduations(name)]
    for start, end in pairwise(values):
        hop = start + (end - start) * (1 - np.cos(turn)) / 2
        marks.append(Line(hop, 0.5 * np.sin(turn), colour="green", width=1.5))
    marks.append(Points(values, 0, colour="green", size=4.5))
    for hours, value in enumerate(values):
        marks.append(Label(value, 0, f"{hours}h", anchor="middle", dy=23, colour="green"))
    marks.append(
        Handle(values[0], 0, name, f"The first student's {name}".replace("_", "-"), moves="x")
    )
    across = Axis("", scale.low - margin, scale.high + margin)
    return Panel(across, Axis("", -1, 1.1), marks, title=title, width=3, height=63, bare=True)


def _differences(values: Vector) -> str:
    return ", ".join(number(step, "+.2f" if round(step, 2) else ".2f") for step in np.diff(values))


def _intercept(log_odds: float | Vector) -> dict[str, float]:
    return {"intercept": float(np.clip(log_odds, -REACH, REACH))}


@live(
    # Log 2 is a notch, so that the slider can return to it.
    weight=Slider("weight θ₁", -2 * LOG_2, 2 * LOG_2, LOG_2 / 10),
    probability=Steer(lambda p, _: _intercept(logit(np.clip(p, 0, 1)))),
    odds=Steer(lambda odds, _: _intercept(math.log(max(odds, math.exp(-REACH))))),
    log_odds=Steer(lambda z, _: _intercept(z)),
)
def rulers(intercept: float = TRIAL[0], weight: float = TRIAL[1]) -> Scene:
    """The four students' probability, odds and log-odds."""
    z = intercept + weight * HOURS
    p, odds = sigmoid(z), np.exp(z)
    factors = ", ".join(f"×{factor:.2f}" for factor in odds[1:] / odds[:-1])
    return Scene(
        [
            _ruler("probability", p, f"Probability: {_differences(p)}"),
            _ruler("odds", odds, f"Odds: {factors}"),
            _ruler("log_odds", z, f"Log-odds: {_differences(z)}"),
        ],
        "Each hour of study adds a different amount to the probability, but multiplies the odds "
        "by the same factor and adds the same amount, the weight, to the log-odds.",
        [f"At 0h: p = {p[0]:.2f}, odds {odds[0]:.2f}, log-odds {number(z[0])}."],
    )


def three_scales() -> Scene:
    """The four students' curve against hours, on each of the three scales."""
    hours = Axis("hours of study", 0, 6, ticks=tuple(range(7)))
    stairs, grid = np.repeat(np.arange(7.0), 2), hours.grid()
    panels = []
    for title, scale, of_score in (
        ("An S-curve", Axis("probability", 0, 1, ticks=(0, 0.5, 1)), sigmoid),
        ("A doubling curve", Axis("odds", 0, 16, ticks=(0, 4, 8, 12, 16)), np.exp),
        ("A straight line", Axis("log-odds", -1, 4), np.asarray),
    ):
        steps, curve, students = (of_score(TRIAL[0] + TRIAL[1] * x) for x in (stairs, grid, HOURS))
        marks: list[Mark] = [
            Line(stairs[1:], steps[:-1], colour="grey", width=1),
            Line(grid, curve, colour="green", width=2.5),
            Points(HOURS, students, colour="green", size=4.5),
        ]
        panels.append(Panel(hours, scale, marks, title=title, height=150))
    return Scene(panels, "Only on the scale of log-odds is every hour's step the same height.")


def voters_on_three_scales() -> Scene:
    """The share of Dole's voters at each place from left to right, on each of the three scales."""
    voters, across = anes(["selfLR"]), Axis("place, 1 to 7", 0.5, 7.5, ticks=(1, 3, 5, 7))
    places, group, sizes = np.unique(voters.X[:, 0], return_inverse=True, return_counts=True)
    z, large = logit(np.bincount(group, voters.y) / sizes), sizes > 50
    panels = []
    for title, scale, of_score in (
        ("Probability", Axis("p", -0.05, 1.05, ticks=(0, 0.5, 1)), sigmoid),
        ("Odds", Axis("p / (1 − p)", -0.6, 11), np.exp),
        ("Log-odds", Axis("log of the odds", -5, 4), np.asarray),
    ):
        marks: list[Mark] = [
            Points(places[large], of_score(z[large]), size=4.5),
            Points(places[~large], of_score(z[~large]), size=4.5, filled=False),
        ]
        if title == "Log-odds":
            marks.insert(0, Line(places, fit(voters.X, voters.y).scores(places), colour="green"))
        panels.append(Panel(across, scale, marks, title=title, height=150))
    return Scene(panels, "Only on the scale of log-odds do the voters lie near a straight line.")


@live(
    intercept=Slider("intercept θ₀", -4, 4, 0.1),
    scale=Slider("multiply all by", 0.2, 4, 0.1),
    first=Slider("weight θ₁", -2, 2, 0.1),
    second=Slider("weight θ₂", -2, 2, 0.1),
    point=Drag(),
)
def plane(
    intercept: float = -2.0,
    first: float = 1.2,
    second: float = 1.6,
    scale: float = 1.0,
    point: tuple[float, float] = (3.5, 0.5),
) -> Scene:
    """A model of two features, seen from above and along its boundary."""
    theta = scale * np.array([intercept, first, second])
    weights, length = theta[1:], math.hypot(*theta[1:])
    z = float(theta[0] + weights @ point)
    above: list[Mark] = [*sides(theta, X1, X2)]
    across: list[Mark] = []
    readout = [f"At the ring: score {number(z)}, probability {sigmoid(z):.3f}."]
    if length < 1e-9:
        readout.append("With both weights zero, every point has this score: there is no boundary.")
        across.append(Line([DISTANCE.low, DISTANCE.high], sigmoid(z), colour="green", width=2.5))
    else:
        distance = z / length
        foot = point - distance * weights / length
        nearest = -theta[0] * weights / length**2
        tip = nearest + weights
        for p, colour in ((0.1, "blue"), (0.9, "orange")):
            style = {"colour": colour, "width": 1.2, "dash": "dashed"}
            above.append(boundary(theta - [logit(p), 0, 0], X1, X2, legend=f"{p}", **style))
            across.append(boundary((-float(logit(p)), length, 0), DISTANCE, CHANCE, **style))
        above += [
            boundary(theta, X1, X2, colour="green", width=2.5, legend="0.5"),
            Line([foot[0], point[0]], [foot[1], point[1]], dash="dotted"),
            Arrow(*nearest, *tip, colour="purple"),
            Label(tip[0], tip[1], "weights", dx=6, dy=6, colour="purple"),
        ]
        across += [
            *sides((0, 1, 0), DISTANCE, CHANCE),
            Line(
                DISTANCE.grid(241),
                sigmoid(length * DISTANCE.grid(241)),
                colour="green",
                width=2.5,
                legend="the probability p",
                term="p",
            ),
            Points(distance, sigmoid(z)),
        ]
        readout.append(f"Score = length of weights {length:.2f} × distance {number(distance)}.")
    above += [Points(*point), Handle(*point, "point", "A point to predict")]
    return Scene(
        [
            Panel(X1, X2, above, title="Lines of equal probability", equal=True, width=0.8),
            Panel(DISTANCE, CHANCE, across, title="Walking straight across", height=240, width=1.2),
        ],
        "Lines of equal probability run parallel to the boundary. The weights point straight "
        "across them, and the longer the weights, the closer together the lines.",
        readout,
    )
