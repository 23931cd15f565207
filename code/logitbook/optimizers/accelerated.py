"""Newton's step under L1 for many columns, which forms no Hessian.

FISTA on the local quadratic finds which weights are zero, and the signs of the rest. With those
held the penalty is linear, and conjugate gradients find the weights' sizes far sooner.
"""

import math

import numpy as np

from logitbook.arrays import Vector
from logitbook.model.scored import Point, ScoredObjective
from logitbook.optimizers.conjugate import conjugate_gradient
from logitbook.optimizers.preconditioners import Diagonal
from logitbook.optimizers.quadratic import ROUNDING, Quadratic

# The two take turns. Each turn is as long as all the work before it, within these limits.
LEAST_FISTA_STEPS, MOST_FISTA_STEPS, MOST_CONJUGATE_STEPS = 15, 250, 50
MOST_PRODUCTS = 1000


class Accelerated:
    """An inner solve for `newton_points`. It ends when that share of the first slope is left.

    It fails if that takes more products than it has `patience` for. If it takes MOST_PRODUCTS, it
    ends there, and the objective `is_level`: the slope hardly changes along some direction.
    """

    def __init__(
        self, objective: ScoredObjective, tolerance: float = 0.03, patience: float = math.inf
    ) -> None:
        self.objective, self.tolerance, self.patience = objective, tolerance, patience
        self.last: Point | None = None
        self.stiffness, self.is_level = 1.0, False

    def __call__(self, point: Point) -> Vector:
        model = Kinked(Quadratic(self.objective, point, self.last), point, self.stiffness / 2)
        goal = max(self.tolerance**2 * model.imbalance(), ROUNDING * point.value)
        while not model.descend(goal) and model.smooth.products < MOST_PRODUCTS:
            if model.smooth.products > self.patience:
                raise np.linalg.LinAlgError("A Hessian would find this step sooner.")
            model.solve_face(goal)
        self.last, self.stiffness = point, model.stiffness
        self.is_level |= model.smooth.products >= MOST_PRODUCTS
        return model.frame.raw_step(model.step)


class Kinked:
    """The local quadratic plus the L1 penalty, the best `step` so far, and the `slope` there.

    Both are in the centred coordinates of `frame`. The step is kept apart from theta, so that it
    keeps its digits. `stiffness` is the most by which columns that move together have been found to
    curve more than they do apart.
    """

    def __init__(self, smooth: Quadratic, point: Point, stiffness: float) -> None:
        self.smooth, self.theta, self.l1 = smooth, point.theta, smooth.objective.l1
        self.frame = Diagonal(smooth.objective, smooth.curvatures)
        self.stiffness = max(stiffness, 1)
        self.step, self.slope = 0 * point.theta, self.frame.centred_slope(point.gradient)

    def times(self, move: Vector) -> Vector:
        return self.frame.centred_slope(self.smooth.times(self.frame.raw_step(move.copy())))

    def imbalance(self) -> float:
        """The squared length of the slope that L1 does not cancel, in units of the curvature."""
        weights = self.theta + self.step
        held = np.clip(-self.slope, -self.l1, self.l1)
        excess = self.slope + np.where(weights, self.l1 * np.sign(weights), held)
        return float(np.vdot(excess, excess / self.frame.diagonal))

    def descend(self, goal: float) -> bool:
        """Take some steps of FISTA, and say whether the imbalance has come down to the goal."""
        ahead, slope_ahead, run = self.step, self.slope, 0
        for _ in range(max(LEAST_FISTA_STEPS, min(self.smooth.products, MOST_FISTA_STEPS))):
            curvature = self.stiffness * self.frame.diagonal
            downhill, pull = ahead - slope_ahead / curvature, self.l1 / curvature
            step = np.minimum(np.maximum(-self.theta, downhill - pull), downhill + pull)
            change = self.times(move := step - ahead)
            met, assumed = np.vdot(move, change), np.vdot(move, curvature * move)
            if met > 1.001 * assumed:
                self.stiffness *= max(1.1 * met / assumed, 1.2)
                continue
            # Drop the momentum when it has carried the step uphill.
            run = 0 if np.vdot(curvature * move, step - self.step) < 0 else run + 1
            carry, slope = run / (run + 3), slope_ahead + change
            ahead = step + carry * (step - self.step)
            slope_ahead = slope + carry * (slope - self.slope)
            self.step, self.slope = step, slope
            if not self.imbalance() > goal:
                return True
        return False

    def solve_face(self, goal: float) -> None:
        """Move the weights that are not zero towards their best, and stop any that reach zero."""
        weights = self.theta + self.step
        free, kinks = (weights != 0) | (self.l1 == 0), self.l1 * np.sign(weights)
        target, guess = -(self.slope + kinks) * free, free / self.frame.diagonal
        tolerance = max(np.sqrt(goal / self.imbalance()) / 2, 0.01)
        most = min(self.smooth.products, MOST_CONJUGATE_STEPS)
        direction = conjugate_gradient(
            lambda move: self.times(move) * free, target, guess.__mul__, tolerance, most
        )
        for halvings in range(10):
            move = direction / 2**halvings
            step = np.where(kinks * (weights + move) < 0, -self.theta, self.step + move)
            change = self.times(move := step - self.step)
            if np.vdot(move, change / 2 - target) < 0:
                self.step, self.slope = step, self.slope + change
                return
