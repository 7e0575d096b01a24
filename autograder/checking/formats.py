"""Writing any check as JSON, and reading it again."""

from typing import Any

from .check import Answered, Check
from .choice_check import ChoiceCheck
from .function.suite_check import FunctionCheck


def stored_check(check: Check) -> dict[str, Any]:
    return {"kind": check.format, "table": check.stored()}


def read_check(stored: dict[str, Any]) -> Check:
    from .formula.formula_check import FormulaCheck  # slow to import, and an ordinary course has no checks

    kinds: list[type[Check]] = [FunctionCheck, FormulaCheck, ChoiceCheck, Answered]
    return {kind.format: kind for kind in kinds}[stored["kind"]].read(stored["table"])
