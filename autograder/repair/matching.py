"""Matching a notebook to the released one: what each place gets, and where the student's own cells go."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType

from autograder.notebooks import sources
from autograder.notebooks.ipynb import Json
from autograder.repair.answer_cells import settle_answer
from autograder.repair.claiming import by_content, by_label
from autograder.repair.doubts import doubt_about
from autograder.repair.locked_cells import settle_locked
from autograder.repair.places import Cell, Place, cells_around

_KIND_NAMES = {"code": "code", "markdown": "Markdown", "raw": "raw text"}


@dataclass(frozen=True)
class Match:
    cells: tuple[Cell, ...]  # in their final order: at most one for each place, and the student's own
    repairs: tuple[str, ...]  # what to tell the student
    doubts: Mapping[str, str]  # by grade id, why a person should look at an answer that loses marks


def match(notebook: Json, places: list[Place]) -> Match:
    """Each step takes the cells and returns new ones, adding what it did to `repairs`."""
    repairs: list[str] = []
    doubts: dict[str, str] = {}
    cells = by_content(by_label(notebook, places), places, repairs)
    for place in places:
        if place.is_fixed:
            cells = settle_locked(place, cells, places, repairs)
    answers = [place for place in places if place.is_answer]
    for place in answers:
        cells = settle_answer(place, cells, places, repairs, doubts)
    doubts |= {place.grade_id: doubt for place in answers if (doubt := doubt_about(place, cells, places))}
    final = tuple(_retyped(cell, places, repairs) for cell in _in_released_order(cells, places, repairs))
    return Match(final, tuple(dict.fromkeys(repairs)), MappingProxyType(doubts))


def match_as_it_stands(notebook: Json, places: list[Place]) -> Match:
    """As nbgrader reads it: by labels alone, in the student's order. Of a label's copies, the last counts."""
    cells = by_label(notebook, places)
    last = {cell.place: cell for cell in cells}
    cells = [cell if last[cell.place] is cell else replace(cell, place=None) for cell in cells]
    cells += [place.as_released() for place in places if place.grade_id and place not in last]
    restored = (cell.place.as_released() if cell.place and cell.place.is_fixed else cell for cell in cells)
    return Match(tuple(_retyped(cell, places, []) for cell in restored), (), MappingProxyType({}))


def _in_released_order(cells: list[Cell], places: list[Place], repairs: list[str]) -> Iterator[Cell]:
    """Each run of the student's own cells stays with its earlier neighbour, and missing cells come back."""
    placed = {cell.place: cell for cell in reversed(cells) if cell.place}

    def past_missing_set_up(index: int) -> int:
        stops = (
            place.index for place in places[index:] if place in placed or place.role in ("answer", "test")
        )
        return next(stops, len(places))

    above: dict[int, list[Cell]] = defaultdict(list)
    run: list[Cell] = []
    indices = [-1]
    for cell in cells:
        if cell.place and placed[cell.place] is cell:
            above[min(past_missing_set_up(indices[-1] + 1), cell.place.index)] += run
            run, indices = [], [*indices, cell.place.index]
        else:
            run.append(replace(cell, place=None))
    above[past_missing_set_up(indices[-1] + 1)] += run
    if indices != sorted(indices):
        repairs.append("Some cells were out of order, and were put back in the released order.")
    for place in places:
        yield from above[place.index]
        if place in placed:
            yield placed[place]
        elif place.grade_id or _is_needed(place, cells):
            yield place.as_released()
            if place.role == "plain":
                repairs.append("A cell of the released notebook was missing, and was put back.")
    yield from above[len(places)]


def _is_needed(place: Place, cells: list[Cell]) -> bool:
    """Whether to put back a missing unlocked cell. Not if the student rewrote a step like `X = X / 2`."""
    created: set[str] = set()
    updated: set[str] = set()
    for statement in sources.statements(place.source):
        changed = sources.names_changed(statement) - created
        updated |= changed & sources.names_read(statement)
        created |= changed - updated
    is_rewritten = any(updated & sources.names_changed(cell.source) for cell in cells_around(place, cells))
    return place.is_code and bool(sources.code_lines(place.source)) and not is_rewritten


def _retyped(cell: Cell, places: list[Place], repairs: list[str]) -> Cell:
    magics = tuple(place.magic for place in places if place.magic)
    place = cell.place
    if place is None:  # a spare cell under an answer's magic would replace the answer if it ran
        return (
            replace(cell, kind="raw")
            if cell.kind == "code" and cell.source.lstrip().startswith(magics)
            else cell
        )
    kind = place.released["cell_type"]
    if kind == cell.kind or not (place.grade_id or cell.source == place.source):
        return cell
    label = f"The cell {place.grade_id}" if place.grade_id else "A cell"
    repairs.append(f"{label} was {_KIND_NAMES[cell.kind]}, and was changed back to {_KIND_NAMES[kind]}.")
    return replace(cell, kind=kind)
