"""Least squares to the last digit of float64.

A factor R with RᵀR ≈ XᵀX gives a first answer. Each correction then solves RᵀR δ = Xᵀ(y − Xw). The right-hand
side is computed almost exactly and w is held to twice the usual precision, so the iteration ends at the true
minimiser, however large the residual. The error in R only sets how fast it gets there.
"""

import numpy as np
from scipy.linalg import cho_solve

from lecture_lib._checks import EPSILON, Matrix, Vector
from lecture_lib._numerics import factor
from lecture_lib._numerics.exact import Pair, normal_residual, power_of_two_above
from lecture_lib.errors import ConvergenceError, RankDeficientError

_CHOLESKY_CONDITION = 1e4
# Past the first, rounding in QR could hide a dependence. Past the second, so could rounding in X itself.
_DOUBTFUL_CONDITION = 1e11
_SINGULAR_CONDITION = 0.5 / EPSILON
_SHALLOW, _DEEP = 2, 5
_MAX_CORRECTIONS = 200


def solve(X: Matrix, y: Vector) -> Vector:
    """Return the w that minimises ‖y − Xw‖, or raise RankDeficientError."""
    X, column_scales = _scaled(X)
    y_scale = power_of_two_above(np.abs(y).max())
    y = y / y_scale
    return _with_exact_zeros(X, y, _refine(X, y, _independent_root(X))) * (y_scale / column_scales)


def full_rank_root(X: Matrix) -> Matrix:
    """Return R with RᵀR = XᵀX, or raise RankDeficientError."""
    root = factor.gram_root(X, max_condition=_CHOLESKY_CONDITION)
    if factor.condition(root) < _DOUBTFUL_CONDITION:
        return root
    X, column_scales = _scaled(X)
    return _independent_root(X) * column_scales


def _scaled(X: Matrix) -> tuple[Matrix, Vector]:
    if len(X) < X.shape[1]:
        raise RankDeficientError(
            f"X is rank deficient: it has fewer rows ({len(X)}) than columns ({X.shape[1]}). "
            "Use more examples, fewer features or a prior."
        )
    scales = power_of_two_above(np.maximum(X.max(axis=0), -X.min(axis=0)))
    return X / scales, scales


def _independent_root(X: Matrix) -> Matrix:
    root = factor.gram_root(X, max_condition=_CHOLESKY_CONDITION)
    condition = factor.condition(root)
    if condition < _DOUBTFUL_CONDITION:
        return root
    norms = factor.column_norms(root)
    weakest = np.linalg.svd(root / norms)[2][-1]
    if condition < _SINGULAR_CONDITION:
        # With y = 0 a correction should cancel w. It cannot cancel a direction that X sends to zero.
        w = Pair(weakest / norms, np.zeros_like(weakest))
        left = w.high + cho_solve((root, False), normal_residual(X, np.zeros(len(X)), w, _DEEP))
        if np.linalg.norm(left * norms) < 0.6:
            return root
    columns = np.flatnonzero(np.abs(weakest) > 1e-6).tolist()
    cause = (
        f"columns {columns} are linearly dependent, to within rounding error"
        if len(columns) > 1
        else f"column {columns[0]} is zero"
    )
    raise RankDeficientError(f"X is rank deficient: {cause}. Drop a column, or use a prior.")


def _refine(X: Matrix, y: Vector, root: Matrix) -> Vector:
    condition = factor.condition(root)
    benign = condition <= _CHOLESKY_CONDITION
    # A generous bound on the share of the error that one correction leaves.
    contraction = min(1.0, 4 * np.sqrt(len(X)) * condition**2 * EPSILON)
    w = Pair(cho_solve((root, False), X.T @ y), np.zeros(len(root)))
    reach = np.linalg.norm(factor.inverse(root), axis=1)
    for _ in range(_MAX_CORRECTIONS):
        correction = cho_solve((root, False), normal_residual(X, y, w, _SHALLOW if benign else _DEEP))
        w = w.plus(correction)
        change = np.abs(correction).max() if benign else reach * np.linalg.norm(root @ correction)
        # A weight whose true value is 0 never settles relative to itself.
        negligible = 1e-7 * max(np.abs(w.high).max(), 1e-7)
        if (contraction * change <= EPSILON / 8 * np.maximum(np.abs(w.high), negligible)).all():
            return w.high
        if not benign and np.linalg.norm(root @ correction) <= 8 * EPSILON**2 * _size(root, w.high, y):
            return w.high
    raise ConvergenceError("least squares did not converge: the columns of X are too close to dependent")


def _with_exact_zeros(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Corrections approach a true 0 but never reach it. Take 0 if it solves the normal equations exactly."""
    rounded = np.where(np.abs(w) < EPSILON * np.abs(w).max(), 0.0, w)
    if (rounded == w).all() or normal_residual(X, y, Pair(rounded, np.zeros_like(w)), _DEEP).any():
        return w
    return rounded


def _size(root: Matrix, w: Vector, y: Vector) -> float:
    """Return the size of the terms in y − Xw, of which a Pair resolves one part in 1 / EPSILON²."""
    return float(np.linalg.norm(np.abs(root) @ np.abs(w)) + np.linalg.norm(y))
