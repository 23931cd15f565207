"""Draw a Scene as HTML and SVG.

Every position is a percentage of its panel, so a panel stretches to any width while its text,
markers and strokes keep their size. picture.css supplies the layout and the colours.
"""

from collections.abc import Sequence
from functools import lru_cache
from html import escape
from itertools import groupby, pairwise
from pathlib import Path

from logitbook.drawing.edges import places
from logitbook.drawing.frame import COLUMN, RING, Frame, frame_of
from logitbook.drawing.labels import Spot, lay_out
from logitbook.drawing.scene import Handle, Label, Mark, Panel, Scene
from logitbook.drawing.svg_marks import label, layers, swatch

CSS = Path(__file__).with_name("picture.css").read_text(encoding="utf-8")
# Labels are laid out for each band of a plot's width, and picture.css shows the band that applies.
BANDS = (0, 170, 220, 290, 400, 900)
BELOW = RING + 31  # the room for the x axis's text


def to_html(scene: Scene) -> str:
    """The whole Scene, with every piece of text escaped."""
    panels = "".join(map(_panel, scene.panels))
    readout = "".join(f"<div>{escape(line)}</div>" for line in scene.readout)
    return (
        f'<div class="lb-scene"><div class="lb-panels" role="group" '
        f'aria-label="{escape(scene.description)}">{panels}</div>'
        f'<div class="lb-readout" role="status">{readout}</div></div>'
    )


def plot(panel: Panel, bands: Sequence[tuple[float, float]]) -> str:
    """What goes in the plot's <svg>, with its labels laid out for each band of its width."""
    frame, x, y = frame_of(panel), panel.x, panel.y
    axes = "" if panel.bare else _axes(frame, x.label, y.label)
    drawn = [layers(mark, x, y) for mark in panel.marks if not isinstance(mark, Label)]
    spots = lay_out(panel, [(frame.size(low), frame.size(high)) for low, high in bands])
    return (
        f'{axes}<svg class="lb-clip">{"".join(cut for cut, _ in drawn)}</svg>'
        f"<g>{''.join(whole for _, whole in drawn)}</g>"
        f"<g>{''.join(map(_label, spots, spots.values()))}</g>"
    )


def _label(mark: Label, spots: list[Spot]) -> str:
    """One copy of the label for each run of bands in which it stays at one spot."""
    if len(set(spots)) == 1:
        return label(mark, spots[0])
    # The narrowest bands may be ones that this plot is never in.
    spots = spots[:1] * (len(BANDS) - 1 - len(spots)) + spots
    runs = [(spot, [*bands]) for spot, bands in groupby(range(len(spots)), spots.__getitem__)]
    return "".join(
        f'<g data-from="{bands[0]}" data-until="{bands[-1] + 1}">{label(mark, spot)}</g>'
        for spot, bands in runs
    )


def _panel(panel: Panel) -> str:
    frame = frame_of(panel)
    bands = [(max(a, frame.narrowest), b) for a, b in pairwise(BANDS) if b > frame.narrowest]
    handles = "".join(_button(mark, panel) for mark in panel.marks if isinstance(mark, Handle))
    shape = f"height:{frame.height:g}px"
    if frame.ratio:
        shape = f"aspect-ratio:{frame.ratio:.4f};max-width:{frame.widest:.0f}px"
    legend = "".join(_entry(mark) for mark in panel.marks if mark.legend)
    return (
        f'<div class="lb-panel{" lb-bare" if panel.bare else ""}" '
        f'style="flex:{panel.width:g} 1 {COLUMN * panel.width:g}px;'
        f"min-width:min(100%,{frame.wanted}px);"
        f'padding:0 {frame.right}px 0 {frame.left}px">'
        f'<div class="lb-title">{escape(panel.title)}</div>'
        f'<div class="lb-plot" style="{shape}"><svg aria-hidden="true">{plot(panel, bands)}</svg>'
        f'{handles}</div><div class="lb-legend">{legend}</div></div>'
    )


def _entry(mark: Mark) -> str:
    term = f'<var class="lb-{mark.colour}">{escape(mark.term)}</var>'
    words = (term if word == mark.term else escape(word) for word in mark.legend.split())
    return f'<span><svg aria-hidden="true">{swatch(mark)}</svg>{" ".join(words)}</span>'


@lru_cache(maxsize=64)
def _axes(frame: Frame, x_label: str, y_label: str) -> str:
    parts = ['<g class="lb-axes"><rect width="100%" height="100%"/>']
    for across, name in frame.x_ticks:
        at = f"{100 * across:.2f}%"
        parts.append(
            f'<line x1="{at}" x2="{at}" y2="100%"/>'
            f'<text x="{at}" y="100%" dy="{RING + 10}" text-anchor="middle">{escape(name)}</text>'
        )
    for up, name in frame.y_ticks:
        at = f"{100 - 100 * up:.2f}%"
        parts.append(
            f'<line y1="{at}" y2="{at}" x2="100%"/>'
            f'<text y="{at}" dx="{-RING}" dy="4" text-anchor="end">{escape(name)}</text>'
        )
    parts.append(
        f'<text x="50%" y="100%" dy="{BELOW - 5}" text-anchor="middle">{escape(x_label)}</text>'
        f'<svg y="50%"><text transform="translate({12 - frame.left}) rotate(-90)" '
        f'text-anchor="middle">{escape(y_label)}</text></svg></g>'
    )
    return "".join(parts)


def _button(handle: Handle, panel: Panel) -> str:
    """What the reader takes hold of. It is unseen, above the handle's ring."""
    [(across, up)] = places(handle, panel.x, panel.y).clip(0, 1)
    return (
        f'<button type="button" class="lb-handle lb-{handle.colour}" '
        f'data-key="{escape(handle.key)}" data-moves="{handle.moves}" '
        f'data-nudge="{handle.nudge:g}" '
        f'aria-label="{escape(handle.label)}: drag, or use the arrow keys" '
        f'style="left:{100 * across:.2f}%;top:{100 - 100 * up:.2f}%"></button>'
    )
