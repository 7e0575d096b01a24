"""What each command does, once `cli` has read its arguments and the course is open."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder import collecting, exporting, publishing
from autograder.console import say, warn
from autograder.course.folder import Course
from autograder.declaring.loading import assignment_names
from autograder.errors import CourseError
from autograder.files import write_atomically
from autograder.generating.generate import generate
from autograder.grading.work import read_folder
from autograder.records.gradebook import Gradebook
from autograder.records.lateness import Lateness
from autograder.records.marks import Record
from autograder.records.outline import Outline, read_outline
from autograder.records.reading import read_records
from autograder.records.registering import register_students
from autograder.records.stored import each_stored
from autograder.reports.class_report import FOLDER, class_report
from autograder.reports.feedback import feedback_page, write_feedback


def book(course: Course) -> Path:
    """The site offers the bundles that have been generated. With none, as in a fresh clone, all are made."""
    names = assignment_names(course.root)
    if names and not any(Path(f"{course.folder('release', name)}.zip").exists() for name in names):
        generate(course)
    return publishing.build_site(course.root)


def collect(course: Course, assignment: str, download: Path, roster: Path | None) -> None:
    with course.locked(), Gradebook(course) as gradebook:
        read_outline(gradebook, assignment)  # a mistyped name must not become a folder
        collection = collecting.collect(
            download,
            assignment,
            course.root,
            lambda student: course.folder("submitted", assignment, student),
            roster,
            course.settings.timezone,
        )
        with gradebook.engine.begin() as connection:
            register_students(connection, collection.students)
    say(collection.summary())


def report(course: Course, assignment: str) -> Path:
    with _current_records(course, assignment) as (_, records):
        path = course.root / FOLDER / f"{assignment}.html"
        write_atomically(path, class_report(course.settings.title, assignment, records))
    return path


def export(
    course: Course, assignment: str, to: str, roster: Path | None, column: str | None, feedback: Path | None
) -> bytes:
    with _current_records(course, assignment) as (outline, records):
        exported = exporting.export(records, to, course.root, assignment, roster, column)
        for warning in exported.warnings:
            warn(warning)
        if feedback:
            pages = {record.student: feedback_page(course, outline, record.student) for record in records}
            write_atomically(feedback, exporting.pack_feedback(pages, to, course.root, assignment, records))
    return exported.content


@contextmanager
def _current_records(course: Course, assignment: str) -> Iterator[tuple[Outline, list[Record]]]:
    """Marks typed in formgrader reach the penalties and the feedback pages here."""
    with course.locked(), Gradebook(course) as gradebook:
        outline = read_outline(gradebook, assignment)
        Lateness(gradebook, outline).bring_up_to_date()
        records = list(read_records(gradebook, outline))
        if not records:
            raise CourseError(f"{assignment} has no marks yet. Run `course grade {assignment}`.")
        submitters = course.submitters(assignment)
        if ungraded := sorted(set(submitters) - {record.student for record in records}):
            warn(f"These have a folder in submitted/ but no marks: {', '.join(ungraded)}.")
        if changed := _changed_since_grading(gradebook, outline, submitters):
            warn(
                f"The work of {', '.join(changed)} has changed since it was marked. Run `course grade` again."
            )
        for record in records:
            write_feedback(course, outline, record)
        yield outline, records


def _changed_since_grading(gradebook: Gradebook, outline: Outline, students: list[str]) -> list[str]:
    course = gradebook.course
    changed = []
    for stored in each_stored(gradebook, outline, students):
        work = read_folder(course.folder("submitted", outline.name, stored.student), course.layout.ignore)
        if any(
            notebook.details.get("work", work.digest) != work.digest for notebook in stored.notebooks.values()
        ):
            changed.append(stored.student)
    return changed
