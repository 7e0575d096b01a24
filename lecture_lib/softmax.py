"""Softmax regression, p(y = k | x, W) ∝ exp(wₖᵀx), with classes 0 to K − 1.

``W`` is (D, K), one class a column. Where it must be a vector, its columns are stacked: ``W.T.ravel()``.
A prior is a Gaussian of dimension D, which each column follows independently.
"""

from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import helmert

from lecture_lib import _checks as check
from lecture_lib._checks import Labels, Matrix
from lecture_lib._numerics import classifier, factor
from lecture_lib.gaussian import Gaussian, _over_weights, complete_the_square


def probabilities(W: ArrayLike, X: ArrayLike) -> Matrix:
    """Return p(y = k | x, W), (N, K), with no overflow."""
    return _softmax(_scores(W, check.design(X)))


def predict(W: ArrayLike, X: ArrayLike) -> Labels:
    """Return each row's most probable class. As in logistic regression, a tie goes to the higher class."""
    scores = _scores(W, check.design(X))
    return scores.shape[1] - 1 - scores[:, ::-1].argmax(axis=1)


def nll(W: ArrayLike, X: ArrayLike, y: ArrayLike) -> float:
    """Return −log p(y | X, W)."""
    scores = _scores(W, check.design(X))
    return _cross_entropy(scores, _one_hot(y, *scores.shape))[0]


def gradient(W: ArrayLike, X: ArrayLike, y: ArrayLike) -> Matrix:
    """Return the gradient of the NLL, Xᵀ(P − Y), (D, K), for probabilities P and one-hot labels Y."""
    X = check.design(X)
    scores = _scores(W, X)
    return X.T @ _cross_entropy(scores, _one_hot(y, *scores.shape))[1]


def hessian(W: ArrayLike, X: ArrayLike) -> Matrix:
    """Return the Hessian of the NLL, (KD, KD), whose block (j, k) is Σ pₙⱼ(δⱼₖ − pₙₖ)xₙxₙᵀ.

    It is singular, because adding one vector to every column of W changes no probability.
    """
    X = check.design(X)
    scores = _scores(W, X)
    return _hessian(X, scores, np.eye(scores.shape[1]))


def mle(X: ArrayLike, y: ArrayLike) -> Matrix:
    """Return the weights of maximum likelihood, (D, K), with the first column pinned at 0.

    Every class from 0 to the largest label must have an example.

    :raises SeparableDataError: if classes can be split with no example on the wrong side, so no MLE exists.
    :raises RankDeficientError: if the columns of X are linearly dependent.
    """
    X = check.design(X)
    y = check.labels(y, len(X), None)
    free = np.eye(len(check.class_sizes(y)))[1:]
    return classifier.maximum_likelihood_fit(X, y, _loss(y, free, offset=0.0)) @ free


def map_estimate(
    X: ArrayLike, y: ArrayLike, prior: Gaussian, *, n_classes: int | None = None, pinned: bool = False
) -> Matrix:
    """Return the most probable weights, (D, K).

    :param n_classes: K, if it is more than the largest label plus one.
    :param pinned: Hold the first column at 0. Unlike the MLE's, the predictions then change.
    """
    X = check.design(X)
    prior = _over_weights("prior", prior, X)
    if n_classes is None:
        n_classes = int(check.labels(y, len(X), None).max(initial=1)) + 1
    y = check.labels(y, len(X), check.count("n_classes", n_classes, minimum=2))
    # The data say nothing about the mean of the columns, so unpinned it stays at the prior's mean.
    free = np.eye(n_classes)[1:] if pinned else helmert(n_classes)
    centre = np.outer(prior.mean, np.arange(n_classes) >= pinned)
    loss = _loss(y, free, offset=(centre.T @ X.T).T if centre.any() else 0.0)
    return centre + classifier.penalised_fit(X, loss, prior.whitener) @ free


def laplace_approximation(
    W_map: ArrayLike, X: ArrayLike, prior: Gaussian, *, pinned: bool = False
) -> Gaussian:
    """Return the Gaussian at ``W_map`` whose precision is the Hessian of the negative log posterior there.

    It is over the stacked columns, so a draw ``v`` is the matrix ``v.reshape(-1, D).T``. With ``pinned``,
    the first column is left out.
    """
    X = check.design(X)
    W_map = check.shaped("W_map", W_map, X.shape[1], "K")
    free = np.eye(W_map.shape[1])[int(pinned) :]
    prior_precision = np.kron(np.eye(len(free)), _over_weights("prior", prior, X).precision)
    precision = _hessian(X, _scores(W_map, X), free) + prior_precision
    centred = complete_the_square(precision, np.zeros(len(precision)))
    return Gaussian.from_factor((free @ W_map.T).ravel(), centred.cholesky)


def _scores(W: ArrayLike, X: Matrix) -> Matrix:
    W = check.shaped("W", W, X.shape[1], "K")
    check.count("the number of columns of W", W.shape[1], minimum=1)
    return X @ W


def _one_hot(y: ArrayLike, n_examples: int, n_classes: int) -> Matrix:
    return (np.arange(n_classes)[:, None] == check.labels(y, n_examples, n_classes)).T.astype(np.float64)


def _softmax(scores: Matrix) -> Matrix:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def _cross_entropy(scores: Matrix, Y: Matrix) -> tuple[float, Matrix]:
    """Return the NLL and its derivative by each score, P − Y.

    Both are built from the odds of the wrong classes, so they keep their digits when those are tiny.
    """
    shifted = scores - scores.max(axis=1, keepdims=True)
    own_score = np.einsum("nk,nk->n", shifted, Y)
    odds = np.exp(shifted, out=shifted)
    odds -= odds * Y
    wrong = odds.sum(axis=1)
    total_less_one = wrong + np.expm1(own_score)
    odds -= Y * wrong[:, None]
    odds /= 1 + total_less_one[:, None]
    return float(np.sum(np.log1p(total_less_one) - own_score)), odds


def _hessian(X: Matrix, scores: Matrix, free: Matrix) -> Matrix:
    """Return the Hessian by V, where W = V · free.

    It uses diag(p) − ppᵀ = Σ pⱼpₖ(eⱼ − eₖ)(eⱼ − eₖ)ᵀ over pairs j < k, which has no 1 − p to cancel.
    """
    P = _softmax(scores)
    n_classes, width = P.shape[1], X.shape[1]
    blocks = np.zeros((n_classes, n_classes, width, width))
    for j, k in combinations(range(n_classes), 2):
        gram = factor.weighted_gram(X, P[:, j] * P[:, k])
        blocks[[j, k], [j, k]] += gram
        blocks[[j, k], [k, j]] -= gram
    stacked = np.einsum("aj,jkde,bk->adbe", free, blocks, free, optimize=True)
    return stacked.reshape(len(free) * width, -1)


def _loss(y: Labels, free: Matrix, offset: Matrix | float) -> classifier.Loss:
    n_classes = free.shape[1]
    Y = _one_hot(y, len(y), n_classes)

    def all_scores(scores: Matrix) -> Matrix:
        return (free.T @ scores.T).T + offset

    def value_and_slope(scores: Matrix) -> tuple[float, Matrix]:
        value, slope = _cross_entropy(all_scores(scores), Y)
        return value, (free @ slope.T).T

    def curvature(X: Matrix, scores: Matrix, rows: slice) -> Matrix:
        return _hessian(X[rows], all_scores(scores)[rows], free)

    uniform = (np.eye(n_classes) - 1 / n_classes) / n_classes
    return classifier.Loss(value_and_slope, curvature, free @ uniform @ free.T)
