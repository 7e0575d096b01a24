"""The check of an answer that is tried on cases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from ..calling import scripted
from ..check import MAIN, Check, Probe, TryCase, Verdicts
from .counterexamples import counterexample
from .failures import FAILURE_HINTS
from .judge import judge_values, not_defined
from .structures import Anything
from .suite import Case, CaseGroup, KnownMistake, Suite, Target, read_target
from .targets import OfShape


@dataclass(frozen=True)
class FunctionCheck(Check):
    format = "code"
    suite: Suite

    @property
    def points(self) -> float:
        return self.suite.points

    @cached_property
    def probe(self) -> Probe:
        suite = self.suite
        cases = [scripted(suite.script, case.arguments) for case in suite.cases]
        return Probe(suite.function, cases, suite.uses, is_variable=suite.noun == "variable")

    @property
    def hints(self) -> Mapping[str, str]:
        return FAILURE_HINTS | {mistake.name: mistake.hint for mistake in reversed(self.suite.mistakes)}

    def judge(self, text: str, values: Sequence[Any] | None) -> Verdicts:
        return {MAIN: not_defined(self.suite) if values is None else judge_values(self.suite, values)}

    def counterexample(self, try_case: TryCase) -> str:
        return "" if self.probe.is_variable else counterexample(self.suite, try_case)

    def withheld(self) -> Self:
        """The inputs stay, so that code which does not run is still caught."""
        may_be_none = any(
            getattr(one, "may_be_none", False) for case in self.suite.cases for one in case.targets
        )
        target: Target = OfShape([]) if self.probe.is_variable else Anything(may_be_none)
        cases = [replace(case, targets=[target] * len(case.targets)) for case in self.suite.cases]
        return replace(self, suite=replace(self.suite, cases=cases, mistakes=[]))

    def without_diagnosis(self) -> Self:
        return replace(self, suite=replace(self.suite, mistakes=[]))

    def stored(self) -> dict[str, Any]:
        suite = self.suite
        return {
            "function": suite.function,
            "parameters": suite.parameters,
            "results": suite.results,
            "noun": suite.noun,
            "script": suite.script,
            "uses": list(suite.uses),
            "spare_axis_share": suite.spare_axis_share,
            "groups": [
                {"name": group.name, "points": group.points, "extreme": group.extreme, "hint": group.hint}
                for group in suite.groups
            ],
            "cases": [
                {
                    "group": next(at for at, group in enumerate(suite.groups) if group is case.group),
                    "arguments": case.arguments,
                    "targets": [target.stored() for target in case.targets],
                }
                for case in suite.cases
            ],
            "mistakes": [
                {"name": one.name, "hint": one.hint, "outputs": one.stored} for one in suite.mistakes
            ],
        }

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Self:
        groups = [
            CaseGroup(one["name"], one["points"], one["extreme"], one["hint"]) for one in stored["groups"]
        ]
        cases = [
            Case(groups[one["group"]], one["arguments"], list(map(read_target, one["targets"])))
            for one in stored["cases"]
        ]
        mistakes = [KnownMistake(one["name"], one["hint"], one["outputs"]) for one in stored["mistakes"]]
        later: dict[str, Any] = {
            "noun": "function",
            "script": None,
            "uses": [],
            "spare_axis_share": 0.0,
        }  # than format 1
        rest = [stored.get(name, default) for name, default in later.items()]
        return cls(
            Suite(stored["function"], stored["parameters"], stored["results"], groups, cases, mistakes, *rest)
        )
