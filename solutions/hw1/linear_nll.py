from typing import Any, NamedTuple

import numpy as np

from autograder.declaring import CodeExercise, Group, Mistake
from lecture_lib import linear
from solutions import conventions as given
from solutions import slips
from solutions.inputs import Array, Generator, vector


class Form(NamedTuple):
    noise: given.Spread
    total: str = "sum"


FORMS = [
    Form(given.BETA),
    Form(given.SIGMA2),
    Form(given.SIGMA, "mean"),
    Form(given.SIGMAS),
    Form(given.VARIANCES, "mean"),
]


def declare(form: Form) -> CodeExercise:
    noise, total = form

    def reference(w: Array, X: Array, y: Array, width: Any) -> float:
        return linear.nll(w, X, y, noise.precision(width)) / (len(y) if total == "mean" else 1)

    def case(rng: Generator, N: int, D: int, misfit: float = 1.0) -> tuple[Any, ...]:
        w, X, width = vector(rng, D), rng.normal(size=(N, D)), noise.draw(rng, N)
        return w, X, X @ w + misfit * vector(rng, N) / np.sqrt(noise.precision(width)), width

    return CodeExercise(
        id="linear_nll",
        position=30,
        title="Scoring a line",
        section="linear-likelihood",
        statement=f"""
            To choose between lines you need one number for each: how improbable it makes the data.

            Return the {total} over examples of $-\\log p(y_n \\mid x_n, w)$, constants included, where
            $y_n = w^\\top x_n + \\epsilon_n$. {noise.words} It must stay accurate for many examples.
        """,
        parameters=f"w, X, y, {noise.name}",
        returns=f"Return the negative log likelihood, as a {total} over examples: a float.",
        solution=given.lines(
            noise.line,
            "residuals = y - X @ w",
            "constant = 0.5 * np.log(2 * np.pi) - 0.5 * np.log(beta)",
            f"return np.{total}(0.5 * beta * residuals**2 + constant)",
        ),
        reference=reference,
        groups=[
            Group(
                "small data sets",
                2.5,
                lambda rng: [
                    case(rng, 7, 3),
                    case(rng, 4, 4),
                    case(rng, 2, 5),
                    case(rng, 5, 1),
                    case(rng, 1, 2),
                ],
            ),
            Group(
                "many examples",
                0.5,
                lambda rng: [case(rng, 100, 2, misfit=4)],
                extreme=True,
                hint="A product of many small densities rounds to 0. What is the logarithm of a product?",
            ),
        ],
        mistakes=[
            noise.misread,
            Mistake(
                "constants_left_out",
                "This is the squared-error term alone. What does the density's normaliser add?",
                {" + constant": ""},
            ),
            Mistake(
                "two_pi_left_out",
                "You are off by an amount that depends on neither the line nor the noise. Write out the "
                "Gaussian's whole normaliser.",
                {"0.5 * np.log(2 * np.pi) ": ""},
            ),
            Mistake(
                "noise_missing_from_constant",
                "In your formula, assuming more noise always helps. Which term should make it cost?",
                {" - 0.5 * np.log(beta)": ""},
            ),
            Mistake(
                "log_precision_sign",
                "Less noise makes the density's peak higher. Which way should that move the NLL?",
                {"- 0.5 * np.log(beta)": "+ 0.5 * np.log(beta)"},
            ),
            Mistake(
                "constant_counted_once",
                "Your normaliser counts for one example. How many densities does the likelihood multiply?",
                {"+ constant": "+ constant / len(y)"},
            ),
            Mistake(
                "half_left_out",
                "Your squared errors count double. Look at the Gaussian's exponent again.",
                {"0.5 * beta": "beta"},
            ),
            Mistake(
                "wrong_total",
                f"Each example's term is right, but the exercise asks for their {total}.",
                {f"np.{total}": "np.mean" if total == "sum" else "np.sum"},
            ),
            Mistake(
                "errors_averaged_alone",
                "Your squared errors are divided by N, and your constants are not. Treat them alike.",
                {"residuals**2": "residuals**2 / len(y)"},
            ),
            Mistake(
                "residuals_not_squared",
                "Your term for the errors has their size, and not their square.",
                {"residuals**2": "residuals**2 / np.linalg.norm(residuals)"},
            ),
            Mistake(
                "variance_as_deviation",
                "You put the noise's variance where its standard deviation is due. Which is SciPy's `scale`?",
                {"residuals = ": "beta = beta**2\nresiduals = "},
            ),
            Mistake(
                "noise_missing_from_errors",
                "An error costs you the same however noisy the data are. Look at the exponent again.",
                {"0.5 * beta * ": "0.5 * "},
            ),
            Mistake(
                "errors_divided_by_precision",
                "In your exponent, more noise makes an error cost more. Should it?",
                {"0.5 * beta": "0.5 / beta"},
            ),
            Mistake(
                "normaliser_not_halved",
                "Your normaliser has twice its due size. What does a square root become under a logarithm?",
                {"+ constant": "+ 2 * constant"},
            ),
            Mistake(
                "log_precision_not_halved",
                "The noise counts double in your normaliser. To which power does the density take it?",
                {"0.5 * np.log(beta)": "np.log(beta)"},
            ),
            Mistake(
                "constant_sign",
                "Your normaliser has the sign that it has in the log likelihood. Does the minus cover it?",
                {"+ constant": "- constant"},
            ),
            Mistake(
                "squared_after_summing",
                "Your errors cancel before you square them. In which order should those steps come?",
                {"residuals**2": "residuals * residuals.sum()"},
            ),
            slips.constant_per_feature({"+ constant": "+ constant * len(w) / len(y)"}),
            slips.RESIDUALS_BROADCAST,
            slips.PREDICTION_ADDED,
            Mistake(
                "precision_as_deviation",
                "You put the noise's precision where its standard deviation is due. How are they related?",
                {"residuals = ": "beta = 1 / beta**2\nresiduals = "},
            ),
            Mistake(
                "least_squares_loss",
                "This is the loss of least squares. Where do the noise and the normaliser enter?",
                {"beta * ": "", " + constant": ""},
            ),
        ],
        application_intro="Try some slopes. The one with the lowest NLL makes the data most probable.",
        application=f"""
            noise = {noise.example(6.25, "len(mass)")}
            for slope in (0.0, 0.35, 0.7, 1.05):
                print(f"slope {{slope:.2f}}: {{linear_nll(np.array([4.2, slope]), design, mass, noise):.2f}}")
        """,
    )
