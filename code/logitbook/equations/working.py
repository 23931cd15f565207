"""Check a reader's derivation: that each step is equal, and that it reaches its goals.

A line that begins with = or has no = carries on from the line above. Any other is a side
calculation, whose own sides are compared.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from mpmath import mp

from logitbook.equations.comparing import Comparer, Fault
from logitbook.equations.errors import EquationError, TooLargeError, UnreadableError
from logitbook.equations.goals import Recogniser
from logitbook.equations.plain import Goal, Setting
from logitbook.equations.plain.cursor import Doubts
from logitbook.equations.plain.lines import Line, Statement, read_line, read_lines, read_side
from logitbook.equations.plain.terms import Term, transpose
from logitbook.equations.slopes import DIGITS

MOST_READINGS = 8  # other readings of a line that are tried


@dataclass(frozen=True)
class Finding:
    """`line` counts from 1, and is 0 if the finding is about no one line."""

    state: Literal["reached", "unfinished", "unequal", "unread"]
    message: str
    line: int = 0


def check_working(
    text: str, setting: Setting, goals: Sequence[Goal], shown: bool, opening: str = ""
) -> Finding:
    """The first fault in the text, or how far it gets.

    A `shown` ending needs a step before it. A chain may begin at a goal's start or the `opening`.
    """
    try:
        lines = read_lines(text, setting)
    except UnreadableError as error:
        return Finding("unread", str(error))
    with mp.workdps(DIGITS):
        working = _Working(lines, setting, goals, opening)
        findings = (working.follow(number, line) for number, line in enumerate(lines, 1))
        try:
            finding = next(filter(None, findings), None)
            if finding and finding.state == "unread" and working.progress(shown).state == "reached":
                return replace(finding, message=f"{finding.message} The lines above it suffice.")
            return finding or working.progress(shown)
        except TooLargeError:
            return Finding("unread", "This takes too much work to check. Leave out some steps.")


class _Working:
    def __init__(
        self, lines: list[Line], setting: Setting, goals: Sequence[Goal], opening: str
    ) -> None:
        self.lines, self.setting, self.goals = lines, setting, goals
        names = [s.defines for line in lines for s in line.statements if s.defines]
        self.comparer = Comparer(setting.including(*names))
        self.starts = [read_side(start, setting) for goal in goals for start in goal.starts]
        self.starts += [transpose(start) for start in self.starts if len(start.shape) == 1]
        self.starts += [side for given in read_line(opening, setting) for side in given.sides]
        self.above: Term | None = None
        self.interrupted: Term | None = None  # the end of the chain before the present one
        self.may_resume = False
        self.strict = False  # whether the chain so far is about a derivative
        self.sides: list[Term] = []
        self.aside: Finding | None = None

    def follow(self, number: int, line: Line) -> Finding | None:
        """What is wrong with the next line, if anything."""
        if line.problem:
            return Finding("unread", f"Line {number} cannot be read. {line.problem}", number)
        if not line.main:
            return None
        above, strict, count = self.above, self.strict, len(self.sides)

        def holds(statements: Sequence[Statement], after: Term | None) -> bool:
            self.above, self.strict = after, strict
            del self.sides[count:]
            return self._first_fault(statements) is None

        fault = self._first_fault(line.statements)
        resumes = fault and self.interrupted and line.main.continues
        if resumes and holds(line.statements, self.interrupted):
            advice = "Begin it with what it equals, or start the side calculation with “note”."
            where = "is not equal to the line above, but to the one before that calculation"
            if not self.may_resume:
                return Finding("unread", f"Line {number} {where}. {advice}", number)
            fault, self.interrupted = None, None
        if fault is None:
            self._note_chain(line.main, line.is_aside, above)
            return None
        if fault.unequal:
            for advice, statements in self._other_readings(line):
                if holds(statements, above):
                    problem = "can be read in two ways, and is equal only in the one not shown"
                    return Finding("unread", f"Line {number} {problem}. {advice}", number)
            if line.hedged:
                why = (
                    "Without its words, it does not always hold. Put # before a remark, and "
                    "write one case as in a = b if y_i = 1."
                )
                fault = replace(fault, unequal=False, why=f"{why} {fault.why}")
        finding = Finding("unequal" if fault.unequal else "unread", fault.about(number), number)
        if fault.unequal and self._opens_aside(number, line):
            if not self.comparer.differentiates(line.main.sides[0]):
                self.aside = self.aside or finding
            self.above, self.strict = line.statements[0].sides[0], False
            return None
        return finding

    def _note_chain(self, first: Statement, is_aside: bool, above: Term | None) -> None:
        """Remember the chain that a side calculation interrupts, which a later = may take up."""
        if first.continues:
            return
        if not first.relations or self._leads_to_a_goal(self.above):
            self.interrupted = None
        elif self.interrupted or self._leads_to_a_goal(above):
            self.may_resume = is_aside and (self.may_resume or not self.interrupted)
            self.interrupted = self.interrupted or above

    def _leads_to_a_goal(self, side: Term | None) -> bool:
        return bool(side and any(self.comparer.same(start, side) for start in self.starts))

    def _opens_aside(self, number: int, line: Line) -> bool:
        """A lone expression may open a side calculation, if the next line begins with =."""
        later = next((other for other in self.lines[number:] if other.main or other.problem), None)
        first, *others = line.statements
        goes_on = later and (later.main.continues if later.main else True)
        return bool(goes_on and not others and not first.relations)

    def _other_readings(self, line: Line) -> Iterator[tuple[str, list[Statement]]]:
        """The line with each kind of doubt reversed, and then with each one alone."""
        kinds = dict.fromkeys(doubt.advice for doubt in line.doubts)
        choices = [frozenset(d for d in line.doubts if d.advice == kind) for kind in kinds]
        choices += [frozenset([doubt]) for doubt in line.doubts]
        for choice in list(dict.fromkeys(choices))[:MOST_READINGS]:
            try:
                statements = read_line(line.text, line.setting, Doubts(choice), line.follows_whole)
            except UnreadableError:
                continue
            if not any(statement.defines for statement in statements):
                yield next(iter(choice)).advice, statements

    def _first_fault(self, statements: Sequence[Statement]) -> Fault | None:
        for statement in statements:
            chain = self.above, self.strict
            if fault := self._fault(statement):
                return fault
            if statement.explains:
                self.above, self.strict = chain
        return None

    def _fault(self, statement: Statement) -> Fault | None:
        sides, relations = list(statement.sides), list(statement.relations)
        if statement.defines:
            sides, relations = sides[1:], relations[1:]
            if fault := self.comparer.undefined(sides[0]):
                return fault
        elif statement.continues or not relations:
            relation = relations.pop(0) if statement.continues else "="
            if fault := self._carry_on(relation, sides[0], statement):
                return fault
        if not statement.continues:
            self.strict = False
        for left, relation, right in zip(sides, relations, sides[1:], strict=False):
            if fault := self._link(left, relation, right, statement):
                return replace(fault, left="the left side", right="the right")
        if not statement.guard:
            self.sides += sides
        # An inequality ends a chain, and 0 is nothing to carry on from.
        self.above = sides[-1] if statement.relations[-1:] in ((), ("=",)) else self.above
        return None

    def _link(self, left: Term, relation: str, right: Term, statement: Statement) -> Fault | None:
        self.strict = self.strict or self.comparer.differentiates(left, right)
        identity = self.strict and "0" not in (left.latex, right.latex)
        self.strict = identity
        return self.comparer.fault(left, relation, right, statement.guard, identity)

    def _carry_on(self, relation: str, side: Term, statement: Statement) -> Fault | None:
        """A step equals the line above. It may also go back to a start."""
        others = [*self.starts, *self.comparer.subjects()]
        candidates = [self.above, *others] if self.above else others
        alike = [c for c in candidates if (c.shape, c.free) == (side.shape, side.free)]
        nearest = self.above if statement.continues and self.above else (alike or candidates)[0]
        if statement.continues:
            fault = self._link(nearest, relation, side, statement)
        else:
            answer = self.comparer.is_unknown(nearest)
            fault = self.comparer.fault(nearest, "=", side, statement.guard, identity=not answer)
        if fault is None:
            return None
        fresh = not (statement.continues and self.above)
        if fresh and any(self.comparer.same(other, side) for other in others):
            return None
        return replace(fault, left="the line above" if nearest is self.above else "the start")

    def progress(self, shown: bool) -> Finding:
        if not any(line.statements for line in self.lines):
            return Finding("unfinished", "Not answered yet.")
        recogniser = Recogniser(self.comparer.solved, self.setting)
        endings = [self._ending(goal, recogniser) for goal in self.goals]
        missing = [goal.missing for goal, end in zip(self.goals, endings, strict=True) if not end]
        if missing and self.aside:
            remark = "If it opens a side calculation, carry on to the goal."
            return replace(self.aside, message=f"{self.aside.message} {remark}")
        if missing:
            so_far = " and one goal is reached" if len(missing) < len(self.goals) else ""
            return Finding("unfinished", f"Every line is equal so far{so_far}. {missing[0]}")
        ends = [*self.starts, *filter(None, endings)]
        if shown and (goal := self._without_working(ends, recogniser)):
            return Finding(
                "unfinished",
                "Every line is equal, but this exercise asks for the working. Show a step between "
                f"{goal.starts[0]} and your result.",
            )
        return Finding("reached", "Every line is equal, and the goal is reached.")

    def _without_working(self, ends: list[Term], recogniser: Recogniser) -> Goal | None:
        """A goal that has no step, which is a side with other names than the starts and endings."""
        known = [(side.shape, recogniser.uses(side.latex)) for side in ends]
        forms = [(side.shape, recogniser.uses(side.latex)) for side in self.sides]
        words = {word for form in forms if form not in known for word in form[1]}
        for goal in self.goals:
            if not (words if len(self.goals) == 1 else words & set(goal.names.split())):
                return goal
        return None

    def _ending(self, goal: Goal, recogniser: Recogniser) -> Term | None:
        starts = [read_side(start, self.setting) for start in goal.starts]
        for side in reversed(self.sides):
            try:
                if recogniser.is_ending(side.latex, goal) and any(
                    self.comparer.same(start, side) for start in starts
                ):
                    return side
            except TooLargeError:
                raise
            except EquationError:
                continue
        return None
