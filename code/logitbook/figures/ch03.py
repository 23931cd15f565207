"""Chapter 3: the probability that a curve gives to the four students' results."""

from functools import cache
from itertools import product

import numpy as np

from logitbook import fit, sigmoid
from logitbook.arrays import Vector
from logitbook.drawing import Axis, Boxes, Handle, Label, Line, Mark, Panel, Points, Scene
from logitbook.drawing.relief import shaded_map
from logitbook.features import with_ones
from logitbook.figures.ch02 import HOURS, LOG_2, TRIAL
from logitbook.figures.parts import class_points
from logitbook.live import Slider, Steer, Toggle, live
from logitbook.model import bernoulli, likelihood
from logitbook.numerals import number

X, PASSED = with_ones(HOURS[:, None]), np.array([0, 1, 0, 1])
# Every list of four results, and the place in it of the one that happened.
OUTCOMES = np.array(list(product((0, 1), repeat=4)))
SEEN = OUTCOMES.tolist().index(PASSED.tolist())

INTERCEPT = Axis("intercept θ₀", -9 * LOG_2, 4 * LOG_2)
WEIGHT = Axis("weight θ₁", -2 * LOG_2, 5 * LOG_2)
SHARE = Axis("probability", -0.185, 0.5, ticks=(0, 0.1, 0.2, 0.3, 0.4, 0.5))
LEVELS = (0.001, 0.01, 0.03, 0.05, 0.07, 0.09)


def _sliders(notches: int) -> dict[str, Slider]:
    """Sliders with this many notches to each log 2, so that both 0 and TRIAL lie on one."""
    return {
        name: Slider(axis.label, axis.low, axis.high, LOG_2 / notches, format=".2f")
        for name, axis in (("intercept", INTERCEPT), ("weight", WEIGHT))
    }


@cache
def _hill() -> list[Mark]:
    """The likelihood's contours, three of them named on their left side."""
    across, up = INTERCEPT.grid(90), WEIGHT.grid(90)
    p = sigmoid(across[None, :, None] + up[:, None, None] * HOURS)
    heights = bernoulli(p, np.broadcast_to(PASSED, p.shape)).prod(axis=-1)
    marks = shaded_map(across, up, heights, LEVELS, "likelihood ℒ", is_hill=True)
    for level, weight in ((0.001, 0.0), (0.01, 0.4), (0.05, 1.3)):
        row = heights[np.searchsorted(up, weight)]
        left = across[row >= level][0]
        marks.append(Label(left, weight, f"{level:g}", anchor="middle"))
    return marks


@cache
def _best() -> Vector:
    return fit(HOURS[:, None], PASSED).theta


def _columns(theta: Vector) -> list[Mark]:
    """A column for each student, cut by the curve, with the part that came true filled in."""
    p, passed = sigmoid(X @ theta), PASSED == 1
    left, right = HOURS - 0.2, HOURS + 0.2
    return [
        Boxes(left, right, 0, 1, colour="grey", opacity=0.12),
        Boxes(left[~passed], right[~passed], p[~passed], 1, colour="blue", opacity=0.6),
        Boxes(left[passed], right[passed], 0, p[passed], colour="orange", opacity=0.6),
        *class_points(HOURS, np.where(passed, 1.06, -0.06), PASSED, ("failed", "passed"), size=4.5),
    ]


