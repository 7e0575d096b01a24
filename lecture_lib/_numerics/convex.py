"""Minimise a smooth, strictly convex function to rounding error, with few Hessians.

This is Newton's method with a line search. A Hessian costs as much as many gradients, so for as long as
progress is fast the last one is kept, and corrected by the BFGS update.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from lecture_lib._checks import EPSILON, Matrix, Vector
from lecture_lib.errors import ConvergenceError

Objective: TypeAlias = Callable[[Vector], tuple[float, Vector]]

_MAX_STEPS = 500
_MAX_HALVINGS = 200
_TOLERANCE = 1e-13
_ROUNDING_ZONE = 1e-7  # A Newton step this small squares the error. If it does not, only rounding is left.
_VALUE_NOISE = 1e-12


class _Point(NamedTuple):
    w: Vector
    value: float
    gradient: Vector


def minimise(
    objective: Objective,
    hessian: Callable[[Vector], Matrix],
    first_hessian: Matrix,
    max_steps: int = _MAX_STEPS,
) -> Vector:
    """Return the minimiser, starting from 0. A unit step in any coordinate should be a large one.

    The objective returns its value and its gradient. ``first_hessian`` need only be a fair guess.
    """
    start = np.zeros(len(first_hessian))
    point = _Point(start, *objective(start))
    inverse, exact, last_length, slow_steps = _invert(first_hessian), False, np.inf, 0
    for _ in range(max_steps):
        step = -inverse @ point.gradient
        length = np.linalg.norm(step) / max(float(np.linalg.norm(point.w)), 1e-3)
        if length <= _TOLERANCE or (exact and last_length / 2 < length <= _ROUNDING_ZONE):
            return point.w + step
        slow_steps += bool(length > last_length / 2)
        if slow_steps > 2 and not exact:
            inverse, exact, slow_steps = _invert(hessian(point.w)), True, 2
            continue
        following = _line_search(objective, point, step)
        inverse = _bfgs_update(inverse, following.w - point.w, following.gradient - point.gradient)
        point, exact, last_length = following, False, float(length)
    raise ConvergenceError(f"the fit did not converge in {max_steps} steps; a stronger prior would help")


def _invert(hessian: Matrix) -> Matrix:
    """Return the inverse, with any curvature that rounding has erased raised to the level of rounding."""
    scales = np.sqrt(np.maximum(np.diag(hessian), EPSILON**8))
    curvatures, axes = np.linalg.eigh(hessian / np.outer(scales, scales))
    half = axes / np.sqrt(np.maximum(curvatures, EPSILON)) / scales[:, None]
    return half @ half.T


def _line_search(objective: Objective, point: _Point, step: Vector) -> _Point:
    for _ in range(_MAX_HALVINGS):
        trial = _Point(point.w + step, *objective(point.w + step))
        slope = point.gradient @ step
        fell = trial.value <= point.value + 1e-4 * slope + _VALUE_NOISE * abs(point.value)
        # By convexity, a slope that is still downhill proves a fall too small to see in the values.
        if fell or trial.gradient @ step <= 0:
            return trial
        step = step / 2
    raise ConvergenceError("the fit did not converge: no step lowers the objective")


def _bfgs_update(inverse: Matrix, step: Vector, gradient_change: Vector) -> Matrix:
    curvature = step @ gradient_change
    predicted = inverse @ gradient_change
    if curvature <= EPSILON * np.linalg.norm(step) * np.linalg.norm(gradient_change):
        return inverse
    unit = step / curvature
    cross = np.outer(unit, predicted)
    return inverse - cross - cross.T + (curvature + gradient_change @ predicted) * np.outer(unit, unit)
