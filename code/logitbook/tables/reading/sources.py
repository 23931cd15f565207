"""`read_table`: from a file, its bytes or a data frame to a Table."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from logitbook.frames import is_frame
from logitbook.tables.messages import TableError
from logitbook.tables.reading.cells import OTHER_MARK
from logitbook.tables.reading.delimited import checked_separator
from logitbook.tables.reading.files import File, load, open_rows
from logitbook.tables.reading.frames import read_columns, read_frame
from logitbook.tables.reading.rows import assemble
from logitbook.tables.reading.table import Reading, Table
from logitbook.tables.wording import quoted

Source: TypeAlias = File | Any  # or a data frame


def read_table(
    source: Source, name: str | None = None, *, target: str | int | None = None, **reading: Any
) -> Table:
    """The table in delimited text or an xlsx workbook, by its path or bytes, or in a data frame.

    A dictionary of columns is read as a frame is. `name` is what reports call the table. `target`
    is a column's name, which helps to find the header and the sheet. The other arguments are the
    fields of `Reading`.
    """
    return read(source, name, target, Reading(**reading))


def read(
    source: Source,
    name: str | None,
    target: str | int | None,
    how: Reading,
    preview: Callable[[Table], None] | None = None,
) -> Table:
    """`read_table`, showing the start of a long file to `preview`, which may refuse it early."""
    how = _checked(how)
    if is_frame(source):
        table = read_frame(source, name or "The data frame", how)
    elif isinstance(source, Mapping):
        table = read_columns(source, name or "The table", how)
    else:
        data, name = load(source, name, how.max_bytes)
        target = None if target is None else str(target)
        rows, how, book = open_rows(data, target, how)
        table = assemble(name, rows, target, how, book, preview)
    for option, spelling in table.spelt_cells:
        if not any(table.holders(spelling)):
            raise TableError(
                f"No cell of {spelling.column or table.name} is {quoted(spelling.cell)}, "
                f"so the option {option} would do nothing. Check how the table spells it."
            )
    return table


def _checked(how: Reading) -> Reading:
    if how.decimal not in (None, *OTHER_MARK):
        raise TableError(f'A decimal mark is "." or ",", not {quoted(str(how.decimal))}.')
    sep = None if how.sep is None else checked_separator(how.sep)
    blank, keep = (
        tuple(c) if isinstance(c, list | set | Iterator) else c for c in (how.blank, how.keep)
    )
    return replace(how, sep=sep, skip=tuple(how.skip), blank=blank, keep=keep)
