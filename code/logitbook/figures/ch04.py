"""Chapter 4: log loss against squared error, on a map and on a single row."""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice

import numpy as np

from logitbook import LogLoss, log_loss, sigmoid
from logitbook.arrays import Matrix, Vector
from logitbook.drawing import Axis, Handle, Label, Line, Mark, Panel, Points, Scene
from logitbook.drawing.palette import Colour
from logitbook.drawing.relief import Surface, shaded_map
from logitbook.figures.ch02 import HOURS
from logitbook.figures.ch03 import PASSED, X
from logitbook.figures.parts import class_points
from logitbook.live import Drag, Player, Slider, Steer, live
from logitbook.model import Loss, SquaredError
from logitbook.numerals import number
from logitbook.optimizers import gradient_descent, run

STUDY = Axis("hours of study", -0.5, 3.5, ticks=(0, 1, 2, 3))
CHANCE = Axis("probability of a pass", -0.1, 1.1, ticks=(0, 0.5, 1))

STEPS, GRID = 100, 41
INTERCEPT, WEIGHT = Axis("intercept θ₀", -9, 9), Axis("weight θ₁", -6, 6, ticks=(-5, 0, 5))


@dataclass(frozen=True)
class Runner:
    """A loss in the race. Its contours are evenly spaced, so that crowded ones mean steep."""

    name: str
    loss: Loss
    step: float
    levels: tuple[float, ...]
    colour: Colour
    plateaus: tuple[tuple[float, float], ...] = ()


# Each step is about the longest at which its loss still settles on its minimum.
LOG = Runner("Log loss", LogLoss(X, PASSED), 2, tuple(np.arange(0.75, 12)), "green")
SQUARED = Runner(
    "Squared error",
    SquaredError(X, PASSED),
    9,
    tuple(np.arange(0.11, 0.4, 0.032)),
    "purple",
    plateaus=((-5.2, -0.9), (5, 3.8)),
)


@lru_cache(maxsize=8)
def path(runner: Runner, start: tuple[float, float]) -> Matrix:
    """The start and each of STEPS steps of gradient descent."""
    walk = gradient_descent(runner.loss, np.array(start, dtype=float), runner.step)
    return np.array(list(islice(walk, STEPS + 1)))


@cache
def _heights(runner: Runner) -> Matrix:
    thetas = np.stack(np.meshgrid(INTERCEPT.grid(GRID), WEIGHT.grid(GRID)), axis=-1)
    margins = (2 * PASSED - 1) * (thetas @ X.T)
    return _row_losses(runner, margins).mean(axis=-1)


def _row_losses(runner: Runner, margins: Matrix) -> Matrix:
    return log_loss(margins, 1) if runner is LOG else sigmoid(-margins) ** 2 / 2


@cache
def _terrain(runner: Runner) -> tuple[float, list[Mark]]:
    """The lowest loss, and the marks that never move."""
    best = run(runner.loss, gradient_descent(runner.loss, np.zeros(2), runner.step)).theta
    return runner.loss.value(best), [
        *shaded_map(INTERCEPT.grid(GRID), WEIGHT.grid(GRID), _heights(runner), runner.levels),
        Points(best[0], best[1], marker="cross", size=5),
        *(Label(*place, "plateau", anchor="middle", colour="grey") for place in runner.plateaus),
    ]


@live(shown=Player("steps", STEPS), start=Drag(), twin=Steer(lambda x, y: {"start": (x, y)}))
def race(start: tuple[float, float] = (-5.0, -3.0), shown: int = STEPS) -> Scene:
    """Both losses of the four students, descended from one start."""
    panels, readout, grid = [], [], STUDY.grid(61)
    curves = class_points(HOURS, PASSED, PASSED, ("", ""), size=5)
    for runner, handle in ((LOG, "start"), (SQUARED, "twin")):
        steps, (lowest, terrain) = path(runner, start)[: shown + 1], _terrain(runner)
        theta, colour = steps[-1], runner.colour
        route = [
            *terrain,
            Line(steps[:, 0], steps[:, 1], colour=colour),
            Points(theta[0], theta[1], colour=colour),
            Handle(*start, handle, f"The start, on the map of {runner.name.lower()}"),
            Label(*start, "start", anchor="middle", dy=-20),
        ]
        panels.append(Panel(INTERCEPT, WEIGHT, route, title=runner.name, height=190))
        curve = sigmoid(theta[0] + theta[1] * grid)
        curves.append(
            Line(
                grid,
                curve,
                colour=colour,
                width=2.5,
                dash="solid" if runner is LOG else "dashed",
                legend=runner.name.lower(),
            )
        )
        first, last = runner.loss.value(steps[0]), runner.loss.value(theta)
        readout.append(f"{runner.name}: {first:.3f} → {last:.3f} (best {lowest:.3f})")
    return Scene(
        [*panels, Panel(STUDY, CHANCE, curves, title="The two models", height=190)],
        "From a confidently wrong start, descent on the log loss reaches its minimum, while "
        "descent on squared error stands on a plateau and hardly moves.",
        readout,
    )


