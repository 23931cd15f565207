"""Comparing penalties on rows that each fit has not seen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitbook.arrays import Matrix, Vector
from logitbook.evaluation.splits import Split
from logitbook.evaluation.standardised import standardised_attempts
from logitbook.fitting import MissingClassError, Model, NoFitError, OneClassError
from logitbook.fitting.fits import attempts, checked_penalties
from logitbook.fitting.labels import listed
from logitbook.fitting.problem import Problem
from logitbook.frames import is_dask
from logitbook.model import Penalty
from logitbook.progress import Progress, reporting, within
from logitbook.storage import Features, is_brisk


class Failure(NamedTuple):
    """A fold, numbered from 0, whose training rows have no fit with this penalty, and why."""

    penalty: Penalty | None
    fold: int
    error: NoFitError


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """Held-out results, with a row for each penalty and a column for each fold.

    A fold with no fit is NaN, and so is its penalty's mean: the other folds are the easier ones,
    and their mean could not be compared. `sizes` counts each fold's held-out rows.
    """

    penalties: tuple[Penalty | None, ...]
    losses: Matrix
    accuracies: Matrix
    sizes: Vector
    failures: tuple[Failure, ...]
    problem: Problem = field(repr=False)
    standardised: bool = field(repr=False)

    @property
    def loss(self) -> Vector:
        """Each penalty's mean log loss over all the held-out rows."""
        return np.average(self.losses, axis=1, weights=self.sizes)

    @property
    def accuracy(self) -> Vector:
        """The share of the held-out rows that each penalty predicts rightly."""
        return np.average(self.accuracies, axis=1, weights=self.sizes)

    @property
    def standard_error(self) -> Vector:
        """The standard error of `loss`, from its spread across the folds."""
        variance = np.average((self.losses - self.loss[:, None]) ** 2, axis=1, weights=self.sizes)
        return np.sqrt(variance / (len(self.sizes) - 1))

    @property
    def failed(self) -> list[int]:
        """For each penalty, the number of folds with no fit."""
        return np.isnan(self.losses).sum(axis=1).tolist()

    @property
    def best(self) -> Penalty | None:
        """The penalty with the least loss, among those with a fit in every fold."""
        return self.penalties[self._best_index()]

    @property
    def simplest(self) -> Penalty | None:
        """The strongest penalty whose loss is within one standard error of the least."""
        ceiling = (self.loss + self.standard_error)[self._best_index()]
        close = [self.penalties[k] for k in np.flatnonzero(self.loss <= ceiling)]
        return max(close, key=lambda penalty: penalty.strength if penalty else 0)

    def model(self, penalty: Penalty | Literal["best", "simplest"] | None = "best") -> Model:
        """The fit to all the rows, made as the folds' fits were. It takes X in its own units."""
        if penalty == "best":
            penalty = self.best
        elif penalty == "simplest":
            penalty = self.simplest
        penalties = checked_penalties([penalty])
        method = standardised_attempts if self.standardised else attempts
        if isinstance(result := next(method(self.problem, penalties)), NoFitError):
            raise result
        return result

    def summary(self) -> str:
        """A line for each penalty, which counts the folds that had no fit."""
        names = [_name(penalty) for penalty in self.penalties]
        width, folds = max(map(len, ["penalty", *names])), len(self.sizes)
        lines = [f"{'penalty':{width}} {'log loss':>9} {'std. error':>11} {'accuracy':>9}"]
        numbers = zip(self.loss, self.standard_error, self.accuracy, strict=True)
        for k, (loss, error, accuracy) in enumerate(numbers):
            result = f"{loss:9.4f} {error:11.4f} {accuracy:9.3f}"
            if failed := self.failed[k]:
                errors = [f.error for f in self.failures if f.penalty == self.penalties[k]]
                causes = ", ".join(sorted({type(error).__name__ for error in errors}))
                result = f" no fit in {failed} of {folds} folds ({causes})"
            lines.append(f"{names[k]:{width}} {result}")
        return "\n".join(lines)

    def _best_index(self) -> int:
        if all(self.failed):
            first = self.failures[0]
            raise ValueError(
                f"No penalty has a fit in every fold. Fold {first.fold}: {first.error}"
            )
        return int(np.nanargmin(self.loss))


