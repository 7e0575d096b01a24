"""The Gaussian distribution in D dimensions."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular

from lecture_lib import _checks as check
from lecture_lib._checks import EPSILON, Array, Matrix, Vector
from lecture_lib.errors import NotPositiveDefiniteError

# The computed inverse of a symmetric matrix is symmetric only to rounding error.
_SYMMETRY_TOLERANCE = 1e-8


@dataclass(frozen=True, eq=False, init=False)
class Gaussian:
    """The distribution N(mean, cov), which cannot be changed once made.

    ``mean`` is (D,) and ``cov`` is (D, D), symmetric and positive definite. Two plain numbers, a mean and a
    variance, give D = 1. ``a + b`` is the distribution of the sum of two independent Gaussian variables.
    """

    mean: Vector
    cov: Matrix
    #: The lower triangular L with LLᵀ = cov.
    cholesky: Matrix = field(repr=False)

    def __init__(self, mean: ArrayLike, cov: ArrayLike) -> None:
        mean, cov = _mean_vector(mean), check.finite("cov", cov)
        cov = check.shaped("cov", cov if cov.ndim else [[cov]], len(mean), len(mean))
        cholesky = _cholesky(cov)
        self._freeze(mean=mean, cov=cov / 2 + cov.T / 2, cholesky=cholesky)

    @classmethod
    def from_factor(cls, mean: ArrayLike, factor: ArrayLike) -> Gaussian:
        """Return N(mean, AAᵀ) for a factor A with independent rows.

        It keeps the thin directions that rounding would erase from AAᵀ itself.
        """
        mean = _mean_vector(mean)
        factor = check.shaped("factor", factor, len(mean), "M")
        lower = np.transpose(np.linalg.qr(factor.T, mode="r"))
        pivots = np.diag(lower)
        if len(pivots) < len(mean) or (np.abs(pivots) <= 2 * EPSILON * np.linalg.norm(factor, axis=1)).any():
            raise NotPositiveDefiniteError(
                "the covariance is not positive definite: the rows of its factor are linearly dependent"
            )
        gaussian = cls.__new__(cls)
        gaussian._freeze(mean=mean, cov=factor @ factor.T, cholesky=lower * np.sign(pivots))
        return gaussian

    def _freeze(self, **arrays: Array) -> None:
        for name, array in arrays.items():
            private = array.copy()
            private.flags.writeable = False
            object.__setattr__(self, name, private)

    @property
    def dimension(self) -> int:
        """The number of coordinates, D."""
        return len(self.mean)

    @property
    def whitener(self) -> Matrix:
        """The matrix L⁻¹, which turns x − mean into independent standard normal variables."""
        return solve_triangular(self.cholesky, np.eye(self.dimension), lower=True)

    @property
    def precision(self) -> Matrix:
        """The inverse of the covariance."""
        whitener = self.whitener
        return whitener.T @ whitener

    def logpdf(self, x: ArrayLike) -> float | Vector:
        """Return log N(x | mean, cov): a float for one point (D,), or (M,) for M points (M, D)."""
        x = np.atleast_1d(check.real("x", x))
        x = check.shaped("x", x, *(["M"] if x.ndim > 1 else []), self.dimension)
        z = solve_triangular(self.cholesky, (x - self.mean).T, lower=True)
        log_determinant = 2 * np.log(np.diag(self.cholesky)).sum()
        return -0.5 * (self.dimension * np.log(2 * np.pi) + log_determinant + (z**2).sum(axis=0))

    def sample(self, n: int, rng: np.random.Generator) -> Matrix:
        """Return n draws, (n, D), each mean + Lz for a standard normal z."""
        return self.mean + rng.standard_normal((check.count("n", n), self.dimension)) @ self.cholesky.T

    def linear_map(self, A: ArrayLike, b: ArrayLike = 0.0) -> Gaussian:
        """Return the distribution of Ax + b, for an (M, D) matrix A with independent rows."""
        A = check.shaped("A", A, "M", self.dimension)
        return Gaussian.from_factor(A @ self.mean + check.per_example("b", b, len(A)), A @ self.cholesky)

    def __add__(self, other: Gaussian) -> Gaussian:
        if not isinstance(other, Gaussian):
            return NotImplemented
        if other.dimension != self.dimension:
            raise ValueError(f"cannot add Gaussians of dimensions {self.dimension} and {other.dimension}")
        return Gaussian.from_factor(self.mean + other.mean, np.hstack([self.cholesky, other.cholesky]))


def isotropic(dimension: int, precision: float) -> Gaussian:
    """Return N(0, I / precision)."""
    dimension = check.count("dimension", dimension, minimum=1)
    return Gaussian(np.zeros(dimension), np.eye(dimension) / check.positive("precision", precision))


def complete_the_square(A: ArrayLike, b: ArrayLike) -> Gaussian:
    """Return the Gaussian whose density is proportional to exp(−½ xᵀAx + bᵀx), which is N(A⁻¹b, A⁻¹)."""
    b = check.shaped("b", b, "D")
    lower = _cholesky(check.shaped("A", A, len(b), len(b)), name="A")
    factor = solve_triangular(lower, np.eye(len(b)), lower=True).T
    return Gaussian.from_factor(factor @ (factor.T @ b), factor)


def _mean_vector(mean: ArrayLike) -> Vector:
    mean = check.shaped("mean", np.atleast_1d(check.real("mean", mean)), "D")
    check.count("the length of mean", len(mean), minimum=1)
    return mean


def _cholesky(matrix: Matrix, name: str = "the covariance") -> Matrix:
    spread = np.sqrt(np.abs(np.diag(matrix)))
    if (np.abs(matrix - matrix.T) > _SYMMETRY_TOLERANCE * np.outer(spread, spread)).any():
        raise NotPositiveDefiniteError(f"{name} is not symmetric")
    try:
        lower = np.linalg.cholesky(matrix / 2 + matrix.T / 2)
    except np.linalg.LinAlgError:
        smallest = np.linalg.eigvalsh(matrix)[0]
        raise NotPositiveDefiniteError(
            f"{name} is not positive definite: its smallest eigenvalue is {smallest:.3g}"
        ) from None
    if (np.diag(lower) <= np.sqrt(len(matrix) * EPSILON) * spread).any():
        raise NotPositiveDefiniteError(f"{name} is not positive definite: it is singular to rounding error")
    return lower.astype(np.float64, copy=False)


def _over_weights(name: str, distribution: Gaussian, X: Matrix) -> Gaussian:
    """Return the distribution, having checked that it is a Gaussian over one weight for each column of X."""
    if not isinstance(distribution, Gaussian):
        raise TypeError(f"{name} must be a Gaussian, such as gaussian.isotropic(D, precision)")
    if distribution.dimension != X.shape[1]:
        raise ValueError(f"{name} has dimension {distribution.dimension}, but X has {X.shape[1]} columns")
    return distribution
