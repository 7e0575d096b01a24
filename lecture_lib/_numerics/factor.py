"""The triangular R with RᵀR = XᵀX, by the cheapest method that is accurate enough."""

import numpy as np
from scipy.linalg import lapack, solve_triangular

from lecture_lib._checks import EPSILON, Matrix, Vector

_BLOCK_ROWS = 1024
# Outside this range, sums of squares overflow or lose digits to underflow.
_SAFE_SQUARES = 1e-280, 1e280


def cholesky_root(gram: Matrix, max_condition: float) -> Matrix | None:
    """Return R from XᵀX, or None if X is worse conditioned than this. It loses digits as condition²."""
    squares = np.diag(gram)
    if not _SAFE_SQUARES[0] < squares.min() <= squares.max() < _SAFE_SQUARES[1]:
        return None
    root, failed = lapack.dpotrf(gram)
    return None if failed or condition(root) > max_condition else root


def qr_root(X: Matrix) -> Matrix:
    """Return R, (D, D), by Householder QR, a block of rows at a time. X may have any rank."""
    width = X.shape[1]
    block_rows = max(_BLOCK_ROWS, 4 * width)
    if len(X) > block_rows:
        return qr_root(np.vstack([qr_root(X[at : at + block_rows]) for at in range(0, len(X), block_rows)]))
    root = np.zeros((width, width))
    root[: len(X)] = np.linalg.qr(X, mode="r")
    return root


def gram_root(X: Matrix, extra_rows: Matrix | None = None, max_condition: float = 100.0) -> Matrix:
    """Return R with RᵀR = XᵀX + EᵀE, where E holds the extra rows."""
    extra_rows = X[:0] if extra_rows is None else extra_rows
    with np.errstate(over="ignore", invalid="ignore"):
        root = cholesky_root(X.T @ X + extra_rows.T @ extra_rows, max_condition)
    return qr_root(np.vstack([qr_root(X), extra_rows])) if root is None else root


def column_norms(root: Matrix) -> Vector:
    """Return the length of each column, with 1 for a column of zeros."""
    norms = np.hypot.reduce(root, axis=0, initial=0.0)
    return np.where(norms > 0, norms, 1.0)


def condition(root: Matrix) -> float:
    """Return the condition number once each column has length 1, so that units do not count."""
    singular_values = np.linalg.svd(root / column_norms(root), compute_uv=False)
    return float(singular_values[0] / max(singular_values[-1], EPSILON**2)) or np.inf


def inverse(root: Matrix) -> Matrix:
    return solve_triangular(root, np.eye(len(root)))


def weighted_gram(X: Matrix, weights: Vector) -> Matrix:
    """Return Xᵀ diag(weights) X for weights of at least 0, with no copy of X."""
    gram = np.zeros((X.shape[1], X.shape[1]))
    roots = np.sqrt(weights)[:, None]
    for start in range(0, len(X), _BLOCK_ROWS):
        block = X[start : start + _BLOCK_ROWS] * roots[start : start + _BLOCK_ROWS]
        gram += block.T @ block
    return gram
