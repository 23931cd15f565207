"""A cell that runs in the page gives what it would give in a notebook, or says why not."""

import numpy as np
import pytest

from logitbook.cells.running import run_cell

AXIS = "from logitbook.drawing import *\na = Axis('', 0, 1)\n"


def shown(code, *above, edited=()):
    pieces = []
    run_cell([(text, k in edited) for k, text in enumerate(above)], code, pieces.append)
    return pieces


def text(*cells, **options):
    return "".join(piece["text"] for piece in shown(*cells, **options))


def as_a_notebook(code, *above):
    """The peer: every cell runs, in order."""
    names = {}
    for cell in above:
        exec(cell, names)
    return f"{eval(code, names)!r}\n"


@pytest.mark.parametrize(
    "cells",
    [
        ["a = 1", "a = a + 1", "b = a", "a = 7", "b"],
        ["a = []", "for k in range(3): a.append(k)", "a"],
        ["a = {}", "a['x'] = 1", "a"],
        ["a = 1", "a += 2", "a"],
        ["a = 1", "if a > 5: a = 9", "a"],
        ["k = 8", "for k in (): pass", "k"],
        ["a = 1", "def f(): return a", "a = 2", "f()"],
        [
            "def f(): return g()",
            "def g(): return a",
            "a = 2",
            "table = {0: f}",
            "a = 3",
            "table[0]()",
        ],
        ["a = 1", "f = lambda a=a: a", "a = 2", "f()"],
        ["x = [1, 2]", "y = [x for x in x]", "y"],
        ["import numpy as np", "r, b = np.random.default_rng(0), 1", "r.random()", "r.random()"],
        [
            "import numpy as np",
            "r = np.random.default_rng(0)",
            "def draw(): return r.random()",
            "first = draw()",
            "draw()",
        ],
        ["a = 1", "b = 2", "eval('a + b')"],
        ["import os.path", "os.sep"],
    ],
    ids=" / ".join,
)
def test_a_cell_has_the_names_that_a_notebook_would_give_it(cells):
    *above, code = cells
    assert text(code, *above) == as_a_notebook(code, *above)


def test_statements_that_the_cell_does_not_need_are_not_run():
    above = "a = 1\nlines = []\nfor k in range(3):\n    lines.append(1 / 0)"
    assert text("lines = []\nfor k in (a, 2):\n    lines.append(k)\nlines", above) == "[1, 2]\n"


def test_whatever_the_reader_does_above_takes_effect():
    above = ["import numpy as np", "a = np.zeros(2)", "np.add(a, 1, out=a)"]
    assert text("print(a)", *above, edited=[2]) == "[1. 1.]\n"
    counting = ["calls = []\ndef f(): calls.append(1)", "f()", "f()"]
    assert text("len(calls)", *counting, edited=[0]) == "2\n"


def test_what_the_cells_above_show_is_not_shown_again():
    above = "from logitbook.notebook import show_table\nprint(1)\nshow_table(['a'], [[1]])\nb = 2"
    assert text("b", above, edited=[0]) == "2\n"


def test_a_run_leaves_nothing_behind():
    assert text("import numpy as np\nnp.set_printoptions(precision=1)\na = 1") == ""
    assert str(np.array([0.125])) == "[0.125]"
    assert "NameError" in text("a")


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        ("a = 1\nb = c", 2, "NameError on line 2: name 'c' is not defined"),
        ("def f():\n    return 1 / 0\n\nf()", 2, "ZeroDivisionError on line 2"),
        ("\n\nhalf(None)", 3, "TypeError on line 3"),
        ("from logitbook import fit\nfit([1, 2], [0, 1])", 2, "No finite fit"),
        ("a = 1\nif a\n    pass", 2, "Line 2 is not valid Python"),
        ("\nreturn 1", 2, "outside function"),
        ("%timeit 1", 1, "only in a notebook"),
        ("import absent_package", 1, "there is no absent_package here"),
        ("input()", 1, "nobody to ask"),
        ("raise SystemExit(3)", 1, "SystemExit"),
        ("while True: print(1)", 1, "never ends"),
        ("from logitbook.drawing import Line\nLine([], [], colour='red')", 2, "one of ink, grey"),
        ("from logitbook.notebook import show\nshow([1])", 2, "not a list"),
        ("from logitbook.drawing import *\na = Axis('', 0, 1, log=True)", 2, "above zero"),
        (f"{AXIS}Panel(a, a, Points(0, 0))", 3, "a list of marks"),
        (f"{AXIS}Panel(a, a, [Points(['F'], [0])])", 3, "could not convert string"),
        ("import numpy\nnumpy.broadcast_to(0, 2)[0] = 1", 2, "Change a copy"),
        ("raise OSError('a read-only disk')", 1, "a read-only disk"),
        ("1" * 20_001, 0, "at most 20,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_error_points_to_the_readers_line(code, line, words):
    *_, fault = shown(code, "\n" * 9 + "def half(a): return a / 2")
    assert (fault["line"], "above" in fault) == (line, False)
    assert words in fault["text"]


@pytest.mark.parametrize("broken", ["b = 1\n1 / 0\na = 5", "b = 1\na = = 5"])
def test_an_error_above_is_reported_and_the_cell_still_runs(broken):
    fault, result = shown("a", "a = 1", broken, edited=[1])
    assert (fault["above"], fault["line"], result["text"]) == (1, 2, "1\n")


def test_text_tables_and_pictures_come_in_order_and_words_stay_words():
    code = """
        from logitbook.drawing import Axis, Panel
        from logitbook.notebook import show_table
        print("first")
        show_table(["<b>"], [[1]])
        Panel(Axis("<i>", 0, 1), Axis("", 0, 1), [])
    """
    *printed, table, picture = shown(code)
    assert "".join(piece["text"] for piece in printed) == "first\n"
    assert "<table" in table["html"] and "&lt;b&gt;" in table["html"]
    assert "lb-scene" in picture["html"] and "&lt;i&gt;" in picture["html"]


def test_help_gives_a_signature_and_a_seed_does_not_outlive_its_run():
    assert text("def f(a: int, b=2): 'Adds.'\nhelp(f)") == "f(a, b=2)\n\nAdds.\n"
    draws = [text("import random\nprint(random.random())\nrandom.seed(0)") for _ in range(3)]
    assert len(set(draws)) == 3


def test_too_much_output_is_cut_short():
    assert text("print('a' * 10**6)") == "a" * 10_000 + "\n… and more, which is not shown.\n"
    endless = "from logitbook.notebook import show_table\nwhile True: show_table(['a' * 999], [])"
    assert "too large for the page" in shown(endless)[-1]["text"]
