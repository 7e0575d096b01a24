"""The verdict on a function, from what it returned for each case of a suite."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..plain import Raised
from ..verdict import Status, Verdict
from .diagnose import accepted, diagnose
from .structures import SameAs
from .suite import Case, Outcome, Suite, Target, Unusable, as_outcome
from .targets import ArrayTarget, without_spare_axes


def judge_values(suite: Suite, values: Sequence[Any]) -> Verdict:
    """`values` holds, for each case, the decoded return value or a `Raised`."""
    with np.errstate(all="ignore"):
        outcomes, right = _compared(suite, values)
        if right.all():
            return _generator_ignored(suite, outcomes) or Verdict(
                "correct",
                suite.points,
                suite.points,
                "That is right." if suite.noun == "variable" else "Right on every input.",
            )
        if all(_is_stub(suite, outcome) for outcome in outcomes):
            still = "still raises NotImplementedError" if values[0].function else "is as you got it"
            return Verdict("blank", 0.0, suite.points, f"Not written yet: `{suite.function}` {still}.")
        if suite.noun == "variable" and (advice := _how_to_write_it(values[0])):
            return Verdict("review", None, suite.points, advice)
        return _verdict_on_wrong(suite, outcomes, right)


def _how_to_write_it(value: Any) -> str:
    """For a value in which a person would see a number, perhaps the right one. Empty for any other."""
    if isinstance(value, str) and re.search(r"\d", value):
        return "It is text. Give the number alone, with no unit and no quotation marks."
    if isinstance(value, list) and len(value) > 1 and type(value[0]) is int and all(map(_is_real, value)):
        return "Python reads a comma as the end of a number. Write a decimal point, and no other separator."
    return ""


def _is_real(value: Any) -> bool:
    return isinstance(value, int | float)


def score_of(suite: Suite, value_on: Callable[[Case], Any]) -> float:
    """The score alone, which is much quicker than a verdict: a group that is lost is tried no further."""
    credit = np.zeros((len(suite.cases), len(suite.cases[0].targets)))
    lost = set()
    for index, case in enumerate(suite.cases):
        if case.group in lost:
            continue
        value = value_on(case)
        with np.errstate(all="ignore"):
            outcome = as_outcome(value, case.targets)
            credit[index] = shares = _shares(suite, case, outcome, accepted(case.targets, outcome))
        if not any(shares):
            lost.add(case.group)
    return _score(suite, credit)


def not_defined(suite: Suite) -> Verdict:
    message = (
        f"There is no {suite.noun} named `{suite.function}`. Keep the name, and make sure its cell runs."
    )
    return Verdict("error", 0.0, suite.points, message)


def _compared(suite: Suite, values: Sequence[Any]) -> tuple[list[Outcome], np.ndarray]:
    """The outcomes, and whether each result is right: a row for each case, and a column for each result."""
    outcomes = [as_outcome(value, case.targets) for case, value in zip(suite.cases, values, strict=True)]
    return outcomes, np.array([accepted(c.targets, o) for c, o in zip(suite.cases, outcomes, strict=True)])


def _credit(suite: Suite, outcomes: list[Outcome], right: np.ndarray) -> np.ndarray:
    return np.array([_shares(suite, *one) for one in zip(suite.cases, outcomes, right, strict=True)])


def _shares(suite: Suite, case: Case, outcome: Outcome, right: Iterable[bool]) -> list[float]:
    """What each result of one case earns, from 0 to 1."""
    if not isinstance(outcome, list):
        return [0.0] * len(case.targets)
    return [
        1.0 if is_right else _share(target, actual, suite.spare_axis_share)
        for target, actual, is_right in zip(case.targets, outcome, right, strict=True)
    ]


def _share(target: Target, actual: Any, for_spare_axis: float) -> float:
    """What a result earns that is not quite right."""
    if isinstance(target, SameAs):
        exact, lenient = target.shares(actual), replace(target, spare_axes=True).shares(actual)
        return float(np.maximum(exact, np.multiply(for_spare_axis, lenient)).mean())
    if isinstance(target, ArrayTarget) and actual.ndim > len(target.shape):
        return for_spare_axis * target.accepts(without_spare_axes(actual, target.shape))
    return 0.0


def _score(suite: Suite, credit: np.ndarray) -> float:
    """In each group, a result earns what it does on its worst case."""
    shares = [
        credit[[case.group is group for case in suite.cases]].min(axis=0).mean() for group in suite.groups
    ]
    return round(float(np.dot([group.points for group in suite.groups], shares)), 4)


def _is_stub(suite: Suite, outcome: Outcome) -> bool:
    return (
        isinstance(outcome, Raised)
        and outcome.type == "NotImplementedError"
        and (outcome.function in ("", suite.function) or suite.noun == "class")
    )


def _generator_ignored(suite: Suite, outcomes: list[Any]) -> Verdict | None:
    """Equal generators must give equal draws, and different generators different ones."""
    for first, second in suite.twins:
        same_seed = suite.cases[first].arguments == suite.cases[second].arguments
        if all(map(np.array_equal, outcomes[first], outcomes[second])) != same_seed:
            fault = "differ for equal generators" if same_seed else "are the same for different generators"
            message = f"Your draws have the right distribution, but {fault}. Use only the one passed in."
            score = suite.points - suite.cases[second].group.points
            status: Status = "partial" if score else "wrong"
            return Verdict(status, score, suite.points, message, "generator_ignored", behaviour=fault)
    return None


def _verdict_on_wrong(suite: Suite, outcomes: list[Outcome], right: np.ndarray) -> Verdict:
    credit = _credit(suite, outcomes, right)
    score, failed = _score(suite, credit), np.flatnonzero(~right.all(axis=1))
    reason, raised = _first_reason(suite, outcomes, right, failed)
    failing = {suite.cases[index].group for index in failed}
    passed = [group.name for group in suite.groups if group not in failing]
    sentences = [*_what_is_right(suite, right, passed), reason]
    if passed:
        sentences.append(
            f"It fails on {_listed([group.name for group in suite.groups if group in failing])}."
        )
    mistake: str | None
    if suite.spare_axis_share and (_credit(replace(suite, spare_axis_share=1), outcomes, right) == 1).all():
        cost = f"{1 - suite.spare_axis_share:.0%} of the marks that it affects"
        mistake, hint = (
            "shape",
            f"It holds the right numbers, with an axis of length 1 too many. That costs {cost}.",
        )
    else:
        mistake, hint = diagnose(suite, outcomes, right)
    status: Status = "partial" if score > 0 else "error" if raised else "wrong"
    return Verdict(
        status,
        score,
        suite.points,
        " ".join(filter(None, [*sentences, hint])),
        mistake=mistake,
        traceback=raised.traceback if raised else "",
        behaviour=_behaviour([outcomes[index] for index in failed]),
    )


def _what_is_right(suite: Suite, right: np.ndarray, passed_groups: list[str]) -> list[str]:
    names = [f"`{name}`" for part, name in enumerate(suite.results) if right[:, part].all()]
    sentence = "Your result for {} is right." if len(names) == 1 else "Your results for {} are right."
    sentences = [sentence.format(_listed(names))] if names else []
    return sentences + ([f"Your {suite.noun} is right on {_listed(passed_groups)}."] if passed_groups else [])


def _first_reason(
    suite: Suite, outcomes: list[Outcome], right: np.ndarray, failed: np.ndarray
) -> tuple[str, Raised | None]:
    """The most basic thing that is wrong: raised, then type, shape, non-finite and value."""
    # What happens at extreme inputs matters only once the ordinary ones are right.
    shown = [index for index in failed if not suite.cases[index].group.extreme] or list(failed)
    for index in shown:
        if isinstance(outcome := outcomes[index], Raised):
            detail = f": {outcome.message[:300]}" if outcome.message else ""
            return f"It raised {outcome.type}{detail.rstrip('. ')}.", outcome
    for index in shown:
        if isinstance(outcome := outcomes[index], Unusable):
            if suite.noun == "variable":
                return f"It should be a number, but is {outcome.description}.", None
            wanted = (
                f"({', '.join(suite.results)})"
                if suite.results
                else "numbers"
                if isinstance(suite.cases[index].targets[0], ArrayTarget)
                else "a result"
            )
            return f"It should return {wanted}, but returned {outcome.description}.", None
    wrong = [
        (f"`{suite.results[part]}`" if suite.results else "result", outcome[part], target)
        for index in shown
        if isinstance(outcome := outcomes[index], list)
        for part, target in enumerate(suite.cases[index].targets)
        if not right[index, part]
    ]
    differences = {
        name: target.difference(actual)
        for name, actual, target in reversed(wrong)
        if isinstance(target, SameAs)
    }
    if said := [
        f"Your {name}{f' at `{one.path}`' * bool(one.path)} {one.words}."
        for name, one in differences.items()
        if one
    ]:
        return " ".join(reversed(said)), None
    for name, actual, target in wrong:
        if isinstance(target, ArrayTarget) and actual.shape != target.shape:
            return f"Your {name} is {_shape(actual.shape)} where {_shape(target.shape)} is due.", None
    for name, actual, _ in wrong:
        if not np.isfinite(actual).all():
            return f"Your {name} holds {'NaN' if np.isnan(actual).any() else 'an infinity'}.", None
    names = list(dict.fromkeys(name for name, _, _ in wrong))
    return f"Your {_listed(names)} {'has' if len(names) == 1 else 'have'} the wrong value.", None


def _shape(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a single number"


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _coarsely(part: Any) -> Any:
    if isinstance(part, np.ndarray) and part.dtype == float:
        return part.shape, [f"{x + 0.0:.3g}" for x in part.ravel()[:8].round(9)]
    return re.sub(r"(\.\d{3})\d+", r"\1", repr(part)[:2000])


def _behaviour(outcomes: list[Outcome]) -> str:
    """A digest of the wrong outputs, coarse enough that rounding seldom splits a group."""
    summary = [
        list(map(_coarsely, outcome))
        if isinstance(outcome, list)
        else (outcome.type if isinstance(outcome, Raised) else outcome.description)
        for outcome in outcomes
    ]
    return hashlib.sha256(repr(summary).encode()).hexdigest()[:12]
