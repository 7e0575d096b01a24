"""The general layer of diagnosis: simple ways in which any wrong result may relate to the right one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .targets import CloseTo, NearOptimum, Target


@dataclass(frozen=True)
class Observation:
    """One result of one call."""

    actual: np.ndarray
    target: Target
    arguments: dict[str, Any]


def _invert(actual: np.ndarray) -> np.ndarray:
    is_square = actual.ndim == 2 and actual.shape[0] == actual.shape[1] and np.isfinite(actual).all()
    return np.linalg.pinv(actual) if is_square else 1 / actual


# Each name, what would undo the slip, and what to say of it.
_UNDOINGS: list[tuple[str, Callable[[np.ndarray], np.ndarray], str]] = [
    ("sign", np.negative, "has the right size and the wrong sign. Follow each minus through your formula."),
    ("transpose", np.transpose, "is the transpose of the right one. Which axis stands for what?"),
    ("inverse", _invert, "is the inverse of the right one. Is an inversion missing, or one too many?"),
    ("square", np.sqrt, "is the square of the right one. Which of the two quantities is asked for?"),
    ("root", np.square, "is the square root of the right one. Which of the two quantities is asked for?"),
    ("exponential", np.log, "is the exponential of the right one. Is a logarithm missing?"),
    ("logarithm", np.exp, "is the logarithm of the right one. Is there a logarithm too many?"),
    ("complement", lambda actual: 1 - actual, "is one minus the right one. Which of the two is asked for?"),
]


def find_relation(seen: list[Observation]) -> tuple[str, str] | None:
    """The name of a relation that holds in every observation, and the rest of a sentence about it."""
    for name, undo, sentence in _UNDOINGS:
        if all(one.target.accepts(np.asarray(undo(one.actual))) for one in seen):
            return name, sentence
    if reshaping := _reshaping(seen):
        return reshaping
    pairs = [
        (one.actual, one.target.values)
        for one in seen
        if isinstance(one.target, CloseTo | NearOptimum) and one.actual.shape == one.target.shape
    ]
    if len(pairs) < max(2, len(seen)):
        return None
    factors = np.array([np.vdot(actual, right) / np.vdot(right, right) for actual, right in pairs])
    scaled = all(one.target.accepts(one.actual / factor) for one, factor in zip(seen, factors, strict=True))
    if scaled and (multiple := _describe_factor(factors, seen)):
        return "factor", multiple
    offsets = np.array([np.mean(actual - right) for actual, right in pairs])
    shifted = all(one.target.accepts(one.actual - offset) for one, offset in zip(seen, offsets, strict=True))
    if shifted and (amount := _describe_offset(offsets, seen)):
        way = "too large" if (offsets > 0).all() else "too small" if (offsets < 0).all() else "off"
        return "offset", f"is {way} by {amount}. Is a term missing, or one too many?"
    return None


def _reshaping(seen: list[Observation]) -> tuple[str, str] | None:
    if all(one.actual.shape == one.target.shape for one in seen):
        return None
    if all(
        one.actual.squeeze().shape == tuple(size for size in one.target.shape if size != 1)
        and one.target.accepts(one.actual.reshape(one.target.shape))
        for one in seen
    ):
        return "shape", "holds the right numbers. It has an axis of length 1 too many, or too few."
    for axis in (None, 0, -1):
        if all(one.actual.ndim and one.target.accepts(np.asarray(one.actual.sum(axis))) for one in seen):
            return "not_summed", "holds the right terms, but they have not been added up."
    return None


def _describe_offset(offsets: np.ndarray, seen: list[Observation]) -> str | None:
    if _is_constant(offsets):
        return "the same amount for every input"
    for name, quantity in _quantities(seen):
        if len(seen) > 2 and _is_constant(offsets / quantity):
            return f"an amount in proportion to {name}"
        if len(seen) > 2 and _is_constant(offsets / np.log(quantity)):
            return f"an amount in proportion to the logarithm of {name}"
    return "the same amount in every entry" if _has_many_entries(seen) else None


def _describe_factor(factors: np.ndarray, seen: list[Observation]) -> str | None:
    if _is_constant(factors):
        return f"is always {factors[0]:.3g} times the right one. Check the constants in your formula."
    for name, quantity in _quantities(seen):
        for power, way in ((1, "multiplied"), (-1, "divided")):
            if np.allclose(factors, quantity**power, rtol=1e-3, atol=0):
                return f"is the right one {way} by {name}. Check where that enters your formula."
            if len(seen) > 2 and _is_constant(rest := factors / quantity**power):
                return f"is {rest[0]:.3g} times the right one, {way} by {name}. Check what scales it."
    # One number is always some multiple of another, so only arrays are evidence of a varying factor.
    if _has_many_entries(seen):
        return "is a multiple of the right one, by a factor that depends on the input. Check what scales it."
    return None


def _quantities(seen: list[Observation]) -> Iterator[tuple[str, np.ndarray]]:
    """Sizes and scalar arguments, each with its value in every observation."""
    for name in seen[0].arguments:
        values = [one.arguments[name] for one in seen]
        if all(isinstance(value, int | float) for value in values):
            yield f"`{name}`", np.array(values, dtype=float)
        elif all(isinstance(value, np.ndarray) and value.ndim == 2 for value in values):
            rows, columns = np.array([value.shape for value in values], dtype=float).T
            yield f"the number of rows of `{name}`", rows
            yield f"the number of columns of `{name}`", columns
        elif all(isinstance(value, np.ndarray) and value.ndim == 1 for value in values):
            yield f"the length of `{name}`", np.array([len(value) for value in values], dtype=float)


def _is_constant(values: np.ndarray) -> bool:
    return bool(np.isfinite(values[0]) and np.allclose(values, values[0], rtol=1e-3, atol=0))


def _has_many_entries(seen: list[Observation]) -> bool:
    return sum(one.actual.size > 1 for one in seen) >= 2
