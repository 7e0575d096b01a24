from typing import Any, NamedTuple

from autograder.declaring import Close, CodeExercise, Group, Mistake
from lecture_lib import gaussian, linear
from solutions import conventions as given
from solutions import slips
from solutions.hw2 import NOISE_PRECISION
from solutions.inputs import Array, Generator, covariance, regression, vector


class Form(NamedTuple):
    noise: given.Spread
    prior: given.Covariance


FORMS = [
    Form(given.BETA, given.as_covariance("S0")),
    Form(given.BETA, given.as_precision("P0")),
    Form(given.SIGMA2, given.as_factor("L0")),
    Form(given.SIGMA, given.as_precision_factor("R0")),
    Form(given.SIGMAS, given.as_covariance("S0")),
]


def declare(form: Form) -> CodeExercise:
    noise, prior = form

    def reference(X: Array, y: Array, width: Any, w0: Array, shape: Array) -> tuple[Array, Array]:
        belief = linear.posterior(X, y, noise.precision(width), gaussian.Gaussian(w0, prior.to_cov(shape)))
        return belief.mean, belief.cov

    def case(rng: Generator, N: int, D: int, centre: float = 1.0) -> tuple[Any, ...]:
        w0, S0 = centre * vector(rng, D), covariance(rng, D)
        return *regression(rng, N, D), noise.draw(rng, N), w0, prior.from_cov(S0)

    return CodeExercise(
        id="posterior_general",
        position=55,
        title="Yesterday's posterior is today's prior",
        section="general-prior",
        statement=f"""
            A posterior is a Gaussian with a mean of its own and correlated weights. If any Gaussian can be
            the prior, you can learn from each day's birds without keeping the old measurements.

            Return the posterior's mean and covariance. The prior is a Gaussian with mean `w0` and
            {prior.words}. {noise.words}
        """,
        parameters=f"X, y, {noise.name}, w0, {prior.name}",
        returns="Return (mean, cov), of shapes (D,) and (D, D).",
        results=["mean", "cov"],
        solution=given.lines(
            noise.line,
            prior.line("S0"),
            """
            prior_precision = np.linalg.inv(S0)
            cov = np.linalg.inv(prior_precision + beta * X.T @ X)
            mean = cov @ (prior_precision @ w0 + beta * X.T @ y)
            return mean, cov
            """,
        ),
        reference=reference,
        compare=(Close(atol=3e-4), Close()),  # the mean may come from an optimiser
        groups=[
            Group("priors centred on zero", 1, lambda rng: [case(rng, 8, 3, 0.0), case(rng, 2, 4, 0.0)]),
            Group(
                "priors with a mean of their own",
                3,
                lambda rng: [case(rng, 10, 3), case(rng, 1, 4), case(rng, 3, 3), case(rng, 4, 1)],
                hint="With no data at all, what should the posterior's mean be?",
            ),
        ],
        mistakes=[
            prior.misread,
            noise.misread,
            Mistake(
                "prior_mean_ignored",
                "Your mean does not depend on `w0`. What should it be when there are no data?",
                {"prior_precision @ w0 + ": ""},
            ),
            Mistake(
                "prior_mean_unweighted",
                "`w0` counts the same in your mean however sure the prior is. What should weight it?",
                {"prior_precision @ w0": "w0"},
            ),
            Mistake(
                "prior_mean_weighted_by_covariance",
                "The vaguer the prior, the harder `w0` pulls on your mean. Should it not be the reverse?",
                {"prior_precision @ w0": "S0 @ w0"},
            ),
            Mistake(
                "prior_mean_added_afterwards",
                "All of `w0` stays in your mean, however many examples there are. Data should wash it out.",
                {"cov @ (prior_precision @ w0 + ": "w0 + cov @ ("},
            ),
            Mistake(
                "noise_missing_from_mean",
                "The noise scales one of the two places where the data enter, but not the other.",
                {"beta * X.T @ y": "X.T @ y"},
            ),
            Mistake(
                "correlations_ignored",
                "You use only the prior's variances. What does it say about pairs of weights?",
                {"np.linalg.inv(S0)": "np.diag(1 / np.diag(S0))"},
            ),
            Mistake(
                "inverted_by_entry",
                "One over each entry of the prior's covariance is not that matrix's inverse.",
                {"np.linalg.inv(S0)": "1 / S0"},
            ),
            Mistake(
                "precision_returned",
                "Your `cov` grows as data arrive. Should it? Which matrix does completing the square give?",
                {"return mean, cov": "return mean, np.linalg.inv(cov)"},
            ),
            slips.argument_ignored(noise.name),
            slips.inverted_by_term({"inv(prior_precision + beta * X.T @ X)": "pinv(beta * X.T @ X) + S0"}),
            Mistake(
                "noise_missing_from_precision",
                "The noise scales the data in your mean, but not in your covariance.",
                {"beta * X.T @ X": "X.T @ X"},
            ),
            Mistake(
                "prior_mean_subtracted",
                "Your mean is pushed away from `w0`. What should it be when there are no data?",
                first="w0 = -w0",
            ),
            Mistake(
                "prior_mean_scaled_by_noise",
                "The noise scales the prior's pull as well as the data's. Check your brackets.",
                {"prior_precision @ w0": "prior_precision @ (w0 * np.mean(beta))"},
            ),
            Mistake(
                "prior_not_inverted",
                "You add the prior's covariance to the data's precision. Which kind of matrix adds?",
                {"inv(prior_precision + ": "inv(S0 + "},
            ),
            Mistake(
                "never_inverted",
                "Both results grow without limit as data arrive. Which matrix is the sum of two precisions?",
                {"np.linalg.inv(prior_precision + ": "(prior_precision + "},
            ),
            Mistake(
                "factors_in_wrong_order",
                "In your mean, the two matrices act on `w0` in the other order. Do they commute?",
                {"cov @ (prior_precision @ w0 + ": "prior_precision @ cov @ w0 + cov @ ("},
            ),
            Mistake(
                "brackets_missing",
                "The covariance multiplies only one term of your mean. Check your brackets.",
                {"(prior_precision @ w0 + beta * X.T @ y)": "prior_precision @ w0 + beta * X.T @ y"},
            ),
            Mistake(
                "sum_inverted_by_entry",
                "One over each entry of the posterior's precision is not that matrix's inverse.",
                {"np.linalg.inv(prior_precision + ": "1 / (prior_precision + "},
            ),
        ],
        application_intro="Start from the six birds, and add one year's birds at a time.",
        application=f"""
            centre, spread = belief_mean, belief_cov
            for year in ("2007", "2008", "2009"):
                birds = np.setdiff1d(np.flatnonzero(penguins["year"] == year), weighed)
                noise = {noise.example(NOISE_PRECISION, "len(birds)")}
                before = {prior.example.format("spread")}
                centre, spread = posterior_general(design[birds], mass[birds], noise, centre, before)
                print(f"after {{year}}: slope {{centre[1]:.3f}} ± {{2 * spread[1][1] ** 0.5:.3f}} kg")
        """,
    )
