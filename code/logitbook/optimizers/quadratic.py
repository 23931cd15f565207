"""The objective's local quadratic, for inner solves that know it only by its products."""

import numpy as np

from logitbook.arrays import Vector
from logitbook.model.scored import Point, ScoredObjective

MOST_DAMPING = 0.25
# A step that would gain this share of the objective moves the scores by little more than rounding.
ROUNDING = 1e-27


class Quadratic:
    """The smooth part's Hessian at a point, but that far from the optimum it is damped.

    A row that is badly wrong has a large slope and little curvature. With many columns, Newton's
    step can move it alone, by their ratio, and the whole step is then halved again and again. So
    its curvature is at least a share of its slope, which fades with the gain since the point
    `before`.
    """

    def __init__(self, objective: ScoredObjective, point: Point, before: Point | None) -> None:
        likelihood, self.objective = objective.likelihood, objective
        self.curving, self.products = likelihood.curving(point.scores), 0
        self.curvatures = likelihood.curvatures(point.scores)
        damping = min(10 * (before.value / (point.value or 1) - 1) if before else 1, MOST_DAMPING)
        self.extra = None
        if damping > 1e-4:
            slopes = np.abs(likelihood.gathered(objective.pulls(point)))
            self.extra = np.maximum(damping * slopes - self.curvatures, 0)
            self.curvatures += self.extra

    def times(self, vector: Vector) -> Vector:
        self.products += 1
        design, moves = self.objective.design, self.objective.design.product(vector)
        changes = self.curving(moves)
        if self.extra is not None:
            changes += self.extra * moves
        return design.total(changes) + self.objective.l2 * vector
