"""`fit` as a scikit-learn estimator, for pipelines and grid searches."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from logitbook.arrays import Matrix
from logitbook.fitting import fit
from logitbook.frames import is_dask, is_frame, refuse_unless_numbers
from logitbook.model import L1, L2, ElasticNet, Penalty
from logitbook.model.checks import checked_weights
from logitbook.storage import Features, gathered

__all__ = ["LogitClassifier"]


class LogitClassifier(ClassifierMixin, BaseEstimator):
    """Logistic regression of two classes or more, at a verified optimum.

    `strength` is λ, of which the share `l1_ratio` is L1 and the rest L2; 0 gives maximum
    likelihood. The default is 1 / n for n rows, which is scikit-learn's C = 1. It gives separated
    folds a fit, and fades as the rows grow. With `progress`, a long fit shows its steps.

    After `fit`, `model_` is logitbook's `Model`. `coef_` and `intercept_` have scikit-learn's
    shapes: one row for two classes, and otherwise a row for each.
    """

    def __init__(
        self,
        strength: float | None = None,
        *,
        l1_ratio: float = 0.0,
        fit_intercept: bool = True,
        progress: bool = False,
    ) -> None:
        self.strength = strength
        self.l1_ratio = l1_ratio
        self.fit_intercept = fit_intercept
        self.progress = progress

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit, or raise the error that `logitbook.fit` does."""
        y, sample_weight = gathered(X, y, sample_weight)
        if is_dask(X):
            X, y = self._validated(X), np.asarray(y)
        else:
            X, y = self._validated(X, y=y)
        check_classification_targets(y)
        rows: Any = np.size(y)
        if sample_weight is not None:
            rows = checked_weights(sample_weight, rows).sum()
        penalty = self._penalty(1 / float(rows) if self.strength is None else self.strength)
        model = fit(
            X, y, penalty, sample_weight, intercept=self.fit_intercept, progress=self.progress
        )
        if hasattr(self, "feature_names_in_"):
            model = replace(
                model, terms=(*model.terms[: model.has_intercept], *self.feature_names_in_)
            )
        self.model_, self.classes_ = model, model.classes
        self.coef_, self.intercept_ = np.atleast_2d(model.coef), np.atleast_1d(model.intercept)
        return self

    def decision_function(self, X: ArrayLike) -> Matrix:
        """The log-odds of the second of two classes, or a score for each of more."""
        X = self._checked(X)
        return self.model_.scores(X)

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Probabilities, with a column for each of `classes_`."""
        X = self._checked(X)
        return self.model_.predict_proba(X)

    def predict_log_proba(self, X: ArrayLike) -> Matrix:
        """The logarithms of those probabilities."""
        X = self._checked(X)
        return self.model_.predict_log_proba(X)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The most probable class. A tie goes to the first, as everywhere in scikit-learn."""
        scores = self.decision_function(X)
        return self.classes_[
            (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        ]

    def _penalty(self, strength: float) -> Penalty:
        mixed = ElasticNet(strength, self.l1_ratio)
        return {0.0: L2(strength), 1.0: L1(strength)}.get(self.l1_ratio, mixed)

    def _checked(self, X: ArrayLike) -> Features:
        check_is_fitted(self)
        return self._validated(X, reset=False)

    def _validated(self, X: Any, **options: Any) -> Any:
        """scikit-learn's checks, except those that would read a Dask array into memory."""
        if is_dask(X):
            validate_data(self, X._meta if is_frame(X) else X, skip_check_array=True, **options)
            return X
        refuse_unless_numbers(X)
        return validate_data(
            self, X, accept_sparse="csr", dtype=[np.float64, np.float32], **options
        )
