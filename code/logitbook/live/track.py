"""The widget of a Slider: a track with notches, and a box that shows the value or takes one.

ipywidgets' own slider reports a move whenever it snaps a value that Python has set, which can undo
a later one, and it reads "5%" as 5. This one reports only what the reader does.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from logitbook.live.picture import script

if TYPE_CHECKING:
    from logitbook.live.controls import Slider


class Track(anywidget.AnyWidget):
    """Holds `value`. If what the reader typed is not a number in range, `fault` says so.

    The front end knows only the `notch` that the thumb is at, and the `names` of all of them, one
    to a line. `text` stands in for the name when a value is typed, or lies between notches.
    """

    _esm = traitlets.Unicode(script("track.js")).tag(sync=True)

    label = traitlets.Unicode().tag(sync=True)
    slow = traitlets.Bool().tag(sync=True)
    names = traitlets.Unicode().tag(sync=True)
    notch = traitlets.Int().tag(sync=True)
    text = traitlets.Unicode().tag(sync=True)
    value = traitlets.Any()
    fault = traitlets.Unicode()

    def __init__(self, slider: "Slider", value: float) -> None:
        self.slider = slider
        names = "\n".join(map(slider.name, slider.notches))
        super().__init__(label=slider.label, slow=slider.slow, names=names)
        self.value = value

    def set_state(self, sync_data: Mapping[str, Any]) -> None:
        """Take the reader's move."""
        super().set_state(sync_data)
        self.fault = ""
        if sync_data.get("text"):
            try:
                self.value = typed = self.slider.read(sync_data["text"])
            except ValueError as fault:
                self.fault = f"{self.label} cannot be “{sync_data['text'][:40]}”. {fault}"
            else:
                low, high = self.slider.low, self.slider.high
                ends = [self.slider.name(low), self.slider.name(high)]
                # An end's name is rounded, and may lie just outside.
                if not low <= typed <= high and self.slider.name(typed) not in ends:
                    self.fault = f"{self.label} goes only from {ends[0]} to {ends[1]}."
            self._show()
        elif sync_data.keys() & {"notch", "text"}:
            self.value = self.slider.notches[self.notch]

    @traitlets.validate("value")
    def _within_range(self, proposal: Mapping[str, Any]) -> float:
        return self.slider.allowed(proposal["value"])

    @traitlets.observe("value")
    def _show(self, _: object = None) -> None:
        with self.hold_sync():
            self.notch = self.slider.nearest(self.value)
            self.text = self.slider.name_between_notches(self.value)
