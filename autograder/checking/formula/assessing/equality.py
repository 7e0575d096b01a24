"""Whether two formulas that a line joins are equal in the sense meant, or certainly are not."""

from collections.abc import Set
from dataclasses import dataclass

import numpy as np

from ..evaluating.algebra import Value
from ..evaluating.names import is_probability
from ..evaluating.scope import Met
from ..extracting.chains import Sign
from ..refusals import NoValue, TooLarge
from ..table import Table
from .formulas import Formula, close, differ_by_a_constant, differ_by_a_factor, in_step, proportional, varies

_NOTHING = 1e-6  # as near to zero as a numerical derivative comes
_ROUNDING = 1e-11  # what is left of a vector whose terms cancel


@dataclass(frozen=True)
class Pair:
    """Two sides, each under one reading."""

    left: Formula
    right: Formula

    @property
    def table(self) -> Table:
        return self.left.evaluator.table

    @property
    def met(self) -> set[Met]:
        return self.left.met | self.right.met

    @property
    def has_zero(self) -> bool:
        return not self.left.value.any() or not self.right.value.any()

    @property
    def have_one_shape(self) -> bool:
        return self.left.value.shape == self.right.value.shape or self.has_zero

    @property
    def is_solved_for(self) -> bool:
        """Whether it may be an equation in the target, and not an identity."""
        is_in_the_unknown = "variable" in self.met and self.left.evaluator.answer.solves_for_the_variable
        return "target" in self.met or (is_in_the_unknown and (self.has_zero or "derivative" not in self.met))

    def holds(self, signs: Set[Sign]) -> bool:
        left, right = self.left, self.right
        has_index = bool(left.tree.free | right.tree.free)
        is_alike = left.value.shape == right.value.shape or (
            has_index and left.value.size == right.value.size
        )
        if self._are_equal(left.value, right.value, is_alike):
            return True
        if left.tree.free != right.tree.free and (entries := self.entries(0)) and close(*entries):
            return True
        if self.is_solved_for and "variable" in self.met and self.holds_at(left.evaluator.answer.target):
            return True
        return is_alike and not self.has_zero and self._holds_loosely(signs, has_index or not left.value.ndim)

    def entries(self, sample: int) -> tuple[Value, ...]:
        """The two sides entry by entry, if one has loose indices and the other has none besides."""
        sides = self.left, self.right
        indices = sorted(self.left.tree.free | self.right.tree.free)
        if not indices or all(len(one.tree.free) < len(indices) for one in sides):
            return ()
        try:
            left, right = (one.entries(indices, sample) for one in sides)
            is_alike = left.shape[-1] == right.shape[-1] or self.has_zero
            return tuple(np.broadcast_arrays(left, right)) if is_alike else ()
        except (NoValue, TooLarge, ValueError):
            return ()

    def holds_at(self, solution: Value) -> bool:
        left, right = self.at(solution)
        return self._are_equal(left, right, left.shape == right.shape, _NOTHING * bool(left.ndim))

    def at(self, solution: Value) -> tuple[Value, Value]:
        """The two values, if the target were `solution`."""
        held = {"": solution}
        if self.left.evaluator.answer.solves_for_the_variable:
            held[self.table["variable"]] = solution
        return self.left.given(held), self.right.given(held)

    def _are_equal(self, left: Value, right: Value, is_alike: bool, floor: float = 0) -> bool:
        if self.has_zero:
            return bool(max(np.abs(left).max(), np.abs(right).max()) < _NOTHING)
        return is_alike and close(left, right, floor or _ROUNDING * bool(left.ndim))

    def _holds_loosely(self, signs: Set[Sign], is_number: bool) -> bool:
        """Up to an added constant or a factor, where the line or the exercise allows one."""
        left, right, table = self.left, self.right, self.table
        is_loose, has_constant = "propto" in signs or "loose" in self.met, "constant" in self.met
        if is_loose and left.value.ndim and proportional(left.value, right.value):
            return True
        if table["group"] == 1 or not (has_constant or varies(left.at, table["group"])):
            return False
        constants_count = table["variable"] in table["fixed"] and not table["varied"]
        may_drop = is_number and "derivative" not in self.met
        may_drop &= is_loose or "approx" in signs or not constants_count
        return (
            ((may_drop or has_constant) and differ_by_a_constant(left.at, right.at))
            or (is_number and (is_loose or has_constant) and differ_by_a_factor(left.at, right.at))
            or (is_loose and may_drop and table["group"] > 2 and in_step(left.at, right.at))
        )

    def is_refuted(self, signs: Set[Sign], has_a_slip: bool) -> bool:
        """Given that it does not hold, whether the two were certainly meant to be equal.

        In an answer that is known to have a slip, less is asked of the derivative of an entry.
        """
        left, right, table = self.left, self.right, self.table
        if not (self._is_a_rule or (left.is_sure and right.is_sure)):
            return False
        operand = left.tree
        while operand.kind == "derivative" or (has_a_slip and operand.kind == "index"):
            operand = operand.args[-1]
        is_a_derivative = left.tree.kind == "derivative"
        # What an undefined L stands for is a guess, and only its derivative is sure but for a factor.
        if "loose" in self.met and not (is_a_derivative and operand.kind == "name"):
            return False
        if left.tree.free != right.tree.free:
            is_lost = is_a_derivative and right.tree.free < left.tree.free and not self.has_zero
            return has_a_slip and is_lost and "loose" not in self.met and bool(self.entries(0))
        if left.tree.free and "constant" in self.met and not has_a_slip:
            return False  # a normaliser such as Z may differ from point to point
        if not self.have_one_shape:
            return self.is_solved_for and "operation" not in right.met
        if ("propto" in signs or "constant" in self.met) and not left.value.ndim:
            return varies(left.at, table["group"])
        is_a_density = left.tree.kind == "name" and is_probability(left.tree.text)
        return not (is_a_density and table["variable"] not in table["fixed"] and self.holds({"propto"}))

    @property
    def _is_a_rule(self) -> bool:
        """Whether it differentiates a function of one free number. Other free letters may be matrices."""
        letters = self.left.evaluator.arbitrary
        is_general = len(letters) == 1 and letters == self.right.evaluator.arbitrary
        is_of_a_function = self.left.tree.kind == "derivative" or self.left.tree.text.endswith("'")
        return is_general and is_of_a_function and self.met <= {"arbitrary", "operation", "derivative"}

    def solution(self) -> Value | None:
        """The target's value by this equation, right or not. Newton's method finds it."""
        target = self.left.evaluator.answer.target
        if not self.is_solved_for or not self.have_one_shape or self.left.value.size != target.size:
            return None

        def gap(x: Value) -> Value:
            return np.ravel(np.subtract(*self.at(x.reshape(target.shape)[()])))

        x = np.ravel(target)
        for _ in range(8):
            if not np.isfinite(error := gap(x)).all():
                break
            if np.abs(error).max() < 1e-9:
                return x.reshape(target.shape)[()]
            slopes = np.array([gap(x + step) - error for step in 1e-6 * np.eye(x.size)]).T / 1e-6
            x = x - np.linalg.lstsq(np.nan_to_num(slopes), error)[0]
        return None
