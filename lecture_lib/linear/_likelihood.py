"""Gaussian noise: the likelihood and its maximum."""

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib import _checks as check
from lecture_lib._checks import EPSILON, Vector
from lecture_lib._numerics import least_squares


def nll(w: ArrayLike, X: ArrayLike, y: ArrayLike, noise_precision: ArrayLike) -> float:
    """Return −log p(y | X, w) for Gaussian noise, with one precision for all examples or one for each."""
    X, y = check.examples(X, y)
    residuals = y - X @ check.shaped("w", w, X.shape[1])
    beta = check.positive_per_example("noise_precision", noise_precision, len(X))
    return float(0.5 * np.sum(beta * residuals**2 - np.log(beta) + np.log(2 * np.pi)))


def mle(X: ArrayLike, y: ArrayLike) -> Vector:
    """Return the weights of maximum likelihood, which minimise ‖y − Xw‖².

    They are right to the last digit of float64, even if X is badly conditioned.

    :raises RankDeficientError: if the columns of X are linearly dependent, to within rounding error.
    """
    return least_squares.solve(*check.examples(X, y))


def weighted_mle(X: ArrayLike, y: ArrayLike, noise_precisions: ArrayLike) -> Vector:
    """Return the weights that minimise Σ βₙ(yₙ − wᵀxₙ)², the MLE when each output has its own precision."""
    X, y = check.examples(X, y)
    roots = np.sqrt(check.positive_per_example("noise_precisions", noise_precisions, len(X)))
    return least_squares.solve(X * roots[:, None], y * roots)


def noise_precision_mle(X: ArrayLike, y: ArrayLike) -> float:
    """Return the noise precision of maximum likelihood, N / RSS at the least-squares weights."""
    X, y = check.examples(X, y)
    w = least_squares.solve(X, y)
    residuals = y - X @ w
    if np.linalg.norm(residuals) <= EPSILON * np.linalg.norm(np.abs(X) @ np.abs(w)):
        raise ValueError(
            "the model fits y to within rounding error, so the noise precision has no finite MLE"
        )
    return float(len(y) / (residuals @ residuals))
