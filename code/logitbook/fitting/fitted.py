"""A fitted model: its numbers, its predictions, and its summary with Wald's tests."""

from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Literal, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitbook.arrays import Mask, Matrix, Vector
from logitbook.distributions import checked_level, t_reach, t_tails
from logitbook.fitting.labels import listed, plain
from logitbook.fitting.summary import Summary, Table, numbers, ratios, wald_columns
from logitbook.frames import column_names, require_columns
from logitbook.model import Penalty, log_softmax, sigmoid, softmax
from logitbook.passes import times
from logitbook.storage import as_stored

Method: TypeAlias = Literal["maximum likelihood", "penalised", "Firth"]
WeightKind: TypeAlias = Literal["counts", "sampling"]

NO_STANDARD_ERRORS = (
    "A penalised fit has no standard errors: the penalty pulls each weight towards zero,\n"
    "so a Wald test or interval would mislead. For those, use no penalty or, with two\n"
    "classes, fit_firth."
)
SEPARATED_NOTE = (
    "The classes are separated, so Wald's test and interval would mislead for the terms\n"
    "left blank. Get theirs from profile_intervals and likelihood_ratio_test."
)
NO_DEVIANCE = "So its deviance and AIC would mislead. Compare models by cross-validation."
LONE_NOTE = "A term that rests on fewer than two clusters or rows has no test or interval."
SHIFT_NOTE = (
    "Only differences between classes matter: a feature's odds ratio for one class\n"
    "against another is the exponential of the difference between their weights."
)


@dataclass(frozen=True, eq=False)
class Sandwich:
    """A robust covariance, root @ root.T, and each coefficient's degrees of freedom.

    `clusters` is their number, or None if the rows were taken one by one.
    """

    root: Matrix
    degrees: Vector
    clusters: int | None


