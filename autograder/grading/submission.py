"""Grading one student's work. This runs in a worker, and touches neither the gradebook nor the course."""

import re
import traceback
from dataclasses import dataclass, field, replace

from autograder.checking.verdict import Verdict
from autograder.course.ledger import LEFT_OUT
from autograder.gradebook.outline import NotebookOutline
from autograder.gradebook.storing import Marked
from autograder.grading.attempts import Attempt, attempt
from autograder.grading.plan import Plan
from autograder.grading.reliance import answers_behind
from autograder.grading.session import Step
from autograder.grading.whose_variant import recover_variant
from autograder.grading.work import TIMESTAMP, Work, is_ignored
from autograder.notebooks.ipynb import Json, storable
from autograder.repair import Recovered, Recovery
from autograder.sandbox import Sandbox

_CHANGES_FOLDER = re.compile(r"\bchdir\b|^\s*%?cd\s", re.MULTILINE)
_STAY_IN_FOLDER = Step("the grader's", "__import__('os').chdir = lambda path: None")
_AS_IT_STANDS = "Your notebook was also run as you handed it in. That earned more, so it is what counts."


@dataclass
class Graded:
    marked: dict[str, Marked] = field(default_factory=dict)  # by notebook
    notebooks: dict[str, Json] = field(default_factory=dict)  # as run; a missing one has none
    files: dict[str, bytes] = field(default_factory=dict)  # what lies beside them afterwards
    fault: str = ""  # the traceback, if the grader itself failed


def grade_submission(sandbox: Sandbox, plan: Plan, work: Work) -> Graded:
    try:
        return _grade(sandbox, plan, work)
    except Exception as error:  # whatever it was, the student must not pay for it
        return faulted(plan, error)


def faulted(plan: Plan, error: BaseException) -> Graded:
    cause = storable(f"{type(error).__name__}: {error}"[:300])
    graded = _all_for_review(plan, f"The grader failed on this submission: {cause}")
    return replace(graded, fault="".join(traceback.format_exception(error)))


def _all_for_review(plan: Plan, problem: str) -> Graded:
    return Graded(
        {outline.name: _for_review(outline, problem) for outline in plan.notebooks},
        {outline.name: _stand_in(outline, problem) for outline in plan.notebooks},
    )


def _grade(sandbox: Sandbox, plan: Plan, work: Work) -> Graded:
    if work.problem:
        return _all_for_review(plan, work.problem)
    if work.owner is None:
        return _grade_recovered(sandbox, plan, work, plan.recover(work))
    variant, recovery = recover_variant(plan, work, work.owner)
    graded = _grade_recovered(sandbox, plan.of_variant(variant), work, recovery)
    private = work.owner.why_refused if variant == work.owner.refused else ""
    marked = {name: replace(one, variant=variant, private=private) for name, one in graded.marked.items()}
    return replace(graded, marked=marked)


def _grade_recovered(sandbox: Sandbox, plan: Plan, work: Work, recovery: Recovery) -> Graded:
    if not any(found.notebook or found.problem for found in recovery.notebooks.values()):
        return _all_for_review(plan, "The submission holds no notebook.")
    ignore = [*plan.ignore, *plan.strategy.ignored]
    own = {path: data for path, data in recovery.files.items() if not is_ignored(path, ignore)}
    graded = Graded(files=_without_clashes(own, plan.provided) | plan.provided)
    restored = [path for path, data in plan.provided.items() if _differs(own.get(path, data), data)]
    for outline in plan.notebooks:
        found = recovery.notebooks[outline.name]
        problem = found.problem or (plan.strategy.objection(found.handed_in) if found.handed_in else None)
        if problem:
            marked, graded.notebooks[outline.name] = (
                _for_review(outline, problem),
                found.notebook or _stand_in(outline, problem),
            )
        elif found.notebook is None:
            marked = _missing(outline)
        else:
            graded.files |= plan.strategy.files_for(outline.name, found.notebook)
            marked = _mark_fairly(sandbox, plan, outline, found, graded)
        marked.warnings.extend(work.warnings)
        marked.repairs.extend(
            f"Your {path} differed from the released one, which was used." for path in restored
        )
        graded.marked[outline.name], restored = marked, []
    graded.files = {
        path: data for path, data in graded.files.items() if not is_ignored(path, [*ignore, TIMESTAMP])
    }
    return graded


