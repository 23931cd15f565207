"""Cut a reader's line into statements, each a chain of sides with relations between them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from logitbook.equations.errors import UnreadableError
from logitbook.equations.plain.cursor import Doubt, Doubts, WholeVectorsError
from logitbook.equations.plain.grammar import Grammar
from logitbook.equations.plain.prose import JOINS, Sifted, sifted
from logitbook.equations.plain.setting import Name, Setting
from logitbook.equations.plain.spelling import respelled
from logitbook.equations.plain.terms import Term
from logitbook.equations.plain.words import FUNCTIONS, GRADIENTS, REDUCTIONS

MAX_LINES, MAX_LINE = 40, 400  # the second counts characters

RELATIONS = {"=": "=", ":=": "=", "~": r"\approx", ">=": r"\ge", "<=": r"\le", ">": ">", "<": "<"}
_ASIDE = r"(?i)\b(?:and|so|but|now|also|note|that|where|with|let|since|because)\b|\w: "
_LETTER = r"(?P<letter>[a-z]'?)"
_LIMITS = r"=\s*(?P<first>\d)\s*[})]?\s*(?:\^|\.\.+|to|,\s*\.\.+\s*,?|:)\s*"
_RANGES = [
    rf"\s*_?\s*(?P<open>[{{(\[])\s*{_LETTER}\s*{_LIMITS}[{{(]?(?P<last>\w(?:-1)?)[}})\]]?",
    rf"\s*(?:_|over|from)?\s*{_LETTER}\s*{_LIMITS}\{{?(?P<last>\w(?:-1)?)\}}?",
    rf"_{_LETTER}\^\{{?(?P<last>[nNmdK])\}}?",
    rf"\s+over\s+{_LETTER}\b",
]
_NEW_NAME = re.compile(
    r"(?P<word>[a-zA-Z]+(?:_?\d+)?(?:_[a-zA-Z]{3,}|_[A-Z])?)(?:_(?P<letters>[a-z]{1,2}))?(?:\(\w+\))?"
)
_RESERVED = "ndKijkcxI"  # the checker's own sizes, indices, rows and identity matrix
_GREEK = {"alpha", "beta", "gamma", "epsilon", "eta", "lambda", "mu", "phi", "rho", "tau"}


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


@dataclass(frozen=True)
class Line:
    """A line's `statements` or the `problem` with it, and all that a rereading needs."""

    text: str
    setting: Setting
    follows_whole: bool
    statements: Sequence[Statement] = ()
    doubts: Sequence[Doubt] = ()
    problem: str = ""

    @property
    def main(self) -> Statement | None:
        """Its first statement that is part of a chain."""
        return next((s for s in self.statements if not s.explains), None)

    @property
    def hedged(self) -> bool:
        """Whether its equation was taken out of a sentence, or a remark makes it one case."""
        is_case = re.search(r"(?i)#.*\b(?:if|when|case|otherwise)\b", self.text)
        return bool(is_case or _sifted(self.text, self.setting).hedged)

    @property
    def is_aside(self) -> bool:
        """Whether it is a definition, or its words show that it interrupts a chain."""
        if not self.main or self.main.continues:
            return False
        return bool(self.statements[-1].defines or self.hedged or re.search(_ASIDE, self.text))

    @property
    def latex(self) -> str:
        """Exactly what is checked."""
        return r", \quad ".join(statement.latex for statement in self.statements)


def read_lines(text: str, setting: Setting) -> list[Line]:
    """Every line of a derivation. A name that one defines is known to those below it."""
    if text.rstrip().count("\n") >= MAX_LINES:
        raise UnreadableError(f"A derivation can have at most {MAX_LINES} lines.")
    lines, whole = [], False
    for typed in text.rstrip().split("\n"):
        line, doubts = Line(typed, setting, whole), Doubts()
        try:
            statements = read_line(typed, setting, doubts, whole)
        except UnreadableError as error:
            lines.append(replace(line, problem=str(error)))
            continue
        lines.append(replace(line, statements=statements, doubts=list(doubts.met)))
        setting = setting.including(*(s.defines for s in statements if s.defines))
        whole = statements[-1].whole if statements else whole
    return lines


def read_side(text: str, setting: Setting) -> Term:
    """An expression that an exercise itself states."""
    return read_line(text, setting)[0].sides[0]


def read_line(
    text: str, setting: Setting, doubts: Doubts | None = None, whole: bool = False
) -> list[Statement]:
    """The line's statements, of which a remark has none. `whole` is that of the line above."""
    return _statements(_sifted(text, setting).mathematics, setting, doubts, whole)


