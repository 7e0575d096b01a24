"""Starting `course grade`. Nothing slow is imported here, so the sandbox warms up while nbgrader loads."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from autograder.errors import CourseError, UsageError
from autograder.sandbox import Sandbox, SandboxError, confinement_problem, require_unix


def grade(
    assignment: str | None,
    options: Sequence[str] = (),
    *,
    root: Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    confined: bool = True,
) -> None:
    """`options` are those of `nbgrader autograde`."""
    if not scheduler:
        require_unix()
    if confined and not scheduler and (problem := confinement_problem()):
        raise CourseError(
            f"Students' code cannot be confined here: {problem}. "
            "With --no-sandbox it runs with all of your rights; see `course doctor`."
        )
    with ExitStack() as stack:
        likely_root = (root or Path.cwd()).resolve()
        sandbox = None if scheduler else stack.enter_context(Sandbox(confined, [likely_root]))
        if sandbox and assignment:
            with suppress(OSError, SandboxError):  # a guess at where the notebooks are, which only saves time
                for step in ("release", "source"):
                    for notebook in (likely_root / step / assignment).glob("*.ipynb"):
                        sandbox.expect(notebook.read_text("utf-8", "replace"))

        from autograder.course.folder import Course
        from autograder.grading.options import refuse_unhonoured
        from autograder.grading.run import StartWorkers, grade_class
        from autograder.grading.workers import local_workers

        course = Course(root, options)
        refuse_unhonoured(course, options)
        if course.app.extra_args:
            raise UsageError(f"Name one assignment only; {course.app.extra_args[0]!r} is too many.")
        if not (assignment := assignment or course.layout.assignment_id):
            raise UsageError("Name the assignment, as in `course grade hw1`.")
        if sandbox and course.root.resolve() != likely_root:
            sandbox = stack.enter_context(Sandbox(confined, [likely_root, course.root]))
        start_workers: StartWorkers
        if sandbox:
            start_workers = partial(local_workers, sandbox, jobs=jobs)
        else:
            try:
                from autograder.grading.cluster import cluster_workers
            except ImportError:
                raise CourseError("--scheduler needs Dask: install probabilistic-course[cluster].") from None
            start_workers = partial(
                cluster_workers, str(scheduler), confined=confined, course_root=course.root
            )
        grade_class(course, assignment, start_workers)