def _mark_fairly(
    sandbox: Sandbox, plan: Plan, outline: NotebookOutline, found: Recovered, graded: Graded
) -> Marked:
    best = _best_attempt(sandbox, plan, outline, found, graded.files)
    graded.notebooks[outline.name], graded.files = best.notebook, best.files
    verdicts, general_doubts = dict(best.verdicts), best.doubts + best.session.kernel_hindrances()
    if LEFT_OUT in graded.files:
        general_doubts.append(
            f"Some of the files that were handed in could not be collected; {LEFT_OUT} lists them."
        )
    for item in outline.items:
        verdict = verdicts[item.cell]
        if verdict.status in ("correct", "review"):
            continue
        is_blank = verdict.status == "blank"
        answers = (
            answers_behind(best.notebook, outline, item) if found.doubts and not is_blank else item.answers
        )
        doubts = [found.doubts[answer] for answer in answers if answer in found.doubts]
        if doubts := doubts + ([] if is_blank else general_doubts):
            message = f"{doubts[0]} As it was read: {verdict.message}"
            verdicts[item.cell] = Verdict("review", None, item.max_score, message)
    hindrances = [f"The code met {limit}" for limit in sorted(best.session.limits_met) if best.lost_marks]
    hindrances += [
        f"An edit to the locked cell {name} was undone" for name in found.undone if best.lost_marks
    ]
    if any(verdict.status in ("error", "partial") for verdict in verdicts.values()):
        hindrances += best.session.hindrances()
    warnings = [f"{hindrance}, which may have cost marks." for hindrance in hindrances]
    repairs = found.repairs + ([] if best.notebook_tried is found.notebook else [_AS_IT_STANDS])
    return Marked(verdicts, best.answers, repairs, warnings)


def _best_attempt(
    sandbox: Sandbox, plan: Plan, outline: NotebookOutline, found: Recovered, files: dict[str, bytes]
) -> Attempt:
    """Neither a repair nor the folder that we run it in may cost marks. Of equals, the first is kept."""
    assert found.notebook
    attempts = [attempt(sandbox, plan, outline, found.notebook, files)]
    if attempts[0].lost_marks:
        if outline.is_python and any(map(_CHANGES_FOLDER.search, attempts[0].session.sources.values())):
            attempts.append(attempt(sandbox, plan, outline, found.notebook, files, [_STAY_IN_FOLDER]))
        if found.as_it_stands:
            attempts.append(attempt(sandbox, plan, outline, found.as_it_stands, files))
    first, best = attempts[0], max(attempts, key=lambda one: one.score)
    # What only the repair found, such as a written answer in the wrong cell, must not be lost either.
    verdicts = {
        cell: max(verdict, first.verdicts[cell], key=_promise) for cell, verdict in best.verdicts.items()
    }
    return replace(best, verdicts=verdicts, answers=first.answers)


def _promise(verdict: Verdict) -> tuple[bool, bool, float]:
    """Full marks come before a review, and a review before marks that are lost."""
    return verdict.status == "correct", verdict.status == "review", verdict.score or 0


def _differs(theirs: bytes, ours: bytes) -> bool:
    return theirs != ours and theirs.splitlines() != ours.splitlines()


def _without_clashes(own: dict[str, bytes], provided: dict[str, bytes]) -> dict[str, bytes]:
    """One name cannot be both a file and a folder."""
    return {
        path: data
        for path, data in own.items()
        if not any(other.startswith(f"{path}/") or path.startswith(f"{other}/") for other in provided)
    }


def _for_review(outline: NotebookOutline, problem: str) -> Marked:
    return Marked({item.cell: Verdict("review", None, item.max_score, problem) for item in outline.items})


def _missing(outline: NotebookOutline) -> Marked:
    message = f"{outline.name}.ipynb was not handed in, so it scores 0."
    verdicts = {item.cell: Verdict("blank", 0.0, item.max_score, message) for item in outline.items}
    return Marked(verdicts, warnings=[message])


def _stand_in(outline: NotebookOutline, problem: str) -> Json:
    """The released notebook under a notice, so that formgrader has boxes in which to enter the marks."""
    notice: Json = {
        "cell_type": "raw",
        "metadata": {},
        "source": f"This is not the student's notebook. {problem}",
    }
    cells = []
    for number, cell in enumerate([notice, *outline.master["cells"]]):
        unrun: Json = {"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else {}
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            not_theirs = "This is not the student's work. See the notice at the top."
            cell = cell | {"source": "# " * (cell["cell_type"] == "code") + not_theirs}
        cells.append(
            {key: cell[key] for key in ("cell_type", "metadata", "source")} | {"id": f"c{number}"} | unrun
        )
    return {"cells": cells, "metadata": outline.master["metadata"], "nbformat": 4, "nbformat_minor": 5}
