"""Give a class to each kind of passage, so that the page can tell them apart at a glance.

The chapters' Markdown is plain, so the kinds are known by the pattern of docs/writing.md.
"""

import re
from html import unescape

from docutils import nodes
from sphinx.application import Sphinx


def mark_blocks(_: Sphinx, doctree: nodes.document, _page: str) -> None:
    """Mark the exercises, pitfalls, results, summary and heading, and fold "Going further"."""
    taken = {name for node in doctree.findall(nodes.Element) for name in node["ids"]}
    for section in list(doctree.findall(nodes.section)):
        if section.get("slug") and section["slug"] not in taken:
            section["ids"].append(section["slug"])  # as a notebook's link spells it
        if not isinstance(section.parent, nodes.section):
            _split_title(section)
        elif _heading(section.parent) == "Going further":
            title, *body = section.children
            opening = _html('<details class="lb-further"><summary>')
            section[:] = [opening, title, _html("</summary>"), *body, _html("</details>")]
        elif _heading(section) == "Exercises":
            _box_exercises(section)
        elif _heading(section) == "Summary" and section.parent.parent is doctree:
            section["classes"].append("lb-summary")
        elif _heading(section) == "Where it goes wrong":
            _box_pitfalls(section)
    for printed in doctree.findall(nodes.literal_block):
        is_text = "stream" in printed["classes"] or printed.get("language") == "text"
        if is_text and len(re.findall(r"(?m)^(?=.{45}).*\S  +\S", printed.astext())) > 2:
            printed["classes"].append("lb-aligned")  # wider than a phone, and in columns
    for italic in doctree.findall(nodes.emphasis):
        if italic.astext().startswith("About ") and italic.astext() == italic.parent.astext():
            italic["classes"].append("lb-needs")  # the reading time, and what to know first
    for quote in doctree.findall(nodes.block_quote):
        is_aim = quote.astext().startswith("In this chapter")
        quote["classes"].append("lb-aim" if is_aim else "lb-result")
    for bold in doctree.findall(nodes.strong):
        if _lead(bold.parent) != bold.astext() and len(bold.astext().split()) > 4:
            bold["classes"].append("lb-result")


def _heading(section: nodes.Element) -> str:
    return section[0].astext()


def _lead(node: nodes.Node) -> str:
    """The bold words with which a paragraph starts, if it does."""
    if not isinstance(node, nodes.paragraph):
        return ""
    first = next((child for child in node.children if child.astext()), None)
    return first.astext() if isinstance(first, nodes.strong) else ""


def _split_title(section: nodes.Element) -> None:
    title = section[0]
    if isinstance(title, nodes.title) and ": " in title.astext():
        topic, question = title.astext().split(": ", 1)
        title[:] = [nodes.Text(f"{topic}: "), nodes.inline("", question, classes=["lb-question"])]


def _box_exercises(section: nodes.section) -> None:
    """Put each question in a box with its place to answer, its hint and its solution."""
    children, section[:] = list(section.children), []
    box: nodes.Element = section
    for child in children:
        if re.match(r"\d+\. ", _lead(child)):
            section += (box := nodes.container(classes=["lb-problem"]))
        box += child


def _box_pitfalls(section: nodes.section) -> None:
    """Box each paragraph that starts in bold, with an equation that ends it and what follows."""
    children, section[:] = list(section.children), []
    box: nodes.Element = section
    for child in children:
        is_remark = isinstance(child, nodes.paragraph) and isinstance(box[-1], nodes.math_block)
        if _lead(child):
            section += (box := nodes.container(classes=["lb-pitfall"]))
        elif not (is_remark or isinstance(child, nodes.math_block)):
            box = section
        box += child


def with_hanging_lines(body: str) -> str:
    """The page, in which a long line of code wraps to the right of its own indentation."""

    def hung(line: str) -> str:
        text = unescape(re.sub("<[^>]*>", "", line))
        indent = len(text) - len(text.lstrip(" "))
        is_long = indent and len(text) > 36
        return f'<span class="lb-line" style="--indent:{indent}">{line}</span>' if is_long else line

    listing = r'(?s)(class="highlight-i?python3? [^>]*><div class="highlight"><pre>)(.*?)(?=</pre>)'
    return re.sub(listing, lambda code: code[1] + "\n".join(map(hung, code[2].split("\n"))), body)


def _html(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")
