"""What chapter 7 says about its figures."""

import re
from itertools import islice

import numpy as np
import pytest

from logitbook import fit
from logitbook.figures.ch07 import RECIPES, by_epoch, clouds_loss, one_pass, race, racer, recipes
from logitbook.figures.ch07_sampler import biased, visits
from logitbook.figures.ch07_tuned import (
    BATCH,
    descend,
    table,
    tuned_race,
)
from logitbook.optimizers import shuffled


def loss_in(line):
    return float(re.search(r"loss (\d+\.\d+)", line)[1])


def gaps(rows, size, step, **seed):
    """The loss above the minimum, over the last quarter of the race."""
    loss, losses = table(rows), descend(rows, size, step, **seed).losses
    return losses[-len(losses) // 4 :] - fit(loss.X, loss.y, intercept=False).objective


FULL, MINI = tuned_race.settings["full_step"], tuned_race.settings["mini_step"]


def test_no_step_lets_the_full_batch_win_on_the_long_table_and_it_starts_at_its_best():
    runs = {step: gaps(5000, 5000, step) for step in tuned_race.controls["full_step"].notches}
    assert (
        runs[min(runs, key=lambda step: runs[step].mean())][-1] > 0.9 * gaps(5000, 5000, FULL)[-1]
    )
    assert min(run[-1] for run in runs.values()) > 20 * gaps(5000, BATCH, MINI)[-1]


def test_the_mini_batches_run_is_typical_of_its_seeds_and_its_step_is_about_the_best():
    def median(step):
        return np.median([gaps(5000, BATCH, step, seed=seed).mean() for seed in range(2, 7)])

    assert 0.5 < gaps(5000, BATCH, MINI).mean() / median(MINI) < 2
    assert median(MINI) < min(median(MINI / 2), median(MINI * 2))


def test_on_a_short_table_the_full_batch_wins():
    assert gaps(100, 100, FULL)[-1] < gaps(100, BATCH, MINI)[-1] / 100
    one, ten, full = (
        racer(size, 16.0, False).losses[-500 // size :].mean() for size in (1, 10, 100)
    )
    assert full < ten < one


def late_losses(method, step):
    loss, (rule, _, size) = clouds_loss(), RECIPES[method]
    iterates = rule(loss, np.ones(3), step, shuffled(100, np.random.default_rng(0), size))
    return by_epoch(loss, iterates, size).losses[-20:]


@pytest.mark.parametrize("method", ["mini-batch", "momentum", "Adam"])
def test_a_recipe_has_the_best_of_five_steps(method):
    best = min((0.01, 0.03, 0.1, 0.3, 1), key=lambda step: late_losses(method, step).mean())
    assert best == RECIPES[method][1]


def test_with_one_step_for_all_one_row_leads_early_and_never_settles():
    one, ten, full = (racer(size, 1.0, False).losses for size in (1, 10, 100))
    assert one[200] < ten[20] < full[2]
    assert max(one[-500:].mean(), ten[-1]) < full[-1] - 0.05
    assert (np.diff(one[-500:]) > 0).sum() > 100
    assert (np.diff(full) < 0).all()


def test_the_race_reports_the_mean_of_late_losses_and_not_the_last():
    least = racer(100, 16.0, False).losses[-1]  # within 0.001 of the minimum
    floor = racer(1, 2.0, False).losses[-500:].mean() - least
    reported = re.search(r"last 500 rows: ([\d.]+) \(1 row\)", race.scene(step=2.0).readout[1])[1]
    assert float(reported) == pytest.approx(floor, abs=0.002)
    assert "last 0 rows: 0.5" in race.scene(shown=0).readout[1]


def test_shrinking_a_step_of_4_calms_one_row_and_slows_the_full_batch():
    assert racer(1, 4.0, True).losses[-500:].std() < racer(1, 4.0, False).losses[-500:].std() / 5
    assert racer(100, 4.0, True).losses[-1] > racer(100, 4.0, False).losses[-1]


def test_one_pass_cuts_the_loss_tenfold():
    assert loss_in(one_pass.scene().readout[0]) < loss_in(one_pass.scene(shown=0).readout[0]) / 10


def test_plain_mini_batches_jump_the_most_and_no_recipe_converges():
    scenes = {method: recipes.scene(method=method) for method in RECIPES}
    assert all("out of steps" in scene.panels[1].marks[-1].text for scene in scenes.values())
    jumps = {method: late_losses(method, step).std() for method, (_, step, _) in RECIPES.items()}
    assert max(jumps, key=jumps.get) == "mini-batch"


def test_the_biased_sampler_visits_rows_as_the_chapter_derives():
    epochs = np.reshape(list(islice(biased(100, np.random.default_rng(0)), 200_000)), (2000, 100))
    counts = np.array([np.bincount(epoch, minlength=100) for epoch in epochs])
    assert counts[:, 0].mean() == pytest.approx(5.187, abs=0.15)
    assert counts[:, -1].mean() == pytest.approx(0.01, abs=0.007)
    assert np.mean(counts == 0) == pytest.approx(0.495, abs=0.003)


def test_the_bug_hides_on_an_unsorted_table_and_mending_it_ends_the_harm():
    bad, hidden, mended = (
        visits.scene(**settings).readout for settings in ({}, {"by_label": False}, {"mended": True})
    )
    assert loss_in(bad[1]) > 1.8 * max(loss_in(hidden[1]), loss_in(mended[1]))
    assert mended[0] == "An epoch misses 0% of the rows. Class 1 gets 50% of the visits."
