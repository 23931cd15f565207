"""From a caller's labels, of any type, to numbered classes."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitbook.arrays import Mask, refuse_masked, refuse_sparse
from logitbook.fitting.errors import OneClassError
from logitbook.frames import column_names

# Beyond this many classes, labels that mostly appear once are taken for names or measurements.
MANY_CLASSES = 20


@dataclass(frozen=True, eq=False)
class Labels:
    """The classes in sorted order, and each row's place among them.

    `positive` and `negative` are None if there are more than two.
    """

    name: str
    classes: NDArray[Any]
    codes: NDArray[np.signedinteger[Any]]
    positive: Any
    negative: Any

    @classmethod
    def of(cls, y: ArrayLike, rows: int, positive: object = None, kept: Mask | None = None) -> Self:
        """Check that y gives each of the rows a class, and number those of the rows kept."""
        values, where = checked_labels(y, rows), ""
        if kept is not None and not kept.all():
            values, where = values[kept], ", in the rows whose sample_weight is above zero"
        classes = _checked_classes(values, where)
        name = (*column_names(y), "y")[0]
        if len(classes) > 2:
            codes = np.searchsorted(classes, values)
            if positive is not None:
                raise ValueError(
                    f"positive chooses between two classes, but y has {_counted(classes)}. "
                    "Leave it out, or pass y == label to fit one class against the rest."
                )
            return cls(name, classes, codes, None, None)
        first, last = classes.tolist()
        if positive is not None and (np.asarray(positive).ndim or positive not in (first, last)):
            raise ValueError(f"positive is {positive!r}, but y holds only {first!r} and {last!r}.")
        chosen, other = (first, last) if positive == first else (last, first)
        return cls(name, classes, (values == classes[1]).view(np.int8), chosen, other)

    @property
    def many(self) -> bool:
        """Whether there are more than two classes."""
        return len(self.classes) > 2

    @property
    def is_positive(self) -> Mask:
        """Which rows have the positive one of two classes."""
        return self.codes == self.classes.tolist().index(self.positive)

    def require_two(self) -> None:
        """Raise if there are more than two classes."""
        if self.many:
            raise ValueError(
                f"y has {_counted(self.classes)}, and this method takes two. "
                "Pass y == label to fit one class against the rest."
            )

    def against(self, code: int) -> Self:
        """The labels True for the class with this number, and False for the rest."""
        name = f"({self.name} is {listed(self.classes[[code]])})"
        codes = (self.codes == code).astype(np.intp)
        return type(self)(name, np.array([False, True]), codes, True, False)


def checked_labels(y: ArrayLike, rows: int | None = None, name: str = "y") -> NDArray[Any]:
    """y as a flat array with no missing label, and with that many rows if a number is given."""
    refuse_sparse(y, name)
    refuse_masked(y, name)
    try:
        values = np.asarray(y)
    except ValueError:
        raise ValueError(f"{name} must be flat, with one label per row of X.") from None
    if values.shape != (rows := values.size if rows is None else rows,):
        raise ValueError(
            f"{name} must have shape ({rows},), one label per row of X, "
            f"but its shape is {values.shape}."
        )
    # NumPy turns a NaN in a list of text into the text "nan", so look at the original.
    _refuse_missing(np.asarray(y, dtype=object) if values.dtype.kind == "U" else values, name)
    return values


def group_codes(groups: ArrayLike, rows: int, name: str) -> NDArray[np.intp]:
    """A number from 0 for each row, shared by the rows that have the same label."""
    values = checked_labels(groups, rows, name)
    return np.searchsorted(sorted_classes(values, name), values)


def sorted_classes(values: NDArray[Any], name: str = "y") -> NDArray[Any]:
    """The different labels, in order."""
    try:
        # Without the counts NumPy imports its masked arrays, which takes longer than a fit.
        return np.unique(values, return_counts=True)[0]
    except TypeError:
        raise ValueError(f"{name} mixes types, such as text and numbers. Use one type.") from None


def plain(value: object) -> str:
    """A label or a threshold as a message shows it: every digit, but 1 for 1.0."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def listed(classes: NDArray[Any], joint: str = "or") -> str:
    """Such as "a, b or c"."""
    *others, last = map(plain, classes.tolist())
    return f"{', '.join(others)} {joint} {last}" if others else last


def _refuse_missing(values: NDArray[Any], name: str) -> None:
    if values.dtype.kind == "f":
        rows = np.flatnonzero(~np.isfinite(values)).tolist()
    elif values.dtype.kind == "O":
        rows = [row for row, label in enumerate(values) if _is_missing(label)]
    else:
        return
    if rows:
        raise ValueError(
            f"{name}[{rows[0]}] is {str(values[rows[0]]).strip() or 'blank'}, which is not a "
            f"{'class' if name == 'y' else 'label'}. "
            "Drop the rows whose label is missing."
        )


def _is_missing(label: object) -> bool:
    if isinstance(label, str):
        return not label.strip()
    try:
        return label is None or bool(label != label)
    except TypeError:  # pandas' NA is neither true nor false.
        return True


def _checked_classes(values: NDArray[Any], where: str) -> NDArray[Any]:
    classes = sorted_classes(values)
    labels = classes.tolist()
    if len(labels) == 1:
        raise OneClassError(
            f"y has only one class, {labels[0]!r}{where}. A fit needs rows of two classes."
        )
    fractions = len(labels) > 2 and any(isinstance(k, float) and k % 1 for k in labels)
    if fractions or len(labels) > max(MANY_CLASSES, len(values) / 2):
        raise ValueError(
            f"y would have {_counted(classes)} in {len(values)} rows, so it looks like a "
            "measurement or an identifier. Group its values into classes, named by text or "
            "whole numbers."
        )
    return classes


def _counted(classes: NDArray[Any]) -> str:
    shown = ", ".join(map(repr, classes[:5].tolist())) + (", ..." if len(classes) > 5 else "")
    return f"{len(classes)} classes ({shown})"
