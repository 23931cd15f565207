"""`fit` and its relatives: check the input, have the driver minimise, and build the model.

`fit` is a path of one penalty. `attempts` does the work, and `model_at` builds the result.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from logitbook.arrays import EPSILON, Matrix, Vector
from logitbook.fitting.collinearity import (
    independent_columns,
    refuse_dependent_columns,
    refuse_too_few_rows,
)
from logitbook.fitting.driver import minimise
from logitbook.fitting.errors import NoFitError, SeparationError, unconfirmed
from logitbook.fitting.fitted import Model, SoftmaxModel, WeightKind
from logitbook.fitting.memory import (
    require_room_for_hessian,
    require_room_for_path,
)
from logitbook.fitting.problem import Problem
from logitbook.fitting.robust import with_sandwich
from logitbook.fitting.separation import one_column_separation
from logitbook.fitting.verdict import Separation, separation_error
from logitbook.model import L1, L2, ElasticNet, Penalty
from logitbook.model.scored import Point, ScoredObjective
from logitbook.optimizers.proximal_newton import inverse_root
from logitbook.progress import Progress, quiet, reporting, within
from logitbook.storage import is_brisk

COSTLY_SIDE = 2000


def fit(
    X: ArrayLike,
    y: ArrayLike,
    penalty: Penalty | None = None,
    sample_weight: ArrayLike | None = None,
    positive: object = None,
    intercept: bool = True,
    *,
    weight_kind: WeightKind | None = None,
    progress: Progress | bool = True,
) -> Model:
    """The logistic regression of y on X that has the least mean log loss plus penalty.

    X is n x features, without a column of ones; a flat X is one feature. It may be a SciPy sparse
    matrix or a Dask array, and is then never made dense or gathered. y holds labels of any type.
    With two classes, the model gives the log-odds of `positive`, by default the last in sorted
    order. With more, it is a softmax model, with a row of coefficients for each.
    The penalty acts on the weights in X's own units, and never on the intercept.

    A sample weight multiplies its row's loss. If `weight_kind` is "counts", the row was seen that
    many times. If it is "sampling", it was seen once, and the standard errors are robust ones. By
    default, whole numbers are counts and fractions are not.

    A fit that takes over two seconds shows its steps on standard error, unless `progress` is False
    or a function to take each one's name.

    The result is a verified optimum. Otherwise this raises SeparationError (no finite fit),
    CollinearityError (no unique fit), ConvergenceError (neither could be confirmed) or
    TooLargeError (too little memory).
    """
    return fit_path(
        X,
        y,
        [penalty],
        sample_weight,
        positive,
        intercept,
        weight_kind=weight_kind,
        progress=progress,
    )[0]


def fit_path(
    X: ArrayLike,
    y: ArrayLike,
    penalties: Iterable[Penalty | None],
    sample_weight: ArrayLike | None = None,
    positive: object = None,
    intercept: bool = True,
    *,
    weight_kind: WeightKind | None = None,
    progress: Progress | bool = True,
) -> list[Model]:
    """What `fit` gives for each penalty in turn, found sooner by starting from the fit before."""
    penalties, models = checked_penalties(penalties), []
    with reporting(progress, is_brisk(X)) as say:
        problem = Problem.of(
            X, y, sample_weight, positive, intercept, weight_kind=weight_kind, many=True
        )
        require_room_for_path(len(penalties), problem.intercept_only.size)
        if not all(penalty and penalty.strength for penalty in penalties[1:]):
            _refuse_too_many_columns(problem)  # Now, and not after the fits before it.
        for result in attempts(problem, penalties, say):
            if isinstance(result, NoFitError):
                raise result
            models.append(result)
    return models


def attempt_path(
    X: ArrayLike,
    y: ArrayLike,
    penalties: Iterable[Penalty | None],
    sample_weight: ArrayLike | None = None,
    positive: object = None,
    intercept: bool = True,
    *,
    weight_kind: WeightKind | None = None,
) -> Iterator[Model | NoFitError]:
    """Yield each penalty's model or, where it has none, the error that says why."""
    penalties = checked_penalties(penalties)
    problem = Problem.of(
        X, y, sample_weight, positive, intercept, weight_kind=weight_kind, many=True
    )
    yield from attempts(problem, penalties)


