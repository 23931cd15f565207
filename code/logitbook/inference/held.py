"""The best fit with some coefficients held at given values, and how much worse it is."""

from dataclasses import replace

import numpy as np

from logitbook.arrays import Matrix, Vector
from logitbook.fitting.certificates import is_balanced
from logitbook.fitting.driver import minimise
from logitbook.fitting.errors import unconfirmed
from logitbook.fitting.firth import highest_peak, steeper_fits
from logitbook.inference.evidence import Evidence
from logitbook.model.designs import Dense
from logitbook.model.scored import Point, ScoredObjective

MAX_HALVINGS = 12
# Where a few rows carry Firth's determinant, as under complete separation, each choice of them can
# have a peak of its own. Beyond this many rows x terms², they seldom do.
SCATTERED_STARTS, SMALL_TABLE = 96, 6000


class HeldFits:
    """Fits that hold the coefficients at the positions `held`. Each starts from the nearest so far.

    The held coefficients' part of the scores is an offset. A fit's `shift` is how far they are from
    their estimates, in standard errors, and its own theta is in the directions `free`.
    """

    def __init__(self, evidence: Evidence, held: list[int]) -> None:
        self.evidence, self.held, self.X = evidence, held, evidence.objective.design.dense().X
        self.is_firth = evidence.model.method == "Firth"
        # Split the directions into those that move the held coefficients and those that do not.
        rows = (evidence.problem.scaled.matrix @ evidence.root)[held]
        basis, triangle = np.linalg.qr(rows.T, mode="complete")
        self.units = triangle[: len(held)].T
        self.along, self.free = np.hsplit(evidence.root @ basis, [len(held)])
        self.moves = np.asfortranarray(self.X @ self.free)
        self.cancel = -np.linalg.pinv(self.moves) @ self.X
        self.least = evidence.objective.at(evidence.theta).value
        self.known = [(np.zeros(len(held)), np.zeros(self.free.shape[1]))]

    def at(self, values: Vector, search: bool = True) -> tuple[float, Vector]:
        """Twice the log-likelihood lost by holding these values, and the fit in raw units.

        The likelihood has one peak, but Firth's objective can have several. Without `search`,
        this follows the one that it is on.
        """
        change = values - self.evidence.model.theta[self.held]
        shift = np.linalg.solve(self.units, change).astype(float)
        with np.errstate(all="ignore"):
            point = self._reach(shift, MAX_HALVINGS)
            if search and self.is_firth and self.free.size:
                other = highest_peak(self._objective(shift), self._other_starts(shift, point.theta))
                if other and other.value < point.value:
                    point = other
                # Forget any lower peaks, so that the next fit starts from this one.
                self.known[1:] = [(shift, point.theta)]
        raw = self.evidence.problem.scaled.to_raw(self._base(shift) + self.free @ point.theta)
        raw[self.held] = values
        return max(0.0, 2 * float(point.value - self.least)), raw

    def _base(self, shift: Vector) -> Vector:
        """The best fit at this shift, if the log-likelihood were Wald's parabola."""
        return self.evidence.theta + self.along @ shift

    def _objective(self, shift: Vector) -> ScoredObjective:
        design = Dense(self.moves, offset=self.X @ self._base(shift))
        unpenalised = np.zeros(self.free.shape[1], dtype=bool)
        return replace(self.evidence.objective, design=design, penalised=unpenalised)

    def _reach(self, shift: Vector, halvings: int) -> Point:
        """A peak at this shift, by way of nearer ones if it is too far to jump."""
        objective = self._objective(shift)
        near, warm = min(self.known, key=lambda fit: np.abs(fit[0] - shift).max())
        if not warm.size:
            return objective.at(warm)
        starts = np.array([warm, self.cancel @ self._base(shift)])
        for start in starts[np.argsort(objective.at(starts).loss)]:
            end = minimise(objective, start)
            point = end.optimum or objective.at(end.theta)
            # A fit that still drifts is on a plateau, where any point with balanced pulls serves.
            if end.optimum or (not self.is_firth and is_balanced(objective, point, 1e-7)):
                self.known.append((shift, point.theta))
                return point
        if not halvings:
            raise unconfirmed()
        self._reach((near + shift) / 2, halvings - 1)
        return self._reach(shift, halvings - 1)

    def _other_starts(self, shift: Vector, found: Vector) -> Matrix:
        """Wald's fit, ever steeper ones from the flattest, and on a small table, scattered ones."""
        evidence, base = self.evidence, self._base(shift)
        starts = [0 * found, *steeper_fits(self._objective(shift), self.cancel @ base)]
        if evidence.model.is_separated and self.X.size * len(base) <= SMALL_TABLE:
            rng, shape = np.random.default_rng(0), (SCATTERED_STARTS, len(base))
            thetas = rng.choice([base + self.free @ found, evidence.theta], SCATTERED_STARTS)
            thetas *= rng.uniform(0.3, 4, (SCATTERED_STARTS, 1)) * rng.normal(1, 0.3, shape)
            starts += list((thetas + rng.normal(size=shape) - base) @ np.linalg.pinv(self.free).T)
        return np.array(starts)
