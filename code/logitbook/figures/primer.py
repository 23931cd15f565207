"""The primer: a figure for each idea of probability, calculus and matrices that chapters use."""

import math

import numpy as np

from logitbook import LogLoss
from logitbook.arrays import Matrix, Vector
from logitbook.drawing import Area, Arrow, Axis, Boxes, Label, Line, Mark, Panel, Points, Scene
from logitbook.live import Slider, live
from logitbook.numerals import number

UNIT = (0, 0.5, 1)


@live(
    ill=Slider("ill, of everyone", 0.01, 0.99, 0.01, format=".0%"),
    caught=Slider("positive, of the ill", 0.01, 0.99, 0.01, format=".0%"),
    alarmed=Slider("positive, of the well", 0.01, 0.99, 0.01, format=".0%"),
)
def screening(ill: float = 0.1, caught: float = 0.8, alarmed: float = 0.2) -> Scene:
    """A population as a square, with those who test positive filled in."""
    true, false = ill * caught, (1 - ill) * alarmed
    posterior = true / (true + false)
    everyone: list[Mark] = [
        Boxes(0, ill, 0, 1, colour="orange", opacity=0.15),
        Boxes(ill, 1, 0, 1, colour="blue", opacity=0.12),
        Boxes(0, ill, 0, caught, colour="orange", opacity=0.75, legend="ill, positive"),
        Boxes(ill, 1, 0, alarmed, colour="blue", opacity=0.6, legend="well, positive"),
    ]
    positives: list[Mark] = [
        Boxes(0, posterior, 0, 1, colour="orange", opacity=0.75),
        Boxes(posterior, 1, 0, 1, colour="blue", opacity=0.6),
    ]
    across = Axis("ill on the left, well on the right", 0, 1, ticks=UNIT)
    up = Axis("share who test positive", 0, 1, ticks=UNIT)
    return Scene(
        [
            Panel(across, up, everyone, title="Everyone", height=180),
            Panel(across, Axis("", 0, 1, ticks=()), positives, title="The positives", height=180),
        ],
        "Most of the ill test positive, yet most of those who test positive are well, because "
        "the well are so many.",
        [
            f"Of 1,000 people, {1000 * true:.0f} are ill and positive, and {1000 * false:.0f} are "
            "well and positive.",
            f"P(ill | positive) = {posterior:.2f}, while P(positive | ill) = {caught:.2f}.",
        ],
    )


@live(p=Slider("probability p", 0, 1, 0.01))
def coin(p: float = 0.8) -> Scene:
    """One label's two probabilities, the point at which they balance, and their variance."""
    value, chance = Axis("label y", -0.4, 1.4, ticks=(0, 1)), Axis("probability p", 0, 1)
    bars: list[Mark] = [
        Boxes(-0.08, 0.08, 0, 1 - p, colour="blue", opacity=0.7),
        Boxes(0.92, 1.08, 0, p, colour="orange", opacity=0.7),
        Line([-0.3, 1.3], 0, width=2),
        Points(p, -0.05, colour="green", marker="triangle", size=7),
        Label(p, -0.05, "expectation", colour="green", anchor="middle", dy=-17),
    ]
    grid = chance.grid()
    spread: list[Mark] = [
        Line(grid, grid * (1 - grid), colour="purple"),
        Points(p, p * (1 - p), colour="purple", size=5),
    ]
    return Scene(
        [
            Panel(
                value, Axis("probability", -0.3, 1.05, ticks=UNIT), bars, title="The distribution"
            ),
            Panel(chance, Axis("variance", -0.01, 0.28), spread, title="Its variance"),
        ],
        "The expectation is the point at which the two probabilities balance. The variance is "
        "largest when the two labels are equally likely.",
        [
            f"Expectation {p:.2f}, variance {p * (1 - p):.3f}, "
            f"standard deviation {math.sqrt(p * (1 - p)):.3f}."
        ],
    )


def correlated(correlation: float, spread: float) -> Matrix:
    """300 points whose variances are exactly 1 and spread², with exactly this correlation."""
    draws = np.random.default_rng(0).normal(size=(300, 2))
    draws -= draws.mean(axis=0)
    a, b = np.linalg.solve(np.linalg.cholesky(np.cov(draws.T, ddof=0)), draws.T)
    return np.column_stack([a, spread * (correlation * a + math.sqrt(1 - correlation**2) * b)])


@live(
    correlation=Slider("correlation", -1, 1, 0.05),
    spread=Slider("standard deviation of x₂", 0.2, 1.5, 0.1),
)
def cloud(correlation: float = 0.7, spread: float = 1.0) -> Scene:
    """Two variables, with each point marked by the sign of its product."""
    points = correlated(correlation, spread)
    alike, ((first, both), (_, second)) = points.prod(axis=1) > 0, np.cov(points.T, ddof=0)
    x1, x2 = Axis("x₁", -6, 6), Axis("x₂", -5, 5)
    marks: list[Mark] = [
        Line([x1.low, x1.high], 0, colour="grey", width=1),
        Line(0, [x2.low, x2.high], colour="grey", width=1),
        Points(*points[alike].T, colour="green", size=2.5, opacity=0.7, legend="x₁x₂ positive"),
        Points(
            *points[~alike].T, colour="purple", marker="cross", size=2.5, legend="x₁x₂ negative"
        ),
    ]
    return Scene(
        [Panel(x1, x2, marks, height=240)],
        "When two variables rise together, most products of their deviations are positive, and so "
        "is the mean of those products, the covariance.",
        [f"Var[x₁] = {first:.2f}, Var[x₂] = {second:.2f}, Cov[x₁, x₂] = {number(both)}."],
    )


