import numpy as np
import pytest
import sklearn.metrics
from numpy.testing import assert_allclose
from scipy import stats

from lecture_lib import metrics
from tests.lecture_lib.problems import for_random_problems


@for_random_problems
def test_errors_agree_with_scikit_learn(rng):
    y, y_hat = rng.normal(size=(2, 15))
    assert_allclose(metrics.rss(y, y_hat), 15 * sklearn.metrics.mean_squared_error(y, y_hat))
    assert_allclose(metrics.rmse(y, y_hat), sklearn.metrics.root_mean_squared_error(y, y_hat))
    assert_allclose(metrics.r2(y, y_hat), sklearn.metrics.r2_score(y, y_hat))


@for_random_problems
def test_scores_of_a_predictive_distribution_agree_with_scipy(rng):
    (y, mean), spread, level = rng.normal(size=(2, 40)), rng.uniform(0.3, 2, 40), rng.uniform(0.1, 0.99)
    low, high = stats.norm.interval(level, mean, spread)
    assert_allclose(
        metrics.log_predictive_density(y, mean, spread**2), stats.norm.logpdf(y, mean, spread).mean()
    )
    assert metrics.coverage(y, mean, spread**2, level) == np.mean((low <= y) & (y <= high))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: metrics.r2([0.1] * 3, [1, 2, 3]), "y is constant"),
        (lambda: metrics.rmse([], []), "no examples"),
        (lambda: metrics.coverage([1], [1], 1, level=95), "between 0 and 1"),
        (lambda: metrics.log_predictive_density([1], [1], 0), "variance must be positive"),
    ],
)
def test_an_undefined_score_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
