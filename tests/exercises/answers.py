"""Every known answer to every exercise, right or wrong.

`students/chNN.toml` has a table for each exercise. `right` lists answers that pass, and `wrong`
lists the others, under words that their message must hold. Code with no `def my_…` is the body
of the function, and `{ old, new }` is a change to the solution.
"""

import tomllib
from pathlib import Path
from string import ascii_lowercase
from textwrap import dedent, indent

from logitbook.exercises import Coding, Derivation, Number

STUDENTS = Path(__file__).with_name("students")


def examples(exercise):
    """Yield each known answer as (text, passes)."""
    for text, passes, _ in examples_with_words(exercise):
        yield text, passes


def examples_with_words(exercise):
    """Yield each known answer as (text, passes, words that its message holds)."""
    if isinstance(exercise, Coding):
        yield dedent(exercise.solution).strip(), True, "Right"
        yield dedent(exercise.starter).strip(), False, "Not answered yet"
        for mistake in exercise.mistakes:
            yield exercise.code_of(mistake).strip(), False, mistake.message
    elif isinstance(exercise, Derivation):
        yield dedent(exercise.solution).strip(), True, "the goal is reached"
        yield exercise.opening, False, "Not answered yet"
    elif isinstance(exercise, Number):
        yield str(exercise.answer()), True, "Right"
        for message, wrong in exercise.mistakes.items():
            yield str(wrong()), False, message
    else:
        for letter, reply in zip(ascii_lowercase, exercise.options.values(), strict=False):
            yield letter, letter == exercise.right, reply
    chapter, name = exercise.key.split(".")
    students = tomllib.loads((STUDENTS / f"{chapter}.toml").read_text("utf-8")).get(name, {})
    for text in students.get("right", ()):
        yield _whole(exercise, text), True, "Right"
    for words, texts in students.get("wrong", {}).items():
        for text in texts:
            yield _whole(exercise, text), False, words


def _whole(exercise, text):
    if isinstance(text, dict):
        assert text["old"] in dedent(exercise.solution), text
        return dedent(exercise.solution).replace(text["old"], text["new"]).strip()
    if not isinstance(exercise, Coding) or "def my_" in text:
        return text.strip()
    signature = dedent(exercise.starter).strip().splitlines()[0]
    return f"{signature}\n{indent(text.strip(), '    ')}"
