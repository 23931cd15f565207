"""Draw a Scene as one SVG file of a fixed width, for a slide or a paper."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from logitbook.drawing.frame import RING, frame_of
from logitbook.drawing.lettering import FONT_SIZE, text_width
from logitbook.drawing.palette import PALETTE
from logitbook.drawing.scene import Panel, Scene
from logitbook.drawing.svg import BELOW, plot
from logitbook.drawing.svg_marks import STRETCH, UNITS, swatch

WIDTH = 780
_LINE, _GAP = 18, 8  # the height of a line of text, and the space around a panel
# What picture.css does for a page, in the plain CSS that drawing programs read.
_STYLE = "".join(f".lb-{name}{{color:{shade}}}" for name, shade in PALETTE.items()) + (
    "svg{overflow:visible}svg.lb-clip{overflow:hidden}text{fill:currentColor;white-space:pre}"
    f".lb-axes rect,.lb-axes line{{fill:none;stroke:{PALETTE['grey']};stroke-opacity:.6}}"
    ".lb-axes line{stroke-opacity:.15}.lb-solid{fill:currentColor;stroke:white;stroke-width:.6}"
    ".lb-line{fill:none;stroke:currentColor;stroke-linejoin:round;stroke-linecap:round}"
    ".lb-hollow{fill:none;stroke:currentColor;stroke-width:1.6}"
    ".lb-ring{fill:currentColor;fill-opacity:.14;stroke:currentColor;stroke-width:2}"
    ".lb-leader{stroke:currentColor;stroke-opacity:.7}"
    ".lb-halo{fill:none;stroke:white;stroke-width:3;stroke-opacity:.85;stroke-linejoin:round}"
)


def to_svg(scene: Scene, width: int = WIDTH) -> str:
    """The panels in rows, above the readout, on white."""
    parts, top = [], float(_GAP)
    for row in _rows(scene.panels, width):
        spare = (width - _GAP - sum(map(_wanted, row))) / sum(panel.width for panel in row)
        left, tallest = float(_GAP), 0.0
        for panel in row:
            room = _wanted(panel) + spare * panel.width
            drawn, height = _panel(panel, room - _GAP)
            parts.append(f'<g transform="translate({left:.0f} {top:.0f})">{drawn}</g>')
            left, tallest = left + room, max(tallest, height)
        top += tallest + _GAP
    for sentence in scene.readout:
        for line in _wrapped(sentence, width - 2 * _GAP):
            top += _LINE
            parts.append(f'<text x="{_GAP}" y="{top - 5:.0f}">{escape(line)}</text>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{top + _GAP:.0f}" '
        f'class="lb-ink" font-family="sans-serif" font-size="{FONT_SIZE}">'
        f"<desc>{escape(scene.description)}</desc><style>{_STYLE}</style>"
        f'<rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>'
    )


def _in_pixels(svg: str, width: float, height: float) -> str:
    """Unstretch the paths: outside a browser, their strokes would be stretched with them."""

    def point(match: re.Match[str]) -> str:
        return f"{int(match[1]) * width / UNITS:.2f} {int(match[2]) * height / UNITS:.2f}"

    def path(match: re.Match[str]) -> str:
        return '<svg><path d="' + re.sub(r"(-?\d+) (-?\d+)", point, match[1])

    return re.sub(f'<svg {STRETCH}><path d="([^"]*)', path, svg)


def _with_halos(svg: str) -> str:
    """Put a white outline under each label: few drawing programs can paint a stroke first."""
    return re.sub(r'(<text [^>]*class=")lb-label(".*?</text>)', r"\1lb-halo\2\g<0>", svg)


def _wanted(panel: Panel) -> int:
    return frame_of(panel).wanted + _GAP


def _rows(panels: Sequence[Panel], width: int) -> Iterator[list[Panel]]:
    row: list[Panel] = []
    for panel in panels:
        if row and sum(map(_wanted, [*row, panel])) > width - _GAP:
            yield row
            row = []
        row.append(panel)
    yield from [row] if row else []


def _wrapped(text: str, width: float, bold: bool = False) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", bold) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _panel(panel: Panel, room: float) -> tuple[str, float]:
    """The panel drawn within this width, and its height."""
    frame = frame_of(panel)
    width, height = map(round, frame.size(room - frame.left - frame.right))
    parts, top = [], 0
    for line in _wrapped(panel.title, room - frame.left, bold=True):
        top += _LINE
        parts.append(
            f'<text x="{frame.left}" y="{top - 5}" font-weight="bold">{escape(line)}</text>'
        )
    top += RING
    drawn = _in_pixels(plot(panel, [(width, width)]), width, height)
    parts.append(
        f'<svg x="{frame.left}" y="{top}" width="{width}" height="{height}">'
        f"{drawn if panel.bare else _with_halos(drawn)}</svg>"
    )
    bottom, left = top + height + (4 if panel.bare else BELOW), room
    for mark in (mark for mark in panel.marks if mark.legend):
        length = 24 + text_width(mark.legend)
        if left + length > room:
            bottom, left = bottom + _LINE, frame.left
        parts.append(
            f'<svg x="{left:.0f}" y="{bottom - 15}" width="20" height="14">'
            f"{_in_pixels(swatch(mark), 20, 14)}</svg>"
            f'<text x="{left + 24:.0f}" y="{bottom - 4}">{escape(mark.legend)}</text>'
        )
        left += length + 12
    return "".join(parts), bottom
