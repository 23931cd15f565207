"""Inner solves for `newton_points`: ways to find Newton's direction from a point."""

import math
from typing import cast

import numpy as np

from logitbook.arrays import Matrix, Vector
from logitbook.model.designs import Dense
from logitbook.model.firth import Firth
from logitbook.model.scored import Point, ScoredObjective
from logitbook.optimizers.proximal_newton import (
    TRACE,
    Factored,
    Formed,
    inverse_root,
    kinked_step,
    make_solvable,
)
from logitbook.optimizers.quasi_newton import inverse_hessian_times

MEMORY = 3


class Direct:
    """Form the Hessian, and solve with it.

    Until some score has moved by `stale` since then, BFGS corrects the old Hessian instead.
    With a `stride`, the Hessian is estimated from one row in every so many.
    """

    def __init__(self, objective: ScoredObjective, stale: float = 0, stride: int = 1) -> None:
        self.objective, self.stale, self.stride = objective, stale, stride
        self.sample, self.share = objective.every(stride) if stride > 1 else (objective, 1.0)
        self.last: Point | None = None
        self.hessian = self.formed = self.scores = np.empty(0)

    def __call__(self, point: Point) -> Vector:
        kept = self.stale and point.hessian is None
        if self.last is None or not kept or self.drift(point) > self.stale:
            self._form(point)
        else:
            move, change = point.theta - self.last.theta, point.gradient - self.last.gradient
            self.hessian = _corrected(self.hessian, move.ravel(), change.ravel())
        self.last = point
        return self.step(point)

    def _form(self, point: Point) -> None:
        self.scores = point.scores if self.stride == 1 else point.scores[:: self.stride].copy()
        seen = point if self.stride == 1 else point._replace(scores=self.scores)
        self.hessian = self.formed = self.sample.hessian(seen)
        if self.sample.penalty.strength or point.theta.ndim > 1:
            make_solvable(self.formed, _each_class(self.sample.l2, self.formed))
        elif self.scores.size > 1000:  # Fail now on dependent columns, not after many costly steps.
            np.linalg.cholesky(self.formed - np.diag(TRACE * self.formed.diagonal()))
        if self.stride > 1:
            self.hessian = self.formed / self.share

    def step(self, point: Point) -> Vector:
        """The step that the present Hessian gives."""
        if self.objective.penalty.l1:
            return _flat_step(self.objective, Formed(self.hessian), point.gradient, point.theta)
        if point.theta.ndim == 1:
            return cast(Vector, np.linalg.solve(self.hessian, -point.gradient))
        step = np.linalg.solve(self.hessian, -point.gradient.reshape(*self.hessian.shape[:-1], 1))
        return cast(Vector, step.reshape(point.theta.shape))

    def drift(self, point: Point) -> float:
        """How far the scores have moved since the Hessian was formed."""
        return self.sample.likelihood.largest_move(self.scores, point.scores[..., :: self.stride])

    def floor(self, point: Point) -> Matrix:
        """A Hessian that cannot overstate the curvature at this point."""
        return self.formed * math.exp(-self.drift(point))


def _corrected(hessian: Matrix, move: Vector, change: Vector) -> Matrix:
    """The BFGS update, after which the Hessian turns this move into this change of gradient."""
    expected = hessian @ move
    if not (move @ change > 0 and move @ expected > 0):
        return hessian
    pair = np.array([change, expected])
    return hessian + (pair.T / [move @ change, -move @ expected]) @ pair


class LimitedMemory:
    """L-BFGS: learn the curvature from the last few steps, at the cost of no pass over the rows."""

    def __init__(self, objective: ScoredObjective) -> None:
        self.objective = objective
        self.last: Point | None = None
        self.pairs: list[tuple[Vector, Vector]] = []

    def __call__(self, point: Point) -> Vector:
        objective, gradient = self.objective, point.gradient
        if self.last is not None:
            move, change = point.theta - self.last.theta, gradient - self.last.gradient
            if np.vdot(move, change) > 0:
                self.pairs = [*self.pairs, (move.ravel(), change.ravel())][-MEMORY:]
        self.last = point
        if self.pairs:
            return inverse_hessian_times(-gradient.ravel(), self.pairs).reshape(gradient.shape)
        # With nothing learned yet, go to the bottom of the local quadratic along the gradient.
        moves = objective.design.product(gradient)
        curvature = np.vdot(moves, objective.likelihood.curving(point.scores)(moves))
        curvature += np.vdot(gradient, objective.l2 * gradient)
        return -np.vdot(gradient, gradient) / curvature * gradient


def qr_step(objective: ScoredObjective, point: Point) -> Vector:
    """Newton's step with all the digits that can be had: by QR, from an exactly summed gradient."""
    root = objective.likelihood.hessian_root(objective.design, point.scores)
    trace = TRACE * np.maximum(np.hypot.reduce(root, axis=0), 1e-140)
    ridge = np.hypot(np.sqrt(_each_class(objective.l2, root)), trace)
    if point.theta.ndim > 1 and not objective.penalty.strength:
        ridge[: point.theta.shape[1]] = 1e150  # holds the reference class still
    hessian = Factored(np.vstack([root, np.diag(ridge)]))
    return _flat_step(objective, hessian, objective.exact_gradient(point), point.theta)


def _flat_step(
    objective: ScoredObjective, hessian: Formed, gradient: Vector, theta: Vector
) -> Vector:
    l1 = _each_class(objective.l1, theta.ravel())
    return kinked_step(hessian, gradient.ravel(), l1, theta.ravel()).reshape(theta.shape)


def _each_class(strengths: Vector, flat: Vector) -> Vector:
    """A strength for each entry along the last axis of `flat`, from one for each column."""
    return strengths if len(strengths) == flat.shape[-1] else np.resize(strengths, flat.shape[-1])


def firth_step(objective: ScoredObjective, point: Point, whole: bool = True) -> tuple[Vector, bool]:
    """Newton's step by Firth's exact Hessian, and whether that curves upwards in every direction.

    Where it curves downwards, the step goes downhill, and leaves a saddle. `whole` is as in
    `Firth.exact_hessian`.
    """
    design, likelihood = objective.design.dense(), objective.likelihood
    assert isinstance(likelihood, Firth)
    # Work in coordinates where the information is round, so that no digits are lost.
    axes = inverse_root(likelihood.hessian_root(design, point.scores))
    hessian = likelihood.exact_hessian(Dense(design.X @ axes), point.scores, whole)
    curvatures, directions = np.linalg.eigh(hessian)
    slopes = point.gradient @ axes @ directions
    lengths = np.maximum(np.abs(slopes / curvatures), 0.1 * (curvatures <= 0))
    return axes @ directions @ np.copysign(lengths, -slopes), bool((curvatures > 0).all())
