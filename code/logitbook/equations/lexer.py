"""Turn tokens into the grammar's terminals: whole names, numbers, fractions and paired bars."""

import re
from collections import deque
from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from typing import Any

from logitbook.equations import tree
from logitbook.equations.errors import UnreadableError
from logitbook.equations.tokens import GAP, RELATIONS, Token, Tokens, cut, spell, ungroup

Terminal = tuple[str, object]

_LETTER = re.compile(
    r"[a-zA-Z]|\\text\{.*\}|\\(?:ell|(?:var)?(?i:alpha|beta|gamma|delta|epsilon|zeta|eta|theta"
    r"|iota|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|upsilon|phi|chi|psi|omega))"
)
_ACCENTS = {r"\hat", r"\tilde", r"\bar", r"\check"}
_FONTS = {r"\mathbf", r"\mathcal", r"\mathbb"}
_LABEL = re.compile(r"\\text\{[^{}]*\}|\\max|\\min|[-+*]|\((?:t(?:[-+]\d)?|\d+)\)")
_OPERATORS = {r"\log", r"\exp", r"\tanh", r"\cosh", r"\sinh", r"\sign", r"\diag", r"\tr", r"\det"}
_REDUCTIONS = {r"\sum", r"\prod", r"\max", r"\min", r"\argmax", r"\argmin"}
_EIGENVALUES = {r"\lambda_{\max}", r"\lambda_{\min}"}
_CLOSER = {"(": ")", "[": "]", r"\{": r"\}"}
_OPERAND_ENDS = {"ATOM", "POWER", "SUBSCRIPTS", "_TRANSPOSE", "_CLOSE", "_END_ABS", "_END_NORM"}
_PUNCTUATION = {
    "+": "_PLUS",
    "-": "_MINUS",
    "/": "_SLASH",
    ",": "SEPARATOR",
    ";": "SEPARATOR",
    "&": "_COLUMN",
    "\\\\": "_NEWLINE",
    r"\mid": "SEPARATOR",
    r"\cdot": "_DOT",
    r"\times": "_DOT",
    r"\odot": "_ODOT",
    r"\%": "_PERCENT",
    r"\lvert": "_ABS",
    r"\rvert": "_END_ABS",
    r"\lVert": "_NORM",
    r"\rVert": "_END_NORM",
    r"\begin{cases}": "_CASES",
    r"\begin{bmatrix}": "_TABLE",
    r"\end{cases}": "_END",
    r"\end{bmatrix}": "_END",
    r"\text{otherwise}": "_OTHERWISE",
} | dict.fromkeys(RELATIONS, "RELATION")


