"""Exercises whose answer is a derivation, typed a step to a line."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from textwrap import dedent
from typing import Any

from logitbook.equations.errors import UnreadableError
from logitbook.equations.plain import Goal, Setting
from logitbook.equations.plain.lines import Line, read_lines
from logitbook.exercises.base import Exercise, Running, Verdict, untimed


@dataclass(frozen=True)
class Derivation(Exercise):
    """The reader gets from the start of each of `goals` to its ending, with the `setting`'s names.

    `opening` is the first line, which the box starts with. If the question or the chapter has
    `shown` the ending, a step on the way is required. `solution` is one way to type it.
    """

    _: KW_ONLY
    setting: Setting
    goals: Sequence[Goal]
    opening: str
    solution: str
    shown: bool = False

    def form(self) -> dict[str, Any]:
        return {"kind": "derivation", "starter": self.opening, "names": self.setting.listed()}

    def typeset(self, text: str) -> list[dict[str, str]]:
        try:
            lines = read_lines(text, self.setting)
        except UnreadableError as error:
            return [{"problem": str(error)}]
        return [{"latex": line.latex, "problem": _aside(line)} for line in lines]

    def judge(self, text: str, running: Running = untimed) -> Verdict:
        # mpmath and Lark are slow to load, and no other kind of exercise needs them.
        from logitbook.equations.working import check_working

        if text.strip() in ("", self.opening):
            return Verdict(False, "Not answered yet.")
        finding = check_working(text, self.setting, self.goals, self.shown, self.opening)
        passed = finding.state == "reached"
        message = ("Right. " if passed else "") + finding.message
        undecided = finding.state in ("unfinished", "unread")
        return Verdict(passed, message, line=finding.line, undecided=undecided)

    def _as_typed(self, answer: Any) -> str:
        return dedent(super()._as_typed(answer)).strip("\n")


def _aside(line: Line) -> str:
    """What to say in place of a line that has no mathematics to show."""
    is_remark = line.text.strip() and not line.statements
    return line.problem or ("A remark, which is not checked." if is_remark else "")
