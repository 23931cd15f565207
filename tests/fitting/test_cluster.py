"""A Dask array that no worker can hold: few passes, and the loss of a worker changes nothing."""

import os
import signal

import dask.array as da
import numpy as np
from distributed import Client
from numpy.testing import assert_allclose

from logitbook import fit

COLUMNS, HEIGHT, BLOCKS = 20, 50_000, 60  # 480 MB


def test_small_workers_fit_it_in_six_passes_and_one_may_die(tmp_path):
    rng, log = np.random.default_rng(0), tmp_path / "log"
    table = rng.normal(size=(HEIGHT, COLUMNS))
    y = table[:, :3].sum(axis=1) > rng.logistic(size=HEIGHT)
    np.save(file := tmp_path / "block.npy", table)

    def read():
        with log.open("a") as marks:
            marks.write(".")
        # The third pass is half done, and this worker holds some of its results.
        if log.stat().st_size >= 2.5 * BLOCKS and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGTERM)
        return np.load(file)

    X = da.map_blocks(read, chunks=((HEIGHT,) * BLOCKS, (COLUMNS,)), meta=np.empty((0, 0)))
    options = {"memory_limit": "230 MB", "dashboard_address": None, "silence_logs": 50}
    with Client(n_workers=2, threads_per_worker=1, **options):
        model = fit(X, np.tile(y, BLOCKS), progress=False)
    assert (tmp_path / "died").exists()
    assert log.stat().st_size <= 6 * BLOCKS
    # Repeating every row leaves the fit as it was.
    expected = fit(table, y)
    assert_allclose(model.theta, expected.theta, atol=1e-8)
    assert_allclose(model.standard_errors * BLOCKS**0.5, expected.standard_errors, rtol=1e-4)
