# %% [markdown]
# ## Uncertainty through a linear map
# Linear maps and sums of Gaussians are Gaussian, so to follow one through a calculation you need only its
# mean and its covariance. The covariance is the harder half.
#
# The vector $x$ has D entries, and is Gaussian with {{ spread }}. The matrix `A` is (M, D). {{ mapping }}
# Return the covariance of $y$.

# %%
from collections.abc import Iterator

import numpy as np

from autograder.declaring import Forms, Mistake, Option, exercise
from solutions import slips
from solutions.inputs import Array, Case, Form, Generator, covariance, not_one

# `shown` is code for the argument that describes the covariance `measured`.
SPREADS = [
    Option("covariance", "the covariance `cov`", shown="measured"),
    Option(
        "precision",
        "the precision matrix `precision`",
        shown="np.linalg.inv(measured)",
    ),
    Option(
        "factor",
        r"the covariance $LL^\top$, where $L$ is the lower triangular matrix `chol`",
        shown="np.linalg.cholesky(measured)",
    ),
]
NOISE = r"where $\epsilon$ is independent noise, whose covariance is `noise_var` times the identity."
MAPPINGS = [
    Option("noise_after", rf"Let $y = Ax + \epsilon$, {NOISE}", last="0.5"),
    Option("noise_before", rf"Let $y = A(x + \epsilon)$, {NOISE}", last="0.5"),
    Option(
        "contrast",
        r"Let $y = A(x - c\,x')$, where $x'$ is an independent copy of $x$, and $c$ is the number `c`.",
        last="0.5",
    ),
    Option("average", "Let $y$ be $A$ times the mean of `n` independent copies of $x$.", last="2"),
]

APPLICATION = """
import matplotlib.pyplot as plt

measured = np.cov(bill[is_gentoo == 1], penguins["bill_depth_mm"][is_gentoo == 1].astype(float))
sum_and_gap = np.array([[1.0, 1.0], [1.0, -1.0]])
mapped = np.array(mapped_covariance(sum_and_gap, {{ spread.shown }}, {{ mapping.last }}))
angles = np.linspace(0, 2 * np.pi, 100)
for name, matrix in {"x": measured, "y": mapped}.items():
    plt.plot(*np.linalg.cholesky(matrix) @ [np.cos(angles), np.sin(angles)], label=name)
plt.gca().set(aspect="equal", xlabel="first entry, centred (mm)", ylabel="second entry, centred (mm)")
plt.legend()
plt.show()
"""


@exercise(
    position=90,
    section="linear-maps-and-sums",
    forms=Forms(spread=SPREADS, mapping=MAPPINGS),
    application=APPLICATION,
    application_intro="Here $x$ is the length and depth of a Gentoo's bill, and $A$ takes their sum and "
    "their difference. Each contour is one standard deviation from the mean.",
)
def mapped_covariance(
    A: Array, cov: Array, precision: Array, chol: Array, noise_var: float, c: float, n: int, form: Form
) -> Array:
    """Return the covariance of y, of shape (M, M)."""
    if form.spread == "covariance":
        of_x = cov
    elif form.spread == "precision":
        of_x = np.linalg.inv(precision)
    else:
        of_x = chol @ chol.T
    if form.mapping == "noise_after":
        return A @ of_x @ A.T + noise_var * np.eye(len(A))
    if form.mapping == "noise_before":
        return A @ (of_x + noise_var * np.eye(len(of_x))) @ A.T
    if form.mapping == "contrast":
        return (1 + c**2) * A @ of_x @ A.T
    return A @ of_x @ A.T / n


def case(rng: Generator, M: int, D: int) -> Case:
    """Every parameter. Each form takes those that it has."""
    cov = covariance(rng, D)
    spreads = cov, np.linalg.inv(cov), np.linalg.cholesky(cov)
    return rng.normal(size=(M, D)), *spreads, not_one(rng), not_one(rng), int(rng.integers(3, 8))


@mapped_covariance.cases(points=2)
def square_maps(rng: Generator) -> list[Case]:
    return [case(rng, 3, 3), case(rng, 2, 2)]


@mapped_covariance.cases(points=1)
def maps_that_change_the_dimension(rng: Generator) -> list[Case]:
    """Follow the shapes: which of your matrices are M by M, and which D by D?"""
    return [case(rng, 2, 4), case(rng, 3, 2), case(rng, 1, 3)]


SLIPS = {
    "noise_after": [
        (
            "noise_mapped",
            "Your noise passes through A. Is it added before the map, or after?",
            "np.eye(len(A))",
            "A @ A.T",
        ),
        (
            "noise_everywhere",
            "You add the noise to every entry. Are its entries correlated?",
            "np.eye(len(A))",
            "1",
        ),
    ],
    "noise_before": [
        (
            "noise_not_mapped",
            "Your noise does not pass through A. Is it added before the map, or after?",
            "(of_x + noise_var * np.eye(len(of_x))) @ A.T",
            "of_x @ A.T + noise_var * np.eye(len(A))",
        ),
        (
            "noise_everywhere",
            "You add the noise to every entry. Are its entries correlated?",
            "np.eye(len(of_x))",
            "1",
        ),
    ],
    "contrast": [
        (
            "variances_subtracted",
            "Does taking away something uncertain make you surer?",
            "1 + c**2",
            "1 - c**2",
        ),
        (
            "same_copy",
            "This is right if x′ is x itself. Here it is independent of x.",
            "1 + c**2",
            "(1 - c) ** 2",
        ),
    ],
    "average": [
        (
            "sum_for_mean",
            "This is the covariance of the copies' sum. What does dividing by n do?",
            "/ n",
            "* n",
        ),
        (
            "copies_not_added",
            "You divide one copy by n. How many copies add their variances?",
            "/ n",
            "/ n**2",
        ),
    ],
}
MISREAD = {
    "covariance": (
        "You invert `cov`. Does a covariance need that here?",
        "of_x = cov",
        "of_x = np.linalg.inv(cov)",
    ),
    "precision": (
        "You use `precision` as a covariance. How are they related?",
        "np.linalg.inv(precision)",
        "precision",
    ),
    "factor": ("In which order do the two factors multiply?", "chol @ chol.T", "chol.T @ chol"),
}


@mapped_covariance.mistakes
def edits_of_the_solution(form: Form) -> Iterator[Mistake]:
    for name, hint, old, new in [*SLIPS[form.mapping.name], ("spread_misread", *MISREAD[form.spread.name])]:
        yield Mistake(name, hint, {old: new})
    if form.mapping.name.startswith("noise"):
        yield slips.argument_ignored("noise_var", 0)
        yield slips.argument_squared("noise_var")
    yield Mistake(
        "map_transposed", "Your A is transposed. Which shape must the result have?", first="A = A.T"
    )
    yield Mistake(
        "mapped_once",
        "A covariance is a mean of products of two vectors. How many of them does A multiply?",
        {" @ A.T": ""},
    )
    yield Mistake(
        "correlations_ignored",
        "You keep only the variances of x. Are its entries independent?",
        {"return ": "of_x = np.diag(np.diag(of_x))\nreturn "},
    )
