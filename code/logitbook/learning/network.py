"""A network with one hidden layer of K sigmoid units.

X is n x d and holds its own column of ones. W is d x K, with a column for each hidden unit.
theta has K + 1 entries: the output's intercept, and its weight for each hidden unit.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from logitbook.arrays import Matrix, Vector, as_vector, checked_count, require_positive
from logitbook.features import with_ones
from logitbook.model import sigmoid
from logitbook.model.checks import checked_data, checked_labels


def forward(X: Matrix, W: Matrix, theta: Vector) -> tuple[Matrix, Vector]:
    """The hidden units' values, n x K, and the n scores."""
    U = sigmoid(X @ W)
    return U, theta[0] + U @ theta[1:]


def backward(X: Matrix, y: Vector, W: Matrix, theta: Vector) -> tuple[Matrix, Vector]:
    """The gradients of the mean log loss, with the shapes of W and of theta."""
    U, z = forward(X, W, theta)
    errors = sigmoid(z) - y
    D = np.outer(errors, theta[1:]) * U * (1 - U)
    return X.T @ D / len(y), with_ones(U).T @ errors / len(y)


def train(
    X: Matrix, y: Vector, W: Matrix, theta: Vector, step: float
) -> Iterator[tuple[Matrix, Vector]]:
    """Yield the start, then W and theta after each step of gradient descent."""
    X, y, theta = _checked(X, y, W, theta, step)
    while True:
        yield W, theta
        W_gradient, theta_gradient = backward(X, y, W, theta)
        W, theta = W - step * W_gradient, theta - step * theta_gradient


def random_start(columns: int, units: int, seed: int) -> tuple[Matrix, Vector]:
    """W and theta, with each entry drawn from the standard normal distribution."""
    rng, units = np.random.default_rng(seed), checked_count(units, "units", least=1)
    return rng.normal(size=(columns, units)), rng.normal(size=units + 1)


def trained(
    X: Matrix, y: Vector, units: int, seed: int, steps: int = 400, step: float = 1.0
) -> tuple[Matrix, Vector]:
    """W and theta after so many steps from a random start. They need not be a minimum."""
    path = train(X, y, *random_start(np.shape(X)[-1], units, seed), step)
    return next(islice(path, checked_count(steps, "steps", least=0), None))


def _checked(
    X: Matrix, y: Vector, W: Matrix, theta: Vector, step: float
) -> tuple[Matrix, Vector, Vector]:
    require_positive(step=step)
    X, y = checked_data(X, y)
    if np.ndim(W) != 2 or len(W) != X.shape[1]:
        raise ValueError(f"W needs a row for each of X's columns, but its shape is {np.shape(W)}.")
    one_per = "hidden unit and one for the intercept"
    return X, checked_labels(y), as_vector(theta, 1 + np.shape(W)[1], "theta", one_per)
