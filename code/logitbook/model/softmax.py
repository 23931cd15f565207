"""From a score for each class to a probability for each. The classes lie along the last axis."""

import numpy as np
from numpy.typing import ArrayLike

from logitbook.arrays import Matrix


def softmax(scores: ArrayLike) -> Matrix:
    """exp(z_c) / sum(exp(z)), for a list of scores or each row of a matrix."""
    z = np.asarray(scores, dtype=float)
    # A common shift changes nothing, and after this one nothing can overflow.
    powers = np.exp(z - z.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def log_softmax(scores: ArrayLike) -> Matrix:
    """The logarithm of softmax, with all its digits even where a probability rounds to 0 or 1."""
    z = np.asarray(scores, dtype=float)
    z = z - z.max(axis=-1, keepdims=True)
    # The top score adds exactly 1 to the sum. Keep that 1 apart, or it swallows tiny terms.
    top = z == 0
    rest = (np.exp(z) - top).sum(axis=-1, keepdims=True) + (top.sum(axis=-1, keepdims=True) - 1)
    return z - np.log1p(rest)
