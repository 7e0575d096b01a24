"""Canvas names a file `{name}_[LATE_]{user id}_{file id}_{the student's name for it}`."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from autograder.course.people import Person, folded, squeezed
from autograder.files import zip_bytes
from autograder.lms.download import Attempt, Download
from autograder.lms.interface import Lms
from autograder.lms.roster import Column, Roster, is_points_row
from autograder.lms.tables import Table

_ANONYMOUS = re.compile(r"(LATE_)?(anon_[A-Za-z0-9]{5})_(?:(\d{1,20})_(.+)|((?:text|link)\.html))")
_IDS = re.compile(r"(?=_(?:(LATE|late)_)?(\d+)_(?:(\d{1,20})_(.+)|((?:text|link)\.html))$)")
_TITLE = re.compile(r"(.*?)\s*\((\d+)\)")
_TOTAL = re.compile(r"\b(Current|Final) (Score|Points|Grade)\b|^Override (Score|Grade|Status)$|^Notes$")
_REPEAT = re.compile(r"-(\d{1,2}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")


@dataclass(frozen=True)
class _Name:
    who: str
    is_late: bool
    user: str
    file_id: str
    original: str

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.user), len(self.file_id)


class Canvas(Lms):
    name = "canvas"
    sheet_title = "Canvas's gradebook export"
    takes_feedback = True

    def attempts(self, download: Download) -> list[Attempt]:
        readings = {
            entry: found for entry in download.files if (found := _readings(posixpath.basename(entry)))
        }
        folders = {posixpath.dirname(entry) for entry in readings}
        is_flat = len(folders) == 1 or all("submissions" in name.lower() for name in folders)
        if not is_flat:  # the pattern is loose enough for a `run_1_2_a.csv` in each student's folder
            return []
        shapes = Counter(found[0].shape for found in readings.values() if len({n.user for n in found}) == 1)
        by_user: dict[str, dict[str, _Name]] = defaultdict(dict)
        for entry, found in readings.items():
            name = max(found, key=lambda n: (bool(download.directory.by_id(_person(n))), shapes[n.shape]))
            by_user[name.user][entry] = name
        return [attempt for names in by_user.values() for attempt in _attempts_of(names, download)]

    def arranged(self, files: dict[str, bytes]) -> dict[str, bytes]:
        """Canvas renames a second `helpers.py` to `helpers-1.py`, which the notebook could not import."""
        renamed = [name for name in sorted(files) if not name.lower().endswith((".ipynb", ".zip"))]
        return super().arranged({_REPEAT.sub("", name): files[name] for name in renamed} | files)

    def is_test_student(self, person: Person) -> bool:
        return bool(person.lms_id) and "studenttest" in person.spellings and not person.number

    def layout(self, table: Table, columns: dict[str, int]) -> dict[str, int] | None:
        titles = set(map(folded, table.header))
        has_titles = titles & {"sisloginid", "sisuserid"} or {"student", "section"} <= titles
        if "id" not in columns or not (has_titles or any(map(is_points_row, table.rows[:3]))):
            return None
        return {"lms_id" if meaning == "id" else meaning: at for meaning, at in columns.items()}

    def make_uploadable(self, roster: Roster) -> None:
        roster.table.encoding = "utf-8"
        roster.table.delimiter = roster.table.delimiter.replace("\t", ",")

    def mark_columns(self, roster: Roster) -> list[Column]:
        points = next(filter(is_points_row, roster.table.rows), [""] * len(roster.table.header))
        found = []
        for position, header in enumerate(roster.table.header):
            match = _TITLE.fullmatch(header.strip())
            is_id = position in roster.columns.values() or folded(header) in (
                "",
                "integrationid",
                "rootaccount",
            )
            if not is_id and "read only" not in points[position] and (match or not _TOTAL.search(header)):
                title, number = match.groups() if match else (header, "")
                found.append(Column(position, header, title, number, points[position].strip()))
        return found

    def feedback_file(
        self, return_as: str, page: bytes, notebook: Callable[[], bytes]
    ) -> tuple[str, bytes] | None:
        """Canvas shows feedback under the name of the student's own file, so it has to be of that type."""
        match return_as.lower().rpartition(".")[2]:
            case "ipynb":
                return return_as, notebook()
            case "zip":
                return return_as, zip_bytes({"feedback.html": page})
            case "html" | "htm":
                return return_as, page
        return None


def _readings(base: str) -> list[_Name]:
    """Names and originals may hold `_` and digits too, so the ids can sit in more than one place."""
    if match := _ANONYMOUS.fullmatch(base):
        return [_Name("", bool(match[1]), match[2], match[3] or "", match[4] or match[5])]
    return [
        _Name(base[: match.start()], bool(match[1]), match[2], match[3] or "", match[4] or match[5])
        for match in _IDS.finditer(base)
    ]


def _person(name: _Name) -> Person:
    if name.user.startswith("anon_"):
        return Person(id=name.user)
    return Person(lms_id=name.user, last_name=name.who)


def _attempts_of(names: dict[str, _Name], download: Download) -> list[Attempt]:
    """Downloads unpacked over each other can hold one name twice. The higher file id is the newer."""
    newest_first = sorted(names, key=lambda entry: -int(names[entry].file_id or 0))
    people, note = _people(names[newest_first[0]], download)
    found: list[Attempt] = []
    for entry in newest_first:
        name = names[entry]
        attempt = next((held for held in found if name.original not in held.files.values()), None)
        if attempt is None:
            found.append(attempt := Attempt(people, note=note, alias=_person(name).id))
        attempt.files[entry] = name.original
        attempt.uploads += [int(name.file_id)] if name.file_id else []
        attempt.is_late |= name.is_late
        is_better = entry.lower().endswith(".ipynb") and not attempt.return_as.lower().endswith(".ipynb")
        if name.file_id and (is_better or not attempt.return_as):
            attempt.return_as = _return_name(name)
    return found


def _people(name: _Name, download: Download) -> tuple[list[Person], str]:
    person = _person(name)
    listed = [download.directory.people[position] for position in download.directory.by_id(person)]
    if not listed or not listed[0].name or squeezed(name.who) in map(squeezed, listed[0].spellings):
        return [person], ""
    if listed[0].group and squeezed(listed[0].group) == squeezed(name.who):
        return download.members(listed[0].group), ""
    return [person], (
        f"The work of {listed[0].label} is filed under {name.who!r}. If that is a group, collect again "
        "with a roster that has a `group` column, so that every member gets the mark."
    )


def _return_name(name: _Name) -> str:
    """Canvas takes the first two numbers for the ids, and ignores a last part that starts with `link`."""
    who = re.sub(r"(^|_)(?=\d+(_|$))", "-", name.who)
    original = re.sub(r"(^|_)link", r"\1-link", name.original[-100:])
    return "_".join(filter(None, [who, "LATE" * name.is_late, name.user, name.file_id, original]))
