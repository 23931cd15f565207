"""Starts that are near the optimum, from fits of something cheaper. They prove nothing."""

import math
from dataclasses import replace

import numpy as np

from logitbook.arrays import Vector
from logitbook.fitting.certificates import allowed_gap
from logitbook.fitting.descent import descend
from logitbook.fitting.hessian_methods import sample_stride
from logitbook.model.chunked import CentredLate, Distributed
from logitbook.model.scored import Point, ScoredObjective
from logitbook.optimizers.engine import Method
from logitbook.optimizers.solvers import Direct, LimitedMemory
from logitbook.progress import Progress, within


def sample_fit(objective: ScoredObjective, start: Vector) -> Vector:
    """A start for many rows: the fit of a sample, to well within its own sampling error."""
    sample, _ = objective.every(sample_stride(objective))
    noise = start.size / len(sample.likelihood.weights)
    solve = Direct(sample, 1, stride=1 if isinstance(objective.design, Distributed) else 5)
    return descend(sample, start, Method(solve, gain=noise / 2, steps=25)).theta


def rough_fit(
    objective: ScoredObjective, design: CentredLate, start: Vector, progress: Progress
) -> Vector:
    """A start for many dense columns, whose products wait on memory: the fit in float32."""
    rough = replace(objective, design=design.rough)
    # The two designs have different centres, and so different intercepts.
    shift, theta = design.rough.coordinates.centres - design.coordinates.centres, start.copy()
    theta[..., 0] += theta @ shift
    theta = descend(rough, theta, _rough_method(rough), False, within("Rough fit", progress)).theta
    theta[..., 0] -= theta @ shift
    return theta if np.isfinite(theta).all() else start


def _rough_method(objective: ScoredObjective) -> Method:
    """Get near by L-BFGS, for as long as it closes the duality gap quickly."""
    gaps: list[float] = []

    def settled(_: Point, point: Point) -> bool:
        gaps.append(np.vdot(point.gradient, point.gradient) / (2 * objective.penalty.l2))
        is_slow = len(gaps) > 8 and not gaps[-1] < max(gaps[-9:-6]) / 10
        return is_slow or gaps[-1] < allowed_gap(point) / 5

    return Method(LimitedMemory(objective), None, settled, gain=math.inf, steps=100)
