"""Read one side of an equation, by recursive descent.

    sum     = [sign] product {sign product}
    product = factor {[operator] factor}
    factor  = atom {power | transpose | prime | subscripts}

Where people differ on how far something reaches, the cursor is asked which reading to take.
"""

from logitbook.equations.errors import UnreadableError
from logitbook.equations.plain import terms
from logitbook.equations.plain.cursor import CLOSERS, Cursor, Doubts
from logitbook.equations.plain.products import Factor, product
from logitbook.equations.plain.setting import Name, Setting
from logitbook.equations.plain.symbols import index, require_axes, subscripts, symbol
from logitbook.equations.plain.terms import Grip, Term
from logitbook.equations.plain.words import FUNCTIONS

_OPERATORS = ("*", "/", "@", "·", "⊙")
_REACH = "Put brackets round all that {} applies to."


def _called(function: Name) -> str:
    return f"Write {function.word}({function.argument}), with its brackets."


class Grammar(Cursor):
    """`side()` gives the term for the whole text."""

    def __init__(self, text: str, setting: Setting, doubts: Doubts, whole: bool) -> None:
        super().__init__(text, setting, doubts, whole)
        self._factors_at: dict[int, tuple[Term, int]] = {}  # a sum's reach is found by trial
        self._bars = 0

    def side(self) -> Term:
        term = self._sum()
        if self.next.kind != "end":
            raise self.stray()
        return term

    def _sum(self) -> Term:
        self.accept("+")
        total = terms.negate(self._product()) if self.accept("-") else self._product()
        while self.next.text in ("+", "-"):
            total = terms.add(total, self.take().text, self._product())
        return total

    def _product(self) -> Term:
        return product(self, self._factors())

    def _factors(self) -> list[Factor]:
        factors = [Factor("", self._signed(), self.place)]
        while self.next.text in _OPERATORS or self._starts_factor():
            sign = self.take().text if self.next.text in _OPERATORS else ""
            factors.append(Factor(sign, self._signed(), self.place))
            if sign == "/" and self._starts_factor():
                factors[-1] = self._denominator(factors[-1])
        return factors

    def _denominator(self, bottom: Factor) -> Factor:
        """In 1/2 a the a is a factor, but in 1/2a nobody can tell."""
        advice = "Write (a/b) c or a/(b c), with brackets."
        start, first, under = self.place, self.next, self.unusual(advice)
        term = self._factor()
        run_on = first.tight and (first.kind == "name" or first.text == "e") and not term.shape
        if run_on and term.latex != "n":  # Nobody means half of n by 1/2n.
            raise UnreadableError(f"a/bc can be read in two ways. {advice}")
        if under != run_on:
            both = [bottom._replace(sign=""), Factor("", term, self.place)]
            return Factor("/", product(self, both), self.place)
        self.place = start
        return bottom

    def _starts_factor(self) -> bool:
        if self.next.text == "|":
            return not self._bars
        return self.next.kind in ("name", "number", "keyword") or self.next.text in CLOSERS

    def _signed(self) -> Term:
        with self.nested():
            return terms.negate(self._signed()) if self.accept("-") else self._factor()

    def _factor(self) -> Term:
        start = self.place
        if start not in self._factors_at:
            self._factors_at[start] = self._scripts(self._atom()), self.place
        term, self.place = self._factors_at[start]
        return term

    def _scripts(self, term: Term) -> Term:
        while True:
            if self._accept_transpose():
                term = self._transposed(term)
            elif self.accept("^"):
                term = self._power(term)
            elif self.accept("'"):
                term = self._transposed(term) if term.shape else self._primed(term)
            elif self.next.text in ("_", "[") and (found := subscripts(self, len(term.shape))):
                require_axes(self, "the bracket", term.shape, found)
                term = terms.entry(term, found)
            elif self.sees("_") and term.completed and not self.whole:
                self.needs_whole_vectors()
            else:
                return term

    def _accept_transpose(self) -> bool:
        raised = self.accept("^", "T") or self.accept("^", "(", "T", ")")
        return raised or (self.next.tight and self.accept("T"))

    def _transposed(self, term: Term) -> Term:
        if term.latex == "1":
            term = Term(r"\mathbf{1}", self.setting.indices.get(self.setting.row, ""))
            self.needs_whole_vectors()
        if term.completed and not term.shape:
            self.needs_whole_vectors()
        return terms.transpose(term)

    def _power(self, base: Term) -> Term:
        exponent = self._exponent(base.latex == "e")
        if self.sees("^") and self.ahead(1).text != "T":
            raise UnreadableError("a^b^c can be read in two ways. Write (a^b)^c or a^(b^c).")
        if base.shape == "d" and exponent.latex == "2" and not self.unusual("Write ||v||^2."):
            base = terms.magnitude(base)
        return terms.power(base, exponent)

    def _exponent(self, of_e: bool) -> Term:
        advice = "Put brackets round the whole exponent, as in e^(-z/2)."
        with self.nested():
            if self.accept("-"):
                return terms.negate(self._exponent(of_e))
            bracket, term = self.next.text in CLOSERS, self._atom()
            if bracket:
                return term
            if term.shape and self._accept_transpose():
                return terms.multiply(self._transposed(term), self._atom())
            if self.next.kind == "name" and (self.next.tight and of_e) != self.unusual(advice):
                return product(self, [Factor("", term, 0), Factor("", self._atom(), self.place)])
            if self.sees("/") and self.unusual(advice) and self.accept("/"):
                return terms.divide(term, self._atom())
            return term

    def _atom(self) -> Term:
        token = self.next
        if token.text == "1" and self.ahead(1).text in CLOSERS and self._is_condition(1):
            self.take()
            return self._brackets()
        if token.kind == "number":
            return Term(("0" if token.text[0] == "." else "") + self.take().text)
        if token.text in CLOSERS:
            return self._brackets()
        if token.text == "|":
            return self._magnitude()
        if token.text == "e" and (token.kind == "keyword" or self.ahead(1).text == "^"):
            return Term(self.take().text)
        if token.kind == "name":
            return self._named(self._name(self.take().text))
        if token.kind != "keyword" or token.text == "T":
            raise self.stray()
        word = self.take().text
        with self.nested():
            if word in FUNCTIONS:
                return self._function(word)
            if word == "if":
                return self._choice()
            if word == "delta":
                return self._kronecker()
            if word == "d":
                return self._derivative()
            return self._gradient(word) if word in ("grad", "hess") else self._reduction(word)

    # Brackets

    def _list(self) -> list[list[Term]]:
        """What stands between two brackets: rows, parted by semicolons, of terms."""
        closer, bars, self._bars = CLOSERS[self.take().text], self._bars, 0
        rows = [[self._sum()]]
        while self.next.text in (",", ";"):
            rows += [[]] if self.take().text == ";" else []
            rows[-1].append(self._sum())
        self.expect(closer)
        self._bars = bars
        return rows

    def _brackets(self) -> Term:
        if self._is_condition(0):
            closer = CLOSERS[self.take().text]
            test = self.condition()
            self.expect(closer)
            return terms.indicator(test)
        start = self.place
        if self.sees("[", "[") and self._closes_before_comma():
            self.take()
            rows = [self._list()[0]]
            while self.accept(",") and self.sees("["):
                rows.append(self._list()[0])
            self.expect("]")
        elif len(rows := self._list()) == 1:
            if len(rows[0]) == 1:
                return rows[0][0] if self.tokens[start].text == "{" else terms.group(rows[0][0])
            rows = [[term] for term in rows[0]]
        if not self.setting.columns or self.tokens[start].text == "{":
            raise UnreadableError("A comma parts two things inside a bracket. Write 0.5, not 0,5.")
        return terms.matrix(rows, "d")

    def _closes_before_comma(self) -> bool:
        texts = [token.text for token in self.tokens[self.place :]]
        return "]" in texts and texts[texts.index("]") + 1] == ","

    def _is_condition(self, offset: int) -> bool:
        """Whether the bracket that opens there holds a relation, before any other bracket."""
        inside = (token.text for token in self.tokens[self.place + offset + 1 :])
        stops = ("=", "!=", "", *CLOSERS, *CLOSERS.values())
        return next(text for text in inside if text in stops) in ("=", "!=")

    def condition(self) -> Term:
        """An equation between indices or values, as in c != k or y_i = 1."""

        def operand() -> Term:
            if self.next.kind != "index":
                return self._sum()
            letter = index(self)
            return Term(letter, free=frozenset([letter]))

        left = operand()
        if self.next.text not in ("=", "!="):
            raise UnreadableError("Write a condition as in y_i = 1, or c != k.")
        relation, right = r"\ne" if self.take().text == "!=" else "=", operand()
        return terms.joined(f"{left.latex} {relation} {right.latex}", "", Grip.SUM, left, right)

    def _choice(self) -> Term:
        """IF(test, a, b), as a spreadsheet has it."""
        self.expect("(")
        test = terms.indicator(self.condition())
        values = []
        for _ in range(2):
            self.expect(",")
            values.append(self._sum())
        self.expect(")")
        weights = test, terms.add(Term("1"), "-", test)
        first, second = map(terms.multiply, weights, values)
        return terms.group(terms.add(first, "+", second))

    def _kronecker(self) -> Term:
        if len(found := subscripts(self, 2)) != 2:
            raise UnreadableError("delta takes two indices, as in delta_jk.")
        return terms.joined(rf"\delta_{{{''.join(found)}}}", "", Grip.ATOM, terms.indices(found))

    def _magnitude(self) -> Term:
        bars = ("|", "|") if self.sees("|", "|") else ("|",)
        self.accept(*bars)
        self._bars += 1
        inside = self._sum()
        self._bars -= 1
        for bar in bars:
            self.expect(bar)
        if len(bars) == 2 and inside.completed:
            self.needs_whole_vectors()
        self.accept("_", "2")
        if len(inside.shape) == 2:
            return terms.function("det", [inside])
        entries = len(bars) == 1 and inside.shape == "n"
        return terms.function("abs", [inside]) if entries else terms.magnitude(inside)

    # Names and functions

    def _name(self, word: str) -> Name:
        name = self.setting.find(word)
        if name is None:
            raise UnreadableError("Say by what to differentiate, as in d/dz (…).")
        return name

    def _named(self, name: Name) -> Term:
        if name.argument:
            return self._call(name)
        term = symbol(self, name)
        if name.definition:
            self._skip_dependence()
        return term

    def _skip_dependence(self) -> None:
        """J(theta) is J, and p(x_i) is p_i: a bracket may only say what a name depends on."""
        if not (self.sees("(") and self.next.tight):
            return
        name = self.setting.find(self.ahead(1).text)
        if name and name == self.setting.find(self.setting.variable):
            self.accept("(", self.ahead(1).text, ")")
        elif name and name.latex == "X":
            row = self.setting.row
            for form in ((), ("_", row), (row,), ("^", "(", row, ")")):
                self.accept("(", "x", *form, ")")

    def _call(self, name: Name) -> Term:
        """A function that the exercise defines. Alone, it has its usual argument."""
        primes = 0
        while self.accept("'"):
            primes += 1
        squared = self.sees("^", "2", "(") and self.ahead(2).tight and self.accept("^", "2")
        if primes > 2:
            raise UnreadableError("A function can have at most two primes.")
        if self.sees("(") and not self._multiplies_itself(name):
            argument = self._brackets()
        else:
            usual = self._name(name.argument)
            if self.setting.find(self.next.text) == usual and not self.unusual(_called(name)):
                self.take()  # as in logit p
            argument = symbol(self, usual)
        term = terms.applied(name.latex + "'" * primes, argument)
        return terms.power(term, Term("2")) if squared else term

    def _multiplies_itself(self, name: Name) -> bool:
        """Whether this is sigma (1 - sigma), where the bracket is a factor and no argument."""
        if not self.sees("(", "1", "-") or self.setting.find(self.ahead(3).text) != name:
            return False
        return self.ahead(4).text != "(" or self.unusual(_called(name))

    def _function(self, word: str) -> Term:
        if self.sees("^", "2", "(") and self.accept("^", "2"):
            return terms.power(terms.function(word, self._list()[0]), Term("2"))
        if self.sees("^") or self.sees("_"):
            raise UnreadableError(f"Write {word}(…) first, and any power after it.")
        if self.next.text not in CLOSERS or (word in ("det", "tr") and self.sees("[")):
            arguments = [self._operand(word)]
        else:
            arguments = self._list()[0]
            advice = _REACH.format(word)
            if word == "log" and self.sees("^") and not self.unusual(advice):
                arguments = [self._scripts(terms.group(arguments[0]))]
        if word in ("diag", "dot", "outer", "norm", "transpose") and not arguments[0].shape:
            if word == "diag" and arguments[0].free == {self.setting.row} and self.whole:
                arguments = [self._as_vector(arguments[0])]
            elif word == "diag" or arguments[0].completed:
                self.needs_whole_vectors()
        return terms.function(word, arguments)

    def _as_vector(self, term: Term) -> Term:
        """diag(s_i) is the matrix with every s_i on its diagonal."""
        row, size = self.setting.row, self.setting.indices[self.setting.row]
        unit = Term(rf"\mathbf{{e}}_{{{row}}}", size, frozenset([row]))
        return terms.reduction("sum", row, size, terms.multiply(term, unit), None)

    def _operand(self, word: str) -> Term:
        """What a function applies to if it has no brackets, as in log p or det X^T X."""
        start, whole = self.place, word in ("det", "tr", "diag")
        factors = self._factors()
        count = 1 + (
            len(factors) > 1 and self.tokens[start].kind == "number" and not factors[1].sign
        )
        self.place = start
        if len(factors) > count and whole != self.unusual(_REACH.format(word)):
            count = len(factors)
        self.place = factors[count - 1].end
        return product(self, factors[:count])

    # Sums and products over an index

    def _reduction(self, word: str) -> Term:
        """It reaches over the later factors and terms that use its index."""
        if not self.setting.indices:
            raise UnreadableError(f"There is nothing to take a {word} over in this exercise.")
        letter, condition = self._range()
        start, factors = self.place, self._factors()
        letter = letter or self._implied_index(factors[0].term, factors)
        size = self.setting.indices[letter.rstrip("'")]

        def uses(term: Term) -> bool:
            return letter in term.free or (term.shape == size and not closed)

        bracket = self.tokens[start].text in CLOSERS
        closed = bracket and self.tokens[start].tight and factors[0].term.shape == size
        count = max((k for k, f in enumerate(factors, 1) if uses(f.term)), default=1)
        body = product(self, factors[:count])
        if count < len(factors):
            self.place = factors[count - 1].end
        elif word != "prod":
            body = self._later_terms(body, letter, bracket and count == 1 and bool(body.inside))
        if bracket and count == 1 and self.tokens[self.place - 2].text == "^":
            after, self.place = self.place, start
            if self.unusual(f"Write ({word}(…))^2 for the square of a {word}."):
                return terms.group(terms.reduction(word, letter, size, self._atom(), condition))
            self.place = after
        return terms.reduction(word, letter, size, body, condition)

    def _range(self) -> tuple[str, Term | None]:
        """The index, if it is given, and any condition on it. `lines` has dropped its limits."""
        marked = self.accept("_")
        if marked and self.next.text in CLOSERS:
            closer = CLOSERS[self.take().text]
            letter = index(self) if self.ahead(1).text in (":", ",", "|") else self.setting.row
            if self.next.text in (":", ",", "|"):
                self.take()
            if letter.rstrip("'") not in self.setting.indices or self.sees(letter, "="):
                raise UnreadableError("Write a sum over all the rows as sum_i.")
            condition = self.condition()
            self.expect(closer)
            return letter, condition
        letter = index(self) if self.next.kind == "index" else ""
        if (marked and not letter) or self.next.text in ("=", "^"):
            indices = ", ".join(self.setting.indices)
            raise UnreadableError(f"Write a sum as sum_i, with one of the indices {indices}.")
        return letter, None

    def _implied_index(self, first: Term, factors: list[Factor]) -> str:
        free = frozenset().union(*(factor.term.free for factor in factors))
        for letter, size in self.setting.indices.items():
            if letter in free or first.shape == size:
                return letter
        return self.setting.row

    def _later_terms(self, body: Term, letter: str, closed: bool) -> Term:
        totals = [(body, self.place)]
        last = 0
        while self.next.text in ("+", "-"):
            sign, term = self.take().text, self._product()
            totals.append((terms.add(totals[-1][0], sign, term), self.place))
            last = len(totals) - 1 if letter in term.free else last
        self.place = totals[0][1]
        usual = 0 if closed else last
        other = next((k for k in (last, len(totals) - 1, 0) if k != usual), usual)
        chosen = other if other != usual and self.unusual(_REACH.format("the sum")) else usual
        body, self.place = totals[chosen]
        return body

    # Derivatives

    def _primed(self, term: Term) -> Term:
        order = 2 if self.accept("'") else 1
        variable = self._name(self.setting.variable)
        if variable.axes:
            if term.completed:  # With whole vectors, this prime is a transpose.
                self.needs_whole_vectors()
            raise UnreadableError("A prime does not say by what. Write d/dtheta_j (…), or grad.")
        self._skip_dependence()
        return terms.derivative(term, [Term(variable.latex)] * order, "d")

    def _derivative(self) -> Term:
        """dJ/dtheta_j, d/dz (…) and d^2 J/(dtheta_j dtheta_k), after their first d."""
        order = 2 if self.accept("^", "2") or (self.next.tight and self.accept("2")) else 1
        body = None if self.sees("/") else self._factor()
        bracket = self.accept("/", "(", "d") or not self.accept("/", "d")
        if self.tokens[self.place - 1].text != "d":
            raise UnreadableError("Write a derivative as dJ/dtheta_j, or as d/dz (…).")
        variables = [self._variable()]
        if order == 2 and not self.accept("^", "2"):
            self.accept("*")
            variables += [self._variable()] if self.accept("d") else []
        if bracket:
            self.expect(")")
        variables *= order // len(variables)
        body = body or self._differentiated()
        return terms.derivative(body, variables, r"\partial" if self.setting.indices else "d")

    def _variable(self) -> Term:
        bracket = self.accept("(")
        if self.next.kind != "name" or self._name(self.next.text).argument:
            raise UnreadableError("Differentiate by one name, as in d/dz. Define one if need be.")
        variable = symbol(self, self._name(self.take().text))
        if bracket:
            self.expect(")")
        return self._transposed(variable) if self._accept_transpose() else variable

    def _differentiated(self) -> Term:
        """What d/dz or grad applies to: a bracket, or else the rest of the product."""
        if self.sees(")"):  # as in (d/dz) f
            raise UnreadableError("Write d/dz (…), with no bracket round the d/dz.")
        start, factors = self.place, self._factors()
        inside = self.tokens[start : factors[0].end]
        varies = any(t.kind == "name" and t.text not in "nNm" for t in inside) or len(inside) == 3
        alone = inside[0].text in CLOSERS and varies
        self.place = start
        if len(factors) > 1 and self.unusual(_REACH.format("the derivative")):
            alone = not alone
        factors = factors[:1] if alone else factors
        self.place = factors[-1].end
        return product(self, factors)

    def _gradient(self, word: str) -> Term:
        order = 2 if word == "hess" or self.accept("^", "2") or self.accept("2") else 1
        usual, name = self._name(self.setting.variable), self.setting.find(self.ahead(1).text)
        if self.accept("_") and name and (name.axes or name == usual):
            variable = self._variable()
        else:
            variable = Term(usual.whole, usual.axes)
        if variable.completed:
            self.needs_whole_vectors()
        order = 2 if self.accept("^", "2") else order
        if self.next.kind == "name" or self.sees("("):
            # In grad J_j and grad J^T, the subscript and the T belong to the gradient.
            named = self.next.kind == "name" and not self._name(self.next.text).axes
            body = self._alone(self._name(self.take().text)) if named else self._atom()
        elif self._starts_factor():
            body = self._differentiated()
        else:
            raise UnreadableError("Say what the gradient is of, as in grad J.")
        return terms.gradient(body, variable, order)

    def _alone(self, name: Name) -> Term:
        if name.argument:
            return self._call(name)
        self._skip_dependence()
        return Term(name.latex)
