"""What a judge says of one answer."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["correct", "partial", "wrong", "blank", "error", "timeout", "review"]


@dataclass(frozen=True)
class Verdict:
    status: Status
    score: float | None  # None exactly when the status is "review"
    max_score: float
    message: str  # plain text: the reason, then the hint
    mistake: str | None = None
    wrong_step: int | None = None
    traceback: str = ""  # the student's own frames
    behaviour: str = ""  # equal for wrong answers that behave alike
