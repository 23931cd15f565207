from tests.equations import Probability, Real, Scope, Spec
from tests.equations.outcomes import two_labels

SPEC = Spec(
    symbols={"a": Real(), "d": 4},
    scopes={
        "kept-odds": Scope(
            symbols={"r_1": Probability(), "r_0": Probability()},
            random=(
                ["y", r"\text{kept}"],
                lambda v: two_labels(*map(v.exact, ("p", "r_1", "r_0"))),
            ),
        )
    },
    planted=[
        (r"\theta_0 + \theta_2 + 3.9", r"\theta_0 + \theta_1 + 3.9"),
        (r"\frac{r_1}{r_0}", r"\frac{r_0}{r_1}"),
        (r"e^{\theta_2 - \theta_1}", r"e^{\theta_2 / \theta_1}"),
    ],
)
