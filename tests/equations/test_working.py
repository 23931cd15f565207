"""A reader's derivation: a right line is never called wrong, and a wrong one never passes."""

import random
import re
import tomllib
from pathlib import Path
from string import ascii_letters
from textwrap import dedent

import pytest

from logitbook.equations.plain.lines import read_lines
from logitbook.equations.working import check_working
from logitbook.exercises import Derivation
from logitbook.exercises.settings import LOG_LOSS
from logitbook.paths import BOOK
from logitbook.site import katex
from tests.book import exercises

DERIVATIONS = {key: e for key, e in exercises().items() if isinstance(e, Derivation)}
TYPED = tomllib.loads(Path(__file__).with_name("typed.toml").read_text("utf-8"))
VARIANCE = "V = (W_0 + W_1)/det(X^T S X) = 1/W_0 + 1/W_1\n"
each = pytest.mark.parametrize("key", DERIVATIONS)


def checked(key, text):
    exercise = DERIVATIONS[key]
    text = dedent(text).strip()
    return check_working(text, exercise.setting, exercise.goals, exercise.shown, exercise.opening)


@each
def test_what_students_typed_is_judged_as_it_was_meant(key):
    answers = TYPED[key]
    for text in answers["right"]:
        assert (finding := checked(key, text)).state == "reached", (text, finding)
    for text in answers.get("unread", ()):
        assert (finding := checked(key, text)).state in ("unread", "unfinished"), (text, finding)
    for wrong in answers["wrong"]:
        finding = checked(key, wrong["text"])
        assert (finding.state, finding.line) == ("unequal", wrong["line"]), (wrong, finding)


@each
def test_every_line_that_is_read_can_be_typeset(key):
    lines = (line for text in TYPED[key]["right"] for line in DERIVATIONS[key].typeset(text))
    for line in lines:
        assert "katex" in katex.render(line["latex"])


