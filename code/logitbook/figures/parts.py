"""Marks that many figures share, so that the same thing always looks the same."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from logitbook import LogLoss
from logitbook.arrays import Mask, Matrix, Vector
from logitbook.drawing import Area, Axis, Line, Mark, Points, contours, segments
from logitbook.drawing.relief import shaded_map


def class_points(
    across: ArrayLike,
    up: ArrayLike,
    y: ArrayLike,
    names: Sequence[str] = ("class 0", "class 1"),
    **style: Any,
) -> list[Mark]:
    """Class 0 as blue circles and class 1 as orange triangles. Empty names give no legend."""
    a, b, one = np.broadcast_arrays(across, up, np.asarray(y) == 1)
    return [
        Points(a[~one], b[~one], colour="blue", legend=names[0], **style),
        Points(a[one], b[one], colour="orange", marker="triangle", legend=names[1], **style),
    ]


def boundary(theta: ArrayLike, x: Axis, y: Axis, **style: Any) -> Line:
    """The line on which the score theta_0 + theta_1 x + theta_2 y is zero."""
    theta = np.asarray(theta, dtype=float)
    # Its ends on the panel's edges, since a steep line would leave the range that can be drawn.
    ends = _crossings(theta[None], x, y)
    if not len(ends) and theta[1:].any():
        # It misses the panel, whose edge then points to the nearest part of it.
        centre, spans = np.array([(x.value(0.5), y.value(0.5)), (x.high - x.low, y.high - y.low)])
        way = theta[1:] / np.abs(theta[1:]).max() * spans**2
        ends = centre - way[None] * (theta[0] + theta[1:] @ centre) / (theta[1:] @ way)
    return Line(ends[:, 0], ends[:, 1], **style)


def boundaries(thetas: Matrix, x: Axis, y: Axis, **style: Any) -> Line:
    """The boundary of each row of thetas that crosses the panel, all in one mark."""
    return Line(*segments(*_crossings(thetas, x, y).reshape(-1, 4).T), **style)


def sides(theta: ArrayLike, x: Axis, y: Axis) -> list[Mark]:
    """Each side of that line, tinted in the colour of the class that it predicts."""
    theta = np.asarray(theta, dtype=float)
    return [
        side(-theta, x, y, colour="blue", opacity=0.1),
        side(theta, x, y, colour="orange", opacity=0.1),
    ]


def side(theta: Vector, x: Axis, y: Axis, **style: Any) -> Area:
    """The part of the panel where the score is positive."""
    points, is_corner = _round_the_frame(theta[None], x, y)
    corners = points[is_corner]
    return Area(corners[:, 0], corners[:, 1], **style)


def _crossings(thetas: Matrix, x: Axis, y: Axis) -> Matrix:
    """The points of the panel's frame at which a score is zero: two for each line, or none."""
    points, is_corner = _round_the_frame(thetas, x, y)
    return points[:, :, 1][is_corner[:, :, 1]]


def _round_the_frame(thetas: Matrix, x: Axis, y: Axis) -> tuple[Matrix, Mask]:
    """Two points for each theta and each edge of the panel: its start, and where the score is 0.

    The mask says which of them are corners of the part where the score is positive.
    """
    frame = np.array([(x.low, y.low), (x.high, y.low), (x.high, y.high), (x.low, y.high)], float)
    following = [1, 2, 3, 0]
    scores = thetas[:, :1] + thetas[:, 1:] @ frame.T
    crosses = (scores > 0) != (scores[:, following] > 0)
    shares = scores / np.where(crosses, scores - scores[:, following], np.inf)
    zeros = frame + shares[..., None] * (frame[following] - frame)
    return np.stack(np.broadcast_arrays(frame, zeros), axis=2), np.dstack([scores > 0, crosses])


def losses_on_grid(loss: LogLoss, x: Axis, y: Axis, count: int) -> Matrix:
    """The log loss of a model with two parameters, at each point of a grid: a row for each y.

    It takes no exp and no log for every row at every point. A row's exp(-margin) has a factor for
    each parameter, and as many rows share a logarithm as can be multiplied without overflow.
    """
    first, second = (1 - 2 * loss.y) * loss.X.T
    across, up = np.outer(x.grid(count), first), np.outer(y.grid(count), second)
    together = int(700 / (1 + np.abs(across).max() + np.abs(up).max()))
    if not together:
        raise ValueError("The scores on this map may pass 700. Narrow its axes.")
    factors, starts = np.exp(across), np.arange(0, loss.rows, together)
    products = (np.multiply.reduceat(1 + factors * other, starts, axis=1) for other in np.exp(up))
    return np.array([np.log(each).sum(axis=1) for each in products]) / loss.rows


def contour_map(loss: LogLoss, x: Axis, y: Axis, levels: Iterable[float], count: int) -> list[Mark]:
    """A shaded map of that loss. Cache the result."""
    return shaded_map(x.grid(count), y.grid(count), losses_on_grid(loss, x, y, count), list(levels))


def over_the_map(terrain: Sequence[Mark], *marks: Mark) -> list[Mark]:
    """These marks above a map's shades and contours, but under its markers and labels."""
    ground = [mark for mark in terrain if isinstance(mark, Area | Line)]
    return [*ground, *marks, *(mark for mark in terrain if mark not in ground)]


def level_curves(
    score: Callable[[Matrix], Vector], x: Axis, y: Axis, levels: Iterable[float], count: int
) -> list[tuple[Vector, Vector]]:
    """For each level, where a model's score equals it. `score` takes rows of (1, x, y)."""
    across, up = np.meshgrid(x.grid(count), y.grid(count))
    scores = score(np.c_[np.ones(count**2), across.ravel(), up.ravel()]).reshape(count, count)
    return [contours(x.grid(count), y.grid(count), scores, [level]) for level in levels]


def among(notches: tuple[float, ...], value: float) -> tuple[tuple[float, ...], int]:
    """The values at which to fit, and this one's index: all the notches, or else itself alone.

    A figure caches its fits at a log slider's notches, which arrive right to only a few digits.
    """
    matches = np.flatnonzero(np.isclose(notches, value, rtol=1e-4, atol=0))
    return (notches, int(matches[0])) if len(matches) else ((value,), 0)
