"""Chapter 6's results: each formula as printed, against Bayes' rule summed over a grid of weights."""

import numpy as np
import pytest
from numpy.linalg import det, inv
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.linear_model import Ridge

N, D, BETA, LAM = 5, 2, 2.7, 1.9
rng = np.random.default_rng(6)
X, y = rng.normal(0.4, size=(N, D)), rng.normal(size=N)
x_new, y_new = np.array([0.7, -1.3]), 0.9
SIGMA = inv(BETA * X.T @ X + LAM * np.eye(D))
MU = BETA * SIGMA @ X.T @ y
S2 = 1 / BETA + x_new @ SIGMA @ x_new

STEPS, SPACING = np.linspace(-6, 6, 161, retstep=True)
GRID = np.stack(np.meshgrid(STEPS, STEPS), axis=-1).reshape(-1, D)
ISOTROPIC = stats.multivariate_normal(np.zeros(D), np.eye(D) / LAM)


def joint(X, y, prior=ISOTROPIC):
    """Likelihood times prior, times the area of a cell, at each point of the grid."""
    return stats.norm.pdf(y, GRID @ X.T, BETA**-0.5).prod(axis=1) * prior.pdf(GRID) * SPACING**2


def moments(mass):
    return np.average(GRID, axis=0, weights=mass), np.cov(GRID.T, aweights=mass, ddof=0)


def test_weight_posterior():
    mass = joint(X, y)
    assert_allclose(
        stats.multivariate_normal(MU, SIGMA).pdf(GRID) * SPACING**2, mass / mass.sum(), atol=1e-12
    )


def test_posterior_mean_is_map():
    mean = inv(X.T @ X + LAM / BETA * np.eye(D)) @ X.T @ y
    assert_allclose(mean, moments(joint(X, y))[0])
    assert_allclose(mean, Ridge(alpha=LAM / BETA, fit_intercept=False).fit(X, y).coef_)


def test_general_posterior():
    w0, S0 = np.array([0.8, -0.5]), np.array([[0.9, 0.5], [0.5, 0.6]])
    cov = inv(BETA * X.T @ X + inv(S0))
    mean = cov @ (BETA * X.T @ y + inv(S0) @ w0)
    mass = joint(X, y, stats.multivariate_normal(w0, S0))
    assert_allclose(
        stats.multivariate_normal(mean, cov).pdf(GRID) * SPACING**2, mass / mass.sum(), atol=1e-12
    )


def test_one_point_update():
    k = SIGMA @ x_new / S2
    mean, cov = moments(joint(np.vstack([X, x_new]), np.append(y, y_new)))
    assert_allclose(MU + (y_new - MU @ x_new) * k, mean)
    assert_allclose(SIGMA - S2 * np.outer(k, k), cov)


@pytest.mark.parametrize("output", [-2.0, 0.1, 1.5])
def test_posterior_predictive(output):
    averaged = np.average(stats.norm.pdf(output, GRID @ x_new, BETA**-0.5), weights=joint(X, y))
    assert stats.norm.pdf(output, MU @ x_new, S2**0.5) == pytest.approx(averaged)


def test_query_shrinks_volume():
    _, cov = moments(joint(np.vstack([X, x_new]), np.append(y, y_new)))
    assert det(SIGMA) / (BETA * S2) == pytest.approx(det(cov))


def test_log_marginal_likelihood():
    fit = N / 2 * np.log(BETA / (2 * np.pi)) - BETA / 2 * np.sum((y - X @ MU) ** 2)
    evidence = fit - LAM / 2 * MU @ MU + np.log(det(LAM * SIGMA)) / 2
    assert evidence == pytest.approx(np.log(joint(X, y).sum()))
    assert evidence == pytest.approx(
        stats.multivariate_normal(cov=np.eye(N) / BETA + X @ X.T / LAM).logpdf(y)
    )


def test_the_narrowest_point_of_the_band_in_the_exercises():
    x = X[:, 0]
    _, cov = moments(joint(np.column_stack([np.ones(N), x]), y))
    assert x.mean() * BETA * N / (BETA * N + LAM) == pytest.approx(-cov[0, 1] / cov[1, 1])
