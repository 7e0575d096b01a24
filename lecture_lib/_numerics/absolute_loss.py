"""Minimise the sum of absolute residuals, by linear programming.

The dual programme maximises yᵀa subject to Xᵀa = 0 and −1 ≤ a ≤ 1. At its solution, aₙ is the sign of the nth
residual. Examples far from a rough fit have a known sign, so only the near ones need enter the programme
(Portnoy and Koenker, 1997). The signs are checked afterwards, so the answer is the exact one.
"""

import numpy as np
from numpy.typing import NDArray

from lecture_lib._checks import Matrix, Vector
from lecture_lib._numerics import factor
from lecture_lib._numerics.least_squares import full_rank_root
from lecture_lib.errors import ConvergenceError

_REWEIGHTINGS = 20
_NEAR_EXAMPLES_PER_WEIGHT = 10
_MAX_RESCALINGS = 8


def solve(X: Matrix, y: Vector) -> Vector:
    """Return a w that minimises ‖y − Xw‖₁, or raise RankDeficientError."""
    basis = factor.inverse(full_rank_root(X)) * np.sqrt(len(X))
    Z = X @ basis
    v = _rough_fit(Z, y)
    # The solver's tolerances are absolute, so it works on residuals of typical size 1. If gross outliers
    # spoiled the rough fit, that size changes, and it works again.
    for _ in range(_MAX_RESCALINGS):
        size = _typical_size(y - Z @ v)
        v = v + size * _exact_fit(Z, (y - Z @ v) / size)
        if _typical_size(y - Z @ v) > 1e-2 * size:
            break
    return basis @ v


def _typical_size(residuals: Vector) -> float:
    sizes = np.abs(residuals)
    return float(max(np.median(sizes), 1e-12 * sizes.max())) or 1.0


def _rough_fit(Z: Matrix, y: Vector) -> Vector:
    """Return the result of a few rounds of reweighted least squares."""
    v = Z.T @ y / len(Z)
    for _ in range(_REWEIGHTINGS):
        residuals = y - Z @ v
        size = _typical_size(residuals)
        weights = 1 / np.maximum(np.abs(residuals) / size, 1e-3)
        v = v + np.linalg.lstsq(factor.weighted_gram(Z, weights), Z.T @ (weights * residuals))[0]
    return v


def _exact_fit(Z: Matrix, y: Vector) -> Vector:
    order = np.argsort(np.abs(y))
    near = np.zeros(len(y), dtype=bool)
    count = _NEAR_EXAMPLES_PER_WEIGHT * Z.shape[1] + len(y) // 100
    while True:
        near[order[:count]] = True
        v = _fit_with_known_signs(Z, y, near)
        if v is None and near.all():
            raise ConvergenceError("the linear programme for the absolute loss did not converge")
        if v is None:
            count *= 2
            continue
        wrong_sign = ~near & ((y - Z @ v >= 0) != (y >= 0))
        if not wrong_sign.any():
            return v
        near |= wrong_sign


def _fit_with_known_signs(Z: Matrix, y: Vector, near: NDArray[np.bool_]) -> Vector | None:
    """Return the fit if the far examples keep the sign of their y, or None if there is none."""
    from scipy.optimize import linprog  # Slow to import, and seldom needed.

    signs = np.where(y >= 0, 1.0, -1.0) * ~near
    result = linprog(-y[near], A_eq=Z[near].T, b_eq=-(signs @ Z), bounds=(-1, 1), options={"presolve": False})
    return -result.eqlin.marginals if result.success else None
