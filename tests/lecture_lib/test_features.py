import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import PolynomialFeatures, StandardScaler, add_dummy_feature

from lecture_lib import features
from tests.lecture_lib.problems import MEASUREMENTS

X = MEASUREMENTS[:, 1:]
x = X[:, 0]


def test_designs_agree_with_scikit_learn():
    assert_allclose(features.with_intercept(X), add_dummy_feature(X))
    assert_allclose(features.with_intercept(x), add_dummy_feature(X[:, :1]))
    assert_allclose(features.polynomial(x, 4), PolynomialFeatures(4).fit_transform(X[:, :1]))
    assert_allclose(features.radial_basis(x, [40, 50], 3), rbf_kernel(X[:, :1], [[40], [50]], gamma=1 / 18))


def test_powers_of_integers_do_not_wrap_round():
    assert features.polynomial(np.array([1000]), 10)[0, -1] == pytest.approx(1e30)


def test_standardising_agrees_with_scikit_learn():
    assert_allclose(features.standardise(x), StandardScaler().fit_transform(X)[:, 0], strict=True)
    assert_allclose(features.standardise(X[:9], X[9:]), StandardScaler().fit(X[9:]).transform(X[:9]))


def test_a_constant_column_cannot_be_standardised():
    with pytest.raises(ValueError, match="column 0 is constant"):
        features.standardise(MEASUREMENTS)
