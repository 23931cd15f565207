"""The book's data sets. `data/README.md` gives their sources, terms and columns."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from logitbook.arrays import Matrix, Vector
from logitbook.paths import BOOK

DATA = BOOK / "data"

# A table as `fit_table` takes it: an array for each column, by name.
Columns: TypeAlias = dict[str, NDArray[Any]]

PENGUIN_MEASUREMENTS = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")
ANES_FEATURES = ("logpopul", "selfLR", "age", "educ", "income")
# hlthg and hlthf are left out: they are other levels of the answer that is being predicted.
RAND_FEATURES = ("mdvis", "lncoins", "idp", "lpi", "fmde", "physlm", "disea")


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features X (n x features, no column of ones) and labels y, where k means classes[k]."""

    X: Matrix
    y: Vector
    features: tuple[str, ...]
    target: str
    classes: tuple[str, ...]

    def __post_init__(self) -> None:
        # Figures share one copy, so an edit in place would leak from one into another.
        self.X.flags.writeable = self.y.flags.writeable = False

    def __repr__(self) -> str:
        return f"<Dataset: {len(self.y)} rows, {self.target} from {', '.join(self.features)}>"


def orings() -> Dataset:
    """23 shuttle flights: launch temperature in °F, and 1 if any O-ring showed distress."""
    return _load("orings.csv", "distress", ["temperature_f"])


def two_clouds() -> Dataset:
    """100 points in two overlapping clouds, with x2 off centre and more spread out than x1."""
    return read_points(DATA / "two_clouds.tsv")


def breast_cancer() -> Dataset:
    """569 tumours with 30 measurements each; 1 means benign."""
    return _load("breast_cancer.csv", "benign")


def penguins(features: Sequence[str] = PENGUIN_MEASUREMENTS, target: str = "species") -> Dataset:
    """Palmer penguins, without the rows that have a blank in a chosen column."""
    return _load("penguins.csv", target, features)


def anes(features: Sequence[str] = ANES_FEATURES, target: str = "vote") -> Dataset:
    """944 voters of 1996. vote, as expected beforehand, is 1 for Dole; PID has seven classes."""
    return _load("anes96.csv", target, features)


def rand_health() -> Dataset:
    """20,190 rows of the RAND health insurance experiment; 1 means poor self-rated health."""
    return _load("rand_health.csv", "hlthp", RAND_FEATURES)


def whickham() -> Columns:
    """1,314 women by band of age, whether they smoked, and whether they had died 20 years on."""
    return _columns("whickham.csv")


def nhefs() -> Columns:
    """1,629 smokers of 1971: qsmk is 1 if they had quit by 1982, and death if they died by 1992."""
    return _columns("nhefs.csv")


def berkeley() -> Columns:
    """4,526 applicants of 1973, counted by department, sex and whether they were admitted."""
    return _columns("berkeley.csv")


def wheeze() -> Columns:
    """537 children, with a row for each age from 7 to 10. smoke is 1 if their mother smoked."""
    patterns, ages = _columns("wheeze.csv"), range(7, 11)
    kinds = np.repeat(np.arange(len(patterns["children"])), patterns["children"])
    return {
        "child": np.repeat(np.arange(len(kinds)), len(ages)),
        "age": np.tile(ages, len(kinds)),
        "smoke": np.repeat(patterns["smoke"][kinds], len(ages)),
        "wheeze": np.column_stack([patterns[f"at_{age}"][kinds] for age in ages]).ravel(),
    }


def austen() -> Columns:
    """2,000 sentences each from Persuasion and Pride and Prejudice, with their chapters."""
    return _columns("austen.csv")


def nyc_flights() -> Columns:
    """20,000 flights from New York in 2013, in order of time. late is 1 for over 15 minutes."""
    return _columns("nyc_flights.csv")


def read_points(path: str | PathLike[str]) -> Dataset:
    """A file of lines "x1 <tab> x2 <tab> 0 or 1", such as your copy of the classic testSet.txt.

    Spaces, commas or semicolons may stand for the tabs. Empty lines and # comments are skipped.
    """
    try:
        text = Path(path).read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text. Save it as text or CSV, in UTF-8.") from None
    rows = []
    for number, line in enumerate(text.splitlines(), start=1):
        try:
            if cells := _cells(line):
                rows.append(_point(cells))
        except ValueError as error:
            raise ValueError(
                f"Line {number} of {path} must hold two numbers and then 0 or 1, but {error}"
            ) from None
    if not rows:
        raise ValueError(f"{path} has no rows.")
    table = np.array(rows)
    return Dataset(table[:, :2].copy(), table[:, 2].copy(), ("x1", "x2"), "label", ("0", "1"))


def _cells(line: str) -> list[str]:
    """The line's values, without quotes. An empty line or a comment has none."""
    # A spreadsheet's #N/A or #DIV/0! starts a damaged row, which must not pass for a comment.
    if re.match(r"\s*#(?![A-Z/0]+[!?]|N/A)", line):
        return []
    # Beside semicolons or tabs, a comma is part of a number.
    separator = ";" if ";" in line else "," if "," in line and "\t" not in line else None
    cells = [cell.strip().strip('"') for cell in line.split(separator)]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _point(cells: list[str]) -> list[float]:
    """x1, x2 and the label. An error here ends the sentence that read_points begins."""
    point = []
    for cell in cells:
        try:
            point.append(float(cell.replace("\N{MINUS SIGN}", "-")))
        except ValueError:
            raise ValueError(
                f"{cell[:30]!r} is not a number. Write numbers like -1234.5, with a decimal point, "
                'and put "# " before a title or header.'
            ) from None
        if not np.isfinite(point[-1]):
            raise ValueError(f"{cell!r} is not a finite number. Correct it, or delete the line.")
    if len(point) != 3:
        raise ValueError(f"the number of values in it is {len(point)}.")
    if point[2] not in (0, 1):
        raise ValueError(f"its label is {cells[2]}. Recode the two classes as 0 and 1.")
    return point


def _rows(file: str) -> list[list[str]]:
    with (DATA / file).open(newline="", encoding="utf-8") as lines:
        return list(csv.reader(lines))


def _columns(file: str) -> Columns:
    columns: Columns = {}
    for name, *cells in zip(*_rows(file), strict=True):
        text = "".join(cells)
        kind = int if text.isdecimal() else float if text.replace(".", "").isdecimal() else str
        columns[name] = np.array(list(map(kind, cells)))
    return columns


def _load(file: str, target: str, features: Sequence[str] | None = None) -> Dataset:
    header, *rows = _rows(file)
    if features is None:
        features = [name for name in header if name != target]
    names = (features,) if isinstance(features, str) else tuple(features)
    for name in (*names, target):
        if name not in header:
            raise ValueError(f"{file} has no column {name!r}. It has {', '.join(header)}.")
    if target in names:
        raise ValueError(f"{target} is the target, so it cannot also be a feature.")

    chosen = np.array(rows, dtype=object)[:, [header.index(name) for name in (*names, target)]]
    *columns, labels = chosen[(chosen != "").all(axis=1)].T
    X = np.empty((len(labels), len(names)))
    for j, column in enumerate(columns):
        try:
            X[:, j] = column
        except ValueError:
            raise ValueError(f"{names[j]} holds text: it can be a target, not a feature.") from None
    # Whole numbers sort by value, so that class 10 does not come before class 2.
    classes = sorted(set(labels), key=lambda text: (int(text) if text.isdigit() else 0, text))
    y = np.array(list(map(classes.index, labels)), dtype=float)
    return Dataset(X, y, names, target, tuple(classes))
