"""Chapter 15: new columns bend the boundary, and the curve."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial

import numpy as np

from logitbook import L2, fit, fit_path, log_loss, simulated
from logitbook.arrays import Mask, Matrix, Vector
from logitbook.datasets import Dataset, penguins
from logitbook.drawing import Axis, Boxes, Line, Mark, Panel, Points, Scene, contours, segments
from logitbook.features import Splines, Standardiser, polynomial, with_ones, with_products
from logitbook.figures.parts import among, boundary, class_points, sides
from logitbook.live import Choice, Slider, live

SHAPES: dict[str, Callable[..., Dataset]] = {
    "rings": simulated.rings,
    "XOR": simulated.xor,
    "moons": simulated.moons,
}
# Each takes the training rows, and gives the map from features to columns.
FEATURES: dict[str, Callable[[Matrix], Callable[[Matrix], Matrix]]] = {
    "x₁ and x₂ only": lambda _: np.asarray,
    "with squares": lambda _: lambda X: np.column_stack([X, X**2]),
    "with the product": lambda _: with_products,
    "degree 2": lambda _: partial(polynomial, degree=2),
    "degree 3": lambda _: partial(polynomial, degree=3),
    "degree 9": lambda _: partial(polynomial, degree=9),
    "splines": Splines.of,
}
STRENGTHS = tuple(np.logspace(0, -6, 13).tolist())
X1, X2 = Axis("x₁", -3.2, 3.2), Axis("x₂", -3.2, 3.2)
GRID = X1.grid(81)


@dataclass(frozen=True)
class Sweep:
    """A row of `thetas` for each strength, its two losses, and the grid's design matrix."""

    thetas: Matrix
    training: Vector
    fresh: Vector
    grid: Matrix


@lru_cache(maxsize=32)
def sweep(shape: str, features: str, strengths: tuple[float, ...]) -> Sweep:
    """L2 fits on standardised columns, judged on their own rows and on 2,000 new ones."""
    data, fresh = SHAPES[shape](), SHAPES[shape](2000, seed=1)
    expand = FEATURES[features](data.X)
    scale = Standardiser.of(expand(data.X))
    models = fit_path(scale(expand(data.X)), data.y, [L2(strength) for strength in strengths])
    thetas = np.array([model.theta for model in models])

    def losses(rows: Dataset) -> Vector:
        design = with_ones(scale(expand(rows.X)))
        return np.array([log_loss(design @ theta, rows.y).mean() for theta in thetas])

    grid = np.stack(np.meshgrid(GRID, GRID), axis=-1).reshape(-1, 2)
    return Sweep(thetas, losses(data), losses(fresh), with_ones(scale(expand(grid))))


@cache
def _points(shape: str) -> list[Mark]:
    data = SHAPES[shape]()
    return class_points(data.X[:, 0], data.X[:, 1], data.y, size=3, opacity=0.85)


def _cells(inside: Mask) -> tuple[Vector, Vector, Vector, Vector]:
    """Boxes that cover the marked cells of the grid, one for each run along a row."""
    edges = np.diff(np.pad(inside, ((0, 0), (1, 1))).astype(int))
    (rows, starts), (_, ends) = np.nonzero(edges == 1), np.nonzero(edges == -1)
    walls = np.concatenate([GRID[:1], (GRID[:-1] + GRID[1:]) / 2, GRID[-1:]])
    return walls[starts], walls[ends], walls[rows], walls[rows + 1]


@live(
    shape=Choice("data", list(SHAPES)),
    features=Choice("features", list(FEATURES)),
    strength=Slider("penalty λ", 1e-6, 1, 0.5, log=True),
)
def bend(shape: str = "rings", features: str = "with squares", strength: float = 1e-3) -> Scene:
    """The boundary that some features allow, and how well it does on new rows."""
    fitted, at = among(STRENGTHS, strength)
    fits, every = sweep(shape, features, fitted), sweep(shape, features, STRENGTHS)
    scores = (fits.grid @ fits.thetas[at]).reshape(len(GRID), -1)
    plane = [
        Boxes(*_cells(scores <= 0), colour="blue", opacity=0.08),
        Boxes(*_cells(scores > 0), colour="orange", opacity=0.08),
        *_points(shape),
        Line(*contours(GRID, GRID, scores, [0]), colour="green", width=2.5),
    ]
    loss = Axis("log loss", 0, 1)
    losses: list[Mark] = [
        Line(strength, [0, 1], colour="grey", width=1, dash="dotted"),
        Line(STRENGTHS, every.training, colour="grey", dash="dashed", legend="training rows"),
        Line(STRENGTHS, every.fresh, colour="purple", legend="test rows"),
        Points(strength, fits.training[at], colour="grey"),
        Points(strength, fits.fresh[at], colour="purple"),
    ]
    strengths = Axis("penalty λ", 1e-6, 1, log=True, ticks=(1e-6, 1e-4, 0.01, 1))
    return Scene(
        [
            Panel(X1, X2, plane, title="The boundary", equal=True, width=0.8),
            Panel(strengths, loss, losses, title="The loss at every λ", height=230),
        ],
        "Given the squares of its features as extra columns, logistic regression draws a closed "
        "curve between two rings that no line can divide.",
        [
            f"{fits.thetas.shape[1] - 1} weights. Loss {fits.training[at]:.2f} on 120 training "
            f"rows, and {fits.fresh[at]:.2f} on 2,000 test rows. A coin scores 0.69."
        ],
    )


