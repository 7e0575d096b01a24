"""A look is one try of a student's code on a check's cases.

If it fails because it calls the student's own wrong answer to an earlier exercise, a second look tries it
with the model solution of that one, so that one slip is charged once.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from autograder.checking.check import MAIN, Check
from autograder.checking.plain import Raised, decode
from autograder.checking.verdict import Status, Verdict
from autograder.course.key import Key
from autograder.grading.session import Session, Step
from autograder.notebooks import sources
from autograder.sandbox import CallRun


@dataclass(frozen=True)
class Look:
    verdict: Verdict
    after: int  # how many steps of the session's history had run
    unknown: frozenset[str] = frozenset()  # names that it needed and did not find
    is_defined: bool = True
    was_stopped: bool = False

    @property
    def score(self) -> float:
        return self.verdict.score or 0.0

    @property
    def can_be_shown_failing(self) -> bool:
        """It lost marks, and calling it again will neither hang nor end the interpreter."""
        return (
            self.is_defined and not self.was_stopped and self.verdict.status in ("partial", "wrong", "error")
        )


def look_at(session: Session, check: Check) -> Look:
    assert check.probe
    run = session.call(check.probe.name, check.probe.cases)
    after = len(session.history)
    if run.ending != "finished":
        status: Status = "timeout" if run.ending == "timeout" else "error"
        return Look(
            Verdict(status, 0.0, check.points, f"Your code was stopped: {run.reason}."),
            after,
            was_stopped=True,
        )
    if not run.defined:
        return Look(check.judge("", None)[MAIN], after, is_defined=False)
    values = _values_of(session, run)
    errors = [value.message for value in values if isinstance(value, Raised) and value.type == "NameError"]
    return Look(check.judge("", values)[MAIN], after, names_not_found("\n".join(errors)))


def example_of_failure(session: Session, public: Check) -> str:
    """It is sought after the marking, and so can move no mark."""

    def try_case(case: Any) -> list[Any]:
        assert public.probe
        run = session.call(public.probe.name, [case])
        return _values_of(session, run) if run.ending == "finished" else []

    return public.counterexample(try_case)


def names_not_found(messages: str) -> frozenset[str]:
    """From the messages of NameErrors."""
    return frozenset(re.findall(r"name '(\w+)'", messages))


def _values_of(session: Session, run: CallRun) -> list[Any]:
    """For each case, what the code returned, or a `Raised`."""
    values = []
    for outcome in run.outcomes:
        if failure := outcome.get("failure"):
            function = failure.frames[-1].function if failure.frames else ""
            values.append(Raised(failure.type, failure.message, function, session.traceback(failure.frames)))
        else:
            values.append(decode(outcome["value"]))
    return values


def calls_between(checks: dict[str, Check], cells: list[str]) -> dict[str, list[str]]:
    """For each exercise, the earlier ones that its code names, itself or through helpers."""
    uses: dict[str, set[str]] = defaultdict(set)
    for tree in filter(None, map(sources.parse, cells)):
        for statement in tree.body:
            names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
            is_definition = isinstance(statement, ast.FunctionDef | ast.ClassDef)
            stored = [node.id for node in names if isinstance(node.ctx, ast.Store)]
            for bound in [statement.name] if is_definition else stored:  # type: ignore[attr-defined]
                uses[bound].update(node.id for node in names if isinstance(node.ctx, ast.Load))
    calls, exercises = {}, list(checks)
    for name, check in checks.items():
        uses[name].update(check.probe.uses if check.probe else ())
    for index, exercise in enumerate(exercises):
        reached, waiting = set(), {exercise}
        while waiting:
            reached |= waiting
            waiting = set().union(*(uses[name] for name in waiting)) - reached
        calls[exercise] = [earlier for earlier in exercises[:index] if earlier in reached]
    return calls


def look_again(
    new_session: Callable[[], Session],
    history: Sequence[Step],
    looks: dict[str, Look],
    calls: dict[str, list[str]],
    key: Key,
) -> dict[str, Verdict]:
    """Better verdicts for the functions that fail because an earlier one of the student's does."""
    checks = {entry.id: entry.check for entry in key.entries if entry.check and entry.id in looks}
    failing = [name for name in checks if looks[name].verdict.status != "correct"]
    culprits = {name: slips for name in failing if (slips := [one for one in calls[name] if one in failing])}
    if not culprits:
        return {}
    models = {entry.id: entry.standalone for entry in key.entries}
    replaced: list[str] = []
    verdicts, position = {}, 0
    with new_session() as session:
        session.history.clear()  # the prelude is part of `history`
        for name in failing:
            for step in history[position : looks[name].after]:
                session.run(step)
                _put_in(session, models, [one for one in replaced if one in sources.bindings(step.source)])
            position = max(position, looks[name].after)
            if name in culprits:
                _put_in(session, models, culprits[name])
                second = look_at(session, checks[name])
                if _is_fairer(second, looks[name]):
                    verdicts[name] = _retold(second.verdict, checks[name], culprits[name])
            if any(name in slips for slips in culprits.values()):
                replaced.append(name)
                _put_in(session, models, [name])
    return verdicts


def _put_in(session: Session, models: dict[str, str], names: list[str]) -> None:
    for name in names:
        session.child.define(name, models[name])


def _is_fairer(second: Look, first: Look) -> bool:
    """With the same score and diagnosis, the first look says more, since its own words may be kept."""
    names_another = second.verdict.mistake not in (None, first.verdict.mistake)
    tells_more = names_another or first.verdict.status == "timeout" != second.verdict.status
    return second.score > first.score or (second.score == first.score and tells_more)


def _retold(verdict: Verdict, check: Check, culprits: list[str]) -> Verdict:
    """This child held model solutions, so not a word of what it said may be kept."""
    with_right = f"With a right {' and '.join(f'`{name}`' for name in culprits)} in place of yours"
    if verdict.status == "correct":
        return replace(verdict, message=f"{with_right}, this is right. That slip is charged only once.")
    hint = check.hints.get(verdict.mistake or "", "")
    message = f"{with_right}, this still loses marks, so it has a slip of its own."
    return replace(verdict, message=f"{message} {hint}".strip(), traceback="")
