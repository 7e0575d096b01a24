from typing import Any

import numpy as np

from autograder.declaring import CodeExercise, Group, Mistake
from lecture_lib import logistic
from solutions.conventions import lines, listed
from solutions.hw3._model import Model
from solutions.inputs import Array, Generator

FORMS = [
    Model(),
    Model(signed=True, total="mean"),
    Model("weights"),
    Model("offsets", signed=True),
    Model("temperature", total="mean"),
]

LOSSES = "np.logaddexp(0, scores) - y * scores"
MU = "1 / (1 + np.exp(-scores))"


def declare(form: Model) -> CodeExercise:
    def reference(w: Array, X: Array, y: Array, *extra: Any) -> float:
        return logistic.nll(w, y=(y == 1).astype(int), **form.options(X, *extra))

    def confident(rng: Generator, largest: float) -> tuple[Any, ...]:
        """Scores of both signs, each with both labels; and one more, or swapped classes would not show."""
        w, X, *_ = form.case(rng, 2, 2, largest)
        y = np.repeat([0, 1, 0, 1, 0], 2)
        return w, np.vstack([X, X, -X, -X, X * [[1], [0]]]), form.coded(y), *form.draw_extra(rng, 10)

    return CodeExercise(
        id="logistic_nll",
        position=30,
        title="Scoring a classifier",
        section="cross-entropy",
        statement=f"""
            Counting errors treats a near miss and a confident blunder alike. The likelihood does not.

            Return {form.nll}. {form.words} {form.label_words} The result must stay accurate for
            $|w^\\top x_n|$ up to 1000, where the probabilities themselves round to 0 and 1.
        """,
        parameters=listed("w, X, y", form.extra),
        returns="Return a float.",
        solution=lines(
            form.prelude,
            f"scores = {form.scores}",
            f"losses = {LOSSES}",
            f"return np.sum({form.weighted}losses){form.averaged}",
        ),
        reference=reference,
        groups=[
            Group(
                "moderate scores",
                2.5,
                lambda rng: [form.case(rng, *size) for size in ((9, 3), (4, 4), (2, 5), (6, 1), (1, 2))],
            ),
            Group(
                "large scores",
                1.5,
                lambda rng: [confident(rng, 60), confident(rng, 1000)],
                extreme=True,
                hint="σ rounds to 0 or 1 there, exp overflows, and clipping changes the answer. Can you "
                "simplify log σ(a) on paper first?",
            ),
        ],
        mistakes=[
            Mistake(
                "log_of_rounded_probability",
                "Your formula is right, but a probability rounds to 0 or 1 before you take its logarithm. "
                "Can you simplify log σ(a) on paper first?",
                {LOSSES: f"-y * np.log({MU}) - (1 - y) * np.log(1 - {MU})"},
            ),
            Mistake(
                "one_class_counted",
                "Only the examples with label 1 count in your total. What is the probability of the others?",
                {LOSSES: "y * np.logaddexp(0, -scores)"},
            ),
            Mistake(
                "labels_exchanged",
                "Your loss is smallest when the classifier is wrong. Which label has probability σ(wᵀx)?",
                {"- y * scores": "- (1 - y) * scores"},
            ),
            Mistake(
                "other_label_convention",
                f"This is the formula for labels that are coded differently. {form.label_words}".replace(
                    "$", ""
                ),
                {"y * scores": "(2 * y - 1) * scores"}
                if form.signed
                else {LOSSES: "np.logaddexp(0, -y * scores)"},
            ),
            Mistake(
                "wrong_total",
                f"Each example's term is right, but the exercise asks for their {form.total}.",
                {form.averaged: ""} if form.averaged else {"np.sum": "np.mean"},
            ),
            Mistake(
                "log_likelihood",
                "This is the log likelihood, with the opposite sign. What does the N in NLL stand for?",
                {"return ": "return -"},
            ),
            Mistake(
                "minus_misses_a_term",
                "The two classes enter your total with opposite signs. Does the minus cover both terms?",
                {LOSSES: "y * np.logaddexp(0, -scores) - (1 - y) * np.logaddexp(0, scores)"},
            ),
            Mistake(
                "score_sign_in_log",
                "The sign of the score inside your logarithm does not fit the term beside it. Try y = 0.",
                {"0, scores": "0, -scores"},
            ),
            Mistake(
                "in_bits",
                "Your result is in bits. Which logarithm does the course use?",
                {LOSSES: f"({LOSSES}) / np.log(2)"},
            ),
            *form.mistakes,
            Mistake(
                "label_term_sign",
                "A high score on an example with label 1 raises your loss. Should it?",
                {"- y * scores": "+ y * scores"},
            ),
            Mistake(
                "label_term_left_out",
                "Your result does not depend on `y`: every example counts as the other class.",
                {" - y * scores": ""},
            ),
            Mistake(
                "all_labelled_one",
                "Your result does not depend on `y`: every example counts as label 1.",
                {"y * scores": "scores"},
            ),
            Mistake(
                "large_part_left_out",
                "You keep log(1 + exp(−|a|)). What else is in log(1 + exp(a)) when a is positive?",
                {"0, scores": "0, -np.abs(scores)"},
            ),
            Mistake(
                "sigmoid_applied_twice",
                "You put probabilities into a formula for scores. Does it hold the sigmoid already?",
                {"losses = ": f"scores = {MU}\nlosses = "},
            ),
            Mistake(
                "squared_error",
                "This is the squared error of the probabilities. What is the likelihood of a label?",
                {LOSSES: f"({MU} - y) ** 2"},
            ),
            Mistake(
                "complement_outside_log",
                "You take 1 − log μ for the other class. Is that the logarithm of its probability?",
                {LOSSES: "np.logaddexp(0, -scores) * (2 * y - 1) - (1 - y)"},
            ),
        ],
        application_intro="All but the first have the same boundary, and so the same number of errors.",
        application=f"""
            for stretch in (0, 0.2, 1, 5, 50):
                score = logistic_nll(stretch * fitted, design, {form.example_labels}{form.example_extra})
                print(f"weights × {{stretch:3}}: {{score:.2f}}")
        """,
    )
