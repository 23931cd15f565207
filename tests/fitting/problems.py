"""Seeded tables, ordinary and awkward, and what the public calls make of each.

`python -m tests.fitting.problems` writes the outcomes to frozen.json. Do that only for a change
that an independent check has shown to be more right.
"""

import json
from functools import partial
from pathlib import Path

import numpy as np

from logitbook import L1, L2, CollinearityError, ElasticNet, SeparationError, fit, fit_firth
from logitbook.fitting import NoFitError
from logitbook.inference import bootstrap, likelihood_ratio_test, profile_intervals, sandwich

FROZEN = Path(__file__).with_name("frozen.json")
SEEDS = 3
KINDS = [
    "plain",
    "units",
    "offset",
    "outlier",
    "indicators",
    "twins",
    "heavy tails",
    "float32 sum",
    "constant",
    "wide",
    "threshold",
    "rare levels",
]


def table(rng, kind, rows, classes):
    """X, y and the options of a fit."""
    X = rng.normal(size=(rows, columns := 2 * rows if kind == "wide" else rng.integers(3, 7)))
    if kind == "indicators":
        X = 1.0 * (rng.uniform(0, 2, columns) < X)
    scores = X @ rng.normal(size=(columns, classes)) * rng.choice([0.2, 0.7, 7])
    y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    y[:classes] = range(classes)
    if kind == "units":
        X *= 10.0 ** rng.integers(-6, 7, columns)
    elif kind == "offset":
        X += 10.0 ** rng.integers(0, 8, columns)
    elif kind == "outlier":
        X[rng.integers(rows), 0] = 10.0 ** rng.integers(2, 12)
    elif kind == "twins":
        X[:, 1] = X[:, 0] + 10.0 ** -rng.choice([1, 3, 5, 7, 13]) * X[:, 1]
    elif kind == "heavy tails":
        X = np.exp(2 * X)
    elif kind == "float32 sum":
        X = np.column_stack([X[:, 0] + X[:, 1], X]).astype(np.float32)
    elif kind == "constant":
        X[:, 1] = 0.1
    elif kind == "threshold":
        X[:, 1] = np.abs(X[:, 1]).round(1) * np.where(y == classes - 1, 1, -1) + rng.integers(3)
    elif kind == "rare levels":
        X = np.column_stack([X, np.eye(8)[rng.geometric(0.45, rows) % 8, 1:]])
        X = X[:, X.any(axis=0)]
    weights = [None, rng.integers(1, 4, rows), np.exp(rng.normal(size=rows))][rng.integers(3)]
    return X, y, {"sample_weight": weights, "intercept": rng.random() < 0.8}


def described(model, X):
    """What no choice among equally good coefficients can change."""
    logs = model.predict_log_proba(X[:3])
    found = {"objective": model.objective, "log-odds": logs[:, 1] - logs[:, 0]}
    if model.method != "penalised":
        found["errors"] = model.standard_errors.ravel()[-3:]
    return found


def _fitted(fitter, X, y, options):
    return described(fitter(X, y, **options), X)


def _inferred(fitter, X, y, options):
    model = fitter(X, y, **options, weight_kind="counts")
    given, weights = (model, X, y), {"sample_weight": options["sample_weight"]}
    found = {
        "interval": profile_intervals(*given, terms=1, **weights)[0],
        "statistic": likelihood_ratio_test(*given, [0, 2], **weights).statistic,
        "robust": sandwich(*given, cluster=np.arange(len(y)) % 9, **weights).standard_errors,
    }
    if fitter is fit:
        resampled = bootstrap(*given, np.random.default_rng(0), 12, **weights)
        found |= {"failed": resampled.failed, "resampled": resampled.thetas[:2, 1]}
    return found


def calls(kind, seed):
    """Each call's name, and a function that makes it."""
    rng = np.random.default_rng([*kind.encode(), seed])
    for classes, rows in [(2, 40), (2, 150), (3, 60), (4, 120), (2, 50_000)]:
        if (kind == "wide" and rows > 60) or (rows > 150 and seed):
            continue
        data, name = table(rng, kind, rows, classes), f"{rows} rows, {classes} classes"
        for penalty in [None, *(each(10 ** rng.uniform(-7, 0)) for each in (L1, L2, ElasticNet))]:
            fitter = partial(fit, penalty=penalty)
            yield f"{name}, {type(penalty).__name__}", partial(_fitted, fitter, *data)
        if classes == 2 and rows <= 150:
            yield f"{name}, Firth", partial(_fitted, fit_firth, *data)
        if rows == 150:
            yield f"{name}, inference", partial(_inferred, fit, *data)
        if rows == 40 and not seed:
            yield f"{name}, Firth's inference", partial(_inferred, fit_firth, *data)


def outcome(call):
    """The call's numbers, or its refusal."""
    try:
        return {key: [float(f"{v:.12g}") for v in np.ravel(all_)] for key, all_ in call().items()}
    except NoFitError as error:
        found = {"refusal": type(error).__name__, "message": str(error).splitlines()[0]}
        if isinstance(error, SeparationError):
            found |= {"kind": error.kind, "rows": int(error.rows.sum())}
        if isinstance(error, CollinearityError):
            found["columns"] = len(error.columns)
        return found


if __name__ == "__main__":
    lines = [
        f'"{kind} {seed}: {name}": {json.dumps(outcome(call))}'
        for kind in KINDS
        for seed in range(SEEDS)
        for name, call in calls(kind, seed)
    ]
    FROZEN.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
