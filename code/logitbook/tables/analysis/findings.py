"""The analysis of a table, and its result as plain data."""

import math
from dataclasses import dataclass, field

import numpy as np

from logitbook.fitting import NoFitError, SeparationError
from logitbook.fitting.fitted import Method
from logitbook.progress import Progress
from logitbook.tables.analysis.diagnostics import diagnose
from logitbook.tables.analysis.estimates import Term, describe_terms
from logitbook.tables.analysis.held_out import HeldOut, hold_out
from logitbook.tables.analysis.models import Fit, fit_with, named
from logitbook.tables.analysis.separation import despite_separation
from logitbook.tables.messages import Note, Remedy, TableError, in_order
from logitbook.tables.reading.table import Table
from logitbook.tables.terms.design import DesignMatrix
from logitbook.tables.wording import counted, listed

ENOUGH_CLUSTERS = 50


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """A fit, its quality on held-out rows, and notes on anything wrong.

    `sizes` counts the cases in each of `classes`, whose first is the reference. `terms` has the
    intercept and then the predictors, for each other class in turn. With trials, `loglik` includes
    the binomial coefficients. Names and labels are the reader's own text: escape them in a page.
    """

    target: str
    classes: tuple[str, ...]
    sizes: tuple[int, ...]
    rows_used: int
    clusters: int | None
    method: Method
    loglik: float
    terms: tuple[Term, ...]
    held_out: HeldOut | None
    notes: tuple[Note, ...]
    table: Table
    design: DesignMatrix
    fit: Fit = field(repr=False)

    @property
    def positive(self) -> str | None:
        """The class whose odds are modelled, if there are two."""
        return self.classes[1] if len(self.classes) == 2 else None

    @property
    def penalty(self) -> str | None:
        """Such as "L2(0.01)", on the standardised columns."""
        return named(self.fit.model.penalty) if self.fit.model.penalty else None


def find(table: Table, data: DesignMatrix, progress: Progress) -> Findings:
    """Fit, hold out and diagnose."""
    progress("Fitting")
    result, fit_notes = _fit(data, progress)
    held_out, fold_notes = hold_out(data, result.model, progress)
    progress("Checking the columns")
    terms = describe_terms(data, result)
    clusters = None if data.clusters is None else int(np.count_nonzero(np.bincount(data.clusters)))
    notes = [*table.notes, *data.notes, *diagnose(table, data), *fit_notes, *fold_notes]
    return Findings(
        target=data.options.target,
        classes=data.classes,
        sizes=tuple(map(int, data.sizes)),
        rows_used=int(np.count_nonzero(np.bincount(data.rows))),
        clusters=clusters,
        method=result.model.method,
        loglik=result.model.loglik + _log_binomial_coefficients(data),
        terms=terms,
        held_out=held_out,
        notes=in_order(notes + _cluster_notes(data, result)),
        table=table,
        design=data,
        fit=result,
    )


def _fit(data: DesignMatrix, progress: Progress) -> tuple[Fit, list[Note]]:
    """The fit to every row, with a note if it is not plain maximum likelihood."""
    penalty = data.options.penalty
    try:
        try:
            model = fit_with(data, penalty)
        except SeparationError as error:
            result, note = despite_separation(data, error, progress)
            return result, [note]
    except NoFitError as error:
        raise TableError(
            "No fit could be confirmed. Look for huge or tiny values and nearly identical columns.",
            Remedy("To add a penalty, or a stronger one", "l2", 0.01),
        ) from error
    if penalty is None:
        return Fit(model), []
    finding = (
        f"{named(penalty)} acts on the standardised columns, and odds ratios are in the original "
        "units. It pulls them towards 1, so there are no intervals."
    )
    return Fit(model), [Note.of("penalty", finding)]


def _cluster_notes(data: DesignMatrix, result: Fit) -> list[Note]:
    sandwich, findings = result.model.sandwich, []
    if not (sandwich and sandwich.clusters and data.options.cluster):
        return []
    if sandwich.clusters < ENOUGH_CLUSTERS:
        findings.append(
            f"With only {counted(sandwich.clusters, 'cluster')}, the intervals are rough. They "
            "have been widened to allow for that."
        )
    lone = np.flatnonzero(np.isnan(np.atleast_2d(sandwich.degrees)[:, 1:]).any(axis=0))
    if terms := [data.slots[j] for j in lone]:
        findings.append(f"A term that rests on about one cluster has no interval: {listed(terms)}.")
    return [Note.of("few_clusters", " ".join(findings), [data.options.cluster])] if findings else []


def _log_binomial_coefficients(data: DesignMatrix) -> float:
    if data.weights is None or not data.options.trials:
        return 0.0
    trials = np.bincount(data.rows, data.weights)
    return sum(map(math.lgamma, trials + 1)) - sum(map(math.lgamma, data.weights + 1))
