"""Time `fit` and `fit_path`, with all their checks, beside other libraries' solvers.

python code/benchmarks/fits.py [WORKLOAD ...] [--threads N ...]
"""

import argparse
import os
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scipy.sparse import issparse
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.fits_peers import PEERS
from benchmarks.fits_timing import GAP, TOLERANCES, interleaved, objectives
from benchmarks.fits_workloads import WORKLOADS, Workload, broad, clicks, tall, text, with_levels
from logitbook import L1, L2, SeparationError, fit, fit_path
from logitbook.arrays import Matrix, Vector

# A peer leaves the race once it takes this many times as long as one that has closed the gap.
HOPELESS = 2


def ours(work: Workload) -> list[Matrix]:
    models = fit_path(work.X, work.y, work.penalties, intercept=work.intercept, progress=False)
    return [model.theta for model in models]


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


def peak_memory(work: Workload) -> int:
    """The most bytes that our fits hold beyond X and y."""
    tracemalloc.start()
    ours(work)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def growth() -> None:
    """Time and memory of sparse and wide fits, and of the same with ten times the entries."""
    print("growth, on one thread")
    pairs: dict[str, Callable[[int], Workload]] = {
        "text, L2": lambda times: text(L2, 1, 20_000 * times),
        "text, L1": lambda times: text(L1, 1, 20_000 * times),
        "clicks": lambda times: clicks(50_000 * times),
        "wide": lambda times: broad(500, 2000 * times),
    }
    for name, made in pairs.items():
        works = {"small": made(1), "large": made(10)}
        with threadpool_limits(1):
            times = interleaved({size: partial(ours, work) for size, work in works.items()})
        for size, work in works.items():
            parts = (work.X.data, work.X.indices, work.X.indptr) if issparse(work.X) else (work.X,)
            print(
                f"  {name}: {work.X.size:,} entries, {times[size] * 1000:,.0f} ms, "
                f"{times[size] / work.X.size * 1e9:.0f} ns an entry, extra memory "
                f"{peak_memory(work) / sum(part.nbytes for part in parts):.2f} × X"
            )


def scaling() -> None:
    """The tall fit's time in products X @ w, and the most memory that it holds beyond X and y."""
    print("scaling, on one thread")
    for rows in (100_000, 200_000, 500_000, 1_000_000):
        work = tall(rows)
        product = partial(np.matmul, work.X, np.ones(work.X.shape[1]))
        with threadpool_limits(1):
            times = interleaved({"fit": partial(ours, work), "product": product})
        print(
            f"  {rows:9,} rows: {times['fit'] * 1000:4.0f} ms, "
            f"{times['fit'] / rows * 1e9:4.0f} ns a row, "
            f"{times['fit'] / times['product']:4.1f} products, "
            f"extra memory {peak_memory(work) / work.X.nbytes:.1%} of X"
        )


def separation() -> None:
    """Naming one separated level among 300, beside the ordinary fit of the same columns."""
    print("separation, on one thread")

    def refused(X: Matrix, y: Vector) -> None:
        try:
            fit(X, y, progress=False)
        except SeparationError:
            return
        raise SystemExit("The separation was missed.")

    for rows in (6_000, 20_000, 60_000):
        X, y, levels = with_levels(rows, 300)
        calls: dict[str, Callable[[], object]] = {
            "fit": partial(fit, X, y, progress=False),
            "refusal": partial(refused, X, np.where(levels == 7, 1.0, y)),
        }
        with threadpool_limits(1):
            times = interleaved(calls)
        print(
            f"  {rows:6,} rows: fit {times['fit'] * 1000:5,.0f} ms, "
            f"refusal {times['refusal'] * 1000:5,.0f} ms, {times['refusal'] / times['fit']:.1f} ×"
        )


def main() -> None:
    studies = {"scaling": scaling, "growth": growth, "separation": separation}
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
