"""Typeset and number equations at build time.

A derivation's rows become a CSS grid in place of one rigid `aligned` block, so that on a phone a
long row wraps and its reason drops below it.
"""

import re
from html import escape
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.builders import Builder
from sphinx.environment import BuildEnvironment
from sphinx.transforms import SphinxTransform
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

from logitbook.equations.steps import split_relations, split_steps
from logitbook.site import katex
from logitbook.site.notebooks import number_of

_LOG = logging.getLogger(__name__)
_WORDS = re.compile(r"(?<![_^{])\\text\{([^{}$\\]*)\}")
_LABEL = re.compile(r"\(([\w-]+)\)")
_TERM = re.compile(r'<var class="lb-(\w+)">(.)</var>')
# How KaTeX sets letters that are symbols. With no face they are upright capitals, such as Σ.
_LETTERS = re.compile(
    r'(<span class="mord (?:mathnormal|mathbf|mathcal|boldsymbol)[^>]*>)([^\W\d]+)(?=</span>)'
    r'|(<span class="mord(?: mtight)?">)([Α-Ω])(?=</span>)'
)


class NumberEquations(SphinxTransform):
    """Number labelled equations within their chapter, and show `[(label)](#label)` as a number."""

    default_priority = 800  # before MyST resolves links

    def apply(self, **_: Any) -> None:
        page = self.env.docname
        labelled = (n for n in self.document.findall(nodes.math_block) if n.get("label"))
        for count, node in enumerate(labelled, 1):
            node["number"] = number_of(page, count)
            self.env.domaindata["math"]["objects"][node["label"]] = page, node["number"]
            self.env.metadata[page].setdefault("equations", {})[node["label"]] = node.astext()

        for link in list(self.document.findall(_names_an_equation)):
            assert isinstance(link, nodes.Element)
            label = link.astext()[1:-1]
            text = nodes.literal(label, label)
            reference = addnodes.pending_xref(
                "", text, refdomain="math", reftype="eq", reftarget=label, refwarn=True
            )
            reference.source, reference.line = link.source, link.line
            link.replace_self(reference)


class KeepWhole(SphinxTransform):
    """Keep a short inline formula on one line, with the punctuation that follows it."""

    default_priority = 800

    def apply(self, **_: Any) -> None:
        for node in list(self.document.findall(nodes.math)):
            if len(re.sub(r"\\[a-zA-Z]+", "x", node.astext())) > 30:
                continue
            whole = nodes.inline(classes=["lb-whole"])
            node.replace_self(whole)
            whole += node
            after = whole.next_node(descend=False, siblings=True)
            if isinstance(after, nodes.Text) and (marks := re.match(r"[.,;:?)]+", after)):
                whole += nodes.Text(marks[0])
                whole.parent.replace(after, nodes.Text(after[marks.end() :]))


def _names_an_equation(node: nodes.Node) -> bool:
    if not isinstance(node, nodes.reference | addnodes.pending_xref):
        return False
    target = node.get("reftargetid") or node.get("refuri", "").rpartition("#")[2]
    return node.astext() == f"({target})"


def equations(env: BuildEnvironment) -> dict[str, tuple[str, str, str]]:
    """Each labelled equation's page, number and LaTeX."""
    return {
        label: (page, number, env.metadata[page]["equations"][label])
        for label, (page, number) in env.domaindata["math"]["objects"].items()
    }


def _typeset(latex: str, page: str) -> str:
    try:
        return katex.render(latex)
    except ValueError as error:
        _LOG.warning("Cannot typeset %s: %s", latex, error, location=page)
        return escape(latex)


def visit_inline(writer: HTML5Translator, node: nodes.math) -> None:
    """Write `$...$`."""
    writer.body.append(_typeset(node.astext(), writer.builder.current_docname))
    raise nodes.SkipNode


def visit_display(writer: HTML5Translator, node: nodes.math_block) -> None:
    """Write `$$...$$`."""
    html = display(
        node.astext(), node.get("number"), writer.builder, writer.builder.current_docname
    )
    writer.body.append(f"{writer.starttag(node, 'div', CLASS='lb-math')}{html}</div>\n")
    raise nodes.SkipNode


def display(latex: str, number: str | None, builder: Builder, page: str) -> str:
    """A display's rows and its number, for this page."""

    def cell(kind: str, latex: str) -> str:
        html = latex and _typeset(rf"\displaystyle {latex}", page)
        return f'<span class="lb-{kind}">{html}</span>'

    steps = split_steps(latex)
    if r"\begin{aligned}" in latex:
        rows = "".join(
            f'<div class="lb-step">{cell("left", step.left)}{cell("right", "{}" + step.right)}'
            f'<span class="lb-reason">{_reason(step.reason, builder, page)}</span></div>'
            for step in steps
        )
        body = f'<div class="lb-steps">{rows}</div>'
    else:
        relations = "".join(cell("relation", part) for part in split_relations(steps[0].right))
        body = f'<div class="lb-relations">{relations}</div>'
    return body + (f'<span class="lb-number">({number})</span>' if number else "")


def _reason(latex: str, builder: Builder, page: str) -> str:
    """Words as text, which can wrap, with each (label) in them as a link to its number."""
    known = builder.env.domaindata["math"]["objects"]

    def numbered(label: re.Match[str]) -> str:
        if label[1] not in known:
            return label[0]
        home, number = known[label[1]]
        return (
            f'<a href="{builder.get_relative_uri(page, home)}#equation-{label[1]}">({number})</a>'
        )

    def formula(part: str) -> str:
        # As text, a dagger stays on the line of the word before it.
        return "†" if part.strip() == r"^\dagger" else part.strip() and _typeset(part, page)

    pieces = _WORDS.split(latex)
    pieces[::2] = map(formula, pieces[::2])
    pieces[1::2] = [_LABEL.sub(numbered, escape(words)) for words in pieces[1::2]]
    return "".join(pieces)


def coloured(body: str) -> str:
    """The page, with each symbol that one of its figures names in that mark's colour."""
    colours = {term: colour for colour, term in _TERM.findall(body)}

    def tinted(found: re.Match[str]) -> str:
        tag, letters = filter(None, found.groups())
        names = letters.replace("L", "ℒ") if "mathcal" in tag else letters
        return tag + "".join(
            f'<span class="lb-{colours[name]}">{letter}</span>' if name in colours else letter
            for name, letter in zip(names, letters, strict=True)
        )

    return _LETTERS.sub(tinted, body) if colours else body
