"""Each mark as SVG, with its positions in percentages of its panel."""

from dataclasses import replace
from functools import lru_cache
from html import escape

import numpy as np

from logitbook.arrays import Matrix
from logitbook.drawing.axis import Axis
from logitbook.drawing.edges import arrowhead, inside, places, pointers
from logitbook.drawing.frame import RING
from logitbook.drawing.labels import Spot
from logitbook.drawing.lettering import FONT_SIZE
from logitbook.drawing.scene import Area, Arrow, Boxes, Handle, Label, Line, Mark, Points

UNITS = 10_000  # a path's coordinates are whole numbers on a square of this side
STRETCH = f'viewBox="0 0 {UNITS} {UNITS}" preserveAspectRatio="none"'
_DASHES = {"solid": "none", "dashed": "7 5", "dotted": "1 4"}
_CORNERS = {
    "triangle": ((0, -1.3), (1.2, 0.8), (-1.2, 0.8)),
    "square": ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    "diamond": ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
    "cross": ((-1, -1), (1, 1), (0, 0), (1, -1), (-1, 1), (0, 0)),
}
_UNIT_AXIS = Axis("", 0, 1)


@lru_cache(maxsize=512)
def layers(mark: Mark, x: Axis, y: Axis) -> tuple[str, str]:
    """What the panel's edge cuts, and what may stand on it. A Label has `label` instead."""
    points, cut, whole = places(mark, x, y), "", ""
    match mark:
        case Line():
            stroke = f'stroke-width="{mark.width:g}" stroke-dasharray="{_DASHES[mark.dash]}"'
            cut = _path(points, f'class="lb-line" {stroke}')
        case Area() | Boxes():
            cut = _path(points, 'fill="currentColor"')
        case Points():
            shown = points[inside(points)]
            on_edge = np.abs(shown - 0.5).max(axis=1) > 0.47
            cut, whole = _markers(mark, shown[~on_edge]), _markers(mark, shown[on_edge])
        case Arrow():
            cut = _arrow(mark, points)
        case Handle():
            [(across, up)] = points.clip(0, 1)
            whole = f'<circle class="lb-ring" {_at(across, up, "cx", "cy")} r="{RING - 1}"/>'
    return _styled(mark, cut), _styled(mark, whole + _pointers(mark, x, y))


@lru_cache(maxsize=512)
def label(mark: Label, spot: Spot) -> str:
    """The label at this spot."""
    at, style = _at(spot.across, spot.up), ' font-weight="700"' if mark.bold else ""
    if spot.scale < 1:
        style += f' font-size="{FONT_SIZE * spot.scale:.2f}"'
    drawn = (
        f'<text {at} dx="{spot.dx:g}" dy="{4 - spot.dy:g}" class="lb-label" '
        f'text-anchor="{spot.anchor}"{style}>{escape(mark.text)}</text>'
    )
    if spot.leader:
        dx, dy = spot.leader
        drawn += f'<svg {at}><line class="lb-leader" x2="{dx:.1f}" y2="{-dy:.1f}"/></svg>'
    return _styled(mark, drawn)


def swatch(mark: Mark) -> str:
    """A sample of the mark, for a legend."""
    sample: Mark
    match mark:
        case Line():
            sample = replace(mark, x=(0, 1), y=0.5)
        case Points():
            sample = replace(mark, x=0.5, y=0.5)
        case Arrow():
            sample = replace(mark, x0=0, y0=0.5, x1=1, y1=0.5)
        case _:
            sample = Boxes(0.1, 0.9, 0.1, 0.9, colour=mark.colour, opacity=mark.opacity)
    drawn = layers(sample, _UNIT_AXIS, _UNIT_AXIS)[0]
    if isinstance(sample, Boxes) and sample.opacity < 0.2:  # too pale to see without an edge
        x, y = [0.1, 0.9, 0.9, 0.1, 0.1], [0.1, 0.1, 0.9, 0.9, 0.1]
        drawn += layers(Line(x, y, colour=mark.colour, width=0.7), _UNIT_AXIS, _UNIT_AXIS)[0]
    return drawn


def _styled(mark: Mark, body: str) -> str:
    return body and f'<g class="lb-{mark.colour}" opacity="{mark.opacity:g}">{body}</g>'


def _at(across: float, up: float, x: str = "x", y: str = "y") -> str:
    return f'{x}="{100 * across:.2f}%" {y}="{100 - 100 * up:.2f}%"'


def _path(points: Matrix, style: str) -> str:
    drawn = ~np.isnan(points.sum(axis=1))
    joined = np.concatenate([[False], drawn[:-1]])[drawn].tolist()
    whole = np.rint(points[drawn] * UNITS).astype(int) * [1, -1] + [0, UNITS]
    steps = "".join(["L%d %d" if on else "M%d %d" for on in joined]) % (*whole.ravel().tolist(),)
    return f'<svg {STRETCH}><path d="{steps}" {style}/></svg>'


def _markers(mark: Points, points: Matrix) -> str:
    if not (shown := points.tolist()):
        return ""
    if mark.marker == "circle":
        radius = f'r="{mark.size:g}"'
        shapes = [f"<circle {_at(a, b, 'cx', 'cy')} {radius}/>" for a, b in shown]
    else:
        corners = " ".join(f"{mark.size * a:g},{mark.size * b:g}" for a, b in _CORNERS[mark.marker])
        shapes = [f'<svg {_at(a, b)}><polygon points="{corners}"/></svg>' for a, b in shown]
    solid = mark.filled and mark.marker != "cross"
    return f'<g class="{"lb-solid" if solid else "lb-hollow"}">{"".join(shapes)}</g>'


def _arrow(mark: Arrow, points: Matrix) -> str:
    if np.isnan(points).any() or np.abs(points[1] - points[0]).max() < 1e-3:
        return ""
    (x0, y0), (x1, y1) = points.tolist()
    head = f"lb-head-{mark.colour}"
    return (
        f'<marker id="{head}" viewBox="0 0 10 10" refX="8" refY="5" markerWidth="5" '
        f'markerHeight="5" orient="auto"><path d="M0 0L10 5L0 10z" fill="currentColor"/></marker>'
        f'<line {_at(x0, y0, "x1", "y1")} {_at(x1, y1, "x2", "y2")} class="lb-line" '
        f'stroke-width="{mark.width:g}" marker-end="url(#{head})"/>'
    )


def _pointers(mark: Mark, x: Axis, y: Axis) -> str:
    if not (found := pointers(mark, x, y)):
        return ""
    corners, filled = arrowhead(mark)
    outline = " ".join(f"{a:g},{b:g}" for a, b in corners)
    head = f'class="lb-pointer {"lb-solid" if filled else "lb-hollow"}" points="{outline}"'
    return "".join(
        f'<svg {_at(across, up)}><polyline {head} transform="rotate({-angle:g})"/></svg>'
        for across, up, angle in found
    )
