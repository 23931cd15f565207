"""The kinds of free symbol, and how each is drawn at random.

Axes are sizes written in LaTeX, such as "n", "d", "K" or "d-1".
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from mpmath import mpf

from logitbook.equations.arithmetic import Value, each

Shape: TypeAlias = tuple[int, ...]


@dataclass(frozen=True)
class Dice:
    """What a kind draws with."""

    rng: np.random.Generator
    heads: bool  # alternates between samples, so that a scalar soon takes both signs
    scale: float
    coarse: bool  # draw round numbers, which reach cases such as z = 0 and suit a counter-example
    reach: int  # how far round numbers may stray from the plainest one
    read: Callable[..., Any]  # the value of some LaTeX, in floats


class Kind:
    """A free symbol with the given axes."""

    def __init__(self, *axes: str | int) -> None:
        self.axes = tuple(map(str, axes))

    def draw(self, dice: Dice, shape: Shape) -> Value:
        raise NotImplementedError


class Real(Kind):
    """Any real numbers."""

    def draw(self, dice: Dice, shape: Shape) -> Value:
        if dice.coarse:
            return dice.rng.integers(-dice.reach, dice.reach + 1, shape)
        if shape:
            return dice.scale * dice.rng.normal(size=shape)
        return dice.scale * dice.rng.uniform(0.1, 2.5) * (1 if dice.heads else -1)


class Positive(Kind):
    """Numbers above zero."""

    def draw(self, dice: Dice, shape: Shape) -> Value:
        if dice.coarse:
            return dice.rng.integers(1, dice.reach + 2, shape)
        return np.exp(dice.rng.uniform(-1.5, 1, shape))


class Negative(Positive):
    """Numbers below zero."""

    def draw(self, dice: Dice, shape: Shape) -> Value:
        return -super().draw(dice, shape)


class Between(Kind):
    """Numbers strictly between two bounds, which may be LaTeX: Between(0, "1/L")."""

    def __init__(self, low: float | str, high: float | str, *axes: str | int) -> None:
        super().__init__(*axes)
        self.bounds = low, high

    def draw(self, dice: Dice, shape: Shape) -> Value:
        low, high = (dice.read(b) if isinstance(b, str) else b for b in self.bounds)
        if dice.coarse:
            return low + (high - low) * dice.rng.choice([0.5, 0.25, 0.75][: dice.reach + 1], shape)
        if shape:
            return low + (high - low) * dice.rng.uniform(0.02, 0.98, shape)
        return low + (high - low) * (dice.rng.uniform(0.02, 0.48) + dice.heads / 2)


class Probability(Between):
    """Numbers strictly between 0 and 1."""

    def __init__(self, *axes: str | int) -> None:
        super().__init__(0, 1, *axes)


class OneOf(Kind):
    """Numbers from a list. An array holds each of them, if it has room."""

    def __init__(self, options: list[float], *axes: str | int) -> None:
        super().__init__(*axes)
        self.options = options

    def draw(self, dice: Dice, shape: Shape) -> Value:
        if not shape and len(self.options) == 2:
            return self.options[dice.heads]
        values = np.resize(dice.rng.permutation(self.options), int(np.prod(shape)))
        return dice.rng.permutation(values).reshape(shape)


class Binary(OneOf):
    """Zeros and ones."""

    def __init__(self, *axes: str | int) -> None:
        super().__init__([0, 1], *axes)


class Labels(Binary):
    """Zeros and ones that no hyperplane through the rows of X separates, so a best fit exists."""

    def draw(self, dice: Dice, shape: Shape) -> Value:
        X = dice.read("X")
        if np.ndim(X) != 2 or len(X) != shape[0] or len(X) <= X.shape[1]:
            return super().draw(dice, shape)
        # A residual r has X^T r = 0, so X theta cannot have the signs of r in every row.
        noise = dice.rng.normal(size=shape)
        return (noise - X @ np.linalg.lstsq(X, noise)[0] > 0).astype(int)


class Classes(Kind):
    """Class numbers from 1 to K."""

    def draw(self, dice: Dice, shape: Shape) -> Value:
        return dice.rng.integers(1, int(dice.read("K")) + 1, shape)


class OneHot(Kind):
    """A single 1 along the last axis."""

    def draw(self, dice: Dice, shape: Shape) -> Value:
        return np.eye(shape[-1])[dice.rng.integers(shape[-1], size=shape[:-1])]


class Simplex(Kind):
    """Probabilities that add up to 1 along the last axis."""

    def draw(self, dice: Dice, shape: Shape) -> Value:
        weights = each(mpf, dice.rng.uniform(0.1, 1, shape))
        return weights / weights.sum(axis=-1, keepdims=True)


class Design(Kind):
    """Real features, with 1 first along the last axis."""

    def draw(self, dice: Dice, shape: Shape) -> Value:
        features = dice.rng.integers(-1, 3, shape) if dice.coarse else dice.rng.normal(size=shape)
        features[..., 0] = 1
        return features


class PositiveDefinite(Kind):
    """A symmetric matrix with positive eigenvalues: PositiveDefinite("d")."""

    def __init__(self, size: str | int) -> None:
        super().__init__(size, size)

    def draw(self, dice: Dice, shape: Shape) -> Value:
        root = each(mpf, dice.rng.normal(size=(shape[0] + 2, shape[0])))
        return root.T @ root / len(root)


class Subset(Kind):
    """Some of the numbers from 1 to a size, such as the rows of a mini-batch: Subset("n")."""

    def draw(self, dice: Dice, shape: Shape) -> Value:
        members = dice.rng.choice(shape[0], max(1, shape[0] // 2), replace=False)
        return frozenset(mpf(int(member) + 1) for member in members)


class Weights:
    """theta without its intercept. It is a view: to move the weights is to move theta."""
