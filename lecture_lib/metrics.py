"""Scores for a regression's predictions, meant for held-out data."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import erfinv

from lecture_lib import _checks as check
from lecture_lib._checks import Vector


def rss(y: ArrayLike, y_hat: ArrayLike) -> float:
    """Return the residual sum of squares."""
    return float(np.sum(_residuals(y, y_hat) ** 2))


def rmse(y: ArrayLike, y_hat: ArrayLike) -> float:
    """Return the root of the mean squared residual, in the units of y."""
    return float(np.sqrt(np.mean(_residuals(y, y_hat) ** 2)))


def r2(y: ArrayLike, y_hat: ArrayLike) -> float:
    """Return R², 1 − RSS / Σ(yₙ − ȳ)². It is negative for predictions worse than the mean of y."""
    unexplained = rss(y, y_hat)
    y = check.real("y", y)
    if np.ptp(y) == 0:
        raise ValueError("y is constant, so R² is undefined")
    return 1 - unexplained / rss(y, np.full_like(y, y.mean()))


def log_predictive_density(y: ArrayLike, mean: ArrayLike, variance: ArrayLike) -> float:
    """Return the mean over examples of log N(yₙ | meanₙ, varianceₙ), in nats. Higher is better."""
    residuals = _residuals(y, mean, "mean")
    variance = check.positive_per_example("variance", variance, len(residuals))
    return float(-0.5 * np.mean(np.log(2 * np.pi * variance) + residuals**2 / variance))


def coverage(y: ArrayLike, mean: ArrayLike, variance: ArrayLike, level: float = 0.95) -> float:
    """Return the share of outputs inside their central Gaussian interval of probability ``level``."""
    residuals = _residuals(y, mean, "mean")
    variance = check.positive_per_example("variance", variance, len(residuals))
    half_width = np.sqrt(2 * variance) * erfinv(check.probability("level", level))
    return float(np.mean(np.abs(residuals) <= half_width))


def _residuals(y: ArrayLike, predictions: ArrayLike, name: str = "y_hat") -> Vector:
    y = check.shaped("y", y, "N")
    if len(y) == 0:
        raise ValueError("y has no examples to score")
    return y - check.shaped(name, predictions, len(y))
