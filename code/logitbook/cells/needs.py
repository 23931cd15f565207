"""Which statements of the cells above a cell must run before it.

Running them all would keep a reader waiting for experiments that their cell never uses. So the
book's own statements run only if they bear on a name that is needed. The reader's code may do
anything, so it always runs.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from logitbook.cells import names

_SEE_EVERY_NAME = {"dir", "eval", "exec", "globals", "locals", "vars"}


@dataclass(frozen=True)
class Cell:
    """A cell's statements, and whether they are the reader's own."""

    statements: Sequence[ast.stmt]
    edited: bool = False


@dataclass(frozen=True)
class Effect:
    """What one statement does. It `writes` any name that it binds or whose object it changes."""

    statement: ast.stmt
    reads: set[str]
    writes: set[str]
    always_runs: bool


def needed(above: Sequence[Cell], cell: Cell) -> list[list[ast.stmt]]:
    """For each cell above, those of its statements that this one depends on."""
    *earlier, own = effects([*above, cell])
    wanted: set[str] = set()
    for effect in reversed(own):
        wanted = (wanted - names.replaced(effect.statement)) | effect.reads
    chosen: list[list[ast.stmt]] = [[] for _ in above]
    for place in reversed(range(len(above))):
        for effect in reversed(earlier[place]):
            if effect.always_runs or wanted & (effect.writes | _SEE_EVERY_NAME):
                chosen[place].insert(0, effect.statement)
                # The reader's cell may stop early, and leave a name as it was.
                wanted -= set() if above[place].edited else names.replaced(effect.statement)
                wanted |= effect.reads
    return chosen


def effects(cells: Sequence[Cell]) -> Iterator[list[Effect]]:
    """The effect of each statement, cell by cell."""
    history = _History()
    for cell in cells:
        yield [history.follow(statement, cell.edited) for statement in cell.statements]


class _History:
    """What the statements so far say about the object behind each name."""

    def __init__(self) -> None:
        self.looks_up: dict[str, set[str]] = {}  # if it is a function, or holds one
        self.generators: set[str] = set()
        self.readers_functions: set[str] = set()

    def follow(self, statement: ast.stmt, edited: bool) -> Effect:
        plain, own = names.read([statement]), names.read_when_called(statement)
        indirect = self._through_calls(plain)
        reads, bound = plain | indirect, names.bound(statement)
        writes = bound | names.changed(statement) | (reads & self.generators)
        always_runs = edited or bool(reads & self.readers_functions)

        for name in names.replaced(statement):
            self.looks_up.pop(name, None)
        for name in writes - self.generators:
            self.looks_up[name] = self.looks_up.get(name, set()) | own | indirect
        self.generators |= names.generators(statement)
        self.readers_functions |= bound if edited and own else set()
        return Effect(statement, reads, writes, always_runs)

    def _through_calls(self, start: set[str]) -> set[str]:
        """The names that using these may look up, at any depth."""
        found: set[str] = set()
        while start := {n for name in start for n in self.looks_up.get(name, ())} - found:
            found |= start
        return found
