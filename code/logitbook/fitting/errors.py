"""The reasons that valid data can have no fit."""

from logitbook.arrays import Mask, Vector


class NoFitError(ValueError):
    """The input is well formed, but has no fit. Resamples and folds catch this and count it."""


class OneClassError(NoFitError):
    """Every row that counts has the same label."""


class MissingClassError(NoFitError):
    """A fold tests on a class that its training rows lack, so its fit cannot be scored."""


class SeparationError(NoFitError):
    """A boundary has no row on its wrong side, so the likelihood has no maximum.

    `direction` holds that boundary's parameters, the intercept first if there is one.
    `rows` marks the rows strictly on their own side: all of them, if `kind` is "complete".
    `cause` is the message's account of the boundary.

    With K classes, `direction` has a row for each, and `rows` is n x K: it marks the classes that
    a row's own class strictly outscores.
    """

    kind: str
    cause: str
    direction: Vector
    rows: Mask


class CollinearityError(NoFitError):
    """Some columns repeat what others say, so many fits are equally good.

    `columns` names them.
    """

    columns: tuple[str, ...]


class ConvergenceError(NoFitError):
    """Floating-point arithmetic could confirm neither an optimum nor that there is none."""


class TooLargeError(NoFitError):
    """The fit would need more memory than is free."""


def unconfirmed(remedy: str = "") -> ConvergenceError:
    """The error for a search that ended without a proof."""
    return ConvergenceError(
        "No optimum could be confirmed: the data are too close to separation, or too extreme, "
        "for floating-point arithmetic.\n"
        f"Look for huge or tiny values and for nearly identical columns. {remedy}".rstrip()
    )
