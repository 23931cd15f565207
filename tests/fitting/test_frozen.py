"""The answers and refusals that any change of method must keep."""

import json

import pytest
from numpy.testing import assert_allclose

from tests.fitting.problems import FROZEN, KINDS, SEEDS, calls, outcome

EXPECTED = json.loads(FROZEN.read_text("utf-8"))


def tolerances(key, name):
    if key == "objective":
        return 1e-9, 1e-10
    if key == "log-odds":  # From 50,000 rows, a penalised fit promises only its objective.
        return (1e-4, 1e-4) if name.startswith("50000") else (3e-6, 3e-6)
    return 2e-5, 0


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("kind", KINDS)
def test_each_answer_and_refusal_is_the_frozen_one(kind, seed):
    for name, call in calls(kind, seed):
        found, expected = outcome(call), EXPECTED[f"{kind} {seed}: {name}"]
        if "refusal" in found | expected:
            assert found == expected, name
            continue
        for key, values in expected.items():
            # A level with one row of each class can give Firth's objective two equal peaks.
            if key != "objective" and kind == "rare levels" and name.endswith("Firth"):
                continue
            assert_allclose(found[key], values, *tolerances(key, name), err_msg=f"{name}: {key}")
