"""The whole way, from a file or a data frame to a report."""

import json
from dataclasses import fields
from typing import Any

import numpy as np

from logitbook.progress import Progress, reporting
from logitbook.tables import text
from logitbook.tables.analysis.findings import Findings, find
from logitbook.tables.messages import Spelling, as_python
from logitbook.tables.options import Options
from logitbook.tables.output.as_json import findings_dict
from logitbook.tables.output.predictions import Predictions, predict
from logitbook.tables.output.script import write_script
from logitbook.tables.reading.sources import Source, read, read_table
from logitbook.tables.reading.table import Reading, Table
from logitbook.tables.terms.design import design_matrix, preview


class Report(Findings):
    """Findings, with a method for each form that they can take."""

    def __repr__(self) -> str:
        return self.text()

    @property
    def heading(self) -> list[str]:
        """Lines that say what was read, what was modelled and, if it is unusual, how."""
        return text.heading(self)

    def text(self, spell: Spelling = as_python) -> str:
        """The report for a terminal."""
        return text.report_text(self, spell)

    def to_dict(self, spell: Spelling = as_python) -> dict[str, Any]:
        """The report as JSON's types, with None for a number too large to hold."""
        return findings_dict(self, spell)

    def json(self, predictions: Predictions | None = None, spell: Spelling = as_python) -> str:
        """`to_dict` as JSON, with any predictions under a key of that name."""
        extra = {"predictions": predictions.to_list()} if predictions else {}
        return json.dumps(self.to_dict(spell) | extra, indent=2, allow_nan=False)

    def script(self) -> str:
        """A Python program that reads the file by its name and repeats the fit."""
        return write_script(self)

    def predict(
        self, source: Source | None = None, name: str | None = None, **reading: Any
    ) -> Predictions:
        """Predictions for a Table, or anything that `read_table` takes, or else the fitted one."""
        if source is None:
            source = self.table
        elif not isinstance(source, Table):
            how = self.table.reading
            column = None if how.header == 0 else self.design.predictors[0].name
            source = read_table(
                source, name, target=column, **{"max_bytes": how.max_bytes} | reading
            )
        return predict(self, source)


def fit_table(
    source: Source,
    target: str | int,
    *,
    name: str | None = None,
    progress: Progress | bool = True,
    **options: Any,
) -> Report:
    """The report on a file's path or bytes, or on a data frame: what `logitbook fit` prints.

    The other arguments are the fields of `Reading` and of `Options`. Anything that cannot be used
    raises TableError. Work that takes over two seconds names its stage on standard error, unless
    `progress` is False or a function to take each stage's name.
    """
    reading = {f.name: options.pop(f.name) for f in fields(Reading) if f.name in options}
    what = Options(str(target), **options)
    with reporting(progress) as say:
        say("Reading the table")
        table = read(source, name, target, Reading(**reading), lambda start: preview(start, what))
        return analyse(table, target, progress=say, **options)


def analyse(
    table: Table, target: str | int, *, progress: Progress | bool = True, **options: Any
) -> Report:
    """The report on a table that has been read. The other arguments are the fields of `Options`."""
    # Sums of extreme values may overflow in a diagnostic. The fit itself is verified.
    with reporting(progress) as say, np.errstate(over="ignore", invalid="ignore"):
        say("Reading the columns")
        return Report(**vars(find(table, design_matrix(table, target, **options), say)))
