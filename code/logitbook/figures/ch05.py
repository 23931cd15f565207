"""Chapter 5: each student's share of the gradient, as a number and as an arrow."""

from functools import cache

import numpy as np

from logitbook import LogLoss, fit, sigmoid
from logitbook.arrays import Matrix, Vector
from logitbook.drawing import (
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
    segments,
)
from logitbook.drawing.palette import Colour
from logitbook.figures.ch02 import HOURS
from logitbook.figures.ch03 import PASSED, X
from logitbook.figures.ch04 import CHANCE, STUDY
from logitbook.figures.parts import class_points, contour_map
from logitbook.live import Drag, Slider, live
from logitbook.numerals import number

LOSS, LOG_2 = LogLoss(X, PASSED), float(np.log(2))
COLOURS: list[Colour] = ["orange" if passed else "blue" for passed in PASSED]
# A table is a bare panel whose lines of text are counted from the top.
ACROSS, DOWN = Axis("", 0, 1), Axis("", 7.6, -0.6)


def errors(theta: Vector) -> Vector:
    """Each student's p - y."""
    return sigmoid(X @ theta) - PASSED


def _pair(values: Vector, spec: str = ".2f") -> str:
    return f"({', '.join(number(value, spec) for value in values)})"


def _model_panel(theta: Vector, picked: int | None = None) -> Panel:
    """The curve, with each student's error as a stroke from the label to the curve."""
    grid, p = STUDY.grid(61), sigmoid(X @ theta)
    marks: list[Mark] = [
        Line(*segments(HOURS, PASSED, HOURS, p), colour="grey", width=1.5),
        Line(
            grid,
            sigmoid(theta[0] + theta[1] * grid),
            colour="green",
            width=2.5,
            legend="the probability p",
            term="p",
        ),
    ]
    for i, (x, y) in enumerate(zip(HOURS, PASSED, strict=True)):
        marks.append(Label(x, y, str(i + 1), dx=8, colour=COLOURS[i], bold=i == picked))
        if i == picked:
            error = number(p[i] - y)
            marks += [
                Boxes(x - 0.45, x + 0.45, CHANCE.low, CHANCE.high, colour=COLOURS[i], opacity=0.13),
                Line(x, [y, p[i]], colour=COLOURS[i], width=4),
                Label(x, (y + p[i]) / 2, error, anchor="end", dx=-6, colour=COLOURS[i], bold=True),
            ]
    marks += class_points(HOURS, PASSED, PASSED, ("", ""), size=5)
    return Panel(STUDY, CHANCE, marks, title="The errors, p − y", height=160)


def _cell(across: float, line: float, text: str, lit: Colour | None = None) -> Label:
    """A table's entry, which ends at `across`."""
    return Label(across, line, text, anchor="end", colour=lit or "ink", bold=lit is not None)


def _sum_panel(theta: Vector, picked: int) -> Panel:
    """The gradient as a sum of each row's error times its features."""
    error = errors(theta)
    marks: list[Mark] = [
        Boxes(0.02, 1, picked + 0.5, picked + 1.5, colour=COLOURS[picked], opacity=0.13),
        *(
            Label(across, 0, text, anchor="end", colour="grey")
            for across, text in ((0.195, "error"), (0.44, "row"), (0.93, "term"))
        ),
        Line([0.02, 1], 4.65, colour="grey", width=1),
    ]
    for i, row in enumerate(X):
        lit = COLOURS[i] if i == picked else None
        marks += [
            _cell(0.195, i + 1, number(error[i]), lit),
            _cell(0.52, i + 1, f"× {_pair(row, '.0f')} =", lit),
            _cell(0.99, i + 1, _pair(error[i] * row), lit),
        ]
    for line, name, values in ((5.3, "sum", error @ X), (6.4, "÷ 4", LOSS.gradient(theta))):
        lit = "green" if name != "sum" else None
        marks += [
            _cell(0.44, line, name),
            _cell(0.99, line, _pair(values, ".3f" if lit else ".2f"), lit),
        ]
    return Panel(ACROSS, DOWN, marks, title="As a sum", bare=True, height=160, width=1.13)


def _brackets(left: float, right: float, top: float, bottom: float) -> Line:
    """A matrix's two square brackets."""
    lip, heights = 0.02, [top, top, bottom, bottom]
    across = [left + lip, left, left, left + lip, np.nan, right - lip, right, right, right - lip]
    return Line(across, [*heights, np.nan, *heights], width=1)


