"""The ways in which a step fails."""


class EquationError(Exception):
    """A step is false, meaningless or untestable."""


class UnreadableError(EquationError):
    """A step is outside the notation that the checker reads."""


class NotANumberError(EquationError):
    """A step divides by zero or leaves the real numbers."""


class ShapeError(EquationError):
    """A step joins arrays that do not fit together."""


class TooLargeError(EquationError):
    """A step would take too long to compute."""


class FreeIndexError(EquationError):
    """An index has no value yet. Whoever can try all its values catches this."""

    def __init__(self, letter: str) -> None:
        super().__init__(f"the index {letter} has no value here")
        self.letter = letter


class NoInterceptError(EquationError):
    """Entry 0 of the weights was asked for. An index with no printed bounds skips it."""

    def __init__(self, letter: str) -> None:
        super().__init__(f"{letter} = 0, but this vector's entries start at 1")
        self.letter = letter
