"""The two sides of a match: the places in the released notebook, and the cells that were handed in."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from autograder.notebooks import sources
from autograder.notebooks.ipynb import Json, as_dict, grade_id_of

Role = Literal["answer", "test", "locked", "plain"]
Language = Literal["python", "markdown", "magic"]  # magic: text under a first line such as `%%name ID`
_NO_WORK = {"pass", "...", "raise NotImplementedError", "raise NotImplementedError()"}


@dataclass(frozen=True, eq=False)
class Place:
    """A cell of the released notebook."""

    index: int
    released: Json
    grade_id: str
    source: str
    role: Role
    language: Language
    magic: str  # such as "%%name", where the language is magic
    names: frozenset[str]  # what a Python answer has to define, if its stub shows that
    is_variable: bool  # whether the stub is `ID = None`

    @property
    def is_answer(self) -> bool:
        return self.role == "answer"

    @property
    def is_fixed(self) -> bool:
        return self.role in ("test", "locked")

    @property
    def is_code(self) -> bool:
        return self.language != "markdown"

    @property
    def is_marked_by_hand(self) -> bool:
        return self.is_answer and bool(self.released["metadata"]["nbgrader"].get("grade"))

    def as_released(self) -> "Cell":
        return Cell(self.released["cell_type"], self.source, self)

    def is_blank(self, source: str) -> bool:
        """Whether `source` adds nothing to this answer's stub."""
        added = self._lines_of(source) - self._lines_of_stub - _NO_WORK
        if self.magic:  # a comment is no work, unless it completes a line of the stub
            prompts = tuple(sources.lines(self.source.partition("\n")[2]))
            return all(line.startswith("%") and not line.startswith(prompts) for line in added)
        return not added

    def _lines_of(self, source: str) -> frozenset[str]:
        return sources.lines(sources.without_comments(source) if self.language == "python" else source)

    @cached_property
    def _lines_of_stub(self) -> frozenset[str]:
        return self._lines_of(self.source)

    def is_named_by(self, cell: "Cell") -> bool:
        """Whether the cell says that it is this answer, by a name that it defines or by its magic."""
        if self.magic:
            return (self.magic, self.grade_id) in cell.magics
        code = cell.code
        return any(name in code for name in self.names) and bool(self.names & sources.bindings(code))

    def is_typed_in(self, cell: "Cell") -> bool:
        """Whether a code cell holds text for this place's magic, rather than Python."""
        return self.magic in cell.source or sources.is_latex(cell.source)

    def is_answered_by(self, cell: "Cell") -> bool:
        if self.is_blank(cell.code if self.is_code else cell.source):
            return False
        if not (self.is_variable or (self.names and "NotImplementedError" in cell.code)):
            return True
        # An import or a helper beside an untouched stub is not yet an answer.
        parts = [
            part
            for part in sources.statements(cell.code)
            if self.names & (sources.bindings(part) | sources.names_bound(part))
        ]
        return not parts or not all(map(self.is_blank, parts))


@dataclass(frozen=True, eq=False)
class Cell:
    """A cell that was handed in, or a part of one. If it claims no place, it is the student's own."""

    kind: str  # its cell_type
    source: str
    place: Place | None = None
    saved: Json = field(default_factory=dict)  # the id, metadata and outputs; a part has none

    @cached_property
    def code(self) -> str:
        return self.source if self.kind == "code" else sources.unfenced(self.source)

    @cached_property
    def magics(self) -> list[tuple[str, str]]:
        return sources.CELL_MAGIC.findall(self.source)


def places_of(master: Json) -> list[Place]:
    return [_place(index, cell) for index, cell in enumerate(master["cells"])]


def _place(index: int, cell: Json) -> Place:
    role, grade_id, source = _role(cell), grade_id_of(cell), cell["source"]
    language: Language = "python" if cell["cell_type"] == "code" else "markdown"
    magic, names, is_variable = "", frozenset[str](), False
    if role == "answer" and language == "python":
        line = sources.CELL_MAGIC.match(source)
        if line and line[2] == grade_id and line[1] != "%%capture":  # which names a variable, above Python
            language, magic = "magic", line[1]
        elif re.search(rf"(?m)^{re.escape(grade_id)} *(:.*)?= *None\b", source):
            names, is_variable = frozenset({grade_id}), True
        else:
            names = _names_asked_for(source, grade_id)
    return Place(index, cell, grade_id, source, role, language, magic, names, is_variable)


def _role(cell: Json) -> Role:
    flags = as_dict(cell["metadata"].get("nbgrader"))
    if flags.get("solution"):
        return "answer"
    if flags.get("grade") and cell["cell_type"] == "code":
        return "test"
    return "locked" if flags.get("locked") or flags.get("grade") or flags.get("task") else "plain"


def _names_asked_for(stub: str, grade_id: str) -> frozenset[str]:
    defined = sources.definitions(stub)
    if grade_id in defined:
        return frozenset({grade_id})
    unfinished = [part for part in sources.statements(stub) if "NotImplementedError" in part]
    return sources.definitions("\n".join(unfinished)) or defined


def cells_at(place: Place, cells: list[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.place is place]


def cells_around(place: Place, cells: list[Cell]) -> list[Cell]:
    """The unplaced cells that lie between the nearest placed cells on either side of `place`."""
    found: list[Cell] = []
    run: list[Cell] = []
    previous = -1
    for cell in cells:
        if cell.place is None:
            run.append(cell)
        elif cell.place.is_answer and cell.place.index < previous:
            continue  # an answer typed far below its place is no landmark
        elif cell.place is not place:
            if previous < place.index < cell.place.index:
                found += run
            previous, run = cell.place.index, []
    return found + run if previous < place.index else found


def swapped(cells: list[Cell], swaps: Mapping[Cell, list[Cell]]) -> list[Cell]:
    """A new list, in which each key of `swaps` gives way to its value."""
    return [new for cell in cells for new in swaps.get(cell, [cell])]


def claiming(place: Place, chosen: Iterable[Cell], cells: list[Cell]) -> list[Cell]:
    """A new list, in which the chosen cells claim `place`."""
    return swapped(cells, {cell: [replace(cell, place=place)] for cell in chosen})
