"""From the gradebook's rows to each student's marks and the reasons for them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograder.checking.verdict import Status, Verdict
from autograder.course.ledger import late_students
from autograder.gradebook.database import Gradebook
from autograder.gradebook.manual import StoredAnswer, answers_of
from autograder.gradebook.marks import BY_HAND, MARKED_BY_HAND, Mark, Record, RubricLine
from autograder.gradebook.outline import Item, NotebookOutline, Outline
from autograder.gradebook.rubrics import Rubric, read_rubrics
from autograder.gradebook.stored import (
    StoredSubmission,
    each_stored,
    graded_students,
    is_same_score,
    score_of,
)


class RecordReader:
    """For reading a class in parts. What all of its records share is read once."""

    def __init__(self, gradebook: Gradebook, outline: Outline) -> None:
        self._gradebook, self._outline = gradebook, outline
        self._marked_late = late_students(gradebook.course.root, outline.name)
        with gradebook.engine.connect() as connection:
            self._rubrics = read_rubrics(connection, outline)

    def of(self, students: Sequence[str]) -> Iterator[Record]:
        for submission in each_stored(self._gradebook, self._outline, students):
            yield _record(self._outline, submission, self._rubrics, submission.student in self._marked_late)


def read_records(
    gradebook: Gradebook, outline: Outline, students: Sequence[str] | None = None
) -> Iterator[Record]:
    chosen = graded_students(gradebook, outline) if students is None else students
    return RecordReader(gradebook, outline).of(chosen)


def status_of(score: float, max_score: float) -> Status:
    return "correct" if score >= max_score else "partial" if score > 0 else "wrong"


def _record(
    outline: Outline, submission: StoredSubmission, rubrics: dict[str, Rubric], is_marked_late: bool
) -> Record:
    answers = {answer.item.row: answer for answer in answers_of(outline, submission)}
    marks: list[Mark] = []
    repairs, warnings = [], []
    for notebook in outline.notebooks:
        comments = _comments(notebook, submission)
        for item in notebook.items:
            if answer := answers.get(item.row):
                marks.append(_mark(answer, rubrics[answer.item.rubric_id], comments[item.cell]))
            else:
                marks.append(Mark(item.exercise, item.title, _waiting(item)))
        if stored := submission.notebooks.get(notebook.name):
            place = f"{notebook.name}: " if len(outline.notebooks) > 1 else ""
            repairs += [place + repair for repair in stored.reasons.repairs]
            warnings += stored.reasons.warnings
    is_open = any(one.needs_a_person for one in answers.values())
    private = [note for one in submission.notebooks.values() if is_open and (note := one.reasons.private)]
    if outline.kit and any(not one.found and one.grade.auto_score is not None for one in answers.values()):
        private.append("Stock nbgrader marked this, and it knows no variants. `course grade` mends that.")
    if is_marked_late and (submission.submitted_at is None or submission.due is None):
        warnings.append("The LMS marked this as late. How late is not known, so no penalty was taken.")
    return Record(
        submission.student,
        outline.name,
        marks,
        submission.name,
        repairs,
        list(dict.fromkeys(warnings)),
        submission.submitted_at,
        submission.seconds_late,
        sum(notebook.late_penalty or 0.0 for notebook in submission.notebooks.values()),
        {name: notebook.reasons.answers for name, notebook in submission.notebooks.items()},
        submission.variant,
        private,
    )


def _comments(notebook: NotebookOutline, submission: StoredSubmission) -> dict[str, str]:
    """By graded cell. Each comment is shown once, though several tests may mark the answer that it is on."""
    stored = submission.notebooks.get(notebook.name)
    rows = stored.comments if stored else {}
    left = {cell: rows[row].manual_comment for cell, row in notebook.comment_rows.items() if row in rows}
    comments = {}
    for item in notebook.items:
        typed = [left.pop(cell, None) for cell in (*item.answers, item.cell)]
        if item is notebook.items[-1]:
            typed += left.values()
        comments[item.cell] = "\n\n".join(filter(None, typed))
    return comments


def _mark(answer: StoredAnswer, rubric: Rubric, comment: str) -> Mark:
    item, manual = answer.item, answer.manual
    lines = [
        RubricLine(one.words, one.share * item.worth, one.id in manual.ticked)
        for one in rubric.items
        if manual.ticked
        and item.worth
        and (one.id in manual.ticked or (one.share > 0 and not manual.is_typed))
    ]
    return Mark(
        item.exercise,
        item.title,
        verdict_on(answer),
        answer.text,
        "\n\n".join(filter(None, [comment, "" if answer.comment_row else manual.comment])),
        item.reading,
        item.reading_url,
        rubric=tuple(lines),
        marker=manual.marker,
        automatic=answer.grade.auto_score,
        is_flagged=manual.is_flagged,
        is_outdated=manual.is_outdated,
        is_unread=answer.is_unread,
        form=item.form,
    )


def _waiting(item: Item) -> Verdict:
    return Verdict("review", None, item.worth, BY_HAND if item.by_hand else "This has not been graded yet.")


def verdict_on(answer: StoredAnswer) -> Verdict:
    """The mark that counts. A person's mark changes the score, and keeps what the grader found."""
    item, grade, found = answer.item, answer.grade, answer.found
    if (score := score_of(grade)) is None:
        return found or _waiting(item)
    status = status_of(score, item.worth)
    if found and is_same_score(found.score, score - (grade.extra_credit or 0.0)):
        verdict = found
    elif grade.manual_score is None:
        verdict = Verdict(status, score, item.worth, "Marked by stock nbgrader.")
    elif found is None or found.message == BY_HAND:
        verdict = Verdict(status, score, item.worth, MARKED_BY_HAND)
    else:
        message = f"{MARKED_BY_HAND} The grader had found: {found.message}"
        verdict = replace(found, status=status, score=score, message=message)
    if grade.extra_credit:
        message = f"{verdict.message} Extra credit: {grade.extra_credit:g}."
        return replace(verdict, status=status, score=score, message=message)
    return verdict
