"""The model and its losses."""

from logitbook.model.finite_differences import numerical_gradient
from logitbook.model.likelihood import bernoulli, likelihood, log_likelihood
from logitbook.model.losses import LeastSquares, LogLoss, Loss, log_loss
from logitbook.model.objective import DataLoss, Objective
from logitbook.model.odds import logit, odds, risk_ratio
from logitbook.model.penalties import L1, L2, ElasticNet, Penalty, soft_threshold
from logitbook.model.restricted import Restricted
from logitbook.model.scored import ScoredObjective
from logitbook.model.sigmoid import heaviside, sigmoid
from logitbook.model.softmax import log_softmax, softmax
from logitbook.model.softmax_loss import SoftmaxLoss, one_hot
from logitbook.model.squared_error import SquaredError
from logitbook.model.weighted import WeightedLogLoss

__all__ = [
    "L1",
    "L2",
    "DataLoss",
    "ElasticNet",
    "LeastSquares",
    "LogLoss",
    "Loss",
    "Objective",
    "Penalty",
    "Restricted",
    "ScoredObjective",
    "SoftmaxLoss",
    "SquaredError",
    "WeightedLogLoss",
    "bernoulli",
    "heaviside",
    "likelihood",
    "log_likelihood",
    "log_loss",
    "log_softmax",
    "logit",
    "numerical_gradient",
    "odds",
    "one_hot",
    "risk_ratio",
    "sigmoid",
    "soft_threshold",
    "softmax",
]
