"""The marginal likelihood, and the precisions that maximise it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib import _checks as check
from lecture_lib._checks import EPSILON, Vector
from lecture_lib._numerics import factor
from lecture_lib.gaussian import Gaussian
from lecture_lib.linear._bayes import posterior
from lecture_lib.linear._likelihood import nll


class Precisions(NamedTuple):
    """The noise precision β, and the precision λ of the prior N(0, I/λ)."""

    noise_precision: float
    prior_precision: float


def log_marginal_likelihood(X: ArrayLike, y: ArrayLike, noise_precision: ArrayLike, prior: Gaussian) -> float:
    """Return log p(y | X), with the weights integrated out.

    By Bayes' rule it is likelihood × prior / posterior at any w, which needs no N by N matrix.
    """
    belief = posterior(X, y, noise_precision, prior)
    w = belief.mean
    return float(-nll(w, X, y, noise_precision) + prior.logpdf(w) - belief.logpdf(w))


def maximise_marginal_likelihood(X: ArrayLike, y: ArrayLike) -> Precisions:
    """Return the β and λ under which the data are most probable.

    The best β has a closed form for each ratio λ/β. The search scans that ratio, so a lower local maximum
    does not trap it.

    :raises ValueError: if the marginal likelihood is highest at an infinite β or λ.
    """
    X, y = check.examples(X, y)
    if not (X.any() and y.any()):
        raise ValueError("X or y has no nonzero entry, so the marginal likelihood has no maximum")
    profile = _Profile.of(factor.gram_root(np.column_stack([X, y])), len(y))
    largest = profile.eigenvalues[0]
    smallest = profile.eigenvalues[profile.eigenvalues > 0][-1]
    ratios = np.exp(np.arange(np.log(smallest * 1e-26), np.log(largest * 1e8), 0.25))
    values = np.array([profile.log_evidence(ratio) for ratio in ratios])
    best = int(np.argmax(values))
    if values[best] - values[-1] < 1e-9:
        raise ValueError("the marginal likelihood is highest at an infinite λ: X explains nothing of y")
    if values[best] - values[0] < 1e-9:
        raise ValueError("the marginal likelihood is highest at an infinite β: the model fits y exactly")
    low, high = ratios[best - 1], ratios[best + 1]
    while high - low > 4 * EPSILON * high:
        middle = (low + high) / 2
        low, high = (middle, high) if profile.slope(middle) > 0 else (low, middle)
    return Precisions(profile.best_beta(low), float(low * profile.best_beta(low)))


class _Profile(NamedTuple):
    """The log marginal likelihood as a function of λ/β alone, in the eigenbasis of XᵀX."""

    eigenvalues: Vector
    explained: Vector  # The squared length of y along each left singular vector of X.
    rss: float
    n_examples: int

    @classmethod
    def of(cls, root: Vector, n_examples: int) -> "_Profile":
        """Return the profile, given the triangular factor of [X, y]."""
        left, singular_values, _ = np.linalg.svd(root[:-1, :-1])
        explained, rss = (left.T @ root[:-1, -1]) ** 2, root[-1, -1] ** 2
        exact_fit = rss < (16 * EPSILON) ** 2 * explained.sum()
        rank = min(n_examples, len(explained))
        return cls(singular_values[:rank] ** 2, explained[:rank], 0.0 if exact_fit else rss, n_examples)

    def best_beta(self, ratio: float) -> float:
        return float(self.n_examples / (self.rss + self.explained @ (ratio / (ratio + self.eigenvalues))))

    def log_evidence(self, ratio: float) -> float:
        """Return it up to an added constant."""
        return 0.5 * (
            self.n_examples * np.log(self.best_beta(ratio)) - np.log1p(self.eigenvalues / ratio).sum()
        )

    def slope(self, ratio: float) -> float:
        """Return the derivative by log(λ/β): half of the effective number of weights less λ‖μ‖²."""
        fitted = self.eigenvalues / (ratio + self.eigenvalues)
        shrunk = ratio / (ratio + self.eigenvalues)
        return float(0.5 * (fitted.sum() - self.best_beta(ratio) * (self.explained @ (fitted * shrunk))))
