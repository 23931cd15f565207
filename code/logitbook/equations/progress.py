"""How far the equal lines of a derivation get towards its goals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from logitbook.equations.comparing import Comparer
from logitbook.equations.errors import EquationError, TooLargeError
from logitbook.equations.goals import Recogniser
from logitbook.equations.plain import Goal, Setting
from logitbook.equations.plain.lines import read_side
from logitbook.equations.plain.terms import Term


@dataclass(frozen=True)
class Finding:
    """`line` counts from 1, and is 0 if the finding is about no one line."""

    state: Literal["reached", "unfinished", "unequal", "unread"]
    message: str
    line: int = 0


class Progress:
    """Looks for each goal's ending among the `sides` that the reader has typed."""

    def __init__(
        self, sides: Sequence[Term], goals: Sequence[Goal], setting: Setting, comparer: Comparer
    ) -> None:
        self.sides, self.goals, self.setting, self.comparer = sides, goals, setting, comparer
        self.recogniser = Recogniser(comparer.solved, setting)
        self.endings = [self._ending(goal) for goal in goals]
        self.missing = [goal for goal, end in zip(goals, self.endings, strict=True) if not end]

    def finding(self, starts: Sequence[Term], shown: bool) -> Finding:
        """If the endings were `shown`, there must be a step between them and the `starts`."""
        if self.missing:
            so_far = " and one goal is reached" if len(self.missing) < len(self.goals) else ""
            wanted = self.missing[0].missing
            return Finding("unfinished", f"Every line is equal so far{so_far}. {wanted}")
        if shown and (goal := self._without_working([*starts, *filter(None, self.endings)])):
            return Finding(
                "unfinished",
                "Every line is equal, but this exercise asks for the working. Show a step between "
                f"{goal.starts[0]} and your result.",
            )
        return Finding("reached", "Every line is equal, and the goal is reached.")

    def _without_working(self, ends: list[Term]) -> Goal | None:
        """A goal that has no step, which is a side with other names than the starts and endings."""
        known = [(side.shape, self.recogniser.uses(side.latex)) for side in ends]
        forms = [(side.shape, self.recogniser.uses(side.latex)) for side in self.sides]
        words = {word for form in forms if form not in known for word in form[1]}
        for goal in self.goals:
            if not (words if len(self.goals) == 1 else words & set(goal.names.split())):
                return goal
        return None

    def _ending(self, goal: Goal) -> Term | None:
        starts = [read_side(start, self.setting) for start in goal.starts]
        for side in reversed(self.sides):
            try:
                if self.recogniser.is_ending(side.latex, goal) and any(
                    self.comparer.same(start, side) for start in starts
                ):
                    return side
            except TooLargeError:
                raise
            except EquationError:
                continue
        return None
