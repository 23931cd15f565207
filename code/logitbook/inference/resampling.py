"""The bootstrap: draw the rows again, with replacement, and see how the fit moves."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from logitbook.arrays import Matrix, Vector, checked_count
from logitbook.distributions import checked_level
from logitbook.fitting import Model, NoFitError
from logitbook.inference.checks import Progress, require_generator
from logitbook.inference.evidence import Evidence
from logitbook.inference.intervals import Intervals
from logitbook.inference.refits import refits

# Resamples are fitted in batches that hold about this many numbers.
BATCH_CELLS = 200_000
MAX_BATCH, FIRTH_BATCH = 500, 10


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """`thetas` has a row for each resample with a fit. `failures` counts the rest, by error."""

    model: Model
    thetas: Matrix
    failures: dict[str, int]

    @property
    def failed(self) -> int:
        """How many resamples had no fit."""
        return sum(self.failures.values())

    @property
    def resamples(self) -> int:
        """How many resamples were drawn."""
        return len(self.thetas) + self.failed

    @property
    def standard_errors(self) -> Vector:
        """Each coefficient's standard deviation over the resamples that had a fit."""
        return self._enough().std(axis=0, ddof=1)

    def intervals(self, level: float = 0.95) -> Intervals:
        """The middle `level` of each coefficient's fits, with a note of any resamples left out."""
        tail, model = (1 - checked_level(level)) / 2, self.model
        # The k-th of B sorted values has, on average, a share k / (B + 1) of all values below it.
        low, high = np.quantile(self._enough(), [tail, 1 - tail], axis=0, method="weibull")
        notes = [f"{self!r}."] if self.failed else []
        if self.failed > tail * self.resamples:
            notes.append("That is more than one tail holds: do not trust these ends.")
        if tail * (len(self.thetas) + 1) < 1 - 1e-9:
            notes.append("There are too few fits to reach this level: draw more resamples.")
        return Intervals(
            "bootstrap",
            level,
            model.terms,
            model.theta,
            low,
            high,
            model.has_intercept,
            note="\n".join(notes),
        )

    def _enough(self) -> Matrix:
        if len(self.thetas) < 2:
            raise NoFitError(f"{self!r}, which leaves too few. Use profile_intervals.")
        return self.thetas

    def __repr__(self) -> str:
        causes = ", ".join(f"{name}: {count}" for name, count in self.failures.items())
        return f"{self.failed} of {self.resamples} resamples had no fit" + f" ({causes})" * bool(
            causes
        )


def bootstrap(
    model: Model,
    X: ArrayLike,
    y: ArrayLike,
    random: np.random.Generator,
    resamples: int = 1000,
    *,
    sample_weight: ArrayLike | None = None,
    progress: Progress | None = None,
) -> Bootstrap:
    """The model fitted again, by its own method, to tables drawn from its rows.

    X, y and sample_weight are those of the fit. Where the weights are counts, a resample has as
    many rows as they add up to. Where they are sampling weights, each row drawn keeps its own.
    progress(done, total) is called after each batch of resamples.
    """
    evidence = Evidence.of(model, X, y, sample_weight)
    require_generator(random)
    if model.sandwich and model.sandwich.clusters:
        raise ValueError("Drawing single rows would ignore the clusters. Use wald_intervals.")
    resamples, weights = checked_count(resamples, "resamples", least=2), evidence.problem.counts
    carried = np.ones(len(weights))
    if model.weight_kind == "sampling":
        weights, carried = carried, weights
    if not 2 <= (rows := round(weights.sum())) < 2**63:
        raise ValueError(
            f"The sample weights add up to {weights.sum():g}, and a resample cannot have that many "
            "rows. Each weight must say how many times its row was seen."
        )
    most = FIRTH_BATCH if model.method == "Firth" else MAX_BATCH
    batch = min(most, 1 + BATCH_CELLS // (len(weights) * len(model.terms)))
    fits, failures = [], Counter[str]()
    for done in range(0, resamples, batch):
        counts = random.multinomial(rows, weights / weights.sum(), min(batch, resamples - done))
        thetas, errors = refits(evidence, counts * carried)
        fits.append(thetas[~np.isnan(thetas[:, 0])])
        failures.update(filter(None, errors))
        if progress:
            progress(done + len(counts), resamples)
    return Bootstrap(model, np.vstack(fits), dict(sorted(failures.items())))
