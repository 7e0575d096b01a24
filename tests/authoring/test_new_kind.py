"""A kind is one module: nothing else needs to hear of it."""

import pytest

from autograder.errors import CourseError
from autograder.site.practice.catalogue import Catalogue
from tests.courses import marks, released, run

KIND = """
from dataclasses import dataclass

from autograder.checking.choice_check import ChoiceCheck
from autograder.kinds.exercise import Exercise, Row, WrongAnswer


@dataclass(frozen=True, kw_only=True)
class Claim(Exercise):
    why_false: str
    public_check: bool = False

    def rows(self):
        return [Row(2)]

    def stub(self):
        return f"{self.id} = None  # 'a' if it is true, 'b' if not"

    def model(self):
        return f"{self.id} = 'b'"

    def wrong_answers(self):
        return [WrongAnswer("option_a", f"{self.id} = 'a'")]

    def check(self, rng, bench):
        return ChoiceCheck(self.id, 2, {"a": "True", "b": "False"}, False, ["b"], {"a": self.why_false})


odd = Claim(title="Primes", statement="All primes are odd.", why_false="Try the smallest.")
"""


def test_it_is_generated_graded_and_explained(write):
    root = write(claim=KIND)
    run(root, "generate")
    for student, letter in {"ada": "b", "bo": "a"}.items():
        released(root, "a").answer(odd=f"odd = {letter!r}").hand_in(root, student, "a")
    run(root, "grade", "a")
    assert {student: rows["odd"]["score"] for student, rows in marks(root, "a").items()} == {
        "ada": 2,
        "bo": 0,
    }
    assert "Try the smallest." in (root / "feedback/bo/a/a.html").read_text("utf-8")


def test_it_is_practice_only_if_it_says_how_a_page_shows_it(write):
    root = write(claim=KIND)
    with pytest.raises(CourseError, match="cannot be practice"):
        Catalogue(root / "solutions/a", root / "cache").forms("odd")
