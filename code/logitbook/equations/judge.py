"""Test one claim on enough samples, and make sure that something was really compared."""

from collections.abc import Callable
from typing import Any, TypeAlias

from mpmath import mp, mpf

from logitbook.equations import derivatives, tree  # noqa: F401 (registers with evaluate)
from logitbook.equations.arithmetic import Sizeless, Value, alike, divide, entries, is_array
from logitbook.equations.claims import ARROWS, Claim
from logitbook.equations.errors import EquationError, NotANumberError
from logitbook.equations.evaluate import assemble, evaluate, everywhere, is_true
from logitbook.equations.kinds import Kind
from logitbook.equations.names import Reader, is_known, rebind
from logitbook.equations.namespace import Definition, Function, Namespace
from logitbook.equations.parser import parse_head
from logitbook.equations.point import Point
from logitbook.equations.relations import holds
from logitbook.equations.rounding import allowance, rounded_numbers
from logitbook.equations.sample import Sample
from logitbook.equations.tokens import scan, spell

FEW, MANY, MOST = 3, 20, 60
_ZEROS = ("0", r"\mathbf0")
# What a test returns at one point. None means that a guard excluded the point.
_BOTH_ZERO, _COMPARED = "both zero", "compared"


Points: TypeAlias = Callable[[int, bool], Point]  # from a seed, and whether to draw round numbers


class FalseError(EquationError):
    """The sides have these values at this point."""

    def __init__(self, left: Value, right: Value, point: Point, what: str = "the sides") -> None:
        super().__init__(f"false {_where(point)}: {what} are {_show(left)} and {_show(right)}")
        self.left, self.right, self.point = left, right, point


def fresh_points(namespace: Namespace) -> Points:
    """A new sample for each use."""
    return lambda seed, coarse: Point(Sample(namespace, seed, coarse))


def check_claim(
    claim: Claim, namespace: Namespace, example: bool, points: Points | None = None
) -> None:
    """Raise unless the claim holds. A worked `example` need not reach every case."""
    if not claim.relation:
        raise EquationError("this states no relation, so nothing is compared")
    guarded, sides = _test_of(claim, namespace)

    def lacking(results: set[object]) -> str:
        if not results:
            return "its condition held on no sample, so nothing was compared"
        if claim.relation in ARROWS and True not in results:
            return "its left side held on no sample, so nothing was compared"
        says_zero = any(spell(side) in _ZEROS for side in claim.chain)
        if results == {_BOTH_ZERO} and not says_zero and not example:
            return "both sides are always zero. If that is meant, end the chain with = 0"
        return ""

    equation = claim.relation in ("=", r"\approx", r"\propto") and not claim.guards
    least = FEW if equation else MOST if claim.relation in ARROWS else MANY
    _run(guarded, points or fresh_points(namespace), least, lacking, [] if example else sides)


def compare_at(claim: Claim, point: Point) -> None:
    """Raise unless the claim holds at this one point."""
    everywhere(point, _test_of(claim, point.sample.namespace)[0])


def _test_of(
    claim: Claim, namespace: Namespace
) -> tuple[Callable[[Point], object], list[tree.Node]]:
    """What tests the claim at a point, and its two sides."""
    left, right = namespace.parse(claim.left), namespace.parse(claim.right)
    guards = [namespace.parse(guard) for guard in claim.guards]
    test = _TESTS.get(claim.relation, _compare)

    def guarded(point: Point) -> object:
        applies = all(is_true(guard, point) for guard in guards)
        return test(left, claim.relation, right, point) if applies else None

    return guarded, [left, right]


def check_definition(claim: Claim, definition: Definition, namespace: Namespace) -> None:
    """Raise unless the definition can be evaluated."""
    if claim.guards:
        raise EquationError("a definition takes no condition: use cases")
    body = namespace.body(definition)

    def trial(point: Point) -> object:
        if not isinstance(definition, Function):
            evaluate(parse_head(claim.left), point)
            return _COMPARED
        for parameter in definition.parameters:
            if isinstance(parameter, tree.Number) or parameter.bold:
                continue
            if not is_known(parameter, point) and not namespace.is_index(parameter.stem):
                point = rebind(parameter, mpf(1) / 3, point)
        assemble(definition.letters, body, point)
        return _COMPARED

    for seed in range(MANY):
        try:
            everywhere(Point(Sample(namespace, seed)), trial)
            return
        except NotANumberError:
            # A function need not be defined wherever its parameter's letter ranges.
            if not isinstance(definition, Function) or seed == MANY - 1:
                raise