def _sifted(text: str, setting: Setting) -> Sifted:
    if len(text) > MAX_LINE:
        raise UnreadableError(f"A line can have at most {MAX_LINE} characters.")
    text = _without_limits(respelled(text.partition("#")[0]), setting)
    if variable := setting.find(setting.variable):
        # The variable's own derivative is of no use, so with a prime it is a new value.
        words = variable.words.replace(" ", "|")
        text = re.sub(rf"\b({words})'(?=\s*(?:[=+-]|$))", r"\1_new", text)
    if not setting.find("t"):
        text = re.sub(r"\bt\((?!\w+\)\s*=)", "transpose(", text)  # as in R
        text = re.sub(r"\^t\b", "^T", text)
    return sifted(text, setting)


def _statements(text: str, setting: Setting, doubts: Doubts | None, whole: bool) -> list[Statement]:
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
    return bool(_new_name(clauses[1], setting) and not _new_name(clauses[0], setting))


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


def _without_limits(text: str, setting: Setting) -> str:
    """A sum over the whole of its index's range, as sum_i. Other limits stay, to be refused."""

    def shortened(match: re.Match[str]) -> str:
        size = setting.indices.get(match["letter"].rstrip("'"), "?")
        last = match.groupdict().get("last") or size
        named = setting.find(last[0])
        first, last = match.groupdict().get("first"), (named.latex if named else last[0]) + last[1:]
        whole = (first, last) in [(None, size), ("1", size), ("0", f"{size}-1"), ("0", "d")]
        return f"{match['word']}_{match['letter']} " if whole else match[0]

    words, letter = "|".join(REDUCTIONS), f"([{''.join(setting.indices) or '?'}])"
    text = re.sub(rf"({words})_{letter},?(?!\2){letter}\b", r"\1_\2 \1_\3", text)
    for pattern in _RANGES:
        text = re.sub(rf"(?P<word>{words}){pattern}(?:\s*of\b)?", shortened, text)
    return re.sub(rf"\s+for {setting.row} in (?:range\(n\)|1\.\.+n)", "", text)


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
    continues, new = not texts[0], _new_name(text, setting)
    follows = continues or len(texts) == 1
    sides, whole = _sides(texts[continues or bool(new) :], setting, doubts, whole and follows)
    if not new:
        return Statement(sides, relations, continues, whole=whole)
    name, head = _defined(new, sides[0], setting)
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


def _new_name(text: str, setting: Setting) -> re.Match[str] | None:
    """The left side, if it is a name that the exercise does not have."""
    left, _, right = text.replace(":=", "=").partition("=")
    match = _NEW_NAME.fullmatch(left.strip())
    if not (match and right.strip()):
        return None
    word, letters = match["word"], match["letters"] or ""
    if name := setting.find(word):
        # The reader was never told a variable's other spellings, and may want the letter.
        is_spare = len(word) == 1 and word != name.word
        is_spare = is_spare and not name.definition and name != setting.unknown
        return match if is_spare else None
    if word in {*FUNCTIONS, *REDUCTIONS, *GRADIENTS, *setting.indices, "T"}:
        return None
    if (word == "e" and not letters) or not set(letters) <= set(setting.indices):
        return None
    try:  # A run of the exercise's own names, such as aw or pi, is no new name.
        if len(word) > 1:
            Grammar(left.strip(), setting, Doubts(), whole=True).side()
            return None
    except UnreadableError:
        pass
    return match


def _defined(new: re.Match[str], body: Term, setting: Setting) -> tuple[Name, Term]:
    """The reader's own name, which takes any indices that its formula leaves free."""
    word, letters = new["word"], list(new["letters"] or sorted(body.free))
    axes = "".join(setting.indices[letter.rstrip("'")] for letter in letters)
    if not body.free <= set(letters) or (letters and body.shape) or "1" in body.shape:
        raise UnreadableError(
            f"‘{word}’ is not one of this exercise's names, which are {setting.listed()}. A name "
            "of your own can stand for a number, a column, a matrix, or one entry, as in r_i = …."
        )
    axes += body.shape
    taken = {*_RESERVED, *(name.latex for name in setting.names)}
    if word in _GREEK:
        latex = "\\" + word
    elif word in ("d", "e"):  # which even as text are the checker's own
        latex = rf"\tilde{{{word}}}"
    elif len(word) == 1 and word.isupper() == (len(axes) == 2) and word not in taken:
        latex = word
    else:
        latex = rf"\text{{{word.replace('_', ' ')}}}"
    name = Name(word, latex, axes)
    head = Term(f"{latex}_{{{''.join(letters)}}}" if letters else name.whole, body.shape, body.free)
    return replace(name, definition=f"{head.latex} := {body.latex}"), head
