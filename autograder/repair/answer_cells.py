"""What an answer's place gets, from among its copies, its pieces and the cells typed beside it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from autograder.notebooks import sources
from autograder.repair.claiming import cells_naming, code_if_any
from autograder.repair.places import Cell, Place, cells_around, cells_at, swapped

_ALIKE_AS_VERSIONS = 70  # two texts this alike are versions of one answer, not its two halves


def settle_answer(
    place: Place, cells: list[Cell], places: list[Place], repairs: list[str], doubts: dict[str, str]
) -> list[Cell]:
    """The cells, with at most one claim on `place`: that of the answer."""
    name, found = place.grade_id, cells_at(place, cells)
    written = [cell for cell in found if place.is_answered_by(cell)]
    is_settled = written and (not place.names or any(map(place.is_named_by, written)))
    if not is_settled and (typed := _typed_elsewhere(place, cells, places, is_missing=not found)):
        moved = f"Your answer to {name} was in a new cell, and was moved to its place."
        repairs.append(moved if found else f"The cell for {name} was recognised by its content and position.")
        written, found = typed, [cell for cell in cells if cell in found or cell in typed]
    if not found:
        repairs.append(f"The cell for {name} was missing, and was put back unanswered.")
        return cells

    versions = [cell for cell in written if place.is_named_by(cell)] or written or found[:1]
    if _are_pieces(written, place, cells):
        repairs.append(f"Your answer to {name} was in several cells, which were joined.")
        # They join at the last, which may need the student's other cells between them.
        chosen, spent = written[-1], written
        text = "\n\n".join(cell.code if place.language == "python" else cell.source for cell in written)
    else:
        chosen = _last_in_place(versions, place, cells)
        text, spent = chosen.code if place.is_code else chosen.source, [chosen]
        if len({sources.layout(cell.code) for cell in versions}) > 1:
            doubts[name] = "The notebook has different versions of this answer; one was marked."
            repairs.append(f"There were different versions of {name}. The last one in its place was marked.")
        elif len(found) > 1 and (len(written) > 1 or not any(name in told for told in repairs)):
            repairs.append(f"The cell for {name} was there more than once. It counts once.")
    if place.names and written:
        text = "\n\n".join([text, *_calls_left_behind(text, found, place)])
    answer = _in_released_form(replace(chosen, source=text, place=place), place, repairs)

    own_code = [cell for cell in cells if cell.place is None and cell.kind == "code" and cell not in found]
    stubs = [
        cell for cell in own_code if written and place.is_named_by(cell) and not place.is_answered_by(cell)
    ]
    if stubs:
        repairs.append(f"An unanswered copy of {name} was left out.")
    swaps: dict[Cell, list[Cell]] = {cell: [] for cell in (*found, *stubs)}
    for cell in swaps:
        if cell not in spent and (rest := _remainder(cell, text, place)):
            is_below = cells.index(cell) > cells.index(chosen)
            swaps[chosen if is_below and _must_run_before(cell, answer, place) else cell].append(rest)
    swaps[chosen].append(answer)
    return swapped(cells, swaps)


def _typed_elsewhere(place: Place, cells: list[Cell], places: list[Place], is_missing: bool) -> list[Cell]:
    """The student's own cells that hold this answer."""
    if named := list(filter(place.is_answered_by, cells_naming(place, cells, places))):
        return code_if_any(named)
    around = cells_around(place, cells)
    if is_missing and not place.names and _shares_its_gap(place, cells, places):
        return [cell for cell in around if cell.source.strip() and (cell.kind == "code") == place.is_code][:1]
    near = list(filter(place.is_answered_by, around))
    if place.language == "markdown":
        prose = [cell for cell in near if cell.kind != "code"]
        return prose or [
            cell for cell in near if not (sources.parse(cell.source) and sources.code_lines(cell.source))
        ]
    if place.language == "magic":
        equations = [cell for cell in near if "=" in cell.source]
        return [cell for cell in equations if cell.kind != "code" or is_missing or place.is_typed_in(cell)]
    if place.names:
        return [cell for cell in near if is_missing and sources.definitions(cell.code)][-1:]
    # The stub names nothing, so the tests tell which cell is the answer; failing that, it is the longest.
    tested = _names_tested(place, places)
    own = [cell for cell in cells if cell.place is None and place.is_answered_by(cell)]
    code = [cell for cell in near if cell.kind == "code"]
    if place.is_marked_by_hand and not tested:
        return code or [cell for cell in near if is_missing and sources.parse(cell.code)]
    bound = sources.bindings if is_missing else sources.definitions
    return (
        [cell for cell in near if tested & sources.bindings(cell.code)]
        or [cell for cell in own if tested & bound(cell.code)]
        or sorted(code, key=lambda cell: len(cell.source))
    )[-1:]


