"""The widget that shows a Scene and reports where its handles are dragged."""

from pathlib import Path

import anywidget
import traitlets

from logitbook.drawing.svg import CSS

_HERE = Path(__file__).parent


class Picture(anywidget.AnyWidget):
    """Shows `html`. `moves` holds each handle's last [across, up, count], as parts of its panel."""

    _esm = traitlets.Unicode((_HERE / "picture.js").read_text(encoding="utf-8")).tag(sync=True)
    _css = traitlets.Unicode(CSS).tag(sync=True)

    html = traitlets.Unicode().tag(sync=True)
    busy = traitlets.Bool().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)
    # Cumulative, because ipywidgets merges the updates that wait while Python is busy.
    moves = traitlets.Dict().tag(sync=True)
