"""Grade the code answers in a folder with the real commands, and count the fair marks and true diagnoses.

Usage: python -m benchmarks.code_answers FOLDER. `tests/exercises/corpus.py` describes the files.
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

from autograder.course.declarations import assignment_names
from autograder.release.loading import load
from tests.courses import marks, run, solved
from tests.exercises.corpus import Answer, written

Row = dict[str, Any]


def graded(answers: list[Answer], root: Path) -> list[tuple[Answer, Row]]:
    """Each answer is a student of its own, whose other exercises are the answer key's."""
    run(root.parent, "new", root)
    run(root, "generate")
    homes = {one.id: name for name in assignment_names(root) for one in load(root, name).listings}
    for answer in answers:
        home = homes[answer.exercise]
        solved(root, home).answer(**{answer.exercise: answer.code}).hand_in(root, answer.name, home)
    rows: dict[str, dict[str, Row]] = {}
    for home in sorted({homes[answer.exercise] for answer in answers}):
        run(root, "grade", home)
        rows |= {student: row for student, row in marks(root, home).items() if student not in rows}
    return [(answer, rows[answer.name][answer.exercise]) for answer in answers]


def result(answer: Answer, row: Row) -> str:
    if row["score"] is None:
        return "left for review"
    if answer.cause is None:
        return "full marks" if row["score"] == row["max_score"] else "marks lost unfairly"
    if row["score"] == row["max_score"]:
        return "not caught"
    if row["mistake"] is None:
        return "no diagnosis"
    return "true diagnosis" if row["mistake"] in answer.true_names else "false diagnosis"


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        rows = graded(written(folder), Path(scratch) / "course")
    for answer, row in rows:
        if (found := result(answer, row)) not in ("full marks", "true diagnosis"):
            print(f"{answer.name}: {found}. {answer.cause or ''}\n    [{row['mistake']}] {row['message']}")
    right = [result(answer, row) for answer, row in rows if answer.cause is None]
    wrong = [result(answer, row) for answer, row in rows if answer.cause is not None]
    for title, count, among in [
        ("Right, with full marks", right.count("full marks"), right),
        ("Wrong, losing marks", sum(found.endswith("diagnosis") for found in wrong), wrong),
        ("Wrong, with a true diagnosis", wrong.count("true diagnosis"), wrong),
        ("Wrong, with a false diagnosis", wrong.count("false diagnosis"), wrong),
        ("Wrong, with no diagnosis", wrong.count("no diagnosis"), wrong),
    ]:
        print(f"{title:30}{count:5} of {len(among):<5}{count / max(1, len(among)):7.1%}")


if __name__ == "__main__":
    if len(sys.argv) != 2 or not any(Path(sys.argv[1]).glob("*.toml")):
        sys.exit("Usage: python -m benchmarks.code_answers FOLDER, a folder of TOML files of answers.")
    main(Path(sys.argv[1]))
