# %% [markdown]
# ## How probable were the data?
# So far the prior was given. A weaker one always fits the training data better, so the fit cannot choose
# between priors. The probability that each gave to the data, before any fitting, can.
#
# Return the log marginal likelihood $\log p(y \mid X)$ of linear regression, with the weights integrated out
# and the constants included. {{ noise }} {{ prior }} The prior's mean is {{ centre }}.

# %%
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.declaring import Forms, Mistake, exercise
from lecture_lib import linear
from solutions import slips
from solutions.hw2._model import CENTRES, ZERO, case, prior_over
from solutions.inputs import Array, Case, Form, Generator
from solutions.options import BETA, LAM, log_sigma, sigma2, tau, tau2

APPLICATION = """
for name, columns in (("one mass for all", 1), ("a line", 2)):
    for birds in (weighed, np.arange(0, len(mass), 10)):
        features = design[birds, :columns]
        score = log_evidence({{ arguments("features", "mass[birds]", 6.25, 0.04, "np.zeros(columns)") }})
        print(f"{name}, {len(birds)} birds: {score:.1f}")
"""


@exercise(
    position=95,
    section="choosing-the-precisions",
    application=APPLICATION,
    application_intro="The marginal likelihood, or *evidence*, compares features too. Higher is better. Do "
    "six birds call for a slope? Do 34?",
    forms=Forms(noise=[BETA, sigma2, log_sigma], prior=[LAM, tau2, tau], centre=CENTRES),
)
def log_evidence(X: Array, y: Array, beta: float, lam: float, w0: Array, form: Form) -> float:
    """Return the log marginal likelihood, a float."""
    # Under the prior, y is a linear map of a Gaussian plus independent Gaussian noise.
    cov = X @ X.T / lam + np.eye(len(y)) / beta
    if form.centre != ZERO:
        y = y - X @ w0
    distance = y @ np.linalg.solve(cov, y)
    return -0.5 * (len(y) * np.log(2 * np.pi) + np.linalg.slogdet(cov)[1] + distance)


@log_evidence.reference
def by_library(X: Array, y: Array, beta: float, *prior: Any) -> float:
    return linear.log_marginal_likelihood(X, y, beta, prior_over(X, *prior))


@log_evidence.cases(points=3)
def small_data_sets(rng: Generator) -> list[Case]:
    return [case(rng, N, D) for N, D in ((8, 3), (3, 3), (2, 4), (5, 1), (1, 2))]


LOG_DET = "np.linalg.slogdet(cov)[1]"


@log_evidence.mistakes
def edits_of_the_solution(form: Form) -> Iterator[Mistake]:
    yield Mistake(
        "volume_left_out",
        "You score only the best weights. What does a wide prior pay for the lines that the data rule out?",
        {LOG_DET: "-len(y) * np.log(beta)"},
    )
    yield Mistake(
        "prior_normaliser_left_out",
        "You are off by an amount that depends only on D and the prior. Does your prior integrate to 1?",
        {LOG_DET: f"{LOG_DET} + X.shape[1] * np.log(lam)"},
    )
    yield Mistake(
        "determinant_left_out",
        "In your formula, a wider prior always helps. Which term should make it cost?",
        {LOG_DET: "0"},
    )
    yield Mistake(
        "determinant_halved",
        "Your log determinant is half of what it should be. What is det L, if the covariance is LLᵀ?",
        {LOG_DET: f"{LOG_DET} / 2"},
    )
    precision = "np.linalg.slogdet(lam * np.eye(X.shape[1]) + beta * X.T @ X)[1]"
    yield Mistake(
        "posterior_volume_inverted",
        "In your formula, a sharper posterior earns more. Is the determinant of its covariance due, or its "
        "precision's?",
        {LOG_DET: f"{LOG_DET} - 2 * {precision}"},
    )
    yield Mistake(
        "two_pi_left_out",
        "You are off by an amount that depends only on N. Does your density integrate to 1?",
        {"len(y) * np.log(2 * np.pi) + ": ""},
    )
    yield slips.constant_per_feature({"len(y) * np.log": "X.shape[1] * np.log"})
    yield Mistake(
        "examples_independent",
        "You score each output by itself. All of them depend on one w: are they independent without it?",
        {"distance = ": "cov = np.diag(np.diag(cov))\ndistance = "},
    )
    yield slips.argument_ignored("lam", shown=form.prior.name)
    if form.centre != ZERO:
        yield Mistake(
            "prior_mean_ignored",
            "Your result does not depend on `w0`. Which y does it expect?",
            first="w0 = 0 * w0",
        )