def lifted() -> Scene:
    """One fit of the rings on their squares alone, seen in both planes."""
    data = simulated.rings()
    theta = fit(data.X**2, data.y).theta
    scores = theta[0] + theta[1] * GRID**2 + theta[2] * GRID[:, None] ** 2
    curve = Line(*contours(GRID, GRID, scores, [0]), colour="green", width=2.5)
    across, up = Axis("x₁²", -0.3, 6.5), Axis("x₂²", -0.3, 6.5)
    squares = [
        *sides(theta, across, up),
        *class_points(data.X[:, 0] ** 2, data.X[:, 1] ** 2, data.y, size=3, opacity=0.85),
        boundary(theta, across, up, colour="green", width=2.5),
    ]
    plane = [
        Boxes(*_cells(scores <= 0), colour="blue", opacity=0.08),
        Boxes(*_cells(scores > 0), colour="orange", opacity=0.08),
        *_points("rings"),
        curve,
    ]
    return Scene(
        [
            Panel(across, up, squares, title="What the model sees", equal=True),
            Panel(X1, X2, plane, title="What we see", equal=True),
        ],
        "A straight line in the plane of the squares is an ellipse in the original plane.",
    )


MASS = Axis("body mass (kg)", 1.5, 7.5)
CHANCE = Axis("probability of male", -0.05, 1.05, ticks=(0, 0.5, 1))


@cache
def _birds() -> tuple[Vector, Vector, list[Mark]]:
    """Each penguin's mass and sex, and marks for the share of males in each 300 g band."""
    data = penguins(["body_mass_g"], "sex")
    band = (data.X[:, 0] - 2700).astype(int) // 300
    mass, counts = data.X[:, 0] / 1000, np.bincount(band)
    centres, shares = np.bincount(band, mass) / counts, np.bincount(band, data.y) / counts
    beyond = ([MASS.low, mass.max()], [mass.min(), MASS.high], CHANCE.low, CHANCE.high)
    marks: list[Mark] = [
        Boxes(*beyond, colour="grey", opacity=0.15, legend="no penguins"),
        Points(centres, shares, size=3, legend="share of males"),
    ]
    return mass, data.y, marks


@cache
def mass_curve(kind: str, columns: int) -> tuple[Vector, float, Vector]:
    """The probability of male along MASS.grid(241), the training loss, and any knots."""
    mass, male, _ = _birds()
    if kind == "spline" and columns > 1:
        splines = Splines.of(mass, knots=columns + 1)
        [knots], design, grid = splines.knots, splines(mass), splines(MASS.grid(241))
    else:
        scale, knots = Standardiser.of(mass), np.empty(0)
        design, grid = (polynomial(scale(x), columns) for x in (mass, MASS.grid(241)))
    model = fit(design, male)
    return model.probability(grid), model.objective, knots


def _knot_marks(knots: Vector) -> list[Mark]:
    upright = segments(knots, CHANCE.low, knots, CHANCE.high)
    line = Line(*upright, colour="purple", width=1, dash="dotted", legend="the knots ξ", term="ξ")
    return [line] if len(knots) else []


@live(columns=Slider("columns", 1, 8, 1, slow=True))
def curves(columns: int = 4) -> Scene:
    """A polynomial and a spline with the same number of columns, within the data and beyond."""
    panels, losses = [], []
    for kind in ("polynomial", "spline"):
        chance, loss, knots = mass_curve(kind, columns)
        curve = Line(MASS.grid(241), chance, colour="green", width=2.5)
        marks = [*_knot_marks(knots), *_birds()[2], curve]
        panels.append(Panel(MASS, CHANCE, marks, title=kind.capitalize(), height=190))
        losses.append(f"{loss:.3f} for the {kind}")
    return Scene(
        panels,
        "The share of males rises with mass, dips and rises again. A polynomial and a spline both "
        "follow the dip, but the polynomial can swerve where the data end.",
        [f"Training loss {' and '.join(losses)}."],
    )
