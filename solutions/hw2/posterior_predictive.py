from typing import Any, NamedTuple

from autograder.declaring import CodeExercise, Group, Mistake
from lecture_lib import gaussian, linear
from solutions import conventions as given
from solutions.hw2 import NOISE_PRECISION
from solutions.inputs import Array, Generator, covariance, vector


class Form(NamedTuple):
    shape: given.Covariance
    noise: given.Spread
    extra: str = ""


FORMS = [
    Form(given.as_covariance("cov"), given.BETA),
    Form(given.as_precision("precision"), given.SIGMA, "offset"),
    Form(given.as_factor("chol"), given.SIGMA2, "repeats"),
    Form(given.as_covariance("cov"), given.SIGMAS, "gain"),
    Form(given.as_precision_factor("R"), given.BETA, "gain"),
]

OUTPUT = {
    "": "a new output $y = w^\\top x + \\epsilon$",
    "offset": "a new output $y = w^\\top x + c + \\epsilon$, where $c$ is the known number `offset`,",
    "repeats": "the sum of `repeats` new outputs $y = w^\\top x + \\epsilon$, each with noise of its own,",
    "gain": "a new output $y = g\\, w^\\top x + \\epsilon$, where $g$ is the known number `gain`,",
}
RETURNED = {
    "": "means, spread + 1 / beta",
    "offset": "means + offset, spread + 1 / beta",
    "repeats": "repeats * means, repeats**2 * spread + repeats / beta",
    "gain": "gain * means, gain**2 * spread + 1 / beta",
}
SPREAD = "np.sum((X_new @ cov) * X_new, axis=1)"


def declare(form: Form) -> CodeExercise:
    shape, noise, extra = form
    variances = RETURNED[extra].partition(", ")[2]
    neutral = extra and (", 0.0" if extra == "offset" else ", 1")

    def reference(X_new: Array, mean: Array, matrix: Array, width: Any, value: float = 1) -> Any:
        scale, shift = (1, value) if extra == "offset" else (value, 0)
        precision = noise.precision(width) / (value if extra == "repeats" else 1)
        found = linear.predictive(scale * X_new, gaussian.Gaussian(mean, shape.to_cov(matrix)), precision)
        return found.mean + shift, found.variance

    def case(rng: Generator, M: int, D: int) -> tuple[Any, ...]:
        value = int(rng.integers(3, 9)) if extra == "repeats" else rng.uniform(1.5, 3)
        belief = vector(rng, D), shape.from_cov(covariance(rng, D))
        return rng.normal(size=(M, D)), *belief, noise.draw(rng, M), *([value] if extra else [])

    return CodeExercise(
        id="posterior_predictive",
        position=80,
        title="Predictions with error bars",
        section="posterior-predictive",
        statement=f"""
            Nobody in the field asks for a slope. They ask what this bird weighs, give or take how much.

            Return the mean and the variance of {OUTPUT[extra]} at each row $x$ of `X_new`. The posterior over
            $w$ has mean `mean` and {shape.words}. {noise.words}
        """,
        parameters=given.listed("X_new, mean", shape.name, noise.name, extra),
        returns="Return (means, variances), each of shape (M,), for X_new of shape (M, D).",
        results=["means", "variances"],
        solution=given.lines(
            noise.line,
            shape.line(),
            "means = X_new @ mean",
            f"spread = {SPREAD}",
            f"return {RETURNED[extra]}",
        ),
        reference=reference,
        groups=[
            Group("several inputs", 3, lambda rng: [case(rng, 6, 3), case(rng, 4, 4), case(rng, 2, 5)]),
            Group(
                "one input or one feature",
                1,
                lambda rng: [case(rng, 1, 3), case(rng, 5, 1)],
                hint="An axis of length 1 is still an axis. Does a step of yours drop it?",
            ),
        ],
        mistakes=[
            Mistake(
                "noise_left_out",
                "Your variances are too small: they hold the uncertainty in wᵀx alone. What else makes a "
                "new y vary?",
                {"/ beta": "* 0"},
            ),
            Mistake(
                "weights_taken_as_known",
                "Your variances hold the noise alone. Should an input far from the data be as certain?",
                {SPREAD: "np.zeros(len(X_new))"},
            ),
            noise.misread,
            shape.misread,
            Mistake(
                "standard_deviations",
                "These are standard deviations. Which measure of width is asked for?",
                {variances: f"np.sqrt({variances})"},
            ),
            Mistake(
                "whole_matrix",
                "You return a number for every pair of inputs. Which of them are the variances?",
                {SPREAD: "X_new @ cov @ X_new.T"},
            ),
            Mistake(
                "correlations_ignored",
                "You use only each weight's own variance. Errors in correlated weights can add or cancel.",
                {"X_new @ cov": "X_new * np.diag(cov)"},
            ),
            Mistake(
                "pairs_summed",
                "Each of your variances depends on the other rows of `X_new`. Should it?",
                {SPREAD: "np.sum(X_new @ cov @ X_new.T, axis=1)"},
            ),
            *given.only_if(
                extra in ("repeats", "gain"),
                Mistake(
                    "scale_not_squared",
                    "When a random number is multiplied by a constant, what happens to its variance?",
                    {f"{extra}**2": extra},
                ),
            ),
            *given.only_if(
                noise.kind != "standard deviation",
                Mistake(
                    "deviation_added",
                    "You add the noise's standard deviation to a variance. Which measure of width adds?",
                    {"/ beta": "/ np.sqrt(beta)"},
                ),
            ),
            Mistake(
                "noise_variance_squared",
                "You square the noise's variance, as if it were a standard deviation.",
                {"/ beta": "/ beta**2"},
            ),
            Mistake(
                "noise_multiplied",
                "The noise scales your uncertainty in wᵀx. How do independent variances combine?",
                {variances: "spread / beta"},
            ),
            Mistake(
                "covariance_left_out",
                "Your variances depend on the length of x, but not on the posterior's width.",
                {"X_new @ cov": "X_new"},
            ),
            Mistake(
                "input_used_once",
                "Your uncertainty is linear in x, and can be negative. How does a variance scale?",
                {") * X_new": ")"},
            ),
            Mistake(
                "variances_summed",
                "You return one variance for all inputs together. Which axis should the sum remove?",
                {", axis=1": ""},
            ),
            *given.only_if(
                shape.name != "chol",
                Mistake(
                    "factor_on_wrong_side",
                    "You multiply by the transpose of the factor that is due. If Σ = LLᵀ, what is xᵀΣx?",
                    {SPREAD: "np.sum((X_new @ np.linalg.cholesky(cov).T) ** 2, axis=1)"},
                ),
            ),
            Mistake(
                "deviations_added",
                "You add standard deviations, and square their sum. Which measure of width adds?",
                {variances: "(spread**0.5 + beta**-0.5) ** 2"},
            ),
        ],
        application_intro="If the model is right, about 95% of the birds lie within two standard deviations.",
        application=f"""
            spread = {shape.example.format("belief_cov")}
            noise = {noise.example(NOISE_PRECISION, "len(mass)")}
            guess, doubt = map(np.array, posterior_predictive(design, belief_mean, spread, noise{neutral}))
            for bird in (np.argmin(flipper), weighed[0], np.argmax(flipper)):
                print(f"{{guess[bird]:.2f}} ± {{2 * doubt[bird] ** 0.5:.2f}} kg; really {{mass[bird]:.2f}}")
            print(f"{{np.mean((mass - guess) ** 2 < 4 * doubt):.0%}} of the birds are inside their bars.")
        """,
    )
