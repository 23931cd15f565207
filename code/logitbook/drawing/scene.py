"""A Scene is a picture as plain data: panels of marks, with its finding in words.

Positions are in the units of the panel's axes, and sizes in pixels. Marks are drawn in order and
clipped to the panel, with an arrowhead on its edge for what lies beyond; one with a `legend` is
listed under it. A symbol in that legend may be its `term`, and then takes its colour there and in
the page's equations. Renderers remember a mark by its identity, so a mark that is built once costs
nothing in later frames.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from logitbook.drawing.axis import Axis
from logitbook.drawing.palette import Colour

Marker: TypeAlias = Literal["circle", "triangle", "square", "diamond", "cross"]
Anchor: TypeAlias = Literal["start", "middle", "end"]
Dash: TypeAlias = Literal["solid", "dashed", "dotted"]
_CHOICES = {
    "colour": get_args(Colour),
    "marker": get_args(Marker),
    "anchor": get_args(Anchor),
    "dash": get_args(Dash),
}


@dataclass(frozen=True, eq=False)
class _Styled:
    _: KW_ONLY
    colour: Colour = "ink"
    opacity: float = 1.0
    legend: str = ""
    term: str = ""

    def __post_init__(self) -> None:
        for field, choices in _CHOICES.items():
            if (value := getattr(self, field, choices[0])) not in choices:
                raise ValueError(f"{field} is one of {', '.join(choices)}, and not {value!r}.")
        if self.term and self.term not in self.legend.split():
            raise ValueError(f"A term is a word of its legend, and {self.term!r} is not.")


@dataclass(frozen=True, eq=False)
class Line(_Styled):
    """A curve through the points, broken wherever one is NaN."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    width: float = 2.0
    dash: Dash = "solid"


@dataclass(frozen=True, eq=False)
class Points(_Styled):
    """A marker at each point; `size` is its radius."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    marker: Marker = "circle"
    size: float = 4.0
    filled: bool = True


@dataclass(frozen=True, eq=False)
class Area(_Styled):
    """A tinted polygon with these corners; NaN starts another. It gets no arrowhead if cut."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    opacity: float = 0.15


@dataclass(frozen=True, eq=False)
class Boxes(_Styled):
    """Filled rectangles, such as bars, each between two x and two y. A number serves them all."""

    x0: ArrayLike
    x1: ArrayLike
    y0: ArrayLike
    y1: ArrayLike

    def outline(self) -> tuple[ArrayLike, ArrayLike]:
        """The rectangles' corners, as an Area takes them."""
        x0, x1, y0, y1 = np.broadcast_arrays(self.x0, self.x1, self.y0, self.y1)
        gap = np.full(x0.shape, np.nan)
        return np.stack([x0, x1, x1, x0, gap], -1), np.stack([y0, y0, y1, y1, gap], -1)


@dataclass(frozen=True, eq=False)
class Arrow(_Styled):
    """An arrow from (x0, y0) to (x1, y1)."""

    x0: float
    y0: float
    x1: float
    y1: float
    _: KW_ONLY
    width: float = 2.0


@dataclass(frozen=True, eq=False)
class Label(_Styled):
    """One line of plain text at a point, moved `dx` pixels right and `dy` up.

    It moves aside if that is over the panel's edge, a ring, a marker or an earlier label.
    """

    x: float
    y: float
    text: str
    _: KW_ONLY
    anchor: Anchor = "start"
    dx: float = 0.0
    dy: float = 0.0
    bold: bool = False


@dataclass(frozen=True, eq=False)
class Handle(_Styled):
    """A ring that the reader drags, or moves with the arrow keys, to work the control `name`.

    `index` says which point it is, for a control that holds several. A key press moves it by
    `nudge` of the axis.
    """

    x: float
    y: float
    name: str
    label: str
    _: KW_ONLY
    moves: Literal["xy", "x", "y"] = "xy"
    index: int | None = None
    nudge: float = 0.02

    @property
    def key(self) -> str:
        """What tells this handle from the Scene's others."""
        return self.name if self.index is None else f"{self.name}-{self.index}"


Mark: TypeAlias = Line | Points | Area | Boxes | Arrow | Label | Handle


@dataclass(frozen=True, eq=False)
class Panel:
    """One pair of axes and its marks.

    Panels share a row in proportion to `width`; a page holds three of width 1, and a phone one.
    `equal` gives a unit the same length on both axes, in place of `height`. A `bare` panel shows
    no axes, for a diagram or a table of labels.
    """

    x: Axis
    y: Axis
    marks: Sequence[Mark]
    _: KW_ONLY
    title: str = ""
    width: float = 1.0
    height: float = 210
    equal: bool = False
    bare: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.marks, _Styled):
            raise TypeError("A Panel takes a list of marks. Put square brackets round this one.")


@dataclass(frozen=True, eq=False)
class Scene:
    """Panels, a `description` of the finding for those who cannot see it, and lines of numbers."""

    panels: Sequence[Panel]
    description: str
    readout: Sequence[str] = ()

    def handles(self) -> dict[str, tuple[Panel, Handle]]:
        """Each handle by its key, with its panel."""
        pairs = ((panel, mark) for panel in self.panels for mark in panel.marks)
        return {mark.key: (panel, mark) for panel, mark in pairs if isinstance(mark, Handle)}
