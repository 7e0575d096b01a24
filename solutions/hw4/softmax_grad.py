from typing import Any

from autograder.declaring import CodeExercise, Group, Mistake
from lecture_lib import softmax
from solutions.conventions import lines, listed
from solutions.hw4._model import Model
from solutions.inputs import Array

FORMS = [
    Model(),
    Model("weights", total="mean"),
    Model("temperature"),
    Model("biases", total="mean"),
    Model(pinned=True),
]

ONE_HOT = "np.eye(W.shape[1])[y]"


def declare(form: Model) -> CodeExercise:
    def reference(W: Array, X: Array, y: Array, *extra: Any) -> Array:
        full, rows = form.plain(W, X, *extra)
        examples = zip(form.shares(X, *extra), rows, y, strict=True)
        gradient: Any = sum(share * softmax.gradient(full, [x], [k]) for share, x, k in examples)
        return gradient[: len(W), int(form.pinned) :]

    sizes = [(8, 2, 3), (4, 4, 4), (5, 1, 2), (7, 4, 3, 14)]
    all_columns = "np.insert(guess, 0, 0, axis=1)" if form.pinned else "guess"
    return CodeExercise(
        id="softmax_grad",
        position=30,
        title="Learning the boundaries",
        section="softmax-gradient",
        statement=f"""
            With this one function, a loop of three lines learns to tell the species apart.

            Return the gradient with respect to `W` of {form.nll}. {form.words} Every entry of `W` is free.
            You may assume that no logit is larger than 20 in size.
        """,
        parameters=listed("W, X, y", form.extra),
        returns="Return the gradient, of the same shape as W.",
        solution=lines(
            form.code,
            "probs = np.exp(shifted) / np.exp(shifted).sum(axis=1, keepdims=True)",
            f"errors = probs - {ONE_HOT}",
            "errors = weights[:, None] * errors" * (form.extra == "weights"),
            f"return X.T @ errors{'[:, 1:]' * form.pinned}{form.averaged}",
        ),
        reference=reference,
        groups=[
            Group("data that hold every class", 3, lambda rng: [form.case(rng, *size) for size in sizes]),
            Group(
                "data in which a class is absent",
                1,
                lambda rng: [form.absent(rng, 3), form.absent(rng, 0), form.case(rng, 1, 2, 3)],
                hint="The labels do not tell you how many classes there are. What does?",
            ),
        ],
        mistakes=[
            Mistake(
                "gradient_of_log_likelihood",
                "Your matrix has the opposite sign. Is it the gradient of the log likelihood, or of the NLL?",
                {"return ": "return -"},
            ),
            Mistake(
                "wrong_total",
                f"Each example's term is right, but the exercise asks for their {form.total}.",
                {form.averaged: ""} if form.averaged else {"return X.T": "return X.T / len(X)"},
            ),
            Mistake(
                "labels_as_numbers",
                "You subtract the labels themselves. Is class 2 twice class 1? How else can you code them?",
                {ONE_HOT: "y[:, None]"},
            ),
            Mistake(
                "labels_left_out",
                "Your gradient does not depend on `y`. Which term of the NLL holds the observed class?",
                {f" - {ONE_HOT}": ""},
            ),
            Mistake(
                "own_class_only",
                "Each example moves only its own class's column. Which other weights are in its normaliser?",
                {f"probs - {ONE_HOT}": f"(probs - 1) * {ONE_HOT}"},
            ),
            Mistake(
                "softmax_left_out",
                "You compare the labels with the logits. What does this model predict?",
                {"errors = probs": "errors = logits"},
            ),
            Mistake(
                "normalised_over_examples",
                "Your probabilities sum to 1 down each column. Which axis runs over the classes?",
                {"axis=1": "axis=0"},
            ),
            Mistake(
                "every_label_for_every_row",
                "You mark every label in every row. Indexing with `[:, y]` picks which entries?",
                {ONE_HOT: f"{ONE_HOT}.max(axis=0)"},
            ),
            Mistake(
                "column_pinned",
                "One column of your gradient is zero. Here every column of `W` is free.",
                {"return X.T": f"errors[:, {int(form.pinned)}] = 0\nreturn X.T"},
            ),
            *form.mistakes,
            Mistake(
                "normalised_over_everything",
                "Your whole matrix of probabilities sums to 1. How many distributions should it hold?",
                {"axis=1, keepdims=True": ""},
            ),
            Mistake(
                "sigmoid_for_each_class",
                "You treat each class as a yes-or-no question of its own. Should a row not sum to 1?",
                {"errors = probs": "errors = 1 / (1 + np.exp(-logits))"},
            ),
            Mistake(
                "slope_kept",
                "Each of your terms has an extra factor, p(1 − p). What does the logarithm do to it?",
                {f"probs - {ONE_HOT}": f"(probs - {ONE_HOT}) * probs * (1 - probs)"},
            ),
            Mistake(
                "predictions_rounded",
                "You use the predicted class. Does the NLL depend on that, or on the probabilities?",
                {"errors = probs": "errors = (shifted == 0)"},
            ),
            Mistake(
                "labels_counted_from_one",
                "You take the class before the observed one. Where does the numbering start?",
                {"[y]": "[y - 1]"},
            ),
            Mistake(
                "labels_added",
                "A right prediction still moves your weights. What should its error be?",
                {"probs - ": "probs + "},
            ),
            Mistake(
                "column_pinned",
                "One column of your gradient is zero. Here every column of `W` is free.",
                {"return X.T": "errors[:, -1] = 0\nreturn X.T"},
            ),
        ],
        application_intro="Gradient descent from zero.",
        application=f"""
            guess = np.zeros((3, {3 - form.pinned}))
            for step in range(1, 101):
                slope = np.asarray(softmax_grad(guess, design, species{form.example_extra}))
                guess = guess - {1.0 if form.averaged else 0.003} * slope
                if step in (1, 10, 100):
                    named = np.argmax(design @ {all_columns}, axis=1)
                    print(f"step {{step:3}}: right on {{np.mean(named == species):.1%}} of the birds")
        """,
    )