class Lexer:
    """Reads one expression. Arguments in braces go back through `parse`."""

    def __init__(
        self,
        tokens: Tokens,
        functions: Container[tuple[Any, ...]],
        parse: Callable[[Tokens], tree.Node],
    ) -> None:
        self.rest = deque(tokens)
        self.functions = functions
        self.parse = parse
        self.open: list[str] = []
        self.previous = ""

    def terminals(self) -> Iterator[Terminal]:
        while self.rest:
            for terminal in self._read(self.rest.popleft()):
                self.previous = terminal[0]
                yield terminal

    def _peek(self) -> Token:
        return self.rest[0] if self.rest else ""

    def _argument(self) -> list[Token]:
        if not self.rest:
            raise UnreadableError("a command lacks its argument")
        return ungroup(self.rest.popleft())

    def _script(self) -> list[Token]:
        script = self._argument()
        if len(script) == 1 and _is_digit(script[0]) and _is_digit(self._peek()):
            raise UnreadableError("only one digit is raised or lowered: put braces round them all")
        return script

    def _scripts(self) -> dict[Token, list[Token]]:
        scripts = {}
        while self._peek() in ("_", "^"):
            position = self.rest.popleft()
            scripts[position] = self._script()
        return scripts

    def _read(self, token: Token) -> Iterator[Terminal]:
        if isinstance(token, tuple):
            # Bare braces are invisible on the page, so they must not group.
            self.rest.extendleft(reversed(token))
        elif self._is_filler(token):
            return
        elif token in _PUNCTUATION:
            yield _PUNCTUATION[token], token
        elif token in _CLOSER:
            self.open.append(_CLOSER[token])
            yield "OPEN", token
        elif token in _CLOSER.values():
            if self.open[-1:] != [token]:
                raise UnreadableError(f"{token} has no partner (a condition is written with \\mid)")
            yield "_CLOSE", self.open.pop()
        elif token in ("|", r"\|"):
            yield self._bar(token)
        elif _is_digit(token):
            yield "ATOM", self._number(token)
        elif token == "^":
            yield self._power(self._script())
        elif token == "_":
            yield "SUBSCRIPTS", self._subscripts(self._script())
        elif token == r"\frac":
            yield self._fraction(self._argument(), self._argument())
        elif token == r"\sqrt":
            yield "ATOM", tree.Operation("sqrt", (self.parse(self._argument()),))
        elif token == r"\text{const}":
            yield "ATOM", tree.Constant()
        elif token == r"\infty":
            yield "ATOM", tree.Symbol(token)
        elif token == r"\nabla":
            yield self._nabla()
        elif token in _REDUCTIONS and self._peek() in ("_", "^"):
            yield from self._reductions(token)
        elif token in _OPERATORS or token in (r"\max", r"\min"):
            base = self._subscripts(self._scripts().get("_", [])) if self._peek() == "_" else ()
            kind = "FUNCTION" if self._peek() in _CLOSER else "OPERATOR"
            yield kind, tree.Operation(token[1:], base)
        else:
            yield from self._name_or_function(token)

    def _is_filler(self, token: str) -> bool:
        """Whether the token is wording or punctuation in a `cases`, or a space."""
        ends_cell = self._peek() in ("&", "\\\\", r"\end{cases}", r"\end{bmatrix}")
        if token in (",", ".", "\\\\") and ends_cell:
            return True
        return token in (r"\quad", GAP) or (token == r"\text{if}" and self.previous == "_COLUMN")

    def _bar(self, bar: str) -> Terminal:
        kind = "_ABS" if bar == "|" else "_NORM"
        if self.open[-1:] == [bar] and self.previous in _OPERAND_ENDS | {"_END"}:
            return "_END" + kind, self.open.pop()
        self.open.append(bar)
        return kind, bar

    def _number(self, text: str) -> tree.Number:
        while _is_digit(self._peek()) or (self._peek() == "." and "." not in text):
            text += str(self.rest.popleft())
        return tree.Number(text)

    def _power(self, script: Tokens) -> Terminal:
        return ("_TRANSPOSE", "⊤") if script == [r"\top"] else ("POWER", self.parse(script))

    def _subscripts(self, script: Tokens) -> tuple[tree.Node, ...]:
        """ij is two subscripts; anything but letters and digits is an expression."""
        nodes = []
        for _, piece in cut(script, {","}):
            if all(isinstance(t, str) and re.fullmatch(r"[a-zA-Z\d']", t) for t in piece):
                nodes += [self.parse(list(s)) for s in re.findall(r"\w'*", spell(piece))]
            else:
                nodes.append(self.parse(piece))
        return tuple(nodes)

    def _fraction(self, top: list[Token], bottom: list[Token]) -> Terminal:
        d = top[0]
        if d not in ("d", r"\partial") or bottom[0] != d or not _starts_name(bottom[1:]):
            return "ATOM", tree.Operation("divide", (self.parse(top), self.parse(bottom)))
        variables = tuple(v for _, piece in cut(bottom, {d})[1:] for v in self._variables(piece))
        order, body = (spell(top[2:3]), top[3:]) if top[1:2] == ["^"] else ("1", top[1:])
        if order != str(len(variables)):
            raise UnreadableError("the orders above and below a derivative's bar differ")
        if body:
            return "ATOM", tree.Derivative(self.parse(body), variables)
        return "DERIVATIVE", variables

    def _variables(self, tokens: Tokens) -> list[tree.Symbol]:
        variable: tree.Node
        match self.parse(tokens):
            case (tree.Symbol() as variable) | tree.Operation("transpose", (variable,)):
                count = 1
            case tree.Operation("power", (variable, tree.Number(text))) if text.isdigit():
                count = int(text)
            case _:
                variable = tree.Node()
        if not isinstance(variable, tree.Symbol):
            raise UnreadableError(f"cannot differentiate with respect to {spell(tokens)}")
        return [variable] * count

    def _nabla(self) -> Terminal:
        scripts = self._scripts()
        if scripts.get("^", ["2"]) != ["2"]:
            raise UnreadableError(r"\nabla takes no power but 2")
        variable = self._variables(scripts["_"])[0] if "_" in scripts else None
        kind = "NABLA"
        if _starts_name(self.rest):
            ahead = Lexer(self.rest, self.functions, self.parse)
            name, _ = ahead._name(ahead.rest.popleft())
            # The gradient of J stops at J, but that of theta^T A theta takes the whole term.
            if variable is None or name.capital or self._is_function(name):
                kind = "NABLA_OF_NAME"
        return kind, tree.Gradient(1 + ("^" in scripts), variable)

    def _reductions(self, operator: str) -> Iterator[Terminal]:
        scripts = self._scripts()
        below, *such_that = (piece for _, piece in cut(scripts.get("_", []), {":"}))
        (_, letters), *limits = cut(below, RELATIONS)
        bounds: tuple[tree.Node, ...] = ()
        condition = self.parse(such_that[0]) if such_that else None
        if "^" in scripts and [relation for relation, _ in limits] == ["="]:
            bounds = (self.parse(limits[0][1]), self.parse(scripts["^"]))
        elif "^" in scripts or (limits and such_that):
            raise UnreadableError(rf"write limits as {operator}_{{i=1}}^{{n}} or {operator}_i")
        elif limits:
            condition = self.parse(below)
        names = [tree.letter_of(node) for node in self._subscripts(letters)]
        if not names or not all(names):
            raise UnreadableError(f"{operator} can only run over an index")
        for name in names:
            last = name == names[-1]
            yield "REDUCTION", tree.Reduction(operator, name, bounds, condition if last else None)

    def _is_function(self, symbol: tree.Symbol | None) -> bool:
        return symbol is not None and (
            symbol.function_name in self.functions or self._is_function(symbol.unprimed())
        )

    def _name_or_function(self, token: str) -> Iterator[Terminal]:
        symbol, powers = self._name(token)
        word = "{" in symbol.letter
        called = not powers and (self._peek() == "(" or (word and self._peek() == "["))
        if called and self._is_function(symbol):
            yield "FUNCTION", symbol
        elif called and symbol.stem in _EIGENVALUES:
            yield "FUNCTION", tree.Operation(f"{symbol.stem[-4:-1]} eigenvalue", ())
        elif word and self._is_function(symbol) and _starts_name(self.rest):
            yield "OPERATOR", symbol
        else:
            yield "ATOM", symbol
            yield from map(self._power, powers)

    def _name(self, token: Token) -> tuple[tree.Symbol, list[Tokens]]:
        """A name with its marks and subscripts, and the powers that stood among them."""
        symbol, powers = self._letter(token), list[Tokens]()
        while self._peek() in ("_", "^", "'"):
            if self._peek() == "_" and symbol.capital and powers in ([["-", "1"]], [[r"\top"]]):
                break  # H^{-1}_{jj} is an entry of the inverse.
            position = self.rest.popleft()
            script: Tokens = [r"\prime"] if position == "'" else self._script()
            if script == [r"\prime"]:
                symbol = replace(symbol, marks=(*symbol.marks, "'"))
            elif position == "^" and not _LABEL.fullmatch(spell(script)):
                powers.append(script)
            elif position == "^":
                symbol = _marked(symbol, f"^{{{spell(script)}}}")
            else:
                symbol = self._subscripted(symbol, script)
        return symbol, powers

    def _subscripted(self, symbol: tree.Symbol, script: Tokens) -> tree.Symbol:
        for _, piece in cut(script, {","}):
            if _LABEL.fullmatch(spell(piece)):
                symbol = _marked(symbol, f"_{{{spell(piece)}}}")
            else:
                symbol = replace(
                    symbol,
                    subscripts=symbol.subscripts + self._subscripts(piece),
                    subscript_text=symbol.subscript_text + spell(piece),
                )
        return symbol

    def _letter(self, token: Token) -> tree.Symbol:
        if token not in _ACCENTS and token not in _FONTS:
            if not _starts_name([token]):
                raise UnreadableError(f"{spell([token])} is not in the checker's notation")
            return tree.Symbol(str(token))
        argument = self._argument()
        if token in _FONTS and argument in (["0"], ["1"]):
            return tree.Symbol(spell(argument), bold=True)
        if argument[0] in _FONTS and len(argument) == 1:
            argument.append(tuple(self._argument()))
        inner = self.parse(argument)
        if not isinstance(inner, tree.Symbol):
            raise UnreadableError(f"{token} must stand on one letter")
        if token == r"\mathbf":
            return replace(inner, bold=not inner.capital)
        if token in _FONTS:
            return replace(inner, letter=f"{token}{{{inner.letter}}}")
        return _marked(inner, token)


def _marked(symbol: tree.Symbol, mark: str) -> tree.Symbol:
    """Marks are kept sorted, so the order in which they were typed makes no difference."""
    return replace(symbol, marks=tuple(sorted((*symbol.marks, mark), reverse=True)))


def _is_digit(token: Token) -> bool:
    return isinstance(token, str) and token.isdigit()


def _starts_name(tokens: Tokens) -> bool:
    first = tokens[0] if tokens else ""
    return isinstance(first, str) and bool(first in _ACCENTS | _FONTS or _LETTER.fullmatch(first))
