"""The demo's steps. Each is what the command in its heading does."""

import random
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from autograder.cli import commands
from autograder.cli.demo import simulated_lms
from autograder.console import console, say, warn
from autograder.course.declarations import assignment_names
from autograder.course.folder import Course
from autograder.course.private import PRIVATE_FOLDER
from autograder.course.template import new_course
from autograder.course.variants import BY_STUDENT
from autograder.errors import CourseError
from autograder.files import write_atomically
from autograder.gradebook.database import Gradebook
from autograder.gradebook.outline import read_outline
from autograder.gradebook.stored import graded_students
from autograder.grading.command import grade
from autograder.marking.desk import Change, Desk, Opened
from autograder.marking.reservations import Marker
from autograder.release.generate import generate
from autograder.reports.feedback import feedback_page
from autograder.sandbox import confinement_problem, require_unix

_MARKER = f"{PRIVATE_FOLDER}/made-by-the-demo"
_EDITION = "demo"
_LEFT_TO_MARK = 8
_SIMULATED = Marker("A simulated marker", "demo")
_COMMENT = r"A **simulated** comment, which may hold a formula: $p(y \mid x)$."


def run_demo(folder: Path) -> None:
    require_unix()
    _step(f"course new {folder}")
    _clear_earlier_demo(folder)
    new_course(folder)
    (folder / _MARKER).touch()
    course = Course(folder)

    names = assignment_names(course.root)
    lms = course.root / "lms"
    roster, upload = lms / "gradebook.csv", lms / "upload.csv"
    write_atomically(roster, simulated_lms.gradebook_export(names))
    shutil.copyfile(roster, upload)
    *common, with_variants = names
    for name in common:
        _step(f"course generate {name}")
        generate(course, name)
    _step(f"course generate {with_variants} --edition {_EDITION} --per-student --roster lms/{roster.name}")
    generate(course, with_variants, _EDITION, per_student=True, roster=commands.people_on(roster))
    shown = names[len(names) > 1]
    with _book_built_meanwhile(course):
        if problem := confinement_problem():
            warn(f"Grading unconfined, since {problem}. The demo runs only its own code.")
        for name in names:
            _from_download_to_marks(course, name, roster, upload, confined=not problem)
        _leave_some_to_mark(course, shown)
    with Gradebook(course) as gradebook:
        page = feedback_page(course, read_outline(gradebook, shown), course.submitters(shown)[0])
    print(f"""
Open these. The class of {simulated_lms.CLASS_SIZE} is simulated.
  A student's notebook   {course.folder("release", shown) / f"{shown}.ipynb"}
  A student's variant    {min((course.folder("release", with_variants) / BY_STUDENT).iterdir())}
  A student's feedback   {page}
  The class report       {course.root / "reports" / f"{shown}.html"}
  The marks for Canvas   {upload}
  The book               {course.root / "book/_build/html/index.html"}
Two more need a server. In {course.root}, run:
  course mark {shown:<10} Some answers are left for you to mark
  course book --serve    The book, with its sliders working""")


def _from_download_to_marks(course: Course, name: str, roster: Path, upload: Path, confined: bool) -> None:
    download, feedback = (roster.with_name(f"{name}-{what}.zip") for what in ("submissions", "feedback"))
    write_atomically(download, simulated_lms.submissions_zip(course, name))
    _step(f"course collect {name} lms/{download.name} --roster lms/{roster.name}")
    commands.collect(course, name, download, roster)
    _step(f"course grade {name}")
    grade(name, root=course.root, confined=confined)
    _step(f"course mark {name}")
    _mark_by_hand(course, name)
    _step(f"course report {name}")
    commands.report(course, name)
    _step(f"course export {name} --to canvas --roster lms/{upload.name} -o lms/{upload.name}")
    write_atomically(upload, commands.export(course, name, "canvas", upload, None, feedback))


@contextmanager
def _book_built_meanwhile(course: Course) -> Iterator[None]:
    """Marking and reporting use one core, so the book gets the rest."""
    _step("course book &")
    command = [sys.executable, "-P", "-X", "utf8", "-m", "autograder", "book"]
    with (
        TemporaryFile("w+", encoding="utf-8") as said,
        subprocess.Popen(command, cwd=course.root, stdout=said, stderr=said) as building,
    ):
        yield
        _step("wait")
        with console.status("Building the book"):
            building.wait()
        said.seek(0)
        if building.returncode:
            raise CourseError(said.read().strip().removeprefix("Error: "))
        say(said.read().strip())


def _step(command: str) -> None:
    say(f"\n$ {command}", "bold cyan")


def _clear_earlier_demo(folder: Path) -> None:
    """An earlier demo is moved aside, not deleted: someone may have worked in it since."""
    if (folder / _MARKER).exists():
        whole = folder.resolve()
        aside = next(
            path for n in range(1, 10**6) if not (path := whole.with_name(f"{whole.name}.{n}")).exists()
        )
        aside.mkdir()
        for path in whole.iterdir():
            path.rename(aside / path.name)
        say(f"The earlier demo is now in {aside}.")


def _mark_by_hand(course: Course, assignment: str) -> None:
    """As on the marking page. Work that could not be read stays open, as it would at first."""
    say("A simulated marker gives each written answer random items of its rubric.")
    rng = random.Random(assignment)
    with Gradebook(course) as gradebook:
        desk = Desk(gradebook, assignment)
        for exercise, opened in _written_answers(desk):
            ids = [item.id for item in opened.rubric.items]
            change = Change(tuple(rng.sample(ids, rng.randint(1, len(ids)))), comment=_COMMENT)
            desk.save(_SIMULATED, exercise, opened.versions, change)
        desk.leave(_SIMULATED)


def _leave_some_to_mark(course: Course, assignment: str) -> None:
    say(f"{_LEFT_TO_MARK} simulated marks for {assignment} are taken back, for you to try marking.")
    with Gradebook(course) as gradebook:
        desk = Desk(gradebook, assignment)
        for exercise, opened in list(_written_answers(desk))[-_LEFT_TO_MARK:]:
            desk.save(_SIMULATED, exercise, opened.versions, Change(ticked=(), comment=""))
        desk.leave(_SIMULATED)
    commands.feedback(course, assignment, sorted(desk.changed_students))


def _written_answers(desk: Desk) -> Iterator[tuple[str, Opened]]:
    for item in (item for item in desk.outline.items if item.rubric):
        for student in graded_students(desk.gradebook, desk.outline):
            opened = desk.open(_SIMULATED, item.exercise, [student])
            if opened.answers[0].text:
                yield item.exercise, opened