def attempts(
    problem: Problem, penalties: Sequence[Penalty | None], progress: Progress = quiet
) -> Iterator[Model | NoFitError]:
    """`attempt_path` for arguments that have been checked."""
    path: list[tuple[Penalty, Point]] = []
    result: Model | NoFitError
    for number, penalty in enumerate(penalties, start=1):
        say = (
            within(f"Penalty {number} of {len(penalties)}", progress) if penalties[1:] else progress
        )
        try:
            if not (penalty and penalty.strength):
                _refuse_too_many_columns(problem)
            # Trial steps may overflow. Nothing is returned on trust, so a warning adds nothing.
            with np.errstate(all="ignore"):
                objective = problem.objective(penalty)
                if objective.penalty.strength:
                    point = _penalised_optimum(problem, objective, path, say)
                    path = [*path[-1:], (objective.penalty, point)]
                else:
                    point = maximum_likelihood(problem, objective, say)
                result = model_at(problem, objective, point, penalty)
        except NoFitError as error:
            result = error
        yield result


def _refuse_too_many_columns(problem: Problem) -> None:
    """Raise if X's shape alone shows that without a penalty there is no fit, or no memory."""
    refuse_too_few_rows(problem)
    remedy = "Pass a penalty, such as penalty=L2(0.001), which needs no such matrix."
    require_room_for_hessian(problem.intercept_only.size, remedy)


def maximum_likelihood(
    problem: Problem, objective: ScoredObjective, progress: Progress = quiet
) -> Point:
    """The verified optimum without a penalty, or the error that says why there is none."""
    # Text nearly always has a word in one class alone. Look before forming a costly Hessian.
    is_costly = objective.design.is_thin and objective.size > COSTLY_SIDE
    if is_costly and (found := one_column_separation(objective)):
        raise separation_error(problem, *found)
    # In float32, rounding errors would pass for a further column, with a meaningless weight.
    if problem.roundings.max(initial=0) > EPSILON:
        refuse_dependent_columns(problem)
    start = problem.intercept_only
    if not (optimum := minimise(objective, start, problem=problem, progress=progress).optimum):
        raise unconfirmed("A penalty may help: try penalty=L2(0.01).")
    return optimum


def _penalised_optimum(
    problem: Problem,
    objective: ScoredObjective,
    path: list[tuple[Penalty, Point]],
    progress: Progress,
) -> Point:
    """The verified optimum, found by starting where the last two fits of the path point."""
    start, slopes, l1 = problem.intercept_only, None, objective.penalty.l1
    # If L1 holds every weight at zero, the intercept alone is the answer, with its exact zeros.
    if path and not (l1 and l1 * (1 + 1e-11) >= problem.zeroing_slope):
        start, slopes = _extrapolated(path, objective.penalty), path[-1][1].gradient
    if not (optimum := minimise(objective, start, slopes=slopes, progress=progress).optimum):
        raise unconfirmed("Standardising the columns or a stronger penalty may help.")
    return optimum


def _extrapolated(path: list[tuple[Penalty, Point]], penalty: Penalty) -> Vector:
    """The line through the path's fits, against log λ, unless that is far. No sign changes."""
    (first, before), (second, last) = path[0], path[-1]
    stride = math.log(second.strength) - math.log(first.strength)
    ahead = (math.log(penalty.strength) - math.log(second.strength)) / stride if stride else 0
    if not 0 < ahead < 2:
        return last.theta
    guess = last.theta + ahead * (last.theta - before.theta)
    return np.where(guess * last.theta > 0, guess, 0)


def model_at(
    problem: Problem, objective: ScoredObjective, point: Point, penalty: Penalty | None = None
) -> Model:
    """The model for a verified optimum, in the caller's units."""
    penalised, root = bool(objective.penalty.strength), None
    theta = (problem.centred if penalised else problem.scaled).to_raw(point.theta)
    if not penalised:
        axes = problem.scaled.to_raw(covariance_axes(objective, point)) / math.sqrt(problem.rows)
        root = axes.reshape(len(axes), -1).T
    elif problem.labels.many and problem.has_intercept:
        theta[:, 0] -= theta[:, 0].mean()
    errors = 0 if root is None else np.hypot.reduce(root, axis=1).max()
    if not math.isfinite(np.abs(theta).max() + errors + problem.rows):
        raise unconfirmed()
    model = (SoftmaxModel if problem.labels.many else Model)(
        classes=problem.labels.classes,
        positive=problem.labels.positive,
        terms=problem.terms,
        theta=theta,
        method="penalised" if penalised else "maximum likelihood",
        penalty=penalty,
        loglik=-problem.rows * float(point.loss),
        objective=float(point.value),
        rows=int(problem.rows) if problem.rows.is_integer() else problem.rows,
        has_intercept=problem.has_intercept,
        weight_kind=problem.weight_kind,
        inverse_information_root=root,
    )
    robust = problem.weight_kind == "sampling" and not penalised
    return with_sandwich(model, problem) if robust else model


