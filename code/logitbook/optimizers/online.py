"""AdaGrad and FTRL: a step size for each parameter, from the gradients that it has had.

Both leave a parameter as it is while its gradient is zero, which suits sparse rows.
"""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from logitbook.arrays import Vector, require_positive
from logitbook.model import DataLoss, soft_threshold
from logitbook.optimizers.sampling import Batch


def adagrad(
    loss: DataLoss, start: Vector, step: float, batches: Iterable[Batch], beta: float = 0.1
) -> Iterator[Vector]:
    """Yield start, then each step along the gradient over its root sum of squares."""
    require_positive(step=step, beta=beta)
    theta, squares = start, np.zeros(len(start))
    yield theta
    for rows in batches:
        gradient = loss.batch(rows).gradient(theta)
        squares = squares + gradient**2
        theta = theta - step * gradient / (beta + np.sqrt(squares))
        yield theta


def ftrl(
    loss: DataLoss,
    start: Vector,
    step: float,
    batches: Iterable[Batch],
    beta: float = 0.1,
    l1: float = 0.0,
) -> Iterator[Vector]:
    """AdaGrad, with a weight at exactly zero while its total is within l1 of zero."""
    require_positive(step=step, beta=beta)
    thresholds = _thresholds(loss, l1)
    theta, squares = start, np.zeros(len(start))
    stiffness = (beta + np.sqrt(squares)) / step
    total = stiffness * theta + thresholds * np.sign(theta)  # 0, from a start of zeros
    yield theta
    for rows in batches:
        gradient = loss.batch(rows).gradient(theta)
        squares = squares + gradient**2
        before, stiffness = stiffness, (beta + np.sqrt(squares)) / step
        total = total - gradient + (stiffness - before) * theta
        theta = soft_threshold(total, thresholds) / stiffness
        yield theta


def _thresholds(loss: DataLoss, l1: float) -> Vector:
    """l1 for each weight, and 0 for the intercept."""
    if not 0 <= l1 < math.inf:
        raise ValueError(f"l1 must be a finite number, 0 or more, but it is {l1!r}.")
    return np.where(loss.is_intercept, 0.0, l1)
