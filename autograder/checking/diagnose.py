"""Naming the mistake behind wrong outputs: a known one if it behaves alike, or else a general relation."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from .plain import decode
from .relations import Observation, find_relation
from .suite import KnownMistake, Outcome, Suite
from .targets import Target

EXTREME_HINT = "Look for a step that overflows, underflows or rounds to 0 or 1 before the next can undo it."


def accepted(targets: Sequence[Target], outcome: Outcome) -> list[bool]:
    """Whether each result is on its target."""
    if not isinstance(outcome, list):
        return [False] * len(targets)
    return [target.accepts(actual) for target, actual in zip(targets, outcome, strict=True)]


def diagnose(suite: Suite, outcomes: list[Outcome], right: np.ndarray) -> tuple[str, str] | None:
    """A mistake's name and hint, or None. `right` has a row for each case and a column for each result."""
    ordinary = [index for index, case in enumerate(suite.cases) if not case.group.extreme]
    # Two programs with one slip may still overflow differently, so extreme cases are the last evidence.
    fails_on_ordinary = not right[ordinary].all()
    evidence = ordinary if fails_on_ordinary else list(range(len(suite.cases)))
    if known := _best_known_mistake(suite, outcomes, right, evidence):
        return known.name, known.hint
    if not fails_on_ordinary:
        first_failed = suite.cases[int(np.argmin(right.all(axis=1)))]
        return "extreme_inputs", first_failed.group.hint or EXTREME_HINT
    return _general_mistake(suite, outcomes, right, ordinary)


def _best_known_mistake(
    suite: Suite, outcomes: list[Outcome], right: np.ndarray, evidence: list[int]
) -> KnownMistake | None:
    """The mistake that explains the most wrong results. It must match in each result that it breaks."""
    has_numbers = np.array([isinstance(outcomes[index], list) for index in evidence])
    # That two programs both raise says little, so a match needs wrong numbers in common.
    wrong_numbers = (~right[evidence] & has_numbers[:, None]).any(axis=0)
    best, most = None, 0
    for mistake in suite.mistakes:
        alike = np.ones(right.shape[1], dtype=bool)
        for index in evidence:
            output = mistake.outputs[index]
            alike &= accepted(output, outcomes[index]) if output else not isinstance(outcomes[index], list)
            if not alike.any():
                break
        explained = int((alike & wrong_numbers).sum())
        if explained > most and (alike | _results_left_right(suite, mistake, evidence)).all():
            best, most = mistake, explained
    return best


def _results_left_right(suite: Suite, mistake: KnownMistake, evidence: list[int]) -> np.ndarray:
    left_right = np.ones(max(1, len(suite.results)), dtype=bool)
    for index in evidence:
        for part, output in enumerate(mistake.outputs[index] or []):
            values = getattr(output, "values", None)
            left_right[part] &= values is not None and suite.cases[index].targets[part].accepts(values)
    return left_right


def _general_mistake(
    suite: Suite, outcomes: list[Outcome], right: np.ndarray, ordinary: list[int]
) -> tuple[str, str] | None:
    calls = [(suite.cases[i], outcome) for i in ordinary if isinstance(outcome := outcomes[i], list)]
    if len(calls) < len(ordinary):
        return None
    for order in list(permutations(range(right.shape[1])))[1:]:
        if all(all(accepted(case.targets, [outcome[part] for part in order])) for case, outcome in calls):
            return "swapped_results", f"The values are right, but return them as ({', '.join(suite.results)})."
    arguments = [dict(zip(suite.parameters, decode(case.arguments), strict=True)) for case, _ in calls]
    for part in np.flatnonzero(~right[ordinary].all(axis=0)):
        seen = [
            Observation(outcome[part], case.targets[part], named)
            for (case, outcome), named in zip(calls, arguments, strict=True)
        ]
        if relation := find_relation(seen):
            subject = f"Your `{suite.results[part]}`" if suite.results else "Your result"
            return relation[0], f"{subject} {relation[1]}"
    return None
