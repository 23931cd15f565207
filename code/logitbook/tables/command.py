"""`logitbook fit`: its options, and where its results go."""

import argparse
import csv
import io
import os
import sys
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from logitbook.progress import reporting
from logitbook.tables.messages import Remedy, TableError, as_command
from logitbook.tables.options import Options
from logitbook.tables.output.files import check_new, save_new
from logitbook.tables.output.predictions import Predictions
from logitbook.tables.reading.table import Reading
from logitbook.tables.report import Report, fit_table
from logitbook.tables.text import note_text
from logitbook.tables.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("file", metavar="FILE", help="CSV, TSV, space-separated text or xlsx")
    names: dict[str, Any] = {"type": _names, "action": "extend", "metavar": "A,B"}

    add = parser.add_argument_group(
        "what to model (columns go by name, or by number from 1)"
    ).add_argument
    add("--target", required=True, metavar="COLUMN", help="the outcome")
    add(
        "--positive",
        metavar="VALUE",
        help="the class to model (default: one that says yes, or else the last in order)",
    )
    add("--features", **names, help="use these columns (default: all but IDs, names and dates)")
    add("--drop", **names, help="leave these columns out")
    add("--categorical", **names, help="treat these columns' numbers as labels")
    add("--numeric", **names, help="use these columns as amounts, whatever they look like")
    add("--l1", type=float, metavar="STRENGTH", help="a lasso penalty on the standardised columns")
    add("--l2", type=float, metavar="STRENGTH", help="a ridge penalty on the standardised columns")

    add = parser.add_argument_group(
        "what a row is (default: worked out from the table)"
    ).add_argument
    add("--counts", metavar="COLUMN", help="the number of cases that each row stands for")
    add("--trials", metavar="COLUMN", help="the number of cases, if the target counts successes")
    add("--cluster", metavar="COLUMN", help="the subject, if each has several rows")
    add(
        "--independent",
        action="store_const",
        const=True,
        help="look for no counts, subjects or matched sets",
    )

    add = parser.add_argument_group(
        "how to read the file (default: worked out from it)"
    ).add_argument
    add("--encoding", metavar="E", help="such as utf-8, cp1252 or shift_jis")
    add("--sep", metavar="S", help="one character, or tab or space")
    add("--decimal", metavar="C", help="the decimal mark: . or ,")
    add("--sheet", metavar="S", help="a workbook's sheet, by name or number")
    add("--header", type=int, metavar="ROW", help="the row of column names, or 0 for none")
    add("--skip", type=int, action="append", metavar="ROW", help="pass over a row (repeatable)")
    cells: dict[str, Any] = {"action": "append", "metavar": "[COLUMN=]VALUE"}
    add("--blank", **cells, help="a cell that means missing (repeatable)")
    add("--keep", **cells, help="a cell such as 999 or NA that is a real value (repeatable)")

    add = parser.add_argument_group("results (no existing file is ever replaced)").add_argument
    add("--json", action="store_true", help="print the report as JSON")
    add("--predict", metavar="FILE", help="print this table's rows with predictions, as CSV")
    add("--out", type=Path, metavar="FILE", help="save those predictions in a new file instead")
    add("--script", type=Path, metavar="FILE", help="save a Python script that repeats the fit")


def run(arguments: argparse.Namespace) -> int:
    """Fit, and print or save the results."""
    _check_outputs(arguments)
    keys = [field.name for field in (*fields(Options), *fields(Reading))]
    given = {key: value for key in keys if (value := getattr(arguments, key, None)) is not None}
    with reporting(True) as progress:
        report = fit_table(arguments.file, progress=progress, **given)
        progress("Predicting")
        predictions = _predictions(report, arguments, given)
        piped = None if arguments.out else predictions
        files = {arguments.script: report.script().encode()} if arguments.script else {}
        if predictions and arguments.out:
            files[arguments.out] = predictions.csv().encode("utf-8-sig")  # Excel needs the mark.
        save_new(files)
        result = report.json(piped, as_command) + "\n" if arguments.json else piped and piped.csv()

    if piped and not arguments.json:
        print(report.text(as_command), end="\n\n", file=sys.stderr)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
    print(result or report.text(as_command) + "\n", end="", flush=True)
    if predictions:
        notes = (note_text(n, as_command) for n in predictions.notes if n not in report.notes)
        print(_summary(predictions), *notes, sep="\n", file=sys.stderr)
    return 0


def _predictions(
    report: Report, arguments: argparse.Namespace, given: dict[str, Any]
) -> Predictions | None:
    if not arguments.predict:
        return None
    shared = {key: given[key] for key in ("encoding", "sep", "decimal") if key in given}
    same = Path(arguments.predict).exists() and os.path.samefile(arguments.predict, arguments.file)
    return report.predict(None if same else arguments.predict, **shared)


def _summary(predictions: Predictions) -> str:
    rows, missed = predictions.table.rows, int(np.isnan(predictions.probabilities[:, 0]).sum())
    summary = f"Predicted {rows - missed:,} of {counted(rows)}."
    summary += " The others give a reason." if missed else ""
    if doubted := sum(map(bool, predictions.reasons)) - missed:
        summary += f" Far outside the fitted values, and flagged: {counted(doubted)}."
    return summary


def _names(text: str) -> list[str]:
    """A list of columns, in which a name with a comma stands in double quotes."""
    cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    return [cell for cell in cells if cell]


def _check_outputs(arguments: argparse.Namespace) -> None:
    """Refuse before the wait what could not be saved after it."""
    if arguments.out and not arguments.predict:
        raise TableError("--out saves predictions.", Remedy("Name the table to predict", "predict"))
    if arguments.out and arguments.out.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise TableError(
            f"--out writes CSV, which would not open as {arguments.out}. Name it .csv."
        )
    paths = [path for path in (arguments.out, arguments.script) if path]
    if len({path.resolve() for path in paths}) < len(paths):
        raise TableError("--out and --script must be different files.")
    for path in paths:
        check_new(path)
