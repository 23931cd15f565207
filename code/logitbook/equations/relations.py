"""Decide whether two values stand in a relation, allowing for rounding."""

from mpmath import mpf

from logitbook.equations.arithmetic import Value, alike, eigenvalues, entries, scalar
from logitbook.equations.errors import EquationError

_TESTS = {
    "=": lambda gap, slack: abs(gap) <= slack,
    "<": lambda gap, slack: gap < -slack,
    ">": lambda gap, slack: gap > slack,
    r"\le": lambda gap, slack: gap <= slack,
    r"\ge": lambda gap, slack: gap >= -slack,
}
_MATRIX_ORDERS = {r"\succ": ">", r"\succeq": r"\ge", r"\preceq": r"\le"}


def holds(a: Value, relation: str, b: Value, rough: bool) -> bool:
    """Whether the relation holds in every entry. `rough` values have only double precision."""
    if relation == r"\ne":
        return not holds(a, "=", b, rough)
    if relation == r"\in":
        if not isinstance(b, frozenset):
            raise EquationError(r"\in needs a finite set: write an interval as 0 < p < 1")
        return any(holds(scalar(a), "=", member, rough) for member in b)
    if relation in _MATRIX_ORDERS:
        a, b = alike(a, a * 0 if isinstance(b, mpf) and b == 0 else b)
        gaps, relation = eigenvalues(a - b), _MATRIX_ORDERS[relation]
    else:
        a, b = alike(a, b)
        gaps = entries(a - b)
    size = max(map(abs, entries(a) + entries(b)))
    slack = 1e-8 * size + 1e-9 if rough else 1e-18 * size + 1e-24
    return all(_TESTS[relation](gap, slack) for gap in gaps)
