"""Finding an assignment's column in an LMS's file, and the points that it is worth there."""

import re
from dataclasses import dataclass

from autograder.errors import CourseError
from autograder.lms.people import folded
from autograder.lms.roster import Roster, is_points_row

_CANVAS_TITLE = re.compile(r"(.*?)\s*\((\d+)\)")
_CANVAS_TOTAL = re.compile(
    r"\b(Current|Final) (Score|Points|Grade)\b|^Override (Score|Grade|Status)$|^Notes$"
)
_BLACKBOARD_TITLE = re.compile(r"(.*?)\s*(?:\[[^\[\]]*?(\d[\d.,]*)[^\[\]]*\])?\s*\|\s*(\d+)")


@dataclass(frozen=True)
class Column:
    position: int
    header: str
    title: str
    id: str = ""
    points: str = ""  # as written


def choose_column(roster: Roster, assignment: str, wanted: str | None, warnings: list[str]) -> Column:
    candidates = _candidates(roster)
    if not candidates:
        raise CourseError(
            f"{roster.path} has no assignment column. Make the assignment in the LMS, and export again."
        )
    if roster.kind == "moodle":
        return candidates[0]
    name = (wanted or assignment).strip()
    words = r"[\W_]*".join(map(re.escape, re.findall(r"[^\W\d_]+|\d+", name)))
    matches = (
        [column for column in candidates if name == column.header.strip()]
        or [column for column in candidates if name == column.id or folded(name) == folded(column.title)]
        or [column for column in candidates if re.search(rf"(?i)\b{words}\b(?!\.\d)", column.title)]
    )
    if not matches and not wanted and len(candidates) == 1 and _may_be(candidates[0], assignment, roster):
        matches = candidates
    if len(matches) == 1:
        if not wanted and folded(matches[0].title) != folded(assignment):
            warnings.append(f"The marks of {assignment} went into the column {matches[0].header!r}.")
        return matches[0]
    problem = "Several columns" if matches else "No column"
    raise CourseError(
        f"{problem} of {roster.path} clearly match{'' if matches else 'es'} {name!r}. "
        "Name one with --column:" + "".join(f"\n  {column.header}" for column in matches or candidates)
    )


def _may_be(only: Column, assignment: str, roster: Roster) -> bool:
    """The only column serves, unless its number or the marks in it suggest another assignment."""
    ours, theirs = ([int(n) for n in re.findall(r"\d+", name)] for name in (assignment, only.title))
    if ours and theirs:
        return ours[0] == theirs[0]
    return not any(re.search(r"\d", line.cells[only.position]) for line in roster.lines)


def _candidates(roster: Roster) -> list[Column]:
    headers = list(enumerate(roster.table.header))
    if roster.kind == "moodle":
        position, header = headers[roster.columns["grade"]]
        maximum = next(filter(None, (roster.cell(line, "maximum") for line in roster.lines)), "")
        if not maximum and "Scale" in roster.table.header:
            raise CourseError(f"{roster.path} grades on a scale of words. Set the grade type to Point.")
        return [Column(position, header, header, points=maximum)]
    if roster.kind == "blackboard":
        return [
            Column(position, header, match[1], match[3], match[2] or "")
            for position, header in headers
            if (match := _BLACKBOARD_TITLE.fullmatch(header.strip()))
            and match[1] not in ("Total", "Weighted Total", "Overall Grade")
        ]
    points = next(filter(is_points_row, roster.table.rows), [""] * len(headers))
    found = []
    for position, header in headers:
        match = _CANVAS_TITLE.fullmatch(header.strip())
        is_ours = position in roster.columns.values() or folded(header) in (
            "",
            "integrationid",
            "rootaccount",
        )
        if (
            not is_ours
            and "read only" not in points[position]
            and (match or not _CANVAS_TOTAL.search(header))
        ):
            title, number = match.groups() if match else (header, "")
            found.append(Column(position, header, title, number, points[position].strip()))
    return found


def points_of(column: Column, roster: Roster) -> float | None:
    """What the LMS counts as full marks, if the file says."""
    written = column.points
    number = re.sub(r"[\s']", "", written)
    if not number:
        return None
    if match := re.fullmatch(r"(\d+|\d{1,3}(?:[.,]\d{3})+(?=[.,]))(?:[.,](\d{1,2}|\d{4,}))?", number):
        return float(f"{re.sub('[.,]', '', match[1])}.{match[2] or 0}")
    raise CourseError(
        f"In {roster.path}, the points of {column.header!r} are unclear: {written!r}. Write them as 1000.00."
    )
