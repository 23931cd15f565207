"""`show` takes panels, as the chapters give it, and matplotlib's axes."""

import matplotlib

from logitbook import notebook
from logitbook.drawing import Axis, Panel


def test_a_panel_and_a_plot_are_shown_above_a_caption_that_stays_text(monkeypatch):
    shown = []
    monkeypatch.setattr(notebook, "display", lambda forms, raw: shown.append(forms))
    with matplotlib.rc_context():
        axes = notebook.plot("hours", "passes")
    axes.plot([0, 1], color=notebook.PALETTE["green"])
    notebook.show(axes, Panel(Axis("across", 0, 1), Axis("up", 0, 1), []), caption="a < b")
    [forms] = shown
    assert forms["text/plain"] == "Figure: a < b"
    for part in (">hours<", "stroke: var(--lb-green)", ">across<", "<figcaption>a &lt; b<"):
        assert part in forms["text/html"]
