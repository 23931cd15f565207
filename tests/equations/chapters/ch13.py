from logitbook.evaluation import confusion_matrix, cost_threshold, roc_auc
from tests.equations import Between, OneOf, Positive, Spec


def table(v):
    return confusion_matrix(v.y, v(r"\mathbf{p}") >= v("t"))


def prices(v):
    return {"false_positive": v(r"C_{\text{FP}}"), "false_negative": v(r"C_{\text{FN}}")}


SPEC = Spec(
    symbols={
        # Few values, so that there are ties, and a threshold that catches at least one 1.
        r"\mathbf{p}": OneOf([0.125, 0.375, 0.625, 0.875], "n"),
        "t": lambda v: v(r"\mathbf{p}")[v.y == 1].max() - v("h"),
        "h": Between(0, 0.5),
        r"C_{\text{FP}}": Positive(),
        r"C_{\text{FN}}": Positive(),
        "n_1": r"\sum_i y_i",
        "n_0": r"\sum_i (1 - y_i)",
    },
    ties={
        r"\text{TN}": lambda v: table(v).tn,
        r"\text{FN}": lambda v: table(v).fn,
        r"\text{accuracy}": lambda v: table(v).accuracy,
        r"\text{recall}": lambda v: table(v).recall,
        r"\text{FPR}": lambda v: table(v).false_positive_rate,
        r"\text{precision}": lambda v: table(v).precision,
        r"\text{F1}": lambda v: table(v).f1,
        r"\text{cost}": lambda v: table(v).cost(**prices(v)),
        r"\text{AUC}": lambda v: roc_auc(v.y, v(r"\mathbf{p}")),
        r"t^\star": lambda v: cost_threshold(**prices(v)),
    },
    planted=[
        (r"t^\star &:= \frac{C_{\text{FP}}}", r"t^\star &:= \frac{C_{\text{FN}}}"),
        (r"\frac{\text{FP}}{n_0}", r"\frac{\text{FP}}{n}"),
        (r"\tfrac12\,[p_i = p_{i'}]", r"[p_i = p_{i'}]"),
    ],
)
