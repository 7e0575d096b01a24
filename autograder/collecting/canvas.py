"""Canvas names a file `{name}_[LATE_]{user id}_{file id}_{the student's name for it}`."""

import posixpath
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from autograder.collecting.download import Attempt, Download
from autograder.lms.people import Person, folded

_ANONYMOUS = re.compile(r"(LATE_)?anon_([A-Za-z0-9]{5})_(\d+)_(.+)")
_IDS = re.compile(r"(?=_(?:(LATE|late)_)?(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html))$)")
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


def attempts(download: Download) -> list[Attempt]:
    readings = {entry: found for entry in download.files if (found := _readings(posixpath.basename(entry)))}
    shapes = Counter(found[0].shape for found in readings.values() if len({n.user for n in found}) == 1)
    by_user: dict[str, dict[str, _Name]] = defaultdict(dict)
    for entry, found in readings.items():
        name = max(found, key=lambda n: (bool(download.directory.by_id(_person(n))), shapes[n.shape]))
        by_user[name.user][entry] = name
    return [attempt for names in by_user.values() for attempt in _attempts_of(names, download)]


def with_first_names(files: dict[str, bytes]) -> dict[str, bytes]:
    """Canvas renames a second `helpers.py` to `helpers-1.py`, which the notebook could not import."""
    renamed = [name for name in sorted(files) if not name.lower().endswith((".ipynb", ".zip"))]
    return {_REPEAT.sub("", name): files[name] for name in renamed} | files


def _readings(base: str) -> list[_Name]:
    """Names and originals may hold `_` and digits too, so the ids can sit in more than one place."""
    if match := _ANONYMOUS.fullmatch(base):
        return [_Name("", bool(match[1]), f"anon_{match[2]}", match[3], match[4])]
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
            found.append(attempt := Attempt(people, sequence=-len(found), note=note))
        attempt.files[entry] = name.original
        attempt.is_late |= name.is_late
        is_better = entry.lower().endswith(".ipynb") and not attempt.return_as.lower().endswith(".ipynb")
        if name.file_id and (is_better or not attempt.return_as):
            attempt.return_as = _return_name(name)
    return found


def _people(name: _Name, download: Download) -> tuple[list[Person], str]:
    person = _person(name)
    listed = [download.directory.people[position] for position in download.directory.by_id(person)]
    if not listed or not listed[0].name or folded(name.who) in listed[0].spellings:
        return [person], ""
    if listed[0].group and folded(listed[0].group) == folded(name.who):
        return download.members(listed[0].group), ""
    return [person], (
        f"The work of {listed[0].label} is filed under {name.who!r}. If that is a group, collect again "
        "with a roster that has a `group` column, so that every member gets the mark."
    )


def _return_name(name: _Name) -> str:
    """Canvas takes the first two numbers for the ids, and ignores a last part that starts with `link`."""
    who = re.sub(r"(^|_)(?=\d+(_|$))", "-", name.who)
    original = re.sub(r"(^|_)link", r"\1-link", name.original)
    return "_".join(filter(None, [who, "LATE" * name.is_late, name.user, name.file_id, original]))
