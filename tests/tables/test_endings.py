"""How the command ends when the disk, the pipe or the reader's patience gives out."""

import io
import os
import signal
import subprocess
import sys
import threading

import pytest

from logitbook import progress
from logitbook.cli import main
from logitbook.tables import command, fit_table
from tests.tables.samples import clinic, saved

resource = pytest.importorskip("resource")

FIT = [sys.executable, "-m", "logitbook", "fit", "clinic.csv", "--target", "ill"]
PREDICT = ["--predict", "clinic.csv"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "clinic.csv").write_bytes(saved(clinic()))


def on_a_full_disk(arguments, **options):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    return subprocess.run(FIT + arguments, preexec_fn=limit, stderr=subprocess.PIPE, **options)


def test_a_full_disk_leaves_no_file_to_block_the_retry():
    arguments = [*PREDICT, "--out", "scored.csv", "--script", "repeat.py"]
    run = on_a_full_disk(arguments)
    assert (run.returncode, os.listdir()) == (1, ["clinic.csv"])
    assert b"Cannot save scored.csv" in run.stderr
    assert main(FIT[3:] + arguments) == 0
    assert sorted(os.listdir()) == ["clinic.csv", "repeat.py", "scored.csv"]


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_is_cut_short_is_a_failure(unbuffered):
    with open("scored.csv", "wb") as file:
        run = on_a_full_disk(
            PREDICT, stdout=file, env=os.environ | {"PYTHONUNBUFFERED": unbuffered}
        )
    assert run.returncode == 1
    assert run.stderr.splitlines()[-1].startswith(b"logitbook: ")


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run(FIT, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, b"")


def test_progress_shows_during_a_wait_and_ctrl_c_ends_it_quietly():
    waiting = [*FIT[:4], "/dev/stdin", *FIT[5:], "--script", "repeat.py"]
    with subprocess.Popen(
        waiting,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        assert run.stderr.readline().startswith(b"Reading the table (")
        run.send_signal(signal.SIGINT)
        assert b"Traceback" not in run.stderr.read()
        assert (run.wait(), os.listdir()) == (130, ["clinic.csv"])


def test_a_terminals_line_of_progress_is_wiped(monkeypatch):
    class Terminal(io.StringIO):
        written = threading.Event()

        def isatty(self):
            return True

        def flush(self):
            self.written.set()

    monkeypatch.setattr(progress, "PATIENCE", 0.01)
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with progress.reporting(True):
        terminal.written.wait()
    *_, last, wiped, rest = terminal.getvalue().split("\r")
    assert (wiped, rest) == (" " * len(last), "")


def test_a_caller_can_follow_the_stages():
    fit_table("clinic.csv", "ill", progress=(stages := []).append)
    assert {"Reading the table", "Fitting", "Holding out fold 5 of 5"} <= set(stages)


@pytest.mark.skipif(
    not os.path.isdir("/proc"), reason="It needs a folder that even root cannot write."
)
def test_an_unwritable_folder_is_found_before_the_fit(monkeypatch, capsys):
    monkeypatch.setattr(command, "fit_table", None)
    assert main([*FIT[3:], "--script", "/proc/repeat.py"]) == 1
    assert "Cannot save /proc/repeat.py" in capsys.readouterr().err
