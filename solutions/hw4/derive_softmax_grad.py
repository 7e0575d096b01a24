from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from types import SimpleNamespace as Point
from typing import Any

import numpy as np
from scipy.special import softmax

from autograder.declaring import Derivation, Option, Symbol, WrongDerivation
from solutions.inputs import Form
from solutions.symbols import LAMBDA, TAU, Model, derivative_labels, loosely
from solutions.twists import two_twists

LOGITS = Symbol("a", "a", ("K",))
ONE_HOT = Symbol("y", "y", ("K",), lambda p: np.eye(p.K)[p.rng.integers(p.K)])
_ONE_HOT = "The label $y$ is one-hot: 1 at the true class, and 0 elsewhere."

# `logit` has the index @. `scale` is its derivative by a_@, and `scaled` applies that to a vector.
SCORES = [
    Option("plain", symbols=[], logit="a_@", scale="", scaled=""),
    Option(
        "tempered",
        r"The temperature $\tau$ is known.",
        symbols=[TAU],
        logit=r"a_@ / \tau",
        scale=r"\frac{1}{\tau}",
        scaled=r"\frac{1}{\tau}",
    ),
    Option(
        "stretched",
        "The factors $s_k$ are known.",
        symbols=[Symbol("s", "s", ("K",), lambda p: p.rng.uniform(1.3, 2.2, p.K))],
        logit="s_@ a_@",
        scale="s_@",
        scaled=r"\operatorname{diag}(s)",
    ),
]
# `share` multiplies log μ_@ in the loss, and `total` is their sum. `- <shares>` subtracts the vector of them.
TARGETS = [
    Option("one_hot", _ONE_HOT, symbols=[ONE_HOT], share="y_@", shares="y", total=""),
    Option(
        "smoothed",
        rf"{_ONE_HOT} The loss smooths it by a known amount $\epsilon$.",
        symbols=[ONE_HOT, Symbol("eps", r"\epsilon", (), lambda p: p.rng.uniform(0.2, 0.4))],
        share=r"\left((1 - \epsilon) y_@ + \frac{\epsilon}{K}\right)",
        shares=r"(1 - \epsilon) y - \frac{\epsilon}{K} \mathbf{1}",
        total="",
    ),
    Option(
        "votes",
        "Of $M$ experts, $y_k$ named class $k$, so the $y_k$ add up to $M$.",
        symbols=[
            replace(ONE_HOT, value=lambda p: p.rng.permutation(p.K) + 1),
            Symbol("M", "M", (), lambda p: p.y.sum()),
        ],
        share="y_@",
        shares="y",
        total="M",
    ),
    Option(
        "costed",
        f"{_ONE_HOT} Class $k$ has the known importance $v_k$.",
        symbols=[ONE_HOT, Symbol("v", "v", ("K",), lambda p: p.rng.uniform(1.3, 3, p.K))],
        share="v_@ y_@",
        shares=r"\operatorname{diag}(v) y",
        total=r"(v^\top y)",
    ),
]
PENALTIES = [
    Option("free", symbols=[], term="", slope="", slopes=""),
    Option(
        "penalised",
        "The penalty keeps the logits small.",
        symbols=[LAMBDA],
        term=r"\frac{\lambda}{2} a^\top a",
        slope=r"+ \lambda a_j",
        slopes=r"+ \lambda a",
    ),
]
RESULT = r"<scaled> <open> <total> \mu - <shares> <close> <slopes>"


@dataclass(frozen=True)
class OneExample(Model):
    """The loss of one example, as a function of its logits. The defaults are the book's."""

    score: Option = SCORES[0]
    target: Option = TARGETS[0]
    penalty: Option = PENALTIES[0]

    @property
    def _options(self) -> tuple[Option, ...]:
        return self.target, self.score, self.penalty

    @property
    def symbols(self) -> list[Symbol]:
        own = [symbol for option in self._options for symbol in option.symbols]
        return [LOGITS, *own, Symbol("mu", r"\mu", ("K",), _chances, also=["p", r"\hat y"], shorthand=True)]

    @property
    def slots(self) -> Mapping[str, str]:
        texts = {name: one for option in self._options for name, one in vars(option).items()}
        slots = {name: text for name, text in texts.items() if isinstance(text, str)}
        slots |= {f"{name}_{at}": text.replace("@", at) for name, text in slots.items() for at in "ijk"}
        is_scaled = self.score != SCORES[0]
        return slots | {
            "open": r"\left(" * is_scaled,
            "close": r"\right)" * is_scaled,
            "legend": " ".join(filter(None, map(str, self._options))),
            "given": ", ".join(f"${symbol.latex}$" for symbol in self.symbols),
        }

    def overlooked(self) -> Iterator[WrongDerivation]:
        """The results of simpler models, which lack one or both of this one's twists."""
        simpler = [
            ("books_version", OneExample(), "This is the book's result. This loss differs in two ways."),
            (
                "scale_left_out",
                replace(self, score=SCORES[0]),
                "How does each exponent change with its logit?",
            ),
            (
                "plain_labels",
                replace(self, target=TARGETS[0]),
                "What multiplies each log μₖ, and what do those add up to?",
            ),
            ("penalty_ignored", replace(self, penalty=PENALTIES[0]), "What else does this loss hold?"),
        ]
        yield from (model.wrong(name, RESULT, hint) for name, model, hint in simpler if model != self)


