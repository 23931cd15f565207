"""A table of intervals, Wald's way to fill it, and the same table as odds ratios."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from logitbook.arrays import Vector, as_numbers
from logitbook.fitting import Model
from logitbook.fitting.fitted import wald_limits
from logitbook.inference.checks import Term, position, require_inference


@dataclass(frozen=True, eq=False)
class Intervals:
    """An estimate and an interval for each of `terms`. `intervals[term]` is (low, high).

    `has_intercept` says whether the first term is the intercept. `note` is a warning that
    belongs with the numbers, or empty.
    """

    method: str
    level: float
    terms: tuple[str, ...]
    estimate: Vector
    low: Vector
    high: Vector
    has_intercept: bool
    quantity: str = "coefficient"
    note: str = ""

    def __getitem__(self, term: Term) -> tuple[float, float]:
        j = position(self.terms, term)
        return float(self.low[j]), float(self.high[j])

    def __repr__(self) -> str:
        width = max(map(len, self.terms))
        rows = zip(self.terms, self.estimate, self.low, self.high, strict=True)
        lines = [
            f"{100 * self.level:.10g}% {self.method} intervals",
            f"{'':{width}} {self.quantity:>11} {'low':>9} {'high':>9}",
            *(f"{term:{width}} {a:11.4g} {b:9.4g} {c:9.4g}" for term, a, b, c in rows),
        ]
        return "\n".join([*lines, self.note]).rstrip()


def wald_intervals(model: Model, level: float = 0.95) -> Intervals:
    """Each coefficient, plus and minus a number of standard errors: 1.96 for 95%."""
    require_inference(model)
    low, high = wald_limits(model, level)
    method = "robust Wald" if model.sandwich else "Wald"
    warning = "The classes are separated, so these mislead. Use profile_intervals."
    note = warning if model.is_separated else ""
    return Intervals(
        method, level, model.terms, model.theta, low, high, model.has_intercept, note=note
    )


def odds_ratios(intervals: Intervals, per: ArrayLike = 1.0) -> Intervals:
    """The factor on the odds when a feature grows by `per`, with its interval.

    `per` is one number, or one for each feature. The intercept has no odds ratio and is left out.
    """
    if not isinstance(intervals, Intervals):
        raise TypeError("odds_ratios takes intervals, as in odds_ratios(wald_intervals(model)).")
    if intervals.quantity != "coefficient":
        raise ValueError("These are odds ratios already. Pass the coefficients' intervals.")
    features = slice(int(intervals.has_intercept), None)
    if not (terms := intervals.terms[features]):
        raise ValueError("These intervals are for the intercept alone, which has no odds ratio.")
    change = as_numbers(per, "per")
    if change.shape not in ((), (len(terms),)):
        raise ValueError(f"per must be one number, or one for each of {', '.join(terms)}.")
    with np.errstate(over="ignore"):
        estimate, *ends = (
            np.exp(change * values[features])
            for values in (intervals.estimate, intervals.low, intervals.high)
        )
    return replace(
        intervals,
        terms=terms,
        estimate=estimate,
        low=np.minimum(*ends),
        high=np.maximum(*ends),
        has_intercept=False,
        quantity="odds ratio",
    )
