"""The notation reads as it does on paper, and nothing passes without being compared."""

import mpmath
import pytest

from logitbook.equations.chapter import Display, failures
from tests.equations import (
    Classes,
    OneOf,
    Positive,
    PositiveDefinite,
    Real,
    Scope,
    Simplex,
    Spec,
)

SPEC = Spec(
    symbols={
        "A": PositiveDefinite("d"),
        "s": OneOf([-1, 1]),
        "n_1": Positive(),
        r"\mathbf{g}": Classes("n"),
        r"\mathbf{q}": Simplex("K"),
        r"\boldsymbol{\theta}'": Real("d"),
        r"\theta_\text{old}": Real(),
    },
    definitions=[r"\sigma(z) := 1/(1+e^{-z})"],
    functions={r"\Phi": mpmath.ncdf},
)


def report(latex, spec=SPEC):
    return "\n".join(map(str, failures([Display("eq", latex)], spec)))


@pytest.mark.parametrize(
    "latex",
    [
        r"p(1-p) = p - p^2",
        r"\frac12 z = 0.5z = z/2, \quad 1/2n = \frac{1}{2n}",
        r"{1+z}z = 1+z^2",
        r"\log p \log p = (\log p)^2, \quad \log 2p = \log(2) + \log p",
        r"\log_2 8 = 3",
        r"\left|z\right||x| = \bigl||z|x\bigr| = \sqrt{z^2x^2}",
        r"\|\mathbf{v}\|^2_2 = \mathbf{v}\cdot\mathbf{v} = \text{tr}(\mathbf{v}\mathbf{v}^\top)",
        r"\|\mathbf{v}\|_\infty = \max_j |v_j|, \quad \|X\|_F^2 = \sum_{i,j} x_{ij}^2",
        r"\sum_i y_i / \sum_i 1 = \frac1n\mathbf{1}^\top\mathbf{y}",
        r"\sum_{j \ge 1}\theta_j^2 = \mathbf{w}^\top\mathbf{w}, \quad x_{i0} = 1",
        r"X\mathbf{e}_j \cdot \mathbf{1}_n = \sum_i X_{ij}",
        r"A^{-1}A = I, \quad \det(2A) = 2^d\det A, \quad A + \lambda I \succ 0",
        r"A^{-1}_{jj} = (A^{-1})_{jj} \ge 1/A_{jj}",
        r"\nabla_{\mathbf{v}}\mathbf{v}^\top A\mathbf{v} = 2A\mathbf{v}",
        r"\frac{\partial\theta_j}{\partial\theta_k} = \delta_{jk}",
        r"\frac{\mathrm{d}}{\mathrm{d}z}\sigma(-z) = -\sigma'(-z)",
        r"\sigma'(\mathbf{v}) = \sigma(\mathbf{v})\odot\sigma(-\mathbf{v})",
        r"\Phi'(z) = e^{-z^2/2}/\sqrt{2\pi}",
        r"\bar{y} := \frac1n\sum_i y_i, \quad \sum_i (y_i - \bar y) = 0",
        r"\hat{\mathbf{u}} := \boldsymbol{\theta}', \quad \hat u_j = \theta'_j",
        r"\sum_c \mathbb{1}\{g_i = c\}\,q_c = q_{g_i}, \quad \sum_c q_c = 1",
        r"s^2 = 1 \text{ and } y \in \{0, 1\} \text{ and } n_1 > 0",
        r"\theta_\mathrm{old} + 1 > \theta_{\text{old}}",
        r"\text{TP} := 1{,}200, \quad \frac{1}{\text{TP}} \approx 8.3\times10^{-4}",
        r"\operatorname{sign} z = \begin{cases} 1 & z>0 \\ 0 & z=0 \\ -1 & z<0 \\ \end{cases}",
        r"\sigma(z) = \tfrac12 \quad \text{if } z = 0",
        r"\sigma(z) > 0 \quad \text{for all } z.",
        r"z > 1 \implies \sigma(z) > 0.7",
        r"\boxed{\textcolor{red}{z} + z = 2z}",
        r"\begin{aligned} z &= 2(z \\ &\phantom{{}={}} - z/2) \end{aligned}",
        r"\boldsymbol\theta^{(0)} := \mathbf{1}, \quad X\boldsymbol\theta^{(0)} = X\mathbf{1}",
        r"f(a, b) := a + b x, \quad f(1, 0) = 1",
    ],
)
def test_true_steps_pass(latex):
    assert report(latex) == ""


