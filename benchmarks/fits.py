"""Time each fit of lecture_lib against scikit-learn's, and measure the accuracy of both.

Times are CPU times with one BLAS thread, the best of several runs. Where scikit-learn has a choice of solver
and tolerance, the rival is the fastest setting whose error is at most TARGET, or else the most accurate.
An error is the distance to the optimum relative to the weights' length, estimated by one Newton step from a
gradient in extended precision. For the absolute loss it is the relative excess over lecture_lib's loss.
"""

import argparse
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn import linear_model
from threadpoolctl import threadpool_limits

from lecture_lib import gaussian, linear, logistic, softmax

Array = NDArray[Any]
Fit = Callable[[], Array]

FEATURES, CLASSES = 50, 4
NOISE_PRECISION, PRIOR_PRECISION = 0.25, 2.0
TARGET = 1e-10
LARGEST_QUANTILE_REGRESSION = 10_000  # scikit-learn takes minutes beyond this.


class Contest(NamedTuple):
    name: str
    ours: Fit
    rivals: dict[str, Fit]
    error: Callable[[Array], float]


class Result(NamedTuple):
    seconds: float
    error: float


def coefficients(model: Any, X: Array, y: Array, **options: Array) -> Fit:
    return lambda: model.set_params(fit_intercept=False).fit(X, y, **options).coef_.T.squeeze()


def newton_error(w: Array, gradient: Array, hessian: Array) -> float:
    step = np.linalg.lstsq(hessian, gradient.astype(np.float64), rcond=1e-12)[0]
    return float(np.linalg.norm(step) / np.linalg.norm(w))


def squares_error(X: Array, y: Array, weights: Array | float, ridge: float, l1: float, w: Array) -> float:
    precise = w.astype(np.longdouble)
    gradient = (weights * (X @ precise - y)) @ X + ridge * precise + l1 * np.sign(w)
    hessian = (X.T * weights) @ X + ridge * np.eye(len(w))
    moving = (w != 0) | (np.abs(gradient) > l1)
    return newton_error(w, gradient[moving], hessian[np.ix_(moving, moving)])


def logistic_error(X: Array, y: Array, ridge: float, w: Array) -> float:
    gradient = (1 / (1 + np.exp(-(X @ w.astype(np.longdouble)))) - y) @ X + ridge * w
    return newton_error(w, gradient, logistic.hessian(w, X) + ridge * np.eye(len(w)))


def softmax_error(X: Array, y: Array, ridge: float, W: Array) -> float:
    odds = np.exp(X @ W.astype(np.longdouble))
    gradient = (odds / odds.sum(axis=1, keepdims=True) - np.eye(CLASSES)[y]).T @ X + ridge * W.T
    return newton_error(W, gradient.ravel(), softmax.hessian(W, X) + ridge * np.eye(W.size))


def regressions(X: Array, rng: np.random.Generator) -> Iterator[Contest]:
    y = X @ rng.normal(size=FEATURES) + rng.normal(size=len(X)) / np.sqrt(NOISE_PRECISION)
    weights = rng.uniform(0.5, 2, len(X))
    prior, ridge = gaussian.isotropic(FEATURES, PRIOR_PRECISION), PRIOR_PRECISION / NOISE_PRECISION
    yield Contest(
        "linear.mle",
        partial(linear.mle, X, y),
        {"LinearRegression": coefficients(linear_model.LinearRegression(), X, y)},
        partial(squares_error, X, y, 1.0, 0, 0),
    )
    yield Contest(
        "linear.weighted_mle",
        partial(linear.weighted_mle, X, y, weights),
        {"LinearRegression": coefficients(linear_model.LinearRegression(), X, y, sample_weight=weights)},
        partial(squares_error, X, y, weights, 0, 0),
    )
    ridges = {"Ridge": coefficients(linear_model.Ridge(ridge), X, y)}
    ridge_error = partial(squares_error, X, y, 1.0, ridge, 0)
    yield Contest(
        "linear.map_estimate", partial(linear.map_estimate, X, y, NOISE_PRECISION, prior), ridges, ridge_error
    )
    yield Contest(
        "linear.posterior", lambda: linear.posterior(X, y, NOISE_PRECISION, prior).mean, ridges, ridge_error
    )
    l1 = 0.1 * len(X)
    lasso = partial(linear_model.Lasso, l1 / len(X), precompute=True, max_iter=10**5)
    yield Contest(
        "linear.l1_map_estimate",
        partial(linear.l1_map_estimate, X, y, 1.0, 1 / l1),
        {f"Lasso {tol:g}": coefficients(lasso(tol=tol), X, y) for tol in (1e-10, 1e-13)},
        partial(squares_error, X, y, 1.0, 0, l1),
    )
    yield evidence(X, y)
    if len(X) <= LARGEST_QUANTILE_REGRESSION:
        yield absolute_loss(X, y)


