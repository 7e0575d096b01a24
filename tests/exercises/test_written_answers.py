"""The model-written answers in `answers/` keep their marks and their model-labelled diagnoses."""

from pathlib import Path

import pytest

from tests.exercises.corpus import written

ANSWERS = written(Path(__file__).parent / "answers")


@pytest.fixture(scope="module")
def answer_key(code_exercises):
    return "".join(forms[0].standalone(forms[0].solution) for forms in code_exercises.values())


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda answer: answer.name)
def test_an_answer_is_marked_as_labelled(answer, answer_key, mark):
    notebook = {}
    exec(answer_key + answer.code, notebook)
    verdict = mark(answer.exercise, notebook[answer.exercise])
    assert (verdict.score == verdict.max_score) == (answer.cause is None), verdict.message
    assert verdict.mistake in (answer.true_names or [None]), verdict.message