@pytest.mark.parametrize(
    ("latex", "reason"),
    [
        (r"u = u", "u is undefined"),
        (r"u := r + 1", "r is undefined"),
        (r"f(z) := r + z", "r is undefined"),
        (r"\mathbf{p} = \mathbf{p}", "undefined"),
        (r"u := 1, \quad u := 1", "already defined"),
        (r"u_i := y_i, \quad \mathbf{u} := \mathbf{y}", "already defined"),
        (r"\sigma(x) := x", "already defined"),
        (r"z := z + 1", "by way of itself"),
        (r"\sigma(z)", "no relation"),
        (r"z = z \qquad z + 1", "no relation"),
        (r"= z", "cannot read"),
        (r"z = ", "cannot read"),
        (r"", "no relation"),
        (r"z^23 = z^{23}", "only one digit"),
        (r"z/xp = z/(xp)", "two ways"),
        (r"\int z = z", r"\int is not in"),
        (r"\frac{z}{} = z", "lacks its argument"),
        (r"\frac{z}{2 = z", "never closed"),
        (r"(z] = z", "no partner"),
        (r"\begin{aligned} z = z \end{aligned}", "left & right"),
        (r"\mathbf{0} = \mathbf{0}", "has no size"),
        (r"\mathbf{y} - 1 = \mathbf{y} - \mathbf{1}", "nothing broadcasts"),
        (r"\mathbf{v}^\top = \mathbf{v}", "nothing broadcasts"),
        (r"\mathbf{v}\mathbf{v} = \|\mathbf{v}\|^2", "cannot multiply"),
        (r"\theta_i = \theta_i", "is outside"),
        (r"y_j = y_j", "is outside"),
        (r"\sum_{j=0}^{d-1} w_j = \sum_j w_j", "start at 1"),
        (r"\sqrt{z^2} = z", "false"),
        (r"y = y^2 - y + 1", "false"),
        (r"z < z", "false"),
        (r"\max(z, 0) = z", "false"),
        (r"\log z = \log z", "not a real number"),
        (r"\frac{1}{z-z} = 1", "division by zero"),
        (r"\frac{dp}{dz} = \frac{dp}{dx}", "always zero"),
        (r"\frac{dz}{du} = 0", "not a variable"),
        (r"\frac{d^2z}{dz} = 0", "orders"),
        (r"z = x + \text{const}", "neither side changes"),
        (r"\theta_0 \le \theta_0 + \text{const}", "needs an ="),
        (r"\theta_0 \propto \theta_0 + 1", "false"),
        (r"e^z \approx 1 + z", "printed digits"),
        (r"\sigma(2) \approx 0.89", "false"),
        (r"\sigma(2) = 0.88", "false"),
        (r"z = 1 \quad\text{if } z > 99", "held on no sample"),
        (r"z > 99 \iff x > 99", "held on no sample"),
        (r"\sigma(z) > 0.5 \implies z > 1", "false"),
        (r"z = 2z \iff z = 3z", "false"),
        (r"z = \begin{cases} z & z < 99 \\ 1 & z \ge 99 \end{cases}", "applied on no sample"),
        (r"z = \begin{cases} z & z > 0 \end{cases}", "none of the cases"),
        (r"z = \begin{cases} z & z^2 \ge 0 \\ 1 & z > 0 \end{cases}", "disagree"),
        (r"z = 2z \phantom{\dagger}", "false"),
        (r"z = 2z % \dagger", "false"),
        (r"\begin{aligned} z &= 2z^\dagger \end{aligned}", r"\dagger is not in"),
    ],
)
def test_false_or_empty_steps_fail(latex, reason):
    assert reason in report(latex)


def test_a_dagger_exempts_only_its_own_row():
    latex = r"\begin{aligned} \int z &= x && \text{trust}^\dagger \\ &= 2x \end{aligned}"
    assert report(latex, Spec(daggers=["eq:1"])).startswith("(eq) row 2: false")


def test_class_weights_may_be_columns():
    spec = Spec(symbols={r"\Theta": Real("d", "K")})
    assert report(r"(X\Theta)_{ic} = \mathbf{x}_i^\top\boldsymbol{\theta}_c", spec) == ""


def test_subscripts_keep_their_origins_in_a_square_example():
    symbols = {"X": [[1, 2], [1, 3]], r"\mathbf{y}": [0, 1], r"\boldsymbol{\theta}": [4, 5]}
    spec = Spec(scopes={"eq": Scope(symbols=symbols)})
    assert report(r"\theta_1 = 5, y_1 = 0, x_{21} = 3, n = 2", spec) == ""


def test_what_a_scope_defines_stays_inside_it():
    displays = [Display("inner", "u := 1"), Display("outer", "u = 1")]
    [failure] = failures(displays, Spec(scopes={"inner": Scope()}))
    assert str(failure).startswith("(outer) row 1: u is undefined")


DIE = Spec(random=(["x"], lambda v: [(v.exact("1/6"), face) for face in range(1, 7)]))


@pytest.mark.parametrize(
    ("latex", "problem"),
    [
        (r"\mathbb{E}[x] = 3.5, \quad \operatorname{Var}[x] = 35/12", ""),
        (r"\operatorname{Cov}[x, 7 - x] = -35/12", ""),
        (r"P(x > 4) = 1/3, \quad P(x = 6 \mid x > 4) = 1/2, \quad P(x > 1, x < 3) = 1/6", ""),
        (r"\mathbb{E}[x^2] = \mathbb{E}[x]^2", "false"),
        (r"\mathbb{E}[x, x] = 1", "cannot take 2 arguments"),
    ],
)
def test_expectations_and_probabilities_are_those_of_a_die(latex, problem):
    found = report(latex, DIE)
    assert problem in found and bool(found) == bool(problem)


def test_probabilities_that_do_not_add_up_are_refused():
    assert "add up to 1" in report(r"\mathbb{E}[x] = 1", Spec(random=(["x"], lambda _: [(0.5, 2)])))
