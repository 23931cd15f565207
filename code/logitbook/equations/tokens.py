"""Cut LaTeX into tokens, dropping whatever changes only its looks.

A token is a string, or a tuple of tokens for a group in braces.
"""

import re
from collections import deque
from collections.abc import Container, Iterator, Sequence

from logitbook.equations.errors import UnreadableError

Token = str | tuple["Token", ...]
Tokens = Sequence[Token]

GAP = "~"  # the one space that is kept: it tells z^2 3 from the slip z^23
RELATIONS = {"=", "<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\succ", r"\succeq", r"\preceq"}
OPENERS = {"(", "[", r"\{", r"\begin{cases}", r"\begin{bmatrix}"}
CLOSERS = {")", "]", r"\}", r"\end{cases}", r"\end{bmatrix}"}

_TOKEN = re.compile(
    r"\\(?:text(?:rm|it|sf)?|mathrm|operatorname\*?)\s*\{(?P<words>[^{}]*)\}"
    r"|(?P<gap>(?<=[_^]\d)(?:\s|\\,)+(?=\d))"
    r"|(?P<ignored>%[^\n]*|\{,\}|\\(?:left|right)\s*\.|\\[,;:!\s]|[\s~])"
    r"|(?P<newline>\\\\(?:\[[\d.]+\w\w\])?)"
    r"|\\(?:begin|end)\{\w+\}|\\[a-zA-Z]+|\\.|:=|."
)
_SIZING = re.compile(r"\\(left|right|middle|[bB]igg?[lrm]?|(display|text)style|(no)?limits)")
_HIDES_ARGUMENT = {r"\phantom", r"\hphantom", r"\vphantom", r"\hspace", r"\color", r"\textcolor"}
_SPELLINGS = {
    r"\frac": r"\tfrac \dfrac",
    r"\mathbf": r"\boldsymbol \bm",
    r"\hat": r"\widehat",
    r"\tilde": r"\widetilde",
    r"\bar": r"\overline",
    r"\le": r"\leq \leqslant",
    r"\ge": r"\geq \geqslant",
    r"\ne": r"\neq",
    "<": r"\lt",
    ">": r"\gt",
    ":=": r"\coloneqq",
    "*": r"\star \ast",
    "|": r"\vert",
    r"\|": r"\Vert",
    r"\top": r"\intercal",
    r"\log": r"\ln",
    "P": r"\Pr",
    r"\dots": r"\ldots \cdots",
    r"\quad": r"\qquad",
    r"\iff": r"\Leftrightarrow \Longleftrightarrow",
    r"\implies": r"\Rightarrow \Longrightarrow",
    r"\dagger": "†",
    r"\begin{cases}": r"\begin{dcases}",
    r"\end{cases}": r"\end{dcases}",
    r"\begin{bmatrix}": r"\begin{pmatrix}",
    r"\end{bmatrix}": r"\end{pmatrix}",
}
_CANONICAL = {other: name for name, others in _SPELLINGS.items() for other in others.split()}
_WORDS = {
    "d": "d",
    "e": "e",
    "sgn": r"\sign",
    "trace": r"\tr",
    "argmax": r"\argmax",
    "argmin": r"\argmin",
    "const.": r"\text{const}",
    "constant": r"\text{const}",
    "else": r"\text{otherwise}",
    "when": r"\text{if}",
    "for": r"\text{if}",
    "for every": r"\text{for all}",
    "for any": r"\text{for all}",
} | {word: "\\" + word for word in ("sign", "diag", "tr", "max", "min", "det")}


def scan(latex: str) -> list[Token]:
    """The tokens of some LaTeX."""
    groups: list[list[Token]] = [[]]
    for token in _flat(latex):
        if token == "{":
            groups.append([])
        elif token != "}":
            groups[-1].append(token)
        elif len(groups) == 1:
            raise UnreadableError("a } closes nothing")
        else:
            group = _tidy(groups.pop())
            groups[-1].append(group[0] if len(group) == 1 else tuple(group))
    if len(groups) > 1:
        raise UnreadableError("a { is never closed")
    return _tidy(groups[0])


def _flat(latex: str) -> Iterator[str]:
    for match in _TOKEN.finditer(latex):
        if match["words"] is not None:
            words = " ".join(re.sub(r"\\[,; ]", " ", match["words"]).split()).strip(", ")
            if words:
                yield _WORDS.get(words, rf"\text{{{words}}}")
        elif match["gap"]:
            yield GAP
        elif match["newline"]:
            yield "\\\\"
        elif not match["ignored"] and not _SIZING.fullmatch(match[0]):
            yield _CANONICAL.get(match[0], match[0])


def _tidy(tokens: Tokens) -> list[Token]:
    rest, kept = deque(tokens), []
    while rest:
        token = rest.popleft()
        if token in _HIDES_ARGUMENT and rest:
            rest.popleft()
        elif token in (r"\underbrace", r"\overbrace") and len(rest) >= 3 and rest[1] in ("_", "^"):
            kept.append(rest.popleft())
            rest.popleft()
            rest.popleft()
        elif token == r"\boxed" and rest:
            kept += ungroup(rest.popleft())
        elif token == r"\arg" and rest and rest[0] in (r"\max", r"\min"):
            kept.append(r"\arg" + spell([rest.popleft()])[1:])
        elif token != ():
            kept.append(token)
    return kept


def spell(tokens: Tokens) -> str:
    """Tokens as LaTeX again, in one canonical spelling."""
    text = " ".join(t if isinstance(t, str) else "{" + spell(t) + "}" for t in tokens)
    return re.sub(r"(\\[a-zA-Z]+ (?=[a-zA-Z]))| ", lambda match: match[1] or "", text)


def cut(tokens: Tokens, separators: Container[Token]) -> list[tuple[str, list[Token]]]:
    """The pieces between separators outside brackets, each with the separator before it."""
    pieces: list[tuple[str, list[Token]]] = [("", [])]
    depth = 0
    for token in tokens:
        depth += (token in OPENERS) - (token in CLOSERS)
        if depth <= 0 and token in separators:
            pieces.append((str(token), []))
        else:
            pieces[-1][1].append(token)
    return pieces


def ungroup(token: Token) -> list[Token]:
    """The tokens of a command's argument, with or without braces."""
    return [token] if isinstance(token, str) else list(token)
