"""How far to go along a direction."""

from logitbook.arrays import EPSILON, Vector
from logitbook.model import Loss


def backtrack(loss: Loss, theta: Vector, direction: Vector, slope: float) -> float:
    """The first step of 1, 1/2, 1/4, ... that meets the Armijo condition."""
    value = loss.value(theta)
    rounding = 16 * EPSILON * abs(value)  # forgive a rise that is only rounding

    def enough(step: float) -> bool:
        new_value = loss.value(theta + step * direction)
        return new_value <= value + rounding + step * slope / 100

    step = 1.0
    while step > 0 and not enough(step):
        step /= 2
    return step
