from logitbook import sigmoid
from logitbook.evaluation import brier_score, intercept_correction
from logitbook.model import logit
from tests.equations import Positive, Probability, Real, Scope, Spec


def shift(v):
    return intercept_correction(fitted_share=v(r"\tilde{\pi}"), true_share=v(r"\pi"))


SPEC = Spec(
    symbols={
        r"\mathbf{p}": Probability("n"),
        r"\pi": Probability(),
        r"\bar{y}": Probability(),
        "r": Positive(),
        r"\tilde{\pi}": r"\frac{r\,\pi}{r\,\pi + 1 - \pi}",
        r"\tilde{\theta}_0": Real(),
    },
    ties={
        r"\text{Brier}": lambda v: brier_score(v.y, v(r"\mathbf{p}")),
        r"(p-\bar{y})^2 + \bar{y}\,(1-\bar{y})": lambda v: brier_score(
            [1, 0], [v("p")] * 2, [v(r"\bar{y}"), v(r"1 - \bar{y}")]
        ),
        r"\tilde{p}": lambda v: sigmoid(logit(v("p")) - shift(v)),
        r"\theta_0^{\text{new}}": lambda v: v(r"\tilde{\theta}_0") + shift(v),
    },
    scopes={"balanced-threshold": Scope(symbols={"r": r"(1 - \pi)/\pi"})},
    planted=[
        (r"+ \bar{y}\,(1-\bar{y})", r"+ p\,(1-p)"),
        (r"\operatorname{logit}(p) + \log r", r"\operatorname{logit}(p) + r"),
        (r"\tilde{\theta}_0 - \log r", r"\tilde{\theta}_0 + \log r"),
    ],
)
