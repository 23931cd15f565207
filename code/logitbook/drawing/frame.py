"""The room around and inside a panel's axes, in pixels. picture.css lays it out on a page."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias

from logitbook.drawing.axis import Axis
from logitbook.drawing.lettering import LINE_HEIGHT, text_width
from logitbook.drawing.scene import Handle, Label, Panel

RING = 10  # a handle's radius. Text keeps this far outside the axes, to leave room for one there.
COLUMN = 215  # a page starts a new row before a panel of width 1 gets narrower than this
PHONE = 278  # a whole Scene's width on the narrowest phone
_TALLEST = 300  # of a panel with equal units

Ticks: TypeAlias = tuple[tuple[float, str], ...]


@dataclass(frozen=True)
class Frame:
    """The margins beside a panel's plot, the plot's range of widths, and the ticks that fit.

    `wanted` is the least width, margins included, to give the panel where there is room. A tick
    is its fraction of the axis and its name. A plot with a `ratio` of width to height keeps it.
    """

    left: int
    right: int
    wanted: int
    narrowest: float
    widest: float
    height: float
    ratio: float | None
    x_ticks: Ticks
    y_ticks: Ticks

    def size(self, width: float) -> tuple[float, float]:
        """The plot's width and height, when it is offered this width."""
        width = min(width, self.widest)
        return width, width / self.ratio if self.ratio else self.height


def frame_of(panel: Panel) -> Frame:
    """The panel's Frame. It does not depend on where the marks are, so it stays still."""
    ringed = any(isinstance(mark, Handle) for mark in panel.marks)
    labels = [text_width(mark.text, mark.bold) for mark in panel.marks if isinstance(mark, Label)]
    shape = panel.width, panel.height, panel.equal, panel.bare
    return _frame(panel.x, panel.y, *shape, ringed, max(labels, default=0))


@lru_cache(maxsize=64)
def _frame(
    x: Axis,
    y: Axis,
    width: float,
    height: float,
    equal: bool,
    bare: bool,
    ringed: bool,
    longest_label: float,
) -> Frame:
    across, up = ((), ()) if bare else (_ticks(x), _ticks(y))
    left = right = RING if ringed or not bare else 0
    left += math.ceil(max((text_width(name) for _, name in up), default=0))
    left += 18 if y.label and not bare else 0
    for at, name in across:
        # The name of a tick at either end reaches beyond the plot, which is at least 100 wide.
        left = max(left, math.ceil(text_width(name) / 2 - 100 * at))
        right = max(right, math.ceil(text_width(name) / 2 - 100 * (1 - at)))
    needed = max(_length(across, lying=True), text_width(x.label) - 2 * right, longest_label + 4)
    wanted = math.ceil(max(COLUMN * width, left + needed + right))
    ratio = abs((x.high - x.low) / (y.high - y.low)) if equal else None
    widest = _TALLEST * ratio if ratio else math.inf
    narrowest = min(min(wanted, PHONE) - left - right, widest)
    across = _thinned(across, narrowest, lying=True)
    up = _thinned(up, narrowest / ratio if ratio else height, lying=False)
    return Frame(left, right, wanted, narrowest, widest, height, ratio, across, up)


def _ticks(axis: Axis) -> Ticks:
    return tuple((float(axis.fraction(tick)), name) for tick, name in axis.named_ticks())


def _length(ticks: Ticks, lying: bool) -> float:
    """The shortest axis on which these ticks' names stay apart."""
    lengths = (
        ((text_width(one) + text_width(other)) / 2 + 4 if lying else LINE_HEIGHT) / (b - a)
        for (a, one), (b, other) in pairwise(sorted(dict(ticks).items()))
    )
    return max(lengths, default=0)


def _thinned(ticks: Ticks, length: float, lying: bool) -> Ticks:
    """Every tick, or every second or third, so that they fit an axis of this length."""
    choices = (ticks[::stride] for stride in range(1, len(ticks)))
    return next((kept for kept in choices if _length(kept, lying) <= length), ticks[:1])
