"""A class list: the gradebook that Canvas, Moodle or Blackboard exports, or a plain CSV."""

import re
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.errors import CourseError
from autograder.lms.people import Person, folded
from autograder.lms.tables import Table, read_table

_HEADERS = {
    "id": "id",
    "lms_id": "lmsuserid lmsid canvasuserid canvasid",
    "login": "sisloginid loginid login username netid",
    "number": "sisuserid studentid sid studentnumber studentno idnumber userid matriculationnumber",
    "email": "email emailaddress mail studentemail",
    "first_name": "firstname givenname forename first",
    "last_name": "lastname surname familyname last",
    "name": "name fullname studentname student",
    "group": "group groupname team",
    "participant": "identifier",
    "status": "status",
    "submitted": "lastmodifiedsubmission",
    "grade": "grade",
    "maximum": "maximumgrade",
    "changeable": "gradecanbechanged",
    "online_text": "onlinetext",
    "section": "section",
}
_MEANING = {header: meaning for meaning, headers in _HEADERS.items() for header in headers.split()}
_PARTICIPANT = re.compile(r"([^\d@]+?)\s*(\d+)")


@dataclass(frozen=True)
class Line:
    person: Person
    cells: list[str]  # the table's own row
    is_test_student: bool


@dataclass(frozen=True)
class Roster:
    path: Path
    kind: str  # canvas, moodle, blackboard or plain
    table: Table
    columns: dict[str, int]  # by meaning
    lines: list[Line]

    def cell(self, line: Line, meaning: str) -> str:
        return _tidy(line.cells[self.columns[meaning]]) if meaning in self.columns else ""


def read_roster(path: Path) -> Roster:
    table = read_table(path, lambda row: len(_columns(row)))
    columns = _columns(table.header)
    kind = _kind(table, columns)
    if kind == "plain" and (translated := _translated_worksheet(table)):
        kind, columns = "moodle", translated
    elif kind == "canvas":
        columns["lms_id"] = columns.pop("id")
    elif kind == "plain" and "participant" in columns:
        columns.setdefault("id", columns.pop("participant"))
    if not columns.keys() & {"id", "lms_id", "login", "number", "email", "participant"}:
        if "name" not in columns or folded(table.header[columns["name"]]) != "student":
            raise CourseError(
                f"{path} has no column that identifies students. Call one id, username, student_id or "
                f"email. Its header is: {', '.join(table.header)[:200]}."
            )
        columns["id"] = columns.pop("name")
    lines = []
    for row in table.rows:
        person = _person({meaning: _tidy(row[at]) for meaning, at in columns.items()})
        is_footer = folded(person.best_id) in ("", "total") and not person.name
        if person.best_id and not is_footer and row != table.header and not is_points_row(row):
            lines.append(Line(person, row, is_test_student(person)))
    _check(path, lines)
    return Roster(path, kind, table, columns, lines)


def is_points_row(row: list[str]) -> bool:
    return any(folded(cell) == "pointspossible" for cell in row)


def is_test_student(person: Person) -> bool:
    """Canvas's Student View and Blackboard's Student Preview."""
    is_canvas = person.lms_id and "studenttest" in person.spellings and not person.number
    return bool(is_canvas) or person.login.endswith("_previewuser")


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split())


def _columns(header: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for position, title in enumerate(header):
        if meaning := _MEANING.get(folded(title)):
            columns.setdefault(meaning, position)
    return columns


def _kind(table: Table, columns: dict[str, int]) -> str:
    titles = set(map(folded, table.header))
    is_canvas = titles & {"sisloginid", "sisuserid"} or {"student", "section"} <= titles
    if "id" in columns and (is_canvas or any(map(is_points_row, table.rows[:3]))):
        return "canvas"
    if {"participant", "grade"} <= columns.keys():
        return "moodle"
    is_blackboard = {"lastaccess", "availability"} & titles or any("|" in title for title in table.header)
    return "blackboard" if "login" in columns and is_blackboard else "plain"


def _translated_worksheet(table: Table) -> dict[str, int]:
    """Moodle translates its headers, so its worksheet in another language is known by its cells."""
    if len(table.header) < 6 or not table.rows:
        return {}
    cells = [[_tidy(row[at]) for row in table.rows] for at in range(len(table.header))]
    words = {match and match[1] for match in map(_PARTICIPANT.fullmatch, cells[0])}
    constant = [
        at
        for at, column in enumerate(cells[:-2])
        if len(set(column)) == 1 and re.fullmatch(r"\d+[.,]\d\d", column[0])
    ]
    if len(words) > 1 or None in words or not constant:
        return {}
    columns = {"participant": 0, "grade": constant[-1] - 1, "maximum": constant[-1]}
    if emails := [at for at, column in enumerate(cells) if all("@" in cell for cell in column)]:
        columns["email"] = emails[0]
    return columns | {"name": 1} if columns["grade"] > 2 else columns


def _person(cells: dict[str, str]) -> Person:
    person = Person(**{key: value for key, value in cells.items() if key in Person.__dataclass_fields__})
    person = replace(person, lms_id=person.lms_id.removesuffix(".0"))  # as pandas writes a column with gaps
    if match := _PARTICIPANT.fullmatch(person.participant):
        person = replace(person, participant=match[2])
    return person if person.name else person.named(cells.get("name", ""))


def _check(path: Path, lines: list[Line]) -> None:
    if not lines:
        raise CourseError(f"{path} lists no students.")
    seen: dict[str, Person] = {}
    for person in (line.person for line in lines):
        if re.fullmatch(r"\d[.,]\d+E\+\d+", person.best_id):
            raise CourseError(
                f"In {path}, a spreadsheet has rounded the id of {person.label}. Export the file again."
            )
        first = seen.setdefault(person.participant or person.best_id, person)
        if first.spellings != person.spellings:
            raise CourseError(f"In {path}, {first.label} and {person.label} have the same id.")
