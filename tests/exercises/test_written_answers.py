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


def test_going_through_least_squares_loses_marks_whatever_the_secret():
    answer = """def linear_map(X, y, beta, lam):
    L = np.linalg.cholesky(G := X.T @ X)
    w_mle = np.linalg.solve(L.T, np.linalg.solve(L, X.T @ y))
    return np.linalg.solve(G + lam / beta * np.eye(len(G)), G @ w_mle)"""
    standard = "linear_map", shipped.names("linear_map")[0]
    checks = (shipped.check(*standard, secret) for secret in range(15))
    assert {try_answer(check, shipped.bench(*standard), answer)[MAIN].score for check in checks} == {3}
