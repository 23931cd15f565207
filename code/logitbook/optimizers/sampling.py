"""Which rows each step of a stochastic optimizer looks at."""

from __future__ import annotations  # naming np.random would load it

from collections.abc import Iterator
from itertools import count
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from logitbook.arrays import checked_count

Batch: TypeAlias = NDArray[np.int_]


def in_order(rows: int, size: int = 1) -> Iterator[Batch]:
    """Yield row numbers, `size` at a time, going round the table without end."""
    require_counts(rows=rows, size=size)
    size = min(size, rows)
    # A short last batch would give the same few rows extra weight in every epoch: wrap instead.
    for first in count(0, size):
        yield np.arange(first, first + size) % rows


def shuffled(rows: int, rng: np.random.Generator, size: int = 1) -> Iterator[Batch]:
    """Yield row numbers, `size` at a time: each row once an epoch, in a fresh order."""
    require_counts(rows=rows, size=size)
    require_generator(rng)
    while True:
        order = rng.permutation(rows)
        for first in range(0, rows, size):
            yield order[first : first + size]


def require_counts(**counts: int) -> None:
    """Raise unless each of these is a whole number, 1 or more."""
    for name, value in counts.items():
        checked_count(value, name, least=1)


def require_generator(rng: object) -> None:
    """Raise unless this can shuffle. A bare seed cannot."""
    if not hasattr(rng, "permutation"):
        raise TypeError(f"rng must be a generator, such as np.random.default_rng(0), not {rng!r}.")
