"""Cut a line into statements, each a chain of sides with relations between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from logitbook.equations.errors import UnreadableError
from logitbook.equations.plain.cursor import Doubts, WholeVectorsError
from logitbook.equations.plain.grammar import Grammar
from logitbook.equations.plain.naming import defined, new_name
from logitbook.equations.plain.prose import JOINS
from logitbook.equations.plain.setting import Name, Setting
from logitbook.equations.plain.terms import Term

RELATIONS = {"=": "=", ":=": "=", "~": r"\approx", ">=": r"\ge", "<=": r"\le", ">": ">", "<": "<"}


@dataclass(frozen=True)
class Statement:
    """`relations` stand between `sides`. One that `continues` begins with a relation.

    If it `defines` a name, its first side is that name. It is claimed only where `guard` holds,
    and is read with `whole` vectors if any of its sides is. One that `explains` another, after
    "where", is no part of the chain.
    """

    sides: tuple[Term, ...]
    relations: tuple[str, ...]
    continues: bool = False
    defines: Name | None = None
    guard: Term | None = None
    whole: bool = False
    explains: bool = False

    @property
    def latex(self) -> str:
        relations = [*self.relations] if self.continues else ["", *self.relations]
        if self.defines:
            relations[1] = ":="
        pairs = zip(relations, self.sides, strict=True)
        guard = rf" \quad\text{{if }} {self.guard.latex}" if self.guard else ""
        return " ".join(f"{sign} {side.latex}" for sign, side in pairs).strip() + guard


def read_statements(
    text: str, setting: Setting, doubts: Doubts | None, whole: bool
) -> list[Statement]:
    """The statements of a line that has only mathematics, and words that join it."""
    if setting.unknown:
        text = _without_stars(text, setting.unknown)
    text, *guard = re.split(r"[,(\s]*\b(?:if|when|for)\b(?=[^()]*=[^()]*\)?\s*$)", text, maxsplit=1)
    clauses = [
        c.lstrip(" ,;").rstrip(" .,;:") for _, c in _cut(text, rf"{JOINS}|=>|[,;](?=[^,;]*=)")
    ]
    clauses = [clause for clause in clauses if clause]
    # In "a = b, where b = c" what comes last is needed first.
    is_explained = _is_explained(text, clauses, setting)
    statements = []
    for place in [*range(1, len(clauses)), 0] if is_explained else range(len(clauses)):
        statement = _statement(clauses[place], setting, doubts or Doubts(), whole)
        statement = replace(statement, explains=is_explained and place > 0)
        if guard:
            reader = Grammar(guard[0].strip(" .)"), setting, Doubts(), whole=False)
            statement = replace(statement, guard=reader.condition())
        setting = setting.including(statement.defines) if statement.defines else setting
        statements.append(statement)
    return statements


def _is_explained(text: str, clauses: list[str], setting: Setting) -> bool:
    """Whether the later clauses say what the names in the first one are."""
    if len(clauses) < 2:
        return False
    if re.search(r"=.*\b(?:where|with)\b", text):
        return True
    return bool(new_name(clauses[1], setting) and not new_name(clauses[0], setting))


def _cut(text: str, separator: str) -> Iterator[tuple[str, str]]:
    """The pieces between separators outside brackets, each with the separator before it."""
    before, start, depth = "", 0, 0
    for match in re.finditer(rf"(?P<cut>{separator})|[][(){{}}]", text):
        if not match["cut"]:
            depth += 1 if match[0] in "([{" else -1
        elif depth <= 0:
            yield before, text[start : match.start()]
            before, start = match[0], match.end()
    yield before, text[start:]


def _without_stars(text: str, unknown: Name) -> str:
    """The unknown's best value has the unknown's own name: w* and w_opt are w."""
    mark = r"\^\{?\*\}?|\*(?=\s*(?:[=)^/+-]|$))|_?(?:star|opt|min|max|best|hat|peak)\b"
    return re.sub(rf"({unknown.words.replace(' ', '|')})(?:{mark})", r"\1", text)


def _statement(text: str, setting: Setting, doubts: Doubts, whole: bool) -> Statement:
    pieces = list(_cut(text, "!=|:=|>=|<=|[=~<>]"))
    if any(side.strip() for _, side in pieces) and not pieces[-1][1].strip():
        pieces.pop()  # the next line carries on
    if any(sign == "!=" for sign, _ in pieces):
        raise UnreadableError("A step says that two things are equal. Put # before a remark.")
    relations = tuple(RELATIONS[sign] for sign, _ in pieces[1:])
    texts = [side.strip() for _, side in pieces]
    if texts[0][:1] in ("+", "*", "/"):
        raise UnreadableError("It carries on from the line above. Keep each step on one line.")
    continues, new = not texts[0], new_name(text, setting)
    follows = continues or len(texts) == 1
    sides, whole = _sides(texts[continues or bool(new) :], setting, doubts, whole and follows)
    if not new:
        return Statement(sides, relations, continues, whole=whole)
    name, head = defined(new, sides[0], setting)
    return Statement((head, *sides), relations, defines=name, whole=whole)


def _sides(
    texts: list[str], setting: Setting, doubts: Doubts, whole: bool
) -> tuple[tuple[Term, ...], bool]:
    """Each side is read a row at a time if it can be, and if that suits the others."""
    by_rows: list[Term | None] = []
    for text in texts:
        try:
            by_rows.append(Grammar(text, setting, doubts, whole=False).side())
        except WholeVectorsError:
            by_rows.append(None)
    whole = whole or None in by_rows
    vector = any(side and side.shape and setting.row not in side.free for side in by_rows)

    def suits(side: Term) -> bool:
        jacobians = vector and r"\partial" in side.latex
        return not (side.completed and setting.row in side.free and (whole or jacobians))

    sides = tuple(
        side if side and suits(side) else Grammar(text, setting, doubts, whole=True).side()
        for text, side in zip(texts, by_rows, strict=True)
    )
    return sides, (whole or vector) and (bool(sides[-1].shape) or not sides[-1].free)
