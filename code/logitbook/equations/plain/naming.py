"""Names that a reader defines, as in u = e^-z."""

import re
from dataclasses import replace

from logitbook.equations.errors import UnreadableError
from logitbook.equations.plain.cursor import Doubts
from logitbook.equations.plain.grammar import Grammar
from logitbook.equations.plain.setting import Name, Setting
from logitbook.equations.plain.terms import Term
from logitbook.equations.plain.words import FUNCTIONS, GRADIENTS, REDUCTIONS

_NEW_NAME = re.compile(
    r"(?P<word>[a-zA-Z]+(?:_?\d+)?(?:_[a-zA-Z]{3,}|_[A-Z])?)(?:_(?P<letters>[a-z]{1,2}))?(?:\(\w+\))?"
)
_RESERVED = "ndKijkcxI"  # the checker's own sizes, indices, rows and identity matrix
_GREEK = {"alpha", "beta", "gamma", "epsilon", "eta", "lambda", "mu", "phi", "rho", "tau"}


def new_name(text: str, setting: Setting) -> re.Match[str] | None:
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


def defined(new: re.Match[str], body: Term, setting: Setting) -> tuple[Name, Term]:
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
