"""What `course grade` says when it has finished."""

from collections import defaultdict
from typing import NamedTuple

from autograder.console import say, warn
from autograder.gradebook.marks import BY_HAND, Record, some_of


class _Standing(NamedTuple):
    is_late: bool
    has_answers_to_mark: bool
    has_marks: bool
    causes_of_review: list[str]
    warnings: list[str]


class Summary:
    def __init__(self, assignment: str) -> None:
        self._assignment = assignment
        self._standings: dict[str, _Standing] = {}

    def add(self, record: Record) -> None:
        """A student's later record replaces an earlier one."""
        self._standings[record.student] = _Standing(
            record.seconds_late > 0,
            any(mark.verdict.message == BY_HAND for mark in record.open_reviews),
            len(record.open_reviews) < len(record.marks),
            list(record.causes_of_review),
            [*record.warnings, *record.doubts],
        )

    @property
    def has_marked_work(self) -> bool:
        return any(one.has_marks or one.has_answers_to_mark for one in self._standings.values())

    def tell(self, graded: int, moves: list[str]) -> None:
        warned, reviews = defaultdict(list), []
        for student, standing in sorted(self._standings.items()):
            reviews += [f"{student}: {cause}" for cause in standing.causes_of_review]
            for warning in standing.warnings:
                warned[warning].append(student)
        for warning, students in warned.items():
            warn(f"{some_of(students)}: {warning}")
        for heading, lines in (("Marks that moved", sorted(moves)), ("A person must review", reviews)):
            if lines:
                say("\n  ".join([f"{heading}:", *lines]))
        by_hand = sum(one.has_answers_to_mark for one in self._standings.values())
        counts = [
            (len(self._standings) - graded, "already up to date"),
            (sum(one.is_late for one in self._standings.values()), "late"),
            (by_hand, "with answers to mark by hand"),
        ]
        rest = "".join(f", {count} {words}" for count, words in counts if count)
        say(f"{self._assignment}: {graded} graded{rest}.", "bold")
        if by_hand or reviews:
            say(f"Next: course mark {self._assignment}")
