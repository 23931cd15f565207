"""Draw a Scene with matplotlib, in the book's style."""

from typing import Any

import numpy as np
from cycler import cycler
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from logitbook.drawing.edges import arrowhead, inside, places, pointers
from logitbook.drawing.frame import RING, frame_of
from logitbook.drawing.labels import Size, Spot, lay_out
from logitbook.drawing.lettering import FONT_SIZE
from logitbook.drawing.palette import PALETTE
from logitbook.drawing.scene import (
    Area,
    Arrow,
    Boxes,
    Handle,
    Label,
    Line,
    Mark,
    Panel,
    Points,
    Scene,
)

_INK = PALETTE["ink"]
STYLE: dict[Any, Any] = {
    "axes.edgecolor": PALETTE["grey"],
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.labelcolor": _INK,
    "axes.prop_cycle": cycler(color=[PALETTE[c] for c in ("blue", "orange", "green", "purple")]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "font.size": 10.5,
    "grid.alpha": 0.18,
    "grid.color": PALETTE["grey"],
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "text.color": _INK,
    "xtick.color": _INK,
    "ytick.color": _INK,
}

_MARKERS = {"circle": "o", "triangle": "^", "square": "s", "diamond": "D", "cross": "x"}
_ANCHORS = {"start": "left", "middle": "center", "end": "right"}
_POINT, _INCH = 0.75, 96  # points in a pixel, and pixels in an inch
_TOP = 10_000  # a z-order above every mark


def to_matplotlib(scene: Scene, figure: Figure | None = None) -> Figure:
    """The Scene's panels in a row above its readout, on a new figure or over an old one."""
    widths = [min(panel.width, 2) for panel in scene.panels]
    # A label may be a reader's column name, so a $ in it is a dollar sign.
    with rc_context({**STYLE, "text.parse_math": False}):
        layout = ConstrainedLayoutEngine(w_pad=RING / _INCH, h_pad=RING / _INCH)
        figure = figure or Figure(figsize=(max(3.7 * sum(widths), 6), 4.2), layout=layout)
        figure.clear()
        row = figure.subplots(1, len(widths), squeeze=False, width_ratios=widths)[0]
        across, up = figure.get_size_inches() * _INCH
        for axes, panel, width in zip(row, scene.panels, widths, strict=True):
            _panel(axes, panel, (across * width / sum(widths), up))
        figure.supxlabel("\n".join(scene.readout), fontsize="medium", wrap=True)
    return figure


def _panel(axes: Axes, panel: Panel, room: Size) -> None:
    x, y = panel.x, panel.y
    axes.set(xscale="log" if x.log else "linear", yscale="log" if y.log else "linear")
    for order, mark in enumerate(panel.marks):
        _mark(axes, mark, panel, order + 2)
        _on_edge(axes, mark, panel)
    # matplotlib sizes the axes only as it draws them, so the labels allow for any likely margins.
    frame, (width, height) = frame_of(panel), room
    sizes = (0.6 * width, 0.5 * height), (width, height)
    if frame.ratio:
        least = min(0.6 * width, 0.5 * height * frame.ratio)
        sizes = (least, least / frame.ratio), (width, width / frame.ratio)
    for label, [spot] in lay_out(panel, [sizes]).items():
        _label(axes, label, spot)
    for ticks, axis in ((axes.xaxis, x), (axes.yaxis, y)):
        named = axis.named_ticks()
        ticks.set_ticks([tick for tick, _ in named], [name for _, name in named])
    axes.minorticks_off()
    axes.tick_params(pad=_POINT * RING - 3)
    axes.set(xlim=(x.low, x.high), ylim=(y.low, y.high), xlabel=x.label, ylabel=y.label)
    axes.set_title(panel.title, pad=_POINT * (RING + 3))
    if panel.equal:
        axes.set_aspect("equal")
    if panel.bare:
        axes.set_axis_off()
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.18), ncols=2, fontsize="small")


def _mark(axes: Axes, mark: Mark, panel: Panel, order: int) -> None:
    colour = PALETTE[mark.colour]
    style: dict[str, Any] = {"color": colour, "alpha": mark.opacity, "zorder": order}
    style["label"] = mark.legend
    match mark:
        case Line():
            xs, ys = np.broadcast_arrays(mark.x, mark.y)
            axes.plot(xs.ravel(), ys.ravel(), lw=_POINT * mark.width, ls=mark.dash, **style)
        case Points():
            shown = inside(places(mark, panel.x, panel.y))
            xs, ys = (values.ravel()[shown] for values in np.broadcast_arrays(mark.x, mark.y))
            style |= {"clip_on": False, "in_layout": False}
            face, size = colour if mark.filled else "none", 2 * _POINT * mark.size
            axes.plot(xs, ys, _MARKERS[mark.marker], ms=size, mfc=face, **style)
        case Area() | Boxes():
            corners = mark.outline() if isinstance(mark, Boxes) else (mark.x, mark.y)
            xs, ys = np.broadcast_arrays(*corners)
            axes.fill(xs.ravel(), ys.ravel(), lw=0, **style)
        case Arrow():
            arrow = {"arrowstyle": "-|>", "color": colour, "lw": _POINT * mark.width}
            arrow |= {"shrinkA": 0, "shrinkB": 0, "clip_path": axes.patch}
            ends = (mark.x1, mark.y1), (mark.x0, mark.y0)
            drawn = axes.annotate("", *ends, arrowprops=arrow, zorder=order, annotation_clip=False)
            drawn.set_in_layout(False)
            axes.plot([], [], lw=_POINT * mark.width, **style)  # a legend lists no annotation


def _on_edge(axes: Axes, mark: Mark, panel: Panel) -> None:
    """The mark's ring and arrowheads, which the panel's edge does not cut."""
    style: dict[str, Any] = {"color": PALETTE[mark.colour], "alpha": mark.opacity, "mew": 1.2}
    style |= {"transform": axes.transAxes, "clip_on": False, "in_layout": False, "zorder": _TOP}
    if isinstance(mark, Handle):
        [(across, up)] = places(mark, panel.x, panel.y).clip(0, 1)
        axes.plot(across, up, "o", ms=2 * _POINT * (RING - 1), mfc="none", **style)
    corners, filled = arrowhead(mark)
    for across, up, angle in pointers(mark, panel.x, panel.y):
        head = Affine2D().rotate_deg(angle).transform(corners)
        size = 2 * _POINT * np.abs(head).max()  # a marker is scaled to reach half its size
        face = style["color"] if filled else "none"
        axes.plot(across, up, marker=Path(head), ms=size, mfc=face, **style)


def _label(axes: Axes, label: Label, spot: Spot) -> None:
    at, colour = (spot.across, spot.up), PALETTE[label.colour]
    style: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
    style |= {"color": colour, "alpha": label.opacity, "zorder": _TOP, "va": "center"}
    style |= {"ha": _ANCHORS[spot.anchor], "weight": "bold" if label.bold else "normal"}
    if spot.leader:
        style["arrowprops"] = {"arrowstyle": "-", "color": colour, "alpha": 0.7, "shrinkB": 0}
    size = _POINT * FONT_SIZE * spot.scale
    axes.annotate(label.text, at, (_POINT * spot.dx, _POINT * spot.dy), size=size, **style)
