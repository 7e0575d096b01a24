"""Chapter 9's boxed results: each formula as printed, against something independent."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats
from scipy.special import expit, logsumexp
from statsmodels.tools.numdiff import approx_hess

N, D, LAM = 400, 2, 6.0
rng = np.random.default_rng(9)
X = rng.normal(size=(N, D)) @ [[1, 0.6], [0, 0.8]]
y = rng.binomial(1, expit(X @ [0.8, -0.5]))


def log_joint(w):
    return stats.bernoulli.logpmf(y, expit(w @ X.T)).sum(-1) + stats.norm.logpdf(w, 0, LAM**-0.5).sum(-1)


def laplace():
    w_map = optimize.minimize(lambda w: -log_joint(w), np.zeros(D)).x
    mu = expit(X @ w_map)
    return w_map, X.T @ np.diag(mu * (1 - mu)) @ X + LAM * np.eye(D)


def grid_around(centre):
    return centre + np.mgrid[-1:1:41j, -1:1:41j].reshape(D, -1).T, (2 / 40) ** D


def test_laplace_approximation():
    w_map, A = laplace()
    assert_allclose(A, -approx_hess(w_map, log_joint), rtol=1e-4)
    grid, _ = grid_around(w_map)
    heights = np.exp(log_joint(grid) - log_joint(w_map))
    assert_allclose(w_map, np.average(grid, axis=0, weights=heights), atol=0.02)
    assert_allclose(np.linalg.inv(A), np.cov(grid.T, aweights=heights, bias=True), rtol=0.03)


@pytest.mark.parametrize(("m", "v"), [(0.4, 0.1), (-2, 1), (2.5, 10), (5, 5), (-6, 30)])
def test_probit_approximation(m, v):
    score, c = stats.norm(m, v**0.5), np.sqrt(np.pi / 8)
    scores = score.ppf((np.arange(20_000) + 0.5) / 20_000)
    exact_for_phi = stats.norm.cdf(c * m / np.sqrt(1 + c**2 * v))
    assert exact_for_phi == pytest.approx(stats.norm.cdf(c * scores).mean(), abs=1e-4)
    assert expit(m / np.sqrt(1 + np.pi * v / 8)) == pytest.approx(expit(scores).mean(), abs=0.015)


def test_the_marginal_likelihood_of_the_last_exercise():
    w_map, A = laplace()
    E = np.sum(np.logaddexp(0, X @ w_map) - y * (X @ w_map)) + LAM / 2 * w_map @ w_map
    grid, cell_area = grid_around(w_map)
    approximate = -E + D / 2 * np.log(LAM) - np.log(np.linalg.det(A)) / 2
    assert approximate == pytest.approx(logsumexp(log_joint(grid), b=cell_area), abs=0.01)
