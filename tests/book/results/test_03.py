"""Chapter 3's boxed results: each formula as printed, against something independent."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

MU = np.array([1.0, -2.0, 0.5])
SIGMA = np.array([[2.0, 0.9, -0.4], [0.9, 1.0, 0.1], [-0.4, 0.1, 0.6]])
DRAWS = 100_000


def by_scipy(mean, cov, seed):
    return stats.multivariate_normal(mean, cov).rvs(DRAWS, random_state=seed)


def assert_gaussian(draws, mean, cov):
    assert_allclose(draws.mean(axis=0), mean, atol=0.03)
    assert_allclose(np.cov(draws.T), cov, atol=0.02 * cov.max())
    v = np.arange(1, len(mean) + 1)
    assert stats.kstest(draws @ v, stats.norm(v @ mean, np.sqrt(v @ cov @ v)).cdf).statistic < 0.01


def test_gaussian_density():
    x = np.array([0.3, -1.1, 1.4])
    expected = stats.multivariate_normal(MU, SIGMA).pdf(x)
    squared_distance = (x - MU) @ np.linalg.inv(SIGMA) @ (x - MU)
    density = np.exp(-squared_distance / 2) / np.sqrt((2 * np.pi) ** 3 * np.linalg.det(SIGMA))
    assert density == pytest.approx(expected)


def test_completing_the_square():
    A, b, step = np.array([[2.0, -0.8], [-0.8, 1.3]]), np.array([0.7, -1.2]), 0.1
    x = np.mgrid[-10:10:step, -10:10:step].reshape(2, -1).T
    heights = np.exp(-0.5 * np.sum(x @ A * x, axis=1) + x @ b)
    claimed = stats.multivariate_normal(np.linalg.inv(A) @ b, np.linalg.inv(A))
    assert_allclose(claimed.pdf(x), heights / (heights.sum() * step**2))


def test_gaussian_linear_map():
    M, c = np.array([[1.0, -0.5, 2.0], [0.3, 1.0, 0.0]]), np.array([4.0, -1.0])
    assert_gaussian(by_scipy(MU, SIGMA, 0) @ M.T + c, M @ MU + c, M @ SIGMA @ M.T)


def test_gaussian_sum():
    mu_2, sigma_2 = np.array([3.0, 0.2, -1.0]), SIGMA[::-1, ::-1] / 2
    assert_gaussian(by_scipy(MU, SIGMA, 0) + by_scipy(mu_2, sigma_2, 1), MU + mu_2, SIGMA + sigma_2)


def test_cholesky_sampling():
    z = np.random.default_rng(3).standard_normal((3, DRAWS))
    assert_gaussian(MU + (np.linalg.cholesky(SIGMA) @ z).T, MU, SIGMA)


def test_the_exercise_on_conditioning():
    (s1, s2), rho, x1, x2 = (1.5, 0.7), -0.6, 2.0, -1.6
    joint = stats.multivariate_normal(MU[:2], [[s1**2, rho * s1 * s2], [rho * s1 * s2, s2**2]])
    claimed = stats.norm(MU[1] + rho * s2 / s1 * (x1 - MU[0]), s2 * np.sqrt(1 - rho**2))
    assert claimed.pdf(x2) == pytest.approx(joint.pdf([x1, x2]) / stats.norm.pdf(x1, MU[0], s1))
