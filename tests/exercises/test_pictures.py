"""A verdict draws the reader's result beside the right one."""

import re

import pytest

from logitbook.exercises import Coding, ch01, ch04, ch06, ch10
from tests.book import exercises

DRAWN = [e for e in exercises().values() if isinstance(e, Coding) and e.picture]


def curves(verdict, colour):
    plots = "".join(re.findall('class="lb-clip">.*?class="lb-legend"', verdict.picture))
    return re.findall(f'<g class="lb-{colour}"[^>]*><svg[^>]*><path d="(.*?)"', plots)


@pytest.mark.parametrize("exercise", DRAWN, ids=lambda exercise: exercise.key)
def test_a_solution_lies_on_the_right_curve_and_a_mistake_leaves_it(exercise):
    right = exercise.judge(exercise.solution)
    assert curves(right, "purple") == curves(right, "green") != []
    wrong = exercise.judge(exercise.code_of(exercise.mistakes[0]))
    assert curves(wrong, "purple") != curves(wrong, "green") == curves(right, "green")


@pytest.mark.parametrize("result", ["...", "'words'", "u[:1]", "1 / 0"])
def test_what_cannot_be_drawn_has_a_verdict_alone(result):
    verdict = ch10.soft.judge(f"def my_soft(u, a):\n    return {result}")
    assert verdict.message and not verdict.picture


def test_a_picture_shows_clipping_and_never_vouches_for_a_wrong_answer():
    clipped = ch04.stable_loss.judge(
        "def my_log_loss(scores, y):\n"
        "    p = np.clip((1 + np.tanh(scores / 2)) / 2, 1e-15, 1 - 1e-15)\n"
        "    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))"
    )
    assert curves(clipped, "purple")[1] != curves(clipped, "green")[1]
    overflowing = ch01.probabilities.judge(
        ch01.probabilities.code_of(ch01.probabilities.mistakes[2])
    )
    assert "overflows" in overflowing.message and not overflowing.picture


def test_what_the_code_prints_for_the_picture_is_left_out():
    code = ch06.descent.solution.replace("return", "print(count); return")
    assert ch06.descent.judge(code).printed.split() == ["1", "2", "5", "30"]
