from typing import Any

from autograder.declaring import CodeExercise, Group, Mistake
from lecture_lib import logistic
from solutions.conventions import lines, listed, only_if
from solutions.hw3._model import MODERATE, Model
from solutions.inputs import Array

FORMS = [
    Model(),
    Model("weights", signed=True),
    Model("offsets", total="mean"),
    Model("temperature"),
    Model(signed=True, total="mean"),
]


def declare(form: Model) -> CodeExercise:
    def reference(w: Array, X: Array, y: Array, *extra: Any) -> Array:
        return logistic.gradient(w, y=(y == 1).astype(int), **form.options(X, *extra))

    return CodeExercise(
        id="logistic_grad",
        position=50,
        title="Which way is downhill?",
        section="logistic-gradient",
        statement=f"""
            No formula gives the best weights of a logistic regression, so we search. The gradient says which
            way to go.

            Return the gradient with respect to `w` of {form.nll}. {form.words} {form.label_words}
            {MODERATE}
        """,
        parameters=listed("w, X, y", form.extra),
        returns="Return the gradient, of shape (D,).",
        solution=lines(
            form.prelude,
            f"scores = {form.scores}",
            "mu = np.exp(-np.logaddexp(0, -scores))",
            f"errors = {form.weighted}(mu - y)" if form.weighted else "errors = mu - y",
            f"return X.T @ errors{form.averaged}",
        ),
        reference=reference,
        groups=[
            Group(
                "several examples and features",
                2.5,
                lambda rng: [form.case(rng, *size) for size in ((9, 3), (4, 4), (2, 5), (12, 2, 14))],
            ),
            Group(
                "one example or one feature",
                0.5,
                lambda rng: [form.case(rng, 1, 3), form.case(rng, 6, 1)],
                hint="An axis of length 1 is still an axis. Does a step of yours drop it?",
            ),
        ],
        mistakes=[
            Mistake(
                "gradient_of_log_likelihood",
                "Your vector has the opposite sign. Is it the gradient of the log likelihood, or of the NLL?",
                {"mu - y": "y - mu"},
            ),
            Mistake(
                "wrong_total",
                f"Each example's term is right, but the exercise asks for their {form.total}.",
                {form.averaged: ""} if form.averaged else {"@ errors": "@ errors / len(X)"},
            ),
            Mistake(
                "sigmoid_left_out",
                "You compare the labels with the scores themselves. What does this model predict?",
                {"mu - y": "scores - y"},
            ),
            Mistake(
                "slope_of_sigmoid_kept",
                "Each of your terms has an extra factor, the sigmoid's slope. What does the logarithm's "
                "derivative do to it?",
                {"mu - y": "(mu - y) * mu * (1 - mu)"},
            ),
            Mistake(
                "predictions_rounded",
                "You use the predicted class. Does the NLL depend on that, or on the probability?",
                {"mu - y": "(mu > 0.5) * 1.0 - y"},
            ),
            Mistake(
                "sigmoid_mirrored",
                "Your probabilities fall as the scores rise. Check the sign inside the sigmoid.",
                {"0, -scores": "0, scores"},
            ),
            Mistake(
                "other_label_convention",
                f"This is the formula for labels that are coded differently. {form.label_words}".replace(
                    "$", ""
                ),
                {"mu - y": "mu - (2 * y - 1)" if form.signed else "y * (mu - 1)"},
            ),
            Mistake(
                "inputs_left_out",
                "You return one number for each example. What is the derivative of wᵀx with respect to w?",
                {"X.T @ errors": "errors"},
            ),
            *form.mistakes,
            *only_if(
                form.extra == "temperature",
                Mistake(
                    "chain_rule_forgotten",
                    "Your probabilities are right. What else does the chain rule take from wᵀx / T?",
                    first="w, X = w / temperature, X * temperature",
                ),
            ),
            Mistake(
                "labels_left_out",
                "Your gradient does not depend on `y`. Which term of the NLL holds the labels?",
                {"mu - y": "mu"},
            ),
            Mistake(
                "labels_added",
                "A right prediction still moves your weights. What should its error be?",
                {"mu - y": "mu + y"},
            ),
            Mistake(
                "labels_exchanged",
                "Your gradient leads to a classifier that is always wrong. Which label has probability μ?",
                {"mu - y": "mu - (1 - y)"},
            ),
            Mistake(
                "errors_summed_first",
                "All examples share one error in your sum. Which input goes with which error?",
                {"X.T @ errors": "X.sum(axis=0) * errors.sum()"},
            ),
            Mistake(
                "prior_added",
                "Your gradient holds a prior's term. Is there one in the NLL?",
                {"return ": "return w + "},
            ),
        ],
        application_intro="Gradient descent from zero. The gradient shrinks as the weights settle.",
        application=f"""
            guess = np.zeros(3)
            for step in range(201):
                slope = np.asarray(logistic_grad(guess, design, {form.example_labels}{form.example_extra}))
                if step % 50 == 0:
                    print(f"step {{step:3}}: {{guess.round(2)}}, gradient {{np.linalg.norm(slope):.3f}}")
                guess = guess - {3.0 if form.averaged else 0.01} * slope
        """,
    )
