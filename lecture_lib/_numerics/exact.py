"""Xᵀ(y − Xw) to far more than float64's precision, from ordinary matrix products.

Numbers that are small multiples of one power of two multiply and add with no rounding. So a matrix and a
vector are cut into slices of a few bits each, BLAS multiplies the slices exactly, and only the last, tiny
slices round. The scheme is that of Ozaki, Ogita, Oishi and Rump (2012).
"""

import math
from typing import NamedTuple

import numpy as np

from lecture_lib._checks import Array, Matrix, Vector

_SIGNIFICAND_BITS = 53
_MATRIX_BITS = 26
_BLOCK_ROWS = 1024  # The slices of a block stay in the processor's cache.


class Pair(NamedTuple):
    """The unrounded sum high + low, which holds twice the digits of a float64."""

    high: Vector
    low: Vector

    def plus(self, term: Vector) -> "Pair":
        high, error = _two_sum(self.high, term)
        return _two_sum(high, error + self.low)


def normal_residual(X: Matrix, y: Vector, w: Pair, depth: int) -> Vector:
    """Return Xᵀ(y − Xw), worked to about 53 + 26 × depth bits. No entry of X may exceed 1 in size."""
    w_slices = _vector_slices(w, depth, summands=X.shape[1])
    terms = []
    for start in range(0, len(X), _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        X_slices = _slices(X[rows], 1.0, _MATRIX_BITS, depth)
        residual = _column_sums(np.vstack([y[rows], *(-w_slices @ part.T for part in X_slices)]), depth)
        residual_slices = _vector_slices(residual, depth, summands=_BLOCK_ROWS)
        terms += [residual_slices @ part for part in X_slices]
    return np.array([math.fsum(column) for column in np.vstack(terms).T.tolist()])


def power_of_two_above(size: Array) -> Array:
    """Return the next power of two, by which division is exact. Zero gives 1."""
    return np.ldexp(1.0, np.minimum(np.frexp(size)[1], 1023))


def _two_sum(a: Vector, b: Vector) -> Pair:
    """Return a + b and its rounding error (Knuth)."""
    total = a + b
    b_share = total - a
    return Pair(total, (a - (total - b_share)) + (b - b_share))


def _round_to(values: Array, unit: float) -> Array:
    """Return the nearest multiples of a power of two: adding a large number pushes the finer bits out."""
    shift = 1.5 * 2.0 ** (_SIGNIFICAND_BITS - 1) * unit
    rounded = values + shift
    rounded -= shift
    return rounded


def _bound(values: Array) -> float:
    return math.ldexp(1.0, math.frexp(np.abs(values).max())[1])


def _slices(values: Array, bound: float, bits: int, count: int) -> list[Array]:
    """Return count slices of so many bits, largest first, and then what is left over."""
    slices = []
    for level in range(1, count + 1):
        slices.append(_round_to(values, math.ldexp(bound, -bits * level)))
        values = values - slices[-1]
    return [*slices, values]


def _vector_slices(vector: Pair, depth: int, summands: int) -> Matrix:
    """Return slices, one a row, so thin that their inner products with a matrix slice are exact."""
    bits = _SIGNIFICAND_BITS - _MATRIX_BITS - summands.bit_length()
    count = math.ceil(depth * _MATRIX_BITS / bits)
    return np.array(_slices(np.array(vector), _bound(vector.high), bits, count)).sum(axis=1)


def _column_sums(terms: Matrix, depth: int) -> Pair:
    bits = _SIGNIFICAND_BITS - 2 - len(terms).bit_length()
    levels = _slices(terms, _bound(terms), bits, math.ceil(depth * _MATRIX_BITS / bits))
    total = _two_sum(levels[0].sum(axis=0), levels[1].sum(axis=0))
    for level in levels[2:]:
        total = total.plus(level.sum(axis=0))
    return total
