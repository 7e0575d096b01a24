import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from lecture_lib import generative
from lecture_lib.errors import NotPositiveDefiniteError
from tests.lecture_lib.problems import MEASUREMENTS, SPECIES

X = MEASUREMENTS[:, 1:4]


def test_a_shared_covariance_is_linear_discriminant_analysis():
    theirs = LinearDiscriminantAnalysis(solver="lsqr").fit(X, SPECIES)
    ours = generative.fit(X, SPECIES, shared_covariance=True)
    assert_allclose(ours.covs, [theirs.covariance_] * 3)
    assert_allclose(generative.class_posterior(X, *ours), theirs.predict_proba(X))


def test_separate_covariances_agree_with_scipy():
    members = [X[np.equal(SPECIES, k)] for k in range(3)]
    joint = np.array(
        [len(m) * stats.multivariate_normal.pdf(X, *stats.multivariate_normal.fit(m)) for m in members]
    )
    assert_allclose(generative.class_posterior(X, *generative.fit(X, SPECIES)), (joint / joint.sum(axis=0)).T)


@pytest.mark.filterwarnings("error")
def test_far_points_and_impossible_classes_do_not_overflow():
    found = generative.class_posterior(
        [[-1000], [1000]], [0.5, 0.5, 0], [[-1], [1], [1000]], np.ones((3, 1, 1))
    )
    assert found.tolist() == [[1, 0, 0], [0, 1, 0]]


def test_a_class_with_no_spread_is_named():
    with pytest.raises(NotPositiveDefiniteError, match="class 1"):
        generative.fit([[1], [2], [0.1], [0.1], [0.1]], [0, 0, 1, 1, 1])


def test_priors_must_sum_to_one():
    with pytest.raises(ValueError, match="sum to 1"):
        generative.class_posterior([[0]], [1, 1], [[0], [1]], np.ones((2, 1, 1)))
