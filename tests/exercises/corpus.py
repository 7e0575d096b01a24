"""Model-written answers to the standard edition's code exercises, read from TOML files.

Each `[[EXERCISE.right]]` and `[[EXERCISE.wrong]]` has the `code` of the whole answer cell. A wrong one also
has its `cause` in words, and `true_names`: the values of `mistake` whose hints are true of that cause.
Where the grader gives none of those, `today` is the name that it gives, or "".
"""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Answer:
    name: str
    exercise: str
    code: str
    cause: str | None = None  # None for a right answer
    true_names: list[str] = field(default_factory=list)
    today: str | None = None


def written(folder: Path) -> list[Answer]:
    return [
        Answer(f"{path.stem}-{exercise}-{kind}-{number}", exercise, **entry)
        for path in sorted(folder.glob("*.toml"))
        for exercise, kinds in tomllib.loads(path.read_text(encoding="utf-8")).items()
        for kind, entries in kinds.items()
        for number, entry in enumerate(entries, start=1)
    ]