def evidence(X: Array, y: Array) -> Contest:
    def rival() -> Array:
        flat = {"alpha_1": 0, "alpha_2": 0, "lambda_1": 0, "lambda_2": 0}
        model = linear_model.BayesianRidge(fit_intercept=False, tol=1e-12, **flat).fit(X, y)
        return np.array([model.alpha_, model.lambda_])

    def error(precisions: Array) -> float:
        """Return how far the precisions are from the equations that hold at the maximum."""
        beta, lam = precisions
        belief = linear.posterior(X, y, beta, gaussian.isotropic(FEATURES, lam))
        effective = FEATURES - lam * np.trace(belief.cov)
        implied = (
            (len(X) - effective) / np.sum((y - X @ belief.mean) ** 2),
            effective / np.sum(belief.mean**2),
        )
        return float(np.abs(implied / precisions - 1).max())

    return Contest(
        "linear.maximise_marginal_likelihood",
        lambda: np.array(linear.maximise_marginal_likelihood(X, y)),
        {"BayesianRidge": rival},
        error,
    )


def absolute_loss(X: Array, y: Array) -> Contest:
    model = linear_model.QuantileRegressor(alpha=0, solver="highs-ipm")
    lowest = np.abs(y - X @ linear.laplace_mle(X, y)).sum()
    return Contest(
        "linear.laplace_mle",
        partial(linear.laplace_mle, X, y),
        {"QuantileRegressor": coefficients(model, X, y)},
        lambda w: float(np.abs(y - X @ w).sum() / lowest - 1),
    )


def classifications(X: Array, rng: np.random.Generator) -> Iterator[Contest]:
    prior = gaussian.isotropic(FEATURES, PRIOR_PRECISION)
    for model, n_classes, error in ((logistic, 2, logistic_error), (softmax, CLASSES, softmax_error)):
        scores = X @ rng.normal(size=(FEATURES, n_classes)) / np.sqrt(FEATURES)
        y = np.argmax(scores + rng.gumbel(size=scores.shape), axis=1)
        for fit, ridge in (
            (partial(model.mle, X, y), 0.0),
            (partial(model.map_estimate, X, y, prior), PRIOR_PRECISION),
        ):
            rival = partial(linear_model.LogisticRegression, C=1 / ridge if ridge else np.inf, max_iter=1000)
            rivals = {
                f"{solver} {tol:g}": coefficients(rival(solver=solver, tol=tol), X, y)
                for solver in ("lbfgs", "newton-cholesky", "newton-cg")
                for tol in (1e-8, 1e-12)
            }
            name = f"{model.__name__.removeprefix('lecture_lib.')}.{fit.func.__name__}"
            yield Contest(name, fit, rivals, partial(error, X, y, ridge))


def measure(fit: Fit, error: Callable[[Array], float]) -> Result:
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1:
        start = time.process_time()
        answer = fit()
        times.append(time.process_time() - start)
    return Result(min(times), error(answer))


def report(contest: Contest, n_examples: int) -> None:
    ours = measure(contest.ours, contest.error)
    rivals = {name: measure(fit, contest.error) for name, fit in contest.rivals.items()}
    name = min(rivals, key=lambda name: (max(rivals[name].error, TARGET), rivals[name].seconds))
    print(
        f"{contest.name:36}{n_examples:8}{ours.seconds * 1000:9.1f}{ours.seconds / rivals[name].seconds:8.3f}"
        f"{ours.error:11.1e}{rivals[name].error:13.1e}  {name}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[10_000, 100_000], help="numbers of examples")
    sizes = parser.parse_args().sizes
    print(f"{'fit':36}{'N':>8}{'our ms':>9}{'ratio':>8}{'our error':>11}{'their error':>13}  rival")
    # Tight tolerances make scikit-learn warn; its error column shows what it reached.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for n_examples in sizes:
            rng = np.random.default_rng(0)
            X = rng.normal(size=(n_examples, FEATURES)) + 0.5 * rng.normal(size=(n_examples, 1))
            for contest in (*regressions(X, rng), *classifications(X, rng)):
                report(contest, n_examples)


if __name__ == "__main__":
    main()
