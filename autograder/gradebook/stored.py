"""Submissions as the gradebook holds them, read a batch at a time so that memory stays flat."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sql

from autograder.gradebook.database import MANUAL, REASONS, TABLES, Gradebook
from autograder.gradebook.outline import Outline
from autograder.gradebook.reasons import Reasons

BATCH = 25


@dataclass
class StoredNotebook:
    row: str
    late_penalty: float | None
    fingerprint: str | None  # of the work and the exercise that gave these marks
    reasons: Reasons
    grades: dict[str, sql.Row[Any]] = field(default_factory=dict)  # by the cell's row
    comments: dict[str, sql.Row[Any]] = field(default_factory=dict)
    manual: dict[str, sql.Row[Any]] = field(default_factory=dict)  # by the grade's id

    @property
    def score(self) -> float:
        return sum(score_of(grade) or 0.0 for grade in self.grades.values())


@dataclass
class StoredSubmission:
    row: str
    student: str
    name: str
    submitted_at: datetime | None
    due: datetime | None
    extension: timedelta | None
    notebooks: dict[str, StoredNotebook] = field(default_factory=dict)  # by name

    @property
    def variant(self) -> str:
        return next((notebook.reasons.variant for notebook in self.notebooks.values()), "")

    @property
    def seconds_late(self) -> float:
        if self.submitted_at is None or self.due is None:
            return 0.0
        return max(0.0, (self.submitted_at - self.due - (self.extension or timedelta())).total_seconds())


def score_of(grade: sql.Row[Any]) -> float | None:
    """As nbgrader reckons it, except that a cell which nobody has marked has no score."""
    base = grade.auto_score if grade.manual_score is None else grade.manual_score
    return None if base is None else base + (grade.extra_credit or 0.0)


def points_of(share: float | None, worth: float) -> float | None:
    return None if share is None else round(share * worth, 10)


def is_same_score(first: float | None, second: float | None) -> bool:
    """Rescaling may have moved the last digits."""
    return first is second if first is None or second is None else abs(first - second) < 1e-7


def graded_students(gradebook: Gradebook, outline: Outline) -> list[str]:
    submissions = TABLES["submitted_assignment"]
    query = sql.select(submissions.c.student_id).where(submissions.c.assignment_id == outline.row)
    with gradebook.engine.connect() as connection:
        return sorted(connection.scalars(query))


def student_names(gradebook: Gradebook) -> dict[str, str]:
    """Of everyone in the gradebook, by id."""
    with gradebook.engine.connect() as connection:
        return {row.id: _name(row) for row in connection.execute(TABLES["student"].select())}


def _name(row: sql.Row[Any]) -> str:
    return " ".join(filter(None, [row.first_name, row.last_name]))


def in_batches(students: Sequence[str]) -> Iterator[Sequence[str]]:
    return (students[start : start + BATCH] for start in range(0, len(students), BATCH))


def each_stored(
    gradebook: Gradebook, outline: Outline, students: Sequence[str]
) -> Iterator[StoredSubmission]:
    for batch in in_batches(students):
        with gradebook.engine.connect() as connection:
            found = load(connection, outline, batch)
        yield from (found[student] for student in batch if student in found)


def load(
    connection: sql.Connection, outline: Outline, students: Sequence[str]
) -> dict[str, StoredSubmission]:
    if not (submissions := _submissions(connection, outline, students)):
        return {}
    names = {notebook.row: notebook.name for notebook in outline.notebooks}
    table = TABLES["submitted_notebook"]
    query = (
        sql.select(table, REASONS.c.fingerprint, REASONS.c.details)
        .outerjoin(REASONS, REASONS.c.submitted_notebook_id == table.c.id)
        .where(table.c.notebook_id.in_(names), table.c.assignment_id.in_(submissions))
    )
    notebooks = {}
    for row in connection.execute(query):
        notebook = StoredNotebook(
            row.id, row.late_submission_penalty, row.fingerprint, Reasons.read(row.details)
        )
        notebooks[row.id] = submissions[row.assignment_id].notebooks[names[row.notebook_id]] = notebook
    owners = {}
    for row in _cell_rows(connection, "grade", [item.row for item in outline.items], list(notebooks)):
        owners[row.id] = notebooks[row.notebook_id]
        owners[row.id].grades[row.cell_id] = row
    touched = MANUAL.select().where(MANUAL.c.grade_id.in_(owners))
    for row in connection.execute(touched):
        owners[row.grade_id].manual[row.grade_id] = row
    commented = [cell for notebook in outline.notebooks for cell in notebook.comment_rows.values()]
    for row in _cell_rows(connection, "comment", commented, list(notebooks)):
        notebooks[row.notebook_id].comments[row.cell_id] = row
    return {submission.student: submission for submission in submissions.values()}


def _submissions(
    connection: sql.Connection, outline: Outline, students: Sequence[str]
) -> dict[str, StoredSubmission]:
    table, student, assignment = (TABLES[name] for name in ("submitted_assignment", "student", "assignment"))
    query = (
        sql.select(table, student.c.first_name, student.c.last_name, assignment.c.duedate)
        .join_from(table, student)
        .join_from(table, assignment)
        .where(table.c.assignment_id == outline.row, table.c.student_id.in_(students))
    )
    found = {}
    for row in connection.execute(query):
        found[row.id] = StoredSubmission(
            row.id, row.student_id, _name(row), row.timestamp, row.duedate, row.extension
        )
    return found


def _cell_rows(
    connection: sql.Connection, name: str, cells: list[str], notebooks: list[str]
) -> sql.Result[Any]:
    # nbgrader's only index on these tables starts with the cell, so the cells have to be named.
    table = TABLES[name]
    return connection.execute(
        table.select().where(table.c.cell_id.in_(cells), table.c.notebook_id.in_(notebooks))
    )
