"""Split a displayed derivation into its steps.

The page is laid out from these steps and the equation tests check the same ones.
"""

import re
from dataclasses import dataclass

_ALIGNED = re.compile(r"\s*\\begin\{aligned\}(.*)\\end\{aligned\}\s*", re.DOTALL)
_TOKEN = re.compile(r"\\begin\{\w+\}|\\end\{\w+\}|\\\\(?:\[[\d.]+\w\w\])?|\\qquad|\\.|&&|[&{}]")


@dataclass(frozen=True)
class Step:
    """One row, `left & right && reason`. A display that is not `aligned` is all `right`."""

    left: str
    right: str
    reason: str


def _split(latex: str, separator: str) -> list[str]:
    """The pieces between those separators that stand outside braces and environments."""
    pieces, start, depth = [], 0, 0
    for match in _TOKEN.finditer(latex):
        token = match.group()
        depth += token.startswith(("{", "\\begin")) - token.startswith(("}", "\\end"))
        if depth == 0 and token.partition("[")[0] == separator:
            pieces.append(latex[start : match.start()].strip())
            start = match.end()
    return [*pieces, latex[start:].strip()]


def split_steps(latex: str) -> list[Step]:
    """The rows of an `aligned` display, or the display itself as one step."""
    aligned = _ALIGNED.fullmatch(latex)
    if not aligned:
        return [Step("", latex.strip(), "")]
    steps = []
    for row in filter(None, _split(aligned.group(1), "\\\\")):
        relation, *reasons = _split(row, "&&")
        sides = _split(relation, "&")
        if len(sides) != 2 or len(reasons) > 1:
            raise ValueError(f"Write each row as 'left & right && reason', not as: {row}")
        steps.append(Step(sides[0], sides[1], "".join(reasons)))
    return steps


def split_relations(latex: str) -> list[str]:
    """The relations that stand side by side in a one-line display."""
    return _split(latex, "\\qquad")
