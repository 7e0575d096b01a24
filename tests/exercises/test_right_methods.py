"""Model-written right answers, by other methods than the model solutions'. All earn full marks."""

import math

import numpy as np
import pytest
from numpy.linalg import inv, solve
from scipy import linalg, optimize, special, stats
from sklearn import linear_model, metrics


def nll(w, X, y):
    return -np.sum(special.log_expit((2 * y - 1) * (X @ w)))


def grad(w, X, y):
    return X.T @ (special.expit(X @ w) - y)


def hessian(w, X):
    return sum(mu * (1 - mu) * np.outer(x, x) for x, mu in zip(X, 1 / (1 + np.exp(-X @ w)), strict=True))


def differences(function, point, step=1e-5):
    nudges = step * np.eye(point.size).reshape(-1, *point.shape)
    return np.array([(function(point + nudge) - function(point - nudge)) / (2 * step) for nudge in nudges])


def minimised(method):
    def fit(X, y, lam):
        return optimize.minimize(
            lambda w: nll(w, X, y) + lam / 2 * w @ w, np.zeros(X.shape[1]), method=method
        ).x

    return fit


def descend(X, y, lam):
    w = np.zeros(X.shape[1])
    for _ in range(600):
        w -= 0.05 * (grad(w, X, y) + lam * w)
    return w


def logpdf_by_cholesky(x, mean, cov):
    factor = linalg.cholesky(cov, lower=True)
    x -= mean  # changing an argument costs nothing
    z = linalg.solve_triangular(factor, x, lower=True)
    return np.array(-z @ z / 2 - np.log(np.diag(factor)).sum() - len(x) / 2 * math.log(2 * math.pi))


def conditioned(X, y, beta, w0, S0):
    gain = S0 @ X.T @ inv(X @ S0 @ X.T + np.eye(len(X)) / beta)
    return [w0 + gain @ (y - X @ w0), S0 - gain @ X @ S0]


def one_at_a_time(X, y, beta, w0, S0):
    for x, output in zip(X, y, strict=True):
        w0, S0 = conditioned(x[None], output, beta, w0, S0)
    return w0.tolist(), S0.tolist()


def ridge_by_optimiser(X, y, beta, lam):
    return optimize.minimize(lambda w: beta * np.sum((y - X @ w) ** 2) + lam * w @ w, np.zeros(X.shape[1])).x


def masked_sigmoid(a):
    print("printing costs nothing")
    out, positive = np.empty_like(a), a >= 0
    out[positive] = 1 / (1 + np.exp(-a[positive]))
    out[~positive] = np.exp(a[~positive]) / (1 + np.exp(a[~positive]))
    return out


def by_eigenvectors(mean, cov, n, rng):
    variances, axes = np.linalg.eigh(cov)
    return (mean[:, None] + axes * np.sqrt(variances) @ rng.normal(size=(len(mean), n))).T


def class_loss(W, X, y):
    return sum(special.logsumexp(x @ W) - x @ W[:, k] for x, k in zip(X, y, strict=True))


def bayes_rule(X, priors, means, covs):
    classes = list(zip(priors, means, covs, strict=True))
    joint = np.array([[p * stats.multivariate_normal.pdf(x, m, c) for p, m, c in classes] for x in X])
    return joint / joint.sum(axis=1)[:, None]


