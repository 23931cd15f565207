"""Chapter 19: what one row does to a fit."""

from functools import cache

import numpy as np

from logitbook import fit
from logitbook.datasets import orings
from logitbook.drawing import Axis, Handle, Line, Mark, Panel, Points, Scene
from logitbook.figures.parts import class_points
from logitbook.inference import influence
from logitbook.live import Slider, Steer, Toggle, live
from logitbook.numerals import number

TEMPERATURE = Axis("launch temperature (°F)", 30, 100)
CHANCE = Axis("probability of distress", -0.12, 1.12, ticks=(0, 0.5, 1))
LEVERAGE = Axis("leverage", 0, 0.6)
RESIDUAL = Axis("Pearson residual", -5, 5, ticks=(-4, -2, 0, 2, 4))


@cache
def _without() -> tuple[float, list[Mark]]:
    """The real flights' weight, and their marks."""
    data, grid = orings(), TEMPERATURE.grid()
    model = fit(data.X, data.y)
    curve = Line(grid, model.probability(grid), colour="grey", dash="dashed", legend="without it")
    return model.coef[0], [
        curve,
        *class_points(data.X[:, 0], data.y, data.y, ("", ""), opacity=0.7),
    ]


@cache
def _contours() -> list[Mark]:
    """Where Cook's distance is 1, with two coefficients."""
    h = np.geomspace(0.075, LEVERAGE.high, 40)
    reach = np.sqrt(2 / h) * (1 - h)
    return [
        Line([0, LEVERAGE.high], 0, colour="grey", width=1),
        Line(
            h,
            reach,
            colour="purple",
            width=1,
            dash="dashed",
            legend="Cook's distance C = 1",
            term="C",
        ),
        Line(h, -reach, colour="purple", width=1, dash="dashed"),
    ]


@live(
    temperature=Slider("its temperature (°F)", 30, 100, 1),
    distress=Toggle("it had distress"),
    ring=Steer(lambda x, _: {"temperature": x}),
)
def one_more(temperature: int = 88, distress: bool = True) -> Scene:
    """The shuttle flights and one more: the fit, and every row's leverage and residual."""
    data, (before, real), grid = orings(), _without(), TEMPERATURE.grid()
    x, y = np.append(data.X, temperature), np.append(data.y, distress)
    model = fit(x, y)
    rows = influence(model, x, y)
    h, residual = float(rows.leverage[-1]), float(rows.pearson[-1])
    curve: list[Mark] = [
        *real,
        Line(
            grid, model.probability(grid), colour="green", width=3, legend="with the extra flight"
        ),
        *class_points([temperature], y[-1:], y[-1:], ("", "")),
        Handle(temperature, float(distress), "ring", "The extra flight", moves="x"),
    ]
    places = [
        *_contours(),
        *class_points(rows.leverage, rows.pearson, y, ("no distress", "distress"), opacity=0.7),
        Points(h, residual, size=8, filled=False),
    ]
    return Scene(
        [
            Panel(TEMPERATURE, CHANCE, curve, title="The fit", width=1.2),
            Panel(LEVERAGE, RESIDUAL, places, title="Each flight's pull on it"),
        ],
        "A row moves the fit most when it is both surprising and far from the other rows.",
        [
            f"The extra flight has Pearson residual {number(residual)}, leverage {number(h)} and "
            f"Cook's distance {number(rows.cook[-1])}.",
            f"It moves the weight from {number(before, '.3f')} to {number(model.coef[0], '.3f')}.",
        ],
    )