def _shares_its_gap(place: Place, cells: list[Cell], places: list[Place]) -> bool:
    """Whether another missing answer follows with nothing between, so that only order tells them apart."""
    for later in places[place.index + 1 :]:
        if cells_at(later, cells):
            return False
        if later.is_answer and later.is_code == place.is_code:
            return True
    return False


def _names_tested(place: Place, places: list[Place]) -> set[str]:
    """The words in the tests below an answer that no other released cell defines."""
    words: set[str] = set()
    for later in places[place.index + 1 :]:
        if later.is_answer and (words or place.is_marked_by_hand):
            break
        if later.role == "test":
            words |= set(re.findall(r"\w+", later.source))
    return words.difference(*(sources.bindings(other.source) for other in places if other is not place))


def _are_pieces(written: list[Cell], place: Place, cells: list[Cell]) -> bool:
    """Whether these cells make one answer together, rather than being versions of it."""
    if len(written) < 2:
        return False
    between = cells[cells.index(written[0]) : cells.index(written[-1])]
    named = list(filter(place.is_named_by, written))
    return all(cell.place in (None, place) for cell in between) and not any(
        _are_versions(first, second, place) for first, second in pairwise(named if named[1:] else written)
    )


def _are_versions(first: Cell, second: Cell, place: Place) -> bool:
    if place.magic and place.is_named_by(second):
        return True
    shared = sources.bindings(first.code) & sources.bindings(second.code)
    if place.language == "python" and (place.names or shared):
        return bool(shared & place.names if place.names else shared)
    return sources.likeness(first.source, second.source) >= _ALIKE_AS_VERSIONS


def _last_in_place(versions: list[Cell], place: Place, cells: list[Cell]) -> Cell:
    """Run from the top, the last version above the tests is the one that they see."""
    end = next((n for n, cell in enumerate(cells) if cell.place and cell.place.index > place.index), None)
    return ([cell for cell in cells[:end] if cell in versions] or versions)[-1]


def _calls(source: str, place: Place) -> list[str]:
    """The top-level statements that use what the answer defines."""
    outside = (part for part in sources.statements(source) if not sources.definitions(part))
    return [part.strip() for part in outside if place.names & sources.names_read(part)]


def _calls_left_behind(answer: str, found: list[Cell], place: Place) -> Iterator[str]:
    """A stub may end by calling its function. An answer that was typed in another cell needs that call."""
    for call in _calls(place.source, place):
        is_needed = not _calls(answer, place) or sources.bindings(call) - sources.bindings(answer)
        if is_needed and call not in answer and any(call in cell.source for cell in found):
            yield call


def _in_released_form(answer: Cell, place: Place, repairs: list[str]) -> Cell:
    source = answer.code if place.is_code else answer.source
    first_line, theirs = place.source.partition("\n")[0], source.partition("\n")[0]
    if place.magic and theirs != first_line:
        if theirs.strip() != first_line.strip():
            repairs.append(f"The first line of {place.grade_id} was put back.")
        source = first_line + "\n" + re.sub(rf"(?m)^[ \t]*{place.magic}\b.*\n?", "", source).strip("\r\n")
    return replace(answer, source=source)


def _remainder(cell: Cell, answer: str, place: Place) -> Cell | None:
    """What the student keeps, as their own, of a cell that lost the place to `answer`."""
    if place.language == "python" and not place.is_answered_by(cell):
        given = set(map(sources.squeezed, [*sources.statements(answer), *_calls(place.source, place)]))
        source = "\n".join(
            text
            for text in sources.statements(cell.code)
            if "NotImplementedError" not in text
            and not place.names & sources.bindings(text)
            and sources.squeezed(text) not in given
        )
        return replace(cell, source=source, place=None) if sources.code_lines(source) else None
    if place.is_blank(cell.code) or sources.layout(cell.code) == sources.layout(sources.unfenced(answer)):
        return None
    return replace(cell, kind="raw" if place.magic and cell.kind == "code" else cell.kind, place=None)


def _must_run_before(cell: Cell, answer: Cell, place: Place) -> bool:
    """Imports beside a stub may serve the answer, and another version must not overwrite it."""
    shared = sources.bindings(cell.code) & sources.bindings(answer.code)
    return place.language == "python" and bool(shared or not place.is_answered_by(cell))
