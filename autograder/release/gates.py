"""The gates: a check is handed out only if it marks the model, the stub and each known mistake rightly."""

import copy
import hashlib
from collections.abc import Iterator, Sequence

import numpy as np

from autograder.checking.check import MAIN, Check
from autograder.kinds.bench import Bench, try_answer
from autograder.kinds.exercise import Exercise
from autograder.kinds.problems import UNDEFINED, Problem, blaming

DRAWS = 5


class GatesFailed(Exception):
    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(" ".join(map(str, problems)))
        self.problems = problems


def _generator(exercise: Exercise, seed: str) -> np.random.Generator:
    return np.random.default_rng(int.from_bytes(hashlib.sha256(f"{seed}\n{exercise.id}".encode()).digest()))


def usual_scores(exercise: Exercise, bench: Bench, secrets: int) -> list[float]:
    """What each declared answer earns.

    The same work must get the same mark, whatever a course's secret is.
    """
    with blaming("its declaration"):
        draws = [
            exercise.scores_on_a_draw(_generator(exercise, f"secret {n}"), bench) for n in range(secrets)
        ]
    earned, wrong = list(zip(*draws, strict=True)), exercise.wrong_answers()
    problems = []
    for (name, _, place), scores in zip(wrong, earned, strict=False):
        if len(set(scores)) > 1:
            told = (
                f"the mistake {name} earns from {min(scores):g} to {max(scores):g}, depending on the secret."
            )
            problems.append(
                Problem(
                    f"{told} Draw each group's cases so that it always shows there, or never does.", place
                )
            )
    full = sum(row.points for row in exercise.rows() if not row.by_hand)
    for (name, _, place), scores in zip(exercise.right_answers(), earned[len(wrong) :], strict=False):
        if min(scores) < full - 1e-3:
            told = f"the alternative {name} can earn as little as {min(scores):g} of {full:g}."
            problems.append(Problem(f"{told} Widen the tolerance in `compare`, or draw easier cases.", place))
    if problems:
        raise GatesFailed(problems)
    return draws[0]


def gated_check(exercise: Exercise, bench: Bench, seed: str, usual: Sequence[float] = ()) -> Check | None:
    """Inputs are drawn again, a few times, until each mistake shows and each answer earns its `usual`."""
    rng = _generator(exercise, seed)
    for _ in range(DRAWS):
        same_rng = copy.deepcopy(rng)
        with blaming("its declaration"):
            check = exercise.check(rng, bench)
        if check is None:
            with blaming("the model solution"):
                bench.run(exercise.model() if exercise.language == "python" else "")
            return None
        if problems := list(_model_problems(exercise, check, bench)):
            raise GatesFailed(problems)
        problems = list(_unnoticed_mistakes(exercise, check, bench))
        if not problems and usual and exercise.scores_on_a_draw(same_rng, bench) != usual:
            problems = [
                Problem(
                    "its mistakes or alternatives earn other marks on these inputs. "
                    "Draw cases that are more alike."
                )
            ]
        if not problems:
            return check
    raise GatesFailed(problems)


def _model_problems(exercise: Exercise, check: Check, bench: Bench) -> Iterator[Problem]:
    with blaming("the model solution"):
        verdicts = try_answer(check, bench, exercise.model()).values()
    if wrong := next((verdict for verdict in verdicts if verdict.status != "correct"), None):
        said = (
            f"{wrong.message} Find out whether the solution or the reference is wrong, or depends on chance."
        )
        if wrong.mistake == "undefined_name":
            said = f"{wrong.message.partition('. ')[0]}. {UNDEFINED}"
        yield Problem(
            f"the model solution is not marked right. {said}", text=wrong.traceback.rpartition("\n")[2]
        )
        return
    yield from exercise.model_problems(check)
    with blaming("the stub"):
        verdicts = try_answer(check, bench, exercise.stub()).values()
    if any(verdict.score != 0 for verdict in verdicts):
        yield Problem("the stub earns marks. Add a case that needs an answer.")


def _unnoticed_mistakes(exercise: Exercise, check: Check, bench: Bench) -> Iterator[Problem]:
    """Of several mistakes with one name, such as the sizes of one slip, the last is tried."""
    for name, source, place in {wrong.mistake: wrong for wrong in exercise.wrong_answers()}.values():
        with blaming(f"the mistake {name}", place):
            verdict = try_answer(check, bench, source)[MAIN]
        if verdict.status == "correct":
            yield Problem(
                f"the mistake {name} loses no marks. Add a case that shows it, or remove it.", place
            )
        elif verdict.mistake != name:
            advice = (
                "It must return wrong values, unlike any other mistake's. Add a case on which it does, "
                "or remove it."
            )
            yield Problem(
                f"the mistake {name} does not draw its own hint, but this: “{verdict.message}” {advice}",
                place,
            )
