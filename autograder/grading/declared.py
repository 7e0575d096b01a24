"""Marking one of our assignments. The child gets inputs and returns values; the judge stays out here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from autograder.checking.check import MAIN, Check
from autograder.checking.verdict import Verdict
from autograder.course.key import EDITION_LINE, Key, application_cell
from autograder.course.settings import EDITION_PATTERN
from autograder.course.variants import recorded_ids
from autograder.gradebook.outline import NotebookOutline
from autograder.grading.cells import by_hand, cell_name, show_run
from autograder.grading.looks import (
    Look,
    calls_between,
    example_of_failure,
    look_again,
    look_at,
    names_not_found,
)
from autograder.grading.running import Running
from autograder.grading.session import OBSTACLES, Session, Step
from autograder.grading.strategy import Sitting
from autograder.kinds.exercise import Row
from autograder.notebooks import sources
from autograder.notebooks.ipynb import Json, as_dict, grade_id_of
from autograder.release.one_file import without_carrier
from autograder.sandbox import CellRun

# Our own magics, and %reset, after which the student ran the cells above it again.
_SKIPPED_MAGICS = re.compile(
    r"^([ \t]*)(?:%check\b|%%needs\b|%(?:re)?load_ext +coursecheck|%reset\b).*", re.MULTILINE
)
# Application cells are not run, so a name that one of them defines may be missing.
_OBSTACLES = OBSTACLES | {"NameError"}
_EDITION = re.compile(re.escape(EDITION_LINE).replace(r"\{\}", f"({EDITION_PATTERN})"))


@dataclass(frozen=True)
class ByKey:
    key: Key
    ignored = ("coursecheck", "checks.json")

    @property
    def digest(self) -> str:
        return self.key.digest

    def objection(self, handed_in: Json) -> str | None:
        ours = self.key.edition
        named = (match[1] for cell in handed_in["cells"] if (match := _EDITION.search(cell["source"])))
        theirs = as_dict(handed_in["metadata"].get("course")).get("edition") or next(named, ours)
        if theirs != ours:
            return (
                f"This notebook is from the edition {str(theirs)[:60]!r}, and the assignment's is {ours!r}."
            )
        if not self.key.kit and recorded_ids(handed_in):
            return "This notebook is one student's variant, and the assignment now has no variants."
        return None

    def files_for(self, name: str, notebook: Json) -> dict[str, bytes]:
        return {}

    def steps(self, notebook: Json, outline: NotebookOutline, running: Running) -> Iterator[Step]:
        return (step for _, step in _code_cells(notebook) if not _is_idle(step))

    def for_real_kernel(self, session: Session, files: dict[str, bytes]) -> None:
        """Only the warm shell can call a function for the judge."""

    def mark(self, sitting: Sitting) -> tuple[dict[str, Verdict], None]:
        entries = self.key.entries
        run = _Run(sitting, {entry.id: entry.check for entry in entries if entry.check and entry.check.probe})
        looks = run.first_looks()
        found = {name: {MAIN: look.verdict} for name, look in looks.items()}
        again = look_again(sitting.session.another, sitting.session.history, looks, run.calls, self.key)
        found |= {name: {MAIN: verdict} for name, verdict in again.items()}
        verdicts: dict[str, Verdict] = {}
        for entry in entries:
            look = looks.get(entry.id)
            if entry.public and look and look.can_be_shown_failing and entry.id not in again:
                found[entry.id][MAIN] = replace(
                    look.verdict, example=example_of_failure(sitting.session, entry.public)
                )
            if entry.check and entry.id not in found:
                found[entry.id] = entry.check.judge(
                    sources.DERIVATION_LINE.sub("", sitting.answers[entry.id]), None
                )
            verdicts |= {
                row.cell(entry.id): found[entry.id][row.part] for row in entry.rows if not row.by_hand
            }
        items = sitting.outline.items
        worth = {item.cell: item.worth for item in items}
        for cell in sitting.notebook["cells"]:
            if verdict := verdicts.get(grade_id_of(cell)):
                _show_verdict(cell, verdict.scaled(worth[grade_id_of(cell)]))
        return verdicts | {item.cell: by_hand(item, sitting.answers) for item in items if item.by_hand}, None


def _code_cells(notebook: Json) -> list[tuple[Json, Step]]:
    return [
        (cell, Step(cell_name(cell, number), _SKIPPED_MAGICS.sub(r"\1pass", without_carrier(cell["source"]))))
        for number, cell in enumerate(notebook["cells"], start=1)
        if cell["cell_type"] == "code"
    ]


def _is_idle(step: Step) -> bool:
    return sources.code_lines(step.source) <= {"pass"} or bool(sources.DERIVATION_LINE.search(step.source))


def _pictures(cell: Json) -> list[Json]:
    return [one for one in cell["outputs"] if any(kind.startswith("image/") for kind in one.get("data", {}))]


def _show_verdict(cell: Json, verdict: Verdict) -> None:
    mark = "To review" if verdict.score is None else f"{verdict.score:g} of {verdict.max_score:g}"
    text = f"{mark}. {verdict.message}\n{verdict.traceback}".strip()
    cell.update(outputs=[{"output_type": "stream", "name": "stdout", "text": text}], execution_count=None)


class _Run:
    """Runs a notebook's cells, and takes a first look at each answer that `checks` has a probe for."""

    def __init__(self, sitting: Sitting, checks: dict[str, Check]) -> None:
        self.session, self.answers, self.running, self.checks = (
            sitting.session,
            sitting.answers,
            sitting.running,
            checks,
        )
        self.cells = _code_cells(sitting.notebook)
        self.tests = {Row(0).cell(name): name for name in checks}
        self.applications = set(map(application_cell, checks))
        self.by_hand = {item.cell for item in sitting.outline.items if item.by_hand}
        self.runs: dict[str, CellRun] = {}
        self.looks: dict[str, Look] = {}
        self.calls = calls_between(checks, [step.source for _, step in self.cells if self._runs(step)])

    def first_looks(self) -> dict[str, Look]:
        """Each function is tried where its check stands, as the student tried it."""
        last_own_cell = 0
        for cell, step in self.cells:
            if step.name in self.tests:
                self._look(self.tests[step.name])
            elif self._runs(step):
                self.runs[step.name] = self.session.run_past_obstacles(step, _OBSTACLES)
                saved = _pictures(cell) if step.name in self.by_hand else []
                show_run(cell, self.runs[step.name], len(self.runs), self.running)
                if saved and (self.runs[step.name].failure or not _pictures(cell)):
                    note = (
                        "The cell did not draw this when it was marked. It is the picture that was handed in."
                    )
                    cell["outputs"] += [{"output_type": "stream", "name": "stdout", "text": note}, *saved]
                if not grade_id_of(cell):
                    last_own_cell = len(self.session.history)
        # Students run cells in any order, so what a function needs may stand below it.
        for name, look in list(self.looks.items()):
            probe = self.checks[name].probe
            # A second value for a variable would be a second guess.
            has_answered = probe and probe.is_variable and look.verdict.status in ("wrong", "partial")
            if (
                look.verdict.status not in ("correct", "timeout")
                and not has_answered
                and (look.unknown or look.after < last_own_cell)
            ):
                self._look(name)
        self._look_with_applications()
        return self.looks

    def _runs(self, step: Step) -> bool:
        return step.name not in self.applications and not _is_idle(step)

    def _look_with_applications(self) -> None:
        unknown = set().union(*(look.unknown for look in self.looks.values()))
        failures = (run.failure for run in self.runs.values() if run.failure)
        lacked = [names_not_found(one.message) for one in failures if one.type == "NameError"]
        if all(names and names <= self.checks.keys() for names in lacked):
            # Every application calls its exercise, but running it will not bring a missing one about.
            applications = (step.source for _, step in self.cells if step.name in self.applications)
            if missing := unknown & self.checks.keys():
                unknown -= missing.difference(*map(sources.names_bound, applications))
        words = {step.name: set(re.findall(r"\w+", step.source)) for _, step in self.cells}
        if not any(unknown & words.get(name, set()) for name in self.applications):
            return
        for _, step in self.cells:
            failure = self.runs[step.name].failure if step.name in self.runs else None
            if step.name in self.applications or (failure and failure.type == "NameError"):
                self.session.run_past_obstacles(step, _OBSTACLES)
        for name in [name for name, look in self.looks.items() if look.unknown]:
            self._look(name)

    def _look(self, name: str) -> None:
        check = self.checks[name]
        # One that it calls has had no look if the student deleted or moved its check.
        called = [other for other in self.calls[name] if other in self.looks]
        if hung := [other for other in called if self.looks[other].verdict.status == "timeout"]:
            verdict = Verdict("timeout", 0.0, check.points, f"It calls `{hung[0]}`, which does not finish.")
            look = Look(verdict, len(self.session.history))
        else:
            look = look_at(self.session, check)
            if not look.is_defined:
                look = replace(
                    look, verdict=self._why_undefined(name, look.verdict), unknown=frozenset({name})
                )
            elif look.verdict.status == "error" and (missing := self._failed_import_of(look.unknown)):
                message = f"It needs a package that is not installed where work is marked: {missing}."
                look = replace(look, verdict=replace(look.verdict, message=message, mistake=None))
        earlier = self.looks.get(name)
        if earlier is None or look.score > earlier.score or (earlier.unknown and look.score == earlier.score):
            self.looks[name] = look

    def _failed_import_of(self, names: frozenset[str]) -> str | None:
        for line, message in self.session.missing_modules.items():
            if names & set(re.findall(r"\w+", line)):
                return message
        return None

    def _why_undefined(self, name: str, verdict: Verdict) -> Verdict:
        run = self.runs.get(name)
        if not self.answers[name]:
            return replace(verdict, status="blank", score=0.0, message="No answer was given.")
        if verdict.status == "review":
            return verdict
        if run and run.ending != "finished":
            message = f"Its cell was stopped: {run.reason}."
            return replace(verdict, status="timeout" if run.ending == "timeout" else "error", message=message)
        if run and run.failure:
            message = f"Its cell raised {run.failure.type}: {run.failure.message[:300].rstrip('. ')}."
            return replace(verdict, message=message, traceback=self.session.traceback(run.failure.frames))
        return verdict
