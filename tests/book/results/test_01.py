"""Chapter 1's boxed results: each formula as printed, against something independent."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, optimize, special, stats

A, B = 2.5, 4.2
y = np.array([1, 1, 0, 1, 1, 1, 0])
N, N1, N0 = 7, 5, 2


def joint(theta, flips=y):
    return stats.bernoulli.pmf(flips, theta).prod() * stats.beta.pdf(theta, A, B)


def area(f):
    return integrate.quad(f, 0, 1, epsabs=0)[0]


def peak(f, bounds=(0, 1)):
    return optimize.minimize_scalar(lambda t: -f(t), bounds=bounds, options={"xatol": 1e-9}).x


@pytest.mark.parametrize("flips", [y, np.ones(3), np.zeros(3)])
def test_coin_mle(flips):
    found = peak(lambda theta: stats.bernoulli.pmf(flips, theta).prod())
    assert flips.sum() / len(flips) == pytest.approx(found, abs=1e-6)


def test_coin_map():
    assert peak(joint) == pytest.approx((N1 + A - 1) / (N + A + B - 2))


def test_coin_posterior():
    evidence, thetas = area(joint), [0.1, 0.45, 0.8]
    assert special.beta(A + N1, B + N0) / special.beta(A, B) == pytest.approx(evidence)
    assert_allclose(stats.beta.pdf(thetas, A + N1, B + N0), [joint(t) / evidence for t in thetas])


def test_predictive_is_an_average():
    # Tell the model's story many times, and keep the runs that begin with our data.
    rng = np.random.default_rng(1)
    runs = rng.random((500_000, 4)) < rng.beta(A, B, (500_000, 1))
    following = runs[(runs[:, :3] == y[:3]).all(axis=1), 3]
    average = area(lambda t: t * joint(t, y[:3])) / area(lambda t: joint(t, y[:3]))
    assert average == pytest.approx(following.mean(), abs=0.01)


def test_coin_predictive():
    assert area(lambda t: joint(t, [*y, 1])) / area(joint) == pytest.approx((N1 + A) / (N + A + B))


def test_the_exercise_on_two_flips():
    assert stats.betabinom(2, A, B).pmf(2) == pytest.approx(A / (A + B) * (A + 1) / (A + B + 1))


def test_the_exercise_on_log_odds():
    cdf = stats.beta(A + N1, B + N0).cdf
    eta = peak(lambda eta: cdf(special.expit(eta + 1e-3)) - cdf(special.expit(eta - 1e-3)), (-5, 5))
    assert special.expit(eta) == pytest.approx((N1 + A) / (N + A + B), abs=1e-4)
