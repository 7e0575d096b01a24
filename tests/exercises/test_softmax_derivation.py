"""Model-written answers to hw4's derivation, by other routes and in other notations than its solution's."""

import pytest

from autograder.kinds.bench import try_answer
from tests.exercises import shipped

STANDARD, BOX = "plain+one_hot+free", r"$$\boxed{\nabla_a L = \mu - y}$$"
RIGHT = {
    "log-sum-exp": (
        STANDARD,
        r"""Since $\sum_k y_k = 1$,
        $$L = -\sum_k y_k a_k + \log \sum_j e^{a_j}$$
        $$\frac{\partial L}{\partial a_k} = -y_k + \frac{e^{a_k}}{\sum_j e^{a_j}} = \mu_k - y_k$$"""
        + BOX,
    ),
    "vectors": (
        STANDARD,
        r"""$$L = -y^T a + \log \sum_j \exp(a_j)$$
        $$\nabla_a L = -y + \frac{\exp(a)}{\sum_j \exp(a_j)} = \boxed{\mu - y}$$""",
    ),
    "jacobian": (
        STANDARD,
        r"""$$\frac{\partial \mu_k}{\partial a_j} = \mu_k (\delta_{kj} - \mu_j)$$
        $$\frac{\partial L}{\partial a_j} = -\sum_k \frac{y_k}{\mu_k} \mu_k (\delta_{kj} - \mu_j)
        = -y_j + \mu_j \sum_k y_k = \mu_j - y_j$$"""
        + BOX,
    ),
    "a named normaliser": (
        STANDARD,
        r"""Let $Z = \sum_i e^{a_i}$. Then $\log \mu_k = a_k - \log Z$, so
        $$L = \log Z - \sum_k y_k a_k$$
        $$\frac{\partial L}{\partial a_j} = \frac{e^{a_j}}{Z} - y_j = \mu_j - y_j$$"""
        + BOX,
    ),
    "one entry boxed": (
        STANDARD,
        r"""$$L = -\sum_k y_k a_k + \log \sum_j e^{a_j}$$
        $$\frac{\partial L}{\partial a_k} = -y_k + \frac{e^{a_k}}{\sum_j e^{a_j}} = \boxed{\mu_k - y_k}$$""",
    ),
    "softmax by name": (
        STANDARD,
        r"""$$L = -y^\top a + \log \sum_j e^{a_j}$$
        $$\nabla_a L = -y + \nabla_a \log \sum_j e^{a_j} = \boxed{\operatorname{softmax}(a) - y}$$""",
    ),
    "votes": (
        "tempered+votes+free",
        r"""$$L = -\frac{1}{\tau} \sum_k y_k a_k + M \log \sum_i e^{a_i / \tau}$$
        $$\frac{\partial L}{\partial a_j} = -\frac{y_j}{\tau} + \frac{M}{\tau} \mu_j$$
        $$\boxed{\nabla L = \frac{M \mu - y}{\tau}}$$""",
    ),
    "entry by entry": (
        "stretched+costed+free",
        r"""$$L = -\sum_k v_k y_k s_k a_k + \left(\sum_k v_k y_k\right) \log \sum_i e^{s_i a_i}$$
        $$\frac{\partial L}{\partial a_j} = -v_j y_j s_j + s_j \mu_j \sum_k v_k y_k$$
        $$\boxed{\nabla_a L = (v^\top y) \, s \odot (\mu - y)}$$""",
    ),
    "smoothed labels named": (
        "plain+smoothed+penalised",
        r"""Let $t_k = (1 - \varepsilon) y_k + \varepsilon / K$, so that $\sum_k t_k = 1$.
        $$L = -\sum_k t_k a_k + \log \sum_i e^{a_i} + \frac{\lambda}{2} \|a\|^2$$
        $$\frac{\partial L}{\partial a_j} = \mu_j - t_j + \lambda a_j$$
        $$\boxed{\nabla_a L = \mu - (1 - \varepsilon) y - \frac{\varepsilon}{K} \mathbf{1} + \lambda a}$$""",
    ),
    "a number taken from every entry": (
        "tempered+smoothed+free",
        r"""$$L = \log \sum_i e^{a_i / \tau} - \sum_k ((1 - \epsilon) y_k + \epsilon / K) a_k / \tau$$
        $$\nabla_a L = \boxed{\frac{1}{\tau} (\mu - (1 - \epsilon) y - \epsilon / K)}$$""",
    ),
    "the true class named": (
        STANDARD,
        r"""Let $c$ be the true class. Then
        $$L = -\log \mu_c = -a_c + \log \sum_i e^{a_i}$$
        $$\frac{\partial L}{\partial a_j} = -\delta_{jc} + \mu_j = \mu_j - y_j$$"""
        + BOX,
    ),
}


def verdicts(form, text):
    exercise = "derive_softmax_grad", form
    lines = "\n".join(map(str.strip, text.splitlines()))
    return try_answer(shipped.check(*exercise), shipped.bench(*exercise), lines)


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_derivation_earns_full_marks(name):
    found = verdicts(*RIGHT[name]).values()
    assert [one.status for one in found] == ["correct", "correct"], [one.message for one in found]


def test_working_in_two_cases_is_never_marked_wrong():
    text = r"""If $k = j$, $$\frac{\partial \mu_k}{\partial a_j} = \mu_j (1 - \mu_j)$$
    If $k \neq j$, $$\frac{\partial \mu_k}{\partial a_j} = -\mu_k \mu_j$$
    $$\frac{\partial L}{\partial a_j} = -y_j (1 - \mu_j) + \sum_{k \neq j} y_k \mu_j = \mu_j - y_j$$"""
    result, working = verdicts(STANDARD, text + BOX).values()
    assert result.status == "correct"
    assert working.status in ("correct", "review")


def test_the_books_result_is_named_in_another_form():
    assert verdicts("tempered+votes+free", BOX)[""].mistake == "books_version"


def test_the_result_alone_earns_nothing_for_working():
    assert [one.score for one in verdicts(STANDARD, BOX).values()] == [2, 0]
