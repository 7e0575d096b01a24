"""One run of one notebook, in interpreters of its own."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from autograder.checking.verdict import Verdict
from autograder.gradebook.outline import NotebookOutline
from autograder.grading.cells import answers_in
from autograder.grading.openings import template_for
from autograder.grading.plan import Plan
from autograder.grading.session import Session, Step
from autograder.grading.strategy import Sitting
from autograder.notebooks.ipynb import Json
from autograder.sandbox import Sandbox, SandboxError


@dataclass(frozen=True)
class Attempt:
    notebook_tried: Json
    notebook: Json  # a copy, with the outputs
    answers: dict[str, str]
    verdicts: dict[str, Verdict]
    files: dict[str, bytes]
    session: Session  # closed, but it knows what hindered the code
    doubts: list[str] = field(default_factory=list)  # why no mark that it lost can be trusted

    @property
    def score(self) -> float:
        return sum(verdict.score or 0 for verdict in self.verdicts.values())

    @property
    def lost_marks(self) -> bool:
        return any(one.status not in ("correct", "blank", "review") for one in self.verdicts.values())

    @property
    def merit(self) -> tuple[float, int, int]:
        """Marks come first, then marks that a person may still give, then cells that ran without an error."""
        outputs = [output for cell in self.notebook["cells"] for output in cell.get("outputs", [])]
        reviews = sum(verdict.status == "review" for verdict in self.verdicts.values())
        return self.score, reviews, -sum(output["output_type"] == "error" for output in outputs)


@contextmanager
def sitting_for(
    sandbox: Sandbox,
    plan: Plan,
    outline: NotebookOutline,
    notebook: Json,
    files: dict[str, bytes],
    prelude: Sequence[Step] = (),
) -> Iterator[Sitting]:
    """The sitting has a copy of the notebook, so the same one can be tried again."""
    copy = notebook | {"cells": [dict(cell) for cell in notebook["cells"]]}
    sandbox.expect("\n".join(step.source for step in plan.strategy.steps(copy, outline, plan.running)))
    template = template_for(sandbox, plan, outline.name, files)
    with Session(sandbox, files, plan.running, plan.kernels[outline.name], prelude, template) as session:
        yield Sitting(copy, outline, answers_in(copy, outline), plan.running, session)


def attempt(
    sandbox: Sandbox,
    plan: Plan,
    outline: NotebookOutline,
    notebook: Json,
    files: dict[str, bytes],
    prelude: Sequence[Step] = (),
) -> Attempt:
    """What the warm shell may have failed for not being a real kernel is tried in one, or else doubted."""
    first = _run(sandbox, plan, outline, notebook, files, prelude)
    errors = first.session.kernel_errors
    if plan.kernels[outline.name] or not (first.lost_marks or errors):
        return first
    if strategy := plan.strategy.for_real_kernel(first.session, files):
        again = replace(in_real_kernel(plan, outline), strategy=strategy)
        try:
            second = _run(sandbox, again, outline, notebook, files, prelude)
        except SandboxError as error:
            return replace(first, doubts=[f"The code may need a real Jupyter kernel, and none ran: {error}"])
        return max(first, second, key=lambda one: one.merit)
    doubt = "The code met {} where it may need a real Jupyter kernel, which this assignment is not marked in."
    return replace(first, doubts=[doubt.format(error) for error in sorted(errors)])


def in_real_kernel(plan: Plan, outline: NotebookOutline) -> Plan:
    return replace(plan, kernels=plan.kernels | {outline.name: "python3"})


def _run(
    sandbox: Sandbox,
    plan: Plan,
    outline: NotebookOutline,
    notebook: Json,
    files: dict[str, bytes],
    prelude: Sequence[Step],
) -> Attempt:
    with sitting_for(sandbox, plan, outline, notebook, files, prelude) as sitting:
        verdicts, left = plan.strategy.mark(sitting)
    return Attempt(
        notebook,
        sitting.notebook,
        sitting.answers,
        verdicts,
        files if left is None else left,
        sitting.session,
    )
