"""One binary fit for each class, against all the others."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitbook.arrays import Matrix, Vector
from logitbook.fitting.errors import NoFitError
from logitbook.fitting.fits import attempts, checked_penalties
from logitbook.fitting.fitted import Model, WeightKind
from logitbook.fitting.labels import plain
from logitbook.fitting.problem import Problem
from logitbook.model import Penalty, sigmoid, softmax
from logitbook.progress import Progress, reporting, within
from logitbook.storage import is_brisk


@dataclass(frozen=True, eq=False)
class OneVsRest:
    """`models[c]` gives the probability that y is `classes[c]` and not any other."""

    classes: NDArray[Any]
    models: tuple[Model, ...]

    @property
    def intercept(self) -> Vector:
        """Each class's intercept."""
        return np.array([model.intercept for model in self.models])

    @property
    def coef(self) -> Matrix:
        """A row of weights for each class."""
        return np.array([model.coef for model in self.models])

    def scores(self, X: ArrayLike) -> Matrix:
        """Each row's log-odds of each class against the rest."""
        return np.column_stack([model.scores(X) for model in self.models])

    def separate_proba(self, X: ArrayLike) -> Matrix:
        """Each model's own probability. Nothing makes a row's add up to 1."""
        return sigmoid(self.scores(X))

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Those probabilities divided by their sum, even where they all underflow."""
        return softmax(-np.logaddexp(0, -self.scores(X)))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class whose model is surest; the first in a tie."""
        return self.classes[self.scores(X).argmax(axis=1)]


def fit_one_vs_rest(
    X: ArrayLike,
    y: ArrayLike,
    penalty: Penalty | None = None,
    sample_weight: ArrayLike | None = None,
    intercept: bool = True,
    *,
    weight_kind: WeightKind | None = None,
    progress: Progress | bool = True,
) -> OneVsRest:
    """`fit` of y == label for each label. An error names the class that has no fit."""
    penalties = checked_penalties([penalty])
    problem = Problem.of(
        X, y, sample_weight, intercept=intercept, weight_kind=weight_kind, many=True
    )
    models = []
    with reporting(progress, is_brisk(X)) as say:
        for code, label in enumerate(problem.labels.classes.tolist()):
            part = replace(problem, labels=problem.labels.against(code))
            stage = within(f"Class {code + 1} of {len(problem.labels.classes)}", say)
            if isinstance(result := next(attempts(part, penalties, stage)), NoFitError):
                result.args = (f"Fitting {plain(label)} against the rest. {result}",)
                raise result
            models.append(result)
    return OneVsRest(problem.labels.classes, tuple(models))
