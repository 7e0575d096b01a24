"""The model-written answers in `answers/` keep their marks and their model-labelled diagnoses."""

from pathlib import Path

import pytest

from autograder.checking.check import MAIN
from autograder.kinds.bench import try_answer
from tests.exercises import shipped
from tests.exercises.corpus import written

ANSWERS = written(Path(__file__).parent / "answers")


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda answer: answer.name)
def test_an_answer_is_marked_as_labelled(answer):
    standard = answer.exercise, shipped.names(answer.exercise)[0]
    verdict = try_answer(shipped.check(*standard), shipped.bench(*standard), answer.code)[MAIN]
    assert (verdict.score == verdict.max_score) == (answer.cause is None), verdict.message
    due = answer.true_names if answer.today is None else [answer.today]
    assert (verdict.mistake or "") in (due or [""]), verdict.message
