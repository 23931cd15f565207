"""Chapter 9: the last overlapping point crosses over, and the best fit vanishes."""

from functools import cache, lru_cache

import numpy as np

from logitbook import L2, SeparationError, fit, fit_firth, log_loss, sigmoid
from logitbook.arrays import Vector
from logitbook.datasets import penguins
from logitbook.drawing import Axis, Boxes, Handle, Label, Line, Mark, Panel, Points, Scene
from logitbook.figures.parts import boundary, class_points, sides
from logitbook.fitting import check_separation
from logitbook.live import Slider, Steer, Toggle, live

PASSED = np.array([0, 0, 0, 0, 0, 1, 1, 1, 1, 1])
FIRST_PASS = 5.0
HOURS = Axis("hours of study", 0, 10, ticks=(0, 2.5, 5, 7.5, 10))
CHANCE = Axis("probability of passing", -0.14, 1.1, ticks=(0, 0.5, 1))
PLACE = Axis("ringed student's hours", 3, 8, ticks=(3, 4, 5, 6, 7, 8))
WEIGHT = Axis("weight θ₁", 0, 10, ticks=(0, 5, 10))
BEST = Axis("weight θ₁, per hour", 0, 6)
REMEDY_STEP = 0.25
NOTCHES = np.arange(PLACE.low, PLACE.high + REMEDY_STEP, REMEDY_STEP)
# A weak penalty's weight climbs steeply beside the crossing, so its curve needs more points there.
PLACES = np.sort([*NOTCHES, *(FIRST_PASS + np.array([0.01, 0.03, 0.07, 0.14]))])


def students(hours: float) -> Vector:
    """The hours of ten made-up students, in the order of PASSED. The fifth is the ringed one."""
    return np.array([1, 2, 3, 4, hours, FIRST_PASS, 6, 7, 8, 9], dtype=float)


def best_at(x: Vector, weights: Vector) -> tuple[Vector, Vector]:
    """For each fixed weight, the best intercept and the loss that goes with it."""
    tilts = np.outer(weights, x)
    low, high = -tilts.max(axis=1) - 1, -tilts.min(axis=1) + 1
    # The intercept's slope is the mean error, which only rises with it: bisect for its zero.
    for _ in range(20):
        middle = (low + high) / 2
        over = sigmoid(tilts + middle[:, None]).sum(axis=1) > PASSED.sum()
        low, high = np.where(over, low, middle), np.where(over, middle, high)
    scores = tilts + middle[:, None]
    return middle, log_loss(scores, np.broadcast_to(PASSED, scores.shape)).mean(axis=1)


def _steer(step: float) -> Steer:
    """A drag that keeps to the slider's notches, so that an exact tie can be reached."""

    def sets(x: float, _: float) -> dict[str, float]:
        return {"hours": round(round(min(max(x, PLACE.low), PLACE.high) / step) * step, 2)}

    return Steer(sets)


def _exam(hours: float, step: float, curves: list[Mark], width: float) -> Panel:
    """The students, with these curves through them."""
    marks = [
        *curves,
        *class_points(students(hours), PASSED, PASSED, ("failed", "passed"), size=4.5),
        Handle(hours, 0, "ring", "The ringed student's hours", moves="x", nudge=step / HOURS.high),
    ]
    return Panel(HOURS, CHANCE, marks, title="The students", width=width, height=190)


@cache
def _escape() -> list[Mark]:
    """The best weight against the ringed student's hours, and where there is none."""
    top = BEST.high
    places = FIRST_PASS + np.geomspace(1e-4, PLACE.high - FIRST_PASS, 30)
    return [
        Boxes(PLACE.low, FIRST_PASS, 0, top, colour="grey", opacity=0.13),
        Label((PLACE.low + FIRST_PASS) / 2, 0.88 * top, "no best fit", anchor="middle"),
        Line(places, [fit(students(h), PASSED).coef[0] for h in places], colour="green"),
    ]


