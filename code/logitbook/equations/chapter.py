"""Check a chapter's displays against its spec."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from mpmath import mp

from logitbook.equations.claims import Claim, read_claims, read_rows
from logitbook.equations.errors import EquationError, UnreadableError
from logitbook.equations.judge import check_claim, check_definition, check_tie
from logitbook.equations.namespace import Namespace
from logitbook.equations.slopes import DIGITS
from logitbook.equations.spec import DEFAULTS, Scope, Spec

_STRAY = "this is not a $$ block: put $$ ... $$ between blank lines, and use no other form"


@dataclass(frozen=True)
class Display:
    """One displayed equation. Without a label it is named by its place on the page, as #3."""

    label: str
    latex: str
    stray: bool = False  # written so that MyST does not see a $$ block


@dataclass(frozen=True)
class Failure:
    place: str
    error: EquationError
    latex: str = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.error}" + (f"\n    {self.latex}" if self.latex else "")


def failures(displays: list[Display], spec: Spec, start: int = 0) -> Iterator[Failure]:
    """All that is wrong. Displays before `start` only supply their definitions."""
    labels = [display.label for display in displays]
    groups = {(key,) if isinstance(key, str) else key: s for key, s in spec.scopes.items()}
    yield from _label_failures(labels, [label for group in groups for label in group])
    yield from _dagger_failures(displays, spec)
    chapter = Namespace(spec, Namespace(DEFAULTS))
    local: dict[tuple[str, ...], Namespace] = {}
    for number, display in enumerate(displays):
        group = next((group for group in groups if display.label in group), ())
        if group and group not in local:
            local[group] = Namespace(groups[group], chapter)
        namespace, example = local.get(group, chapter), bool(group and groups[group].symbols)
        yield from _display_failures(display, namespace, example, judged=number >= start)
    for group, namespace in local.items():
        yield from _tie_failures(groups[group], namespace)
    yield from _tie_failures(spec, chapter)


def planted_problem(displays: list[Display], spec: Spec, old: str, new: str) -> str:
    """Why a planted error shows nothing, or "" if the checker rejects it as it should."""
    number = next((k for k, display in enumerate(displays) if old in display.latex), None)
    if number is None:
        return f"no display holds '{old}' any more"
    spoiled = list(displays)
    spoiled[number] = replace(displays[number], latex=displays[number].latex.replace(old, new, 1))
    failure = next(failures(spoiled, spec, start=number), None)
    if failure is None:
        return f"({displays[number].label}) still passes with '{new}' in place of '{old}'"
    if isinstance(failure.error, UnreadableError):
        return f"'{new}' is unreadable, and should be false instead: {failure}"
    return ""


def _attempt(place: str, latex: object, action: Callable[[], object]) -> list[Failure]:
    try:
        with mp.workdps(DIGITS):
            action()
    except EquationError as error:
        return [Failure(place, error, str(latex))]
    except ZeroDivisionError:
        return [Failure(place, EquationError("division by zero"), str(latex))]
    except RecursionError:
        return [Failure(place, EquationError("a name is defined by way of itself"), str(latex))]
    except Exception as error:
        error.add_note(f"while checking {place}: {latex}")
        raise
    return []


def _display_failures(
    display: Display, namespace: Namespace, example: bool, judged: bool
) -> Iterator[Failure]:
    try:
        if display.stray:
            raise UnreadableError(_STRAY)
        claims = read_claims(read_rows(display.latex))
    except UnreadableError as error:
        yield Failure(f"({display.label})", error, " ".join(display.latex.split())[:200])
        return
    checks = []

    def prepare(claim: Claim) -> None:
        if claim.relation == ":=":
            definition = namespace.define(claim.left, claim.right)
            checks.append((claim, partial(check_definition, claim, definition, namespace)))
        else:
            checks.append((claim, partial(check_claim, claim, namespace, example)))

    # All of a display's definitions come first, so that "..., where p := ..." works.
    for claim in claims:
        yield from _attempt(f"({display.label}) row {claim.row}", claim, partial(prepare, claim))
    for claim, check in checks if judged else ():
        yield from _attempt(f"({display.label}) row {claim.row}", claim, check)


def _tie_failures(scope: Scope, namespace: Namespace) -> Iterator[Failure]:
    for latex, library in scope.ties.items():
        yield from _attempt("tie", latex, partial(check_tie, latex, library, namespace))


def _label_failures(labels: list[str], scoped: list[str]) -> Iterator[Failure]:
    for names, problem in [(labels, "labels two displays"), (scoped, "is in two scopes")]:
        for label, count in Counter(names).items():
            if count > 1:
                yield Failure(f"({label})", EquationError(f"this {problem}"))
    for label in sorted(set(scoped) - set(labels)):
        yield Failure(f"({label})", EquationError("the spec has a scope for it, but no display"))


def _dagger_failures(displays: list[Display], spec: Spec) -> Iterator[Failure]:
    shown = set()
    for display in displays:
        try:
            rows = read_rows(display.latex)
        except UnreadableError:
            continue  # reported with the display itself
        shown |= {f"{display.label}:{number}" for row in rows for number in row.daggers}
    for pins, problem in [
        (shown - set(spec.daggers), 'shows a †: add "{}" to the spec\'s daggers'),
        (set(spec.daggers) - shown, 'shows no †: remove "{}" from the spec\'s daggers'),
    ]:
        for pin in sorted(pins):
            label, _, row = pin.rpartition(":")
            yield Failure(f"({label}) row {row}", EquationError(problem.format(pin)))