def covariance_axes(objective: ScoredObjective, point: Point) -> Matrix:
    """Changes of theta whose outer products add up to the inverse of the Hessian."""
    # With K classes, the first is the reference, and its coefficients do not vary.
    free = slice(0 if point.theta.ndim == 1 else point.theta.shape[1], None)
    hessian = objective.hessian(point)[free, free]
    axes = np.zeros((len(hessian), point.theta.size))
    with suppress(np.linalg.LinAlgError):
        axes[:, free] = inverse = np.linalg.inv(np.linalg.cholesky(hessian))
        # Forming the Hessian loses as many digits as the variance inflation factors have.
        if np.vdot(inverse, inverse * hessian.diagonal()) < 1e8:
            return axes.reshape(-1, *point.theta.shape)
    with suppress(np.linalg.LinAlgError):
        root = objective.likelihood.hessian_root(objective.design.precise(), point.scores)
        axes[:, free] = inverse_root(root[:, free]).T
        return axes.reshape(-1, *point.theta.shape)
    raise unconfirmed()


def check_separation(
    X: ArrayLike,
    y: ArrayLike,
    sample_weight: ArrayLike | None = None,
    positive: object = None,
    intercept: bool = True,
) -> Separation:
    """Whether some boundary has no row on its wrong side. The arguments are those of `fit`.

    Either answer is verified, and is the one that `fit` acts on. Dependent columns are allowed.
    """
    problem = Problem.of(X, y, sample_weight, positive, intercept, many=True)
    direction = np.zeros(problem.intercept_only.shape)
    require_room_for_hessian(direction.size)
    with np.errstate(all="ignore"):
        # A dependent column draws no boundary that the others cannot.
        chosen = independent_columns(problem)
        features = [j - problem.has_intercept for j in chosen[problem.has_intercept :]]
        part = replace(
            problem,
            terms=tuple(problem.terms[j] for j in chosen),
            features=problem.features[:, features],
            roundings=np.zeros(len(features)),
        )
        try:
            if chosen:
                maximum_likelihood(part, part.objective())
        except SeparationError as error:
            direction[..., chosen] = error.direction
            return Separation(error.kind, error.cause, direction, error.rows)
    rows = np.zeros((len(problem.kept), *direction.shape[:-1]), dtype=bool)
    return Separation("none", "the classes overlap, so no boundary separates them", direction, rows)


def zeroing_strength(
    X: ArrayLike,
    y: ArrayLike,
    sample_weight: ArrayLike | None = None,
    intercept: bool = True,
    *,
    l1_ratio: float = 1.0,
) -> float:
    """The least λ at which L1(λ), or ElasticNet(λ, l1_ratio), makes every weight zero.

    A weight stays at zero while the loss's slope along it is no steeper than the L1 part of λ.
    """
    if not 0 < l1_ratio <= 1:
        raise ValueError(
            f"l1_ratio must be above 0 and at most 1, not {l1_ratio!r}. "
            "An L2 penalty alone shrinks weights, but never to zero."
        )
    with np.errstate(all="ignore"):
        slope = Problem.of(X, y, sample_weight, intercept=intercept, many=True).zeroing_slope
    if not math.isfinite(slope):
        raise unconfirmed()
    return slope / l1_ratio


def checked_penalties(penalties: Iterable[Penalty | None]) -> tuple[Penalty | None, ...]:
    """The penalties as a tuple, where None stands for no penalty."""
    if isinstance(penalties, str) or not isinstance(penalties, Iterable):
        raise TypeError(f"penalties must be a list such as [L1(0.1), L1(0.01)], not {penalties!r}.")
    penalties = tuple(penalties)
    for penalty in penalties:
        if not (penalty is None or isinstance(penalty, Penalty)):
            raise TypeError(
                f"A penalty must be None or an L1, L2 or ElasticNet, such as L2(0.01), "
                f"not {penalty!r}."
            )
        # The solvers read the two strengths, and would never call a subclass's own methods.
        if penalty is not None and type(penalty) not in (Penalty, L1, L2, ElasticNet):
            raise TypeError(
                f"fit solves L1, L2 and ElasticNet only, and would ignore what "
                f"{type(penalty).__name__} changes. Minimise Objective(loss, penalty) with "
                "logitbook.optimizers.proximal_gradient instead."
            )
    return penalties
