"""Whether an expression is the ending that an exercise asks for."""

from collections import Counter
from collections.abc import Iterator

from mpmath import mp

from logitbook.equations import tree
from logitbook.equations.errors import EquationError, TooLargeError
from logitbook.equations.namespace import read_symbol
from logitbook.equations.plain import Goal, Setting
from logitbook.equations.plain.lines import read_side
from logitbook.equations.trials import Trials

OPERATORS = ("sum", "prod", "det", "derivative", "e")


class Recogniser:
    """Looks at expressions in which the reader's `own` names are spelled out."""

    def __init__(self, trials: Trials, given: Setting) -> None:
        self.trials, self.given = trials, given
        self.words = {_stem(read_symbol(n.whole)): n.word for n in given.names}
        self.own = {
            _stem(read_symbol(name.whole)): trials.parse(name.definition.partition(":=")[2])
            for name in trials.setting.names
            if name not in given.names
        }

    def nodes(self, node: tree.Node) -> Iterator[tree.Node]:
        for part in node.walk():
            self.trials.budget.spend(1)
            yield part
            if isinstance(part, tree.Symbol) and _stem(part) in self.own:
                yield from self.nodes(self.own[_stem(part)])

    def uses(self, latex: str) -> Counter[str]:
        """How often each of the exercise's names appears, and each of the OPERATORS."""
        return Counter(filter(None, map(self._word, self.nodes(self.trials.parse(latex)))))

    def _word(self, node: tree.Node) -> str:
        match node:
            case tree.Symbol("e", False, (), ()) | tree.Operation("exp"):
                return "e"
            case tree.Symbol() if (
                plain := node.unprimed()
            ) and plain.letter not in self.given.indices:
                return "derivative"
            case tree.Symbol():
                return self.words.get(_stem(node)) or self.words.get((*_stem(node)[:2], ""), "")
            case tree.Reduction():
                return node.operator[1:]
            case tree.Derivative() | tree.Gradient():
                return "derivative"
            case tree.Operation("det"):
                return "det"
        return ""

    def is_ending(self, latex: str, goal: Goal) -> bool:
        """Whether it has the form that the goal asks for. Its value is not looked at."""
        uses = self.uses(latex)
        count = sum(times for word, times in uses.items() if word not in OPERATORS)
        allowed = {*goal.names.split(), "e"} - {goal.without}
        if not set(uses) <= allowed or count > goal.most or (goal.needs and not uses[goal.needs]):
            return False
        if not (goal.parts or goal.lacks):
            return True
        held = {self._fingerprint(node) for node in self.nodes(self.trials.parse(latex))}

        def holds(part: str) -> bool:
            forms = (read_side(form, self.given).latex for form in part.split(" or "))
            return any(self._fingerprint(self.trials.parse(form)) in held for form in forms)

        return all(map(holds, goal.parts)) and not any(map(holds, goal.lacks))

    def _fingerprint(self, node: tree.Node) -> frozenset[str]:
        """The sizes of a part's values, which p - y shares with y_i - p_i."""
        try:
            return frozenset(mp.nstr(abs(number), 15) for number in self.trials.numbers(node))
        except TooLargeError:
            raise
        except (EquationError, ZeroDivisionError):
            return frozenset()


def _stem(symbol: tree.Symbol) -> tuple[str, int, str]:
    """What X, x_i and x_ij share, and what tells S from s, and n_0 from n_1."""
    key = symbol.literal_key
    return key.stem, key.rank, key.subscript if key.subscript.isdigit() else ""
