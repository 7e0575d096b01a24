import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import linear_model
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

from lecture_lib import linear
from lecture_lib.errors import RankDeficientError
from lecture_lib.gaussian import isotropic
from tests.lecture_lib import exact
from tests.lecture_lib.problems import (
    LONGLEY,
    REGRESSIONS,
    for_random_problems,
    random_gaussian,
    random_regression,
)

on_real_data = pytest.mark.parametrize(("X", "y"), REGRESSIONS.values(), ids=REGRESSIONS)


@on_real_data
def test_maximum_likelihood_agrees_with_statsmodels(X, y):
    theirs = sm.OLS(y, X).fit()
    w, beta = linear.mle(X, y), linear.noise_precision_mle(X, y)
    assert_allclose(w, theirs.params, rtol=1e-9)
    assert_allclose(beta, len(y) / theirs.ssr, rtol=1e-12)
    assert_allclose(linear.nll(w, X, y, beta), -theirs.llf, rtol=1e-12)


@on_real_data
def test_weighted_mle_agrees_with_statsmodels(X, y):
    precisions = X[:, 1] ** -2
    assert_allclose(linear.weighted_mle(X, y, precisions), sm.WLS(y, X, precisions).fit().params, rtol=1e-9)


def test_a_perfect_fit_has_no_noise_precision():
    X = LONGLEY[0]
    with pytest.raises(ValueError, match="no finite MLE"):
        linear.noise_precision_mle(X, X @ np.linspace(0.1, 0.7, 7))


@for_random_problems
def test_likelihoods_agree_with_scipy(rng):
    X, y = random_regression(rng)
    w = rng.normal(size=X.shape[1])
    for spread in (rng.uniform(0.1, 3), rng.uniform(0.1, 3, len(y))):
        assert_allclose(linear.nll(w, X, y, spread**-2), -stats.norm.logpdf(y, X @ w, spread).sum())
        assert_allclose(linear.laplace_nll(w, X, y, spread), -stats.laplace.logpdf(y, X @ w, spread).sum())


@on_real_data
def test_map_is_ridge(X, y):
    ridge = linear_model.Ridge(3.0 / 0.2, fit_intercept=False, solver="svd").fit(X, y)
    assert_allclose(linear.map_estimate(X, y, 0.2, isotropic(X.shape[1], 3.0)), ridge.coef_, rtol=1e-9)


# The stronger prior takes the fast route, whose rounding in a small weight depends on the BLAS.
@pytest.mark.parametrize(("precision", "tolerance"), [(2.0**-40, 1e-14), (4.0, 1e-10)])
def test_an_ill_conditioned_posterior_agrees_with_mpmath(precision, tolerance):
    mean, cov = exact.ridge(*LONGLEY, weights=0.25, strength=precision)
    belief = linear.posterior(*LONGLEY, 0.25, isotropic(7, precision))
    assert_allclose(belief.mean, mean, rtol=tolerance)
    assert_allclose(belief.cov, cov, rtol=1e-8)


@for_random_problems
def test_the_posterior_and_the_evidence_follow_from_the_joint_gaussian(rng):
    X, y = random_regression(rng)
    prior = random_gaussian(rng, X.shape[1])
    for beta in (rng.uniform(0.2, 5), rng.uniform(0.2, 5, len(y))):
        marginal = X @ prior.cov @ X.T + np.eye(len(y)) / beta
        gain = np.linalg.solve(marginal, X @ prior.cov).T
        belief = linear.posterior(X, y, beta, prior)
        assert_allclose(belief.mean, prior.mean + gain @ (y - X @ prior.mean), atol=1e-9)
        assert_allclose(belief.cov, prior.cov - gain @ X @ prior.cov, atol=1e-9)
        assert_allclose(linear.map_estimate(X, y, beta, prior), belief.mean)
        evidence = stats.multivariate_normal.logpdf(y, X @ prior.mean, marginal)
        assert_allclose(linear.log_marginal_likelihood(X, y, beta, prior), evidence)


@for_random_problems
def test_learning_in_batches_gives_the_same_posterior(rng):
    X, y = random_regression(rng)
    belief = prior = random_gaussian(rng, X.shape[1])
    for rows in np.split(np.arange(len(y)), [0, 1, 2]):
        belief = linear.posterior(X[rows], y[rows], 2.5, belief)
    at_once = linear.posterior(X, y, 2.5, prior)
    assert_allclose(belief.mean, at_once.mean, atol=1e-10)
    assert_allclose(belief.cov, at_once.cov, atol=1e-10)


def test_a_prior_makes_up_for_dependent_columns_unless_rounding_hides_it():
    X, y = [[1, 1], [2, 2], [3, 3]], [2, 4, 6]
    assert_allclose(linear.map_estimate(X, y, 1, isotropic(2, 1e-12)), [1, 1])
    with pytest.raises(RankDeficientError, match="prior is too weak"):
        linear.map_estimate(X, y, 1, isotropic(2, 1e-60))


