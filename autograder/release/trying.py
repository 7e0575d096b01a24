"""`course try`: the feedback that an answer would get, without a submission."""

from collections.abc import Iterator

from autograder.course.folder import Course
from autograder.errors import CourseError
from autograder.kinds.bench import try_answer
from autograder.kinds.problems import blaming, listed
from autograder.release.building import choose_edition
from autograder.release.frozen import notebook_out
from autograder.release.gating import Gating
from autograder.release.generate import without_windows
from autograder.release.loading import load
from autograder.release.menus import edition_with_form


def feedback_on(
    course: Course, assignment: str, exercise: str, answer: str, form: str | None
) -> Iterator[str]:
    """The answer is the author's own, so it runs in this process, on the hidden cases."""
    with course.locked(), without_windows():
        declared = load(course.root, assignment)
        listings = {listing.id: listing for listing in declared.listings}
        if exercise not in listings:
            missing = f"{assignment} has no exercise {exercise!r}. It has: {', '.join(listings) or 'none'}."
            raise CourseError("\n\n".join([missing, *listed(declared.problems)]))
        if form and form not in listings[exercise].forms:
            raise CourseError(
                f"{exercise} has no form {form!r}. It has: {', '.join(listings[exercise].forms)}."
            )
        edition = choose_edition(
            declared, course.settings.edition_of(assignment), notebook_out(course, assignment)
        )
        gating = Gating(
            course,
            declared,
            edition_with_form(declared, edition, listings[exercise], form) if form else edition,
        )
        with gating.in_a_students_folder():
            if not (gated := gating.gate(gating.own_form(listings[exercise]))):
                raise CourseError("\n\n".join(listed(gating.problems)))
            if not gated.hidden:
                raise CourseError(f"A person marks {exercise}, so there is no feedback to try.")
            with blaming("Your answer's cell"):
                verdicts = try_answer(gated.hidden, gated.bench, answer)
    settings = course.settings.of(assignment)
    for row in (row for row in gated.exercise.rows() if not row.by_hand):
        verdict = verdicts[row.part].scaled(settings.worth(row.name(exercise), exercise, row.points))
        mark = "for review" if verdict.score is None else f"{verdict.score:g} of {verdict.max_score:g}"
        yield f"{row.name(exercise)}: {mark} ({', '.join(filter(None, [verdict.status, verdict.mistake]))})"
        yield f"{verdict.message}\n{verdict.traceback}".strip()