def cross_validate(
    X: ArrayLike,
    y: ArrayLike,
    penalties: Iterable[Penalty | None],
    folds: Iterable[tuple[ArrayLike, ArrayLike]],
    *,
    standardise: bool = True,
    sample_weight: ArrayLike | None = None,
    intercept: bool = True,
    progress: Progress | bool = True,
) -> CrossValidation:
    """Fit each penalty to each fold's training rows, and score it on that fold's test rows.

    `folds` holds pairs of row numbers, as from `stratified_folds`. With `standardise`, the means
    and deviations come from the training rows alone, so nothing leaks from the test rows. The
    penalties then suit standardised columns only, so get the final fit from the result's `model`.
    `progress` is as in `fit`.
    """
    if not (penalties := checked_penalties(penalties)):
        raise ValueError("There are no penalties to compare.")
    problem = Problem.of(X, y, sample_weight, intercept=intercept, many=True)
    if is_dask(X):
        _ = problem.survey  # An error must name the caller's row, and not a fold's.
    counts = np.zeros(len(problem.kept))
    counts[problem.kept] = problem.counts
    splits = _checked_folds(folds, counts)
    # The problem has only the rows that count, and each fold takes them in the order of storage.
    places, y = problem.kept.cumsum() - 1, problem.labels.classes[problem.labels.codes]

    losses, accuracies = np.full((2, len(penalties), len(splits)), np.nan)
    failures = []
    with reporting(progress, is_brisk(X)) as say:
        for fold, split in enumerate(splits):
            train, test = (np.sort(places[rows]) for rows in split)
            stage = within(f"Fold {fold + 1} of {len(splits)}", say)
            held_out = problem.features[test], y[test], problem.counts[test]
            results = _attempts(problem, train, y[train], penalties, standardise, stage)
            for k, result in enumerate(results):
                if isinstance(outcome := _scored(result, *held_out), NoFitError):
                    failures.append(Failure(penalties[k], fold, outcome))
                else:
                    losses[k, fold], accuracies[k, fold] = outcome
    sizes = np.array([counts[test].sum() for _, test in splits])
    return CrossValidation(
        penalties, losses, accuracies, sizes, tuple(failures), problem, standardise
    )


def _attempts(
    whole: Problem,
    train: NDArray[np.intp],
    y: ArrayLike,
    penalties: Sequence[Penalty | None],
    standardise: bool,
    progress: Progress,
) -> Iterable[Model | NoFitError]:
    X, counts = whole.features[train], whole.counts[train]
    try:
        # No standard error is wanted, so the weights' kind makes no difference.
        fold = Problem.of(X, y, counts, None, whole.has_intercept, weight_kind="counts", many=True)
    except OneClassError as error:
        return [error] * len(penalties)
    method = standardised_attempts if standardise else attempts
    return method(replace(fold, roundings=whole.roundings), penalties, progress)


def _scored(
    model: Model | NoFitError, X: Features, y: NDArray[Any], counts: Vector
) -> tuple[float, float] | NoFitError:
    """The mean log loss and the accuracy on these rows, or why there are none."""
    if isinstance(model, NoFitError):
        return model
    truth = y[:, None] == model.classes
    if (unseen := y[~truth.any(axis=1)]).size:
        return MissingClassError(
            f"No training row has the class {listed(unseen[:1])}, so the fit gives it no "
            "probability. Merge it with another class, or drop its rows."
        )
    loss = -np.average(model.predict_log_proba(X)[truth], weights=counts)
    return float(loss), float(np.average(model.predict(X) == y, weights=counts))


def _checked_folds(folds: Iterable[tuple[ArrayLike, ArrayLike]], counts: Vector) -> list[Split]:
    """The folds as row numbers, without the rows whose weight is zero."""
    if not isinstance(folds, Iterable) or isinstance(folds, Split):
        raise TypeError(
            "folds must be a list of (train, test) pairs, such as "
            "stratified_folds(y, 5, np.random.default_rng(0))."
        )
    splits = []
    for fold, pair in enumerate(folds):
        parts = [np.asarray(part) for part in pair]
        if len(parts) != 2 or not all(
            part.ndim == 1
            and part.size
            and part.dtype.kind in "iu"
            and 0 <= part.min() <= part.max() < len(counts)
            for part in parts
        ):
            raise ValueError(
                f"Fold {fold} must be two lists of row numbers, from 0 to {len(counts) - 1}."
            )
        train, test = (part[counts[part] > 0] for part in parts)
        if not (train.size and test.size):
            raise ValueError(f"Fold {fold} has a part in which every sample_weight is zero.")
        if (shared := test[np.isin(test, train, kind="table")]).size:
            raise ValueError(f"Fold {fold} both trains and tests on row {shared.min()}.")
        splits.append(Split(train, test))
    if len(splits) < 2:
        raise ValueError(f"Cross-validation needs 2 folds or more, not {len(splits)}.")
    return splits


def _name(penalty: Penalty | None) -> str:
    if penalty is None:
        return "none"
    return f"{type(penalty).__name__}({', '.join(f'{v:.4g}' for v in vars(penalty).values())})"
