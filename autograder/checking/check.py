"""A check is an exercise turned into numbers: all that is needed to judge an answer, and no solution."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from .verdict import Verdict

# Verdicts are keyed by the row of marks that they are for. This is the exercise's own row.
MAIN = ""
Verdicts = dict[str, Verdict]
# Calls the student's code on one of a probe's cases. It gives the one value, or none if the call did not end.
TryCase = Callable[[Any], Sequence[Any]]


@dataclass(frozen=True)
class Probe:
    """What to observe in the student's interpreter: the outcome of each case, for what `name` is bound to."""

    name: str
    cases: Sequence[Any]  # as `call_plainly` takes them
    uses: Sequence[str] = ()  # other exercises that the cases themselves call
    is_variable: bool = False  # it holds the answer itself, such as a number


class Check(ABC):
    format: ClassVar[str]  # its name in bundles and keys; `formats.py` lists them

    @property
    @abstractmethod
    def points(self) -> float:
        """Of the main row."""

    @property
    def probe(self) -> Probe | None:
        """None if the answer's text is judged, and nothing has to run."""
        return None

    @property
    def hints(self) -> Mapping[str, str]:
        """For each known mistake, by its name."""
        return {}

    @abstractmethod
    def judge(self, text: str, values: Sequence[Any] | None) -> Verdicts:
        """`text` is the answer cell, less its magic line.

        `values` has, for each of the probe's cases, the decoded result or a `Raised`. It is None if there is
        no probe, or if the probe's name is not defined.
        """

    def counterexample(self, try_case: TryCase) -> str:
        """Code that shows a wrong answer failing, for its feedback. Empty if there is none."""
        return ""

    def shown(self, text: str) -> list[str]:
        """Pieces of Markdown that a notebook displays when the answer's cell is run."""
        return []

    def withheld(self) -> "Check":
        """A check that says only whether an answer is well formed, and holds no clue to the right one."""
        return Answered(self.points)

    def without_diagnosis(self) -> Self:
        """A smaller check that gives the same scores."""
        return self

    @abstractmethod
    def stored(self) -> dict[str, Any]:
        """As JSON. The names used here are a stored format."""

    @classmethod
    @abstractmethod
    def read(cls, stored: dict[str, Any]) -> Self: ...


@dataclass(frozen=True)
class Answered(Check):
    """It says only whether a text has been written."""

    format = "answered"
    worth: float

    @property
    def points(self) -> float:
        return self.worth

    def judge(self, text: str, values: Sequence[Any] | None) -> Verdicts:
        if any(line.strip(" $") and not line.lstrip().startswith("%") for line in text.splitlines()):
            return {MAIN: Verdict("correct", self.worth, self.worth, "")}
        return {MAIN: Verdict("blank", 0.0, self.worth, "There is no answer yet.")}

    def shown(self, text: str) -> list[str]:
        return [text]

    def stored(self) -> dict[str, Any]:
        return {"points": self.worth}

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Self:
        return cls(stored["points"])