def binomial(n: int, p: float) -> Vector:
    """The probability that n independent labels hold 0, 1, ..., n ones."""
    return np.array([math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)])


@live(n=Slider("labels n", 1, 200, 1), p=Slider("probability p", 0.02, 0.98, 0.02))
def means(n: int = 20, p: float = 0.3) -> Scene:
    """The exact distribution of the mean of n labels, under the normal curve that predicts it."""
    shares, chances, error = np.arange(n + 1) / n, binomial(n, p), math.sqrt(p * (1 - p) / n)
    across = Axis("mean of the n labels", -0.1, 1.1, ticks=(0, 0.25, 0.5, 0.75, 1))
    # Heights are relative to the curve's peak, so that the axis can stay still.
    bars, half = chances * n * error * math.sqrt(2 * math.pi), min(0.4 / n, 0.04)
    grid = across.grid(601)
    bell, near = np.exp(-(((grid - p) / error) ** 2) / 2), np.abs(grid - p) <= 1.96 * error
    edges = grid[near][[0, -1]]
    marks: list[Mark] = [
        Area([edges[0], *grid[near], edges[1]], [0, *bell[near], 0], colour="purple"),
        Boxes(shares - half, shares + half, 0, bars, colour="green", opacity=0.7, legend="exact"),
        Line(grid, bell, colour="purple", legend="normal, with its middle 95% shaded"),
    ]
    within = chances[np.abs(shares - p) <= 1.96 * error].sum()
    return Scene(
        [Panel(across, Axis("relative height", 0, 1.25, ticks=UNIT), marks, height=200)],
        "As labels are added, the distribution of their mean narrows and takes the shape of the "
        "normal curve.",
        [
            f"The mean has the standard deviation {error:.3f}.",
            f"It lies within 1.96 standard deviations of p with probability {within:.3f}.",
        ],
    )


@live(point=Slider("point θ", -3, 3, 0.1), move=Slider("move h", -3, 3, 0.1))
def taylor(point: float = -1.0, move: float = 0.8) -> Scene:
    """log(1 + exp(-theta)), with its tangent and its parabola at one point."""
    loss, at = LogLoss([[1]], [1]), np.array([point])
    value, slope, curvature = loss.value(at), loss.gradient(at)[0], loss.hessian(at)[0, 0]
    across = Axis("θ", -6, 6)
    theta = np.append(across.grid(), point + move)  # the last is where the move lands
    exact, tangent = np.logaddexp(0, -theta), value + slope * (theta - point)
    parabola = tangent + curvature * (theta - point) ** 2 / 2
    marks: list[Mark] = [
        Line(theta[-1], [-1.5, 5], colour="grey", width=1, dash="dotted"),
        Line(theta[:-1], exact[:-1], colour="green", width=3, legend="f"),
        Line(theta[:-1], tangent[:-1], colour="gold", dash="dotted", legend="first order"),
        Line(theta[:-1], parabola[:-1], colour="purple", dash="dashed", legend="second order"),
        Points(point, value, size=5),
        Label(theta[-1], 5, "θ + h", colour="grey", dx=5, dy=-12),
    ]
    first, second = (number(abs(curve[-1] - exact[-1]), ".4f") for curve in (tangent, parabola))
    return Scene(
        [Panel(across, Axis("f(θ)", -1.5, 5), marks, height=220)],
        "Near the point, the parabola follows the curve much more closely than the tangent does. "
        "Far from it, neither can be trusted.",
        [f"At θ + h the first order is wrong by {first}, and the second order by {second}."],
    )


@live(angle=Slider("direction of v, in degrees", 0, 180, 5), corner=Slider("entry b", -3, 3, 0.1))
def stretch(angle: int = 15, corner: float = 1.0) -> Scene:
    """What the matrix [[2, b], [b, 2]] does to a vector of length 1."""
    A = np.array([[2, corner], [corner, 2]])
    degrees = np.append(np.arange(0, 361, 3), angle)  # the last is v's
    circle = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    images = A @ circle
    heights, (least, most) = (circle * images).sum(axis=0), np.linalg.eigvalsh(A)
    v, image = circle[:, -1], images[:, -1]
    plane: list[Mark] = [
        Line(*circle[:, :-1], colour="grey", width=1),
        Line(*images[:, :-1], colour="purple", width=1),
        Arrow(0, 0, image[0], image[1], colour="purple", legend="Av"),
        Arrow(0, 0, v[0], v[1], width=3, legend="v"),
    ]
    form: list[Mark] = [
        *(Line([0, 180], level, colour="grey", width=1, dash="dashed") for level in (least, most)),
        Line(degrees[:61], heights[:61], colour="green"),
        Points(angle, heights[-1], colour="green", size=5),
    ]
    turn = Axis("direction of v, in degrees", 0, 180, ticks=(0, 45, 90, 135, 180))
    return Scene(
        [
            Panel(Axis("", -4, 4), Axis("", -4, 4), plane, title="v and Av", equal=True, width=0.8),
            Panel(turn, Axis("vᵀAv", -1.5, 5.5), form, title="Between the eigenvalues"),
        ],
        "The matrix turns most vectors, but only stretches those at 45 and 135 degrees. Those are "
        "also the directions in which vᵀAv is largest and smallest.",
        [f"vᵀAv = {number(heights[-1])}. The eigenvalues are {number(most)} and {number(least)}."],
    )
