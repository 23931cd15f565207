"""Finding and naming columns that depend on one another."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

import numpy as np

from logitbook.arrays import EPSILON, Mask, Matrix, Vector
from logitbook.fitting.certificates import LEAST_CURVATURE, curves_more_than
from logitbook.fitting.columns import Columns
from logitbook.fitting.errors import CollinearityError, unconfirmed
from logitbook.fitting.problem import Problem
from logitbook.passes import over_chunks
from logitbook.storage import in_memory

# Columns that cancel to ten digits leave too few digits to share a coefficient between them.
CANCELLATION = 1e-10
NAMED = 20  # A message lists so many columns.
PENALISE = ", or fit with penalty=L2(0.01)"


def refuse_too_few_rows(problem: Problem, remedy: str = PENALISE) -> None:
    """Raise CollinearityError if there are more coefficients for a class than rows."""
    if (rows := len(problem.counts)) < (columns := len(problem.terms)):
        raise _error(
            f"{rows} rows cannot determine {columns} coefficients.\n"
            f"Use fewer columns or more rows{remedy}.",
            problem.terms,
        )


def refuse_dependent_columns(problem: Problem, remedy: str = PENALISE) -> None:
    """Raise CollinearityError unless every column adds something to the others."""
    refuse_too_few_rows(problem, remedy)
    if _clearly_independent(problem):
        return
    triangle, rounding, lengths = _factorised(problem)

    @cache
    def cancelling(last: int) -> Vector | None:
        return _cancelling_weights(triangle[: last + 1, : last + 1], rounding[: last + 1])

    # A zero on the diagonal marks a dependent column. It is usually the first, but need not be.
    last = int(np.append(np.abs(triangle.diagonal()[:-1]) < CANCELLATION, True).argmax())
    if last and cancelling(last - 1) is not None:
        last = bisect_left(range(last), True, key=lambda j: cancelling(j) is not None)
    if (weights := cancelling(last)) is not None:
        weights[np.abs(weights) < 1e-6] = 0
        raise _explained(problem, last, weights / lengths[: last + 1], remedy)


def independent_columns(table: Columns) -> list[int]:
    """The numbers of terms that say all that the whole set does, none of them dependent."""
    if _clearly_independent(table):
        return list(range(len(table.scaled.centres)))
    triangle, rounding, _ = _factorised(table)
    rank, columns = triangle.shape
    if rank == columns and _cancelling_weights(triangle, rounding) is None:
        return list(range(columns))
    chosen: list[int] = []
    # An orthonormal basis of the chosen columns, and each basis vector as their weighted sum.
    basis, recipes = np.empty((rank, 0)), np.zeros((columns, 0))
    # A constant column comes first, because the others were centred against it.
    for j in np.argsort(~table.scaled.constant, kind="stable").tolist():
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


def _clearly_independent(table: Columns) -> bool:
    """A quick test, by which most tables are spared the QR."""
    frame, design = table.scaled, table.design()
    gram = design.gram(np.ones(design.shape[0]))
    offsets = np.abs(frame.centres * frame.factors) / np.sqrt(gram.diagonal() / design.shape[0])
    errors = table.roundings.max(initial=0) * (1 + offsets)
    return bool(curves_more_than(gram, LEAST_CURVATURE + 1e4 * errors @ errors))


def _factorised(table: Columns) -> tuple[Matrix, Vector, Vector]:
    """R of the QR of the columns at unit length, their rounding errors, and their lengths."""
    frame, design = table.scaled, table.design().precise()
    if not design.row_sizes.max() < 1e150:
        raise unconfirmed()
    # Scaling rows and columns keeps every dependence, and stops an outlier from faking one.
    amounts = 1 / np.maximum(design.row_sizes, EPSILON)
    lengths = np.linalg.norm(root := design.root(amounts), axis=0)
    # A column far from zero, such as a timestamp, was rounded before it was centred.
    sizes = lengths + np.abs(frame.centres * frame.factors) * np.linalg.norm(amounts)
    lengths[lengths == 0] = 1
    stored = np.append([EPSILON] * frame.has_intercept, _storage_errors(table))
    return np.asarray(np.linalg.qr(root / lengths, mode="r")), stored * sizes / lengths, lengths


def _storage_errors(table: Columns) -> Vector:
    """Each feature's relative error. Small whole numbers are stored exactly, in any type."""
    if not ((roundings := table.roundings) > EPSILON).any():
        return roundings

    def inexact(X: Matrix) -> Mask:
        return ((np.rint(X) != X) | (np.abs(X) * roundings >= 2)).any(axis=0)

    return np.where(over_chunks(table.features, inexact), roundings, EPSILON)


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
        first_row = np.append([1] * problem.has_intercept, in_memory(problem.features[:1]))
        cause = f"{name} is {first_row[last]:g} in every row"
        cause += f", so it cannot be told from {', '.join(others)}" if others else ""
    elif others:
        more = f" and {len(others) - NAMED:,} more" if others[NAMED:] else ""
        cause = f"{name} is a linear combination of {', '.join(others[:NAMED])}{more}"
    else:
        cause = f"{name} varies by little more than its rounding error"
    return _error(f"{cause}.\nDrop {name}{remedy}.", [*others, name])


def _error(cause: str, columns: Sequence[str]) -> CollinearityError:
    error = CollinearityError(f"No unique fit exists: {cause}")
    error.columns = tuple(columns)
    return error
