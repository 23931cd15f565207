"""Pair each page of the book with its spec."""

import re
import runpy
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from logitbook.equations.chapter import failures, planted_problem
from logitbook.equations.spec import Spec
from tests.equations.pages import read_page


@dataclass(frozen=True)
class Page:
    path: Path
    specs: Path

    @property
    def name(self) -> str:
        """ch05 for a page numbered 05, and otherwise the file's stem."""
        number = re.match(r"(?:ch)?(\d\d)(?!\d)", self.path.stem)
        return f"ch{number[1]}" if number else self.path.stem

    def spec(self) -> Spec | None:
        file = self.specs / f"{self.name}.py"
        if not file.exists():
            return None
        specs = [value for value in runpy.run_path(str(file)).values() if isinstance(value, Spec)]
        if len(specs) != 1:
            raise ValueError(f"{file.name} must hold exactly one SPEC = Spec(...)")
        return specs[0]

    def problems(self) -> list[str]:
        """What is wrong with the page's equations."""
        displays, spec = read_page(self.path), self.spec()
        if spec is None:
            missing = f"{self.name} has displays but no spec: write {self.name}.py in {self.specs}"
            return [missing] if displays else []
        return [f"{self.name} {failure}" for failure in failures(displays, spec)]

    def planted_problems(self) -> Iterator[str]:
        """The planted errors that no longer apply, or that the checker lets through."""
        displays, spec = read_page(self.path), self.spec() or Spec()
        for old, new in spec.planted:
            if problem := planted_problem(displays, spec, old, new):
                yield f"{self.name}: {problem}"


def find_pages(chapters: Path, specs: Path) -> list[Page]:
    paths = sorted([*chapters.glob("*.ipynb"), *chapters.glob("*.md")])
    return [Page(path, specs) for path in paths]
