"""Logistic regression, p(y = 1 | x, w) = σ(wᵀx), with labels 0 and 1.

Where they are accepted, ``weights`` multiply each example's term of the NLL, and ``offset`` is added to the
scores Xw. Each is one number for all examples, or one for each.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from lecture_lib import _checks as check
from lecture_lib._checks import Array, Labels, Matrix, Vector
from lecture_lib._numerics import classifier, factor
from lecture_lib.gaussian import Gaussian, _over_weights

_MONTE_CARLO_BLOCK = 2**20  # The most scores held at once.


def sigmoid(a: ArrayLike) -> Array:
    """Return 1 / (1 + exp(−a)), entry by entry, with no overflow."""
    a = check.real("a", a)
    if np.isnan(a).any():
        raise ValueError("a contains NaN")
    return expit(a)


def probabilities(w: ArrayLike, X: ArrayLike) -> Vector:
    """Return p(y = 1 | x, w) for each row x: the plug-in prediction."""
    return expit(_scores(w, check.design(X)))


def predict(w: ArrayLike, X: ArrayLike) -> Labels:
    """Return the more probable label for each row. A tie goes to class 1."""
    return (_scores(w, check.design(X)) >= 0).astype(np.intp)


def nll(
    w: ArrayLike,
    X: ArrayLike,
    y: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    offset: ArrayLike | None = None,
) -> float:
    """Return −log p(y | X, w), the cross-entropy Σ [log(1 + exp(wᵀxₙ)) − yₙwᵀxₙ]."""
    X = check.design(X)
    return _cross_entropy(_scores(w, X, offset), _signs(y, X), _weights(weights, X))[0]


def gradient(
    w: ArrayLike,
    X: ArrayLike,
    y: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    offset: ArrayLike | None = None,
) -> Vector:
    """Return the gradient of the NLL, Xᵀ(μ − y), where μₙ = σ(wᵀxₙ)."""
    X = check.design(X)
    return X.T @ _cross_entropy(_scores(w, X, offset), _signs(y, X), _weights(weights, X))[1]


def hessian(
    w: ArrayLike, X: ArrayLike, *, weights: ArrayLike | None = None, offset: ArrayLike | None = None
) -> Matrix:
    """Return the Hessian of the NLL, Σ μₙ(1 − μₙ)xₙxₙᵀ."""
    X = check.design(X)
    return factor.weighted_gram(X, _weights(weights, X) * _variances(_scores(w, X, offset)))


def mle(X: ArrayLike, y: ArrayLike) -> Vector:
    """Return the weights of maximum likelihood.

    :raises SeparableDataError: if a hyperplane has no example on its wrong side, so that no MLE exists.
    :raises RankDeficientError: if the columns of X are linearly dependent.
    """
    X = check.design(X)
    y = check.labels(y, len(X), 2)
    loss = _loss(_signs(y, X), _weights(None, X), np.zeros(len(X)))
    return classifier.maximum_likelihood_fit(X, y, loss)[:, 0]


def map_estimate(
    X: ArrayLike,
    y: ArrayLike,
    prior: Gaussian,
    *,
    weights: ArrayLike | None = None,
    offset: ArrayLike | None = None,
) -> Vector:
    """Return the most probable weights under a Gaussian prior. They exist even for separable data."""
    X = check.design(X)
    prior = _over_weights("prior", prior, X)
    loss = _loss(_signs(y, X), _weights(weights, X), _scores(prior.mean, X, offset))
    return prior.mean + classifier.penalised_fit(X, loss, prior.whitener)[:, 0]


def laplace_approximation(
    w_map: ArrayLike,
    X: ArrayLike,
    prior: Gaussian,
    *,
    weights: ArrayLike | None = None,
    offset: ArrayLike | None = None,
) -> Gaussian:
    """Return the Gaussian at ``w_map`` whose precision is the Hessian of the negative log posterior there."""
    X = check.design(X)
    w_map = check.shaped("w_map", w_map, X.shape[1])
    roots = np.sqrt(_weights(weights, X) * _variances(_scores(w_map, X, offset)))
    root = factor.gram_root(X * roots[:, None], _over_weights("prior", prior, X).whitener)
    return Gaussian.from_factor(w_map, factor.inverse(root))


def monte_carlo_predictive(
    X_new: ArrayLike, posterior: Gaussian, n_samples: int, rng: np.random.Generator
) -> Vector:
    """Return p(y = 1 | x) for each row x, as the mean of σ(wᵀx) over draws of w from the posterior."""
    X_new = check.shaped("X_new", X_new, "M", "D")
    n_samples = check.count("n_samples", n_samples, minimum=1)
    draws = _over_weights("posterior", posterior, X_new).sample(n_samples, rng)
    blocks = np.array_split(X_new, 1 + len(X_new) * n_samples // _MONTE_CARLO_BLOCK)
    return np.concatenate([expit(block @ draws.T).mean(axis=1) for block in blocks])


def probit_predictive(X_new: ArrayLike, posterior: Gaussian) -> Vector:
    """Return p(y = 1 | x) for each row x as σ(m / √(1 + πv/8)), where the score wᵀx is N(m, v)."""
    X_new = check.shaped("X_new", X_new, "M", "D")
    mean = X_new @ _over_weights("posterior", posterior, X_new).mean
    variance = ((X_new @ posterior.cholesky) ** 2).sum(axis=1)
    return expit(mean / np.sqrt(1 + np.pi * variance / 8))


def _scores(w: ArrayLike, X: Matrix, offset: ArrayLike | None = None) -> Vector:
    scores = X @ check.shaped("w", w, X.shape[1])
    return scores if offset is None else scores + check.per_example("offset", offset, len(X))


def _signs(y: ArrayLike, X: Matrix) -> Vector:
    return 2.0 * check.labels(y, len(X), 2) - 1.0


def _weights(weights: ArrayLike | None, X: Matrix) -> Vector:
    weights = check.per_example("weights", 1.0 if weights is None else weights, len(X))
    if (weights < 0).any():
        raise ValueError(f"weights must not be negative, but contains {weights.min():g}")
    return weights


def _cross_entropy(scores: Vector, signs: Vector, weights: Vector) -> tuple[float, Vector]:
    """Return the NLL and its derivative by each score, μ − y. Written in margins, neither cancels."""
    margins = signs * scores
    odds = np.exp(-np.abs(margins))
    value = np.sum(weights * (np.log1p(odds) - np.minimum(margins, 0)))
    wrong_label_probability = np.maximum(odds, margins < 0) / (1 + odds)
    return float(value), -signs * weights * wrong_label_probability


def _variances(scores: Vector) -> Vector:
    """Return μ(1 − μ), with no subtraction to lose it when μ is near 1."""
    odds = np.exp(-np.abs(scores))
    return odds / (1 + odds) ** 2


def _loss(signs: Vector, weights: Vector, offset: Vector) -> classifier.Loss:
    def value_and_slope(scores: Matrix) -> tuple[float, Matrix]:
        value, slope = _cross_entropy(scores[:, 0] + offset, signs, weights)
        return value, slope[:, None]

    def curvature(X: Matrix, scores: Matrix, rows: slice) -> Matrix:
        return factor.weighted_gram(X[rows], weights[rows] * _variances(scores[rows, 0] + offset[rows]))

    return classifier.Loss(value_and_slope, curvature, np.array([[weights.sum() / max(len(weights), 1) / 4]]))
