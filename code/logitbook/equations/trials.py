"""The samples on which a reader's steps are tried, and small examples of where one fails."""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np
from mpmath import mp

from logitbook.equations import kinds, tree
from logitbook.equations.arithmetic import Value, entries, is_array
from logitbook.equations.claims import Claim
from logitbook.equations.errors import EquationError, NotANumberError, TooLargeError
from logitbook.equations.evaluate import evaluate, everywhere
from logitbook.equations.judge import FalseError, check_claim, compare_at
from logitbook.equations.namespace import Namespace, read_symbol
from logitbook.equations.plain import Setting
from logitbook.equations.point import Point
from logitbook.equations.sample import Sample
from logitbook.equations.spec import INDICES, THETA, Scope
from logitbook.equations.tokens import scan

# Smaller than the book's own, since a reader waits. The last is also that of the examples.
SIZES = [(4, 2, 5), (5, 3, 4), (3, 2, 4)]
EXAMPLES = 12  # round samples to try
MOST_NUMBERS = 150_000  # computed in one check

_RANGES = {"n": INDICES["i"], "d": INDICES["j"], "K": INDICES["c"]}


class Budget:
    """Ends a check that has computed too much."""

    def __init__(self) -> None:
        self.left = MOST_NUMBERS

    def spend(self, count: int) -> None:
        self.left -= count
        if self.left < 0:
            raise TooLargeError("it takes too much work")


class Trials:
    """A setting's names, on shared samples. If `solved`, the unknown has its value."""

    def __init__(self, setting: Setting, budget: Budget, solved: bool = False) -> None:
        self.setting, self.budget = setting, budget
        self.unknown = unknown = setting.unknown if solved else None
        symbols: dict[str, object] = {"d": setting.columns} if setting.columns else {}
        for name in setting.names:
            if name.drawn:
                symbols[name.whole] = getattr(kinds, name.drawn)(*name.axes)
        scope = Scope(
            symbols=symbols,
            definitions=[name.definition for name in setting.names if name.definition]
            + ([f"{unknown.latex} := {setting.solution}"] if unknown else []),
            indices={letter: _RANGES[size] for letter, size in setting.indices.items()},
            parameters=[THETA],
        )
        self.namespace = Namespace(scope)
        self.point = cache(self._point)

    def _point(self, seed: int, coarse: bool) -> Point:
        sizes = SIZES[-1] if coarse else SIZES[min(seed, len(SIZES) - 1)]
        return Point(Sample(self.namespace, seed, coarse, sizes, self.budget.spend))

    def parse(self, latex: str) -> tree.Node:
        return self.namespace.parse(scan(latex))

    def check(self, left: str, relation: str, right: str, guard: str = "") -> None:
        """Raise unless the relation holds."""
        check_claim(_claim(left, relation, right, guard), self.namespace, True, self.point)

    def equal(self, left: str, right: str) -> bool:
        try:
            self.check(left, "=", right)
        except TooLargeError:
            raise
        except (EquationError, ZeroDivisionError):
            return False
        return True

    def numbers(self, node: tree.Node) -> list[Value]:
        """Every entry of the node's value, at every value of its free indices, on one sample."""
        values = everywhere(self.point(1, False), lambda point: evaluate(node, point))
        return [entry for value in values for entry in entries(value)]

    def simplest(
        self, found: FalseError, left: str, relation: str, right: str, guard: str
    ) -> FalseError:
        """The same failure on round numbers if there is one, on a sample that holds no others."""
        claim = _claim(left, relation, right, guard)
        tries = [(seed, True) for seed in range(EXAMPLES)] + [(found.point.sample.seed, False)]
        for seed, coarse in tries:
            try:
                compare_at(claim, self._point(seed, coarse))
            except FalseError as error:
                if shown(error.left) != shown(error.right):
                    return error
            except (NotANumberError, ZeroDivisionError):
                continue
        return found

    def inputs(self, point: Point, latex: str) -> str:
        """What was drawn there, as in "z = 0", and the rows' values that this LaTeX names."""
        parts = [*self._drawn(point), *self._derived(point, latex)]
        parts += [f"{k} = {int(v)}" for k, v in point.indices.items()]
        return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))

    def _derived(self, point: Point, latex: str) -> Iterator[str]:
        if self.unknown:
            best = shown(evaluate(self.parse(self.unknown.whole), point))
            yield f"the right answer {self.unknown.word} = {best}"
        for name in self.setting.names:
            is_named = re.search(rf"(?<![a-z]){re.escape(name.latex)}_", latex)
            if name.definition and name.axes == "n" and is_named:
                yield f"{name.word} = {shown(evaluate(self.parse(name.whole), point))}"

    def _drawn(self, point: Point) -> Iterator[str]:
        for name in self.setting.names:
            key = read_symbol(name.whole).literal_key if name.drawn else None
            if key in point.sample.free:
                yield f"{name.word} = {shown(point.sample.free[key])}"


def _claim(left: str, relation: str, right: str, guard: str) -> Claim:
    return Claim(0, scan(left), relation, scan(right), (scan(guard),) if guard else ())


def shown(value: Value) -> str:
    """A number, a vector or a matrix, to four digits."""
    if is_array(value):
        inside = ", ".join(map(shown, value))
        return f"({inside})" if np.ndim(value) == 1 else f"[{inside}]"
    rounded = mp.chop(getattr(value, "scale", value), 1e-20)
    return mp.nstr(rounded, 4).removesuffix(".0").replace("-", "−")
