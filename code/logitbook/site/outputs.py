"""Record what the chapters printed during a build, so that a test need not run them again."""

import json
from pathlib import Path

import nbformat
from sphinx.application import Sphinx

NAME = ".outputs.json"


def text_outputs(notebook: Path) -> list[str]:
    """What each code cell of a notebook printed."""
    cells = nbformat.read(notebook, as_version=4).cells
    return [text_of(cell) for cell in cells if cell.cell_type == "code"]


def text_of(cell: nbformat.NotebookNode) -> str:
    """What a cell printed, with each display as a line of its plain text."""
    return "".join(map(_text, cell.outputs))


def _text(output: nbformat.NotebookNode) -> str:
    if output.output_type == "stream":
        return output.text
    return f"{output.get('data', {}).get('text/plain')}\n"


def write_outputs(app: Sphinx, _fault: Exception | None) -> None:
    """Write the text outputs of the notebooks that myst-nb has run into the site, by name."""
    notebooks = sorted(Path(app.outdir).parent.glob("jupyter_execute/**/*.ipynb"))
    outputs = {path.stem: text_outputs(path) for path in notebooks}
    Path(app.outdir, NAME).write_text(json.dumps(outputs), encoding="utf-8")
