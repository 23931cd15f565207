"""Stands in for a Jupyter kernel in the browser's worker.

The page and the worker exchange JSON. A widget is addressed by its figure, which the page names,
and by its position in `Board.widgets()`.
"""

import importlib
import json
from collections.abc import Callable
from typing import Any

import comm
from comm.base_comm import BaseComm

from logitbook.drawing.svg_file import to_svg
from logitbook.live.board import Board
from logitbook.live.form import Form
from logitbook.live.links import frozen
from logitbook.live.picture import Picture


class Bridge:
    """Builds figures on request and carries their widgets' messages. `post` sends to the page."""

    def __init__(self, post: Callable[[str], None]) -> None:
        self.post = post
        self.boards: dict[str, Board] = {}
        comm.create_comm = _Comm

    def receive(self, text: str) -> None:
        """Act on one message from the page, then report that it is done, or why it failed."""
        message = json.loads(text)
        reply = {"type": "done", "figure": message["figure"], "id": message.get("id")}
        try:
            reply["result"] = self._act(message)
        except Exception as fault:
            reply["error"] = f"{type(fault).__name__}: {fault}"
        self.post(json.dumps(reply))

    def _act(self, message: dict[str, Any]) -> Any:
        match message:
            case {"type": "open"}:
                self._open(message)
            case {"type": "rehearse"}:  # for its imports, and the fits that it caches
                _board(message).close()
            case {"type": "close", "figure": name} if name in self.boards:
                self.boards.pop(name).close()
            case {"type": "widget", "figure": name, "position": position, "data": data}:
                self.boards[name].widgets()[position].set_state(data["state"])
            case {"type": "restore", "figure": name}:
                self.boards[name].restore(message.get("changes"))
            case {"type": "changes", "figure": name}:
                return self.boards[name].changes()
            case {"type": "svg", "figure": name}:
                return to_svg(self.boards[name].scene)
        return None

    def _open(self, message: dict[str, Any]) -> None:
        name = message["figure"]
        board = self.boards[name] = _board(message)
        for position, widget in enumerate(board.widgets()):
            widget.comm.route = self.post, {"figure": name, "position": position}
            # The page's first states came from the machine that built it.
            if isinstance(widget, Picture | Form):
                widget.send_state([key for key in ("html", "limit") if widget.has_trait(key)])


def _board(recipe: dict[str, Any]) -> Board:
    figure = getattr(importlib.import_module(recipe["module"]), recipe["name"])
    return figure(**{key: frozen(value) for key, value in recipe["settings"].items()}).board()


class _Comm(BaseComm):
    """A widget's line to the page: silent until it has a route."""

    route: tuple[Callable[[str], None], dict[str, Any]] | None = None

    def publish_msg(self, msg_type: str, data: Any = None, *_: Any, **__: Any) -> None:
        if self.route and msg_type == "comm_msg":
            post, address = self.route
            post(json.dumps({"type": "widget", "data": data, **address}))
