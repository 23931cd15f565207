"""Put errors and values into words that do not depend on the machine."""

import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np

from logitbook.exercises.running import NoResultError, Outcome, Stop, out_of_memory

_MOST = 40  # items of a list or an array


def describe_error(error: BaseException, names: dict[str, Any]) -> str:
    """An error, and the line that raised it in the code whose global variables are `names`."""
    return describe(error, last_line(error, lambda frame: frame.f_globals is names))


def last_line(error: BaseException, is_theirs: Callable[[FrameType], bool]) -> int:
    """The line of the reader's code that is nearest to the error, or 0 if there is none."""
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if is_theirs(frame)]
    if lines:
        return lines[-1]
    return error.lineno or 0 if isinstance(error, SyntaxError) else 0


def describe(error: BaseException, line: int) -> str:
    """An error on that line."""
    if isinstance(error, Stop):
        return str(error)
    if isinstance(error, SyntaxError):
        place = f"Line {line}" if line else "This"
        return f"{place} is not valid Python: {error.msg}" + ("" if error.msg[-1] in ".?" else ".")
    if out_of_memory(error):
        return "Stopped: your code asked for more memory than there is."
    raised = f"Your code raised {type(error).__name__}" + (f" on line {line}" if line else "")
    if isinstance(error, ModuleNotFoundError):
        # Pyodide's own message gives advice on installing, which a reader cannot follow.
        return (
            f"{raised}: there is no {error.name} here. The site has NumPy and most of the "
            "standard library, but no SciPy, pandas, matplotlib or scikit-learn."
        ) + (" Draw with Panel: see “Working in the page”." if error.name == "matplotlib" else "")
    if isinstance(error, ValueError) and "read-only" in str(error):
        return f"{raised}: that array is read-only. Change a copy of it, from its .copy()."
    if isinstance(error, OverflowError | RecursionError | ZeroDivisionError):
        return f"{raised}."  # Their names say it all, and each Python words the rest differently.
    return f"{raised}: {str(error)[:600]}"


def describe_outcome(outcome: Outcome, names: dict[str, Any]) -> str:
    """What a function gave, or what it raised instead."""
    if isinstance(outcome.error, NoResultError):
        return "Got nothing."
    if outcome.error:
        return describe_error(outcome.error, names)
    return f"Got {shown(outcome.value)}" + (", after an overflow" if outcome.overflowed else "")


def shown(value: Any, depth: int = 3) -> str:
    """A value, short enough to read."""
    if isinstance(value, tuple | list):
        most = _MOST if len(value) <= _MOST else 3
        items = [shown(item, depth - 1) for item in value[:most]] if depth else []
        text = ", ".join(items if len(items) == len(value) else [*items, "..."])
        return f"({text})" if isinstance(value, tuple) else f"[{text}]"
    if isinstance(value, np.ndarray | np.generic | float):
        # The last bits of a result differ from one machine to the next.
        digits: Any = {"float_kind": lambda number: f"{round(float(number), 12):z.7g}"}
        text = np.array2string(np.asarray(value), separator=", ", threshold=_MOST, formatter=digits)
        return " ".join(text.split())
    return getattr(value, "__name__", None) or repr(value)[:300]
