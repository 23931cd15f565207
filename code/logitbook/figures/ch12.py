"""Chapter 12: how far the O-ring fit would move with other flights."""

from functools import cache, lru_cache

import numpy as np

from logitbook import fit, sigmoid
from logitbook.arrays import Matrix, Vector
from logitbook.datasets import Dataset, orings
from logitbook.drawing import Axis, Handle, Label, Line, Mark, Panel, Points, Scene
from logitbook.figures.parts import class_points
from logitbook.fitting import Model
from logitbook.inference import (
    Bootstrap,
    bootstrap,
    chi_squared_tail,
    normal_reach,
    profile_curve,
    profile_intervals,
    wald_intervals,
)
from logitbook.live import Slider, Steer, live
from logitbook.numerals import number

RESAMPLES, CURVES, CENTRE = 400, 30, 70
# With two parameters, the squared distance from the centre is chi-squared with two degrees.
RIM = -2 * np.log(0.05)
TEMPERATURE = Axis("launch temperature (°F)", 45, 85)
CHANCE = Axis("probability of distress", -0.08, 1.08, ticks=(0, 0.5, 1))
WEIGHT = Axis("weight θ₁, per °F", -0.8, 0.2, ticks=(-0.8, -0.6, -0.4, -0.2, 0, 0.2))
SCORE = Axis(f"score at {CENTRE} °F", -4.5, 1.5)
HELD = Axis("weight b, per °F", -0.6, 0.1, ticks=(-0.6, -0.4, -0.2, 0))
NOTCH = 0.01


@cache
def _flights() -> list[Mark]:
    data = orings()
    return class_points(data.X[:, 0], data.y, data.y, ("no distress", "distress"), opacity=0.75)


@lru_cache(maxsize=32)
def resampled(copies: int) -> Bootstrap:
    """Fits to tables of 23 times `copies` flights, with the temperature counted from CENTRE."""
    data = orings()
    X, weights = data.X - CENTRE, np.full(len(data.y), copies)
    model = fit(X, data.y, sample_weight=weights)
    return bootstrap(model, X, data.y, np.random.default_rng(0), RESAMPLES, sample_weight=weights)


def ellipse(centre: Vector, covariance: Matrix) -> Matrix:
    """Points on the curve that holds 95% of a normal distribution in two dimensions."""
    angles = np.linspace(0, 2 * np.pi, 81)
    circle = np.sqrt(RIM) * np.column_stack([np.cos(angles), np.sin(angles)])
    return centre + circle @ np.linalg.cholesky(covariance).T


def inside(fits: Bootstrap) -> int:
    """How many of the fits lie within that ellipse."""
    moves = fits.thetas - fits.model.theta
    return int(((moves @ np.linalg.inv(fits.model.covariance) * moves).sum(axis=1) <= RIM).sum())


@live(copies=Slider("flights, in multiples of 23", 1, 25, 1, slow=True))
def refits(copies: int = 1) -> Scene:
    """Resampled fits, as curves and as dots over the ellipse that the Hessian predicts."""
    fits = resampled(copies)
    model, grid = fits.model, np.append(TEMPERATURE.grid(61), np.nan)
    scores = fits.thetas[:CURVES] @ [np.ones_like(grid), grid - CENTRE]
    best = model.intercept + model.coef[0] * (grid - CENTRE)
    curves = [
        Line(np.tile(grid, CURVES), sigmoid(scores).ravel(), colour="grey", width=1, opacity=0.5),
        Line(grid, sigmoid(best), colour="green", width=3),
        *_flights(),
    ]
    rim = ellipse(model.theta, model.covariance)
    cloud: list[Mark] = [
        Points(fits.thetas[:, 1], fits.thetas[:, 0], colour="grey", size=2, opacity=0.7),
        Line(rim[:, 1], rim[:, 0], colour="purple", legend="Σ from the Hessian", term="Σ"),
        Points(model.theta[1], model.theta[0], colour="green", size=5, legend="our fit"),
    ]
    return Scene(
        [
            Panel(TEMPERATURE, CHANCE, curves, title=f"{CURVES} refitted curves", height=220),
            Panel(WEIGHT, SCORE, cloud, title="Each refit as a dot", height=220),
        ],
        "Fits to resampled flights scatter widely, and lean towards steep curves. With more "
        "flights they shrink into the ellipse that the Hessian predicts.",
        [
            f"{model.rows} flights: the weight is {number(model.coef[0], '.3f')}, "
            f"with standard error {model.standard_errors[1]:.3f}.",
            f"Of {RESAMPLES} tables, {fits.failed} had no best fit. The ellipse should hold 95% of "
            f"the rest, and holds {inside(fits) / len(fits.thetas):.0%}.",
        ],
    )


@cache
def _fitted() -> tuple[Dataset, Model]:
    data = orings()
    return data, fit(data.X, data.y)


@cache
def _profile() -> tuple[list[Mark], Line]:
    """The marks that never move."""
    data, model = _fitted()
    values = HELD.grid(round((HELD.high - HELD.low) / NOTCH) + 1)
    curve, cut = profile_curve(model, data.X, data.y, "x1", values), normal_reach(0.95) ** 2
    parabola = ((values - model.coef[0]) / model.standard_errors[1]) ** 2
    marks: list[Mark] = [
        Line(values, cut, colour="grey", width=1, dash="dotted"),
        Label(model.coef[0], cut, f"{cut:.2f}", anchor="middle", dy=9, colour="grey"),
        Line(values, parabola, colour="purple", dash="dashed", legend="Wald's parabola"),
        Line(values, curve.statistics, colour="green", width=2.5, legend="the profile"),
        Points(wald_intervals(model)["x1"], cut, colour="purple", marker="square"),
        Points(profile_intervals(model, data.X, data.y, terms="x1")["x1"], cut, colour="green"),
    ]
    grid = TEMPERATURE.grid()
    return marks, Line(grid, sigmoid(model.scores(grid)), colour="grey", width=1.5)


def _hold(x: float, _: float) -> dict[str, float]:
    return {"weight": round(min(max(x, HELD.low), HELD.high), 2)}


@live(weight=Slider("hold the weight at b", HELD.low, HELD.high, NOTCH), ring=Steer(_hold))
def profile(weight: float = -0.48) -> Scene:
    """The best curve with its weight held, and the likelihood that this gives up."""
    (data, fitted), (marks, best), grid = _fitted(), _profile(), TEMPERATURE.grid()
    curve = profile_curve(fitted, data.X, data.y, "x1", [weight])
    [(intercept, held)], [statistic] = curve.thetas, curve.statistics
    model = Line(grid, sigmoid(intercept + held * grid), colour="green", width=3)
    ring = Handle(held, statistic, "ring", "The weight that is held", moves="x")
    verdict = "inside" if chi_squared_tail(statistic, 1) > 0.05 else "outside"
    return Scene(
        [
            Panel(TEMPERATURE, CHANCE, [best, model, *_flights()], title="The best curve at b"),
            Panel(HELD, Axis("statistic G", -1, 20), [*marks, ring], title="The likelihood ratio"),
        ],
        "The likelihood falls slowly towards steep curves and quickly towards flat ones, so the "
        "profile interval reaches further to the left than Wald's.",
        [f"At b = {number(held)}, G is {number(statistic)}: {verdict} the 95% profile interval."],
    )
