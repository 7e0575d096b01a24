"""Writing a new, valid notebook from a match. Nothing is decided here."""

import re
from collections.abc import Iterator
from itertools import count

from autograder.notebooks.ipynb import Json, as_dict
from autograder.repair.matching import Match
from autograder.repair.places import Cell

_CELL_ID = re.compile(r"[a-zA-Z0-9_-]{1,64}")


def rebuild(match: Match, handed_in: Json, master: Json) -> Json:
    cells = [_written(cell) | {"id": name} for cell, name in zip(match.cells, _ids(match), strict=True)]
    metadata = _metadata(handed_in["metadata"], master["metadata"])
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _written(cell: Cell) -> Json:
    saved, place = cell.saved, cell.place
    metadata = {key: value for key, value in saved.get("metadata", {}).items() if key != "nbgrader"}
    if place and place.grade_id:
        # A tag such as skip-execution must not outlive the restoration of a test.
        metadata = (metadata if place.is_answer else {}) | place.released["metadata"]
    written = {"cell_type": cell.kind, "metadata": metadata, "source": cell.source}
    if cell.kind == "code":
        return written | {
            "execution_count": saved.get("execution_count"),
            "outputs": saved.get("outputs", []),
        }
    attachments = saved.get("attachments", {}) | (place.released.get("attachments", {}) if place else {})
    return written | {"attachments": attachments} if attachments else written


def _ids(match: Match) -> Iterator[str]:
    """For each cell its released id, else its saved one if that is valid and free, else a new one."""
    released = [cell.place.released.get("id", "") if cell.place else "" for cell in match.cells]
    taken = set(released)
    spare = (f"cell-{number}" for number in count(1))
    for cell, released_id in zip(match.cells, released, strict=True):
        name = released_id or cell.saved.get("id", "")
        while not released_id and (name in taken or not _CELL_ID.fullmatch(name)):
            name = next(spare)
        taken.add(name)
        yield name


def _metadata(saved: Json, released: Json) -> Json:
    metadata = {key: value for key, value in saved.items() if key != "kernelspec"}
    language = as_dict(released.get("kernelspec")).get("language", "python")
    if metadata.get("language_info", {}).get("name") != language:
        metadata.pop("language_info", None)
    if "kernelspec" in released:
        metadata["kernelspec"] = dict(released["kernelspec"])
    return metadata
