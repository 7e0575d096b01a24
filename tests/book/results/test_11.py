"""Chapter 11's boxed results: each formula as printed, against something independent."""

import numpy as np
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import optimize, special, stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.mixture import GaussianMixture

D, K = 2, 3
rng = np.random.default_rng(11)
members = [
    rng.normal(size=(size, D)) @ (np.eye(D) + rng.uniform(size=(D, D))) + size / 10 for size in (12, 20, 31)
]
X, y = np.vstack(members), np.repeat(range(K), [len(rows) for rows in members])

priors = np.bincount(y) / len(y)
means = np.array([rows.sum(axis=0) / len(rows) for rows in members])
covs = np.array([(rows - m).T @ (rows - m) / len(rows) for rows, m in zip(members, means, strict=True)])


def test_class_posterior():
    mixture = GaussianMixture(K)
    mixture.weights_, mixture.means_ = priors, means
    mixture.precisions_cholesky_ = np.linalg.cholesky(np.linalg.inv(covs))
    joint = priors * np.column_stack([stats.multivariate_normal.pdf(X, means[k], covs[k]) for k in range(K)])
    assert_allclose(joint / joint.sum(axis=1, keepdims=True), mixture.predict_proba(X))


def test_generative_mle():
    scores = optimize.minimize(lambda a: -special.log_softmax(a)[y].sum(), np.zeros(K)).x
    assert_allclose(priors, special.softmax(scores), atol=1e-5)

    def unpack(p):
        factor = np.array([[np.exp(p[2]), 0], [p[3], np.exp(p[4])]])
        return p[:2], factor @ factor.T

    def nll(p):
        return -stats.multivariate_normal.logpdf(members[0], *unpack(p)).mean()

    mean, cov = unpack(optimize.minimize(nll, np.zeros(5)).x)
    assert_allclose(means[0], mean, atol=1e-3)
    assert_allclose(covs[0], cov, atol=1e-3)


def test_shared_covariance():
    W = np.linalg.inv(np.tensordot(priors, covs, axes=1)) @ means.T
    b = np.log(priors) - np.diag(means @ W) / 2
    reference = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
    assert_allclose(special.softmax(X @ W + b, axis=1), reference.predict_proba(X))


def test_the_poisson_model_of_the_last_exercise():
    w, model = np.array([0.3, -0.2]), sm.Poisson(y, X)
    mu = np.exp(X @ w)
    assert_allclose(np.sum(mu - y * (X @ w) + special.gammaln(y + 1)), -model.loglike(w))
    assert_allclose(X.T @ (mu - y), -model.score(w))
    assert_allclose(X.T @ np.diag(mu) @ X, -model.hessian(w))
