"""Grading a class. This thread is the only one that writes, to the gradebook or to the course."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import AbstractContextManager, chdir
from dataclasses import dataclass, replace
from datetime import datetime
from fnmatch import fnmatchcase

import sqlalchemy as sql
from nbgrader.converters import Autograde
from nbgrader.utils import parse_utc

from autograder.console import progress_bar, warn
from autograder.course.folder import Course
from autograder.errors import CourseError
from autograder.gradebook.database import TABLES, Gradebook
from autograder.gradebook.lateness import Lateness
from autograder.gradebook.records import RecordReader
from autograder.gradebook.stored import BATCH, StoredSubmission, graded_students, in_batches, load
from autograder.gradebook.storing import Result, is_current, store
from autograder.grading.autograded import Autograded
from autograder.grading.faults import FaultLog, stops_everyone
from autograder.grading.owners import Owners
from autograder.grading.plan import Plan
from autograder.grading.planning import make_plan
from autograder.grading.submission import Graded, faulted
from autograder.grading.summary import Summary
from autograder.grading.work import TIMESTAMP, Work, read_folder
from autograder.grading.workers import Workers
from autograder.release.refreshing import refresh_key
from autograder.reports.feedback import write_feedback

StartWorkers = Callable[[Plan, int], AbstractContextManager[Workers]]
_SECONDS_BETWEEN_COMMITS = 2
_BYTES_READ_AHEAD = 2**24


@dataclass
class _Job:
    student: str
    digest: str
    timestamp: bytes | None
    submitted_at: datetime | None
    fingerprints: dict[str, str]
    size: int  # in bytes


def grade_class(course: Course, assignment: str, start_workers: StartWorkers) -> None:
    with course.locked():
        refresh_key(course, assignment)
        with Gradebook(course) as gradebook:
            _ClassRun(gradebook, assignment).grade(start_workers)


class _ClassRun:
    def __init__(self, gradebook: Gradebook, assignment: str) -> None:
        self.gradebook, self.course = gradebook, gradebook.course
        self.converter = Autograde(coursedir=self.course.layout, parent=self.course.app)
        self.plan = make_plan(gradebook, self.converter, assignment)
        self.outline = self.plan.outline
        self.lateness = Lateness(gradebook, self.outline)
        self.autograded = Autograded(self.course, self.converter, self.plan)
        self.log = FaultLog(self.course, assignment)
        self.owners = Owners(gradebook, self.outline) if self.outline.kit else None
        self.records = RecordReader(gradebook, self.outline)
        self.summary = Summary(self.outline.name)
        self.graded: set[str] = set()
        self.moves: list[str] = []

    def grade(self, start_workers: StartWorkers) -> None:
        students, unknown = self._students()
        self.lateness.bring_up_to_date()
        with start_workers(self.plan, len(students)) as workers:
            self.plan = workers.plan
            for notice in self.plan.notices:
                warn(notice)
            self._grade_all(workers, students)
            if self.owners:  # who used whose id is known only now
                moves, changed = list(self.moves), self.owners.settle()
                if again := [one for one in students if one in changed]:
                    self._grade_all(workers, again)
                self.moves = moves
        self._hand_back([one for one in students if one not in self.graded])
        self.summary.tell(len(self.graded), self.moves)
        self.log.tell()
        if unknown:
            raise CourseError(
                f"Autograde.create_student is off, and these are not students: {', '.join(unknown)}."
            )
        if self.log.faults and not self.summary.has_marked_work:
            raise CourseError(f"No work could be graded: {next(iter(self.log.faults.values()))}")

    def _students(self) -> tuple[list[str], list[str]]:
        layout, name = self.course.layout, self.outline.name
        everyone = self.course.submitters(name)
        students = [
            one for one in everyone if one == layout.student_id or fnmatchcase(one, layout.student_id)
        ]
        if not students:
            folder = self.course.folder("submitted", name, layout.student_id)
            raise CourseError(f"There is no submission in {folder}. `course collect` puts them there.")
        if layout.student_id == "*":
            for student in sorted(set(graded_students(self.gradebook, self.outline)) - set(everyone)):
                warn(f"{student} has marks for {name} but no folder of work any more. The marks stay.")
        students = [one for one in students if one not in layout.student_id_exclude.split(",")]
        for student in [one for one in students if one.encode(errors="replace").decode() != one]:
            warn(f"The name of the folder {student!a} is not UTF-8, so it was not graded. Rename it.")
            students.remove(student)
        if self.converter.create_student:
            return students, []
        with self.gradebook.engine.connect() as connection:
            known = set(connection.scalars(sql.select(TABLES["student"].c.id)))
        return [one for one in students if one in known], [one for one in students if one not in known]

    def _grade_all(self, workers: Workers, students: list[str]) -> None:
        with progress_bar(f"Grading {self.outline.name}", len(students)) as advance:
            self._store_all(self._graded(workers, self._jobs(students, advance)), advance)

    def _jobs(self, students: list[str], passed_over: Callable[[], None]) -> Iterator[tuple[_Job, Work]]:
        """The submissions that are not up to date. Each is read only when it is asked for."""
        for batch in in_batches(students):
            with self.gradebook.engine.connect() as connection:
                stored = load(connection, self.outline, batch)
            for student in batch:
                if job := self._job(student, stored.get(student)):
                    yield job
                else:
                    passed_over()

    def _job(self, student: str, stored: StoredSubmission | None) -> tuple[_Job, Work] | None:
        work = self._read(student)
        if not work.files and not work.problem and stored is None:
            warn(f"{student}'s folder is empty, so there is nothing to mark.")
            return None
        if not self.converter.force and self._is_up_to_date(stored, work):
            return None
        if self.converter.pre_convert_hook:
            self._run_hook(self.converter.pre_convert_hook, student)
            work = self._read(student)
        timestamp, size = work.files.get(TIMESTAMP), sum(map(len, work.files.values()))
        job = _Job(student, work.digest, timestamp, _submitted_at(work), self.plan.fingerprints(work), size)
        return job, work

    def _read(self, student: str) -> Work:
        work = read_folder(self.course.folder("submitted", self.outline.name, student), self.plan.ignore)
        return replace(work, owner=self.owners.of(student)) if self.owners else work

    def _is_up_to_date(self, stored: StoredSubmission | None, work: Work) -> bool:
        if stored is None:
            return False
        fingerprints = self.plan.fingerprints(work)
        is_marked = all(is_current(stored, one, fingerprints[one.name]) for one in self.plan.notebooks)
        return is_marked and self.autograded.exists(stored.student, work.files)

    def _graded(self, workers: Workers, jobs: Iterator[tuple[_Job, Work]]) -> Iterator[tuple[_Job, Graded]]:
        waiting: dict[Future[Graded], _Job] = {}

        def has_room() -> bool:
            """Small submissions are soon done, so workers need a stock that lasts through a commit."""
            are_small = sum(job.size for job in waiting.values()) < _BYTES_READ_AHEAD
            return len(waiting) < 2 * workers.count + BATCH * are_small

        while True:
            while has_room() and (job := next(jobs, None)):
                waiting[workers.submit(job[1])] = job[0]
            if not waiting:
                return
            for future in wait(waiting, return_when=FIRST_COMPLETED).done:
                if isinstance(error := future.exception(), BrokenExecutor):
                    raise error  # it fails all the work that waits, and is the fault of none
                yield waiting.pop(future), faulted(self.plan, error) if error else future.result()

    def _store_all(self, finished: Iterator[tuple[_Job, Graded]], advance: Callable[[], None]) -> None:
        """Files first, marks second: after a kill between the two, the old fingerprint asks for a new run."""
        batch: list[Result] = []
        last_commit = time.monotonic()
        for job, graded in finished:
            if graded.fault:
                self.log.add(job.student, graded.fault)
            with self.log.going_on(job.student):
                self.autograded.write(job.student, graded, job.timestamp)
            fingerprints = {} if job.student in self.log.faults else job.fingerprints
            batch.append(Result(job.student, job.submitted_at, job.digest, graded.marked, fingerprints))
            advance()
            if len(batch) == BATCH or time.monotonic() - last_commit > _SECONDS_BETWEEN_COMMITS:
                self._commit(batch)
                batch, last_commit = [], time.monotonic()
        if batch:
            self._commit(batch)

    def _commit(self, batch: list[Result]) -> None:
        try:
            self._store(batch)
        except Exception as error:
            if stops_everyone(error):
                raise
            for result in batch:
                self._commit_alone(result)
        self._hand_back([result.student for result in batch if result.student in self.graded])

    def _hand_back(self, students: list[str]) -> None:
        for record in self.records.of(students):
            with self.log.going_on(record.student):
                write_feedback(self.course, self.outline, record, is_new=record.student in self.graded)
            self.summary.add(record)

    def _commit_alone(self, result: Result) -> None:
        """Marks that cannot be stored give way to reviews, so that older ones do not stand in silence."""
        with self.log.going_on(result.student):
            try:
                self._store([result])
            except Exception as error:
                self._store([replace(result, notebooks=faulted(self.plan, error).marked, fingerprints={})])
                raise

    def _store(self, batch: list[Result]) -> None:
        self.moves += store(self.gradebook, self.outline, self.lateness, batch)
        for result in batch:
            self.graded.add(result.student)
            self._run_hook(self.converter.post_convert_hook, result.student)

    def _run_hook(self, hook: Callable[..., object] | None, student: str) -> None:
        if hook is None:
            return
        folder = self.course.folder("submitted", self.outline.name, student)
        paths = [folder / f"{notebook.name}.ipynb" for notebook in self.plan.notebooks]
        try:
            with chdir(self.course.root):
                hook(
                    assignment=self.outline.name,
                    student=self.course.layout.student_id,
                    notebooks=[str(path) for path in paths if path.exists()],
                )
        except Exception as error:
            warn(f"A hook of nbgrader_config.py failed for {student}: {error!r}")


def _submitted_at(work: Work) -> datetime | None:
    text = work.files.get(TIMESTAMP, b"").decode("utf-8-sig", "replace").strip()
    try:
        return parse_utc(text) if text else None
    except (ValueError, OverflowError):
        work.warnings.append(f"{TIMESTAMP} holds {text[:40]!r}, which is not a time. Lateness is not known.")
        return None
