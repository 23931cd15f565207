"""How every solver is timed and judged."""

import statistics
import time
from collections.abc import Callable

import numpy as np

from benchmarks.fits_workloads import Workload
from logitbook.arrays import Matrix, Vector

GAP = 1e-8
TOLERANCES = [10.0**-k for k in range(1, 13)]
# Every solver runs in each round. Rounds go on for 3 s, and for 20 s if need be to make five.
ROUNDS, LEAST_SECONDS, MOST_SECONDS = 5, 3.0, 20.0


def objectives(work: Workload, thetas: list[Matrix]) -> Vector:
    """Each fit's objective, worked out in one way for every solver."""
    values = []
    for penalty, theta in zip(work.penalties, map(np.atleast_2d, thetas), strict=True):
        weights = theta[:, work.intercept :]
        scores = work.X @ weights.T + work.intercept * theta[:, 0]
        if len(theta) == 1:
            scores = np.column_stack([np.zeros(len(scores)), scores])
        margins = scores - scores[np.arange(len(scores)), work.y.astype(int), None]
        values.append(np.logaddexp.reduce(margins, axis=1).mean() + penalty.value(weights.ravel()))
    return np.array(values)


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def interleaved(calls: dict[str, Callable[[], object]]) -> dict[str, float]:
    """Each call's median time. They take turns, so that a busy spell slows them all alike."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    rounds, start = 0, time.perf_counter()
    while time.perf_counter() - start < (MOST_SECONDS if rounds < ROUNDS else LEAST_SECONDS):
        rounds += 1
        for name, call in calls.items():
            # A short call is timed on its second run, when the caches hold its own code and data.
            first = seconds(call)
            times[name].append(seconds(call) if first < 0.05 else first)
    return {name: statistics.median(each) for name, each in times.items()}