@dataclass(frozen=True, eq=False)
class Model:
    """P(y = positive | x) = sigmoid(intercept + coef . x), in the caller's units.

    `theta`, `terms` and `standard_errors` list the intercept first, if one was fitted.
    `loglik` is the log-likelihood summed over the rows, and `objective` is the mean log loss plus
    the penalty. Each row counts as often as its sample weight says, in `rows` too. In Firth's fit,
    `separated` marks the terms that have no finite maximum-likelihood estimate.
    """

    classes: NDArray[Any]
    positive: Any
    terms: tuple[str, ...]
    theta: Vector
    method: Method
    penalty: Penalty | None
    loglik: float
    objective: float
    rows: float
    has_intercept: bool = field(repr=False)
    weight_kind: WeightKind = field(repr=False)
    inverse_information_root: Matrix | None = field(repr=False)
    sandwich: Sandwich | None = field(default=None, repr=False)
    separated: Mask | None = field(default=None, repr=False)

    @property
    def intercept(self) -> float:
        """The score at x = 0."""
        return float(self.theta[0]) if self.has_intercept else 0.0

    @property
    def coef(self) -> Vector:
        """A weight for each feature."""
        return self.theta[..., self.has_intercept :]

    @property
    def penalised_loglik(self) -> float:
        """What the fit maximised: the log-likelihood less the penalty on all the rows."""
        return -self.rows * self.objective

    @property
    def covariance(self) -> Matrix:
        """The sandwich, or else the inverse of the information matrix. A penalised fit has none."""
        return self.covariance_root @ self.covariance_root.T

    @property
    def covariance_root(self) -> Matrix:
        """A matrix whose product with its transpose is the covariance, with twice the digits."""
        if self.inverse_information_root is None:
            raise ValueError(NO_STANDARD_ERRORS)
        return self.sandwich.root if self.sandwich else self.inverse_information_root

    @property
    def standard_errors(self) -> Vector:
        """The square roots of the covariance's diagonal. A penalised fit has none."""
        return np.hypot.reduce(np.abs(self.covariance_root), axis=1).reshape(self.theta.shape)

    @property
    def degrees(self) -> Vector:
        """Each standard error's degrees of freedom: infinite, unless it is from a sandwich.

        NaN marks a term that rests on so few clusters or rows that it has no interval.
        """
        return self.sandwich.degrees if self.sandwich else np.full(self.theta.shape, np.inf)

    @property
    def is_separated(self) -> bool:
        """Whether this is Firth's fit of classes that a boundary separates."""
        return self.separated is not None and bool(self.separated.any())

    @property
    def wald_degrees(self) -> Vector:
        """`degrees`, with NaN also for a separated term, where Wald's method would mislead."""
        return np.where(False if self.separated is None else self.separated, np.nan, self.degrees)

    @property
    def deviance(self) -> float:
        """Minus twice the log-likelihood, for a maximum-likelihood fit of independent cases."""
        if self.method != "maximum likelihood":
            raise ValueError(f"A {self.method} fit does not maximise the likelihood. {NO_DEVIANCE}")
        if self.weight_kind == "sampling" or (self.sandwich and self.sandwich.clusters):
            raise ValueError(f"This fit has clusters or sampling weights. {NO_DEVIANCE}")
        return -2 * self.loglik

    @property
    def aic(self) -> float:
        """The deviance plus twice the number of free coefficients."""
        return self.deviance + 2 * len(self.terms) * (len(self.classes) - 1)

    def scores(self, X: ArrayLike) -> Vector:
        """Each row's log-odds of the positive class."""
        features = self.terms[self.has_intercept :]
        names = column_names(X)
        if names and (features != default_names(len(features)) or set(names) == set(features)):
            require_columns(X, features)
        X = as_stored([X] if isinstance(X, Real) else X)
        if X.shape[1] != len(features):
            hint = " For one row, pass X[None]." if X.shape == (len(features), 1) else ""
            raise ValueError(
                f"X must have shape (rows, {len(features)}), a column for each fitted feature, "
                f"but its shape is {X.shape}.{hint}"
            )
        return self.intercept + times(X, self.coef.T)

    def probability(self, X: ArrayLike) -> Vector:
        """Each row's probability of the positive class."""
        return sigmoid(self.scores(X))

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Each row's probabilities, with a column for each of `classes`."""
        signs = np.where(self.classes == self.positive, 1, -1)
        return sigmoid(np.outer(self.scores(X), signs))

    def predict_log_proba(self, X: ArrayLike) -> Matrix:
        """The logarithms of those probabilities, finite even where they round to zero."""
        signs = np.where(self.classes == self.positive, 1, -1)
        return -np.logaddexp(0, -np.outer(self.scores(X), signs))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Each row's more probable class; the positive one in a tie."""
        positive = int(self.classes[1] == self.positive)
        return self.classes[np.where(self.scores(X) >= 0, positive, 1 - positive)]

    def summary(self, level: float = 0.95) -> Summary:
        """The coefficients and odds ratios, with Wald tests and intervals if there are any.

        The result is a string, which a notebook shows as a table.
        """
        checked_level(level)
        tables, notes = self._estimates() if self.method == "penalised" else self._tests(level)
        return Summary.of(self._opening(), tables, notes)

    def _opening(self) -> list[str]:
        many = len(self.classes) > 2
        lines = [
            f"Classes: {listed(self.classes, 'and')}"
            if many
            else f"Positive class: {plain(self.positive)}",
            self._size(),
        ]
        if self.method == "penalised":
            used = f"{np.count_nonzero(self.coef)} of {self.coef.size} weights are not zero"
            return [*lines, f"Penalty: {self.penalty}; {used}"]
        if self.method == "Firth":
            lines.append(f"Firth's fit, penalised log-likelihood {self.penalised_loglik:.4f}")
        if self.sandwich:
            units = f", from {self.sandwich.clusters:,} clusters" if self.sandwich.clusters else ""
            lines.append(f"Robust (sandwich) standard errors{units}")
        return [*lines, f"Reference class: {listed(self.classes[:1])}"] if many else lines

    def _size(self) -> str:
        if self.weight_kind == "counts":
            return f"{self.rows:.12g} rows, log-likelihood {self.loglik:.4f}"
        return (
            f"Sampling weights that sum to {self.rows:.6g}, "
            f"weighted log-likelihood {self.loglik:.4f}"
        )

    def _estimates(self) -> tuple[list[Table], list[str]]:
        if len(self.classes) > 2:
            columns = dict(
                zip(map(plain, self.classes.tolist()), map(numbers, self.theta), strict=True)
            )
            return [Table.of(self.terms, columns)], [SHIFT_NOTE, NO_STANDARD_ERRORS]
        odds = ratios(self.theta, self.has_intercept)
        columns = {"coefficient": numbers(self.theta), "odds ratio": odds}
        return [Table.of(self.terms, columns)], [NO_STANDARD_ERRORS]

    def _tests(self, level: float) -> tuple[list[Table], list[str]]:
        results = np.array(
            [self.theta, self.standard_errors, *wald_tests(self), *wald_limits(self, level)]
        )
        notes = [LONE_NOTE] if np.isnan(self.degrees).any() else []
        if self.is_separated:
            results[2:, self.separated] = np.nan
            notes.append(SEPARATED_NOTE)

        def table(rows: Matrix, title: str = "") -> Table:
            columns = wald_columns(rows, self.has_intercept, "t" if self.sandwich else "z", level)
            return Table.of(self.terms, columns, title)

        if len(self.classes) == 2:
            return [table(results)], notes
        first, *others = map(plain, self.classes.tolist())
        titles = enumerate((f"{label} against {first}" for label in others), start=1)
        return [table(results[:, c], title) for c, title in titles], notes


