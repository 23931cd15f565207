"""Tests of the book's displayed equations. A chapter's spec imports its vocabulary from here."""

from logitbook.equations.kinds import (
    Between,
    Binary,
    Classes,
    Design,
    OneHot,
    OneOf,
    Positive,
    PositiveDefinite,
    Probability,
    Real,
    Simplex,
    Subset,
)
from logitbook.equations.spec import Scope, Spec

__all__ = [
    "Between",
    "Binary",
    "Classes",
    "Design",
    "OneHot",
    "OneOf",
    "Positive",
    "PositiveDefinite",
    "Probability",
    "Real",
    "Scope",
    "Simplex",
    "Spec",
    "Subset",
]
