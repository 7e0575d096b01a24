"""A stand-in for the notebook above an exercise, in which an author's answers are tried."""

import ast
import linecache
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from types import CodeType
from typing import Any

from autograder.checking.check import Check, Verdicts
from autograder.checking.in_process import judge_here, quietly
from autograder.kinds.source_code import free_names, names_set_by
from autograder.notebooks import sources

_cells_run = count(1)


@dataclass(frozen=True)
class Bench:
    given: str = ""  # the set-up, and the cells that students are given above the exercise
    # The earlier exercises' model solutions, in order.
    models: Mapping[str, str] = field(default_factory=dict)
    is_format_1: bool = False  # the course keeps the rules under which it was made
    _ran: dict[str, dict[str, Any]] = field(default_factory=dict, compare=False, repr=False)

    def above(self, source: str, uses: Iterable[str] = ()) -> str:
        """As much of the notebook as the cell `source` needs, as one module."""
        wanted = {*free_names(source), *uses}
        pieces: list[str] = []
        for name, model in reversed(list(self.models.items())):
            if name in wanted:
                wanted |= free_names(model)
                pieces.insert(0, model)
        if (wanted - {"np"}) & names_given_by(self.given):
            pieces.insert(0, without_magics(self.given))
        return "\n\n".join(["import numpy as np", *pieces])

    def standalone(self, source: str) -> str:
        """A module that defines what `source` does, and needs no notebook."""
        return f"{self.above(source)}\n\n{source}\n"

    def run(self, source: str, uses: Iterable[str] = ()) -> dict[str, Any]:
        """The notebook's names, once the cell `source` has run. `uses` are names that must be among them."""
        if (above := self.above(source, uses)) not in self._ran:
            self._ran[above] = run_cell(above, {"__name__": "__main__", "display": print})
        return run_cell(source, dict(self._ran[above]))


@lru_cache(maxsize=256)
def names_given_by(source: str) -> frozenset[str]:
    return frozenset(names_set_by(sources.parse(source) or ast.Pass()))


def without_magics(source: str) -> str:
    return (
        ast.unparse(tree) if ("%" in source or "!" in source) and (tree := sources.parse(source)) else source
    )


@lru_cache(maxsize=256)
def _compiled(source: str) -> CodeType:
    return compile(source, f"<cell {next(_cells_run) % 1000}>", "exec", dont_inherit=True)


def run_cell(source: str, names: dict[str, Any]) -> dict[str, Any]:
    with quietly():
        file = (code := _compiled(source)).co_filename
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)  # for tracebacks
        exec(code, names)
    return names


def try_answer(check: Check, bench: Bench, source: str) -> Verdicts:
    """The verdicts on an answer's cell, which runs in this process."""
    names = bench.run(source, check.probe.uses) if check.probe else {}
    return judge_here(check, names, sources.DERIVATION_LINE.sub("", source))
