"""A question whose answer is one number."""

import math
import numbers
from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from autograder.checking.check import Check
from autograder.checking.function.suite import Case, CaseGroup, KnownMistake, Suite
from autograder.checking.function.suite_check import FunctionCheck
from autograder.checking.function.targets import CloseTo
from autograder.kinds.bench import Bench
from autograder.kinds.exercise import Exercise, Row, WrongAnswer
from autograder.kinds.function.cases import encode_argument
from autograder.kinds.practice import Presentation, verdict_in_advance
from autograder.kinds.problems import Problem

_IMPRECISE = 4  # an answer within so many tolerances is told that it is close


def _read(answer: Any) -> Any:
    """Runs in the student's interpreter. Text, a one-entry array or SymPy's value is as good as a float."""
    if answer is None:
        raise NotImplementedError
    try:
        return float(answer.item() if isinstance(answer, np.ndarray) else answer)
    except (TypeError, ValueError):
        return answer


@dataclass(frozen=True)
class Number(Exercise):
    """An answer is right within `atol` of `value`, or within `rtol` of its size, whichever is wider."""

    value: float
    _: KW_ONLY
    points: float = 1
    rtol: float | None = None  # 0.005 if neither is given, which three significant figures always meet
    atol: float = 0
    wrong: Mapping[float, str] = field(default_factory=dict)  # known wrong values, each with its hint
    public_check: bool = False  # a public check holds the number, where a student could find it

    def rows(self) -> list[Row]:
        return [Row(self.points)]

    def instructions(self) -> str:
        return f"Give one number, or code that computes it{self._to_within}."

    def stub(self) -> str:
        return f"{self.id} = None  # your number"

    def model(self) -> str:
        return f"{self.id} = {self.value:.15g}"

    def wrong_answers(self) -> list[WrongAnswer]:
        return [WrongAnswer(_mistake(value), f"{self.id} = {value:.15g}") for value in self.wrong]

    def check(self, rng: np.random.Generator, bench: Bench) -> FunctionCheck:
        group = CaseGroup("the number", self.points, extreme=False, hint="")
        mistakes = [
            KnownMistake(_mistake(value), hint, [[self._near(value).stored()]])
            for value, hint in self.wrong.items()
        ]
        close = "It is close, but not within the tolerance. Do you round too soon, or is one detail off?"
        mistakes.append(KnownMistake("imprecise", close, [[self._near(self.value, _IMPRECISE).stored()]]))
        cases = [Case(group, [], [self._near(self.value)])]
        return FunctionCheck(
            Suite(self.id, [], [], [group], cases, mistakes, "variable", encode_argument(_read))
        )

    def practice(self, check: Check) -> Presentation:
        known = [(one, self._room(one)) for one in (self.value, *self.wrong)]
        known.append((self.value, self._room(self.value, _IMPRECISE)))
        # These may overlap, so the line is cut at every end. Between two cuts, the verdict is the same.
        cuts = sorted({centre + side * room for centre, room in known for side in (-1, 1)})
        points = [(centre, centre) for centre, room in known if not room]  # a share of 0 has no width
        ranges = [
            {"low": low, "high": high, "verdict": verdict_in_advance(check, f"{self.id} = {middle!r}")}
            for low, high in (map(float, ends) for ends in [*points, *pairwise(cuts)])
            for middle in [(low + high) / 2]
            if any(abs(middle - centre) <= room for centre, room in known)
        ]
        settings = {"kind": "number", "ranges": ranges}
        return Presentation(f"Give one number{self._to_within}.", f"**{self.value:.6g}**", settings)

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if not all(isinstance(one, numbers.Real) and math.isfinite(one) for one in (self.value, *self.wrong)):
            yield Problem('its value must be one finite number, and `wrong` a dict such as {0.5: "A hint."}.')
        elif self.value == 0 and not self.atol:
            yield Problem("a share of 0 leaves no room for rounding. Give `atol`.")

    @property
    def _rtol(self) -> float:
        return (0 if self.atol else 0.005) if self.rtol is None else self.rtol

    @property
    def _to_within(self) -> str:
        """It gives no tolerance that is worked out from the value, since that would give the value away."""
        within = [f"{self.atol:g}"] * bool(self.atol) + [f"{100 * self._rtol:g}%"] * bool(self._rtol)
        return f", to within {' or '.join(within)}" if within else ""

    def _room(self, value: float, widened: float = 1) -> float:
        # The last factor keeps an answer that is exactly on the limit from failing by a rounding error.
        return widened * max(self.atol, self._rtol * abs(value), 1e-13 * abs(value)) * (1 + 1e-9)

    def _near(self, value: float, widened: float = 1) -> CloseTo:
        return CloseTo(np.array(float(value)), 0, self._room(value, widened) / max(1, abs(value)))


def _mistake(value: float) -> str:
    return f"answered_{value:.6g}"
