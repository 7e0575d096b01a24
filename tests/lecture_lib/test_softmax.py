import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from lecture_lib import logistic, softmax
from lecture_lib.gaussian import isotropic
from lecture_lib.optimize import finite_difference
from tests.lecture_lib.problems import (
    MANY_CLASSES,
    TWO_CLASSES,
    for_random_problems,
    random_design,
    random_gaussian,
)

on_real_data = pytest.mark.parametrize(("X", "y"), MANY_CLASSES.values(), ids=MANY_CLASSES)


def random_problem(rng):
    X, n_classes = random_design(rng), rng.integers(2, 5)
    return rng.normal(size=(X.shape[1], n_classes)), X, rng.integers(n_classes, size=len(X))


@on_real_data
def test_the_mle_agrees_with_statsmodels(X, y):
    theirs = sm.MNLogit(y, X).fit(disp=False, tol=1e-11)
    W = softmax.mle(X, y)
    assert not W[:, 0].any()
    assert_allclose(W[:, 1:], theirs.params, rtol=1e-8)
    assert_allclose(softmax.probabilities(W, X), theirs.predict(), atol=1e-10)
    assert_allclose(softmax.predict(W, X), theirs.predict().argmax(axis=1))
    assert_allclose(softmax.nll(W, X, y), -theirs.llf)
    belief = softmax.laplace_approximation(W, X, isotropic(X.shape[1], 1e-14), pinned=True)
    assert_allclose(belief.cov, theirs.cov_params(), rtol=1e-6)


@on_real_data
def test_map_agrees_with_scikit_learn(X, y):
    theirs = LogisticRegression(C=1 / 2.5, fit_intercept=False, solver="newton-cholesky", tol=1e-12).fit(X, y)
    assert_allclose(softmax.map_estimate(X, y, isotropic(X.shape[1], 2.5)), theirs.coef_.T, atol=1e-8)


@for_random_problems
def test_the_nll_agrees_with_scipy_and_its_derivatives_with_finite_differences(rng):
    W, X, y = random_problem(rng)
    assert_allclose(softmax.nll(W, X, y), -log_softmax(X @ W, axis=1)[np.arange(len(y)), y].sum())
    assert_allclose(
        softmax.gradient(W, X, y), finite_difference(lambda W: softmax.nll(W, X, y), W), atol=1e-7
    )
    curvature = finite_difference(lambda V: softmax.gradient(V.T, X, y).T, W.T)
    assert_allclose(softmax.hessian(W, X), curvature.reshape(W.size, W.size), atol=1e-7)


@for_random_problems
def test_the_laplace_approximation_has_the_posterior_s_mode_and_curvature(rng):
    W, X, y = random_problem(rng)
    (width, n_classes), pinned = W.shape, bool(rng.integers(2))
    prior = random_gaussian(rng, width)

    def slope(stacked):
        W = np.append(np.zeros(width * pinned), stacked).reshape(-1, width).T
        total = softmax.gradient(W, X, y) + np.linalg.solve(prior.cov, W - prior.mean[:, None])
        return total.T[int(pinned) :].ravel()

    W_map = softmax.map_estimate(X, y, prior, n_classes=n_classes, pinned=pinned)
    belief = softmax.laplace_approximation(W_map, X, prior, pinned=pinned)
    assert W_map[:, 0].any() != pinned
    assert_allclose(slope(belief.mean), 0, atol=1e-9)
    assert_allclose(belief.precision, finite_difference(slope, belief.mean), atol=1e-6)


def test_two_classes_are_logistic_regression():
    X, y = TWO_CLASSES["vote"]
    W, w = softmax.mle(X, y), logistic.mle(X, y)
    assert_allclose(W[:, 1], w, rtol=1e-10)
    assert_allclose(softmax.probabilities(W, X)[:, 1], logistic.probabilities(w, X))
    w_map = logistic.map_estimate(X, y, isotropic(5, 3))
    assert_allclose(softmax.map_estimate(X, y, isotropic(5, 3), pinned=True)[:, 1], w_map)
    # The difference of two free columns has twice the prior variance of either.
    assert_allclose(softmax.map_estimate(X, y, isotropic(5, 6)) @ [-1, 1], w_map)
    assert softmax.predict([[0, 0]], [[1]]) == logistic.predict([0], [[1]])


@pytest.mark.filterwarnings("error")
def test_scores_of_a_thousand_do_not_overflow():
    W, X, y = [[1000, 0, -1000]], [[1], [-1]], [2, 2]
    assert softmax.probabilities(W, X).tolist() == [[1, 0, 0], [0, 0, 1]]
    assert softmax.nll(W, X, y) == 2000
    assert softmax.gradient(W, X, y).tolist() == [[1, 0, -1]]
    assert not softmax.hessian(W, X).any()


def test_a_sure_and_right_label_keeps_its_tiny_loss():
    assert_allclose(softmax.nll([[50, 0, 0]], [[1]], [0]), 2 * np.exp(-50), rtol=1e-14)
    assert_allclose(
        softmax.gradient([[50, 0, 0]], [[1]], [0]), np.exp(-50) * np.array([[-2, 1, 1]]), rtol=1e-14
    )


def test_classes_counted_from_one_are_refused():
    with pytest.raises(ValueError, match="class 0 has no examples"):
        softmax.mle([[1], [2], [3]], [1, 2, 3])
    with pytest.raises(ValueError, match="labels 0 to 2, but contains 3"):
        softmax.nll([[0, 0, 0]], [[1], [2], [3]], [1, 2, 3])
