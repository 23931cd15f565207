"""Tell a line's English from its mathematics."""

import re
from typing import NamedTuple

from logitbook.equations.errors import UnreadableError
from logitbook.equations.plain.setting import Setting
from logitbook.equations.plain.words import tokens

# Words that only lead from one equation to the next.
JOINS = (
    r"(?i:\b(?:so|then|thus|hence|therefore|and|but|now|also|note(?: that)?|recall that"
    r"|where|with|let|define|put|set|gives|i\.e\.)(?!\w))"
)
_REASONS = r"\b(?:since|because|by|using|as|from|which)\b(?!\s*[\d=])"
_REMARK = rf"//|<-|\s--\s|[✓✔∎□]|[(\[]?{_REASONS}"
_HEADING = r"^\s*(?:(?i:step )?\d+[.):]\s+|\(?[a-h]\)\s+(?=\S)|[a-zA-Z][a-zA-Z\d ,.'()-]{2,}:(?!=))"
_CASE = r"^\s*(?i:if|when|case|for) ([^,:;=]+=[^,:;=]+)[,:]([^;]+=[^;]+)$"
_IN_BRACKETS = r"\s[(\[](?=([a-zA-Z]{2}[a-zA-Z,' -]*)(?:[^()]|\([^()]*\))*[)\]]\s*$)"
_WORD = re.compile(r"(?<![^\s,;])[a-zA-Z][a-zA-Z']+(?=[.,;:!?]*(?:\s|$))")
_RELATION = re.compile("[=<>~]")


class Sifted(NamedTuple):
    """A line's `mathematics`. It is `hedged` if words that were left out may have qualified it."""

    mathematics: str
    hedged: bool = False


def sifted(text: str, setting: Setting) -> Sifted:
    """The line without its heading, its reason and its sentence."""
    for last in re.finditer(_IN_BRACKETS, text):
        text = text[: last.start()] if len(_english(last[1], setting)) > 1 else text
    text = re.sub(_HEADING, "", re.split(_REMARK, text)[0])
    if case := re.match(_CASE, text):
        return Sifted(f"{case[2]} if {case[1]}", hedged=True)
    english = _english(text, setting)
    if not (relation := _RELATION.search(text)):
        # One strange word among symbols is more likely a misspelt name than a sentence.
        is_sentence = len(english) > 1 or (english and _reads_as_words(text, english[0]))
        return Sifted("" if is_sentence else text)
    # A word just before the relation may be a name that the line defines.
    before = [word for word in english if text[word.end() : relation.start()].strip(" :")]
    before = [word for word in before if word.end() < relation.start()]
    joins = re.finditer(JOINS, text[: relation.start()])
    start = max(word.end() for word in [*before, *joins]) if before else 0
    end = _closing_words(text, english)
    if start and _names_a_case(text[start : relation.start()], setting):
        return Sifted("")
    return Sifted(text[start:end].lstrip(" ,:") if start else text[:end], (start, end) != (0, None))


def _names_a_case(left: str, setting: Setting) -> bool:
    """A sentence such as "it is lowest at p = ybar" does not claim that p always is."""
    name = setting.find(word := left.strip(" ,:"))
    is_spare = name and len(word) == 1 and word != name.word
    return bool(name and name.drawn and name != setting.unknown and not is_spare)


def _english(text: str, setting: Setting) -> list[re.Match[str]]:
    """The words that stand alone, and are neither joins nor made of the exercise's names."""
    words = (word for word in _WORD.finditer(text) if not re.fullmatch(JOINS, word[0]))
    return [word for word in words if not _is_mathematics(word[0], setting)]


def _is_mathematics(word: str, setting: Setting) -> bool:
    try:
        tokens(word, setting)
    except UnreadableError:
        return False
    return True


def _reads_as_words(text: str, word: re.Match[str]) -> bool:
    """Whether no sign of arithmetic joins the word to what is beside it."""
    neighbours = text[: word.start()].rstrip()[-1:] + text[word.end() :].lstrip()[:1]
    return not set(neighbours) & set("+-*/^([") and not re.search("[-+*/^]", text[: word.start()])


def _closing_words(text: str, english: list[re.Match[str]]) -> int | None:
    """Where a last phrase begins, such as "at the minimum" or "so a maximum"."""
    for word in sorted([*english, *re.finditer(JOINS, text)], key=re.Match.start):
        rest = text[word.start() :]
        is_phrase = re.fullmatch(r"[a-zA-Z',.!]+(?: +[a-zA-Z',.!]+)+ *", rest)
        if is_phrase and any(other.start() >= word.start() for other in english):
            return word.start()
    return None
