"""Step schedules: the step size as a function of t, the number of updates made so far."""

from collections.abc import Callable
from typing import TypeAlias

from logitbook.arrays import require_positive
from logitbook.optimizers.sampling import require_counts

Schedule: TypeAlias = Callable[[int], float]


def shrinking(first: float, halved_at: float) -> Schedule:
    """Steps that fall like 1/t: to a half after `halved_at` updates, a third after twice that."""
    require_positive(first=first, halved_at=halved_at)
    return lambda t: first / (1 + t / halved_at)


def classic_schedule(rows: int) -> Schedule:
    """Harrington's steps for one row at a time. They jump back up at each new epoch."""
    require_counts(rows=rows)

    def step(t: int) -> float:
        epoch, position = divmod(t, rows)
        return 4 / (1 + epoch + position) + 0.0001

    return step


def as_schedule(step: float | Schedule) -> Schedule:
    """A schedule as it is, or a number as the schedule that never changes."""
    if callable(step):
        return step
    require_positive(step=step)
    return lambda t: step
