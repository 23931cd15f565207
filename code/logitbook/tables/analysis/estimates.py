"""Each coefficient of a fit, as a reader is shown it."""

import math
from dataclasses import dataclass

import numpy as np

from logitbook.arrays import Vector
from logitbook.fitting.fitted import wald_limits, wald_tests
from logitbook.tables.analysis.models import Fit
from logitbook.tables.terms.design import DesignMatrix
from logitbook.tables.terms.predictors import Slot


@dataclass(frozen=True)
class Term:
    """A coefficient of the log-odds of class `outcome` against the first class.

    `column` is None for the intercept. A category's `level` is compared with its `reference`.
    `coef`, `se`, `odds_ratio` and its 95% `interval` are per original unit. `label` describes a
    change of `step` units, a power of ten near the column's spread, and the last two fields are
    for that change. A penalised fit has no standard errors, intervals or p-values. Otherwise
    the interval and `p` are Wald's, unless they are `profiled` from Firth's penalised likelihood.
    They are None for a separated term with no profile, and for one that rests on a single cluster.
    """

    column: str | None
    level: str | None
    reference: str | None
    outcome: str
    coef: float
    se: float | None
    odds_ratio: float
    interval: tuple[float, float] | None
    p: float | None
    profiled: bool
    label: str
    step: float
    step_odds_ratio: float
    step_interval: tuple[float, float] | None


def describe_terms(data: DesignMatrix, result: Fit) -> tuple[Term, ...]:
    """The intercept and each column of X, for each class after the first."""
    theta, tests = result.theta, _tests(result)
    slots = [(None, None), *data.slots]
    wording = [("intercept", 1.0, None), *(_wording(data, slot) for slot in data.slots)]
    terms = []
    for k, j in np.ndindex(theta.shape):
        coef, (label, step, reference) = float(theta[k, j]), wording[j]
        se, low, high, p = (None if math.isnan(v) else v for v in tests[:, k, j].tolist())
        terms.append(
            Term(
                *slots[j],
                reference=reference,
                outcome=data.classes[k + 1],
                coef=coef,
                se=se,
                odds_ratio=_exp(coef),
                interval=_ends(low, high, 1),
                p=p,
                profiled=j in result.profiles,
                label=label,
                step=step,
                step_odds_ratio=_exp(coef * step),
                step_interval=_ends(low, high, step),
            )
        )
    return tuple(terms)


def _tests(result: Fit) -> Vector:
    """Standard errors, lower and upper limits and p-values, each in the shape of `result.theta`."""
    model, shape = result.model, result.theta.shape
    if model.method == "penalised":
        return np.full((4, *shape), np.nan)
    tests = np.array([model.standard_errors, *wald_limits(model, 0.95), wald_tests(model)[1]])
    tests = tests.reshape(4, -1, shape[1])[:, -shape[0] :]
    tests[1:, 0, result.untested] = np.nan
    for j, profile in result.profiles.items():
        tests[1:, 0, j] = profile
    return tests


def _wording(data: DesignMatrix, slot: Slot) -> tuple[str, float, str | None]:
    """The term's label, the change that it describes, and its reference level."""
    predictor = next(p for p in data.predictors if p.name == slot.column)
    if predictor.levels:
        return f"{slot.column}: {slot.level} vs {predictor.levels[0]}", 1.0, predictor.levels[0]
    values = data.columns[slot.column]
    # The typical distance from the middle, which an outlier does not inflate.
    spread = np.sort(values[:: len(values) // 2000 + 1])
    distances = np.abs(spread - spread[len(spread) // 2])
    distances = np.sort(distances[distances > 0])
    typical = distances[len(distances) // 2] if distances.size else np.ptp(values)
    step = float(f"1e{math.floor(math.log10(typical) + 0.3)}")
    return f"{slot.column}: per {step:,g} {predictor.unit}".rstrip(), step, None


def _ends(low: float | None, high: float | None, step: float) -> tuple[float, float] | None:
    return None if low is None or high is None else (_exp(low * step), _exp(high * step))


def _exp(value: float) -> float:
    return math.exp(value) if value < 709 else math.inf
