# %% [markdown]
# ## Are the error bars honest?
# A squared error judges only the middle of a prediction. The density that the model gave to what then
# happened judges its width too: bars that are too narrow and bars that are too wide both lose.
#
# Return the {{ total }}, over the held-out examples in `X` and `y`, of the logarithm of the posterior
# predictive density of $y_n$ at $x_n$, constants included. Take each example by itself. The posterior over
# $w$ has mean `mean` and {{ shape }}. {{ noise }}

# %%
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.declaring import Forms, Mistake, exercise
from lecture_lib import linear, metrics
from lecture_lib.gaussian import Gaussian
from solutions.inputs import Array, Case, Form, Generator, covariance, not_one, regression, vector
from solutions.options import BETA, COV, factor, precision, sigma2, sigmas

APPLICATION = """
others = np.setdiff1d(np.arange(len(mass)), weighed)
for name, spread in (("the posterior", belief_cov), ("the MAP line alone", 1e-9 * belief_cov)):
    given = {{ arguments("design[others]", "mass[others]", "belief_mean", "spread", 6.25) }}
    print(f"{name}: {log_predictive_density(*given):.2f}")
"""


@exercise(
    position=85,
    section="log-predictive-density",
    application=APPLICATION,
    application_intro="The posterior and the MAP line predict the same masses for the birds not yet weighed, "
    "with different error bars. Higher is better.",
    forms=Forms(shape=[COV, precision, factor], noise=[BETA, sigma2, sigmas], total=["mean", "sum"]),
)
def log_predictive_density(X: Array, y: Array, mean: Array, cov: Array, beta: float, form: Form) -> float:
    """Return the {{ total }} of the log densities, a float."""
    variances = np.sum((X @ cov) * X, axis=1) + 1 / beta
    residuals = y - X @ mean
    terms = -0.5 * (np.log(2 * np.pi * variances) + residuals**2 / variances)
    return np.mean(terms) if form.total == "mean" else np.sum(terms)


@log_predictive_density.reference
def by_library(X: Array, y: Array, mean: Array, cov: Array, beta: Any, form: Form) -> float:
    average = metrics.log_predictive_density(y, *linear.predictive(X, Gaussian(mean, cov), beta))
    return average * (len(y) if form.total == "sum" else 1)


@log_predictive_density.cases(points=2)
def small_test_sets(rng: Generator) -> Iterator[Case]:
    for N, D in ((7, 3), (4, 4), (2, 5), (5, 1), (1, 2)):
        yield *regression(rng, N, D), vector(rng, D), covariance(rng, D), not_one(rng)


@log_predictive_density.mistakes
def edits_of_the_solution(form: Form) -> Iterator[Mistake]:
    yield Mistake(
        "weights_taken_as_known",
        "Your variances hold the noise alone, as if the weights were known. What else is uncertain?",
        first="cov = 0 * cov",
    )
    yield Mistake(
        "correlations_ignored",
        "You keep only the variances of the weights. Are their errors independent?",
        first="cov = np.diag(np.diag(cov))",
    )
    yield Mistake(
        "noise_left_out",
        "Your variances hold the uncertainty in wᵀx alone. What else makes a new y vary?",
        {" + 1 / beta": ""},
    )
    yield Mistake(
        "variance_as_deviation",
        "You put the predictive variance where its standard deviation is due. Which is SciPy's `scale`?",
        {"residuals = ": "variances = variances**2\nresiduals = "},
    )
    yield Mistake(
        "normaliser_left_out",
        "In your score, wider error bars always do better. Which term should make them cost?",
        {"np.log(2 * np.pi * variances) + ": ""},
    )
    yield Mistake(
        "two_pi_left_out",
        "You are off by a constant for each example. Does your density integrate to 1?",
        {"2 * np.pi * ": ""},
    )
    yield Mistake(
        "wrong_total",
        f"Each example's term is right, but the exercise asks for their {form.total}.",
        {f"np.{form.total}(terms)": "np.sum(terms)" if form.total == "mean" else "np.mean(terms)"},
    )
    yield Mistake(
        "logarithm_taken_last",
        "You combine the densities, and then take one logarithm. In which order should those steps come?",
        {f"np.{form.total}(terms)": f"np.log(np.{form.total}(np.exp(terms)))"},
    )
