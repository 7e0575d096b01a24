# %% [markdown]
# ## Errors that travel together
# So far each bird's error was its own, and the likelihood was a product. When errors are shared it is no
# product, but all N outputs are still one Gaussian vector with mean $Xw$. Only its covariance changes.
#
# Return $-\log p(y \mid X, w)$, constants included, where $y_n = w^\top x_n + s_n + \epsilon_n$. Each $s_n$
# is Gaussian, with mean 0 and standard deviation `tau`. {{ link }} Each $\epsilon_n$ is noise, independent of
# everything else. {{ noise }} {{ layout }}

# %%
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.declaring import Forms, Mistake, Option, exercise
from lecture_lib.gaussian import Gaussian
from solutions import slips
from solutions.inputs import Array, Case, Form, Generator, labels, not_one, vector
from solutions.options import BETA, ROWS, columns, sigma2, sigmas

APPLICATION = """
line = np.array([4.2, 0.7])
{{ SPECIES * (link == "grouped") }}for shared_sd in (0.01, 0.1, 0.3, 1.0):
    given = {{ arguments("line", "design", "mass", 10.0, "shared_sd", "species", 0.9) }}
    print(f"tau = {shared_sd:4} kg: {joint_nll(*given):.1f}")
"""
SPECIES = 'species = np.unique(penguins["species"], return_inverse=True)[1]\n'
LINKS = [
    Option(
        "grouped",
        "Examples with the same integer in `groups` have one and the same $s_n$, and different groups are "
        "independent.",
        hint="Birds of one species share an error here.",
    ),
    Option(
        "common",
        "All examples have one and the same $s_n$, as when the scales are badly zeroed.",
        hint="An error that all birds share looks just like another intercept, and this line has a good one.",
    ),
    Option(
        "drifting",
        r"The correlation of $s_n$ with $s_m$ is $\rho^{|n - m|}$, where $\rho$ is `rho`, as when the scales "
        "drift.",
        hint="The birds are listed by species and by year, so neighbours are alike.",
    ),
]


@exercise(
    position=75,
    section="linear-likelihood",
    application=APPLICATION,
    application_intro="{{ link.hint }} Which size of shared error do the data prefer?",
    forms=Forms(layout=[ROWS, columns], link=LINKS, noise=[BETA, sigma2, sigmas]),
)
def joint_nll(
    w: Array, X: Array, y: Array, beta: float, tau: float, groups: Array, rho: float, form: Form
) -> float:
    """Return the negative log likelihood of all the outputs together, a float."""
    N = len(y)
    if form.link == "grouped":
        correlations = np.equal.outer(groups, groups)
    elif form.link == "common":
        correlations = np.ones((N, N))
    else:
        correlations = rho ** np.abs(np.subtract.outer(np.arange(N), np.arange(N)))
    cov = tau**2 * correlations + np.eye(N) / beta
    residuals = y - X @ w
    distance = residuals @ np.linalg.solve(cov, residuals)
    return 0.5 * (N * np.log(2 * np.pi) + np.linalg.slogdet(cov)[1] + distance)


@joint_nll.reference
def by_library(w: Array, X: Array, y: Array, beta: Any, tau: float, groups: Any = 0, rho: float = 1) -> float:
    """A common error is one group, whose members are fully correlated."""
    places = list(enumerate(groups * np.ones(len(y))))
    shared = np.array([[(a == b) * rho ** abs(n - m) for m, b in places] for n, a in places])
    return -float(Gaussian(X @ w, tau**2 * shared + np.diag(np.ones(len(y)) / beta)).logpdf(y))


def case(rng: Generator, N: int, D: int) -> Case:
    w, X = vector(rng, D), rng.normal(size=(N, D))
    y = X @ w + vector(rng, N)
    return w, X, y, not_one(rng), not_one(rng), 3 * labels(rng, N, 3) + 1, rng.uniform(0.4, 0.8)


@joint_nll.cases(points=3)
def small_data_sets(rng: Generator) -> list[Case]:
    return [case(rng, N, D) for N, D in ((7, 3), (5, 5), (6, 1), (1, 2))]


joint_nll.mistakes(
    [
        Mistake(
            "examples_independent",
            "Each of your outputs has the right variance, but no two are correlated. What do they share?",
            {"* correlations": "* np.eye(N)"},
        ),
        slips.argument_ignored("tau", 0),
        Mistake(
            "deviation_as_variance",
            "It behaves as if `tau` were a variance. What goes into a covariance matrix?",
            {"tau**2": "tau"},
        ),
        Mistake(
            "covariance_not_inverted",
            "In your exponent, more noise makes a residual cost more. Should it?",
            {"np.linalg.solve(cov, residuals)": "cov @ residuals"},
        ),
        Mistake(
            "determinant_left_out",
            "In your formula, assuming more noise always helps. Which term should make it cost?",
            {"np.linalg.slogdet(cov)[1]": "0"},
        ),
        Mistake(
            "determinant_from_diagonal",
            "Your determinant comes from the variances alone. For which matrices is that right?",
            {"np.linalg.slogdet(cov)[1]": "np.log(np.diag(cov)).sum()"},
        ),
        Mistake(
            "constant_per_feature",
            "Your constant is that of a Gaussian in D dimensions. How many entries has `y`?",
            {"N * np.log": "len(w) * np.log"},
        ),
        Mistake(
            "two_pi_left_out",
            "You are off by an amount that depends only on N. Does your density integrate to 1?",
            {"N * np.log(2 * np.pi) + ": ""},
        ),
    ]
)


@joint_nll.mistakes
def of_the_link(form: Form) -> Iterator[Mistake]:
    if form.link != "common":
        yield Mistake(
            "one_error_for_all",
            "All of your examples share one and the same error. Which of them do here, and how fully?",
            {"* correlations": "* np.ones((N, N))"},
        )
