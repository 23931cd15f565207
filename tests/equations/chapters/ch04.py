from logitbook import LogLoss, log_loss
from logitbook.model import SquaredError
from tests.equations import Probability, Real, Scope, Spec


def row_slope(kind):
    """With a single feature of 1 and a label of 1, the parameter is the margin."""
    return lambda v: kind([[1]], [1]).gradient([v("m")])[0]


SPEC = Spec(
    symbols={r"\bar{y}": Probability(), "m": Real()},
    ties={
        r"\boldsymbol{\ell}": lambda v: log_loss(v.X @ v.theta, v.y),
        r"J(\boldsymbol{\theta})": lambda v: LogLoss(v.X, v.y).value(v.theta),
        r"J_{\text{mse}}(\boldsymbol{\theta})": lambda v: SquaredError(v.X, v.y).value(v.theta),
    },
    scopes={
        ("margin-slope", "vanishing-slope"): Scope(
            ties={
                r"\frac{d}{dm}\,(-\log q)": row_slope(LogLoss),
                r"\frac{d}{dm}\,\tfrac12(1-q)^2": row_slope(SquaredError),
            }
        ),
        "steepest-squared": Scope(symbols={"q": Probability()}),
    },
    planted=[
        (r"- (1-y_i)\log(1-p_i) &&", r"- (1-y_i)(1-\log p_i) &&"),
        (r"+ (1-y_i)\log(1-p_i)\big)", r"+ (1-y_i)(1-\log p_i)\big)"),
        (r"&= q\,(1 - q)", r"&= q\,(1 + q)"),
        (r"&= -\frac{1}{n}\log\mathcal{L}", r"&= -\log\mathcal{L}"),
        (r"&= \log\big(1 + e^{-m_i}\big)", r"&= \log\big(1 + e^{m_i}\big)"),
        (r"\max(0, -m_i)", r"\max(0, m_i)"),
    ],
)