@live(
    **_sliders(70),
    reveal=Toggle("show the best curve"),
    both=Steer(lambda intercept, weight: {"intercept": intercept, "weight": weight}),
)
def by_hand(intercept: float = TRIAL[0], weight: float = TRIAL[1], reveal: bool = False) -> Scene:
    """One curve's four bars, and its place on the likelihood's hill."""
    theta = np.array([intercept, weight])
    hours = Axis("hours of study", -0.5, 3.5, ticks=(0, 1, 2, 3))
    chance = Axis("probability of a pass", -0.13, 1.27, ticks=(0, 0.5, 1))
    grid, q = hours.grid(), bernoulli(sigmoid(X @ theta), PASSED)
    curve = [
        *_columns(theta),
        *(Label(x, 1.18, f"{bar:.3f}", anchor="middle") for x, bar in zip(HOURS, q, strict=True)),
        Line(
            grid,
            sigmoid(intercept + weight * grid),
            colour="green",
            width=3,
            legend="the probability p",
            term="p",
        ),
    ]
    hill = [
        *_hill(),
        Points(intercept, weight, colour="green"),
        Handle(intercept, weight, "both", "The intercept and the weight", nudge=0.01),
    ]
    height = likelihood(X, PASSED, theta)
    shown = number(height, ".4f" if height > 1e-4 else ".2g")
    readout = [f"The likelihood, the bars' product, is {shown}."]
    if reveal:
        best = _best()
        curve.append(Line(grid, sigmoid(best[0] + best[1] * grid), dash="dashed", legend="best"))
        hill.append(Points(best[0], best[1], marker="cross"))
        readout.append(
            f"The best is {likelihood(X, PASSED, best):.4f}, "
            f"at θ = ({number(best[0])}, {number(best[1])})."
        )
    return Scene(
        [
            Panel(hours, chance, curve, title="One curve, and its four bars", height=230),
            Panel(INTERCEPT, WEIGHT, hill, title="Every curve's likelihood", height=230),
        ],
        "Each bar is the probability that the curve gives to one student's actual result. Their "
        "product, the likelihood, forms a hill with one top over the intercept and the weight.",
        readout,
    )


def sittings(count: int = 90) -> Scene:
    """Imagined sittings of the exam, thinned to those that match each student's result in turn."""
    q = bernoulli(sigmoid(X @ TRIAL), PASSED)
    left = count * np.cumprod([1, *q])
    marks: list[Mark] = [
        Boxes(0, count, -0.2, 0.2, colour="grey", opacity=0.6),
        Label(0, -0.45, f"{count} imagined exams"),
    ]
    for i, (student, label) in enumerate(
        zip(("first", "second", "third", "fourth"), PASSED, strict=True), 1
    ):
        result = "passes" if label else "fails"
        marks += [
            Boxes(0, left[i - 1], i - 0.2, i + 0.2, colour="grey", opacity=0.12),
            Boxes(0, left[i], i - 0.2, i + 0.2, colour="orange" if label else "blue", opacity=0.6),
            Label(
                0,
                i - 0.45,
                f"the {student} student {result} in {left[i]:.0f} of those {left[i - 1]:.0f}",
            ),
        ]
    return Scene(
        [Panel(Axis("", 0, count), Axis("", 4.3, -0.7), marks, height=210, bare=True)],
        "Each result matches a fraction of the exams that are left, so the fractions multiply.",
    )


@cache
def _outcome_keys() -> list[Mark]:
    """Under each bar, its four results from top to bottom."""
    depths = -0.035 - 0.04 * HOURS
    return [
        Boxes(SEEN - 0.5, SEEN + 0.5, SHARE.low, SHARE.high, colour="green", opacity=0.1),
        *class_points(np.arange(16)[:, None], depths, OUTCOMES, ("fails", "passes"), size=3.5),
        Label(SEEN, 0.46, "what happened", anchor="middle", colour="green"),
    ]


@live(**_sliders(4))
def outcomes(intercept: float = TRIAL[0], weight: float = TRIAL[1]) -> Scene:
    """How one curve shares its probability among all sixteen lists of results."""
    shares = np.array([likelihood(X, y, (intercept, weight)) for y in OUTCOMES])
    places = np.arange(16)
    marks = [
        *_outcome_keys(),
        Boxes(
            places - 0.35, places + 0.35, 0, shares * (places != SEEN), colour="grey", opacity=0.55
        ),
        Boxes(SEEN - 0.35, SEEN + 0.35, 0, shares[SEEN], colour="green"),
    ]
    lists = Axis("the 16 possible lists of results", -0.6, 15.6, ticks=())
    if (tallest := shares.max()) > SHARE.high:
        place = int(shares.argmax())
        marks.append(Label(place, tallest, f"{tallest:.2f}", anchor="middle", dy=-11, bold=True))
    return Scene(
        [Panel(lists, SHARE, marks, height=240)],
        "A curve shares a total probability of 1 among sixteen possible lists of results. The "
        "likelihood is the share of the list that happened.",
        [
            f"The list that happened gets {shares[SEEN]:.4f}.",
            f"The tallest gets {tallest:.4f}. The total is {shares.sum():.0f}.",
        ],
    )
