"""Finding and naming columns that depend on one another."""

from collections.abc import Sequence

import numpy as np

from logitbook.arrays import EPSILON, Matrix, Vector, is_whole
from logitbook.fitting.certificates import LEAST_CURVATURE, curves_more_than
from logitbook.fitting.errors import CollinearityError, unconfirmed
from logitbook.fitting.problem import Problem
from logitbook.model.coordinates import Coordinates
from logitbook.model.designs import Chunked

# Columns that cancel to ten digits leave too few digits to share a coefficient between them.
CANCELLATION = 1e-10


def refuse_dependent_columns(
    problem: Problem, remedy: str = ", or fit with penalty=L2(0.01)"
) -> None:
    """Raise CollinearityError unless every column adds something to the others."""
    rows, columns = len(problem.features), len(problem.terms)
    if rows < columns:
        raise _error(
            f"{rows} rows cannot determine {columns} coefficients.\n"
            f"Use fewer columns or more rows{remedy}.",
            problem.terms,
        )
    design = Chunked(problem.features, problem.scaled)
    if _clearly_independent(design, problem.roundings):
        return
    triangle, rounding, lengths = _factorised(design, problem.roundings)
    if _cancelling_weights(triangle, rounding) is None:
        return
    for last in range(columns):
        weights = _cancelling_weights(triangle[: last + 1, : last + 1], rounding[: last + 1])
        if weights is not None:
            weights[np.abs(weights) < 1e-6] = 0
            raise _explained(problem, last, weights / lengths[: last + 1], remedy)


def independent_columns(X: Matrix, intercept: bool, roundings: Vector) -> list[int]:
    """The numbers of terms that say all that the whole set does, none of them dependent.

    `roundings` holds the relative error with which each column of X was stored.
    """
    design = Chunked(X, Coordinates.of(X, intercept))
    if _clearly_independent(design, roundings):
        return list(range(intercept + X.shape[1]))
    triangle, rounding, _ = _factorised(design, roundings)
    rank, columns = triangle.shape
    if rank == columns and _cancelling_weights(triangle, rounding) is None:
        return list(range(columns))
    chosen: list[int] = []
    # An orthonormal basis of the chosen columns, and each basis vector as their weighted sum.
    basis, recipes = np.empty((rank, 0)), np.zeros((columns, 0))
    # A constant column comes first, because the others were centred against it.
    for j in np.argsort(~design.coordinates.constant, kind="stable").tolist():
        rest, weights = triangle[:, j], np.where(np.arange(columns) == j, 1.0, 0.0)
        for _ in range(2):  # The second pass removes the first one's rounding error.
            rest, weights = rest - basis @ (parts := rest @ basis), weights - recipes @ parts
        size, trial = np.linalg.norm(rest), [*chosen, j]
        noise = CANCELLATION * np.linalg.norm(weights) + np.abs(weights) @ rounding
        if len(trial) > rank or size <= noise:
            continue
        # Singular values are costly, and only a close call needs them.
        if size > 1e3 * noise or _cancelling_weights(triangle[:, trial], rounding[trial]) is None:
            chosen = trial
            basis, recipes = np.c_[basis, rest / size], np.c_[recipes, weights / size]
    return sorted(chosen)


def _clearly_independent(design: Chunked, roundings: Vector) -> bool:
    """A quick test, by which most tables are spared the QR."""
    gram = sum((block.X.T @ block.X for _, block in design.blocks()), np.zeros(()))
    frame, spreads = design.coordinates, np.sqrt(gram.diagonal() / len(design.features))
    errors = roundings.max(initial=0) * (1 + np.abs(frame.centres * frame.factors) / spreads)
    return bool(curves_more_than(gram, LEAST_CURVATURE + 1e4 * errors @ errors))


def _factorised(design: Chunked, roundings: Vector) -> tuple[Matrix, Vector, Vector]:
    """R of the QR of the columns at unit length, their rounding errors, and their lengths."""
    frame, scaled = design.coordinates, design.dense().X
    if not np.abs(scaled).max() < 1e150:
        raise unconfirmed()
    # Scaling rows and columns keeps every dependence, and stops an outlier from faking one.
    row_sizes = np.maximum(np.abs(scaled).max(axis=1, keepdims=True), EPSILON)
    lengths = np.linalg.norm(balanced := scaled / row_sizes, axis=0)
    lengths[lengths == 0] = 1
    triangle = np.asarray(np.linalg.qr(balanced / lengths, mode="r"))
    # Small whole numbers are stored exactly.
    stored = [
        EPSILON if each > EPSILON and is_whole(x) and np.abs(x).max() * each < 2 else each
        for x, each in zip(design.features.T, roundings, strict=True)
    ]
    # A column far from zero, such as a timestamp, was rounded before it was centred.
    sizes = np.linalg.norm((scaled + frame.centres * frame.factors) / row_sizes, axis=0)
    return triangle, np.append([EPSILON] * frame.has_intercept, stored) * sizes / lengths, lengths


def _cancelling_weights(triangle: Matrix, rounding: Vector) -> Vector | None:
    """Weights under which the columns sum to zero, as far as their rounding lets us tell."""
    _, sizes, directions = np.linalg.svd(triangle)
    cancelling = directions[sizes <= CANCELLATION + np.abs(directions) @ rounding]
    return cancelling[-1] if len(cancelling) else None


def _explained(problem: Problem, last: int, weights: Vector, remedy: str) -> CollinearityError:
    name = problem.terms[last]
    to_raw = problem.scaled.matrix[:last, : last + 1]
    involved = np.abs(to_raw @ weights) > 1e-6 * (np.abs(to_raw) @ np.abs(weights))
    others = [problem.terms[j] for j in np.flatnonzero(involved)]
    if problem.scaled.constant[last]:
        cause = f"{name} is {problem.raw[0, last]:g} in every row"
        cause += f", so it cannot be told from {', '.join(others)}" if others else ""
    elif others:
        cause = f"{name} is a linear combination of {', '.join(others)}"
    else:
        cause = f"{name} varies by little more than its rounding error"
    return _error(f"{cause}.\nDrop {name}{remedy}.", [*others, name])


def _error(cause: str, columns: Sequence[str]) -> CollinearityError:
    error = CollinearityError(f"No unique fit exists: {cause}")
    error.columns = tuple(columns)
    return error
