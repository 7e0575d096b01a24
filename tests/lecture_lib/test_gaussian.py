import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from lecture_lib.errors import NotPositiveDefiniteError
from lecture_lib.gaussian import Gaussian, complete_the_square, isotropic
from tests.lecture_lib.problems import for_random_problems, random_gaussian


@for_random_problems
def test_the_density_agrees_with_scipy_even_far_from_the_mean(rng):
    gaussian = random_gaussian(rng, rng.integers(1, 6))
    points = rng.normal(size=(4, gaussian.dimension)) * [[1], [1], [10], [1000]]
    expected = stats.multivariate_normal.logpdf(points, gaussian.mean, gaussian.cov)
    assert_allclose(gaussian.logpdf(points), expected, rtol=1e-10, strict=True)
    assert_allclose(gaussian.logpdf(points[0]), expected[0], rtol=1e-10, strict=True)


@for_random_problems
def test_the_factors_multiply_back(rng):
    factor = rng.normal(size=(3, 5))
    gaussian = Gaussian.from_factor(np.zeros(3), factor)
    assert_allclose(gaussian.cholesky, np.linalg.cholesky(factor @ factor.T), atol=1e-10)
    assert_allclose(gaussian.precision, np.linalg.inv(factor @ factor.T))
    assert_allclose(gaussian.whitener @ gaussian.cov @ gaussian.whitener.T, np.eye(3), atol=1e-10)


def test_plain_numbers_are_a_mean_and_a_variance():
    assert_allclose(Gaussian(1, 4).logpdf(2), stats.norm.logpdf(2, 1, 2))
    assert_allclose(isotropic(2, 4).logpdf([1, 2]), stats.norm.logpdf([1, 2], scale=0.5).sum())


def test_draws_their_linear_maps_and_their_sums_have_the_right_moments():
    rng = np.random.default_rng(0)
    first, second, A = random_gaussian(rng, 3), random_gaussian(rng, 3), rng.normal(size=(2, 3))
    draws = first.sample(100_000, rng)
    for sample, gaussian in [
        (draws, first),
        (draws @ A.T + [1, 2], first.linear_map(A, [1, 2])),
        (draws + second.sample(100_000, rng), first + second),
    ]:
        spread = np.sqrt(np.diag(gaussian.cov))
        assert_allclose((sample.mean(axis=0) - gaussian.mean) / spread, 0, atol=0.02)
        assert_allclose((np.cov(sample.T) - gaussian.cov) / np.outer(spread, spread), 0, atol=0.02)


@for_random_problems
def test_completing_the_square_changes_the_exponent_by_a_constant(rng):
    A, b, points = random_gaussian(rng, 3).cov, rng.normal(size=3), rng.normal(size=(12, 3))
    exponents = -0.5 * ((points @ A) * points).sum(axis=1) + points @ b
    assert np.ptp(complete_the_square(A, b).logpdf(points) - exponents) < 1e-9


def test_a_gaussian_cannot_change():
    mean = np.zeros(2)
    gaussian = Gaussian(mean, np.eye(2))
    mean += 1
    assert not gaussian.mean.any()
    with pytest.raises(ValueError, match="read-only"):
        gaussian.cov[0, 0] = 2


@pytest.mark.parametrize("make", [lambda M: Gaussian([0, 0], M), lambda M: complete_the_square(M, [0, 0])])
@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        ([[1, 2], [2, 1]], "not positive definite: its smallest eigenvalue is -1"),
        ([[1, 1], [1, 1]], "not positive definite"),
        (np.outer([0.1, 0.7], [0.1, 0.7]), "not positive definite"),
        ([[1, 0.5], [0, 1]], "not symmetric"),
    ],
)
def test_a_bad_covariance_is_named(make, matrix, cause):
    with pytest.raises(NotPositiveDefiniteError, match=cause):
        make(matrix)


def test_very_unequal_variances_are_fine():
    found = Gaussian([0, 0], np.diag([1e-40, 1e40])).logpdf([1e-20, 1e20])
    assert_allclose(found, 2 * stats.norm.logpdf(1))


@pytest.mark.parametrize("A", [[[1, 2], [2, 4]], [[1, 0], [0, 1], [1, 1]]])
def test_a_map_onto_a_thinner_space_is_refused(A):
    with pytest.raises(NotPositiveDefiniteError, match="linearly dependent"):
        isotropic(2, 1).linear_map(A)
