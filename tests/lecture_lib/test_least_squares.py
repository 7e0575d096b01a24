"""linear.mle keeps every digit, and refuses just those designs that have no single answer."""

import numpy as np
import pytest
from scipy.linalg import hilbert

from lecture_lib import linear
from lecture_lib.errors import RankDeficientError
from tests.lecture_lib import exact
from tests.lecture_lib.problems import LONGLEY, REGRESSIONS, for_random_problems, random_regression


def polynomial_problem(low, high, degree=10, length=60, noise=0.1):
    x = np.linspace(low, high, length)
    y = np.sin(x) + noise * np.random.default_rng(0).normal(size=length)
    return np.vander(x, degree + 1, increasing=True), y


HARD = {
    "degree 10 on 0..1": polynomial_problem(0, 1),
    "degree 10 on 0..100": polynomial_problem(0, 100),
    "degree 10 on 1..2": polynomial_problem(1, 2),
    "degree 10 on -9..-3": polynomial_problem(-9, -3),
    "degree 10 on 10..20": polynomial_problem(10, 20),
    "degree 10 on bill lengths": polynomial_problem(32, 60),
    "degree 10, no noise": polynomial_problem(1, 3, noise=0),
    "degree 10, only noise": polynomial_problem(10, 20, noise=1e8),
    "degree 10, square": polynomial_problem(1, 3, length=11),
    "degree 15": polynomial_problem(0, 1, degree=15),
    "degree 5 on years": polynomial_problem(1950, 2020, degree=5),
    "several blocks of rows": polynomial_problem(100, 101, degree=3, length=2100),
    "hilbert": (hilbert(14)[:, :10], np.arange(14.0)),
    "longley": LONGLEY,
    **REGRESSIONS,
}


@pytest.mark.parametrize("name", HARD)
def test_every_digit_agrees_with_mpmath(name):
    assert exact.ulps(linear.mle(*HARD[name]), exact.ridge(*HARD[name])[0]) <= 1


@pytest.mark.parametrize("name", ["degree 10 on 0..100", "degree 10 on 10..20", "degree 10 on bill lengths"])
def test_numpy_gets_no_digit_of_the_hardest_designs(name):
    found, expected = np.linalg.lstsq(*HARD[name])[0], exact.ridge(*HARD[name])[0]
    assert np.linalg.norm(found - expected) > 0.5 * np.linalg.norm(expected)


@for_random_problems
def test_every_digit_at_any_conditioning_and_in_any_units(rng):
    width = rng.integers(2, 7)
    left = np.linalg.qr(rng.normal(size=(20, width)))[0]
    right = np.linalg.qr(rng.normal(size=(width, width)))[0]
    X = left * np.logspace(0, -rng.uniform(0, 14), width) @ right
    y = X @ rng.normal(size=width) + 10 ** rng.uniform(-12, 2) * rng.normal(size=20)
    X *= 10 ** rng.uniform(-10, 10, width)
    assert exact.ulps(linear.mle(X, y), exact.ridge(X, y)[0]) <= 1


@pytest.mark.parametrize("size", [1e-6, 1e-10, 1e-14, 0])
def test_a_tiny_weight_beside_large_ones_keeps_its_own_digits(size):
    X = np.random.default_rng(1).normal(size=(30, 3))
    y = X @ [1, size, -2]
    assert exact.ulps(linear.mle(X, y), exact.ridge(X, y)[0]) <= 1


def test_an_exact_polynomial_is_recovered():
    X = np.vander(np.arange(21.0), 11)
    assert linear.mle(X, X.sum(axis=1)).tolist() == [1.0] * 11


@pytest.mark.parametrize("degree", [2, 10])
def test_weights_that_are_zero_come_out_as_zero(degree):
    X = np.vander(np.arange(21.0), degree + 1, increasing=True)
    assert linear.mle(X, 3 * X[:, 1]).tolist() == [0, 3] + [0] * (degree - 1)
    assert not linear.mle(X, np.zeros(21)).any()


@pytest.mark.parametrize("power", [-900, 900])
def test_extreme_units_change_no_digit(power):
    X, y = LONGLEY
    assert (linear.mle(X * 2.0**power, y * 2.0**power) == linear.mle(X, y)).all()


@pytest.mark.parametrize("fit", [linear.mle, linear.laplace_mle, linear.noise_precision_mle])
@pytest.mark.parametrize(
    ("X", "cause"),
    [
        ([[1, 2, 1], [1, 3, 1], [1, 5, 1], [1, 7, 1]], r"columns \[0, 2\] are linearly dependent"),
        ([[1, 1, 0], [1, 1, 0], [1, 0, 1], [1, 0, 1]], r"columns \[0, 1, 2\] are linearly dependent"),
        ([[1, 0], [2, 0], [3, 0], [4, 0]], "column 1 is zero"),
        (np.zeros((4, 1)), "column 0 is zero"),
        (np.eye(4, 5), r"fewer rows \(4\) than columns \(5\)"),
    ],
)
def test_a_rank_deficient_design_is_named(fit, X, cause):
    with pytest.raises(RankDeficientError, match=cause):
        fit(X, [1, 2, 4, 8])


@for_random_problems
def test_a_column_computed_from_the_others_is_dependent_despite_its_rounding(rng):
    X, y = random_regression(rng, spare_rows=rng.choice([2, 50, 3000]))
    with pytest.raises(RankDeficientError):
        linear.mle(np.column_stack([X, X @ rng.normal(size=X.shape[1])]), y)


def test_one_temperature_in_two_units_is_dependent():
    X, y = REGRESSIONS["stackloss"]
    with pytest.raises(RankDeficientError, match=r"columns \[0, 2, 4\]"):
        linear.mle(np.column_stack([X, 1.8 * X[:, 2] + 32]), y)