def test_predictions_agree_with_a_gaussian_process():
    X, y = REGRESSIONS["stackloss"]
    beta, lam = 0.1, 0.5
    kernel = kernels.ConstantKernel(1 / lam) * kernels.DotProduct(0, "fixed") + kernels.WhiteKernel(1 / beta)
    process = GaussianProcessRegressor(kernel, alpha=0, optimizer=None).fit(X[::2], y[::2])
    mean, deviation = process.predict(X[1::2], return_std=True)
    belief = linear.posterior(X[::2], y[::2], beta, isotropic(4, lam))
    assert_allclose(linear.predictive(X[1::2], belief, beta), (mean, deviation**2))
    assert_allclose(linear.plug_in_predictive(X[1::2], belief.mean, beta), (mean, np.full(10, 1 / beta)))
    assert linear.next_query(X[1::2], belief, beta) == deviation.argmax()


def test_the_next_query_is_the_first_of_a_tie_and_needs_a_pool():
    assert linear.next_query([[1], [-2], [2]], isotropic(1, 1), 1) == 1
    with pytest.raises(ValueError, match="no rows"):
        linear.next_query(np.empty((0, 1)), isotropic(1, 1), 1)


@on_real_data
def test_the_best_precisions_agree_with_scikit_learn(X, y):
    X, y = stats.zscore(X[:, 1:]), y - y.mean()
    flat = {"alpha_1": 0, "alpha_2": 0, "lambda_1": 0, "lambda_2": 0}
    theirs = linear_model.BayesianRidge(fit_intercept=False, tol=1e-12, **flat).fit(X, y)
    assert_allclose(linear.maximise_marginal_likelihood(X, y), (theirs.alpha_, theirs.lambda_), rtol=1e-7)


@pytest.mark.parametrize(("X", "y"), [*REGRESSIONS.values(), LONGLEY])
def test_no_precisions_near_or_far_beat_the_best(X, y):
    def evidence(beta, lam):
        return linear.log_marginal_likelihood(X, y, beta, isotropic(X.shape[1], lam))

    beta, lam = linear.maximise_marginal_likelihood(X, y)
    rivals = [
        evidence(beta * a, lam * b) for a in (0.3, 0.99, 1.01, 3) for b in (1e-8, 1e-4, 0.99, 1.01, 1e4)
    ]
    assert max(rivals) < evidence(beta, lam)


@pytest.mark.parametrize(
    ("y", "cause"), [([1, 2, 3], "infinite β"), ([1, 1, -1], "infinite λ"), ([0, 0, 0], "no nonzero entry")]
)
def test_evidence_with_no_maximum_is_named(y, cause):
    with pytest.raises(ValueError, match=cause):
        linear.maximise_marginal_likelihood([[1], [2], [3]], y)


def median_regression(X, y):
    return linear_model.QuantileRegressor(alpha=0, fit_intercept=False).fit(X, y).coef_


@on_real_data
def test_laplace_mle_agrees_with_scikit_learn(X, y):
    assert_allclose(linear.laplace_mle(X, y), median_regression(X, y), rtol=1e-7)


@for_random_problems
def test_laplace_mle_is_optimal_with_ties_and_heavy_tails(rng):
    X, y = random_regression(rng, spare_rows=rng.choice([5, 150]))
    y += rng.standard_cauchy(len(y))
    if rng.random() < 0.5:
        X, y = np.round(2 * X), np.round(y)
    ours, theirs = (np.abs(y - X @ fit(X, y)).sum() for fit in (linear.laplace_mle, median_regression))
    assert_allclose(ours, theirs, rtol=1e-9)


@pytest.mark.parametrize("outlier", [0, 1e3, 1e12])
def test_laplace_mle_ignores_the_size_of_an_outlier(outlier):
    X = np.vander(np.arange(20.0), 2)
    y = X @ [2, 1] + outlier * (np.arange(20) == 7)
    assert_allclose(linear.laplace_mle(X, y), [2, 1], rtol=1e-9)


@on_real_data
def test_l1_map_is_the_lasso(X, y):
    X, y = stats.zscore(X[:, 1:]), stats.zscore(y)
    lasso = linear_model.Lasso(1 / (2.0 * 0.05 * len(y)), fit_intercept=False, tol=1e-14).fit(X, y)
    assert_allclose(linear.l1_map_estimate(X, y, 2.0, 0.05), lasso.coef_, rtol=1e-9, atol=0)


@for_random_problems
def test_l1_map_meets_the_conditions_for_a_minimum(rng):
    X, y = random_regression(rng)
    X *= 10 ** rng.uniform(-2, 2, X.shape[1])
    scale = 10 ** rng.uniform(-3, 2)
    w = linear.l1_map_estimate(X, y, 1.7, scale)
    pull = 1.7 * scale * X.T @ (y - X @ w)
    assert_allclose(pull[w != 0], np.sign(w[w != 0]), atol=1e-6)
    assert (np.abs(pull) <= 1 + 1e-6).all()