def check_tie(latex: str, library: Callable[..., Any], namespace: Namespace) -> None:
    """Raise unless the printed expression has the value that the library computes."""
    printed = namespace.parse(scan(latex))

    def test(point: Point) -> object:
        ours, theirs = evaluate(printed, point), point.sample.adopt(library(Reader(point)))
        _require(holds(ours, "=", theirs, rough=True), ours, theirs, point)
        return _COMPARED

    _run(
        test,
        fresh_points(namespace),
        FEW,
        lambda results: "" if results else "nothing was compared",
        [],
    )


def _run(
    test: Callable[..., Any],
    points: Points,
    least: int,
    lacking: Callable[..., Any],
    sides: list[tree.Node],
) -> None:
    """Sample until every branch is taken. The cases printed in `sides` must all be."""
    printed = {node for side in sides for node in side.walk() if isinstance(node, tree.Cases)}
    results: set[object] = set()
    branches: dict[tuple[tree.Node, int], set[int]] = {}
    for seed in range(2 * MOST):
        coarse = seed >= MOST
        point = points(seed, coarse)
        try:
            results.update(everywhere(point, test))
        except (NotANumberError, ZeroDivisionError):
            if not coarse:
                raise
        results.discard(None)
        for branch, ways in point.sample.branches.items():
            branches.setdefault(branch, set()).update(ways)
        missed = {node for (node, count), ways in branches.items() if len(ways) < count}
        problem = lacking(results)
        if missed & printed:
            problem = "one of its cases applied on no sample, so it is untested"
        enough = MOST if missed else max(least, MANY if branches else 0)
        if not problem and seed + 1 >= enough:
            return
    raise EquationError(problem)


def _show(value: Value) -> str:
    if isinstance(value, frozenset):
        return str(sorted(map(float, value)))
    numbers = [value.scale] if isinstance(value, Sizeless) else entries(value)
    text = ", ".join(mp.nstr(number, 10) for number in numbers[:6])
    return f"[{text}{', …' * (len(numbers) > 6)}]" if is_array(value) else text


def _where(point: Point) -> str:
    indices = "".join(f", {letter} = {int(value)}" for letter, value in point.indices.items())
    return f"on sample {point.sample.seed}{indices}"


def _require(truth: bool, a: Value, b: Value, point: Point, what: str = "the sides") -> None:
    if not truth:
        raise FalseError(a, b, point, what)


def _compare(left: tree.Node, relation: str, right: tree.Node, point: Point) -> object:
    a, b = evaluate(left, point), evaluate(right, point)
    if point.sample.constant:
        if relation != "=":
            raise EquationError("+ const needs an =")
        return _compare_changes(left, relation, right, point)
    _require(holds(a, relation, b, point.sample.rough), a, b, point)
    zero = relation == "=" and all(abs(entry) < 1e-24 for entry in entries(alike(a, b)[0]))
    return _BOTH_ZERO if zero else _COMPARED


def _compare_changes(left: tree.Node, relation: str, right: tree.Node, point: Point) -> object:
    """Redraw the parameters: both sides must change, by one amount or (for ∝) by one factor."""
    sample, other = point.sample, point
    for symbol in sample.namespace.parameters:
        kind = sample.meanings.get(symbol.literal_key)
        if isinstance(kind, Kind):
            value = sample.draw(symbol.literal_key, kind, Reader(point), again=True)
            other = other.rebind(symbol.literal_key, value)
    (a, b), (a2, b2) = (alike(evaluate(left, p), evaluate(right, p)) for p in (point, other))
    if holds(a, "=", a2, sample.rough) and holds(b, "=", b2, sample.rough):
        raise EquationError("neither side changes with the parameters: name them in the spec")
    changes = (a2 - a, b2 - b) if relation == "=" else (divide(a2, a), divide(b2, b))
    _require(holds(changes[0], "=", changes[1], sample.rough), *changes, point, "the changes")
    return _COMPARED


def _compare_rounded(left: tree.Node, relation: str, right: tree.Node, point: Point) -> object:
    rounded = next((side for side in (right, left) if rounded_numbers(side)), None)
    if rounded is None:
        raise EquationError(r"\approx needs printed digits; any other approximation needs a †")
    a, b = alike(evaluate(left, point), evaluate(right, point))
    gaps = zip(entries(a - b), entries(allowance(rounded, point)), strict=True)
    _require(all(abs(gap) <= room * (1 + 1e-9) + 1e-24 for gap, room in gaps), a, b, point)
    return _COMPARED


def _compare_truths(left: tree.Node, arrow: str, right: tree.Node, point: Point) -> object:
    a, b = is_true(left, point), is_true(right, point)
    if a != b and (a or arrow == r"\iff"):
        raise EquationError(f"false {_where(point)}: the left is {a} and the right is {b}")
    return a


_TESTS = {
    r"\approx": _compare_rounded,
    r"\propto": _compare_changes,
    **dict.fromkeys(ARROWS, _compare_truths),
}
