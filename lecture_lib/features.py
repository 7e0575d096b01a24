"""Design matrices from raw inputs. Inputs of shape (N,) count as one feature."""

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib import _checks as check
from lecture_lib._checks import Array, Matrix


def with_intercept(X: ArrayLike) -> Matrix:
    """Return X with a column of ones in front."""
    X = _inputs("X", X)
    return np.column_stack([np.ones(len(X)), X])


def polynomial(x: ArrayLike, degree: int) -> Matrix:
    """Return the columns 1, x, x², …, (N, degree + 1)."""
    return check.shaped("x", x, "N")[:, None] ** np.arange(check.count("degree", degree) + 1)


def radial_basis(x: ArrayLike, centres: ArrayLike, width: float) -> Matrix:
    """Return a bump exp(−(x − c)² / (2 width²)) for each centre c, one a column."""
    distances = check.shaped("x", x, "N")[:, None] - check.shaped("centres", centres, "M")
    return np.exp(-0.5 * (distances / check.positive("width", width)) ** 2)


def standardise(X: ArrayLike, reference: ArrayLike | None = None) -> Array:
    """Return X, in its own shape, less each feature's mean and divided by its standard deviation.

    Both come from ``reference``, which is X by default. For held-out data, pass the training inputs.
    """
    X = _inputs("X", X)
    reference = X if reference is None else check.shaped("reference", reference, "N", *X.shape[1:])
    if len(reference) == 0:
        raise ValueError("there are no examples to take a mean from")
    constant = np.flatnonzero(np.ptp(reference, axis=0) == 0)
    if constant.size:
        raise ValueError(f"column {constant[0]} is constant; standardise before adding an intercept")
    return (X - reference.mean(axis=0)) / reference.std(axis=0)


def _inputs(name: str, X: ArrayLike) -> Array:
    X = check.finite(name, X)
    return X if X.ndim == 1 else check.shaped(name, X, "N", "D")
