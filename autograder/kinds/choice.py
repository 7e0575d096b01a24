"""Multiple choice, of one option or of several."""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from itertools import combinations
from string import ascii_lowercase

import numpy as np

from autograder.checking.check import Check
from autograder.checking.choice_check import ChoiceCheck
from autograder.kinds.bench import Bench
from autograder.kinds.exercise import Exercise, Row, WrongAnswer
from autograder.kinds.practice import Presentation, verdict_in_advance
from autograder.kinds.problems import Problem

_MOST_IN_A_PAGE = 8  # options of which several may be chosen: each set of them has a verdict there


@dataclass(frozen=True)
class Choice(Exercise):
    """`options` maps each option's Markdown to True if it is right, or else to the hint for choosing it."""

    options: Mapping[str, bool | str]
    _: KW_ONLY
    points: float = 1
    several: bool = False  # ask for every right option even if there is one, so that their number is no clue
    partial_credit: bool = False  # each right option earns a share, and each wrong one takes a share away
    public_check: bool = False

    def rows(self) -> list[Row]:
        return [Row(self.points)]

    def instructions(self) -> str:
        listed = "\n".join(f"- **({letter})** {text}" for letter, text in self._texts.items())
        return f"{listed}\n\nChoose {'every option that is right' if self._is_of_several else 'one'}."

    def stub(self) -> str:
        wanted = "a list of letters" if self._is_of_several else "one letter"
        return f"{self.id} = None  # {wanted} from a to {list(self._texts)[-1]}, in quotes"

    def model(self) -> str:
        return self._choosing(self._right)

    def wrong_answers(self) -> list[WrongAnswer]:
        wrong = [letter for letter in self._texts if letter not in self._right]
        return [WrongAnswer(f"option_{letter}", self._choosing([letter])) for letter in wrong]

    def check(self, rng: np.random.Generator, bench: Bench) -> ChoiceCheck:
        hints = {
            letter: str(self.options[text] or "")
            for letter, text in self._texts.items()
            if letter not in self._right
        }
        return ChoiceCheck(
            self.id, self.points, self._texts, self._is_of_several, self._right, hints, self.partial_credit
        )

    def practice(self, check: Check) -> Presentation:
        texts, several = self._texts, self._is_of_several
        if several and len(texts) > _MOST_IN_A_PAGE:
            raise Problem(
                f"as practice it may have only {_MOST_IN_A_PAGE} options, since several are chosen."
            )
        verdicts = {
            "".join(chosen): verdict_in_advance(check, f"{self.id} = {list(chosen)!r}")
            for size in range(1, len(texts) + 1 if several else 2)
            for chosen in combinations(texts, size)
        }
        options = "\n".join(f"- ({letter}) {text}" for letter, text in texts.items())
        return Presentation(
            "Choose every option that is right.\n\n" * several + options,
            "\n\n".join(f"({letter}) {texts[letter]}" for letter in self._right),
            {"kind": "choice", "several": several, "letters": list(texts), "verdicts": verdicts},
        )

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if not isinstance(self.options, Mapping) or not 2 <= len(self.options) <= len(ascii_lowercase):
            yield Problem(
                'give a dict of 2 to 26 options, as in {"It grows": True, "It shrinks": "Try N = 2."}.'
            )
        elif not self._right:
            yield Problem("no option is right. Map each right one to True.")
        if self.public_check and self.points:
            yield Problem(
                "a public check would give the answer away. Remove `public_check`, or set `points=0`."
            )

    @property
    def _texts(self) -> dict[str, str]:
        return dict(zip(ascii_lowercase, self.options, strict=False))

    @property
    def _right(self) -> list[str]:
        return [letter for letter, text in self._texts.items() if self.options[text] is True]

    @property
    def _is_of_several(self) -> bool:
        return self.several or len(self._right) > 1

    def _choosing(self, letters: list[str]) -> str:
        return f"{self.id} = {letters if self._is_of_several else letters[0]!r}"
