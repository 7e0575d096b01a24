"""Chapter 5's boxed results: each formula as printed, against something independent."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats
from sklearn.linear_model import Lasso, Ridge

N, D, BETA, LAM, S = 20, 4, 2.7, 6.1, 0.08
rng = np.random.default_rng(5)
X, weights = rng.normal(size=(N, D)), rng.normal(size=(5, D))
y = X @ [1.5, 0, -0.8, 0.1] + rng.normal(size=N)


def negative_log_joint(w, prior):
    return -stats.norm.logpdf(y, X @ w, BETA**-0.5).sum() - prior.logpdf(w).sum()


def ridge(X, y):
    return Ridge(alpha=LAM / BETA, fit_intercept=False).fit(X, y).coef_


def test_map_objective():
    objective = [BETA / 2 * np.sum((y - X @ w) ** 2) + LAM / 2 * w @ w for w in weights]
    prior = stats.multivariate_normal(np.zeros(D), np.eye(D) / LAM)
    assert_allclose(np.diff(objective), np.diff([negative_log_joint(w, prior) for w in weights]))


def test_ridge_solution():
    def printed(X, y):
        return np.linalg.inv(X.T @ X + LAM / BETA * np.eye(D)) @ X.T @ y

    found = optimize.minimize(negative_log_joint, weights[0], args=(stats.norm(0, LAM**-0.5),))
    assert_allclose(printed(X, y), found.x, atol=1e-5)
    assert_allclose(printed(X[:2], y[:2]), ridge(X[:2], y[:2]))


def test_ridge_shrinkage():
    e, U = np.linalg.eigh(X.T @ X)
    assert_allclose(BETA * e / (BETA * e + LAM) * (U.T @ np.linalg.lstsq(X, y)[0]), U.T @ ridge(X, y))


def test_laplace_prior_is_lasso():
    objective = [BETA / 2 * np.sum((y - X @ w) ** 2) + np.abs(w).sum() / S for w in weights]
    prior = stats.laplace(0, S)
    assert_allclose(np.diff(objective), np.diff([negative_log_joint(w, prior) for w in weights]))


@pytest.mark.parametrize("m", [-1.3, -0.05, 0.1, 0.9])
def test_soft_thresholding(m):
    x = X[:, 0]
    outputs = y + (m - x @ y / (x @ x)) * x
    t = 1 / (BETA * (x @ x) * S)
    lasso = Lasso(alpha=1 / (N * BETA * S), fit_intercept=False).fit(x[:, None], outputs)
    assert np.sign(m) * max(abs(m) - t, 0) == pytest.approx(lasso.coef_[0])


def test_the_best_precision_of_the_last_exercise():
    x, w = X[:3, 0], 0.7
    outputs = w * x + np.random.default_rng(0).normal(0, BETA**-0.5, (200_000, 3))
    best = optimize.minimize_scalar(
        lambda lam: np.mean((outputs @ x / (x @ x + lam / BETA) - w) ** 2), bounds=(0, 20)
    )
    assert best.x == pytest.approx(1 / w**2, rel=0.03)
