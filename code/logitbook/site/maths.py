"""Typeset and number equations at build time.

A derivation's rows become a CSS grid in place of one rigid `aligned` block, so that on a phone a
long row wraps and its reason drops below it.
"""

import re
from html import escape
from pathlib import PurePosixPath
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms import SphinxTransform
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

from logitbook.equations.steps import split_relations, split_steps
from logitbook.site import katex

_LOG = logging.getLogger(__name__)
_WORDS = re.compile(r"(?<![_^{])\\text\{([^{}$\\]*)\}")
_LABEL = re.compile(r"\(([\w-]+)\)")


class NumberEquations(SphinxTransform):
    """Number labelled equations within their chapter, and show `[(label)](#label)` as a number."""

    default_priority = 800  # before MyST resolves links

    def apply(self, **_: Any) -> None:
        chapter = re.match(r"0*(\d*)", PurePosixPath(self.env.docname).name)
        prefix = f"{chapter[1]}." if chapter and chapter[1] else ""
        labelled = (n for n in self.document.findall(nodes.math_block) if n.get("label"))
        for count, node in enumerate(labelled, 1):
            node["number"] = f"{prefix}{count}"
            self.env.domaindata["math"]["objects"][node["label"]] = self.env.docname, node["number"]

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


def _typeset(latex: str, node: nodes.Element) -> str:
    try:
        return katex.render(latex)
    except ValueError as error:
        _LOG.warning("Cannot typeset %s: %s", latex, error, location=node)
        return escape(latex)


def visit_inline(writer: HTML5Translator, node: nodes.math) -> None:
    """Write `$...$`."""
    writer.body.append(_typeset(node.astext(), node))
    raise nodes.SkipNode


def visit_display(writer: HTML5Translator, node: nodes.math_block) -> None:
    """Write `$$...$$`."""

    def cell(kind: str, latex: str) -> str:
        html = latex and _typeset(rf"\displaystyle {latex}", node)
        return f'<span class="lb-{kind}">{html}</span>'

    steps = split_steps(node.astext())
    if r"\begin{aligned}" in node.astext():
        rows = "".join(
            f'<div class="lb-step">{cell("left", step.left)}{cell("right", "{}" + step.right)}'
            f'<span class="lb-reason">{_reason(step.reason, writer, node)}</span></div>'
            for step in steps
        )
        body = f'<div class="lb-steps">{rows}</div>'
    else:
        relations = "".join(cell("relation", part) for part in split_relations(steps[0].right))
        body = f'<div class="lb-relations">{relations}</div>'
    number = f'<span class="lb-number">({node["number"]})</span>' if node.get("number") else ""
    writer.body.append(f"{writer.starttag(node, 'div', CLASS='lb-math')}{body}{number}</div>\n")
    raise nodes.SkipNode


def _reason(latex: str, writer: HTML5Translator, node: nodes.Element) -> str:
    """Words as text, which can wrap, with each (label) in them as its number."""
    equations = writer.builder.env.domaindata["math"]["objects"]

    def numbered(label: re.Match[str]) -> str:
        return f"({equations[label[1]][1]})" if label[1] in equations else label[0]

    pieces = _WORDS.split(latex)
    pieces[::2] = [part.strip() and _typeset(part, node) for part in pieces[::2]]
    pieces[1::2] = [escape(_LABEL.sub(numbered, words)) for words in pieces[1::2]]
    return "".join(pieces)
