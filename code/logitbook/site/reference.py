"""The library's reference, written from its docstrings into the page that asks for it."""

import importlib
import inspect
import re
from collections.abc import Iterator
from typing import Any, NoReturn

from sphinx.application import Sphinx

MARKER = "<!-- reference -->"
MODULES = (
    *("fitting", "inference", "evaluation", "tables", "sklearn"),
    *("model", "optimizers", "features", "datasets", "drawing.animation"),
    *("learning.bayes", "learning.text", "learning.sparse", "learning.streams"),
    *("learning.generative", "learning.margins", "learning.network"),
)


def insert_reference(_: Sphinx, _page: str, source: list[str]) -> None:
    """Replace the marker, if this page has it."""
    if MARKER in source[0]:
        source[0] = source[0].replace(MARKER, "\n\n".join(_sections()))


def _sections() -> Iterator[str]:
    for name in MODULES:
        module = importlib.import_module(f"logitbook.{name}")
        yield f"## {module.__name__}"
        yield _prose(module)
        titles = getattr(module, "__all__", None) or _own(module, module.__name__)
        members = {title: getattr(module, title) for title in titles}
        functions = [title for title in titles if inspect.isfunction(members[title])]
        classes = [title for title in titles if inspect.isclass(members[title])]
        classes.sort(key=lambda title: issubclass(members[title], BaseException))
        for title in (*functions, *classes):
            yield f"### {title}"
            yield from _entry(title, members[title])


def _own(owner: Any, module: str) -> list[str]:
    """The public names that are defined here, and not imported."""
    return [
        name
        for name, member in vars(owner).items()
        if not name.startswith("_") and getattr(member, "__module__", None) == module
    ]


def _entry(title: str, member: Any) -> Iterator[str]:
    is_made = inspect.isclass(member) and issubclass(member, BaseException | str)
    if not (is_made or getattr(member, "_is_protocol", False)):  # nobody calls these
        yield f"`{title}{_parameters(member)}`"
    yield _prose(member)
    if inspect.isclass(member):
        parts = {name: part for base in member.__mro__[::-1] for name, part in _ours(base)}
        lines = []
        for name in parts:
            part = getattr(member, name)
            if getattr(part, "__annotations__", {}).get("return") is NoReturn:  # it only refuses
                continue
            call = "" if isinstance(part, property) else _parameters(part)
            lines.append(f"- `.{name}{call}` {' '.join(_prose(part).split())}")
        yield "\n".join(lines)


def _ours(kind: type) -> Iterator[tuple[str, Any]]:
    if kind.__module__.startswith("logitbook."):
        for name, part in vars(kind).items():
            is_code = inspect.isfunction(part) or isinstance(part, property | classmethod)
            if is_code and not name.startswith(("_", "set_")):
                yield name, part


def _parameters(function: Any) -> str:
    """The signature without its types, which are long."""
    parameters = [
        p.replace(annotation=p.empty)
        for p in inspect.signature(function).parameters.values()
        if p.name != "self"
    ]
    return re.sub(r"<function (\w+) at \w+>", r"\1", str(inspect.Signature(parameters)))


def _prose(member: Any) -> str:
    """A docstring as Markdown in which only `code` is markup."""
    pieces = re.split(r"(`[^`]*`)", inspect.getdoc(member) or "")
    pieces[::2] = [re.sub(r"([*_<>\[\]$|#\\])", r"\\\1", piece) for piece in pieces[::2]]
    return "".join(pieces)
