"""A Gaussian prior: the MAP estimate, the posterior and predictions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_solve

from lecture_lib import _checks as check
from lecture_lib._checks import Matrix, Vector
from lecture_lib._numerics import factor, least_squares
from lecture_lib.errors import RankDeficientError
from lecture_lib.gaussian import Gaussian, _over_weights

_BENIGN_CONDITION = 1e3


class Predictive(NamedTuple):
    """A Gaussian over the output at each of M inputs: the means and the variances, each (M,)."""

    mean: Vector
    variance: Vector


def map_estimate(X: ArrayLike, y: ArrayLike, noise_precision: ArrayLike, prior: Gaussian) -> Vector:
    """Return the most probable weights. With the prior N(0, I/λ), it is ridge regression of strength λ/β."""
    return _mode_and_precision_root(X, y, noise_precision, prior)[0]


def posterior(X: ArrayLike, y: ArrayLike, noise_precision: ArrayLike, prior: Gaussian) -> Gaussian:
    """Return p(w | X, y) for y ~ N(Xw, I/β).

    With the prior N(w₀, Σ₀), its precision is βXᵀX + Σ₀⁻¹ and its mean is the MAP estimate. X may have any
    rank, or no rows. β may differ by example. To learn batch by batch, pass the result as the next prior.
    """
    mean, root = _mode_and_precision_root(X, y, noise_precision, prior)
    return Gaussian.from_factor(mean, factor.inverse(root))


def predictive(X_new: ArrayLike, posterior: Gaussian, noise_precision: ArrayLike) -> Predictive:
    """Return the posterior predictive N(μᵀx, 1/β + xᵀΣx) at each row x, for the posterior N(μ, Σ)."""
    X_new = check.shaped("X_new", X_new, "M", "D")
    mean, noise = plug_in_predictive(
        X_new, _over_weights("posterior", posterior, X_new).mean, noise_precision
    )
    return Predictive(mean, noise + ((X_new @ posterior.cholesky) ** 2).sum(axis=1))


def plug_in_predictive(X_new: ArrayLike, w: ArrayLike, noise_precision: ArrayLike) -> Predictive:
    """Return N(wᵀx, 1/β) at each row x: the prediction that takes one estimate of w for the truth."""
    X_new = check.shaped("X_new", X_new, "M", "D")
    beta = check.positive_per_example("noise_precision", noise_precision, len(X_new))
    return Predictive(X_new @ check.shaped("w", w, X_new.shape[1]), 1 / beta)


def next_query(X_pool: ArrayLike, posterior: Gaussian, noise_precision: ArrayLike) -> int:
    """Return the index of the row with the largest predictive variance; the first, if several tie."""
    X_pool = check.shaped("X_pool", X_pool, "M", "D")
    if len(X_pool) == 0:
        raise ValueError("X_pool has no rows to choose from")
    return int(np.argmax(predictive(X_pool, posterior, noise_precision).variance))


def _mode_and_precision_root(
    X: ArrayLike, y: ArrayLike, noise_precision: ArrayLike, prior: Gaussian
) -> tuple[Vector, Matrix]:
    """Return the posterior's mode, and the triangular R for which RᵀR is its precision."""
    X, y = check.examples(X, y)
    if np.ndim(noise_precision):
        roots = np.sqrt(check.positive_per_example("noise_precision", noise_precision, len(X)))
        return _mode_and_precision_root(X * roots[:, None], y * roots, 1.0, prior)
    root_beta = np.sqrt(check.positive("noise_precision", noise_precision))
    # The prior acts as D more examples, with inputs P and outputs Pw₀.
    P = _over_weights("prior", prior, X).whitener / root_beta
    root = factor.gram_root(X, P, _BENIGN_CONDITION)
    condition = factor.condition(root)
    if condition > _BENIGN_CONDITION:
        try:
            return least_squares.solve(np.vstack([X, P]), np.append(y, P @ prior.mean)), root * root_beta
        except RankDeficientError:
            raise RankDeficientError(
                "X is rank deficient, and the prior is too weak to make up for it in float64"
            ) from None
    w = cho_solve((root, False), X.T @ y + P.T @ (P @ prior.mean))
    if condition > 10:  # One correction wins back the digits that XᵀX lost.
        w += cho_solve((root, False), X.T @ (y - X @ w) + P.T @ (P @ (prior.mean - w)))
    return w, root * root_beta
