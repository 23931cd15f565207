"""Newton's step under L1 for many columns: FISTA on the local quadratic, which forms no Hessian."""

import numpy as np

from logitbook.arrays import Vector
from logitbook.model.scored import Point, ScoredObjective
from logitbook.optimizers.preconditioners import Diagonal

MOST_PRODUCTS = 3000


class Accelerated:
    """An inner solve for `newton_points`. It ends once its moves are that share of the first.

    Each weight's step is its slope over its own curvature, times the `stiffness`: the most by which
    columns that move together have been found to curve more than they do apart.
    """

    def __init__(self, objective: ScoredObjective, tolerance: float = 0.03) -> None:
        self.objective, self.tolerance, self.stiffness = objective, tolerance, 1.0

    def __call__(self, point: Point) -> Vector:
        objective, design, theta = self.objective, self.objective.design, point.theta
        frame = Diagonal(objective, objective.likelihood.curvatures(point.scores))
        curving = objective.likelihood.curving(point.scores)
        gradient = frame.centred_slope(point.gradient)

        def slope_at(step: Vector) -> Vector:
            raw = frame.raw_step(step.copy())
            change = design.total(curving(design.product(raw))) + objective.l2 * raw
            return gradient + frame.centred_slope(change)

        step = ahead = np.zeros(theta.shape)
        slope = slope_ahead = gradient
        first, run, self.stiffness = None, 0, max(self.stiffness / 2, 1)
        for _ in range(MOST_PRODUCTS):
            curvature = self.stiffness * frame.diagonal
            # Soft thresholding, with the step kept apart from theta so that it keeps its digits.
            downhill, pull = ahead - slope_ahead / curvature, objective.l1 / curvature
            new = np.minimum(np.maximum(-theta, downhill - pull), downhill + pull)
            move, new_slope = new - ahead, slope_at(new)
            size = np.vdot(move, curvature * move)
            if (met := np.vdot(move, new_slope - slope_ahead)) > 1.001 * size:
                self.stiffness *= max(1.1 * met / size, 1.2)
                continue
            first = first or size * self.stiffness
            if not size * self.stiffness > self.tolerance**2 * first:
                return frame.raw_step(new)
            # Drop the momentum when it has carried the step uphill.
            run = 0 if np.vdot(curvature * move, new - step) < 0 else run + 1
            carry = run / (run + 3)
            ahead, slope_ahead = new + carry * (new - step), new_slope + carry * (new_slope - slope)
            step, slope = new, new_slope
        return frame.raw_step(step)
