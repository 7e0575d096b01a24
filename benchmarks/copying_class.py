"""A simulated class whose answers are drawn from the model-written ones, with copies planted in it."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

from autograder.kinds.exercise import STANDARD
from autograder.notebooks.ipynb import read_notebook
from autograder.release.loading import load
from autograder.reports.similar.reading_matter import read_book
from autograder.reports.similar.scripts import Paper, Prompt, Response, Script, Wording
from benchmarks import derivation_corpus
from benchmarks.disguises import Disguise, commented, renamed
from tests.exercises import corpus, shipped

ROOT = Path(__file__).parents[1]
ANSWERS = ROOT / "benchmarks/answers"
_BLANK = 0.04

Pools = dict[str, list[Response]]


@dataclass(frozen=True)
class Copying:
    code: Sequence[Disguise] = ()
    text: Sequence[Disguise] = ()
    share: float = 1  # of the exercises


def paper_of(assignment: str) -> Paper:
    prompts = [
        Prompt(one.id, one.title, one.language, {"": Wording(one.stub(), one.model())})
        for one in load(ROOT, assignment).edition(STANDARD)
    ]
    cells = read_notebook((ROOT / f"assignments/{assignment}/{assignment}.ipynb").read_bytes())["cells"]
    text = [cell["source"] for cell in cells if cell["cell_type"] != "code"]
    code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
    return Paper(prompts, code, text, read_book(ROOT / "book"))


def written_answers() -> Pools:
    """To the standard forms, by exercise. Their labels stand in for the grader's verdicts."""
    pools: Pools = defaultdict(list)
    for folder in (ANSWERS / "code", ROOT / "tests/exercises/answers"):
        for one in corpus.written(folder):
            mistake = next(iter(one.true_names), "")
            pools[one.exercise].append(Response(one.code, "", one.cause is not None, mistake))
    for working in derivation_corpus.written(derivation_corpus.WORKINGS):
        if working.form in (0, shipped.names(working.exercise)[0]):
            pools[working.exercise].append(Response(working.text, "", working.result != "right"))
    for path in (ANSWERS / "prose").glob("*.txt"):
        pools[path.stem] += map(Response, path.read_text("utf-8").splitlines())
    return dict(pools)


def honest_class(paper: Paper, pools: Pools, size: int, rng: random.Random) -> list[Script]:
    """Each draws a right or a wrong answer by their skill, and gives it their own names and comments."""
    scripts = []
    for number in range(size):
        skill, responses = rng.betavariate(5, 1.8), {}
        for prompt in paper.prompts:
            if prompt.name in pools and rng.random() > _BLANK:
                is_wrong = rng.random() > skill
                suitable = [one for one in pools[prompt.name] if one.lost_marks == is_wrong]
                drawn = rng.choice(suitable or pools[prompt.name])
                responses[prompt.name] = _disguised(prompt, drawn, Copying([renamed, commented]), rng)
        scripts.append(Script(f"s{number:04}", responses))
    return scripts


def seminar(paper: Paper, pools: Pools, size: int, rng: random.Random) -> list[Script]:
    """A class small enough that no written answer is used twice."""
    dealt = {one.name: rng.sample(pools[one.name], size) for one in paper.prompts if one.name in pools}
    return [Script(f"s{n:04}", {name: answers[n] for name, answers in dealt.items()}) for n in range(size)]


def plant(
    paper: Paper, scripts: list[Script], rings: Sequence[int], how: Copying, rng: random.Random
) -> set[frozenset[str]]:
    """In each ring, all copy from the first. Returns every pair within a ring."""
    free, planted = rng.sample(range(len(scripts)), sum(rings)), set[frozenset[str]]()
    for size in rings:
        source, *copiers = ring = [free.pop() for _ in range(size)]
        answered = [prompt for prompt in paper.prompts if prompt.name in scripts[source].responses]
        taken = rng.sample(answered, round(how.share * len(answered)))
        for copier in copiers:
            copies = {
                one.name: _disguised(one, scripts[source].responses[one.name], how, rng) for one in taken
            }
            scripts[copier] = replace(scripts[copier], responses={**scripts[copier].responses, **copies})
        planted.update(map(frozenset, combinations([scripts[one].student for one in ring], 2)))
    return planted


def _disguised(prompt: Prompt, response: Response, how: Copying, rng: random.Random) -> Response:
    text = response.text
    for disguise in how.code if prompt.is_code else how.text:
        text = disguise(text, rng)
    return replace(response, text=text)
