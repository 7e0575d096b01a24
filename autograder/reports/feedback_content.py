"""What one student's feedback says, whether it goes out as a page or as a notebook."""

from dataclasses import dataclass, replace
from itertools import groupby

from autograder.checking.verdict import Status
from autograder.course.folder import Course
from autograder.gradebook.lateness import days_begun
from autograder.gradebook.marks import BY_HAND, MARKED_BY_HAND, Mark, Record
from autograder.gradebook.outline import Outline
from autograder.gradebook.records import status_of
from autograder.reports.excerpts import Excerpt, NotebookExcerpts
from autograder.reports.pages import STATUS_WORDS, duration, points

_SHORT_QUESTION = 500  # characters


@dataclass(frozen=True)
class Section:
    """One exercise, which may have several marks."""

    title: str
    marks: list[Mark]
    excerpt: Excerpt

    @property
    def status(self) -> Status:
        statuses = {mark.verdict.status for mark in self.marks if mark.verdict.max_score} or {"blank"}
        if len(statuses) == 1 or "review" in statuses:
            return "review" if "review" in statuses else statuses.pop()
        return status_of(self._score, self._max_score)

    @property
    def score(self) -> str:
        if not self._max_score:
            return "Not counted"
        return (
            STATUS_WORDS["review"]
            if self.status == "review"
            else f"{points(self._score)} of {points(self._max_score)}"
        )

    @property
    def headline(self) -> str:
        return (
            f"{STATUS_WORDS[self.status]}: {self.score}"
            if self._max_score and self.status != "review"
            else self.score
        )

    @property
    def has_fault(self) -> bool:
        lost_marks = self._max_score > 0 and self.status not in ("correct", "review")
        return lost_marks or any(mark.verdict.wrong_step for mark in self.marks)

    @property
    def is_work_open(self) -> bool:
        """Right code is folded away, and so is a derivation whose steps are listed."""
        has_outputs = any(passage.outputs or passage.pictures for passage in self.excerpt.work)
        is_listed = any(mark.verdict.lines for mark in self.marks)
        return not is_listed and (self.status != "correct" or has_outputs or self._is_remarked_on)

    @property
    def is_question_open(self) -> bool:
        """A long question would push the feedback off the screen."""
        is_short = sum(len(passage.source) for passage in self.excerpt.question) < _SHORT_QUESTION
        return is_short and (self.status != "correct" or self._is_remarked_on)

    def label_of(self, mark: Mark) -> str:
        """For one of several marks."""
        part, verdict = mark.title.removeprefix(self.title).lstrip(": ") or "result", mark.verdict
        score = (
            "to come" if verdict.score is None else f"{points(verdict.score)} of {points(verdict.max_score)}"
        )
        return f"{part.capitalize()}: {score}." if len(self.marks) > 1 else ""

    @property
    def _is_remarked_on(self) -> bool:
        return any(mark.comment or mark.rubric for mark in self.marks)

    @property
    def _score(self) -> float:
        return sum(mark.verdict.score or 0.0 for mark in self.marks)

    @property
    def _max_score(self) -> float:
        return sum(mark.verdict.max_score for mark in self.marks)


@dataclass(frozen=True)
class Content:
    record: Record
    total: str
    remarks: list[str]  # on the total
    notices: dict[str, list[str]]  # by heading
    sections: list[Section]


def feedback_content(course: Course, outline: Outline, record: Record) -> Content:
    sections, marks = [], {mark.exercise: _told_once(mark) for mark in record.marks}
    for notebook in outline.of_variant(record.variant).notebooks:
        excerpts = NotebookExcerpts(
            course, outline, notebook, record.student, record.answers.get(notebook.name, {})
        )
        for _, group in groupby(notebook.items, key=lambda item: item.part_of or item.cell):
            items = list(group)
            own = [marks[item.exercise] for item in items]
            excerpt = excerpts.in_sequence(items[0])
            title = min((mark.title for mark in own), key=len)
            sections.append(Section(title, own, replace(excerpt, work=[]) if own[0].is_unread else excerpt))
    unread = [
        mark.verdict.message.removeprefix(f"{MARKED_BY_HAND} ") for mark in record.marks if mark.is_unread
    ]
    outdated = [
        f"The mark for “{one.title}” was given to an earlier version of your work."
        for one in record.marks
        if one.is_outdated
    ]
    notices = {
        "Please note": [*dict.fromkeys(unread), *record.warnings, *outdated],
        "Repaired before marking": record.repairs,
    }
    return Content(record, _total(record), _remarks(course, record), notices, sections)


def _told_once(mark: Mark) -> Mark:
    """Why a file could not be read stands at the top, and a heading says that a mark is still to come."""
    is_said = (
        mark.is_unread
        or mark.verdict.message == BY_HAND
        or (mark.rubric and mark.verdict.message == MARKED_BY_HAND)
    )
    return replace(mark, verdict=replace(mark.verdict, message="")) if is_said else mark


def _total(record: Record) -> str:
    if record.marks and len(record.open_reviews) == len(record.marks):
        return "Not marked yet"
    return (
        f"{points(record.score_so_far)} of {points(record.max_score)}{' so far' * bool(record.open_reviews)}"
    )


def _remarks(course: Course, record: Record) -> list[str]:
    remarks = []
    if waiting := sum(mark.verdict.max_score for mark in record.open_reviews):
        remarks.append(f"A person has yet to mark work worth {points(waiting)} point{'s' * (waiting != 1)}.")
    if record.seconds_late:
        charge = "No points were taken off for that."
        if record.late_penalty:
            rate, days = course.settings.late.percent_per_day, days_begun(record.seconds_late)
            rule = f": {rate:g}% for each day begun, which makes {min(rate * days, 100):g}%" if rate else ""
            charge = f"The total includes a penalty of {points(record.late_penalty)}{rule}."
        remarks.append(f"Handed in {duration(record.seconds_late)} late. {charge}")
    return remarks
