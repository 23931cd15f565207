"""Time a fit of 2,000,000 x 50 from files, on a local Dask cluster, beside dask-ml's.

python code/benchmarks/cluster.py
"""

import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import dask.array as da
import numpy as np
from dask.delayed import delayed
from distributed import Client

sys.path.insert(0, str(Path(__file__).parents[1]))

from logitbook import L2, fit
from logitbook.arrays import Matrix

ROWS, COLUMNS, BLOCKS = 2_000_000, 50, 20


def read(file: Path) -> Matrix:
    """The block in this file. A mark in a log counts the reading."""
    with (file.parent / "log").open("ab") as log:
        log.write(b".")
    return np.load(file)


def on_disk(X: Matrix, folder: Path) -> Any:
    blocks = []
    for number, block in enumerate(np.array_split(X, BLOCKS)):
        np.save(file := folder / f"{number}.npy", block)
        blocks.append(da.from_delayed(delayed(read)(file), block.shape, float))
    return da.concatenate(blocks)


def passes(call: Callable[[], object], folder: Path) -> float:
    (folder / "log").write_bytes(b"")
    call()
    return (folder / "log").stat().st_size / BLOCKS


def dask_ml(solver: str, X: Any, y: Any, tolerance: float) -> Matrix:
    from dask_ml.linear_model import LogisticRegression

    # Its newton takes no penalty, so none of the fits has one.
    model = LogisticRegression(solver=solver, tol=tolerance, C=1e300, max_iter=100).fit(X, y)
    return np.append(model.intercept_, model.coef_)


def main() -> None:
    """The race, and then our fit alone on workers that cannot hold X, one of which is lost."""
    # Each worker imports this file, and must not spend its memory on the peers' libraries.
    from benchmarks.fits_timing import GAP, TOLERANCES, interleaved, objectives, seconds
    from benchmarks.fits_workloads import Workload, drawn

    print("cluster: two workers of one thread each")
    work = Workload(*drawn(ROWS, COLUMNS, COLUMNS), [L2(0)], ("newton", "lbfgs"))
    local = partial(Client, n_workers=2, threads_per_worker=1, dashboard_address=None)
    with tempfile.TemporaryDirectory() as name:
        X, y = (
            on_disk(work.X, folder := Path(name)),
            da.from_array(work.y.astype(np.int8), ROWS // BLOCKS),
        )
        ours = partial(fit, X, y, progress=False)
        with local():
            optimum = objectives(work, [ours().theta])[0]
            calls: dict[str, Callable[[], object]] = {"logitbook": ours}
            for solver in work.peers:
                for tolerance in TOLERANCES:
                    peer = partial(dask_ml, solver, X, y, tolerance)
                    if objectives(work, [peer()])[0] / optimum - 1 <= GAP:
                        calls[f"dask-ml's {solver} at {tolerance:g}"] = peer
                        break
            times = interleaved(calls)
            for solver, taken in times.items():
                print(f"  {taken / times['logitbook']:6.2f} × {taken:6.2f} s  {solver}")
            print(f"  logitbook reads X {passes(ours, folder):g} times")
            print(f"  under L2, {passes(partial(ours, L2(1 / ROWS)), folder):g} times")
        with local(memory_limit="350 MB") as client:
            print(f"  workers of 350 MB, for {work.X.nbytes / 1e6:.0f} MB: {seconds(ours):.2f} s")
            worker = min(client.run(os.getpid).values())
            threading.Timer(1.5, os.kill, (worker, signal.SIGTERM)).start()
            start, model = time.perf_counter(), ours()
            print(
                f"  with one killed: {time.perf_counter() - start:.2f} s, "
                f"and a gap of {objectives(work, [model.theta])[0] / optimum - 1:.0e}"
            )


if __name__ == "__main__":
    main()
