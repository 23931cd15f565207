"""Chapter 24: a hidden layer bends the plane, until a straight line will do."""

from functools import cache, lru_cache
from itertools import islice, product

import numpy as np

from logitbook import log_loss, sigmoid
from logitbook.arrays import Matrix, Vector
from logitbook.drawing import Arrow, Axis, Label, Line, Mark, Panel, Scene
from logitbook.drawing.palette import Colour
from logitbook.drawing.scene import Dash
from logitbook.figures.ch24_xor import DATA, POINTS, X1, X2, X, network_boundary
from logitbook.figures.parts import boundary, class_points, sides
from logitbook.learning.network import forward, random_start, train
from logitbook.live import Player, Slider, live

STEPS, STEP = 400, 1.0
U1 = Axis("u₁, the first hidden unit", -0.06, 1.06, ticks=(0, 0.5, 1))
U2 = Axis("u₂, the second", -0.06, 1.06, ticks=(0, 0.5, 1))


@cache
def _mesh() -> Matrix:
    """Points along the lines of a square grid, with a row of NaN after each line."""
    along = np.append(np.linspace(-2.5, 2.5, 60), np.nan)
    lines = np.array([np.c_[along, np.full(61, level)] for level in np.linspace(-2.5, 2.5, 11)])
    points = np.vstack([*lines, *lines[..., ::-1]])
    return np.c_[np.ones(len(points)), points]


@lru_cache(maxsize=4)
def _path(start: int) -> list[tuple[Matrix, Vector]]:
    return list(islice(train(X, DATA.y, *random_start(3, 2, start), STEP), STEPS + 1))


GRID = Line(_mesh()[:, 1], _mesh()[:, 2], colour="grey", width=0.7, opacity=0.45)


@live(shown=Player("steps", STEPS, stride=2), start=Slider("random start", 1, 8, 1, slow=True))
def bending(shown: int = 150, start: int = 1) -> Scene:
    """XOR in the plane of its features, and in that of a network's two hidden units."""
    W, theta = _path(start)[shown]
    U, z = forward(X, W, theta)
    units: list[tuple[str, Dash]] = [("u₁ = 0.5", "dashed"), ("u₂ = 0.5", "dotted")]
    before = [
        GRID,
        *POINTS,
        Line(*network_boundary(W, theta), colour="green", width=2.5),
        Line(
            np.nan, np.nan, colour="purple", width=1.5, legend="the hidden units, from W", term="W"
        ),
        *(
            boundary(column, X1, X2, colour="purple", width=1.5, dash=dash, legend=name)
            for column, (name, dash) in zip(W.T, units, strict=True)
        ),
    ]
    after = [
        *sides(theta, U1, U2),
        Line(*sigmoid(_mesh() @ W).T, colour="grey", width=0.7, opacity=0.6, legend="the grid"),
        *class_points(U[:, 0], U[:, 1], DATA.y, ("", ""), size=3),
        boundary(theta, U1, U2, colour="green", width=2.5, legend="the boundary, from w", term="w"),
    ]
    loss, wrong = log_loss(z, DATA.y).mean(), ((z > 0) != DATA.y).sum()
    return Scene(
        [
            Panel(X1, X2, before, title="The rows as they were measured", equal=True),
            Panel(U1, U2, after, title="The rows after the hidden layer", equal=True),
        ],
        "The hidden layer bends the plane until the two clouds of one class meet. Then a straight "
        "line divides the classes.",
        [f"Step {shown}: the log loss is {loss:.2f}, with {wrong} of 80 wrong."],
    )


def _layers(title: str, *layers: tuple[str, ...], weights: tuple[str, ...]) -> Panel:
    """Circles in columns, with an arrow into each from all of the column before."""
    turn, radius = np.linspace(0, 2 * np.pi, 33), 0.36
    columns = np.linspace(0.6, 6.4, len(layers)) if len(layers) > 2 else (1.8, 5.2)
    nodes = [
        [
            (name, np.array([x, 2.2 + 1.2 * ((len(layer) - 1) / 2 - k)]))
            for k, name in enumerate(layer)
        ]
        for x, layer in zip(columns, layers, strict=True)
    ]
    marks: list[Mark] = []
    for name, (x, y) in (node for layer in nodes for node in layer):
        marks.append(Line(x + radius * np.cos(turn), y + radius * np.sin(turn), width=1.2))
        marks.append(Label(x, y, name, anchor="middle"))
    for before, after, name in zip(nodes, nodes[1:], weights, strict=False):
        colour: Colour = "green" if after is nodes[-1] else "purple"
        for (_, tail), (target, head) in product(before, after):
            gap = 1.15 * radius * (head - tail) / np.hypot(*(head - tail))
            if target != "1":
                marks.append(Arrow(*(tail + gap), *(head - gap), colour=colour, width=1.2))
        middle = (before[0][1][0] + after[0][1][0]) / 2
        marks.append(Label(middle, 0.35, name, anchor="middle", colour=colour, bold=True))
    across, up = Axis("", 0, 7), Axis("", 0, 3.9)
    return Panel(across, up, marks, title=title, equal=True, bare=True, width=1.2)


def neurons() -> Scene:
    """Logistic regression as a neuron, and as the last layer of a network."""
    inputs = ("1", "x₁", "x₂")
    return Scene(
        [
            _layers("One neuron", inputs, ("p",), weights=("θ",)),
            _layers(
                "A hidden layer before it", inputs, ("1", "u₁", "u₂"), ("p",), weights=("W", "θ")
            ),
        ],
        "Each arrow is a parameter. The network's last layer is the neuron, with new inputs.",
    )
