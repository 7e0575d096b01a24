import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.linear_model import LogisticRegression

from lecture_lib import logistic
from lecture_lib.gaussian import Gaussian, isotropic
from lecture_lib.optimize import finite_difference
from tests.lecture_lib.problems import TWO_CLASSES, for_random_problems, random_design, random_gaussian

on_real_data = pytest.mark.parametrize(("X", "y"), TWO_CLASSES.values(), ids=TWO_CLASSES)


def random_problem(rng):
    X = random_design(rng)
    options = {"weights": rng.uniform(0, 2, len(X)), "offset": rng.normal(size=len(X))}
    return X, rng.integers(2, size=len(X)), options


def test_the_sigmoid_is_the_logistic_cdf_and_keeps_its_shape():
    a = np.array([[-np.inf, -1000, -700, -2], [0, 0.3, 1000, np.inf]])
    assert_allclose(logistic.sigmoid(a), stats.logistic.cdf(a), rtol=1e-14, strict=True)
    assert logistic.sigmoid(0) == 0.5
    with pytest.raises(ValueError, match="NaN"):
        logistic.sigmoid([0, np.nan])


def test_a_tie_goes_to_class_1():
    assert logistic.predict([1], [[-1e-300], [0], [2]]).tolist() == [0, 1, 1]


@on_real_data
def test_the_model_agrees_with_statsmodels(X, y):
    model = sm.Logit(y, X)
    theirs = model.fit(disp=False, tol=1e-12)
    assert_allclose(logistic.mle(X, y), theirs.params, rtol=1e-9)
    w = 0.8 * theirs.params
    assert_allclose(logistic.probabilities(w, X), model.predict(w))
    assert_allclose(logistic.predict(w, X), model.predict(w) >= 0.5)
    assert_allclose(logistic.nll(w, X, y), -model.loglike(w))
    assert_allclose(logistic.gradient(w, X, y), -model.score(w))
    assert_allclose(logistic.hessian(w, X), -model.hessian(w))
    flat = isotropic(X.shape[1], 1e-14)
    assert_allclose(logistic.laplace_approximation(theirs.params, X, flat).cov, theirs.cov_params())


@on_real_data
def test_map_agrees_with_scikit_learn(X, y):
    weights = np.random.default_rng(0).uniform(0, 2, len(y))
    theirs = LogisticRegression(C=1 / 2.5, fit_intercept=False, solver="newton-cholesky", tol=1e-12)
    ours = logistic.map_estimate(X, y, isotropic(X.shape[1], 2.5), weights=weights)
    assert_allclose(ours, theirs.fit(X, y, sample_weight=weights).coef_[0], rtol=1e-7)


@for_random_problems
def test_the_nll_agrees_with_scipy_and_its_derivatives_with_finite_differences(rng):
    X, y, options = random_problem(rng)
    w = rng.normal(size=X.shape[1])
    log_likelihoods = stats.logistic.logcdf((2 * y - 1) * (X @ w + options["offset"]))
    assert_allclose(logistic.nll(w, X, y, **options), -options["weights"] @ log_likelihoods)
    slope = finite_difference(lambda w: logistic.nll(w, X, y, **options), w)
    assert_allclose(logistic.gradient(w, X, y, **options), slope, atol=1e-7)
    curvature = finite_difference(lambda w: logistic.gradient(w, X, y, **options), w)
    assert_allclose(logistic.hessian(w, X, **options), curvature, atol=1e-7)


@for_random_problems
def test_the_laplace_approximation_has_the_posterior_s_mode_and_curvature(rng):
    X, y, options = random_problem(rng)
    prior = random_gaussian(rng, X.shape[1])

    def slope(w):
        return logistic.gradient(w, X, y, **options) + np.linalg.solve(prior.cov, w - prior.mean)

    belief = logistic.laplace_approximation(
        logistic.map_estimate(X, y, prior, **options), X, prior, **options
    )
    assert_allclose(slope(belief.mean), 0, atol=1e-9)
    assert_allclose(belief.precision, finite_difference(slope, belief.mean), atol=1e-6)


@pytest.mark.filterwarnings("error")
def test_scores_of_a_thousand_do_not_overflow():
    X, y = [[1], [-1], [1], [-1]], [1, 0, 0, 1]
    assert logistic.probabilities([1000], X).tolist() == [1, 0, 1, 0]
    assert logistic.nll([1000], X, y) == 2000
    assert logistic.gradient([1000], X, y).tolist() == [2]
    assert logistic.hessian([1000], X).tolist() == [[0]]
    assert_allclose(logistic.laplace_approximation([1000], X, isotropic(1, 4)).cov, [[0.25]])
    assert_allclose(logistic.map_estimate(X, y, Gaussian(1000, 1)), [998])


def test_a_sure_and_right_label_keeps_its_tiny_loss():
    found = (
        logistic.nll([50], [[1]], [1]),
        -logistic.gradient([50], [[1]], [1])[0],
        logistic.hessian([50], [[1]])[0, 0],
    )
    assert_allclose(found, np.exp(-50), rtol=1e-14)


def test_posterior_averaging_agrees_with_quadrature():
    rng = np.random.default_rng(0)
    belief, X = random_gaussian(rng, 3), rng.normal(size=(12, 3))
    z = np.linspace(-8, 8, 1601)[:, None]
    scores = X @ belief.mean + z * np.sqrt(np.diag(X @ belief.cov @ X.T))
    expected = np.trapezoid(stats.logistic.cdf(scores) * stats.norm.pdf(z), z, axis=0)
    assert_allclose(logistic.monte_carlo_predictive(X, belief, 100_000, rng), expected, atol=0.005)
    assert_allclose(logistic.probit_predictive(X, belief), expected, atol=0.017)
    assert_allclose(logistic.probit_predictive([[1]], Gaussian(2, 24 / np.pi)), stats.logistic.cdf(1))


def test_with_no_examples_the_map_is_the_prior_mean():
    assert_allclose(logistic.map_estimate(np.empty((0, 1)), [], Gaussian(3, 2)), [3])


def test_labels_of_minus_one_and_negative_weights_are_refused():
    with pytest.raises(ValueError, match="labels 0 and 1, but contains -1"):
        logistic.mle([[1], [2]], [-1, 1])
    with pytest.raises(ValueError, match="weights must not be negative"):
        logistic.nll([1], [[1], [2]], [0, 1], weights=[1, -1])
