"""Judging a model that learns from a stream of rows."""

from collections.abc import Iterable, Sequence

from logitbook.arrays import Vector
from logitbook.model import DataLoss
from logitbook.optimizers import Batch


def progressive_loss(
    loss: DataLoss, iterates: Iterable[Vector], batches: Sequence[Batch]
) -> tuple[float, Vector]:
    """The rows' mean loss, each judged before it is learned from, and the last theta."""
    thetas, total = iter(iterates), 0.0
    for rows in batches:
        # An optimizer yields its start first, so this theta has not seen these rows.
        total += len(rows) * loss.batch(rows).value(next(thetas))
    return total / sum(map(len, batches)), next(thetas)
