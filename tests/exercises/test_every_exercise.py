"""Every exercise accepts right answers, refuses wrong ones, and matches its chapter."""

import ast
import re
from string import ascii_lowercase
from textwrap import dedent

import nbformat
import numpy as np
import pytest

from logitbook.exercises import Coding, Derivation, Exercise, Number, Prediction
from logitbook.exercises.questions import PRECISIONS
from tests.book import CHAPTERS, exercises
from tests.exercises.answers import examples, examples_with_words

EXERCISES = exercises()


def each(kind):
    chosen = {key: e for key, e in EXERCISES.items() if isinstance(e, kind)}
    return pytest.mark.parametrize("exercise", chosen.values(), ids=chosen)


def cells_of(exercise):
    [chapter] = [path for path in CHAPTERS if path.name[:2] == exercise.key[2:4]]
    return nbformat.read(chapter, 4).cells


@pytest.mark.parametrize("key", EXERCISES)
def test_an_exercise_stands_under_its_key_and_once_in_its_chapter(key):
    assert EXERCISES[key].key == key
    assert sum(f"{key}.check(" in cell.source for cell in cells_of(EXERCISES[key])) == 1


def question_of(exercise):
    cells = cells_of(exercise)
    [place] = [i for i, cell in enumerate(cells) if f"{exercise.key}.check(" in cell.source]
    return re.split(r"^\*\*\d+\. ", cells[place - 1].source, flags=re.MULTILINE)[-1]


def as_in_a_notebook(exercise, text):
    """The answer as the object that a notebook's cell would hand to `check`."""
    if not isinstance(exercise, Coding):
        return text
    names = {"np": np} | {function.__name__: function for function in exercise.given}
    exec(text, names)
    return names[exercise.function_name]


@each(Exercise)
def test_each_known_answer_gets_its_message_as_text_and_in_a_notebook(exercise):
    for text, passes, words in examples_with_words(exercise):
        verdict = exercise.judge(text)
        assert verdict.passed == passes, (text, verdict.message)
        assert words in verdict.message, text
        assert exercise.check(as_in_a_notebook(exercise, text)).verdict == verdict


@each(Coding)
def test_several_right_and_wrong_functions_are_known(exercise):
    passes = [passes for _, passes in examples(exercise)]
    assert sum(passes) >= 4
    assert passes.count(False) > len(exercise.mistakes) + 2


@each(Coding)
def test_a_question_states_the_rules_beyond_the_right_result(exercise):
    question = question_of(exercise)
    assert re.findall(r"Leave `(\w+)` unchanged", question) == list(exercise.unchanged)
    tempting = any("overflow" in mistake.message for mistake in exercise.mistakes)
    assert ("overflow" in question) == tempting


@each(Coding)
def test_the_chapter_prints_this_starter_and_this_solution(exercise):
    cells = cells_of(exercise)
    [cell] = [cell for cell in cells if f"{exercise.key}.check(" in cell.source]
    [starter] = ast.parse(dedent(exercise.starter)).body
    assert ast.dump(starter) in ast.dump(ast.parse(cell.source))
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert dedent(exercise.solution).strip() in prose


@each(Derivation)
def test_the_chapter_prints_this_opening_and_this_typed_solution(exercise):
    sources = "\n".join(cell.source for cell in cells_of(exercise))
    assert f'{exercise.key}.check(r"""\n{exercise.opening}\n""")' in sources
    assert f"```text\n{dedent(exercise.solution).strip()}\n```" in sources


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: f"ch{path.name[:2]}")
def test_every_exercise_of_a_chapter_is_checked(chapter):
    text = "\n".join(cell.source for cell in nbformat.read(chapter, 4).cells)
    questions = re.split(r"^\*\*\d+\. ", text.partition("## Exercises")[2], flags=re.MULTILINE)[1:]
    for question in questions:
        [key] = re.findall(r"(ch\d\d\.\w+)\.check\(", question)
        assert isinstance(EXERCISES[key], Derivation) == question.startswith(("Derive", "Rebuild"))


@each(Number)
def test_a_number_is_held_to_the_precision_that_its_question_states(exercise):
    question, decimals = question_of(exercise), exercise.decimals or 0
    assert question.count("?") <= 1
    assert ("How many" if exercise.decimals is None else PRECISIONS[decimals]) in question
    for off in (-1, 0, 1):
        typed = f"{exercise.answer() + off / 10**decimals:.{decimals}f}"
        assert exercise.judge(typed).passed == (off == 0)


@each(Prediction)
def test_only_the_prediction_that_comes_true_passes(exercise):
    assert exercise.evidence()
    letters = ascii_lowercase[: len(exercise.options)]
    assert [letter for letter in letters if exercise.judge(letter).passed] == [exercise.right]


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: f"ch{path.name[:2]}")
def test_a_chapter_has_four_exercises_with_hints_and_solutions(chapter):
    text = "\n".join(cell.source for cell in nbformat.read(chapter, 4).cells)
    text = text.partition("## Exercises")[2]
    count = len(re.findall(r"^\*\*\d+\. ", text, re.MULTILINE))
    assert count >= 4
    assert text.count("<summary>Hint") == text.count("<summary>Solution") == count


@each(Coding)
def test_a_notebook_has_imported_what_the_site_gives(exercise):
    imported = set()
    for cell in cells_of(exercise):
        if cell.cell_type == "code":
            nodes = ast.walk(ast.parse(cell.source))
            imported |= {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
        if f"{exercise.key}.check(" in cell.source:
            break
    assert set(exercise.form()["given"]) <= imported
