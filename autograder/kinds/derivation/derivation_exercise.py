"""The kind: a derivation's cells, its rows of marks and its check."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from autograder.checking.check import Check
from autograder.checking.formula import assess
from autograder.checking.formula.formula_check import WORKING, FormulaCheck
from autograder.checking.formula.judging import PROMPT, PROMPT_FOR_WORKING
from autograder.kinds.bench import Bench
from autograder.kinds.derivation.sampling import tabulate
from autograder.kinds.derivation.symbols import Mathematics
from autograder.kinds.exercise import Exercise, Row, WrongAnswer, tidy
from autograder.kinds.practice import Presentation
from autograder.kinds.problems import Problem

_HOW_TO = r"""**How to write a derivation.** Below the `%%derivation` line, write as you would on paper:
sentences, and LaTeX between `$$` signs. Put your result in `\boxed{}`, and run the cell to see how each
line was read. A line that begins with `%` is a comment. To minimise $(w - a)^2 + w^2$, you might write:

```latex
$$f(w) = (w - a)^2 + w^2$$
At the minimum, the derivative is zero:
$$\frac{df}{dw} = 2(w - a) + 2w = 0$$
$$\boxed{\hat w = \frac{a}{2}}$$
```"""


@dataclass(frozen=True, kw_only=True)
class Derivation(Exercise, Mathematics):
    language = "latex"
    how_to = _HOW_TO

    reasoning_points: float = 0  # more points, for a person to give

    def rows(self) -> list[Row]:
        reasoning = [Row(self.reasoning_points, "reasoning", by_hand=True)] if self.reasoning_points else []
        working = [Row(self.working_points, WORKING)] if self.working_points else []
        return [*reasoning, Row(self.points), *working]

    def stub(self) -> str:
        """A course that is under way has handed out the plain one, and its cells must not change."""
        return self._cell(f"{PROMPT_FOR_WORKING}\n\n$$\\boxed{{}}$$" if self.working_points else PROMPT)

    def model(self) -> str:
        return self._cell(self.solution)

    def wrong_answers(self) -> list[WrongAnswer]:
        return [WrongAnswer(mistake.name, self._cell(mistake.answer)) for mistake in self.mistakes]

    def check(self, rng: np.random.Generator, bench: Bench) -> Check:
        return FormulaCheck(dict(tabulate(self, rng)))

    def practice(self, check: Check) -> Presentation:
        return Presentation("", tidy(self.solution), {"kind": "derivation"}, needs_python=True)

    def model_problems(self, check: Check) -> Iterator[Problem]:
        found = assess(check.stored(), tidy(self.solution))
        if found.result.wrong_step:
            yield Problem(f"the model solution has a wrong step. {found.result.message}")
        elif self.working_points and assess(check.stored(), f"$${found.result_latex}$$").working.score != 0:
            yield Problem("its result alone counts as working. Remove the step that is a part of the result.")

    def _cell(self, text: str) -> str:
        return f"%%derivation {self.id}\n{tidy(text)}"
