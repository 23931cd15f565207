"""Read a derivation line by line, with the names that the lines above have defined."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from logitbook.equations.errors import UnreadableError
from logitbook.equations.plain.cursor import Doubt, Doubts
from logitbook.equations.plain.prose import Sifted, sifted
from logitbook.equations.plain.setting import Setting
from logitbook.equations.plain.spelling import respelled
from logitbook.equations.plain.statements import Statement, read_statements
from logitbook.equations.plain.terms import Term
from logitbook.equations.plain.words import REDUCTIONS

MAX_LINES, MAX_LINE = 40, 400  # the second counts characters
MAX_EQUALS = 16  # on one line

_ASIDE = r"(?i)\b(?:and|so|but|now|also|note|that|where|with|let|since|because)\b|\w: "
_LETTER = r"(?P<letter>[a-z]'?)"
_LIMITS = r"=\s*(?P<first>\d)\s*[})]?\s*(?:\^|\.\.+|to|,\s*\.\.+\s*,?|:)\s*"
_RANGES = [
    rf"\s*_?\s*(?P<open>[{{(\[])\s*{_LETTER}\s*{_LIMITS}[{{(]?(?P<last>\w(?:-1)?)[}})\]]?",
    rf"\s*(?:_|over|from)?\s*{_LETTER}\s*{_LIMITS}\{{?(?P<last>\w(?:-1)?)\}}?",
    rf"_{_LETTER}\^\{{?(?P<last>[nNmdK])\}}?",
    rf"\s+over\s+{_LETTER}\b",
]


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
    return read_statements(_sifted(text, setting).mathematics, setting, doubts, whole)


def _sifted(text: str, setting: Setting) -> Sifted:
    if len(text) > MAX_LINE:
        raise UnreadableError(f"A line can have at most {MAX_LINE} characters.")
    if text.count("=") > MAX_EQUALS:
        raise UnreadableError(f"A line can have at most {MAX_EQUALS} = signs. Start another.")
    text = _without_limits(respelled(text.partition("#")[0]), setting)
    if variable := setting.find(setting.variable):
        # The variable's own derivative is of no use, so with a prime it is a new value.
        words = variable.words.replace(" ", "|")
        text = re.sub(rf"\b({words})'(?=\s*(?:[=+-]|$))", r"\1_new", text)
    if not setting.find("t"):
        text = re.sub(r"\bt\((?!\w+\)\s*=)", "transpose(", text)  # as in R
        text = re.sub(r"\^t\b", "^T", text)
    return sifted(text, setting)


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
