"""Classifiers that model p(x | y = k) as a Gaussian, and turn it round by Bayes' rule."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from lecture_lib import _checks as check
from lecture_lib._checks import Matrix, Vector
from lecture_lib.errors import NotPositiveDefiniteError
from lecture_lib.gaussian import Gaussian


class ClassConditionals(NamedTuple):
    """Each class's prior probability (K,), mean (K, D) and covariance (K, D, D)."""

    priors: Vector
    means: Matrix
    covs: Matrix


def fit(X: ArrayLike, y: ArrayLike, *, shared_covariance: bool = False) -> ClassConditionals:
    """Return the parameters of maximum likelihood, ready for ``class_posterior(X_new, *parameters)``.

    With ``shared_covariance`` all classes have one covariance, and the boundaries are hyperplanes.

    :raises NotPositiveDefiniteError: if a class's examples do not spread in every direction.
    """
    X = check.design(X)
    y = check.labels(y, len(X), None)
    sizes = check.class_sizes(y)
    members = [X[y == k] for k in range(len(sizes))]
    # Measuring from the first member gives a constant feature a variance of exactly 0.
    means = np.array([rows[0] + (rows - rows[0]).mean(axis=0) for rows in members])
    centred = [rows - mean for rows, mean in zip(members, means, strict=True)]
    covs = np.array([rows.T @ rows / len(rows) for rows in centred])
    priors = sizes / len(X)
    if shared_covariance:
        covs[:] = np.tensordot(priors, covs, axes=1)
    _gaussians(means, covs)
    return ClassConditionals(priors, means, covs)


def class_posterior(X: ArrayLike, priors: ArrayLike, means: ArrayLike, covs: ArrayLike) -> Matrix:
    """Return p(y = k | x), (N, K), which is proportional to priors[k] × N(x | means[k], covs[k])."""
    X = check.design(X)
    priors = check.shaped("priors", priors, "K")
    if (priors < 0).any() or abs(priors.sum() - 1) > 1e-6:
        raise ValueError(f"priors must be probabilities that sum to 1, but are {priors.tolist()}")
    means = check.shaped("means", means, len(priors), X.shape[1])
    covs = check.shaped("covs", covs, len(priors), X.shape[1], X.shape[1])
    log_densities = np.column_stack([gaussian.logpdf(X) for gaussian in _gaussians(means, covs)])
    with np.errstate(divide="ignore"):
        return softmax(log_densities + np.log(priors), axis=1)


def _gaussians(means: Matrix, covs: Matrix) -> list[Gaussian]:
    gaussians = []
    for k, (mean, cov) in enumerate(zip(means, covs, strict=True)):
        try:
            gaussians.append(Gaussian(mean, cov))
        except NotPositiveDefiniteError as error:
            raise NotPositiveDefiniteError(f"class {k}: {error}") from None
    return gaussians
