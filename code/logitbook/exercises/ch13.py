"""Chapter 13's exercises."""

from typing import Any

import numpy as np

from logitbook.equations.plain import Goal, Name, Setting
from logitbook.evaluation import cost_threshold, roc_auc
from logitbook.exercises import Coding, Derivation, Mistake, Number, Prediction
from logitbook.exercises.questions import FAHRENHEIT
from logitbook.model import logit


def _temperature(threshold: float) -> float:
    return float((logit(threshold) - 15.0429) / -0.2322)


postpone = Number(
    "ch13.postpone",
    answer=lambda: _temperature(cost_threshold(false_positive=1, false_negative=19)),
    decimals=1,
    unit=FAHRENHEIT,
    explanation="At these costs, a 5% chance of distress is enough to postpone.",
    mistakes={
        "That is the threshold. At what temperature is the probability that high?": lambda: 0.05,
        "That is for a threshold of one half, which suits equal costs.": lambda: _temperature(0.5),
        "The costs are swapped. A costly miss lowers the threshold.": lambda: _temperature(0.95),
        "The threshold is 1/(1 + 19). It is the odds that are 1/19.": lambda: _temperature(1 / 19),
    },
)


def _rankings() -> list[dict[str, Any]]:
    random = np.random.default_rng(0)
    y = (random.random(40) < 0.3) * 1.0
    return [
        {"y": np.array([0.0, 1, 0]), "scores": np.array([0.2, 0.7, 0.4])},
        {"y": np.array([0.0, 1, 0]), "scores": np.array([0.2, 0.4, 0.4])},
        {"y": np.array([1.0, 0, 1, 0, 0]), "scores": np.array([2.0, 1, -1, -1, -3])},
        {"y": np.array([1.0, 0, 1]), "scores": np.array([0.1, 0.6, 0.3])},
        {"y": np.array([1.0, 0, 0, 1]), "scores": np.array([0.5, 0.5, 0.5, 0.5])},
        {"y": np.array([0.0, 1, 0, 1]), "scores": np.array([0.3, 0.300001, 50, 40])},
        {"y": y, "scores": random.normal(y).round(1)},
    ]


auc = Coding(
    "ch13.auc",
    starter='''
        def my_auc(y, scores):
            """How often a row with y = 1 outscores a row with y = 0. A tie counts as half."""
            return ...
    ''',
    solution="""
        def my_auc(y, scores):
            ones, zeros = scores[y == 1], scores[y == 0]
            gaps = ones[:, None] - zeros
            return np.mean((gaps > 0) + 0.5 * (gaps == 0))
    """,
    cases=_rankings,
    expected=roc_auc,
    mistakes=[
        Mistake(" + 0.5 * (gaps == 0)", "", "Ties earn nothing here. Each should earn a half."),
        Mistake("0.5 * ", "", "Ties earn full credit here. Each should earn a half."),
        Mistake("gaps > 0", "gaps < 0", "That is how often a 0 outscores a 1."),
        Mistake(
            "np.mean((gaps > 0) + 0.5 * (gaps == 0))",
            "0.5 + abs(np.mean(np.sign(gaps))) / 2",
            "A ranking that is worse than chance has an AUC below one half. Do not turn it over.",
        ),
        Mistake("np.mean", "np.sum", "That counts the pairs. Divide by how many pairs there are."),
    ],
)


def _neither_moves() -> bool:
    from logitbook.figures.ch13 import decisions

    def roc_marks(**costs: float) -> list[list[float]]:
        [panel] = [panel for panel in decisions.scene(**costs).panels if panel.title == "ROC curve"]
        return [np.append(vars(mark)["x"], vars(mark)["y"]).tolist() for mark in panel.marks]

    return roc_marks() == roc_marks(miss=1, alarm=9)


new_prices = Prediction(
    "ch13.new_prices",
    options={
        "The curve changes shape, and takes the dot with it.": (
            "The curve comes from the order of the rows, and the costs do not refit the model."
        ),
        "The curve stays, and the dot slides along it.": (
            "The dot marks the threshold, and you have not moved that."
        ),
        "Neither moves.": "The costs change only which point of the curve is best.",
    },
    right="c",
    evidence=_neither_moves,
)


f1 = Derivation(
    "ch13.f1",
    setting=Setting(
        [
            *(
                Name(f"{count} {count.lower()}", rf"\text{{{count}}}", drawn="Positive")
                for count in ("TP", "FP", "FN", "TN")
            ),
            Name(
                "precision Precision prec P",
                r"\text{precision}",
                definition=r"\text{precision} := \text{TP}/(\text{TP} + \text{FP})",
            ),
            Name(
                "recall Recall rec R",
                r"\text{recall}",
                definition=r"\text{recall} := \text{TP}/(\text{TP} + \text{FN})",
            ),
            Name(
                "F1 F_1 f1",
                r"\text{F1}",
                definition=r"\text{F1} := 2/(1/\text{precision} + 1/\text{recall})",
            ),
        ]
    ),
    goals=[
        Goal(
            ["F1"], names="TP FP FN", most=4, missing="End with one fraction, in the counts alone."
        )
    ],
    opening="F1 = 2/(1/precision + 1/recall)",
    solution="""
        F1 = 2/(1/precision + 1/recall)
        = 2/((TP + FP)/TP + (TP + FN)/TP)
        = 2 TP/(2 TP + FP + FN)
    """,
)
