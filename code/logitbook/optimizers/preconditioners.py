"""Cheap guesses at the inverse Hessian, which let an iterative solve take far fewer steps.

Each takes the rows' curvatures for one class or for several, and ignores how one class affects
another.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from logitbook.arrays import Matrix, Vector
from logitbook.model.scored import ScoredObjective
from logitbook.optimizers.proximal_newton import make_solvable

Product: TypeAlias = Callable[[Vector], Vector]

TINY = 1e-200
# Adding this share of each column's own curvature stops rounding from swamping Woodbury's identity.
KERNEL_TRACE = 1e-6


class Diagonal:
    """The Hessian's diagonal, in coordinates where no weight interferes with the intercept.

    Those are the columns less their `means`, with each row weighted by its curvature.
    """

    def __init__(self, objective: ScoredObjective, curvatures: Vector) -> None:
        squares = objective.design.squares(curvatures)
        self.means = np.zeros(squares.shape)
        self.diagonal = squares + objective.l2 + TINY
        if not objective.penalised[0]:
            totals = objective.design.total(curvatures)
            self.means[..., 1:] = totals[..., 1:] / self.diagonal[..., :1]
            self.diagonal -= np.minimum(totals * self.means, (1 - 1e-6) * squares)

    def __call__(self, vector: Vector) -> Vector:
        step = self.centred_slope(vector)
        step /= self.diagonal
        return self.raw_step(step)

    def centred_slope(self, slope: Vector) -> Vector:
        """A gradient, in the centred coordinates."""
        return slope - self.means * slope[..., :1]

    def raw_step(self, step: Vector) -> Vector:
        """Turn a step in the centred coordinates into a change of theta, in place."""
        step[..., 0] -= np.vecdot(self.means, step)
        return step


def by_gram(objective: ScoredObjective, curvatures: Vector) -> Product:
    """The inverse of a d x d block of the Hessian: one, or one for each class."""

    def inverse(weights: Vector) -> Matrix:
        return np.linalg.inv(
            make_solvable(objective.design.gram(weights), objective.l2 + TINY)
        ).astype(float, copy=False)

    if curvatures.ndim == 1:
        return inverse(curvatures).__rmatmul__
    inverses = np.array([inverse(each) for each in curvatures])
    return lambda vector: (inverses @ vector[..., None])[..., 0]


def by_kernel(objective: ScoredObjective, curvatures: Vector) -> Product:
    """The same inverse from an n x n matrix, by Woodbury's identity, for more columns than rows.

    With D diagonal and A = diag(sqrt(curvatures)) X, the inverse of D + A^T A is
    D^-1 - D^-1 A^T (I + A D^-1 A^T)^-1 A D^-1.
    """
    design, roots = objective.design, np.sqrt(curvatures)
    diagonal = objective.l2 + KERNEL_TRACE * design.squares(curvatures) + TINY
    kernel = design.kernel(1 / diagonal)
    kernel *= roots
    kernel *= roots[:, None]
    inverse = np.linalg.inv(make_solvable(kernel, np.ones(len(roots))))

    def guess(vector: Vector) -> Vector:
        amounts = (design.product(vector / diagonal) * roots) @ inverse * roots
        return (vector - design.total(amounts)) / diagonal

    return guess


def by_shared_inverse(objective: ScoredObjective, curvatures: Vector) -> Product:
    """One inverse, from the smaller of the two matrices, for any number of classes.

    Classes share their columns' correlations, but each has its own means and curvatures.
    """
    rows, columns = objective.design.shape
    mean = np.atleast_2d(curvatures).mean(axis=0)
    inverse = (by_kernel if columns > rows else by_gram)(objective, mean)
    if curvatures.ndim == 1:
        return inverse
    own = Diagonal(objective, curvatures)
    scales = np.sqrt(Diagonal(objective, mean).diagonal / own.diagonal) * objective.penalised

    def guess(vector: Vector) -> Vector:
        slope = own.centred_slope(vector)
        step = np.where(objective.penalised, scales * inverse(scales * slope), slope / own.diagonal)
        return own.raw_step(step)

    return guess
