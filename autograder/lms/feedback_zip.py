"""A zip of feedback, with the names under which each LMS takes it back."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from autograder.console import say, warn
from autograder.course.ledger import read_ledger
from autograder.errors import CourseError
from autograder.files import zip_bytes
from autograder.lms.registry import SYSTEMS


def pack_feedback(
    pages: Mapping[str, bytes], to: str, root: Path, assignment: str, notebook_of: Callable[[str], bytes]
) -> bytes:
    """`pages` are by student id. Only Canvas and Moodle take a zip; elsewhere a page is `{id}.html`."""
    ledger = read_ledger(root, assignment)
    names = {student: entry.return_as for student, entry in ledger.items() if entry.lms == to}
    takes_zip = to in SYSTEMS and SYSTEMS[to].takes_feedback
    if takes_zip and pages and not any(names.get(student) for student in pages):
        raise CourseError(
            f"{to.title()} takes feedback only under the names in its own download, "
            f"and {assignment} was not collected from one."
        )
    files: dict[str, bytes] = {}
    for student, page in sorted(pages.items()):
        name = names.get(student)
        if name and (entry := SYSTEMS[to].feedback_file(name, page, partial(notebook_of, student))):
            files.setdefault(*entry)  # a group's members share one name, and so get one page
        elif takes_zip:
            # With no `_` in its name, neither LMS can take this page for another student's.
            files[f"by-hand/{student.replace('_', '~')}.html"] = page
        else:
            files[f"{student}.html"] = page
    if by_hand := sum(name.startswith("by-hand/") for name in files):
        warn(
            f"{to.title()} cannot take {by_hand} of the pages from the zip. They are in its by-hand/ folder."
        )
    if takes_zip and SYSTEMS[to].feedback_advice:
        say(SYSTEMS[to].feedback_advice)
    return zip_bytes(files)