@cache
def _surface(runner: Runner) -> tuple[Surface, Matrix, Vector]:
    """The loss in its box, and the race's path with its heights."""
    z, steps = _heights(runner), path(runner, race.settings["start"])
    up = Axis(f"the loss, from {z.min():.2f} to {z.max():.2f}", 0, z.max())
    surface = Surface(INTERCEPT, WEIGHT, up, z, runner.levels)
    return surface, steps, np.array([runner.loss.value(theta) for theta in steps])


@live(
    turn=Slider("turn (degrees)", -180, 180, 5),
    tilt=Slider("from above (degrees)", 15, 45, 5),
    knob=Steer(lambda x, _: {"turn": 120 * x}),
)
def surfaces(turn: int = -25, tilt: int = 35) -> Scene:
    """The race's two maps as landscapes, to be seen from any side."""
    panels = []
    for runner in (LOG, SQUARED):
        surface, steps, heights = _surface(runner)
        across, up = surface.seen(steps[:, 0], steps[:, 1], heights, turn, tilt)
        marks: list[Mark] = [
            Line(across, up, colour=runner.colour, width=2.5),
            Points(across[-1], up[-1], colour=runner.colour, size=5, legend="after 100 steps"),
        ]
        if runner is LOG:
            marks.append(Line([-1.5, 1.5], 1.85, colour="grey", width=1, dash="dotted"))
            marks.append(Handle(turn / 120, 1.85, "knob", "Turn both surfaces", moves="x"))
            marks.append(Label(turn / 120, 1.85, "turn both", dx=14, dy=-9, colour="grey"))
        panels.append(surface.panel(turn, tilt, *marks, title=runner.name))
    return Scene(
        panels,
        "The log loss is one valley, whose walls keep rising. Squared error levels off into two "
        "plateaus, with a cliff between each and its valley.",
        [f"Turned by {number(turn, '.0f')}°, and seen from {tilt}° above."],
    )


MARGIN = Axis("margin m (wrong ← 0 → correct)", -6, 6, ticks=(-6, -3, 0, 3, 6))


def _row_panel(runner: Runner, loss: Loss, margin: float, top: float) -> Panel:
    """One row's loss against its margin, with the tangent at this margin."""
    height, slope = loss.value(np.array([margin])), loss.gradient(np.array([margin]))[0]
    reach = np.array([-1.5, 1.5])
    marks: list[Mark] = [
        _row_curve(runner),
        Line(margin + reach, height + slope * reach, width=1.5),
        Points(margin, height, colour=runner.colour, size=5),
    ]
    return Panel(
        MARGIN, Axis("the row's loss", -top / 15, top), marks, title=runner.name, height=180
    )


@cache
def _row_curve(runner: Runner) -> Line:
    m = MARGIN.grid()
    return Line(m, _row_losses(runner, m), colour=runner.colour, width=2.5)


@live(margin=Slider("margin m", -6, 6, 0.1))
def one_row(margin: float = -4.5) -> Scene:
    """One row's loss of each kind, and how steeply it falls."""
    # With a single feature of 1 and a label of 1, the parameter is the margin.
    log, squared = LogLoss([[1]], [1]), SquaredError([[1]], [1])
    steep, flat = (number(loss.gradient([margin])[0], ".3f") for loss in (log, squared))
    return Scene(
        [_row_panel(LOG, log, margin, top=6.3), _row_panel(SQUARED, squared, margin, top=0.63)],
        "The more wrong a row is, the steeper its log loss. Its squared error levels off, and is "
        "as flat for a confident mistake as for a confident success.",
        [
            f"The actual label is given the probability q = {sigmoid(margin):.3f}.",
            f"Slope of the log loss: {steep}. Slope of squared error: {flat}.",
        ],
    )
