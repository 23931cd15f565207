"""Long work says what it is doing, and short work says nothing."""

import re
import sys
import threading
import time

import numpy as np
import pytest

from logitbook import L1, L2, datasets, fit, fit_path, progress
from logitbook.evaluation import cross_validate, stratified_folds
from logitbook.fitting import fit_one_vs_rest

DATA = datasets.breast_cancer()
FOLDS = stratified_folds(DATA.y, 2, np.random.default_rng(0))
CALLS = {
    r"Step 2, objective 0\.\d+": lambda **more: fit(DATA.X, DATA.y, L2(0.1), **more),
    r"Penalty 2 of 2: step 1, .*": lambda **more: fit_path(
        DATA.X, DATA.y, [L1(1), L1(0.1)], **more
    ),
    r"Fold 2 of 2: penalty 1 of 2: step 1, .*": lambda **more: cross_validate(
        DATA.X, DATA.y, [L2(1), L2(0.1)], FOLDS, **more
    ),
    r"Class 2 of 2: step 1, .*": lambda **more: fit_one_vs_rest(DATA.X, DATA.y, L2(1), **more),
}


@pytest.mark.parametrize("stage", CALLS)
def test_a_function_is_told_each_stage_and_a_quick_call_prints_nothing(stage, capsys):
    threads = threading.active_count()
    CALLS[stage](progress=(stages := []).append)
    assert any(re.fullmatch(stage, each) for each in stages)
    CALLS[stage]()
    assert capsys.readouterr() == ("", "")
    assert threading.active_count() == threads


class Slow:
    """Labels that take a while to arrive."""

    def __array__(self, dtype=None, copy=None):
        time.sleep(0.2)
        return DATA.y


@pytest.mark.parametrize("wanted", [True, False])
def test_a_wait_is_shown_unless_progress_is_off(wanted, monkeypatch, capsys):
    monkeypatch.setattr(progress, "PATIENCE", 0.01)
    fit(DATA.X.tolist(), Slow(), L2(0.1), progress=wanted)
    assert capsys.readouterr().err.startswith("Starting (0 s)\n") == wanted


def test_brisk_work_that_goes_on_is_shown_too(monkeypatch, capsys):
    monkeypatch.setattr(progress, "PATIENCE", 0.01)
    with progress.reporting(True, is_brisk=True) as say:
        for _ in range(20):
            say("Still here")
            time.sleep(0.01)
    assert "Still here (0 s)" in capsys.readouterr().err


def test_a_terminals_line_never_wraps(monkeypatch, capsys):
    monkeypatch.setattr(progress, "PATIENCE", 0.01)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "40")
    with progress.reporting(True) as say:
        say("Long" * 30)
        time.sleep(0.2)
    assert 30 < max(map(len, capsys.readouterr().err.split("\r"))) < 40


def test_an_error_in_the_function_stops_the_fit():
    def stop(stage):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        fit(DATA.X, DATA.y, L2(0.1), progress=stop)
