"""Read a name with its subscripts: `x_ij`, `xij`, `X[i, j]` and `x_j^(i)` are one entry."""

from logitbook.equations.errors import UnreadableError
from logitbook.equations.plain import terms
from logitbook.equations.plain.cursor import CLOSERS, Cursor
from logitbook.equations.plain.setting import Name
from logitbook.equations.plain.terms import Grip, Term

_COUNTED = {"n": "rows", "d": "columns", "K": "classes"}


def index(cursor: Cursor) -> str:
    """An index letter, with its prime if it has one."""
    letter = cursor.take().text
    return letter + "'" if cursor.next.tight and cursor.accept("'") else letter


def subscripts(cursor: Cursor, most: int) -> list[str]:
    """Up to so many indices or digits, after an underscore, in brackets, or run on."""
    found: list[str] = []
    while len(found) < most:
        start = cursor.place
        closer = _opened(cursor)
        square = bool(closer)
        marked = square or cursor.accept("_") or (bool(found) and _comma(cursor))
        read = _run(cursor, most - len(found), square) if marked or cursor.next.tight else []
        if not read or (square and not cursor.accept(closer)):
            cursor.place = start
            break
        found += read
    return found


def _opened(cursor: Cursor) -> str:
    """Pass a bracket that may open subscripts, and give the one that would close it."""
    is_index = cursor.ahead(1).kind == "index" or cursor.ahead(1).text == ":"
    if cursor.next.tight and (cursor.sees("[") or (cursor.sees("(") and is_index)):
        return CLOSERS[cursor.take().text]
    return ""


def _comma(cursor: Cursor) -> bool:
    return cursor.ahead(1).kind == "index" and cursor.ahead(1).tight and cursor.accept(",")


def _run(cursor: Cursor, most: int, square: bool) -> list[str]:
    found: list[str] = []
    while len(found) < most and (not found or cursor.next.tight or square):
        if cursor.next.kind == "index":
            found.append(index(cursor))
        elif cursor.next.text.isdigit() and len(cursor.next.text) <= most - len(found):
            found += cursor.take().text
        elif square and cursor.accept(":"):
            found.append(":")
        else:
            break
        if square:
            cursor.accept(",")
    return found


def symbol(cursor: Cursor, name: Name) -> Term:
    """The name, with whatever subscripts follow."""
    setting = cursor.setting
    found = subscripts(cursor, len(name.axes))
    is_primed_row = len(name.axes) == 2 and found == [f"{setting.row}'"]
    if is_primed_row and not cursor.unusual("Write a row's transpose as x_i^T."):
        found, cursor.place = [setting.row], cursor.place - 1  # the prime is a transpose
    if name.axes and cursor.accept("^", "(", setting.row, ")"):
        found.insert(0, setting.row)
    while found[-1:] == [":"]:
        found.pop()
    if cursor.sees("_") and not name.axes:
        raise UnreadableError(f"{name.word} is one number, and takes no subscript.")
    if name.axes == "nd" and found and (found[0] == ":" or _size(cursor, found[0]) == "d"):
        if len(found) == 1 or found[0] == ":":
            return _column(cursor, name, found[-1])
        raise UnreadableError("The row comes first, as in x_ij. For the transpose, write X^T.")
    completed = not (found or cursor.whole) and _has_rows(cursor, name)
    if not found and len(name.axes) == 2 and not completed:
        cursor.needs_whole_vectors()
    return subscripted(cursor, name, [setting.row] if completed else found, completed)


def _has_rows(cursor: Cursor, name: Name) -> bool:
    """Whether the name, as it was typed, may mean one row's value. A small x may, but not X."""
    typed = cursor.tokens[cursor.place - 1].text
    rows = cursor.setting.indices.get(cursor.setting.row)
    return name.axes[:1] == rows and (len(name.axes) == 1 or typed == "x")


def _size(cursor: Cursor, subscript: str) -> str:
    return cursor.setting.indices.get(subscript.rstrip("'"), "")


def _column(cursor: Cursor, name: Name, letter: str) -> Term:
    if not cursor.whole:
        return subscripted(cursor, name, [cursor.setting.row, letter], completed=True)
    latex = rf"{name.latex}\,\mathbf{{e}}_{{{letter}}}"
    return terms.joined(latex, "n", Grip.PRODUCT, terms.indices([letter]))


def require_axes(cursor: Cursor, what: str, axes: str, found: list[str]) -> None:
    """Raise unless each index runs over the axis that it stands on."""
    for axis, subscript in zip(axes, found, strict=False):
        if not subscript.isdigit() and _size(cursor, subscript) != axis:
            fitting = [letter for letter, size in cursor.setting.indices.items() if size == axis]
            raise UnreadableError(
                f"There {what} needs an index for the {_COUNTED.get(axis, 'rows')}, and "
                f"{subscript} is not one. Use {' or '.join(fitting) or 'a number'}."
            )


def subscripted(cursor: Cursor, name: Name, found: list[str], completed: bool = False) -> Term:
    """The name at these subscripts."""
    require_axes(cursor, name.word, name.axes, found)
    if not found:
        return Term(name.whole, name.axes)
    if name.latex == "X":
        letter = "x" if len(found) == 2 else r"\mathbf{x}"
    elif len(found) == len(name.axes):
        letter = name.latex
    else:
        raise UnreadableError(f"{name.word} is a matrix, and takes two subscripts or none.")
    latex = f"{letter}_{{{''.join(found)}}}"
    return Term(latex, name.axes[len(found) :], terms.indices(found).free, completed=completed)
