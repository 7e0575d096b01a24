"""Where submissions are graded on this machine: in threads or processes, each waiting on a confined child."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial

from autograder.errors import CourseError
from autograder.forks import can_fork, core_count, forks
from autograder.grading.openings import template_for
from autograder.grading.ordinary.rehearsal import rehearse
from autograder.grading.plan import Plan
from autograder.grading.submission import Graded, grade_submission
from autograder.grading.work import Work
from autograder.sandbox import Sandbox, prove_confinement

# Threads take turns to repair and to judge. Processes do not, but each must fill caches of its own.
_CLASS_FOR_PROCESSES = 30


@dataclass(frozen=True)
class Workers:
    plan: Plan  # as rehearsed where they run
    count: int
    submit: Callable[[Work], Future[Graded]]


@contextmanager
def local_workers(sandbox: Sandbox, plan: Plan, class_size: int, jobs: int | None) -> Iterator[Workers]:
    if sandbox.confined:
        prove_confinement(sandbox)
    count = jobs or core_count() + 1  # one more, since a job is idle while its child starts and ends
    plan = rehearse(sandbox, plan)
    grade: Callable[[Work], Graded] = partial(grade_submission, sandbox, plan)
    with ExitStack() as stack:
        if can_fork() and threading.active_count() == 1 and count > 1 and class_size >= _CLASS_FOR_PROCESSES:
            for outline in plan.notebooks:  # or each process would make its own
                template_for(sandbox, plan, outline.name, plan.provided)
            submit = stack.enter_context(forks(count, grade))
        else:
            pool = ThreadPoolExecutor(count)
            stack.callback(pool.shutdown, wait=False, cancel_futures=True)
            submit = partial(pool.submit, grade)  # type: ignore[call-arg]  # the work comes later
        try:
            yield Workers(plan, count, submit)
        except BrokenExecutor:
            raise CourseError(
                "One of the grader's processes was killed, perhaps for lack of memory. "
                "Grade again to go on from here; --jobs=1 needs the least."
            ) from None
