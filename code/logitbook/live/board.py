"""A figure's widgets, wired so that each move redraws its picture."""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import ipywidgets

from logitbook.drawing import Scene
from logitbook.drawing.svg import to_html
from logitbook.live.controls import Control, Drag, Player, Slider, Steer
from logitbook.live.links import checked_settings, refuse_stray_handles
from logitbook.live.picture import Picture
from logitbook.live.track import Track


class Board:
    """The picture above its controls. `box` is the widget to display."""

    def __init__(
        self,
        draw: Callable[..., Scene],
        controls: Mapping[str, Control],
        settings: Mapping[str, Any],
    ) -> None:
        self.draw, self.controls, self.settings = draw, controls, dict(settings)
        self.defaults = settings
        self.scene = draw(**settings)
        self.picture = Picture(html=to_html(self.scene))
        self.picture.observe(self._dragged, "moves")
        self.inputs: dict[str, ipywidgets.Widget] = {}
        self._links: list[ipywidgets.Widget] = []
        self._updating = False
        shown = [
            self._input(name) for name, c in controls.items() if not isinstance(c, Drag | Steer)
        ]
        self.box = _box("lb-board", self.picture, _box("lb-controls", *shown))

    def update(self, **changes: Any) -> None:
        """Change some settings, move their controls to match, and redraw once."""
        if self._updating:
            return
        self._updating = self.picture.busy = True
        try:
            for name, value in changes.items():
                if name in self.inputs:
                    self.inputs[name].value = value
                    value = self.inputs[name].value  # a slider keeps it within its range
                self.settings[name] = value
            self.scene = self.draw(**self.settings)
            html, error = to_html(self.scene), ""
        except Exception as fault:
            # ipywidgets would swallow it, and the figure would look frozen.
            html, error = self.picture.html, f"These settings could not be drawn: {fault}"
        self._updating = False
        with self.picture.hold_sync():
            self.picture.html, self.picture.error, self.picture.busy = html, error, False

    def changes(self) -> dict[str, Any]:
        """The settings that the reader has changed."""
        return {name: v for name, v in self.settings.items() if v != self.defaults[name]}

    def restore(self, changes: object) -> None:
        """Go to the defaults with these changes. If they are not possible, go to the defaults."""
        try:
            valid = checked_settings(changes, self.defaults, self.controls)
            refuse_stray_handles(self.draw(**{**self.defaults, **valid}), valid)
        except Exception as fault:
            self.update(**self.defaults)
            self.picture.error = f"The link's settings were not used: {fault}."
        else:
            self.update(**{**self.defaults, **valid})

    def widgets(self) -> list[ipywidgets.Widget]:
        """Every widget, the box first, in an order that is the same on any machine."""
        return [*_tree(self.box), *self._links]

    def states(self) -> list[dict[str, Any]]:
        """Each widget's state, with positions in `widgets()` in place of their random ids.

        From these a page shows the controls before Python has started.
        """
        widgets = self.widgets()
        states = [widget.get_state() for widget in widgets]
        # The page has the first picture, the scripts and the style sheet already.
        states[widgets.index(self.picture)]["html"] = ""
        text = json.dumps([{k: s[k] for k in s if k not in ("_esm", "_css")} for s in states])
        for position, widget in enumerate(widgets):
            text = text.replace(widget.model_id, f"#{position}")
        return json.loads(text)

    def close(self) -> None:
        """Free the widgets."""
        for widget in self.widgets():
            widget.close()

    def _input(self, name: str) -> ipywidgets.Widget:
        control = self.controls[name]
        assert not isinstance(control, Drag | Steer)
        widget = self.inputs[name] = control.widget(self.settings[name])
        widget.observe(partial(self._changed, name), "value")
        if isinstance(widget, Track):
            widget.observe(lambda change: setattr(self.picture, "error", change["new"]), "fault")
        if not isinstance(control, Player):
            return widget
        button = control.button(widget)
        self._links.append(ipywidgets.jslink((button, "value"), (widget, "notch")))
        return _box("lb-player", button, widget)

    def _changed(self, name: str, change: Mapping[str, Any]) -> None:
        self.update(**{name: change["new"]})

    def _dragged(self, change: Mapping[str, Any]) -> None:
        for key, move in change["new"].items():
            if move != change["old"].get(key) and key in self.scene.handles():
                self.update(**self._settings_after(key, across=move[0], up=move[1]))

    def _settings_after(self, key: str, across: float, up: float) -> dict[str, Any]:
        panel, handle = self.scene.handles()[key]
        x = panel.x.value(across) if "x" in handle.moves else float(handle.x)
        y = panel.y.value(up) if "y" in handle.moves else float(handle.y)
        control = self.controls[handle.name]
        if isinstance(control, Steer):
            return {name: self._on_notch(name, v) for name, v in control.sets(x, y).items()}
        if handle.index is None:
            return {handle.name: (x, y)}
        points = list(self.settings[handle.name])
        points[handle.index] = (x, y)
        return {handle.name: tuple(points)}

    def _on_notch(self, name: str, value: Any) -> Any:
        """A handle moves a slider as the reader would, from notch to notch."""
        control = self.controls.get(name)
        return control.notches[control.nearest(value)] if isinstance(control, Slider) else value


def _box(css_class: str, *children: ipywidgets.Widget) -> ipywidgets.Widget:
    return ipywidgets.Box(children, _dom_classes=[css_class])


def _tree(widget: ipywidgets.Widget) -> Iterator[ipywidgets.Widget]:
    yield widget
    yield from (getattr(widget, part) for part in ("layout", "style") if widget.has_trait(part))
    for child in getattr(widget, "children", ()):
        yield from _tree(child)
