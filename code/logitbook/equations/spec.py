"""What a chapter tells the checker. docs/equations.md describes every field."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from logitbook.equations import kinds

THETA = r"\boldsymbol{\theta}"
INDICES = {"i": ("1", "n"), "j": ("0", "d-1"), "k": ("0", "d-1"), "c": ("1", "K")}
SYMBOLS = {
    "X": kinds.Design("n", "d"),
    r"\mathbf{x}": kinds.Design("d"),
    r"\mathbf{y}": kinds.Labels("n"),
    THETA: kinds.Real("d"),
    THETA + "^{(t)}": THETA,
    r"\mathbf{w}": kinds.Weights(),
    r"\mathbf{v}": kinds.Real("d"),
    r"\Theta": kinds.Real("K", "d"),
    "Y": kinds.OneHot("n", "K"),
    "x": kinds.Real(),
    "y": kinds.Binary(),
    "z": kinds.Real(),
    "p": kinds.Probability(),
    r"\lambda": kinds.Positive(),
    r"\alpha": kinds.Positive(),
}


@dataclass(frozen=True, kw_only=True)
class Scope:
    """The setting of some displays. What they define is forgotten outside them."""

    symbols: Mapping[str, object] = field(default_factory=dict)
    definitions: Sequence[str] = ()
    functions: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    indices: Mapping[str, tuple[int | str, int | str]] = field(default_factory=dict)
    parameters: Sequence[str] = ()
    random: tuple[Sequence[str], Callable[..., Any]] | None = None
    ties: Mapping[str, Callable[..., Any]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Spec(Scope):
    """The setting of a whole chapter."""

    daggers: Sequence[str] = ()
    scopes: Mapping[str | tuple[str, ...], Scope] = field(default_factory=dict)
    planted: Sequence[tuple[str, str]] = ()


DEFAULTS = Scope(symbols=SYMBOLS, indices=INDICES, parameters=(THETA, r"\Theta"))
