"""Compare two sides that a reader typed, and say in words why they differ."""

import re
from dataclasses import dataclass

from logitbook.equations import tree
from logitbook.equations.arithmetic import describe_shape
from logitbook.equations.errors import EquationError, NotANumberError, ShapeError, TooLargeError
from logitbook.equations.judge import FalseError
from logitbook.equations.namespace import Definition
from logitbook.equations.plain import Setting, terms
from logitbook.equations.plain.lines import read_side
from logitbook.equations.plain.terms import Term
from logitbook.equations.trials import Budget, Trials, shown

_ROUNDED = re.compile(r"-?\d+\.\d\d+")
_NUMBER = re.compile(r"-?[\d.]+")


@dataclass(frozen=True)
class Fault:
    """A step that is `unequal`, or else cannot be judged. `why` may name {left} and {right}."""

    unequal: bool
    why: str
    left: str = "the line above"
    right: str = "yours"

    def about(self, line: int) -> str:
        why = self.why.replace("{left}", self.left).replace("{right}", self.right)
        if not self.unequal:
            return f"Line {line} cannot be checked. {why}"
        if self.right == "yours":
            return f"Line {line} is not equal to {self.left}. {why}"
        return f"Line {line} does not hold. {why}"


class Comparer:
    """An identity holds on the `free` trials. An equation to solve need only hold on `solved`."""

    def __init__(self, setting: Setting) -> None:
        self.setting, budget = setting, Budget()
        self.free = Trials(setting, budget)
        self.solved = Trials(setting, budget, solved=True) if setting.solution else self.free
        self.unknown = read_side(setting.variable, setting) if setting.solution else None

    def subjects(self) -> list[Term]:
        """The function whose minimum is sought, and its slope."""
        functions = [name for name in self.setting.names if name.argument and self.unknown]
        return [read_side(f.word + mark, self.setting) for f in functions for mark in ("", "'")]

    def is_unknown(self, side: Term) -> bool:
        return side == self.unknown

    def differentiates(self, *sides: Term) -> bool:
        return any(re.search(r"'\\left|\\frac\{(?:d|\\partial)", side.latex) for side in sides)

    def same(self, start: Term, side: Term) -> bool:
        trials = self.solved if self.is_unknown(start) else self.free
        return start.shape == side.shape and trials.equal(start.latex, side.latex)

    def undefined(self, side: Term) -> Fault | None:
        """Why a side has no value, if it has none."""
        return self.fault(side, "=", side, None, identity=True)

    def fault(
        self, left: Term, relation: str, right: Term, guard: Term | None, identity: bool
    ) -> Fault | None:
        """What is wrong with `left relation right`, if anything."""
        try:
            if not identity and self.unknown and self.free.equal(left.latex, right.latex):
                return None
            trials = self.free if identity else self.solved
            return self._fault(trials, left, relation, right, guard.latex if guard else "")
        except ShapeError as error:
            return Fault(True, f"The shapes clash: {error}.")
        except (NotANumberError, ZeroDivisionError) as error:
            why = error if isinstance(error, NotANumberError) else "it divides by zero"
            return Fault(False, f"On some inputs it has no value: {why}.")
        except (TooLargeError, RecursionError):
            return Fault(False, "It is too large, or takes too much work. Write it more simply.")
        except EquationError as error:
            return Fault(False, f"The checker stopped there, because {error}.")

    def _fault(self, trials: Trials, a: Term, relation: str, b: Term, guard: str) -> Fault | None:
        if relation not in ("=", r"\approx") and b.latex != "0":
            return Fault(False, "The only inequalities that are checked are those against 0.")
        if unseen := self._unseen_dependence(a) or self._unseen_dependence(b):
            return unseen
        if relation == r"\approx" and not _NUMBER.fullmatch(b.latex):
            return Fault(False, "Only a number can be approximate. Write the step with =.")
        relation = r"\approx" if relation == "=" and _ROUNDED.fullmatch(b.latex) else relation
        if "0" in (a.latex, b.latex) and (a.shape or b.shape):
            a, b = (Term(r"\mathbf{0}") if side.latex == "0" else side for side in (a, b))
        elif a.shape != b.shape:
            return self._clash(trials, a, b)
        try:
            trials.check(a.latex, relation, b.latex, guard)
        except FalseError as error:
            if self._gives_a_value(a, b):
                return Fault(False, "It gives a name a value. Put # before a special case.")
            error = trials.simplest(error, a.latex, relation, b.latex, guard)
            at = (
                f"At {inputs}, "
                if (inputs := trials.inputs(error.point, a.latex + b.latex))
                else "Here "
            )
            values = f"{{right}} is {shown(error.right)}, and {{left}} is {shown(error.left)}."
            return Fault(True, (_left_over(a, b) or self._slip(trials, a, b)) + at + values)
        return None

    def _slip(self, trials: Trials, a: Term, b: Term) -> str:
        """The usual slip that would turn one side into the other, if there is one."""
        slips = {"The sign is flipped. ": terms.negate(a)}
        if not a.shape:
            slips["It is upside down. "] = terms.divide(Term("1"), a)
        if self.setting.find("n"):
            slips["Is a 1/n missing? "] = terms.multiply(Term("n"), a)
        return next((say for say, slip in slips.items() if trials.equal(slip.latex, b.latex)), "")

    def _gives_a_value(self, a: Term, b: Term) -> bool:
        names = [name.latex for name in self.setting.names if name.drawn]
        is_case = _NUMBER.fullmatch(b.latex) or not self.is_unknown(a)
        return bool(is_case and re.sub(r"_\{\w+\}$", "", a.latex) in names)

    def _clash(self, trials: Trials, a: Term, b: Term) -> Fault | None:
        """Sides of different shapes. Evaluating each alone finds any clash inside it first."""
        sizes = [len(trials.numbers(trials.parse(side.latex))) for side in (b, a)]
        flat = terms.ONE in a.shape + b.shape
        if flat and sizes[0] == sizes[1] and trials.equal(a.latex, terms.transpose(b).latex):
            # Books differ on whether a derivative by a vector stands up or lies flat.
            if any(r"\partial \boldsymbol" in side.latex for side in (a, b)):
                return None
            return Fault(
                False,
                f"The numbers agree, but {{right}} is {_described(b, trials)}, and {{left}} is "
                f"{_described(a, trials)}. In this book a gradient is a column. Add a ^T, or "
                "begin a new line with what this one equals.",
            )
        shapes = f"{{right}} is {_described(b, trials)}, and {{left}} is {_described(a, trials)}"
        return Fault(True, f"{_left_over(a, b)}The shapes clash: {shapes}.")

    def _unseen_dependence(self, side: Term) -> Fault | None:
        """In d sigma/du, with u the reader's own name, sigma was never written in terms of u."""
        for node in self.free.parse(side.latex).walk():
            if not isinstance(node, tree.Derivative) or isinstance(node.body, tree.Number):
                continue
            defined = isinstance(self.free.namespace.values.get(node.variables[0].key), Definition)
            if defined and all(abs(slope) < 1e-24 for slope in self.free.numbers(node)):
                return Fault(
                    False,
                    "It differentiates by a name that is not inside what it differentiates. "
                    "Write that out in terms of the name, as in d/du (1/u).",
                )
        return None


def _left_over(a: Term, b: Term) -> str:
    if extra := sorted(b.free - a.free):
        return f"The index {extra[0]} is left over: is a sum missing? "
    return ""


def _described(side: Term, trials: Trials) -> str:
    sizes = trials.point(0, False).sample.sizes
    return describe_shape(tuple(sizes.get(axis, 1) for axis in side.shape))
