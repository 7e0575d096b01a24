"""One coin with an unknown probability θ of heads. ``y`` holds its flips: 1 for heads, 0 for tails."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, betaln, xlog1py, xlogy

from lecture_lib import _checks as check
from lecture_lib._checks import Array, Vector


@dataclass(frozen=True)
class Beta:
    """The distribution over θ whose density is proportional to θ^(a − 1) (1 − θ)^(b − 1)."""

    a: float
    b: float

    def __post_init__(self) -> None:
        check.positive("a", self.a)
        check.positive("b", self.b)

    @property
    def mean(self) -> float:
        """The expected θ, which is also the probability that the next flip is heads."""
        return self.a / (self.a + self.b)

    @property
    def variance(self) -> float:
        """The variance of θ."""
        return self.a * self.b / (self.a + self.b) ** 2 / (self.a + self.b + 1)

    @property
    def mode(self) -> float:
        """The θ of highest density, if there is just one."""
        if self.a > 1 and self.b > 1:
            return (self.a - 1) / (self.a + self.b - 2)
        if self.a == self.b or max(self.a, self.b) < 1:
            raise ValueError(f"Beta({self.a:g}, {self.b:g}) has no single mode")
        return float(self.a > self.b)

    def logpdf(self, theta: ArrayLike) -> Array:
        """Return the log density at each θ."""
        return _log_powers(theta, self.a - 1, self.b - 1) - betaln(self.a, self.b)

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """Return the ends of the central interval that holds θ with this probability."""
        tail = (1 - check.probability("level", level)) / 2
        return float(betaincinv(self.a, self.b, tail)), float(betaincinv(self.a, self.b, 1 - tail))

    def sample(self, n: int, rng: np.random.Generator) -> Vector:
        """Return n draws of θ."""
        return rng.beta(self.a, self.b, check.count("n", n))


def nll(theta: ArrayLike, y: ArrayLike) -> Array:
    """Return −log p(y | θ) at each θ."""
    return -_log_powers(theta, *_heads_and_tails(y))


def mle(y: ArrayLike) -> float:
    """Return the θ of maximum likelihood: the share of heads."""
    heads, tails = _heads_and_tails(y)
    if heads + tails == 0:
        raise ValueError("y has no flips, so every θ is equally likely")
    return heads / (heads + tails)


def map_estimate(y: ArrayLike, prior: Beta) -> float:
    """Return the most probable θ: the mode of the posterior."""
    return posterior(y, prior).mode


def posterior(y: ArrayLike, prior: Beta) -> Beta:
    """Return p(θ | y), which is Beta(a + heads, b + tails)."""
    heads, tails = _heads_and_tails(y)
    return Beta(prior.a + heads, prior.b + tails)


def predictive(y: ArrayLike, prior: Beta) -> float:
    """Return the probability that the next flip is heads, averaged over the posterior."""
    return posterior(y, prior).mean


def log_marginal_likelihood(y: ArrayLike, prior: Beta) -> float:
    """Return log p(y) for this sequence of flips, with θ integrated out."""
    belief = posterior(y, prior)
    return float(betaln(belief.a, belief.b) - betaln(prior.a, prior.b))


def _heads_and_tails(y: ArrayLike) -> tuple[int, int]:
    y = check.labels(y, "N", 2)
    return int(y.sum()), len(y) - int(y.sum())


def _log_powers(theta: ArrayLike, heads: float, tails: float) -> Array:
    theta = check.finite("theta", theta)
    if ((theta < 0) | (theta > 1)).any():
        raise ValueError("theta must lie between 0 and 1")
    return xlogy(heads, theta) + xlog1py(tails, -theta)
