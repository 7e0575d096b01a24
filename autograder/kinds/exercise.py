"""The protocol that every kind of exercise follows. No other module asks which kind it has."""

import keyword
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from textwrap import dedent
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from autograder.checking.check import MAIN, Check
from autograder.kinds.bench import Bench
from autograder.kinds.practice import Presentation
from autograder.kinds.problems import Place, Problem, here

STANDARD = "standard"  # the name of the book's edition, and of an exercise's first form
# What an answer is written in. LaTeX stands in a code cell, below a line of magic.
Language = Literal["python", "latex", "markdown"]


@dataclass(frozen=True)
class Row:
    """One mark that an exercise gives. In exports it is named `<id>`, or `<id>_<part>`."""

    points: float
    part: str = MAIN  # the key of its verdict, among those that the check gives
    by_hand: bool = False  # at most one row of an exercise
    rubric: tuple[tuple[str, float], ...] = ()  # for the person: each item's words and points

    def name(self, exercise: str) -> str:
        return f"{exercise}_{self.part}" if self.part else exercise

    def cell(self, exercise: str) -> str:
        """The cell that carries its points. A person marks the answer's own cell."""
        return exercise if self.by_hand else f"test_{self.name(exercise)}"


class WrongAnswer(NamedTuple):
    mistake: str  # the name that its verdict must give
    source: str  # of the answer's cell
    place: Place | None = None


class RightAnswer(NamedTuple):
    """By another method than the model solution's, such as an optimiser that stops near the exact answer."""

    name: str
    source: str
    place: Place | None = None


def tidy(text: str) -> str:
    return dedent(text).strip()


def _is_rubric(value: object) -> bool:
    return isinstance(value, Mapping) and all(
        isinstance(words, str) and words.strip() and isinstance(points, int | float) and math.isfinite(points)
        for words, points in value.items()
    )


@dataclass(frozen=True, kw_only=True)
class Exercise(ABC):
    """One form of one exercise."""

    language: ClassVar[Language] = "python"
    texts: ClassVar[tuple[str, ...]] = ("title", "statement")  # the fields that may hold placeholders
    how_to: ClassVar[str] = ""  # Markdown that a notebook has once, at the first exercise of this kind

    # In a file of cells, the first four come from its name, its place and the Markdown above it.
    id: str = ""  # the grade_id of the answer cell; the same in every form
    position: float = math.inf  # exercises appear in the notebook in rising order
    title: str = ""
    statement: str = ""  # Markdown: why it matters, then what to do
    section: str = ""  # the MyST label of the book's section that hints link to
    public_check: bool = True  # if not, `%check` says only whether an answer is well formed
    # For the row that a person marks: each item's words and points. Students see it only in feedback.
    rubric: Mapping[str, float] = field(default_factory=dict, compare=False)
    values: Mapping[str, Any] = field(default_factory=dict, compare=False)  # for placeholders in its texts
    place: Place = field(default_factory=here, compare=False, repr=False)

    @abstractmethod
    def rows(self) -> list[Row]: ...

    def rows_with_rubric(self) -> list[Row]:
        items = tuple((tidy(words), float(points)) for words, points in self.rubric.items())
        return [replace(row, rubric=items) if row.by_hand else row for row in self.rows()]

    @abstractmethod
    def stub(self) -> str:
        """The answer's cell as students get it."""

    @abstractmethod
    def model(self) -> str:
        """The answer's cell in the answer key."""

    def instructions(self) -> str:
        """Markdown that every exercise of this kind has below its statement."""
        return ""

    def question(self) -> str:
        return f"{tidy(self.statement)}\n\n{self.instructions()}".strip()

    def with_texts(self, fill: Callable[[str], str]) -> Self:
        filled: dict[str, Any] = {name: fill(getattr(self, name)) for name in self.texts}
        if _is_rubric(self.rubric):
            filled["rubric"] = {fill(words): points for words, points in self.rubric.items()}
        return replace(self, **filled)

    def wrong_answers(self) -> list[WrongAnswer]:
        return []

    def right_answers(self) -> list[RightAnswer]:
        return []

    def check(self, rng: np.random.Generator, bench: Bench) -> Check | None:
        """Draw inputs and tabulate what is expected. None if only a person judges the answer."""
        return None

    def scores_on_a_draw(self, rng: np.random.Generator, bench: Bench) -> list[float]:
        """What each wrong answer earns, then each right one.

        Empty if that cannot depend on the inputs drawn.
        """
        return []

    def application_cell(self) -> tuple[str, str]:
        """An introduction, and code that puts the answer to work once it earns marks."""
        return "", ""

    def practice(self, check: Check) -> Presentation:
        """How a page of the book shows it, given the check that has passed the gates."""
        raise Problem("its kind of answer cannot be given in a page, so it cannot be practice.")

    def problems(self) -> Iterator[Problem]:
        """What is wrong with the declaration itself, before anything is run."""
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,49}", self.id) or keyword.iskeyword(self.id):
            yield Problem("its id must be a Python name of at most 50 ASCII characters. Rename it.")
        if any(not row.points >= 0 for row in self.rows()):
            yield Problem("its points must be 0 or more.")
        by_hand = sum(row.points for row in self.rows() if row.by_hand)
        if not _is_rubric(self.rubric):
            yield Problem('`rubric` is a dict of words and points, such as {"Names the cause": 1}.')
        elif self.rubric and not by_hand:
            yield Problem("it has a rubric, but no points that a person gives.")
        elif any(abs(points) > by_hand for points in self.rubric.values()):
            yield Problem(f"an item of its rubric is worth more than the {by_hand:g} that a person gives.")

    def check_problems(self, public: Check, hidden: Check) -> Iterator[Problem]:
        """What is wrong with the two checks that were drawn, seen side by side."""
        yield from ()

    def model_problems(self, check: Check) -> Iterator[Problem]:
        """Gates of this kind's own on a check that was drawn, besides those that every kind passes."""
        yield from ()