class SoftmaxModel(Model):
    """P(y = classes[c] | x) = softmax(intercept + coef x)[c], for three classes or more.

    `theta`, `coef` and `standard_errors` have a row for each class, `covariance` follows
    theta.ravel(), and `positive` is None. Without a penalty, the first class is the reference and
    its row is zero. With one, every row is free and the intercepts sum to zero.
    """

    @property
    def intercept(self) -> Vector:  # type: ignore[override]
        """Each class's score at x = 0."""
        return self.theta[:, 0] if self.has_intercept else np.zeros(len(self.classes))

    def scores(self, X: ArrayLike) -> Matrix:
        """Each row's score for each class. The difference of two is their log-odds."""
        return super().scores(X)

    def probability(self, X: ArrayLike) -> NoReturn:
        raise ValueError(
            f"A model of {len(self.classes)} classes has no positive one. "
            "predict_proba gives a column for each of its classes."
        )

    def predict_proba(self, X: ArrayLike) -> Matrix:
        return softmax(self.scores(X))

    def predict_log_proba(self, X: ArrayLike) -> Matrix:
        return log_softmax(self.scores(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Each row's most probable class; the first in a tie."""
        return self.classes[self.scores(X).argmax(axis=1)]


def wald_limits(model: Model, level: float) -> tuple[Vector, Vector]:
    """Each coefficient, minus and plus a number of standard errors: 1.96 for 95%."""
    reach = multipliers(model, level) * model.standard_errors
    return model.theta - reach, model.theta + reach


def multipliers(model: Model, level: float) -> Vector:
    """How many standard errors each interval reaches on either side.

    Robust standard errors are estimates themselves, so for them Student's t replaces the normal.
    """
    reaches = [t_reach(checked_level(level), degrees) for degrees in model.degrees.ravel().tolist()]
    return np.reshape(reaches, model.theta.shape)


def wald_tests(model: Model) -> tuple[Vector, Vector]:
    """Each coefficient in standard errors, and the p-value for its being zero."""
    with np.errstate(divide="ignore", invalid="ignore"):  # A reference class has 0 / 0.
        z = model.theta / model.standard_errors
    p = map(t_tails, z.ravel().tolist(), model.degrees.ravel().tolist())
    return z, np.reshape(list(p), z.shape)


def default_names(count: int) -> tuple[str, ...]:
    """x1, x2, ..., for columns that came without names."""
    return tuple([f"x{j}" for j in range(1, count + 1)])
