from itertools import islice

from logitbook import LogLoss
from logitbook.learning.sparse import SparseLogLoss, SparseMatrix
from logitbook.optimizers import adagrad, ftrl, in_order
from tests.equations import Between, Positive, Real, Scope, Spec

COUNTS = [[1, 0, 0, 2, 2], [1, 1, 0, 0, 1], [1, 0, 1, 1, 1]]


def sparse(v):
    return SparseMatrix(*v.X.nonzero(), v.X[v.X.nonzero()], v.X.shape)


def two_steps(optimizer, **options):
    """The symbols at a run's second step, for its last weight, and where that step ends."""

    def thetas(v):
        loss, batches = LogLoss(v.X, v.y), in_order(len(v.y), len(v.y))
        settings = {name: v(symbol) for name, symbol in options.items()}
        path = optimizer(loss, 0 * v.theta, v(r"\alpha"), batches, v(r"\beta"), **settings)
        return list(islice(path, 3))

    def slope(step):
        return lambda v: LogLoss(v.X, v.y).gradient(thetas(v)[step])[-1]

    symbols = {"w": lambda v: thetas(v)[1][-1], "g": slope(1), "g_0": slope(0), "G": "g_0^2"}
    return symbols, {r"w_\text{new}": lambda v: thetas(v)[2][-1]}


ADAGRAD, ADAGRAD_TIES = two_steps(adagrad)
FTRL, FTRL_TIES = two_steps(ftrl, l1=r"\lambda")
SCALARS = {name: Real() for name in ("g", "w", "v", r"\zeta")}

SPEC = Spec(
    symbols={r"\beta": Positive(), r"\kappa": r"(\beta + \sqrt{G})/\alpha", **ADAGRAD},
    definitions=[
        r"\sigma(z) := \frac{1}{1+e^{-z}}",
        r"\mathbf{p} := \sigma(X\boldsymbol{\theta})",
        r"J(\boldsymbol{\theta}) := -\frac{1}{n}\sum_i (y_i\log p_i + (1-y_i)\log(1-p_i))",
        r"\operatorname{soft}(u, a) := \operatorname{sign}(u)\max(\lvert u\rvert - a, 0)",
    ],
    ties=ADAGRAD_TIES,
    scopes={
        "sparse-products": Scope(
            symbols={"X": COUNTS, r"\mathbf{y}": [1, 0, 1]},
            ties={r"\nabla J": lambda v: SparseLogLoss(sparse(v), v.y).gradient(v.theta)},
        ),
        "tf-idf": Scope(symbols={r"\mathbf{x}": Real("d")}, definitions=["N_j := 1 + x_j^2"]),
        "ftrl": Scope(
            symbols={
                **FTRL,
                r"\lambda": Between(0, 0.05),
                r"\zeta_\text{new}": r"-g_0 - g + (\kappa_\text{new} - \kappa)\,w",
            },
            ties=FTRL_TIES,
        ),
        "split-gradient": Scope(symbols={"N": "2"}),
        ("ftrl-spring", "ftrl-leader"): Scope(
            symbols={**SCALARS, r"\kappa": Positive(), r"\kappa_\text{new}": Positive()},
            parameters=["v"],
        ),
        "adagrad-steady": Scope(
            symbols={
                "g": Positive(),
                "t": Positive(),
                r"\beta": "0",
                r"G_\text{new}": "t g^2",
            }
        ),
    },
    planted=[
        (r"x_{ij}\,(p_i - y_i) &&", r"(p_i - y_i) &&"),
        (r"G + g^2", r"G + g"),
        (r"\zeta - g + (", r"\zeta + g + ("),
        (r"(\zeta_\text{new}, \lambda)", r"(\zeta_\text{new}, 0)"),
        (r"\sum_{i=N+1}^{n}", r"\sum_{i=N}^{n}"),
        (r"\frac{\lambda}{\kappa}\,\lvert", r"\lambda\,\lvert"),
    ],
)
