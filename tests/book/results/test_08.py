"""Chapter 8's boxed results: each formula as printed, against something independent."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

N, D, LAM = 60, 3, 1.7
rng = np.random.default_rng(8)
X, w = rng.normal(size=(N, D)), rng.normal(size=D)
y = rng.binomial(1, expit(X @ rng.normal(size=D)))
model = sm.Logit(y, X)


def gradient(w):
    return X.T @ (expit(X @ w) - y)


def hessian(w):
    mu = expit(X @ w)
    return X.T @ np.diag(mu * (1 - mu)) @ X


def newton(lam):
    w = np.zeros(D)
    for _ in range(12):
        w = w - np.linalg.inv(hessian(w) + lam * np.eye(D)) @ (gradient(w) + lam * w)
    return w


def test_logistic_nll():
    nll = np.sum(np.log(1 + np.exp(X @ w)) - y * (X @ w))
    assert nll == pytest.approx(-stats.bernoulli(expit(X @ w)).logpmf(y).sum())


def test_logistic_gradient():
    assert_allclose(gradient(w), -model.score(w))


def test_logistic_hessian():
    assert_allclose(hessian(w), -model.hessian(w))


def test_logistic_newton():
    assert_allclose(newton(lam=0), model.fit(method="bfgs", gtol=1e-9, disp=False).params, atol=1e-6)


def test_logistic_map():
    fit = LogisticRegression(C=1 / LAM, fit_intercept=False, tol=1e-10).fit(X, y)
    assert_allclose(newton(LAM), fit.coef_[0], atol=1e-6)


def test_the_safe_step_lowers_the_nll_as_much_as_promised():
    L = np.linalg.eigvalsh(X.T @ X)[-1] / 4
    for start in np.random.default_rng(0).normal(size=(50, D)):
        g = gradient(start)
        assert model.loglike(start - g / L) - model.loglike(start) >= g @ g / (2 * L)


def test_the_newton_step_on_two_examples_is_sinh():
    pair = sm.Logit([0, 1], np.ones((2, 1)))
    assert pair.score([1.3])[0] / pair.hessian([1.3])[0, 0] == pytest.approx(np.sinh(1.3))
