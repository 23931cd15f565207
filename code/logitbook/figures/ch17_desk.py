"""The controls of chapter 17's figure, which depend on the table that the reader brings."""

import argparse
import shlex
import sys
import time
from base64 import b64decode
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from html import escape
from typing import Any, NoReturn

from logitbook.datasets import DATA
from logitbook.drawing import Scene
from logitbook.drawing.svg import to_html
from logitbook.figures.ch17_plots import report_scene
from logitbook.live.board import Board
from logitbook.live.form import Form, button, menu, tick
from logitbook.progress import PATIENCE
from logitbook.tables import (
    PAGE_BYTES,
    Options,
    Reading,
    Report,
    Table,
    TableError,
    analyse,
    read_table,
)
from logitbook.tables.command import add_arguments
from logitbook.tables.messages import as_command
from logitbook.tables.text import results_text

# Each sample's target, and the columns that start unticked.
SAMPLES = {
    "penguins.csv": ("sex", ("species",)),
    "anes96.csv": ("vote", ("popul",)),
    "orings.csv": ("distress", ()),
}
# Jupyter drops a message of over 10 MB, and base64 adds a third.
LIMIT = PAGE_BYTES if sys.platform == "emscripten" else 7_000_000
_EXAMPLES = "--categorical year,island --blank age=999 --counts n --cluster id"
_NOTHING = Scene([], "There is no report yet.")


@dataclass(frozen=True)
class Choices:
    """A file, and what the reader has chosen for it. `more` holds options of `logitbook fit`."""

    name: str
    data: bytes = field(repr=False)
    target: str | None = None
    positive: str | None = None
    drop: tuple[str, ...] = ()
    more: str = ""

    def with_target(self, target: str | None) -> "Choices":
        """The positive class is one of the target's, so it lasts exactly as long as that does."""
        return self if target == self.target else replace(self, target=target, positive=None)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"More options: {message}. Write them as in: {_EXAMPLES}")


