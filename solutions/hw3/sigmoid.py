from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from autograder.declaring import CodeExercise, Group, Mistake
from lecture_lib.logistic import sigmoid
from solutions.conventions import lines, listed
from solutions.inputs import Array, Generator


class Form(NamedTuple):
    words: str
    reference: Callable[..., Array]
    extra: str = ""  # a second parameter
    line: str = ""
    returned: str = "p"
    neutral: str = ""


FORMS = [
    Form("$1 / (1 + e^{-a})$", sigmoid),
    Form(
        "$1 / (1 + e^{-a/T})$, where the number $T$ is `temperature`,",
        lambda a, temperature: sigmoid(a / temperature),
        "temperature",
        "a = a / temperature",
        neutral="1.0",
    ),
    Form(
        "the probability whose odds are $e^a$ times the number `prior_odds`",
        lambda a, prior_odds: sigmoid(a + np.log(prior_odds)),
        "prior_odds",
        "a = a + np.log(prior_odds)",
        neutral="1.0",
    ),
    Form(
        "$1 / (1 + 10^{-a})$, the probability whose odds are $10^a$,",
        lambda a: sigmoid(a * np.log(10)),
        line="a = a * np.log(10)",
    ),
    Form(
        "the probability of reading a 1, when the true label is 1 with probability $1 / (1 + e^{-a})$ and is "
        "then flipped with probability `flip`,",
        lambda a, flip: (1 - flip) * sigmoid(a) + flip * sigmoid(-a),
        "flip",
        returned="flip + (1 - 2 * flip) * p",
        neutral="0.0",
    ),
]

STABLE = "np.exp(-np.logaddexp(0, -a))"


def declare(form: Form) -> CodeExercise:
    def case(rng: Generator, shape: tuple[int, ...], *special: float) -> tuple[Any, ...]:
        a = rng.permutation(np.linspace(-5, 6, np.prod(shape)) + rng.uniform(-0.5, 0.5, np.prod(shape)))
        extra = [rng.uniform(0.2, 0.4)] if form.extra else []
        return np.append(a, special) if special else a.reshape(shape), *extra

    return CodeExercise(
        id="sigmoid",
        position=10,
        title="From a score to a probability",
        section="the-sigmoid",
        statement=f"""
            A linear score can be any number, and a probability cannot. The sigmoid joins the two.

            Return {form.words} for each entry $a$ of a float array of any shape. The result must be finite
            for $|a|$ up to 1000.
        """,
        parameters=listed("a", form.extra),
        returns="Return an array of probabilities, of the same shape as a.",
        solution=lines(form.line, f"p = {STABLE}", f"return {form.returned}"),
        reference=form.reference,
        groups=[
            Group("vectors", 1, lambda rng: [case(rng, (7,)), case(rng, (4,), 0.0), case(rng, (1,))]),
            Group(
                "arrays with more axes",
                0.5,
                lambda rng: [case(rng, (3, 4)), case(rng, (3, 1)), case(rng, (2, 2, 2))],
                hint="The result has the shape of `a`, whatever that is. Does your code assume one axis?",
            ),
            Group(
                "large scores",
                0.5,
                lambda rng: [case(rng, (3,), -1000, -750, -40, -14, -9, 9, 14, 40, 750, 1000)],
                extreme=True,
                hint="exp(710) is infinite in float64. Can you write it so that no exponent is large?",
            ),
        ],
        mistakes=[
            Mistake(
                "mirrored",
                "Your probability falls as the score rises. Check the sign in the exponent.",
                {"0, -a": "0, a"},
            ),
            Mistake(
                "overflows",
                "For a large score you divide infinity by infinity. Can you cancel before you compute?",
                {STABLE: "np.exp(a) / (1 + np.exp(a))"},
            ),
            Mistake(
                "brackets_missing",
                "Your values exceed 1. What exactly is in your denominator?",
                {STABLE: "1 / 1 + np.exp(-a)"},
            ),
            Mistake(
                "minus_in_denominator",
                "Your function blows up at a score of 0, where it should be a half. Check the denominator.",
                {STABLE: "1 / (1 - np.exp(-a))"},
            ),
            Mistake(
                "sign_lost",
                "You treat a negative score like a positive one. How is σ(−a) related to σ(a)?",
                {"0, -a": "0, -np.abs(a)"},
            ),
            Mistake(
                "tanh_too_steep",
                "Your curve has the right ends and is twice as steep as it should be.",
                {"0, -a": "0, -2 * a"},
            ),
            Mistake(
                "plain_tanh",
                "Your values run from −1 to 1. Which range does a probability have?",
                {STABLE: "np.tanh(a)"},
            ),
            Mistake(
                "flattened",
                "The values are right, but the result has lost the shape of `a`.",
                {STABLE: f"np.ravel({STABLE})"},
            ),
            Mistake(
                "exponent_signs_differ",
                "Your values exceed 1. Do the signs in your two exponents belong together?",
                {STABLE: "np.exp(a) / (1 + np.exp(-a))"},
            ),
            Mistake(
                "normalised_over_entries",
                "Your entries sum to 1, as in a softmax. Should one score's probability depend on another?",
                {STABLE: "np.exp(a - a.max()) / np.exp(a - a.max()).sum()"},
            ),
            Mistake(
                "thresholded", "You return a decision, 0 or 1. What is asked for?", {STABLE: "1.0 * (a > 0)"}
            ),
        ],
        application_intro="The fitted scores of five birds, as probabilities of being male.",
        application=f"""
            chances = sigmoid({listed("design[:5] @ fitted", form.neutral)})
            for chance, sex in zip(chances, penguins["sex"]):
                print(f"{{chance:.2f}}; the blood test says {{sex}}")
        """,
    )
