"""A chapter's main line, measured: python -m tests.notebooks.pattern"""

import re
from dataclasses import dataclass

import nbformat

from logitbook.equations.steps import split_steps
from tests.book import CHAPTERS, PRIMER
from tests.equations.pages import find_displays


@dataclass(frozen=True)
class MainLine:
    words: int
    steps: int
    cells: int
    figures: int

    @property
    def minutes(self):
        """For a reader who is new to the subject, and follows every step. Rounded to five."""
        exact = self.words / 120 + self.steps / 2.5 + self.cells + 2 * self.figures
        return 5 * round(exact / 5)


def count_words(markdown):
    """An inline formula is one word. Displays, code blocks and links' addresses are none."""
    prose = re.sub(r"\$\$.*?\$\$( \(\S+\))?|```.*?```|\]\(\S+?\)", "", markdown, flags=re.DOTALL)
    return sum(bool(re.search(r"\w", word)) for word in re.sub(r"\$.*?\$", "x", prose).split())


def main_line(path):
    """All that stands before "Going further" and the exercises, captions included."""
    prose, outputs = [], []
    for cell in nbformat.read(path, 4).cells:
        if cell.source.startswith(("## Going further", "## Exercises")):
            break
        if cell.cell_type == "markdown":
            prose.append(cell.source)
        else:
            outputs.append("".join(o.get("data", {}).get("text/plain", "") for o in cell.outputs))
    captions = [text.removeprefix("Figure:") for text in outputs if text.startswith("Figure:")]
    figures = sum(text.startswith("Live figure:") for text in outputs)
    return MainLine(
        words=sum(map(count_words, prose + captions)),
        steps=sum(len(split_steps(display.latex)) for display in find_displays(*prose)),
        cells=len(outputs) - figures,
        figures=figures,
    )


if __name__ == "__main__":
    for path in [*CHAPTERS, PRIMER]:
        print(f"{path.stem:16} {(line := main_line(path))}: about {line.minutes} minutes")
