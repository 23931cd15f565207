"""L-BFGS: Newton's method with the curvature learned from the last few steps."""

from collections.abc import Iterator, Sequence

from logitbook.arrays import Vector
from logitbook.model import Loss
from logitbook.optimizers.line_search import backtrack
from logitbook.optimizers.sampling import require_counts


def lbfgs(loss: Loss, start: Vector, memory: int = 10) -> Iterator[Vector]:
    """Yield start, then each iterate, with curvature from the last `memory` moves."""
    require_counts(memory=memory)
    theta, gradient = start, loss.gradient(start)
    pairs: list[tuple[Vector, Vector]] = []
    while True:
        yield theta
        direction = -inverse_hessian_times(gradient, pairs)
        move = backtrack(loss, theta, direction, float(gradient @ direction)) * direction
        # With no curvature to go by, stretch the move while the slope stays as steep.
        while not pairs and loss.gradient(theta + 2 * move) @ move < 0.9 * gradient @ move:
            move = 2 * move
        theta = theta + move
        change = (new_gradient := loss.gradient(theta)) - gradient
        gradient = new_gradient
        # Where the loss did not curve upwards, the estimate is no guide: begin it afresh.
        curved = move @ change > 0 and change @ change > 0
        pairs = [*pairs, (move, change)][-memory:] if curved else []


def inverse_hessian_times(vector: Vector, pairs: Sequence[tuple[Vector, Vector]]) -> Vector:
    """inverse(B) @ vector, for the B that these (move, change of gradient) pairs build."""
    shares = []
    for move, change in reversed(pairs):
        shares.append(move @ vector / (move @ change))
        vector = vector - shares[-1] * change
    if pairs:
        # For what no pair explains, assume the curvature that the latest one met.
        move, change = pairs[-1]
        vector = vector * (move @ change) / (change @ change)
    for (move, change), share in zip(pairs, reversed(shares), strict=True):
        vector = vector + (share - change @ vector / (move @ change)) * move
    return vector
