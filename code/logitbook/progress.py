"""Saying what is being done, once it has taken long enough for a reader to wonder."""

import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

Progress: TypeAlias = Callable[[str], object]

PATIENCE = 2.0  # seconds
LONGEST_SILENCE = 60.0


def quiet(stage: str) -> None:
    """Say nothing."""


def within(whole: str, progress: Progress) -> Progress:
    """A way to report the stages of one part of the work, such as "Fold 2 of 5: step 3"."""
    if progress is quiet:
        return quiet
    progress(whole)
    return lambda stage: progress(f"{whole}: {stage[0].lower()}{stage[1:]}")


@contextmanager
def reporting(progress: Progress | bool, is_brisk: bool = False) -> Iterator[Progress]:
    """A function that takes each stage's name: the caller's own or, for True, one that shows it.

    A thread shows it, because one stage can be a single long call. If the work `is_brisk`, it has
    no such stage, and is spared the thread unless it goes on for a while.
    """
    if callable(progress):
        yield progress
        return
    if not progress or sys.platform == "emscripten":  # A browser's Python has no threads.
        yield quiet
        return
    clock = _Clock()
    if not is_brisk:
        clock.wake()
    try:
        yield clock.say
    finally:
        clock.stop()


class _Clock:
    def __init__(self) -> None:
        self.stage, self.start = "Starting", time.monotonic()
        self.thread: threading.Thread | None = None

    def say(self, stage: str) -> None:
        self.stage = stage
        if not self.thread and time.monotonic() - self.start > PATIENCE / 10:
            self.wake()

    def wake(self) -> None:
        self.done, self.thread = threading.Event(), threading.Thread(target=self._show, daemon=True)
        self.thread.start()

    def stop(self) -> None:
        if self.thread:
            self.done.set()
            self.thread.join()

    def _show(self) -> None:
        """A terminal gets one line, which is rewritten and then wiped. A log gets ever fewer."""
        terminal, line, wait = sys.stderr.isatty(), "", PATIENCE
        while not self.done.wait(wait):
            seconds = time.monotonic() - self.start
            # A line that wraps could not be rewritten.
            stage = (
                self.stage[: shutil.get_terminal_size().columns - 11] if terminal else self.stage
            )
            line = f"{stage} ({seconds:.0f} s)".ljust(len(line) * terminal)
            print(line, end="\r" if terminal else "\n", file=sys.stderr, flush=True)
            wait = PATIENCE / 8 if terminal else min(1.5 * wait, LONGEST_SILENCE)
        if terminal and line:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)
