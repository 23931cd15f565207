"""Run a cell afresh, after what it needs of those above, and report what it shows."""

import ast
import inspect
import json
import random
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias

import numpy as np

from logitbook import notebook
from logitbook.cells.needs import Cell, needed
from logitbook.drawing import Panel, Scene
from logitbook.drawing.svg import to_html
from logitbook.exercises.describing import describe, last_line
from logitbook.exercises.running import MAX_CODE, Printed, Stop, as_pasted, replaced

MAX_HTML = 1_000_000  # characters, of all the tables and pictures of one run
FILE = "<cell>"

# Each piece has "text". A table or a picture also has "html", and an error has "line". An error
# in a cell above has that cell's place, "above".
Piece: TypeAlias = dict[str, Any]


def run_cell(above: Sequence[tuple[str, bool]], code: str, emit: Callable[[Piece], object]) -> None:
    """Run `code`, and `emit` each piece of its output as it comes.

    `above` has each earlier cell's code, and whether the reader has edited it.
    """
    names: dict[str, Any] = {"__name__": "__main__", "help": _help}
    cell, earlier = Cell([]), []
    with _reported(emit) as faults:
        cell = Cell(_parsed(code), edited=True)
    if faults:
        return
    for place, (text, edited) in enumerate(above):
        earlier.append(Cell([]))
        with _reported(emit, place):
            earlier[place] = Cell(_parsed(text), edited)

    for seed in (random.seed, np.random.seed):  # An earlier run may have set them.
        seed()
    # What the code sets in these lasts until the end of this run.
    with np.printoptions(), np.errstate(), warnings.catch_warnings():
        for place, statements in enumerate(needed(earlier, cell)):
            with _reported(emit, place), _Screen(lambda _: None).showing(names):
                _execute(statements, _file(place), names)
        with _reported(emit), _Screen(emit).showing(names):
            _execute(_displaying(cell.statements), FILE, names)


def run_for_page(request: str, post: Callable[[str], object]) -> None:
    """The same in JSON, for the worker that runs readers' code."""
    cells = json.loads(request)
    run_cell(cells["above"], cells["code"], lambda piece: post(json.dumps(piece)))


def _help(thing: Any) -> None:
    """Python's own needs a terminal, and the page's copy of the library has no docstrings."""
    with suppress(AttributeError, TypeError, ValueError):
        names = (
            p.replace(annotation=p.empty) for p in inspect.signature(thing).parameters.values()
        )
        print(f"{thing.__name__}{inspect.Signature(list(names))}\n")
    print(inspect.getdoc(thing) or "The appendix “The library” describes the book's functions.")


def _parsed(code: str) -> list[ast.stmt]:
    if len(code) > MAX_CODE:
        raise Stop(f"A cell can have at most {MAX_CODE:,} characters.")
    try:
        tree = ast.parse(as_pasted(code), FILE)
    except SyntaxError as error:
        if (error.text or "").lstrip().startswith(("%", "!")):
            error.msg = "commands that begin with % or ! work only in a notebook"
        raise
    compile(tree, FILE, "exec")  # which finds more faults, such as a return outside a function
    return tree.body


def _execute(statements: Sequence[ast.stmt], file: str, names: dict[str, Any]) -> None:
    exec(compile(ast.Module(list(statements), []), file, "exec"), names)


def _displaying(statements: Sequence[ast.stmt]) -> Sequence[ast.stmt]:
    """If the last is an expression, it is displayed, and any error in that is on its line."""
    match statements:
        case [*first, ast.Expr(value) as last]:
            call = ast.Expr(ast.Call(ast.Name("__display__", ast.Load()), [value], []))
            return [*first, ast.fix_missing_locations(ast.copy_location(call, last))]
    return statements


def _file(place: int | None) -> str:
    return FILE if place is None else f"<cell {place + 1} above>"


@contextmanager
def _reported(emit: Callable[[Piece], object], place: int | None = None) -> Iterator[list[Piece]]:
    """An error ends the body, and is emitted. As in a notebook, later cells can still run."""
    faults: list[Piece] = []
    try:
        yield faults
    except BaseException as error:
        line = last_line(error, lambda frame: frame.f_code.co_filename == _file(place))
        where = {} if place is None else {"above": place}
        faults.append({"text": describe(error, line), "line": line, **where})
        emit(faults[0])


class _Screen(Printed):
    """Passes on what a cell prints and displays, until there is too much."""

    def __init__(self, emit: Callable[[Piece], object]) -> None:
        super().__init__()
        self._emit, self._room = emit, MAX_HTML

    @contextmanager
    def showing(self, names: dict[str, Any]) -> Iterator[None]:
        names["display"] = names["__display__"] = self.display
        with self.capturing(), replaced(vars(notebook), {"display": self.display}):
            yield

    def write(self, text: str) -> int:
        shown = None if self.full else len(str(self))
        super().write(text)
        if shown is not None and text:
            self._emit({"text": str(self)[shown:]})
        return len(text)

    def display(self, value: Any, raw: bool = False) -> None:
        """Show a value as a notebook does, or the `raw` forms that `logitbook.notebook` gives."""
        forms = value if raw else _forms(value)
        if "text/html" in forms:
            self._room -= len(forms["text/html"])
            if self._room < 0:
                raise Stop("Stopped: the tables and pictures are too large for the page to show.")
            self._emit({"text": forms["text/plain"] + "\n", "html": forms["text/html"]})
        elif value is not None:
            self.write(forms["text/plain"] + "\n")


def _forms(value: Any) -> Mapping[str, str]:
    """A live figure is drawn as it first stands."""
    if type(value).__module__ == "logitbook.live.figure":
        value = value.scene()
    if isinstance(value, Panel):
        value = Scene([value], value.title)
    if isinstance(value, Scene):
        return {"text/plain": f"Figure: {value.description}", "text/html": to_html(value)}
    return {"text/plain": repr(value)}
