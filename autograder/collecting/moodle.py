"""Moodle names a folder or a file `{name}_{participant or group number}_assignsubmission_{plugin}`."""

import re
from contextlib import suppress
from datetime import datetime

from autograder.collecting.download import Attempt, Download
from autograder.lms.people import Person, folded

_ENTRY = re.compile(r"(?:^|/)([^/]*?)_(?:(\d*)_)?assignsubmission_[a-z]+(?:_?/|_)(.+)")
_TIMES = ("%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p", "%A, %d %B %Y, %H:%M", "%Y-%m-%d %H:%M")


def attempts(download: Download) -> list[Attempt]:
    groups = {folded(person.group): person.group for person in download.directory.people if person.group}
    found: dict[tuple[str, str], Attempt] = {}
    for entry in download.files:
        if match := _ENTRY.search(entry):
            name, number = match[1], match[2] or ""
            if (name, number) not in found:
                # A group's number may equal some participant's, so its name is tried first.
                members = download.members(groups.get(folded(name), ""))
                found[name, number] = _attempt(members or [_person(name, number)], download)
                found[name, number].return_as = f"{name.replace('_', ' ')}_{number}_assignsubmission_file_"
            found[name, number].files[entry] = match[3]
    return list(found.values())


def _person(name: str, number: str) -> Person:
    if not number:
        return Person(id=name)
    return Person(participant=number).named("" if name == "Participant" else name)


def _attempt(people: list[Person], download: Download) -> Attempt:
    """Only the grading worksheet knows when the work came."""
    attempt, roster = Attempt(people), download.roster
    positions = download.directory.by_id(people[0])
    if roster is None or roster.kind != "moodle" or not positions:
        return attempt
    line = roster.lines[min(positions)]
    attempt.is_late = bool(re.search(r"\blate\b", roster.cell(line, "status"), re.IGNORECASE))
    written = roster.cell(line, "submitted")
    for form in _TIMES:
        with suppress(ValueError):
            attempt.time = datetime.strptime(written, form).replace(tzinfo=download.zone)
    if "submitted" not in roster.columns:
        attempt.note = "The worksheet has no column `Last modified (submission)`, so no times were recorded."
    elif attempt.time is None and written.strip("-"):
        attempt.note = f"The time of {line.person.label} cannot be read, and was not recorded: {written}."
    return attempt
