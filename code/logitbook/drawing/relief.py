"""A function of two numbers, as a shaded map or as a surface that can be turned.

In both, z[j, i] is the height at (x[i], y[j]), and a deeper shade is nearer to the optimum.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from logitbook.arrays import Matrix, Vector
from logitbook.drawing.axis import Axis
from logitbook.drawing.scene import Area, Label, Line, Mark, Panel
from logitbook.drawing.shapes import band, contours, segments
from logitbook.numerals import number

DEEPEST = 0.5  # the tint's opacity at the optimum


def shaded_map(
    x: Vector,
    y: Vector,
    z: Matrix,
    levels: Sequence[float],
    name: str = "loss J",
    is_hill: bool = False,
) -> list[Mark]:
    """A layer of tint for each level, over all that is below it, or above it on a hill.

    The legend is a key to the two extreme shades. `name` ends with the function's symbol.
    """
    # The key must not name a height that the map never reaches.
    lowest, highest = np.nanmin(z), np.nanmax(z)
    levels = sorted((level for level in levels if lowest < level < highest), reverse=is_hill)
    if not levels:
        return []
    clear = (1 - DEEPEST) ** (1 / len(levels))
    spans = [(level, np.inf) if is_hill else (-np.inf, level) for level in levels]
    layers = [Area(*band(x, y, z, *span), colour="gold", opacity=1 - clear) for span in spans]
    lines = Line(*contours(x, y, z, levels), colour="gold", width=0.7, opacity=0.45)
    side = "over" if is_hill else "under"
    deep, pale = (number(level, ".3g") for level in (levels[0], levels[-1]))
    key = Area(np.nan, np.nan, colour="gold")
    return [
        *layers,
        lines,
        replace(key, opacity=DEEPEST, legend=f"{name} {side} {deep}", term=name.split()[-1]),
        replace(key, opacity=1 - clear, legend=f"{side} {pale}"),
    ]


@dataclass(frozen=True, eq=False)
class Surface:
    """Heights over the whole of the axes `x` and `y`, in a box that reaches up the axis `up`."""

    x: Axis
    y: Axis
    up: Axis
    z: Matrix
    levels: Sequence[float]

    def panel(self, turn: float, tilt: float, *marks: Mark, title: str = "") -> Panel:
        """The surface turned by so many degrees, and seen from `tilt` degrees above.

        The marks' x and y must come from `seen`. The bands are translucent, so none hides another.
        """
        shades = np.linspace(DEEPEST + 0.2, 0.08, len(self._bands))
        drawn: list[Mark] = [
            Area(*_one_way(*self.seen(*corners, turn, tilt)), colour="gold", opacity=shade)
            for corners, shade in zip(self._bands, shades.round(3).tolist(), strict=True)
        ]
        drawn[1] = replace(drawn[1], legend=self.up.label)
        mesh = Line(*self.seen(*self._mesh, turn, tilt), colour="gold", width=0.6, opacity=0.6)
        marks = (*self._floor(turn, tilt), *drawn, mesh, *marks)
        view = Axis("", -1.55, 1.55), Axis("", -1.1, 1.95)
        return Panel(*view, marks, title=title, equal=True, bare=True, width=1.2)

    def seen(
        self, x: ArrayLike, y: ArrayLike, z: ArrayLike, turn: float, tilt: float
    ) -> tuple[Vector, Vector]:
        """Where these points appear in the panel."""
        east, north = 2 * self.x.fraction(x) - 1, 2 * self.y.fraction(y) - 1
        around, above = np.radians([turn, tilt])
        away = east * np.sin(around) + north * np.cos(around)
        rise = 1.3 * self.up.fraction(z) * np.cos(above)
        return east * np.cos(around) - north * np.sin(around), away * np.sin(above) + rise

    @cached_property
    def _grid(self) -> tuple[Vector, Vector]:
        return self.x.grid(self.z.shape[1]), self.y.grid(self.z.shape[0])

    @cached_property
    def _bands(self) -> list[tuple[Vector, Vector, Vector]]:
        """The corners of each band between two levels, in tiles so small that none is folded."""
        cuts = pairwise([-np.inf, *self.levels, np.inf])
        outlines = (band(*self._grid, self.z, low, high, tile=5) for low, high in cuts)
        return [(x, y, self._height(x, y)) for x, y in outlines]

    @cached_property
    def _mesh(self) -> tuple[Vector, Vector, Vector]:
        along, steps = np.meshgrid(np.append(np.linspace(0, 1, 25), np.nan), np.linspace(0, 1, 9))
        x = self.x.low + (self.x.high - self.x.low) * np.append(along, steps)
        y = self.y.low + (self.y.high - self.y.low) * np.append(steps, along)
        return x, y, self._height(x, y)

    def _height(self, x: Vector, y: Vector) -> Vector:
        """Between the grid's points, by straight lines."""
        xs, ys = self._grid
        columns = np.array([np.interp(x, xs, row) for row in self.z]).T
        return np.array([np.interp(at, ys, column) for at, column in zip(y, columns, strict=True)])

    def _floor(self, turn: float, tilt: float) -> list[Mark]:
        """The floor's edges, a post up to each corner, and the two nearest edges as axes."""
        x = np.array([self.x.low, self.x.high, self.x.high, self.x.low, self.x.low])
        y = np.array([self.y.low, self.y.low, self.y.high, self.y.high, self.y.low])
        across, up = self.seen(x, y, self.up.low, turn, tilt)
        tops = self.seen(x, y, self._height(x, y), turn, tilt)[1]
        marks: list[Mark] = [
            Line(across, up, colour="grey", width=1),
            Line(*segments(across, up, across, tops), colour="grey", width=1, dash="dotted"),
        ]
        corners = np.c_[across, up]
        for axis, sides in ((self.x, [[0, 1], [3, 2]]), (self.y, [[0, 3], [1, 2]])):
            marks += _along(axis, *min(corners[sides], key=lambda edge: edge[:, 1].sum()))
        return marks


def _along(axis: Axis, start: Vector, end: Vector) -> list[Mark]:
    """An axis's first and last ticks and its name, outside the floor's edge that it runs along."""
    (first, first_name), *_, (last, last_name) = axis.named_ticks()
    outwards, names = (start + end) / 2, (first_name, last_name, axis.label)
    roots = start + np.outer(axis.fraction([first, last]), end - start)
    tips = roots + 0.06 * outwards
    places = np.vstack([roots + 0.14 * outwards, outwards * (1.3, 1.2)]).tolist()
    return [
        Line(*segments(*roots.T, *tips.T), colour="grey", width=1),
        *(
            Label(a, b, text, anchor="middle", dy=drop, colour="grey")
            for (a, b), text, drop in zip(places, names, (-4, -4, -10), strict=True)
        ),
    ]


def _one_way(x: Vector, y: Vector) -> tuple[Vector, Vector]:
    """The tiles, all running the same way round. One seen from behind would cancel one in front."""
    gaps = np.flatnonzero(np.isnan(x))
    tile = np.isnan(x).cumsum() - 1
    areas = np.bincount(tile[:-1], np.nan_to_num(x[:-1] * y[1:] - x[1:] * y[:-1]), len(gaps))
    places = np.arange(len(x))
    backwards = gaps[tile] + np.append(gaps[1:], len(x))[tile] - places
    order = np.where((areas[tile] < 0) & ~np.isnan(x), backwards, places)
    return x[order], y[order]