@each
def test_neither_the_start_nor_part_of_the_way_reaches_the_goal(key):
    exercise = DERIVATIONS[key]
    start, lines = exercise.goals[0].starts[0], dedent(exercise.solution).strip().split("\n")
    restated = f"{start}\n= {start}\n= 1*({start})\n= ({start}) + 0"
    for text in (restated, "\n".join(lines[:1] * 3), "\n".join(lines[: len(lines) // 2])):
        assert checked(key, text).state == "unfinished", text


@each
def test_a_changed_sign_or_factor_in_any_step_never_passes(key):
    lines = dedent(DERIVATIONS[key].solution).strip().split("\n")
    for place, line in enumerate(lines):
        *left, right = re.split(r"(?:^| )= (?!k)", line)
        if right in ("0", ">= 0") or (place == 0 and not left):
            continue
        for slip in (f"-({right})", f"1.001 ({right})"):
            spoilt = [*lines[:place], " = ".join([*left, slip]), *lines[place + 1 :]]
            finding = checked(key, "\n".join(spoilt))
            assert (finding.state, finding.line) == ("unequal", place + 1), (spoilt, finding)


@pytest.mark.parametrize("key", ["ch01.from_tanh", "ch05.by_matrices", "ch12.variance"])
def test_a_name_of_the_readers_own_may_be_any_free_letter(key):
    exercise = DERIVATIONS[key]
    taken = {*"eT", *exercise.setting.indices}
    for letter in sorted(set(ascii_letters) - taken):
        if not exercise.setting.find(letter):
            text = f"{letter} = 3/2\n2 {letter} = 3\n{dedent(exercise.solution).strip()}"
            assert (finding := checked(key, text)).state == "reached", (letter, finding)


def test_a_reading_that_was_only_tried_reaches_nothing():
    finding = checked("ch15.peak", "x = -theta_1/2 theta_2")
    assert "two ways" in finding.message and "reach" not in finding.message


def test_an_ending_that_was_given_needs_a_step_before_it():
    finding = checked("ch05.sigmoid_slope", "sigma'(z) = sigma(z)(1 - sigma(z))")
    assert "Show a step" in finding.message
    assert checked("ch10.ridge_step", "w = u/(1 + a)").state == "reached"


@pytest.mark.parametrize(
    ("key", "text", "state", "words"),
    [
        ("ch05.by_matrices", "grad J = X (p - y)/n", "unequal", "cannot multiply a vector"),
        ("ch05.by_components", "dJ/dtheta_j\n= (p_i - y_i) x_ij/n", "unequal", "a sum missing"),
        ("ch05.by_matrices", "grad J = (p - y)^T X/n", "unread", "a gradient is a column"),
        ("ch05.sigmoid_slope", "sigma'(z)\n= 1/2e^z", "unread", "with brackets"),
        ("ch05.sigmoid_slope", "sigma'(z)\n= sigmiod(z)", "unread", "names, which are z, sigma(z)"),
        ("ch05.sigmoid_slope", "sigma'(z)\n= (1 + e^-z", "unread", "Count the brackets"),
        ("ch02.failing", "logit(1-p)\nlog(p/(1-p))\n= log((1-p)/p)", "unequal", "Line 2 is not"),
        ("ch05.sigmoid_slope", "d/dz 1/(1+e^z)\n= -e^z/(1+e^z)^2", "unequal", "Line 1 is not"),
        ("ch05.by_matrices", "grad J = X^T (y - p)/n", "unequal", "The sign is flipped"),
        ("ch05.by_matrices", "grad J = X^T (p - y)", "unequal", "1/n missing"),
        ("ch03.by_scores", "log q_i = y_i z_i", "unequal", "z = ("),
        ("ch16.convex", "dp_c/dz_c'\n= p_c([c=c']-p_c')", "unfinished", "equal so far"),
        ("ch16.convex", "dp_c/dz_k = -p_c p_k  # if k is not c", "unread", "write one case"),
        ("ch16.convex", "dp_c/dz_k = -p_c p_k if k != c", "unfinished", "equal so far"),
        ("ch12.variance", VARIANCE + "1/W = 1/n_0 + 1/n_1", "unfinished", "between 1/W and"),
        (
            "ch12.variance",
            VARIANCE + "n = n_0 + n_1\n1/W = 1/(n p (1-p)) = n/(n_0 n_1) = 1/n_0 + 1/n_1",
            "reached",
            "goal",
        ),
        ("ch04.honest", "(p - ybar)^2 + ybar - ybar^2\np = ybar", "unread", "already reach"),
        ("ch17.other_reference", "e^(theta_1 - theta_2)", "unequal", "question. It is upside down"),
        ("ch10.ridge_step", "w - u + 2 a w = 0", "unequal", "the right answer w = "),
        ("ch16.convex", "v^T H v = sum_c sum_k p_c p_k (v_c - v_k)^2/2", "reached", "goal"),
        ("ch16.convex", "v^T H v = sum_c p_c (v_c^2 - vbar^2)", "unfinished", "a square"),
        ("ch10.ridge_step", "The minimum is at w = u/a", "unread", "Put # before a remark"),
        ("ch10.ridge_step", "The minimum is at w = u/(1 + a)", "reached", "goal"),
        (
            "ch05.sigmoid_slope",
            "sigma'(z)\nsigma(z) = 1/(1 + e^-z)\n= e^-z/(1 + e^-z)^2",
            "unread",
            "but to the one before",
        ),
    ],
)
def test_a_fault_is_put_in_words(key, text, state, words):
    finding = checked(key, text)
    assert (finding.state, words in finding.message) == (state, True), finding


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("z\n" * 10**5, "at most 40 lines"),
        ("z+" * 10**6, "at most 400 characters"),
        ("(" * 150 + "z" + ")" * 150, "too long"),
        ("(" * 50 + "z" + ")" * 50, "nested too deeply"),
        ("-" * 99 + "z", "nested too deeply"),
        ("e^(" * 11 + "99" + ")" * 11, "too large|nested"),
        ("(999999999999^999999999999)^999999999999", "too large"),
        ("J=" * 99, "at most 16 = signs"),
        ("9" * 99, "at most 12 digits"),
        ("sum_i sum_j sum_k sum_i' sum_j' sum_k' d/dtheta_j d/dtheta_k d/dtheta_j' J", "too"),
    ],
    ids=lambda value: value[:12],
)
def test_huge_or_deep_input_is_refused(text, words):
    finding = checked("ch06.hessian", f"H_jk\n= {text}")
    assert finding.state == "unread" and re.search(words, finding.message), finding


@pytest.mark.parametrize("seed", range(4))
def test_no_mangled_line_breaks_the_checker_or_its_preview(seed):
    rng = random.Random(seed)
    pieces = [
        *"()[]{}|^_'/*+-=,;<>.\\#% 012ijdeT",
        "sum",
        "d/d",
        "grad",
        "det",
        "frac",
        " if ",
        "∂",
    ]
    for _ in range(250):
        key = rng.choice(list(DERIVATIONS))
        lines = rng.choice(TYPED[key]["right"]).split("\n")
        parts = re.findall(r"[a-zA-Z]+|.", rng.choice(lines))
        for _ in range(rng.randint(1, 3)):
            place = rng.randint(0, len(parts))
            parts[place : place + rng.randint(0, 2)] = rng.choices(
                pieces + parts, k=rng.randint(0, 2)
            )
        text = f"{lines[0]}\n{''.join(parts)}"
        assert checked(key, text).message, text
        for line in DERIVATIONS[key].typeset(text):
            assert "katex" in katex.render(line["latex"]), text


def test_the_appendixs_examples_are_read():
    page = (BOOK / "chapters" / "i-working.md").read_text("utf-8")
    table = page.partition("| for | type |")[2].partition("\n\n")[0]
    examples = re.findall("`(.+?)`", table)
    assert len(examples) > 20
    for example in examples:
        [line] = read_lines(example, LOG_LOSS)
        assert line.latex, (example, line.problem)
    [worked] = re.findall("```text\n(.+?)```", page, re.DOTALL)
    assert checked("ch05.sigmoid_slope", worked).message.startswith("Every line is equal so far")
