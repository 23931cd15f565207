"""Central differences. At 80 digits they give even a third derivative to about 30."""

from collections.abc import Callable

from mpmath import mpf

from logitbook.equations.arithmetic import Value, alike

DIGITS = 80
_STEP = mpf(2) ** -53


def slope(moved: Callable[[mpf], Value]) -> Value:
    """The derivative at zero of a function of the step."""
    ahead, behind = alike(moved(_STEP), moved(-_STEP))
    return (ahead - behind) / (2 * _STEP)
