"""Break a display into claims, each of them one relation between two sides."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from logitbook.equations.errors import UnreadableError
from logitbook.equations.steps import split_steps
from logitbook.equations.tokens import RELATIONS, Token, Tokens, cut, scan, spell

ARROWS = {r"\iff", r"\implies"}
_RELATIONS = RELATIONS | {":=", r"\approx", r"\propto"}
_EQUALITIES = {"=", ":=", r"\approx"}
_IF, _FOR_ALL = r"\text{if}", r"\text{for all}"
_BREAKS = {r"\quad", ",", ";"} | {
    rf"\text{{{word}}}" for word in ("and", "so", "where", "with", "hence", "then")
}
_OPERATORS = {"+", "-", r"\times", r"\cdot", r"\odot"}


@dataclass(frozen=True)
class Row:
    """A row with its continuation rows. `daggers` numbers those of them that show a †."""

    number: int
    tokens: list[Token]
    daggers: tuple[int, ...]


@dataclass(frozen=True)
class Claim:
    """`left relation right`, wherever the guards hold. A lone expression has no relation."""

    row: int
    left: Tokens
    relation: str
    right: Tokens
    guards: tuple[Tokens, ...] = ()
    chain: tuple[Tokens, ...] = ()  # every side of the derivation that this step is in

    def __str__(self) -> str:
        return f"{spell(self.left)} {self.relation} {spell(self.right)}".strip()


@dataclass
class _Chain:
    """Sides joined by relations, with the row of each relation and the arrow that led here."""

    row: int
    arrow: str
    sides: list[Tokens]
    links: list[tuple[str, int]] = field(default_factory=list)

    def tokens(self) -> list[Token]:
        tokens = list(self.sides[0])
        for (relation, _), side in zip(self.links, self.sides[1:], strict=True):
            tokens += [relation, *side]
        return tokens

    def is_equation(self) -> bool:
        return all(relation in _EQUALITIES for relation, _ in self.links)


def read_rows(latex: str) -> list[Row]:
    """The rows of a display, with each continuation joined to the row that it continues."""
    try:
        steps = split_steps(latex)
    except ValueError as error:
        raise UnreadableError(str(error)) from None
    rows: list[Row] = []
    for number, step in enumerate(steps, 1):
        left, right = scan(step.left), scan(step.right)
        shown = spell(scan(step.reason) if r"\begin{aligned}" in latex else right)
        daggers = (number,) if r"\dagger" in shown or "†" in shown else ()
        while not left and right[:1] == [r"\quad"]:
            right.pop(0)
        if rows and not left and _continues(rows[-1].tokens, right):
            last = rows.pop()
            rows.append(Row(last.number, last.tokens + right, last.daggers + daggers))
        else:
            rows.append(Row(number, left + right, daggers))
    return rows


def _continues(before: Tokens, tokens: Tokens) -> bool:
    if not before or not tokens:
        return False
    new_equation = tokens[0] == "-" and len(cut(tokens, _RELATIONS)) > 1
    return before[-1] in _OPERATORS or (tokens[0] in _OPERATORS and not new_equation)


def read_claims(rows: list[Row]) -> list[Claim]:
    """The claims of all the rows that show no †."""
    chains: list[_Chain] = []
    guards: dict[int, list[Tokens]] = {row.number: [] for row in rows}
    for row in rows:
        for word, clause in _clauses(row.tokens):
            if word == _IF or (word == _FOR_ALL and len(cut(clause, RELATIONS)) > 1):
                guards[row.number].append(clause)
            elif word != _FOR_ALL:
                _extend(chains, row.number, word if word in ARROWS else "", clause)
    exempt = {row.number for row in rows if row.daggers}
    claims = [replace(c, guards=tuple(guards[c.row])) for c in _claims(chains)]
    # A row that claims nothing, such as a guard alone, must not pass for checked.
    used = {chain.row for chain in chains} | {row for chain in chains for _, row in chain.links}
    claims += [Claim(row.number, row.tokens, "", []) for row in rows if row.number not in used]
    return [claim for claim in claims if claim.row not in exempt]


def _clauses(tokens: Tokens) -> Iterator[tuple[str, list[Token]]]:
    """A row's clauses, each with the word or arrow that introduces it."""
    tokens = list(tokens)
    while tokens and tokens[-1] in (".", ",", ";", r"\quad"):
        tokens.pop()
    word = ""
    for separator, clause in cut(_range_as_guard(tokens), _BREAKS | ARROWS | {_IF, _FOR_ALL}):
        # "if a and b" is two guards, and a space after an arrow does not cancel it.
        if separator not in _BREAKS and separator:
            word = separator
        if clause:
            yield word, clause
            word = word if word in (_IF, _FOR_ALL) else ""


def _range_as_guard(tokens: list[Token]) -> list[Token]:
    """A closing "j = 1, ..., d" becomes "if 1 <= j <= d"."""
    pieces = cut(tokens, _BREAKS | {_IF, _FOR_ALL})
    if len(pieces) < 4 or pieces[-2][1] != [r"\dots"] or pieces[-3][1][1:2] != ["="]:
        return tokens
    (letter, _, *first), last = pieces[-3][1], pieces[-1][1]
    before = [token for word, piece in pieces[:-3] for token in (word, *piece) if token]
    return [*before, _IF, *first, r"\le", letter, r"\le", *last]


def _extend(chains: list[_Chain], row: int, arrow: str, clause: Tokens) -> None:
    (_, first), *rest = cut(clause, _RELATIONS)
    if first or arrow or not chains:
        chains.append(_Chain(row, arrow, [first]))
    for relation, side in rest:
        chains[-1].links.append((relation, row))
        chains[-1].sides.append(side)


def _claims(chains: list[_Chain]) -> Iterator[Claim]:
    conditional = set()
    for k, (left, right) in enumerate(pairwise(chains)):
        # Equations joined by an arrow must each hold outright; inequalities are conditions.
        equations = left.is_equation() and (right.is_equation() or right.arrow == r"\implies")
        if right.arrow and not equations:
            conditional |= {k, k + 1}
            yield Claim(right.row, left.tokens(), right.arrow, right.tokens())
    for k, chain in enumerate(chains):
        if not chain.links:
            yield Claim(chain.row, chain.sides[0], "", [])
        elif k not in conditional:
            for (relation, row), (a, b) in zip(chain.links, pairwise(chain.sides), strict=True):
                yield Claim(row, a, relation, b, chain=tuple(chain.sides))
