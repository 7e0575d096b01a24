from typing import Any

from autograder.declaring import CodeExercise, Group, Mistake
from lecture_lib import softmax
from solutions.conventions import lines, listed
from solutions.hw4._model import Model
from solutions.inputs import Array

FORMS = [
    Model(),
    Model("weights"),
    Model("temperature", total="mean"),
    Model("biases"),
    Model(pinned=True, total="mean"),
]

NORMALISER = "np.log(np.exp(shifted).sum(axis=1, keepdims=True))"
OWN = "log_probs[np.arange(len(y)), y]"


def declare(form: Model) -> CodeExercise:
    def reference(W: Array, X: Array, y: Array, *extra: Any) -> float:
        W, rows = form.plain(W, X, *extra)
        return form.shares(X, *extra) @ [softmax.nll(W, [x], [k]) for x, k in zip(rows, y, strict=True)]

    sizes = [(8, 2, 3), (4, 4, 4), (5, 1, 2)]
    return CodeExercise(
        id="softmax_nll",
        position=20,
        title="Scoring three classes",
        section="softmax-likelihood",
        statement=f"""
            This is the loss that nearly every neural classifier is trained on, and its numerical traps are
            the same there as here.

            Return {form.nll}. {form.words} The result must stay accurate for logits as large as
            $\\pm 1000$, where a probability may round to 0.
        """,
        parameters=listed("W, X, y", form.extra),
        returns="Return a float.",
        solution=lines(
            form.code,
            f"log_probs = shifted - {NORMALISER}",
            f"return -np.sum({'weights * ' * (form.extra == 'weights')}{OWN}){form.averaged}",
        ),
        reference=reference,
        groups=[
            Group("moderate logits", 2, lambda rng: [form.case(rng, *size) for size in sizes]),
            Group(
                "data in which a class is absent",
                0.5,
                lambda rng: [form.absent(rng, 3), form.absent(rng, 0), form.case(rng, 1, 2, 3)],
                hint="The labels do not tell you how many classes there are. What does?",
            ),
            Group(
                "large logits",
                1.5,
                lambda rng: [form.confident(rng, 60), form.confident(rng, 1000)],
                extreme=True,
                hint="exp overflows there, a probability rounds to 0, and clipping changes the answer. Can "
                "you reach the log of a probability without forming the probability?",
            ),
        ],
        mistakes=[
            Mistake(
                "log_of_rounded_probability",
                "Your formula is right, but a probability rounds to 0 before you take its logarithm. Can you "
                "simplify the log of the softmax on paper first?",
                {f"shifted - {NORMALISER}": f"np.log(np.exp(shifted - {NORMALISER}))"},
            ),
            Mistake(
                "shift_not_restored",
                "You shift the logits in one of your two terms and not in the other.",
                {"log_probs = shifted": "log_probs = logits"},
            ),
            Mistake(
                "log_likelihood",
                "This is the log likelihood, with the opposite sign. What does the N in NLL stand for?",
                {"return -": "return "},
            ),
            Mistake(
                "wrong_total",
                f"Each example's term is right, but the exercise asks for their {form.total}.",
                {form.averaged: ""} if form.averaged else {"np.sum(": "np.mean("},
            ),
            Mistake(
                "every_label_for_every_row",
                "You pick every example's label from every row. Indexing with `[:, y]` gives which shape?",
                {OWN: "log_probs[:, y]"},
            ),
            Mistake(
                "all_classes_summed",
                "Your result does not depend on `y`. Which class's probability is the likelihood of a row?",
                {OWN: "log_probs.sum(axis=1)"},
            ),
            Mistake(
                "predicted_class_scored",
                "You score the class that the model likes best. Which class was observed?",
                {OWN: "log_probs.max(axis=1)"},
            ),
            Mistake(
                "normalised_over_examples",
                "Your probabilities sum to 1 down each column. Which axis runs over the classes?",
                {"axis=1": "axis=0"},
            ),
            Mistake(
                "labels_counted_from_one",
                "You take the class before the observed one. Where does the numbering start?",
                {", y]": ", y - 1]"},
            ),
            *form.mistakes,
            Mistake(
                "normaliser_left_out",
                "You take the logits for log probabilities. What makes a row sum to 1?",
                {f"shifted - {NORMALISER}": "logits"},
            ),
            Mistake(
                "normalised_over_everything",
                "One normaliser serves your whole matrix. How many distributions should it hold?",
                {f"shifted - {NORMALISER}": "logits - np.logaddexp.reduce(logits.ravel())"},
            ),
            Mistake(
                "normaliser_counted_once",
                "You take one log-sum-exp of the whole matrix. How many rows need a normaliser?",
                {f"shifted - {NORMALISER}": "logits - np.logaddexp.reduce(logits.ravel()) / len(y)"},
            ),
            Mistake(
                "normaliser_sign",
                "A logit and its normaliser have the same sign in your sum. What is the log of a ratio?",
                {f"shifted - {NORMALISER}": f"2 * logits - shifted + {NORMALISER}"},
            ),
            Mistake(
                "logarithm_left_out",
                "You add up probabilities. What does the first L in NLL stand for?",
                {OWN: f"np.exp({OWN})"},
            ),
            Mistake(
                "sigmoid_for_each_class",
                "You treat each class as a yes-or-no question of its own. Should a row not sum to 1?",
                {f"shifted - {NORMALISER}": "-np.logaddexp(0, -logits)"},
            ),
            Mistake(
                "softmax_applied_twice",
                "You put probabilities into a formula for logits. Does it hold the softmax already?",
                {"log_probs = ": f"shifted = np.exp(shifted - {NORMALISER})\nlog_probs = "},
            ),
            Mistake(
                "labels_as_numbers",
                "You multiply by the labels themselves. Is class 2 twice class 1?",
                {OWN: "y * log_probs.sum(axis=1)"},
            ),
            Mistake(
                "averaged_over_classes",
                "You average over every entry of an N × K matrix. How many terms has the likelihood?",
                {OWN: f"{OWN} / log_probs.size"},
            ),
        ],
        application_intro="All but the first have the same boundaries, and so the same number of errors.",
        application=f"""
            for stretch in (0, 0.2, 1, 5, 50):
                score = softmax_nll(stretch * {form.example_weights}, design, species{form.example_extra})
                print(f"weights × {{stretch:3}}: {{score:.2f}}")
        """,
    )
