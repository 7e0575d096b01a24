"""Chapter 10's boxed results: each formula as printed, against something independent."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special, stats
from statsmodels.tools.numdiff import approx_fprime, approx_hess

N, D, K, LAM = 40, 3, 4, 1.7
rng = np.random.default_rng(10)
X, W, y = rng.normal(size=(N, D)), rng.normal(size=(D, K)), rng.integers(K, size=N)
Y, P = np.eye(K)[y], special.softmax(X @ W, axis=1)
stacked = W.T.ravel()


def reference_nll(stacked):
    return -stats.multinomial.logpmf(Y, 1, special.softmax(X @ stacked.reshape(K, D).T, axis=1)).sum()


def test_softmax_two_classes():
    assert_allclose(special.expit(X @ (W[:, 1] - W[:, 0])), special.softmax(X @ W[:, :2], axis=1)[:, 1])


def test_softmax_nll():
    nll = sum(np.log(np.exp(W.T @ x).sum()) - W[:, label] @ x for x, label in zip(X, y, strict=True))
    assert nll == pytest.approx(reference_nll(stacked))


def test_softmax_gradient():
    numerical = approx_fprime(stacked, reference_nll, centered=True)
    assert_allclose(X.T @ (P - Y), numerical.reshape(K, D).T, atol=1e-6)


def test_softmax_hessian():
    blocks = [[(X.T * P[:, k] * ((k == j) - P[:, j])) @ X for j in range(K)] for k in range(K)]
    assert_allclose(np.block(blocks), approx_hess(stacked, reference_nll), atol=1e-3)


def test_softmax_map_centred():
    found = optimize.minimize(lambda v: reference_nll(v) + LAM / 2 * v @ v, stacked).x.reshape(K, D).T
    assert np.abs(found).max() > 0.1
    assert_allclose(found.sum(axis=1), 0, atol=1e-4)
