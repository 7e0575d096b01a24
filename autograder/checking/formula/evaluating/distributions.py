"""The named distributions: their densities, and weighted points that average over them.

Each level of points is finer than the last. An average is trusted once two levels agree.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from ..refusals import Unreadable
from . import algebra
from .algebra import ShapeMisfit, Value, as_value, binomial, is_column

LEVELS = range(4)
Points = list[tuple[Value, float]]


def _normal(x: Value, mean: Value, covariance: Value) -> Value:
    if not (x.ndim or mean.ndim or covariance.ndim) and 0 < covariance < np.inf:  # each term of a likelihood
        return np.exp(-((x - mean) ** 2) / covariance / 2) / np.sqrt(2 * np.pi * covariance)
    gap = np.atleast_2d(algebra.add(x, -mean))
    covariance = covariance if covariance.ndim else covariance * np.eye(len(gap))
    if not is_column(gap) or covariance.shape != (len(gap), len(gap)):
        raise ShapeMisfit("a density of {} has {} for its covariance", x, covariance)
    exponent = as_value(gap.T @ algebra.inverse(covariance) @ gap)
    return np.exp(-exponent / 2) / np.sqrt(np.linalg.det(2 * np.pi * covariance))


_DENSITIES: dict[str, Callable[..., Value]] = {
    "Normal": _normal,
    "Bernoulli": lambda x, chance: chance**x * (1 - chance) ** (1 - x),
    "Binomial": lambda x, count, chance: binomial(count, x) * chance**x * (1 - chance) ** (count - x),
    "Poisson": lambda x, rate: np.exp(x * np.log(rate) - rate - algebra.log_gamma(x + 1)),
    "Beta": lambda x, a, b: x ** (a - 1) * (1 - x) ** (b - 1) / algebra.beta(a, b),
    "Gamma": lambda x, a, rate: np.exp(a * np.log(rate * x) - rate * x - algebra.log_gamma(a)) / x,
}


def density(family: str, arguments: list[Value]) -> Value:
    """The point comes first. The entries of a vector are independent, unless they are jointly Gaussian."""
    function = _DENSITIES[family]
    if len(arguments) != function.__code__.co_argcount:
        raise Unreadable("it is not clear at which point a density is taken")
    if family != "Normal" and len({one.shape for one in arguments} - {()}) > 1:
        raise Unreadable("the arguments of a density differ in shape")
    return value.prod() if (value := function(*arguments)).ndim else value


def interval_points(lower: float, upper: float, level: int) -> Points:
    """Tanh-sinh quadrature. Either end may be infinite."""
    step = 0.5 ** (level + 2)
    t = np.arange(-3, 3 + step / 2, step)
    u = 1 / (1 + np.exp(-np.pi * np.sinh(t)))
    weights = step * np.pi * np.cosh(t) * u * (1 - u)
    if np.isfinite(lower) and np.isfinite(upper):
        return list(zip(lower + (upper - lower) * u, (upper - lower) * weights, strict=True))
    right, left = np.isinf(upper), np.isinf(lower)
    x = np.nan_to_num([lower, upper], posinf=0, neginf=0).sum() + right * u / (1 - u) - left * (1 - u) / u
    return list(zip(x, weights * (right / (1 - u) ** 2 + left / u**2), strict=True))


def points(family: str, parameters: list[Value], level: int) -> Points:
    if family == "Normal" and len(parameters) == 2:
        return _normal_points(parameters[0], parameters[1], level)
    if not parameters or any(one.ndim or not 0 < one < 1000 for one in parameters):
        raise Unreadable("a distribution's parameters must be positive numbers")
    if family in ("Beta", "Gamma"):
        grid = interval_points(0, 1 if family == "Beta" else np.inf, level)
    else:
        most = {"Bernoulli": 1, "Binomial": parameters[0]}.get(family, 3 * parameters[0] + 30)
        grid = [(count, 1.0) for count in np.arange(most + 1.0)]
    return [(x, weight * density(family, [x, *parameters])) for x, weight in grid]


def typical(family: str, parameters: list[Value]) -> Value:
    """A value that stands for a random name outside any average. Equal laws give equal values."""
    grid = points(family, parameters, 0)
    return grid[0][0] if family == "Normal" else max(grid, key=lambda point: point[1])[0]


def _normal_points(mean: Value, covariance: Value, level: int) -> Points:
    root: Any = algebra.power(covariance, np.float64(0.5))
    if not mean.ndim and not root.ndim:
        nodes, weights = _hermite_points(level)
        return list(zip(mean + root * nodes, weights, strict=True))
    n = len(root if root.ndim else mean)
    axes = _random_axes(n, level)
    offsets = [algebra.multiply([root, as_value(axis)]) for axis in [*axes, *-axes]]
    return [(algebra.add(mean, offset), 0.5 / n) for offset in offsets]


@functools.cache
def _hermite_points(level: int) -> tuple[Value, Value]:
    nodes, weights = np.polynomial.hermite_e.hermegauss((2, 3, 24, 40)[level])
    return nodes, weights / weights.sum()


@functools.lru_cache(maxsize=64)
def _random_axes(n: int, level: int) -> Value:
    """Two points on each of them are exact for cubics."""
    return np.linalg.qr(np.random.default_rng(level).normal(size=(n, n)))[0] * np.sqrt(n)
