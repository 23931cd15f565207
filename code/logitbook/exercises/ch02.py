"""Chapter 2's exercises."""

import numpy as np

from logitbook import sigmoid
from logitbook.equations.plain import Goal, Name, Setting
from logitbook.exercises import Coding, Derivation, Mistake, Number, Prediction
from logitbook.exercises.settings import LOGIT
from logitbook.model import logit, odds, risk_ratio

two_more_hours = Number(
    "ch02.two_more_hours",
    answer=lambda: float(0.25 * risk_ratio(0.25, 3**2)),
    decimals=2,
    explanation="The odds went from 1/3 to 3: nine times the odds is three times the probability.",
    mistakes={
        "That is after one hour. The second hour triples the odds again.": lambda: 1 / 2,
        "Two hours multiply the odds by 3 × 3, not by 3 + 3.": lambda: 2 / 3,
        "Those are the new odds. Turn them back into a probability.": lambda: 3,
        "No probability exceeds 1. It is the odds that are multiplied by 9.": lambda: 9 / 4,
        "The starting odds are not 1/4: there is one pass for every three fails.": lambda: 9 / 13,
    },
)

what_if = Coding(
    "ch02.what_if",
    starter='''
        def my_what_if(p, weight, change):
            """The probabilities p, after one feature grows by `change`."""
            return ...
    ''',
    solution="""
        def my_what_if(p, weight, change):
            score = np.log(p / (1 - p))
            return sigmoid(score + weight * change)
    """,
    given=[sigmoid],
    cases=lambda: [
        {"p": np.array([0.5]), "weight": 1.0, "change": 1.0},
        {"p": np.array([0.2, 0.5, 0.8]), "weight": 0.7, "change": 2.0},
        {"p": np.array([0.01, 0.23, 0.6, 0.99]), "weight": -0.23, "change": -10.0},
        {"p": np.array([0.3, 0.9]), "weight": -1.5, "change": 0.5},
    ],
    expected=lambda p, weight, change: p * risk_ratio(p, np.exp(weight * change)),
    mistakes=[
        Mistake(
            "sigmoid(score + weight * change)",
            "p + weight * change",
            "The weight adds to the log-odds, not to the probability.",
        ),
        Mistake(
            "sigmoid(score + weight * change)",
            "p * np.exp(weight * change)",
            "The odds ratio multiplies the odds, not the probability.",
        ),
        Mistake("sigmoid(score", "(score", "These are the new log-odds. Finish with the sigmoid."),
        Mistake("sigmoid(", "np.exp(", "These are the new odds. Turn them into probabilities."),
        Mistake("np.log(p / (1 - p))", "p / (1 - p)", "The score is the logarithm of the odds."),
        Mistake("np.log(p / (1 - p))", "np.log(p)", "Take the logarithm of the odds, not of p."),
        Mistake(" * change", "", "That is for one unit. The score moves by weight × change."),
    ],
)

doubled = Prediction(
    "ch02.doubled",
    options={
        "It stays at 0.80.": "The boundary stays, but only points on it keep their probability.",
        "It rises to about 0.89.": "That doubles the odds. It is the score that doubles.",
        "It rises to exactly 1.": "No finite score has a probability of 1.",
        "It rises to about 0.94.": "Doubling the log-odds squares the odds, from 4 to 16.",
    },
    right="d",
    evidence=lambda: bool(np.isclose(odds(sigmoid(2 * logit(0.8))), 16)),
)


failing = Derivation(
    "ch02.failing",
    setting=Setting([Name("p", "p", drawn="Probability"), LOGIT], variable="p"),
    goals=[
        Goal(
            ["logit(1 - p)"],
            names="logit p",
            most=2,
            needs="logit",
            lacks=["1 - p"],
            missing="End at a multiple of logit(p).",
        )
    ],
    shown=True,
    opening="logit(1 - p)",
    solution="""
        logit(1 - p)
        = log((1 - p)/p)
        = -log(p/(1 - p))
        = -logit(p)
    """,
)
