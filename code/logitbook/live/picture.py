"""The widget that shows a Scene and reports where its handles are dragged."""

from pathlib import Path

import anywidget
import traitlets

from logitbook.drawing.svg import CSS


def script(name: str) -> str:
    """A widget's front end, with the function that they share. Jupyter cannot import it."""
    own, morph = (Path(__file__).with_name(each).read_text("utf-8") for each in (name, "morph.js"))
    return own.replace('import { morph } from "./morph.js";', morph)


class Picture(anywidget.AnyWidget):
    """Shows `html`. `moves` holds each handle's last [across, up, count], as parts of its panel."""

    _esm = traitlets.Unicode(script("picture.js")).tag(sync=True)
    _css = traitlets.Unicode(CSS).tag(sync=True)

    html = traitlets.Unicode().tag(sync=True)
    busy = traitlets.Bool().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)
    # Cumulative, because ipywidgets merges the updates that wait while Python is busy.
    moves = traitlets.Dict().tag(sync=True)
