"""The Laplace distribution: as noise it gives the absolute loss, and as a prior the ℓ1 penalty."""

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib import _checks as check
from lecture_lib._checks import Vector
from lecture_lib._numerics import absolute_loss, factor


def laplace_nll(w: ArrayLike, X: ArrayLike, y: ArrayLike, scale: ArrayLike) -> float:
    """Return −log p(y | X, w) for Laplace noise, whose density is exp(−abs(e) / scale) / (2 scale)."""
    X, y = check.examples(X, y)
    residuals = y - X @ check.shaped("w", w, X.shape[1])
    scale = check.positive_per_example("scale", scale, len(X))
    return float(np.sum(np.abs(residuals) / scale + np.log(2 * scale)))


def laplace_mle(X: ArrayLike, y: ArrayLike) -> Vector:
    """Return weights of maximum likelihood under Laplace noise, which minimise the absolute residuals' sum.

    Like a median, the minimiser need not be unique. This one passes through at least D examples.

    :raises RankDeficientError: if the columns of X are linearly dependent.
    """
    return absolute_loss.solve(*check.examples(X, y))


def l1_map_estimate(X: ArrayLike, y: ArrayLike, noise_precision: float, prior_scale: float) -> Vector:
    """Return the most probable weights when each has a Laplace prior about 0: the lasso.

    They minimise (β/2)‖y − Xw‖² + ‖w‖₁ / prior_scale. Weights that the prior switches off are exactly 0.
    """
    from scipy.optimize import nnls  # Slow to import, and seldom needed.

    X, y = check.examples(X, y)
    penalty = (
        1 / check.positive("noise_precision", noise_precision) / check.positive("prior_scale", prior_scale)
    )
    root = factor.gram_root(X)
    norms, y_norm = factor.column_norms(root), np.linalg.norm(y) or 1.0
    # The dual problem projects y onto the set where no column's correlation with the residual exceeds the
    # penalty. Non-negative least squares solves such a projection in finitely many steps (Lawson and Hanson),
    # and its multipliers are the positive and negative parts of w.
    correlations = X.T @ y
    excess = (np.array([correlations, -correlations]) - penalty) / (norms * y_norm)
    system = np.vstack([np.hstack([root / norms, -root / norms]), excess.ravel()])
    parts, _ = nnls(system, np.append(np.zeros(len(root)), 1.0), maxiter=100 * len(root))
    positive, negative = np.split(parts / (1 - excess.ravel() @ parts), 2)
    return (positive - negative) * y_norm / norms