@live(hours=Slider("ringed student's hours", PLACE.low, PLACE.high, 0.1), ring=_steer(0.1))
def crossing(hours: float = 5.5) -> Scene:
    """The best curve while the classes overlap, and ever better ones once they do not."""
    hours = round(hours, 6)  # a slider's 5 may arrive as 5.000000000000001
    x, grid, weights = students(hours), HOURS.grid(161), WEIGHT.grid(51)
    lowest = best_at(x, weights)[1]
    valley: list[Mark] = [Line(weights, lowest, colour="green", legend="the loss J", term="J")]
    place: list[Mark] = [*_escape(), Line(hours, [0, BEST.high], width=1, dash="dotted")]
    try:
        model = fit(x, PASSED)
    except SeparationError as separation:
        trials = np.array([1.0, 3, 9])
        intercepts, losses = best_at(x, trials)
        curves: list[Mark] = [
            Line(grid, sigmoid(a + b * grid), colour="green", dash="dashed", opacity=opacity)
            for a, b, opacity in zip(intercepts, trials, (0.4, 0.7, 1), strict=True)
        ]
        valley.append(Points(trials, losses, colour="green", filled=False))
        readout = _NO_BEST_FIT[separation.kind]
    else:
        weight = model.coef[0]
        curves = [Line(grid, sigmoid(model.scores(grid)), colour="green", width=2.5)]
        valley.append(Points(weight, model.objective, colour="green"))
        place.append(Points(hours, weight, colour="green"))
        readout = [
            "The classes overlap: one student failed with more hours than another who passed.",
            f"So a curve can be too steep. The best weight is {weight:.2f}, "
            f"with loss {model.objective:.3f}.",
        ]
    return Scene(
        [
            _exam(hours, 0.1, curves, width=1.2),
            Panel(WEIGHT, Axis("loss", 0, 0.7), valley, title="The loss", width=0.85, height=190),
            Panel(
                PLACE,
                BEST,
                place,
                title="The best weight",
                width=0.95,
                height=190,
            ),
        ],
        "As the last overlapping student moves across, the best weight grows without limit. "
        "Beyond that point a steeper curve always fits better, and no curve is best.",
        readout,
    )


_NO_BEST_FIT = {
    "quasi-complete": [
        "Quasi-complete separation: a cut at 5 hours has two students on it, and none wrong.",
        "Steeper is always better. The loss sinks towards what those two cost, and never arrives.",
    ],
    "complete": [
        "Complete separation: a cut puts every student on the right side.",
        "Steeper is always better. The loss sinks towards 0, and never arrives.",
    ],
}


@lru_cache(maxsize=64)
def _firth_fit(hours: float) -> Vector:
    return fit_firth(students(hours), PASSED).theta


@lru_cache(maxsize=256)
def _penalised_fit(hours: float, strength: float, per_hour: int) -> Vector:
    """The L2 fit, found in the chosen units and converted back to hours."""
    return fit(per_hour * students(hours), PASSED, L2(strength)).theta * [1, per_hour]


@live(
    hours=Slider("ringed student's hours", PLACE.low, PLACE.high, REMEDY_STEP, format=".2f"),
    strength=Slider("strength λ", 0.001, 10, 0.25, log=True, slow=True),
    minutes=Toggle("record the time in minutes"),
    ring=_steer(REMEDY_STEP),
)
def remedies(hours: float = 4.5, strength: float = 0.01, minutes: bool = False) -> Scene:
    """The L2 fit and Firth's fit, on both sides of the crossing."""
    grid, per_hour = HOURS.grid(161), 60 if minutes else 1
    # Firth's fit is the same curve in any units, so one set of fits serves for both.
    *firth, (c, d) = (_firth_fit(h) for h in (*PLACES, hours))
    *penalised, (a, b) = (_penalised_fit(h, strength, per_hour) for h in (*PLACES, hours))
    curves: list[Mark] = [
        Line(grid, sigmoid(a + b * grid), colour="purple", dash="dashed"),
        Line(grid, sigmoid(c + d * grid), width=2.5),
    ]
    weights = [
        *_escape(),
        Line(np.nan, np.nan, colour="green", legend="no remedy"),
        Line(
            PLACES,
            [theta[1] for theta in penalised],
            colour="purple",
            dash="dashed",
            legend="L2 with λ",
            term="λ",
        ),
        Line(PLACES, [theta[1] for theta in firth], width=2.5, legend="Firth"),
        Points(hours, b, colour="purple", marker="square"),
        Points(hours, d),
    ]
    return Scene(
        [
            _exam(hours, REMEDY_STEP, curves, width=1.2),
            Panel(PLACE, BEST, weights, title="The weight", height=190),
        ],
        "With an L2 penalty or with Firth's, the weight stays finite, and changes smoothly as "
        "the classes separate.",
        [f"Weight per hour: {b:.2f} with the L2 penalty, and {d:.2f} with Firth's."],
    )


def gentoos() -> Scene:
    """Two measurements that separate a species together, though neither does alone."""
    birds = penguins(["bill_depth_mm", "body_mass_g"])
    X, gentoo = birds.X / [1, 1000], birds.y == birds.classes.index("Gentoo")
    direction = check_separation(X, gentoo).direction
    x, y = Axis("bill depth (mm)", 12, 23), Axis("body mass (kg)", 2.4, 6.6)
    marks = [
        *sides(direction, x, y),
        boundary(direction, x, y),
        *class_points(X[:, 0], X[:, 1], gentoo, ("other species", "Gentoo"), size=3, opacity=0.7),
    ]
    return Scene(
        [Panel(x, y, marks, height=230)],
        "Gentoo penguins overlap the others in bill depth and in mass, yet a slanted line "
        "separates them.",
    )
