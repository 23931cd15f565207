"""Chapter 12's experiment: what `coverage` finds for three intervals, with many fits at once.

There is one feature. A table is then a tally of the 0s and the 1s at each of its values, and so is
each of its resamples. So all are the same few rows, counted differently, and `refits` fits those.
"""

import numpy as np

from logitbook import fit, log_loss, sigmoid
from logitbook.arrays import Matrix, Vector
from logitbook.distributions import normal_reach
from logitbook.features import with_ones
from logitbook.fitting import Model
from logitbook.inference import Bootstrap, Coverage, profile_curve
from logitbook.inference.evidence import Evidence
from logitbook.inference.refits import refits

REACH = normal_reach(0.95)
BATCH = 20  # tables whose resamples are fitted together


class Simulation:
    """`trials` tables with the feature X, whose labels are drawn from `truth`.

    Each method gives the coverage of one kind of 95% interval for the weight.
    """

    def __init__(self, truth: Model, X: Matrix, rng: np.random.Generator, trials: int) -> None:
        self.truth, self.X, self.weight = truth, X, truth.coef[0]
        self.labels = rng.random((trials, len(X))) < truth.probability(X)
        values, place = np.unique(X, return_inverse=True)
        self.kinds = 2 * place.ravel() + self.labels  # of each row, in each table
        x, self.y = np.repeat(values, 2), np.tile([0, 1], len(values))
        self.design = with_ones(x[:, None])
        self.tallies = np.array([np.bincount(k, minlength=len(x)) for k in self.kinds], float)

        # The fits start from the truth, which is the fit to the expected tally.
        p = truth.probability(x)
        expected = np.repeat(np.bincount(place.ravel()), 2) * np.where(self.y, p, 1 - p)
        centre = fit(x, self.y, sample_weight=expected, weight_kind="counts")
        self.evidence = Evidence.of(centre, x, self.y, expected)
        self.thetas = refits(self.evidence, self.tallies)[0]
        self.fitted = np.flatnonzero(~np.isnan(self.thetas[:, 0]))

    def wald(self) -> Coverage:
        """The interval misses if the estimate is too many standard errors from the truth."""
        thetas, tallies = self.thetas[self.fitted], self.tallies[self.fitted]
        p = sigmoid(thetas @ self.design.T)
        information = np.einsum("ti,ij,ik->tjk", tallies * p * (1 - p), self.design, self.design)
        errors = np.sqrt(np.linalg.inv(information)[:, 1, 1])
        return _counted((thetas[:, 1] - self.weight) / errors / REACH, len(self.labels))

    def profile(self) -> Coverage:
        """The interval misses if the likelihood-ratio test rejects the true weight."""
        thetas, tallies = self.thetas[self.fitted], self.tallies[self.fitted]
        # With the weight held, the best intercept depends only on the number of 1s.
        _, firsts, alike = np.unique(tallies @ self.y, return_index=True, return_inverse=True)
        held = np.array([self._held(y) for y in self.labels[self.fitted[firsts]]])[alike]
        y = np.broadcast_to(self.y, tallies.shape)
        lost = log_loss(held @ self.design.T, y) - log_loss(thetas @ self.design.T, y)
        roots = np.sqrt(np.abs(2 * (tallies * lost).sum(axis=1)))
        return _counted(np.sign(thetas[:, 1] - self.weight) * roots / REACH, len(self.labels))

    def _held(self, y: Vector) -> Vector:
        return profile_curve(fit(self.X, y), self.X, y, 1, self.weight).thetas[0]

    def bootstrap(self, rng: np.random.Generator, resamples: int, trials: int) -> Coverage:
        """On the first `trials` tables alone, since each needs so many fits."""
        tables, sides = self.fitted[self.fitted < trials], []
        for start in range(0, len(tables), BATCH):
            tallies = [self._resampled(t, rng, resamples) for t in tables[start : start + BATCH]]
            for thetas in np.split(refits(self.evidence, np.vstack(tallies))[0], len(tallies)):
                found = thetas[~np.isnan(thetas[:, 0])]
                if len(found) > 1:
                    low, high = Bootstrap(self.truth, found, {}).intervals()[self.truth.terms[1]]
                    sides.append(-2 if high < self.weight else 2 if low > self.weight else 0)
        return _counted(np.array(sides), trials)

    def _resampled(self, table: int, rng: np.random.Generator, resamples: int) -> Matrix:
        n = len(self.X)
        copies = rng.multinomial(n, np.full(n, 1 / n), resamples)
        return copies @ np.eye(len(self.y))[self.kinds[table]]


def _counted(sides: Vector, trials: int) -> Coverage:
    """A side under −1 is an interval below the truth, and one over 1 is an interval above it."""
    below, above = int(np.sum(sides < -1)), int(np.sum(sides > 1))
    return Coverage(len(sides) - below - above, below, above, trials - len(sides))
