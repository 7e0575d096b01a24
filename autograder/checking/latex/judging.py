"""The verdict on a derivation."""

from typing import Any

from ..verdict import Verdict


def judge_derivation(table: dict[str, Any], text: str) -> Verdict:
    if all(line.lstrip().startswith("%") for line in text.splitlines() if line.strip()):
        return Verdict("blank", 0, table["points"], "There is no answer yet.")
    return Verdict("review", None, table["points"], "No formula could be read.")


def read_back(table: dict[str, Any], text: str) -> str:
    return judge_derivation(table, text).message
