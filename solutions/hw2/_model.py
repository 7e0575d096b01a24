"""The forms, the reference, the cases and the mistakes of the exercises with the prior N(w0, I / lam)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.declaring import Mistake, Option
from lecture_lib import linear
from lecture_lib.gaussian import Gaussian
from solutions import slips
from solutions.inputs import Array, Case, Form, Generator, not_one, regression, vector

ZERO = Option("zero", "zero")
CENTRES = [ZERO, Option("w0", "the vector `w0`")]


def prior_over(X: Array, lam: Any, w0: Any = 0.0) -> Gaussian:
    ones = np.ones(X.shape[1])
    return Gaussian(w0 * ones, np.diag(ones / lam))


def exact_posterior(X: Array, y: Array, beta: Any, lam: Any, w0: Any = 0.0) -> Gaussian:
    return linear.posterior(X, y, beta, prior_over(X, lam, w0))


def curvature(*arguments: Any) -> Array:
    """The mean may come from an optimiser. This says how far from the peak that may stop."""
    return exact_posterior(*arguments).precision


def case(rng: Generator, N: int, D: int, strong_prior: bool = False) -> Case:
    precisions = rng.uniform(1.5, 3, 2) ** [-1, 1] if strong_prior else (not_one(rng), not_one(rng))
    return *regression(rng, N, D), *precisions, vector(rng, D)


# Each group has a prior that rivals the data, so that a slip in it always shows. No case has more than three
# features: beyond that, Nelder-Mead often stops far from the peak.
def more_examples_than_features(rng: Generator) -> list[Case]:
    return [case(rng, 9, 3), case(rng, 14, 2), case(rng, 5, 1), case(rng, 6, 2, strong_prior=True)]


def no_more_examples_than_features(rng: Generator) -> list[Case]:
    """The data alone cannot fix the weights here. Does a step of yours assume that they can?"""
    cases = [
        case(rng, 2, 3, strong_prior=True),
        case(rng, 2, 2),
        case(rng, 1, 2),
        case(rng, 2, 2, strong_prior=True),
    ]
    # Rounding can make a singular XᵀX invertible. With a feature that is always zero, it never does.
    X, *rest = case(rng, 2, 3)
    return [*cases, (X * [1, 0, 1], *rest)]


def shared_mistakes(form: Form) -> Iterator[Mistake]:
    yield Mistake(
        "noise_left_out",
        "Your result does not depend on the noise. Should noisy data count as much as clean data?",
        first="beta = 1",
    )
    yield Mistake(
        "likelihood_averaged",
        "Your prior grows stronger with N. Is the log likelihood a sum or a mean over examples?",
        first="beta = beta / len(y)",
    )
    yield Mistake(
        "noise_missing_from_mean",
        "The noise scales one of the two places where the data enter, but not the other.",
        {"beta * X.T @ y": "X.T @ y"},
    )
    yield Mistake(
        "prior_added_everywhere",
        "The prior's term reaches every entry of a matrix. Which entries does an independent prior touch?",
        {"lam * np.eye(X.shape[1])": "lam"},
    )
    yield from slips.prior_misweighted({"lam * ": "amount * lam * "})
    yield slips.prior_subtracted({"+ lam": "- lam"})
    yield Mistake(
        "first_weight_unpenalised",
        "Your first weight is free, like an intercept. Which weights does this prior cover?",
        {"np.eye(X.shape[1])": "np.diag(np.arange(X.shape[1]) > 0)"},
    )
    yield slips.argument_ignored("lam", shown=form.prior.name)
    yield slips.argument_squared("lam", shown=form.prior.name)
    yield Mistake(
        "noise_missing_from_precision",
        "The noise scales the data in your right-hand side, but not in your matrix.",
        {"beta * X.T @ X": "X.T @ X"},
    )
    yield Mistake(
        "noise_counted_twice",
        "The noise counts twice against the prior. Where does it enter, and to which power?",
        {"+ lam * np.eye": "+ lam / beta * np.eye"},
    )
    if form.centre != ZERO:
        yield Mistake(
            "prior_mean_ignored",
            "With no data, what should the answer be? Yours shrinks towards zero.",
            {" + lam * w0": ""},
        )