def _typed(more: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The typed options that say how to read the file, and those that say what to model."""
    parser = _Parser(add_help=False)
    add_arguments(parser)
    given = vars(parser.parse_args(["FILE", "--target=", *shlex.split(more)]))
    if any(given[name] for name in ("json", "predict", "out", "script")):
        parser.error("here, the buttons under the report save the results")
    reading, model = (
        {f.name: given[f.name] for f in fields(kind) if given.get(f.name) not in (None, "")}
        for kind in (Reading, Options)
    )
    return reading, model


def _sample(name: str) -> Choices:
    target, drop = SAMPLES[name]
    return Choices(name, (DATA / name).read_bytes(), target, drop=drop)


class Desk(Board):
    """A form for the file and the choices, the report's pictures, and then its notes and tables."""

    def __init__(
        self, draw: Callable[..., Scene], controls: Mapping[str, Any], settings: Mapping[str, Any]
    ) -> None:
        super().__init__(draw, controls, settings)
        self.above, self.below = Form(limit=LIMIT), Form()
        self.box.children = (self.above, *self.box.children, self.below)
        self.table: Table | None = None
        self.report: Report | None = None
        self._read = lru_cache(maxsize=1)(self._read_afresh)
        self.above.observe(self._uploaded, "upload")
        self.above.observe(self._chosen, "fields")
        self.above.observe(lambda change: self.show(_sample(change["new"]["value"])), "pressed")
        self.below.observe(self._save, "pressed")
        self.show(_sample("penguins.csv"))

    def show(self, choices: Choices, fault: str = "") -> None:
        """Fit and report, or say what stands in the way. An earlier report never lingers."""
        self.picture.busy = True
        self.choices, self.table, self.report, self.scene = choices, None, None, _NOTHING
        if not fault:
            try:
                self.report = self._analyse()
                self.scene = report_scene(self.report)
            except TableError as error:
                fault = error.spelt(as_command)
            except Exception as error:  # ipywidgets would swallow it
                fault = str(error) or "There is not enough memory for this table."
        self.above.html = self._form()
        self.below.html = _results(self.report) if self.report else ""
        with self.picture.hold_sync():
            self.picture.html, self.picture.error = to_html(self.scene), fault
            self.picture.busy = False

    def changes(self) -> dict[str, Any]:
        """A link holds a sample's choices, and nothing of a reader's own file."""
        name = self.choices.name
        if name not in SAMPLES or self.choices.data != _sample(name).data:
            return {}
        return {key: value for key, value in vars(self.choices).items() if key != "data"}

    def restore(self, changes: Any) -> None:
        """Show the sample that a link describes, or else the first."""
        try:
            first = _sample(changes.get("name", "penguins.csv"))
            self.show(replace(first, **changes | {"drop": tuple(changes.get("drop", first.drop))}))
            fault = self.picture.error
        except Exception:
            fault = "they cannot be read."
        if fault:
            self.show(_sample("penguins.csv"))
            self.picture.error = f"The link's settings were not used: {fault}"

    @staticmethod
    def _read_afresh(name: str, data: bytes, more: str) -> Table:
        reading, model = _typed(more)
        return read_table(data, name, target=model.get("target"), max_bytes=LIMIT, **reading)

    def _analyse(self) -> Report:
        self.table = self._read(self.choices.name, self.choices.data, self.choices.more)
        typed, names = _typed(self.choices.more)[1], self.table.names
        if typed.get("target") in names:
            self.choices = self.choices.with_target(typed["target"])
        choices = self.choices
        # Options that change how the file is read can take columns away, and bring them back.
        if choices.target not in names and "target" not in typed:
            raise ValueError(f"{choices.name} is read ({self.table.form}). Choose its target.")
        options: dict[str, Any] = {"target": choices.target, "positive": choices.positive} | typed
        options["drop"] = [*(n for n in choices.drop if n in names), *typed.get("drop", ())]
        start = time.monotonic()

        def progress(stage: str) -> None:
            if time.monotonic() - start > PATIENCE:
                self.below.html = f'<div class="lb-note" role="status">{escape(stage)}…</div>'

        return analyse(self.table, progress=progress, **options)

    def _uploaded(self, change: Mapping[str, Any]) -> None:
        name, size, content = (change["new"][key] for key in ("name", "size", "content"))
        fault = f"{name} could not be read." * (content is None)
        if size > LIMIT:
            fault = (
                f"{name} is over this page's limit of {LIMIT / 1e6:g} MB. "
                "The command logitbook fit takes larger files."
            )
        self.show(Choices(name, b64decode(content or "")), fault)

    def _chosen(self, change: Mapping[str, Any]) -> None:
        pairs = change["new"]["pairs"]
        form, before = dict(pairs), self.choices
        choices = replace(before, more=form["more"])
        if "positive" in form and self.report:
            choices = replace(choices, positive=sorted(self.report.classes)[int(form["positive"])])
        if self.table:
            names, used = self.table.names, {int(v) for k, v in pairs if k == "use"}
            target = names[int(form["target"])] if form.get("target") else before.target
            drop = [n for n in before.drop if n not in names]
            drop += [
                n for j, n in enumerate(names) if j not in used and n not in (target, before.target)
            ]
            choices = replace(choices, drop=tuple(drop)).with_target(target)
        self.show(choices)

    def _save(self, change: Mapping[str, Any]) -> None:
        if self.report:
            name = change["new"]["value"]
            is_table = name.endswith(".csv")  # Excel needs the byte-order mark
            text = "\ufeff" + self.report.predict().csv() if is_table else self.report.script()
            self.below.download = {"name": name, "text": text, "time": change["new"]["time"]}

    def _form(self) -> str:
        choices, report = self.choices, self.report
        upload = '<label>Your table <input type="file" accept=".csv,.tsv,.txt,.dat,.xlsx"></label>'
        rows = [f"{upload} or {''.join(button('sample', name, name) for name in SAMPLES)}"]
        typed = f'value="{escape(choices.more)}" placeholder="--categorical year"'
        menus, ticks = "", ""
        if self.table:
            names = self.table.names
            menus = menu(
                "target", "Target", names, choices.target if choices.target in names else None
            )
            if report and report.positive and not report.design.options.trials:
                menus += menu("positive", "Positive class", sorted(report.classes), report.positive)
            ticks = "".join(
                tick("use", j, name, name not in choices.drop)
                for j, name in enumerate(names)
                if name != choices.target
            )
        rows.append(f'{menus}<label>More options <input type="text" name="more" {typed}></label>')
        html = "".join(f'<div class="lb-row">{row}</div>' for row in rows)
        group = '<div class="lb-row lb-ticks" role="group" aria-label="Columns to use">May use:'
        return html + (ticks and f"{group}{ticks}</div>")


def _results(report: Report) -> str:
    notes = "".join(
        f'<div class="lb-note{" lb-warning" * note.warning}">{escape(note.spelt(as_command))} '
        f'(<a data-chapter="{note.chapter}">Chapter {int(note.chapter[:2])}</a>)</div>'
        for note in report.notes
    )
    saves = button("save", "predictions.csv", "Download the predictions")
    saves += button("save", "repeat_fit.py", "Download a script")
    table = f'<pre tabindex="0">{escape(results_text(report))}</pre>'
    return f'<div></div>{notes}{table}<div class="lb-row">{saves}</div>'
