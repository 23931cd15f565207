"""The four outcomes of a yes-or-no prediction, and the rates that are made from them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from logitbook.arrays import Matrix
from logitbook.evaluation.checks import (
    UndefinedMetricError,
    checked_costs,
    checked_flags,
    checked_rows,
    require,
)


@dataclass(frozen=True)
class Confusion:
    """The counts of true negatives, false positives, false negatives and true positives."""

    tn: float
    fp: float
    fn: float
    tp: float

    @property
    def matrix(self) -> Matrix:
        """A row for each label and a column for each prediction, 0 before 1."""
        return np.array([[self.tn, self.fp], [self.fn, self.tp]], dtype=float)

    @property
    def accuracy(self) -> float:
        """The share of all rows that are predicted rightly."""
        rows = self.tn + self.fp + self.fn + self.tp
        return (self.tp + self.tn) / require(rows, "Accuracy", "there are no rows")

    @property
    def precision(self) -> float:
        """The share of the rows predicted 1 that have label 1."""
        return self.tp / require(self.tp + self.fp, "Precision", "no row is predicted 1")

    @property
    def recall(self) -> float:
        """The share of class 1 that is predicted 1: the true positive rate, or sensitivity."""
        return self.tp / require(self.tp + self.fn, "Recall", "no row has label 1")

    @property
    def specificity(self) -> float:
        """The share of class 0 that is predicted 0."""
        return self.tn / require(self.tn + self.fp, "Specificity", "no row has label 0")

    @property
    def false_positive_rate(self) -> float:
        """The share of class 0 that is predicted 1."""
        return self.fp / require(self.tn + self.fp, "The false positive rate", "no row has label 0")

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall, in a form that needs neither to exist."""
        total = 2 * self.tp + self.fp + self.fn
        return 2 * self.tp / require(total, "F1", "no row has label 1 or is predicted 1")

    def cost(self, *, false_positive: float, false_negative: float) -> float:
        """The total cost of the mistakes, given the cost of one of each kind."""
        alarm, miss = checked_costs(false_positive, false_negative)
        return alarm * self.fp + miss * self.fn

    def summary(self) -> str:
        """The table and its rates, with the reason in place of any rate that is undefined."""
        lines = [f"{'':7} {'predicted 0':>12} {'predicted 1':>12}"]
        lines += [f"label {k} {a:12,.9g} {b:12,.9g}" for k, (a, b) in enumerate(self.matrix)]
        lines.append("")
        for name in ("accuracy", "precision", "recall", "false positive rate"):
            try:
                lines.append(f"{name:20}{getattr(self, name.replace(' ', '_')):.3f}")
            except UndefinedMetricError as error:
                lines.append(str(error))
        return "\n".join(lines)


def confusion_matrix(
    y: ArrayLike, predicted: ArrayLike, sample_weight: ArrayLike | None = None
) -> Confusion:
    """Count each pairing of a 0/1 label with a 0/1 prediction, such as p >= threshold."""
    flags = checked_flags(predicted, "predicted")
    y, flags, counts = checked_rows(y, flags, "predicted", sample_weight)
    return Confusion(*np.bincount((2 * y + flags).astype(int), counts, minlength=4).tolist())
