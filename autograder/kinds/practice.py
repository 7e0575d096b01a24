"""An exercise as the book's pages put it to a reader."""

from dataclasses import dataclass
from typing import Any

from autograder.checking.check import MAIN, Check
from autograder.kinds.bench import Bench, try_answer


@dataclass(frozen=True)
class Presentation:
    prompt: str  # Markdown below the statement
    solution: str  # Markdown
    settings: dict[str, Any]  # for `site/practice/browser/fields.js`; "kind" names the field that is shown
    needs_python: bool = False


def verdict_in_advance(check: Check, cell: str) -> dict[str, Any]:
    """For a page that judges without Python, by looking the answer up."""
    verdict = try_answer(check, Bench(), cell)[MAIN]
    return {"status": verdict.status, "message": verdict.message, "mistake": verdict.mistake}
