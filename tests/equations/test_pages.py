"""No display escapes the checker, and no spec outlives what it describes."""

import json

import pytest

from logitbook.equations.chapter import Display
from tests.equations.book import find_pages
from tests.equations.pages import find_displays


@pytest.mark.parametrize(
    "markdown",
    [
        "$$z = 1$$ (eq)",
        "Text.\n\n$$\nz = 1\n$$ (eq)\n\nText.",
        "> $$\n> z = 1\n> $$ (eq)",
        "1. Item\n\n   $$\n   z = 1\n   $$ (eq)",
        "<details><summary>Solution</summary>\n\n$$z = 1$$ (eq)\n\n</details>",
        "```{note}\n$$z = 1$$ (eq)\n```",
        "::::{tip}\n:::{dropdown} Why\n:open:\n\n$$z = 1$$ (eq)\n:::\n::::",
    ],
)
def test_a_display_is_found_wherever_it_stands(markdown):
    [display] = find_displays(markdown)
    assert (display.label, display.latex.strip(), display.stray) == ("eq", "z = 1", False)


@pytest.mark.parametrize(
    "markdown",
    [
        "Text $$z = 1$$ and more.",
        "<details>\n$$z = 1$$\n</details>",
        "$$\nz =\n\n1",
        "```{math}\nz = 1\n```",
        "\\begin{align}\nz &= 1\n\\end{align}",
    ],
)
def test_mathematics_in_another_form_is_reported(markdown):
    assert any(display.stray for display in find_displays(markdown))


def test_code_and_inline_mathematics_are_not_displays():
    assert find_displays("$z = 1$ and `$$`\n\n```latex\n$$z = 1$$\n```") == []


def test_a_display_without_a_label_is_named_by_its_place():
    assert find_displays("$$a$$ (first)", "$$b$$")[1] == Display("#2", "b")


@pytest.fixture
def chapter(tmp_path):
    def write(markdown, fields=None):
        cells = [
            {"cell_type": "markdown", "source": markdown.splitlines(keepends=True)},
            {"cell_type": "code", "source": ["$$not mathematics$$"]},
        ]
        (tmp_path / "05-gradient.ipynb").write_text(json.dumps({"cells": cells}))
        if fields is not None:
            spec = f"from tests.equations import Scope, Spec\nSPEC = Spec({fields})"
            (tmp_path / "ch05.py").write_text(spec)
        [page] = find_pages(tmp_path, tmp_path)
        return "\n".join([*page.problems(), *page.planted_problems()])

    return write


def test_a_page_without_displays_needs_no_spec(chapter):
    assert chapter("Only words.") == ""


@pytest.mark.parametrize(
    ("markdown", "fields", "problem"),
    [
        ("$$z = z$$", None, "ch05 has displays but no spec"),
        (r"$$\begin{aligned} z &= z \\ &= 1 \end{aligned}$$ (eq)", "", "ch05 (eq) row 2: false"),
        ("Text $$z = z$$", "", "not a $$ block"),
        (r"$$z = 1^\dagger$$ (eq)", "", 'add "eq:1"'),
        ("$$z = z$$ (eq)", "daggers=['eq:1']", 'remove "eq:1"'),
        ("$$z = z$$ (eq)", "scopes={'gone': Scope()}", "but no display"),
        ("$$z = z$$ (eq)\n\n$$x = x$$ (eq)", "", "labels two displays"),
        ("$$u := 2z$$", "ties={'u': lambda v: 3 * v('z')}", "ch05 tie: false"),
        ("$$z = z$$", "planted=[('x', 'y')]", "no display holds 'x'"),
        ("$$z = 1z$$", "planted=[('1z', 'z')]", "still passes"),
        ("$$z = 1z$$", "planted=[('1z', '(z')]", "is unreadable"),
    ],
)
def test_a_chapter_and_its_spec_must_agree(chapter, markdown, fields, problem):
    assert problem in chapter(markdown, fields)
