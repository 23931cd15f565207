"""Find the displayed equations of a page, with the parser that builds the book."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.mdit import create_md_parser

from logitbook.equations.chapter import Display

_MYST = create_md_parser(
    MdParserConfig(enable_extensions={"dollarmath", "colon_fence", "amsmath", "deflist"}),
    RendererHTML,
)
_CODE_DIRECTIVES = ("{code", "{literalinclude}", "{sourcecode}")
_CODE_OR_COMMENT = re.compile(r"(`+).*?\1|<!--.*?-->", re.DOTALL)
_DISPLAY_MARK = re.compile(r"\$\$|\\begin\{(?:align|equation|gather)|\.\. math::")


def read_page(path: Path) -> list[Display]:
    """The displays of a notebook or a Markdown file, in order."""
    text = path.read_text(encoding="utf-8")
    if path.suffix != ".ipynb":
        return find_displays(text)
    cells = json.loads(text)["cells"]
    return find_displays(*("".join(c["source"]) for c in cells if c["cell_type"] == "markdown"))


def find_displays(*cells: str) -> list[Display]:
    """The displays of some Markdown cells, in order."""
    found = [display for cell in cells for display in _displays(cell)]
    return [Display(d.label or f"#{k}", d.latex, d.stray) for k, d in enumerate(found, 1)]


def _displays(markdown: str) -> Iterator[Display]:
    for token in _MYST.parse(markdown):
        if token.type in ("math_block", "math_block_label"):
            yield Display(token.info, token.content)
        elif _is_stray(token):
            yield Display("", token.content, stray=True)
        elif _holds_markdown(token):
            yield from _displays(token.content)


def _holds_markdown(token: Token) -> bool:
    info = token.info.strip()
    directive = info.startswith("{") and not info.startswith(_CODE_DIRECTIVES)
    return token.type in ("fence", "colon_fence") and (directive or token.markup[0] == ":")


def _is_stray(token: Token) -> bool:
    if token.type == "amsmath" or token.info.strip().startswith("{math}"):
        return True
    prose = token.type in ("inline", "html_block", "code_block")
    return prose and bool(_DISPLAY_MARK.search(_CODE_OR_COMMENT.sub("", token.content)))
