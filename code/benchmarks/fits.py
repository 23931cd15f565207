"""Time `fit` and `fit_path`, with all their checks, beside other libraries' solvers.

python code/benchmarks/fits.py [WORKLOAD ...] [--threads N ...]
"""

import argparse
import os
import statistics
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.fits_peers import PEERS
from benchmarks.fits_workloads import WORKLOADS, Workload, tall, with_levels
from logitbook import SeparationError, fit, fit_path
from logitbook.arrays import Matrix, Vector

GAP = 1e-8
TOLERANCES = [10.0**-k for k in range(1, 13)]
# A peer leaves the race once it takes this many times as long as one that has closed the gap.
HOPELESS = 2
# Every solver runs in each round. Rounds go on for 3 s, and for 20 s if need be to make five.
ROUNDS, LEAST_SECONDS, MOST_SECONDS = 5, 3.0, 20.0


def ours(work: Workload) -> list[Matrix]:
    models = fit_path(work.X, work.y, work.penalties, intercept=work.intercept)
    return [model.theta for model in models]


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


def settings(work: Workload) -> dict[str, float]:
    """For each peer still in the race, the loosest tolerance that closes the gap."""
    optimum, fastest = objectives(work, ours(work)), np.inf
    found: dict[str, tuple[float, float]] = {}
    for name in work.peers:
        if name.startswith("skglm"):  # It compiles on its first call.
            PEERS[name](Workload(work.X[:200], work.y[:200], work.penalties[-2:], ()), 1e-2)
        for tolerance in TOLERANCES:
            start = time.perf_counter()
            thetas = PEERS[name](work, tolerance)
            taken = time.perf_counter() - start
            gaps = objectives(work, thetas) / optimum - 1
            if gaps.min() < -1e-10:
                raise SystemExit(f"{name} found an objective lower than ours by {-gaps.min():.0e}.")
            if gaps.max() <= GAP or taken > HOPELESS * fastest + 0.05:
                break
        if gaps.max() <= GAP:
            found[name], fastest = (tolerance, taken), min(fastest, taken)
        else:
            print(f"  {name}: still a gap of {gaps.max():.0e} after {taken * 1000:,.1f} ms")
    for name, (_, taken) in list(found.items()):
        if taken > HOPELESS * fastest + 0.05:
            print(f"  {name}: {taken * 1000:,.1f} ms in its one run")
            del found[name]
    return {name: tolerance for name, (tolerance, _) in found.items()}


def race(name: str, thread_counts: list[int]) -> None:
    print(name, flush=True)
    work = WORKLOADS[name]()
    with threadpool_limits(1):
        tolerances = settings(work)
    calls: dict[str, Callable[[], object]] = {"logitbook": partial(ours, work)}
    for peer, tolerance in tolerances.items():
        calls[f"{peer} at {tolerance:g}"] = partial(PEERS[peer], work, tolerance)
        if peer == "usual liblinear loop":
            calls[f"{peer} at its default, which leaves a gap"] = partial(PEERS[peer], work, 1e-4)
    for threads in thread_counts:
        with threadpool_limits(threads):
            times = interleaved(calls)
        own = times.pop("logitbook")
        print(f"  {threads} thread(s): logitbook {own * 1000:,.2f} ms")
        for peer in sorted(times, key=times.__getitem__):
            print(
                f"    {times[peer] / own:6.2f} × {times[peer] * 1000:10,.2f} ms  {peer}", flush=True
            )


def scaling() -> None:
    """The tall fit's time in products X @ w, and the most memory that it holds beyond X and y."""
    print("scaling, on one thread")
    for rows in (100_000, 200_000, 500_000, 1_000_000):
        work = tall(rows)
        product = partial(np.matmul, work.X, np.ones(work.X.shape[1]))
        with threadpool_limits(1):
            times = interleaved({"fit": partial(ours, work), "product": product})
        tracemalloc.start()
        ours(work)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(
            f"  {rows:9,} rows: {times['fit'] * 1000:4.0f} ms, "
            f"{times['fit'] / rows * 1e9:4.0f} ns a row, "
            f"{times['fit'] / times['product']:4.1f} products, "
            f"extra memory {peak / work.X.nbytes:.1%} of X"
        )


def separation() -> None:
    """Naming one separated level among 300, beside the ordinary fit of the same columns."""
    print("separation, on one thread")

    def refused(X: Matrix, y: Vector) -> None:
        try:
            fit(X, y)
        except SeparationError:
            return
        raise SystemExit("The separation was missed.")

    for rows in (6_000, 20_000, 60_000):
        X, y, levels = with_levels(rows, 300)
        calls: dict[str, Callable[[], object]] = {
            "fit": partial(fit, X, y),
            "refusal": partial(refused, X, np.where(levels == 7, 1.0, y)),
        }
        with threadpool_limits(1):
            times = interleaved(calls)
        print(
            f"  {rows:6,} rows: fit {times['fit'] * 1000:5,.0f} ms, "
            f"refusal {times['refusal'] * 1000:5,.0f} ms, {times['refusal'] / times['fit']:.1f} ×"
        )


def main() -> None:
    studies = {"scaling": scaling, "separation": separation}
    names = [*WORKLOADS, *studies]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("workloads", nargs="*", help=f"any of {', '.join(names)}; by default all")
    parser.add_argument("--threads", nargs="+", type=int, default=sorted({1, os.cpu_count() or 1}))
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.workloads if name not in names]:
        parser.error(f"there is no workload {unknown[0]}. Choose from {', '.join(names)}.")
    # Peers warn at the tolerances that are too loose or too tight for them. The gap decides.
    warnings.simplefilter("ignore")
    for name in arguments.workloads or names:
        if name in studies:
            studies[name]()
        else:
            race(name, arguments.threads)


if __name__ == "__main__":
    main()
