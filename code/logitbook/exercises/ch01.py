"""Chapter 1's exercises."""

from logitbook import fit, sigmoid
from logitbook.equations.plain import Goal
from logitbook.exercises import Coding, Derivation, Mistake, Number, Prediction
from logitbook.exercises.cases import far_problems, problems
from logitbook.exercises.questions import FAHRENHEIT
from logitbook.exercises.settings import ONE_SCORE

even_chance = Number(
    "ch01.even_chance",
    answer=lambda: 15.0429 / 0.2322,
    decimals=1,
    unit=FAHRENHEIT,
    explanation="Colder than this, distress is more likely than not.",
    mistakes={
        "That is where the score is ½. The probability is ½ where the score is 0.": lambda: (
            (15.0429 - 0.5) / 0.2322
        ),
    },
)

probabilities = Coding(
    "ch01.probabilities",
    starter='''
        def my_probabilities(X, theta):
            """Each row's probability of label 1."""
            return ...
    ''',
    solution="""
        def my_probabilities(X, theta):
            z = X @ theta
            small = np.exp(-np.abs(z))
            return np.where(z >= 0, 1, small) / (1 + small)
    """,
    cases=lambda: [{"X": c["X"], "theta": c["theta"]} for c in problems() + far_problems()],
    expected=lambda X, theta: sigmoid(X @ theta),
    picture="sigmoids",
    mistakes=[
        Mistake(
            "z >= 0",
            "z <= 0",
            "These are the probabilities of label 0. Check the sign in the exponent.",
        ),
        Mistake(
            "np.where(z >= 0, 1, small) / (1 + small)",
            "z",
            "These are the scores. Pass them through the sigmoid.",
        ),
        Mistake(
            "np.where(z >= 0, 1, small) / (1 + small)",
            "1 / (1 + np.exp(-z))",
            "The formula is right, but at a score of −1000 it asks for exp(1000), which "
            "overflows. For negative scores use exp(z) / (1 + exp(z)).",
        ),
    ],
)


def _flattens() -> bool:
    from logitbook.figures.ch01 import PASSED, students

    before, after = (fit(students(hours)[:, None], PASSED).theta[1] for hours in (6, 30))
    return bool(0 < after < before / 20)


unlucky = Prediction(
    "ch01.unlucky",
    options={
        "It stays put, as it did for the keen student.": (
            "The keen student agreed with the curve. This one contradicts it."
        ),
        "It keeps its steepness and slides to the right.": (
            "It would have to slide past 30 hours, and then be sure that every pass is a fail."
        ),
        "It becomes almost flat.": (
            "A steep curve would give this student's result almost no chance, so the model gives "
            "up its confidence about everyone."
        ),
    },
    right="c",
    evidence=_flattens,
)


from_tanh = Derivation(
    "ch01.from_tanh",
    setting=ONE_SCORE,
    goals=[
        Goal(
            ["(1 + tanh(z/2))/2"],
            names="sigma z",
            most=2,
            needs="sigma",
            missing="End at sigma(z).",
        )
    ],
    shown=True,
    opening="(1 + tanh(z/2))/2",
    solution="""
        (1 + tanh(z/2))/2
        = e^(z/2)/(e^(z/2) + e^(-z/2))
        = 1/(1 + e^-z)
        = sigma(z)
    """,
)
