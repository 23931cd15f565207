"""Which global names a piece of code reads, binds and changes, from its text alone."""

import ast
import dis
from collections.abc import Iterable, Iterator
from types import CodeType

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_SCOPES = (*_FUNCTIONS, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SURE_TO_BIND = (ast.Assign, ast.Import, ast.ImportFrom, *_FUNCTIONS)
_MUTATORS = {"append", "extend", "insert", "pop", "remove", "sort", "update", "add", "fill"}


def read(statements: Iterable[ast.stmt], known: frozenset[str] = frozenset()) -> set[str]:
    """The names whose earlier values the statements may use. Those in `known` have new ones."""
    names: set[str] = set()
    for statement in statements:
        match statement:
            case ast.For(target, values, body, orelse):
                names |= (_loaded(values) | _loaded(target)) - known
                names |= read(body, known | bound(target)) | read(orelse, known)
            case ast.If(test, body, orelse) | ast.While(test, body, orelse):
                names |= (_loaded(test) - known) | read(body, known) | read(orelse, known)
            case _:
                names |= _loaded(statement) - known
        known |= replaced(statement)
    return names


def read_when_called(node: ast.AST) -> set[str]:
    """The names that the functions defined here look up, which they do only when they run."""
    functions = (part for part in ast.walk(node) if isinstance(part, _FUNCTIONS))
    return {name for f in functions for name in _loaded(f)} & _loaded(node)


def bound(node: ast.AST) -> set[str]:
    """The names to which it may give a value."""
    names = set()
    for part in _outside_scopes(node):
        match part:
            case (
                ast.Name(name, ast.Store() | ast.Del()) | ast.FunctionDef(name) | ast.ClassDef(name)
            ):
                names.add(name)
            case ast.alias(name, nickname):
                names.add(nickname or name.partition(".")[0])
    return names


def replaced(statement: ast.stmt) -> set[str]:
    """The names to which it is sure to give a value."""
    return bound(statement) if isinstance(statement, _SURE_TO_BIND) else set()


def changed(statement: ast.stmt) -> set[str]:
    """The names whose objects it changes in place, in the ways that the book's cells do."""
    names = set()
    for part in ast.walk(statement):
        match part:
            case ast.Subscript(owner, _, ast.Store() | ast.Del()) | ast.Attribute(
                owner, _, ast.Store() | ast.Del()
            ):
                names |= _loaded(owner)
            case ast.Call(ast.Attribute(owner, method)) if method in _MUTATORS:
                names |= _loaded(owner) - {"np"}
    return names


def generators(statement: ast.stmt) -> set[str]:
    """The names that it binds to random generators, which every use changes."""
    names = set()
    for part in _outside_scopes(statement):
        match part:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                pairs = list(zip(targets, values, strict=False))
            case ast.Assign([target], value):
                pairs = [(target, value)]
            case _:
                continue
        for target, value in pairs:
            if isinstance(value, ast.Call) and ast.unparse(value.func).endswith("default_rng"):
                names |= bound(target)
    return names


def _outside_scopes(node: ast.AST) -> Iterator[ast.AST]:
    """The node and its parts, without the insides of functions and comprehensions."""
    yield node
    if not isinstance(node, _SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from _outside_scopes(child)


def _loaded(node: ast.AST) -> set[str]:
    names = set()
    for part in _outside_scopes(node):
        match part:
            case ast.Name(name, ast.Load() | ast.Del()) | ast.AugAssign(ast.Name(name)):
                names.add(name)
            case _ if isinstance(part, _SCOPES):
                # Python's compiler knows which of a scope's names are its own.
                names |= _looked_up(compile(ast.unparse(part), "", "exec"))
    return names


def _looked_up(code: CodeType) -> set[str]:
    loads = ("LOAD_NAME", "LOAD_GLOBAL")
    names = {step.argval for step in dis.get_instructions(code) if step.opname in loads}
    return names.union(*(_looked_up(c) for c in code.co_consts if isinstance(c, CodeType)))
