"""Chapter 11: L1 against L2 on the breast cancer data."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from logitbook import L1, L2, fit_path
from logitbook.arrays import Matrix, Vector
from logitbook.datasets import breast_cancer
from logitbook.drawing import Axis, Line, Mark, Panel, Points, Scene, segments
from logitbook.drawing.palette import Colour
from logitbook.features import Standardiser, with_ones
from logitbook.figures.parts import among
from logitbook.live import Choice, Slider, Toggle, live
from logitbook.numerals import number

KINDS = {"L1": L1, "L2": L2}
COLOURS: dict[str, Colour] = {"L1": "green", "L2": "purple"}
# The classic split: scikit-learn's train_test_split with test_size=0.3 and random_state=420.
TEST, TRAIN = np.split(np.random.RandomState(420).permutation(569), [171])
C_AXIS, ACCURACY = Axis("C", 0.005, 50, log=True), Axis("accuracy, %", 88, 100.5)
NOTCHES = tuple(C_AXIS.grid(21).round(9).tolist())
SPREAD = Axis("feature's raw standard deviation", 1e-3, 1e3, log=True, ticks=(0.01, 1, 100))
_ZERO, _LEAST = 1e-5, 1e-4  # a log axis has no zero, so zeros get a row beneath its least value
SIZE = Axis(
    "size of weight",
    3e-6,
    300,
    log=True,
    ticks=(_ZERO, 1e-3, 0.1, 10),
    names=("zero", "0.001", "0.1", "10"),
)

_data = cache(breast_cancer)


@dataclass(frozen=True, eq=False)
class Sweep:
    """For each C, the 30 weights and the numbers of training and test rows predicted rightly."""

    weights: Matrix
    train: Vector
    test: Vector


@lru_cache(maxsize=64)
def sweep(name: str, Cs: tuple[float, ...], standardise: bool, charge_intercept: bool) -> Sweep:
    """Fit the classic split's training rows at each C."""
    X, y = _data().X, _data().y
    X = Standardiser.of(X[TRAIN])(X) if standardise else X
    X = with_ones(X) if charge_intercept else X
    penalties = [KINDS[name].from_C(C, len(TRAIN)) for C in Cs]
    models = fit_path(X[TRAIN], y[TRAIN], penalties, intercept=not charge_intercept)
    right = np.array([model.predict(X) == y for model in models])
    weights = np.array([model.theta[1:] for model in models])
    return Sweep(weights, right[:, TRAIN].sum(axis=1), right[:, TEST].sum(axis=1))


@cache
def _curves(Cs: tuple[float, ...], standardise: bool, charge_intercept: bool) -> list[Mark]:
    marks: list[Mark] = []
    for name, colour in COLOURS.items():
        result = sweep(name, Cs, standardise, charge_intercept)
        train, test = 100 * result.train / len(TRAIN), 100 * result.test / len(TEST)
        marks += [
            Line(Cs, train, colour=colour, width=1.3, dash="dashed", legend=f"{name} train"),
            Line(Cs, test, colour=colour, width=3 if name == "L1" else 1.8, legend=f"{name} test"),
        ]
    return marks


def _weight_marks(w: Vector) -> list[Mark]:
    spread, size = _data().X[TRAIN].std(axis=0), np.maximum(np.abs(w), _LEAST)
    up, down, zero = w > 0, w < 0, w == 0
    return [
        Line(*segments(spread[~zero], _ZERO, spread[~zero], size[~zero]), width=1, opacity=0.2),
        Points(spread[up], size[up], colour="orange", marker="triangle", legend="to benign"),
        Points(spread[down], size[down], colour="blue", legend="to malignant"),
        Points(spread[zero], _ZERO, colour="grey", marker="cross", size=3, legend="dropped"),
    ]


@live(
    C=Slider("C", C_AXIS.low, C_AXIS.high, 0.2, log=True),
    name=Choice("penalty", tuple(KINDS)),
    standardise=Toggle("standardise the features"),
    charge_intercept=Toggle("penalise the intercept"),
)
def experiment(
    C: float = 0.5, name: str = "L1", standardise: bool = False, charge_intercept: bool = True
) -> Scene:
    """One fit's weights, beside both penalties' accuracy at every C."""
    Cs, k = among(NOTCHES, C)
    result = sweep(name, Cs, standardise, charge_intercept)
    w, train, test = result.weights[k], result.train[k], result.test[k]
    accuracy = [
        Line(C, [ACCURACY.low, ACCURACY.high], colour="gold", legend="this C", term="C"),
        *_curves(NOTCHES, standardise, charge_intercept),
        Points(C, [100 * train / len(TRAIN), 100 * test / len(TEST)], colour=COLOURS[name]),
    ]
    largest = np.abs(w).argmax()
    leader = f" The largest is {_data().features[largest]}, at {number(w[largest])}."
    return Scene(
        [
            Panel(SPREAD, SIZE, _weight_marks(w), title="The 30 weights", height=180),
            Panel(C_AXIS, ACCURACY, accuracy, title="Both penalties, at every C", height=180),
        ],
        "On raw features L1 drops those whose numbers are small, and its test accuracy is close "
        "to L2's. Standardising raises the accuracy of both.",
        [
            f"{name} keeps {np.count_nonzero(w)} of {len(w)} weights.{leader * bool(w.any())}",
            f"Right on {train} of {len(TRAIN)} training rows and {test} of {len(TEST)} test rows.",
        ],
    )


def classic_sweep() -> Scene:
    """The classic experiment's four accuracy curves."""
    curves = _curves(tuple(np.linspace(0.05, 1.5, 19).tolist()), False, True)
    return Scene(
        [Panel(Axis("C", 0, 1.55), Axis("accuracy, %", 90, 98), curves)],
        "Training accuracy rises with C under both penalties, and test accuracy barely moves.",
    )
