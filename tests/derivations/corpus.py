"""Model-written answers to the standard forms, each after a line `@@ right|wrong|review [wrong step]`."""

import functools
import importlib
import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from autograder.declaring import Derivation
from autograder.derivations import tabulate

FOLDER = Path(__file__).parent
MODULES = {path.stem: path.parent.name for path in sorted(FOLDER.parents[1].glob("solutions/*/derive_*.py"))}
STATUSES = {"right": "correct", "wrong": "wrong", "review": "review"}


class Written(NamedTuple):
    exercise: str
    status: str
    wrong_step: int | None
    text: str


@functools.cache
def forms(exercise: str) -> list[Derivation]:
    module = importlib.import_module(f"solutions.{MODULES[exercise]}.{exercise}")
    return [module.declare(form) for form in module.FORMS]


@functools.cache
def table(exercise: str, form: int = 0) -> dict[str, Any]:
    return tabulate(forms(exercise)[form], np.random.default_rng(0))


def written(folder: Path = FOLDER / "answers") -> list[Written]:
    return [
        Written(path.stem, STATUSES[label], int(step) if step else None, text)
        for path in sorted(folder.glob("*.txt"))
        for label, step, text in re.findall(
            r"(?ms)^@@ (\w+) ?(\d*)\n(.*?)(?=^@@|\Z)", path.read_text("utf-8")
        )
    ]
