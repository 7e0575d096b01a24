from collections.abc import Callable
from typing import Any, NamedTuple

from autograder.declaring import CodeExercise, Group, Mistake
from lecture_lib import linear
from solutions import slips
from solutions.conventions import lines
from solutions.inputs import Array, Generator, not_one, vector


class Form(NamedTuple):
    name: str
    words: str
    line: str = ""  # defines the scale, b
    scale: Callable[[Any], Any] = lambda b: b
    total: str = "sum"
    each: bool = False


FORMS = [
    Form("b", "The scale $b$ is `b`."),
    Form("rate", "The number `rate` is $1/b$.", "b = 1 / rate", lambda rate: 1 / rate),
    Form(
        "sigma",
        "Its standard deviation, `sigma`, is $\\sqrt{2}\\,b$.",
        "b = sigma / np.sqrt(2)",
        lambda s: s / 2**0.5,
    ),
    Form(
        "variance",
        "Its variance, `variance`, is $2b^2$.",
        "b = np.sqrt(variance / 2)",
        lambda v: (v / 2) ** 0.5,
        "mean",
    ),
    Form("scales", "Example $n$ has its own $b$, `scales[n]`.", "b = scales", total="mean", each=True),
]


def declare(form: Form) -> CodeExercise:
    def reference(w: Array, X: Array, y: Array, width: Any) -> float:
        return linear.laplace_nll(w, X, y, form.scale(width)) / (len(y) if form.total == "mean" else 1)

    def case(rng: Generator, N: int, D: int, misfit: float = 1.0, lean: float = 0.0) -> tuple[Any, ...]:
        w, X, width = vector(rng, D), rng.normal(size=(N, D)), not_one(rng, N if form.each else None)
        return w, X, X @ w + misfit * form.scale(width) * (vector(rng, N) + lean), width

    noise = "np.full(len(mass), 0.3)" if form.each else "0.3"
    return CodeExercise(
        id="laplace_nll",
        position=60,
        title="Noise that expects outliers",
        section="other-noise",
        statement=f"""
            A Gaussian finds one wild measurement so improbable that the whole line moves to meet it. Noise
            with heavier tails is more forgiving.

            Return the {form.total} over examples of $-\\log p(y_n \\mid x_n, w)$, constants included, when
            the noise has the Laplace density $\\frac{{1}}{{2b}} \\exp(-|\\epsilon| / b)$. {form.words}
            It must stay accurate for many examples.
        """,
        parameters=f"w, X, y, {form.name}",
        returns=f"Return the negative log likelihood, as a {form.total} over examples: a float.",
        solution=lines(
            form.line,
            "residuals = y - X @ w",
            f"return np.{form.total}(np.abs(residuals) / b + np.log(2 * b))",
        ),
        reference=reference,
        groups=[
            Group(
                "small data sets",
                2.5,
                lambda rng: [
                    case(rng, 9, 3),
                    case(rng, 4, 4),
                    case(rng, 2, 5),
                    case(rng, 6, 1, lean=-2),
                    case(rng, 1, 2),
                ],
            ),
            Group(
                "many examples",
                0.5,
                lambda rng: [case(rng, 60, 2, misfit=15)],
                extreme=True,
                hint="A product of many small densities rounds to 0. What is the logarithm of a product?",
            ),
        ],
        mistakes=[
            Mistake(
                "residuals_squared",
                "Your loss grows with the square of an error, as a Gaussian's does. Read the exponent again.",
                {"np.abs(residuals)": "residuals**2"},
            ),
            Mistake(
                "errors_cancel",
                "In your total, an error above the line cancels one below it. Should it?",
                {"np.abs(residuals)": "residuals"},
            ),
            Mistake(
                "size_taken_after_summing",
                "Your errors cancel before you take their size. In which order should those steps come?",
                {"np.abs(residuals)": "np.abs(residuals.mean()) * np.ones(len(y))"},
            ),
            Mistake(
                "euclidean_norm",
                "You use the Euclidean length of the residuals. Which norm does the density lead to?",
                {"np.abs(residuals)": "residuals**2 / np.linalg.norm(residuals)"},
            ),
            Mistake(
                "multiplied_by_scale",
                "In your formula, wider noise makes an error cost more. Should it?",
                {"/ b +": "* b +"},
            ),
            Mistake(
                "constant_left_out",
                "This is the errors' term alone. What does the density's normaliser add?",
                {" + np.log(2 * b)": ""},
            ),
            Mistake(
                "two_left_out",
                "Your density integrates to 2: it has a tail on each side. Check its normaliser.",
                {"np.log(2 * b)": "np.log(b)"},
            ),
            Mistake(
                "constant_counted_once",
                "Your normaliser counts for one example. How many densities does the likelihood multiply?",
                {"np.log(2 * b)": "np.log(2 * b) / len(y)"},
            ),
            Mistake(
                "constant_sign",
                "Wider noise makes the density's peak lower. Which way should that move the NLL?",
                {"+ np.log(2 * b)": "- np.log(2 * b)"},
            ),
            Mistake(
                "wrong_total",
                f"Each example's term is right, but the exercise asks for their {form.total}.",
                {f"np.{form.total}": "np.mean" if form.total == "sum" else "np.sum"},
            ),
            Mistake(
                "normaliser_misbracketed",
                "Your density gets higher as b grows. How does Python read `1 / 2 * b`?",
                {"np.log(2 * b)": "np.log(2 / b)"},
            ),
            Mistake(
                "scale_missing_from_errors",
                "An error costs you the same however wide the noise is. Read the exponent again.",
                {" / b +": " +"},
            ),
            Mistake(
                "errors_halved",
                "Your errors count half. Does this exponent have a 2, as the Gaussian's has?",
                {"/ b +": "/ (2 * b) +"},
            ),
            Mistake(
                "constant_halved",
                "Your normaliser counts half. Does this one have a root, as the Gaussian's has?",
                {"np.log(2 * b)": "np.log(2 * b) / 2"},
            ),
            Mistake(
                "errors_averaged_alone",
                "Your errors are divided by N, and your constants are not. Treat them alike.",
                {"/ b +": "/ b / len(y) +"},
            ),
            Mistake(
                "errors_sign",
                "In your total, a larger error is better. Does the minus cover both terms?",
                {"np.abs(": "-np.abs("},
            ),
            slips.constant_per_feature({"np.log(2 * b)": "np.log(2 * b) * len(w) / len(y)"}),
            slips.RESIDUALS_BROADCAST,
            slips.PREDICTION_ADDED,
            Mistake(
                "scale_inverted",
                "You use b where 1/b is due, and the reverse. Which of them is a rate?",
                {"residuals = ": "b = 1 / b\nresiduals = "},
            ),
        ],
        application_intro="With one mass mistyped, Laplace noise still prefers the clean data's slope, 0.7.",
        application=f"""
            mistyped, noise = mass.copy(), {noise}
            mistyped[np.argmin(flipper)] *= 100
            for slope in (-1.0, 0.0, 0.7, 1.4):
                score = laplace_nll(np.array([4.2, slope]), design, mistyped, noise)
                print(f"slope {{slope:4}}: {{score:.2f}}")
        """,
    )
