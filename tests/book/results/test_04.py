"""Chapter 4's boxed results: each formula as printed, against something independent."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import optimize, stats

N, D, BETA = 30, 3, 2.7
rng = np.random.default_rng(4)
X, w = rng.normal(size=(N, D)), rng.normal(size=D)
y = X @ rng.normal(size=D) + rng.normal(size=N)


def test_linear_nll():
    nll = BETA / 2 * np.sum((y - X @ w) ** 2) + N / 2 * np.log(2 * np.pi / BETA)
    assert nll == pytest.approx(-stats.norm(X @ w, BETA**-0.5).logpdf(y).sum())


def test_likelihood_is_one_gaussian():
    joint = stats.multivariate_normal(X @ w, np.eye(N) / BETA).logpdf(y)
    assert joint == pytest.approx(stats.norm(X @ w, BETA**-0.5).logpdf(y).sum())


def test_normal_equations():
    found = optimize.minimize(lambda w: -stats.norm.logpdf(y, X @ w, BETA**-0.5).sum(), w)
    assert_allclose(np.linalg.inv(X.T @ X) @ X.T @ y, found.x, atol=1e-5)


def test_noise_precision_mle():
    found = optimize.minimize(lambda p: -stats.norm.logpdf(y, X @ p[1:], np.exp(-p[0] / 2)).sum(), [0, *w])
    w_hat = np.linalg.solve(X.T @ X, X.T @ y)
    assert np.mean((y - X @ w_hat) ** 2) == pytest.approx(1 / np.exp(found.x[0]), rel=1e-4)


def test_laplace_noise_nll():
    b = 0.6
    nll = np.abs(y - X @ w).sum() / b + N * np.log(2 * b)
    assert nll == pytest.approx(-stats.laplace(X @ w, b).logpdf(y).sum())


def test_weighted_least_squares():
    precisions = np.linspace(0.1, 9, N)
    B = np.diag(precisions)
    assert_allclose(np.linalg.solve(X.T @ B @ X, X.T @ B @ y), sm.WLS(y, X, precisions).fit().params)


def test_the_expected_rss_of_the_last_exercise():
    outputs = (X @ w)[:, None] + np.random.default_rng(0).normal(0, BETA**-0.5, (N, 20_000))
    assert np.linalg.lstsq(X, outputs)[1].mean() == pytest.approx((N - D) / BETA, rel=0.01)
