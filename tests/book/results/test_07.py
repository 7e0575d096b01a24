"""Chapter 7's results: each formula as printed, against something independent."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats
from sklearn import metrics
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

N, D, BETA, LAM = 12, 3, 2.7, 1.9
rng = np.random.default_rng(7)
X, w = rng.normal(size=(N, D)), rng.normal(size=D)
y, y_hat, s = rng.normal(size=N), rng.normal(size=N), rng.uniform(0.3, 2, N)


def test_training_error_is_optimistic():
    seen, fresh = (X @ w)[:, None] + np.random.default_rng(0).normal(0, BETA**-0.5, (2, N, 20_000))
    fitted = X @ np.linalg.lstsq(X, seen)[0]
    assert np.mean((seen - fitted) ** 2) == pytest.approx((1 - D / N) / BETA, rel=0.015)
    assert np.mean((fresh - fitted) ** 2) == pytest.approx((1 + D / N) / BETA, rel=0.015)


def test_regression_metrics():
    rss = np.sum((y - y_hat) ** 2)
    assert rss == pytest.approx(N * metrics.mean_squared_error(y, y_hat))
    assert np.sqrt(rss / N) == pytest.approx(metrics.root_mean_squared_error(y, y_hat))
    assert 1 - rss / np.sum((y - y.mean()) ** 2) == pytest.approx(metrics.r2_score(y, y_hat))


def test_log_predictive_density():
    z = (y - y_hat) / s
    lpd = -np.sum(z**2 + np.log(2 * np.pi * s**2)) / (2 * N)
    assert lpd == pytest.approx(stats.norm.logpdf(y, y_hat, s).mean())


def test_log_score_is_proper():
    truth = stats.gamma(6, scale=0.4)  # Skewed, because the result asks only for a mean and a variance.
    outputs = np.linspace(0, 25, 2001)
    mass = truth.pdf(outputs) / truth.pdf(outputs).sum()
    found = optimize.minimize(lambda p: -mass @ stats.norm.logpdf(outputs, p[0], np.exp(p[1] / 2)), [0, 1])
    assert_allclose([found.x[0], np.exp(found.x[1])], [truth.mean(), truth.var()], rtol=1e-4)


@pytest.mark.parametrize("q", [0.3, 0.8, 0.95])
def test_coverage(q):
    outputs = np.random.default_rng(0).normal(y_hat, s, (20_000, N))
    c = stats.norm.ppf((1 + q) / 2)
    assert np.mean(np.abs((outputs - y_hat) / s) <= c) == pytest.approx(q, abs=0.004)


def test_the_best_constant_variance_in_the_exercises():
    found = optimize.minimize_scalar(lambda sd: -stats.norm.logpdf(y, y_hat, sd).mean(), bounds=(0.1, 9))
    rmse = metrics.root_mean_squared_error(y, y_hat)
    assert -np.log(rmse) - np.log(2 * np.pi * np.e) / 2 == pytest.approx(-found.fun)


def test_leaving_one_out_in_the_exercises():
    cov = np.linalg.inv(BETA * X.T @ X + LAM * np.eye(D))
    r, h = y[0] - BETA * X[0] @ cov @ X.T @ y, BETA * X[0] @ cov @ X[0]
    kernel = kernels.DotProduct(sigma_0=0, sigma_0_bounds="fixed") * (1 / LAM) + kernels.WhiteKernel(1 / BETA)
    others = GaussianProcessRegressor(kernel, optimizer=None).fit(X[1:], y[1:])
    (mean,), (sd,) = others.predict(X[:1], return_std=True)
    assert_allclose([r / (1 - h), 1 / BETA / (1 - h)], [y[0] - mean, sd**2])
