"""A report's three pictures: its odds ratios, and its held-out ROC and reliability curves."""

import math

import numpy as np

from logitbook.drawing import Axis, Boxes, Label, Line, Mark, Panel, Points, Scene, segments
from logitbook.evaluation import reliability_curve, roc_curve
from logitbook.numerals import number
from logitbook.tables import HeldOut, Report

MAX_TERMS = 25
_FARTHEST = 1e6  # an odds ratio beyond this, either way, leaves the panel
_DIAGONAL = Line([0, 1], [0, 1], colour="grey", width=1, dash="dashed")


def report_scene(report: Report) -> Scene:
    """The forest plot, beside the two curves if any rows could be held out."""
    panels, readout = [_forest(report)], report.heading
    if held := report.held_out:
        panels += [_roc(held), _reliability(held)]
        readout.append(
            f"Held out: log loss {held.log_loss:.3f}, against {held.baseline_log_loss:.3f} with no "
            f"predictors. AUC {held.auc:.3f}."
        )
    return Scene(
        panels,
        "Terms whose confidence interval excludes 1 are tied to the outcome. The curves show how "
        "well the model ranks, and how well it is calibrated, on rows that it never saw.",
        readout,
    )


def _forest(report: Report) -> Panel:
    terms = [term for term in report.terms if term.column]
    title = "Odds ratios" + f": the first {MAX_TERMS} of {len(terms)}" * (len(terms) > MAX_TERMS)
    terms = terms[:MAX_TERMS]
    values = [(t.step_odds_ratio, *(t.step_interval or [t.step_odds_ratio] * 2)) for t in terms]
    ratio, low, high = np.clip(values, 0.1 / _FARTHEST, 10 * _FARTHEST).T
    reach = 1.3 * min(max(1.6, high.max(), 1 / low.min()), _FARTHEST)
    far = 2.0 if reach < 10 else 10.0 ** math.floor(math.log10(reach))
    x = Axis("odds ratio, with 95% interval", 1 / reach, reach, log=True, ticks=(1 / far, 1, far))
    y, rows = Axis("", 0.7 - len(terms), 0.7, ticks=()), -np.arange(len(terms))
    marks: list[Mark] = [
        Boxes(x.low, x.high, rows[::2] - 0.3, rows[::2] + 0.7, colour="grey", opacity=0.1),
        Line(1, [y.low, y.high], colour="grey", width=1),
        Line(*segments(low, rows, high, rows), colour="green"),
        Points(ratio, rows, colour="green", marker="square", size=3.5),
    ]
    for row, term in zip(rows, terms, strict=True):
        text = term.label if report.positive else f"{term.outcome} | {term.label}"
        marks.append(
            Label(x.low, int(row), text if len(text) <= 36 else text[:35] + "…", dx=4, dy=11)
        )
    return Panel(x, y, marks, title=title, width=1.3, height=max(170, 31 * len(terms)))


def _each_class(held: HeldOut) -> list[tuple[np.ndarray, np.ndarray]]:
    """Labels and probabilities for the positive class or, with more, each against the rest."""
    count = held.probabilities.shape[1]
    return [(held.labels == c, held.probabilities[:, c]) for c in range(count == 2, count)]


def _unit(label: str) -> Axis:
    return Axis(label, -0.03, 1.03, ticks=(0, 0.5, 1))


def _roc(held: HeldOut) -> Panel:
    marks: list[Mark] = [_DIAGONAL]
    for y, p in _each_class(held):
        across, up, _ = roc_curve(y, p, held.weights)
        kept = np.linspace(0, len(up) - 1, min(len(up), 1000)).astype(int)  # finer than the pixels
        marks.append(Line(across[kept], up[kept], colour="green"))
    marks.append(Label(1, 0.08, f"AUC {number(held.auc)}", anchor="end"))
    title = "ROC" + ", by class" * (len(marks) > 3)
    axes = _unit("false-positive rate"), _unit("recall")
    return Panel(*axes, marks, title=title, width=0.85, height=170)


def _reliability(held: HeldOut) -> Panel:
    marks: list[Mark] = [_DIAGONAL]
    for y, p in _each_class(held):
        curve = reliability_curve(y, p, held.weights, bins=5)
        low, high = curve.interval()
        marks += [
            Line(*segments(curve.predicted, low, curve.predicted, high), colour="green", width=1),
            Points(curve.predicted, curve.observed, colour="green", marker="square", size=3),
        ]
    axes = _unit("predicted"), _unit("observed")
    return Panel(*axes, marks, title="Reliability", width=0.85, height=170)
