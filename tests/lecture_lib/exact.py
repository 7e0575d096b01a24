"""Answers worked out by mpmath, to 120 digits."""

import mpmath
import numpy as np


def ridge(X, y, weights=1.0, strength=0.0):
    """Return the minimiser of Σ weights (y − Xw)² + strength ‖w‖², and the inverse of its matrix."""
    with mpmath.workdps(120):
        precise = np.vectorize(mpmath.mpf, otypes=[object])
        X, y, weights = (precise(np.asarray(a, dtype=float)) for a in (X, y, weights))
        gram = mpmath.matrix(((X.T * weights) @ X).tolist()) + strength * mpmath.eye(X.shape[1])
        inverse = gram**-1
        w = inverse * mpmath.matrix(((X.T * weights) @ y).tolist())
        return np.array(w.tolist(), dtype=float).ravel(), np.array(inverse.tolist(), dtype=float)


def ulps(found, expected):
    """Return the largest error of any entry, in units of its last place."""
    return np.max(np.abs(found - expected) / np.spacing(np.abs(expected)))
