"""nbval runs the chapters. These tests see to it that it has something to compare."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest

from logitbook.paths import BOOK, PACKAGE
from tests.book import CHAPTERS, NOTEBOOKS


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_stores_its_outputs_as_text_and_exempts_none(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    # nbval compares nothing in a cell that has no execution count.
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell.outputs]
    assert outputs
    for output in outputs:
        assert output.get("name") == "stdout" or list(output.data) == ["text/plain"]
    assert "nbval" not in path.read_text(encoding="utf-8").lower()


def test_a_changed_formula_fails_nbval(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "code" / "logitbook")
    shutil.copytree(BOOK / "data", tmp_path / "data")
    shutil.copy(BOOK / "conftest.py", tmp_path)
    shutil.copy(CHAPTERS[0], tmp_path)
    # Chapter 1 does not print this function, so only the numbers can give it away.
    with (tmp_path / "code" / "logitbook" / "model" / "losses.py").open("a") as file:
        file.write("\n_right = LeastSquares.minimiser\n")
        file.write("LeastSquares.minimiser = lambda self: 1.1 * _right(self)\n")
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", CHAPTERS[0].name],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "code")},
        capture_output=True,
        text=True,
    )
    assert "1 failed" in result.stdout
    assert "line is ½ at" in result.stdout
