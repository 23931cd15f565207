"""Iteratively reweighted least squares: undamped Newton, as a series of linear regressions."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from logitbook.arrays import Vector
from logitbook.model import LogLoss, sigmoid


def irls(X: ArrayLike, y: ArrayLike, start: Vector) -> Iterator[Vector]:
    """Yield start, then each weighted least-squares fit to the working response."""
    loss, theta = LogLoss(X, y), start
    while True:
        yield theta
        z = loss.scores(theta)
        # A weight that underflowed to zero could not be divided by.
        weights = np.maximum(sigmoid(z) * sigmoid(-z), 1e-300)
        response = z + (loss.y - sigmoid(z)) / weights
        weighted = loss.X.T * weights
        solution = np.linalg.solve(weighted @ loss.X, weighted @ response)
        theta = solution.astype(float)
