"""The methods that form the Hessian, solve with it, and prove the optimum by it."""

from functools import partial

from logitbook.arrays import Vector
from logitbook.fitting import certificates
from logitbook.fitting.certificates import GAP
from logitbook.model.chunked import Chunked, Distributed
from logitbook.model.designs import FEW_COLUMNS
from logitbook.model.scored import Point, ScoredObjective
from logitbook.optimizers.engine import Method
from logitbook.optimizers.solvers import Direct

# A costly Hessian is kept until some score has moved this far.
STALE = 0.2
# A sample has this many rows for each column, and at least one row in MAX_STRIDE.
SAMPLE_ROWS_PER_COLUMN, MAX_STRIDE = 300, 31
# A proof from a sample's Hessian must put the objective within this share of its minimum.
SAMPLE_GAP = 1e-11


def by_hessian(objective: ScoredObjective, error: Vector | float) -> Method:
    """Solve with the Hessian, and prove nearness by the last one that was formed."""
    solve = Direct(objective, STALE if len(objective.l1) > FEW_COLUMNS else 0)

    def proves(point: Point) -> bool:
        return bool(certificates.is_near(objective, point, solve.floor(point), error))

    def moved_little(before: Point, point: Point) -> bool:
        """A small gain is not enough: an outlier's curvature can hide a long way still to go."""
        return objective.likelihood.largest_move(before.scores, point.scores) < 1e-4

    # A fresh Hessian doubles the correct digits with each step. An old one needs to be nearer.
    return Method(solve, proves, moved_little, 1e-13 if solve.stale else 1e-9)


def by_sample(objective: ScoredObjective) -> Method:
    """Steer by a sample's Hessian. The other rows only add curvature, so it can prove a gap too."""
    solve = Direct(objective, stale=1, stride=sample_stride(objective))
    proves = partial(_proves_gap, solve, SAMPLE_GAP, 0.0)
    # Standard errors will need the Hessian of all the rows, which gives a better proof.
    settled = partial(_promises_little, solve, SAMPLE_GAP)
    return Method(solve, proves if objective.penalty.strength else None, settled, steps=25)


def by_fewest_passes(objective: ScoredObjective, error: Vector | float) -> Method:
    """Every point comes with its Hessian. A gap can often be proved one pass before nearness."""
    solve = Direct(objective)

    def proves(point: Point) -> bool:
        if certificates.is_near(objective, point, solve.floor(point), error):
            return True
        if objective.penalty.strength and (
            certificates.duality_gap(objective, point) < certificates.allowed_gap(point)
        ):
            return True
        is_large = sample_stride(objective) > 1
        return is_large and point.theta.ndim == 1 and _proves_gap(solve, GAP, error, point)

    return Method(solve, proves, partial(_promises_little, solve, GAP), gain=1e-4, tries=20)


def _promises_little(solve: Direct, share: float, _: Point, point: Point) -> bool:
    step = solve.step(point).ravel()
    return bool(step @ solve.hessian @ step < share * solve.share * point.value / 2)


def _proves_gap(solve: Direct, share: float, error: Vector | float, point: Point) -> bool:
    extents = certificates.extents_at(solve.sample, point.scores[:: solve.stride])
    gap = certificates.sample_gap(solve.objective, point, solve.floor(point), error, extents)
    return gap <= share * point.value


def sample_stride(objective: ScoredObjective) -> int:
    """One row in how many makes a sample, or 1 if there are too few rows for that to pay."""
    if isinstance(design := objective.design, Distributed):
        return design.survey.stride
    if not isinstance(design, Chunked):
        return 1
    rows = design.shape[0]
    # An odd stride does not fall in step with rows that come in pairs.
    return min(rows // (SAMPLE_ROWS_PER_COLUMN * len(objective.l1)), MAX_STRIDE) | 1
