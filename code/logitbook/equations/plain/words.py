"""Cut one side of an equation into tokens. Names need no space between them: `xij` is x, i, j."""

import re
from dataclasses import dataclass
from typing import Literal

from logitbook.equations.errors import UnreadableError
from logitbook.equations.plain.setting import Setting

MAX_TOKENS, MAX_DIGITS = 160, 12


def _in_any_case(words: str, **synonyms: str) -> dict[str, str]:
    meanings = {word: word for word in words.split()} | synonyms
    return {
        s: meant for word, meant in meanings.items() for s in (word, word.title(), word.upper())
    }


FUNCTIONS = _in_any_case(
    "log log1p logit softplus exp sqrt abs tanh sinh cosh max min "
    "diag det tr inv transpose norm dot outer",
    ln="log",
    trace="tr",
    inverse="inv",
    solve="inv",
)
REDUCTIONS = _in_any_case("sum prod mean", product="prod", avg="mean", average="mean")
GRADIENTS = dict.fromkeys(("grad", "gradient", "nabla", "del"), "grad") | {"hess": "hess"}
_KEYWORDS = FUNCTIONS | REDUCTIONS | GRADIENTS | {word: word for word in ("d", "e", "T", "delta")}
_KEYWORDS |= dict.fromkeys(("IF", "ifelse"), "if")
_OTHERS = r"(?P<number>\d+(?:\.\d+)?|\.\d+)|(?P<sign>!=|[-+*/^_'()\[\]{}|,;:=@·⊙])"

Kind = Literal["name", "index", "keyword", "number", "sign", "end"]


@dataclass(frozen=True)
class Token:
    """A `tight` token has no space before it."""

    kind: Kind
    text: str
    tight: bool


def tokens(text: str, setting: Setting) -> list[Token]:
    """The tokens, and one more that marks the end. The longest word that fits is taken."""
    kinds: dict[str, Kind] = dict.fromkeys(_KEYWORDS, "keyword")
    kinds |= dict.fromkeys(setting.indices, "index")
    for name in setting.names:
        for word in name.words.split():
            kinds |= dict.fromkeys((word, word.replace("_", "")), "name")
    if re.search(r"d.*/\s*\(?d", text):  # a derivative, even if the reader has a d of their own
        kinds["d"] = "keyword"
    known = "|".join(map(re.escape, sorted(kinds, key=len, reverse=True)))
    found = []
    for match in re.finditer(rf"(?P<word>{known})|{_OTHERS}|\S", text):
        word, tight = match[0], text[match.start() - 1 : match.start()] not in ("", " ", "\t")
        if match["word"]:
            word = _KEYWORDS[word] if kinds[word] == "keyword" else word
            found.append(Token(kinds[match[0]], word, tight))
        elif match["number"] and len(word) > MAX_DIGITS:
            raise UnreadableError(f"A number can have at most {MAX_DIGITS} digits.")
        elif match["number"] or match["sign"]:
            found.append(Token("number" if match["number"] else "sign", word, tight))
        else:
            raise _unknown(text, match.start(), setting)
    if len(found) > MAX_TOKENS:
        raise UnreadableError("It is too long. Give a part of it a name, as in u = 1 + e^-z.")
    return [*found, Token("end", "", False)]


def _unknown(text: str, place: int, setting: Setting) -> UnreadableError:
    words = [m[0] for m in re.finditer("[a-zA-Z]+", text) if m.start() <= place < m.end()]
    if not words:
        return UnreadableError(f"‘{text[place]}’ means nothing here. Use + - * / ^ and brackets.")
    return UnreadableError(
        f"‘{words[0]}’ is not one of this exercise's names, which are {setting.listed()}. "
        "Define a name of your own on an earlier line, as in u = …, and put # before a remark."
    )