RIGHT = {
    "gaussian_logpdf": [
        stats.multivariate_normal.logpdf,
        logpdf_by_cholesky,
        lambda x, m, c: -(np.log(np.linalg.det(2 * np.pi * c)) + (x - m) @ inv(c) @ (x - m)) / 2,
    ],
    "linear_nll": [
        lambda w, X, y, beta: -stats.norm.logpdf(y, X @ w, beta**-0.5).sum(),
        lambda w, X, y, beta: -np.log(stats.norm.pdf(y, X @ w, beta**-0.5)).sum(),
        lambda w, X, y, beta: -stats.multivariate_normal.logpdf(y, X @ w, np.eye(len(y)) / beta),
        lambda w, X, y, beta: -logpdf_by_cholesky(y, X @ w, np.eye(len(y)) / beta),
    ],
    "linear_mle": [
        lambda X, y: inv(X.T @ X) @ X.T @ y,
        lambda X, y: list(np.linalg.pinv(X) @ y),
        lambda X, y: linear_model.LinearRegression(fit_intercept=False).fit(X, y).coef_,
        lambda X, y: optimize.least_squares(lambda w: X @ w - y, np.zeros(X.shape[1])).x + 1e-4,
    ],
    "laplace_nll": [
        lambda w, X, y, b: -stats.laplace.logpdf(y, X @ w, b).sum(),
        lambda w, X, y, b: np.linalg.norm(y - X @ w, 1) / b + len(y) * math.log(2 * b),
    ],
    "regression_metrics": [
        lambda y, p: (math.dist(y, p) ** 2, metrics.root_mean_squared_error(y, p), metrics.r2_score(y, p)),
        lambda y, p: np.array(
            [(y - p) @ (y - p), np.mean((y - p) ** 2) ** 0.5, 1 - np.mean((y - p) ** 2) / y.var()]
        ),
    ],
    "linear_map": [
        lambda X, y, beta, lam: linear_model.Ridge(lam / beta, fit_intercept=False).fit(X, y).coef_,
        lambda X, y, beta, lam: X.T @ solve(X @ X.T + lam / beta * np.eye(len(X)), y) - 1e-4,
        ridge_by_optimiser,
    ],
    "posterior": [
        lambda X, y, beta, lam: one_at_a_time(X, y, beta, 0 * X[0], np.eye(X.shape[1]) / lam),
        lambda X, y, b, lam: (
            ridge_by_optimiser(X, y, b, lam),
            linalg.pinvh(b * X.T @ X + lam * np.eye(len(X.T))),
        ),
    ],
    "posterior_general": [conditioned, one_at_a_time],
    "posterior_predictive": [
        lambda X, mean, cov, beta: (X @ mean, np.diag(X @ cov @ X.T) + 1 / beta),
        lambda X, mean, cov, beta: ([x @ mean for x in X], [x @ cov @ x + 1 / beta for x in X]),
        lambda X, mean, cov, beta: np.array([X @ mean, np.einsum("md,de,me->m", X, cov, X) + 1 / beta]),
    ],
    "sample_weights": [
        lambda mean, cov, n, rng: rng.multivariate_normal(mean, cov, n),
        lambda mean, cov, n, rng: stats.multivariate_normal(mean, cov).rvs(n, rng).reshape(n, -1),
        lambda mean, cov, n, rng: mean + special.ndtri(rng.random((n, len(mean)))) @ linalg.sqrtm(cov),
        by_eigenvectors,
    ],
    "next_query": [
        lambda X, mean, cov, beta: np.diag(X @ cov @ X.T).argmax(),
        lambda X, mean, cov, beta: max(range(len(X)), key=lambda m: math.sqrt(X[m] @ cov @ X[m] + 1 / beta)),
    ],
    "sigmoid": [
        special.expit,
        masked_sigmoid,
        lambda a: 1 / (1 + np.exp(-a)),
        lambda a: 1 / (1 + np.exp(-np.clip(a, -500, 500))),
        lambda a: (1 + np.tanh(a / 2)) / 2,
        lambda a: np.where(a > 0, 1 / (1 + np.exp(-a)), np.exp(a) / (1 + np.exp(a))),
    ],
    "logistic_nll": [
        nll,
        lambda w, X, y: sum(
            max(a, 0) - a * k + math.log1p(math.exp(-abs(a))) for a, k in zip(X @ w, y, strict=True)
        ),
        lambda w, X, y: class_loss(np.column_stack([0 * w, w]), X, y),
    ],
    "logistic_grad": [
        grad,
        lambda w, X, y: sum((1 / (1 + math.exp(-x @ w)) - k) * x for x, k in zip(X, y, strict=True)),
        lambda w, X, y: differences(lambda point: nll(point, X, y), w),
    ],
    "logistic_hessian": [
        hessian,
        lambda w, X: X.T @ np.diag(stats.logistic.pdf(X @ w)) @ X,
        lambda w, X: differences(lambda point: grad(point, X, 0), w),
    ],
    "fit_logistic_map": [
        *map(minimised, ["BFGS", "L-BFGS-B", "CG", "SLSQP"]),
        descend,
        lambda X, y, lam: optimize.root(lambda w: grad(w, X, y) + lam * w, 0 * X[0]).x + 1e-4,
        lambda X, y, lam: linear_model.LogisticRegression(C=1 / lam, fit_intercept=False).fit(X, y).coef_[0],
    ],
    "laplace_approximation": [
        lambda w, X, lam: linalg.cho_solve(
            linalg.cho_factor(hessian(w, X) + lam * np.eye(len(w))), np.eye(len(w))
        ),
        lambda w, X, lam: inv(differences(lambda point: grad(point, X, 0) + lam * point, w)),
    ],
    "softmax_probs": [
        lambda W, X: special.softmax(X @ W, axis=1),
        lambda W, X: [np.exp(x @ W - np.logaddexp.reduce(x @ W)) for x in X],
    ],
    "softmax_nll": [
        class_loss,
        lambda W, X, y: -np.sum(np.eye(W.shape[1])[y] * special.log_softmax(X @ W, axis=1)),
    ],
    "softmax_grad": [
        lambda W, X, y: X.T @ (special.softmax(X @ W, axis=1) - (y[:, None] == np.arange(W.shape[1]))),
        lambda W, X, y: differences(lambda point: class_loss(point, X, y), W).reshape(W.shape),
    ],
    "class_posterior": [bayes_rule],
}


@pytest.mark.parametrize("exercise", RIGHT)
def test_right_methods_earn_full_marks(exercise, mark):
    for seed in range(2):
        for number, method in enumerate(RIGHT[exercise]):
            verdict = mark(exercise, method, seed=seed)
            assert verdict.status == "correct", (number, seed, verdict.message)