def _matrix_panel(theta: Vector, picked: int) -> Panel:
    """The gradient as X transposed times the errors, with one column and its error lit."""
    columns, colour = 0.215 + 0.075 * np.arange(4), COLOURS[picked]
    marks: list[Mark] = [
        Boxes(
            columns[picked] - 0.035, columns[picked] + 0.035, 1.5, 3.5, colour=colour, opacity=0.13
        ),
        Boxes(0.51, 0.72, picked + 0.5, picked + 1.5, colour=colour, opacity=0.13),
        _brackets(0.165, 0.49, 1.5, 3.5),
        _brackets(0.51, 0.72, 0.5, 4.5),
        _cell(0.15, 2.5, "¼"),
        Label(0.33, 0, "Xᵀ", anchor="middle", colour="grey"),
        Label(0.615, 0, "p − y", anchor="middle", colour="grey"),
        _cell(0.44, 5.85, "="),
        _brackets(0.47, 0.72, 4.85, 6.85),
    ]
    for i, error in enumerate(errors(theta)):
        lit = colour if i == picked else None
        marks.append(_cell(0.695, i + 1, number(error), lit))
        marks += [
            Label(
                columns[i], 2 + j, f"{x:.0f}", anchor="middle", colour=lit or "ink", bold=bool(lit)
            )
            for j, x in enumerate(X[i])
        ]
    for j, slope in enumerate(LOSS.gradient(theta)):
        marks.append(_cell(0.695, 5.35 + j, number(slope, ".3f"), "green"))
    across = Axis("", 0.06, 0.76)
    return Panel(
        across, DOWN, marks, title="As a matrix product", bare=True, height=160, width=0.86
    )


# Notches are fractions of log 2, so that the sliders can stand exactly on the trial parameters.
@live(
    student=Slider("student", 1, 4, 1),
    intercept=Slider("intercept θ₀", -4 * LOG_2, 4 * LOG_2, LOG_2 / 32),
    weight=Slider("weight θ₁", -4 * LOG_2, 4 * LOG_2, LOG_2 / 32),
)
def terms(student: int = 3, intercept: float = -LOG_2, weight: float = LOG_2) -> Scene:
    """One student's part in the gradient: in the plot, in the sum and in the matrix product."""
    theta, i = np.array([intercept, weight]), student - 1
    return Scene(
        [_model_panel(theta, i), _sum_panel(theta, i), _matrix_panel(theta, i)],
        "Each student adds one term to the gradient: their error times their row of X. The matrix "
        "product multiplies the same numbers and gives the same total.",
        [
            f"Student {student} {'passed' if PASSED[i] else 'failed'}, and the model gave a pass "
            f"the probability {sigmoid(X[i] @ theta):.2f}. The loss is J = {LOSS.value(theta):.4f}."
        ],
    )


INTERCEPT, WEIGHT = Axis("intercept θ₀", -3, 1.8), Axis("weight θ₁", -0.7, 2.8)
# In order of direction, so that the arrows go round a polygon and do not cross.
ORDER = [1, 3, 0, 2]


def chain(theta: Vector) -> Matrix:
    """theta, then where each student's pull (y - p) x ends when they are laid head to tail."""
    return np.cumsum([theta, *(-errors(theta)[:, None] * X)[ORDER]], axis=0)


@cache
def _terrain() -> list[Mark]:
    best = fit(HOURS[:, None], PASSED).theta
    levels = (0.6, 0.64, LOG_2, 0.8, 1, 1.3, 1.7)
    return [
        *contour_map(LOSS, INTERCEPT, WEIGHT, levels, count=60),
        Points(best[0], best[1], marker="cross", size=5),
    ]


@live(theta=Drag())
def pulls(theta: tuple[float, float] = (0.0, 0.0)) -> Scene:
    """The four students' pulls on the parameters, and their total."""
    point = np.array(theta, dtype=float)
    ends, marks = chain(point), list(_terrain())
    for i, tail, head in zip(ORDER, ends[:-1], ends[1:], strict=True):
        outwards = (2 * PASSED[i] - 1) * np.array([X[i, 1], -1]) / np.hypot(*X[i])
        x, y = (tail + head) / 2 + 0.12 * outwards
        marks += [
            Arrow(tail[0], tail[1], head[0], head[1], colour=COLOURS[i], width=1.8),
            Label(x, y, str(i + 1), anchor="middle", colour=COLOURS[i], bold=True),
        ]
    marks += [
        Arrow(*theta, ends[-1, 0], ends[-1, 1], colour="green", width=2.5, legend="the total pull"),
        Handle(*theta, "theta", "The parameters", nudge=0.01),
    ]
    return Scene(
        [
            Panel(INTERCEPT, WEIGHT, marks, title="The pulls, head to tail", equal=True, width=1.5),
            _model_panel(point),
        ],
        "The four students' pulls add up to an arrow that points straight downhill, at right "
        "angles to the contour. At the minimum they cancel.",
        [f"At θ = {_pair(point)} the gradient is {_pair(LOSS.gradient(point), '.3f')}."],
    )