def _scale(point: Point) -> Any:
    return getattr(point, "s", 1) / getattr(point, "tau", 1)


def _chances(point: Point) -> Any:
    return softmax(_scale(point) * point.a)


def _gradient(point: Point) -> Any:
    """By the softmax's Jacobian, which the model solution does not use."""
    smoothing = getattr(point, "eps", 0)
    shares = getattr(point, "v", 1) * ((1 - smoothing) * point.y + smoothing / point.K)
    jacobian = np.diag(point.mu) - np.outer(point.mu, point.mu)
    return -_scale(point) * (jacobian @ (shares / point.mu)) + getattr(point, "lam", 0) * point.a


LOSS = r"<term> -\sum_{k=1}^K <share_k> \log \mu_k"
TOTAL = r"\sum_{i=1}^K e^{<logit_i>}"
CHANCE = rf"\mu_k = \frac{{e^{{<logit_k>}}}}{{{TOTAL}}}"


@two_twists(score=SCORES, target=TARGETS, penalty=PENALTIES)
def derive_softmax_grad(form: Form) -> Derivation:
    model = OneExample(form.score, form.target, form.penalty)
    return Derivation(
        position=25,
        title="Derive the slope of the softmax loss",
        section="softmax-gradient",
        statement=model.fill(rf"""
            Every weight acts through the logits, so the gradient by them is the hard part of learning. One
            logit is in all $K$ probabilities, and yet the result is short.

            One example has the vector of logits $a$, the probabilities $\mu$, and the loss $L$:

            $${CHANCE}, \qquad L(a) = {LOSS}.$$

            <legend> Derive the gradient $\nabla_a L$, **as a column vector**. Your result may use <given>,
            their entries, $K$, $\operatorname{{diag}}(\cdot)$ and the vector of ones, $\mathbf{{1}}$.
            In your working, write $\delta_{{kj}}$ (1 if $k = j$, and otherwise 0) in place of two cases.
        """),
        symbols=model.symbols,
        functions={r"\operatorname{softmax}(z)": r"\exp(z) / (\mathbf{1}^\top \exp(z))"},
        sizes=[{"K": 3}, {"K": 5}, {"K": 4}],
        reference=_gradient,
        labels=[
            *derivative_labels(r"\nabla_a <f>", r"\nabla <f>", r"\frac{\partial <f>}{\partial a}"),
            "g",
        ],
        points=2,
        working_points=2,
        variable="a",
        given=model.fill_each(CHANCE, f"L(a) = {LOSS}", *loosely("L(a)", "E", "J", r"\ell")),
        steps=model.fill_each(
            r"\sum_k <share_k> <logit_k>",
            rf"\nabla \log {TOTAL}",
            r"\frac{\partial L}{\partial \mu_k}",
            r"\frac{\partial \mu_k}{\partial a_j}",
            r"\frac{\partial \log \mu_k}{\partial a_j}",
            r"\frac{\partial \mu_k}{\partial a_k}",
            r"\frac{\partial \log \mu_k}{\partial a_k}",
        ),
        last_steps=model.fill_each(rf"\log {TOTAL}"),
        solution=model.fill(rf"""
            Take the logarithm of a probability, and differentiate it by one logit.

            $$\log \mu_k = <logit_k> - \log {TOTAL}$$

            $$\frac{{\partial \log \mu_k}}{{\partial a_j}} = <scale_j> <open> \delta_{{kj}} - \mu_j <close>$$

            In the sum over $k$, the Kronecker delta keeps one term, and $\mu_j$ comes out as a factor.

            $$\begin{{aligned}}
            \frac{{\partial L}}{{\partial a_j}}
            &= -\sum_{{k=1}}^K <share_k> <scale_j> (\delta_{{kj}} - \mu_j) <slope> \\
            &= <scale_j> <open> <total> \mu_j - <share_j> <close> <slope>
            \end{{aligned}}$$

            $$\nabla_a L = \boxed{{{RESULT}}}$$
        """),
        mistakes=[
            *model.overlooked(),
            model.wrong(
                "uphill",
                r"-<scaled> (<total> \mu - <shares>) <slopes>",
                "This is the slope of the log-likelihood. Which way does the loss rise?",
            ),
            model.wrong(
                "normaliser_held_fixed",
                r"<scaled> \left(-<shares>\right) <slopes>",
                "A logit is in the denominator too. What is the slope of its logarithm?",
            ),
            model.wrong(
                "own_class_only",
                r"<scaled> (I - \operatorname{diag}(\mu)) \left(-<shares>\right) <slopes>",
                "You let each logit move only its own probability. Which others does it move?",
            ),
            model.wrong("row_vector", rf"\left({RESULT}\right)^\top", "The gradient has the shape of a."),
        ],
    )
