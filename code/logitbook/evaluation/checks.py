"""What a metric requires of its arguments, kept apart so that the metrics read as formulas."""

import numpy as np
from numpy.typing import ArrayLike

from logitbook.arrays import Vector, as_numbers, as_vector
from logitbook.frames import refuse_misaligned
from logitbook.model.checks import checked_weights


class UndefinedMetricError(ValueError):
    """The metric would divide by a count of zero, so it has no value on these rows."""


def checked_flags(values: ArrayLike, name: str) -> Vector:
    """A flat vector of zeros and ones, with at least one row."""
    advice = f"Pass {name} == positive, where positive is the label that counts as 1."
    if name == "predicted":
        advice += " For probabilities, pass p >= threshold."
    try:
        flags = as_numbers(values, name)
    except ValueError as error:
        if "real numbers" not in str(error):
            raise
        raise ValueError(f"{name} must be a flat list of 0 and 1. {advice}") from None
    if not flags.size:
        raise ValueError(f"{name} has no rows.")
    if (others := flags[(flags != 0) & (flags != 1)]).size:
        raise ValueError(f"{name} must hold only 0 and 1, but it holds {others[0]:g}. {advice}")
    return as_vector(flags, flags.size, name, one_per="row")


def checked_counts(sample_weight: ArrayLike | None, rows: int) -> Vector:
    """How many times each row counts: once, unless there are weights."""
    return np.ones(rows) if sample_weight is None else checked_weights(sample_weight, rows)


def checked_rows(
    y: ArrayLike, values: ArrayLike, name: str, sample_weight: ArrayLike | None
) -> tuple[Vector, Vector, Vector]:
    """The label, value and count of each row whose count is above zero."""
    refuse_misaligned(y=y, **{name: values}, sample_weight=sample_weight)
    labels, numbers = checked_flags(y, "y"), as_numbers(values, name)
    if numbers.shape == (len(labels), 2):
        raise ValueError(
            f"{name} has two columns. Pass the positive class's: model.probability(X)."
        )
    numbers = as_vector(numbers, len(labels), name, one_per="label")
    counts = checked_counts(sample_weight, len(labels))
    kept = counts > 0
    return labels[kept], numbers[kept], counts[kept]


def checked_number(value: ArrayLike, name: str) -> float:
    """One finite number."""
    number = as_numbers(value, name)
    if number.ndim:
        raise ValueError(f"{name} must be one number, but its shape is {number.shape}.")
    return float(number)


def checked_costs(false_positive: float, false_negative: float) -> tuple[float, float]:
    """The costs of the two mistakes: neither negative, and not both zero."""
    costs = (
        checked_number(false_positive, "false_positive"),
        checked_number(false_negative, "false_negative"),
    )
    if min(costs) < 0 or max(costs) == 0:
        raise ValueError(
            f"Costs must be 0 or more, and not both 0, but they are {costs[0]:g} and {costs[1]:g}."
        )
    return costs


def require(count: float, metric: str, lack: str) -> float:
    """The count that a metric divides by, unless it is zero."""
    if count == 0:
        raise UndefinedMetricError(f"{metric} is undefined, because {lack}.")
    return count
