"""Chapter 22: each word's pull on a sentence's score."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from logitbook import L2, Objective, sigmoid
from logitbook.arrays import Vector
from logitbook.datasets import austen
from logitbook.drawing import Axis, Boxes, Label, Line, Mark, Panel, Scene, segments
from logitbook.drawing.lettering import text_width
from logitbook.learning.minimum import minimum
from logitbook.learning.sparse import SparseLogLoss
from logitbook.learning.text import bag_of_words, vocabulary, words
from logitbook.live import Text, live
from logitbook.numerals import number
from logitbook.optimizers import lbfgs

MOST_CHARACTERS, BARS = 2000, 9
WIDEST = 125  # pixels
TOTAL = BARS + 2.4  # below the intercept, the words and the rest
PULL = Axis("← Pride and Prejudice  ·  Persuasion →", -3, 3, ticks=(-2, -1, 0, 1, 2))
SLOTS = Axis("", TOTAL + 0.7, -0.7, ticks=())
GUIDES = Line(
    *segments([0, PULL.low], [SLOTS.low, TOTAL - 0.7], [0, PULL.high], [SLOTS.high, TOTAL - 0.7]),
    colour="grey",
    width=1,
)


def _remembering(function: Callable[[Vector], Any]) -> Callable[[Vector], Any]:
    """The function, with its last answer kept."""
    last: list[Any] = [None, None]

    def remembered(theta: Vector) -> Any:
        if not np.array_equal(theta, last[0]):
            last[:] = theta, function(theta)
        return last[1]

    return remembered


@cache
def model() -> tuple[float, dict[str, float]]:
    """The intercept and each word's weight, as the chapter's cell fits them."""
    book = austen()
    train = book["chapter"] % 5 > 1
    rows = [words(sentence) for sentence in book["sentence"][train]]
    columns = vocabulary(rows)
    loss = SparseLogLoss(bag_of_words(rows, columns), book["novel"][train] == "Persuasion")
    # The optimizer, its line search and the test for stopping all ask about the same theta.
    for name in ("scores", "value", "gradient"):
        setattr(loss, name, _remembering(getattr(loss, name)))
    objective = Objective(loss, L2(0.001))
    theta = minimum(objective, lbfgs(objective, np.zeros(1 + len(columns))), tolerance=1e-6)
    return theta[0], dict(zip(columns, theta[1:].tolist(), strict=True))


def _bars(counts: Counter[str]) -> list[tuple[str, float]]:
    """The name and the size of each term of the score. The smallest share one, if need be."""
    intercept, weights = model()
    pulls = {word: count * weights.get(word, 0) for word, count in counts.items()}
    named = set(
        sorted(pulls, key=lambda word: -abs(pulls[word]))[: BARS + (len(pulls) == BARS + 1)]
    )
    bars = [(_name(word, counts[word]), pulls[word]) for word in pulls if word in named]
    if rest := [pull for word, pull in pulls.items() if word not in named]:
        bars.append((f"({len(rest)} more)", sum(rest)))
    return [("(intercept)", intercept), *bars]


def _name(word: str, count: int) -> str:
    """The word and its count, cut to fit half of a phone's panel."""
    times = f" × {count}" if count > 1 else ""
    forms = (word, *(f"{word[:end]}…" for end in range(min(len(word), 40), 0, -1)))
    return next(form + times for form in forms if text_width(form + times) < WIDEST)


def _marks(slot: float, name: str, pull: float, bold: bool = False) -> list[Mark]:
    if pull == 0:
        return [
            Label(0, slot, name, anchor="end", dx=-6, colour="grey"),
            Label(0, slot, "not known", dx=6, colour="grey"),
        ]
    return [
        Boxes(0, pull, slot - 0.36, slot + 0.36, colour="orange" if pull > 0 else "blue"),
        Label(
            0,
            slot,
            name,
            anchor="end" if pull > 0 else "start",
            dx=-6 if pull > 0 else 6,
            bold=bold,
        ),
    ]


def _scene(marks: list[Mark], readout: str) -> Scene:
    return Scene(
        [Panel(PULL, SLOTS, [GUIDES, *marks], title="Each word's pull on the score", height=240)],
        "Each word adds its own weight to the score, and names pull hardest.",
        [readout],
    )


@live(sentence=Text("type here"))
def pulls(sentence: str = "The captain danced with dear Jane at Bath.") -> Scene:
    """The terms of a sentence's score, and the probability that they add up to."""
    if len(sentence) > MOST_CHARACTERS:
        return _scene(
            [], f"That is over {MOST_CHARACTERS:,} characters. Shorten it to see its score."
        )
    bars = _bars(Counter(words(sentence)))
    z = sum(pull for _, pull in bars)
    marks = [mark for slot, bar in enumerate(bars) for mark in _marks(slot, *bar)]
    novel = "Persuasion" if z > 0 else "Pride and Prejudice"
    sure = f"{sigmoid(abs(z)):.0%}" if abs(z) < 4.6 else "over 99%"
    marks += _marks(TOTAL, "the score", z, bold=True)
    return _scene(marks, f"The score is {number(z)}, so the guess is {novel}, at {sure}.")
