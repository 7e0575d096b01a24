"""Collecting, step by step: recognise the download, identify its students, place their work, record it."""

import errno
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path

from autograder.console import with_progress
from autograder.course.ledger import Entry, collected_folder, read_ledger, write_ledger
from autograder.course.people import Person
from autograder.errors import CourseError
from autograder.lms.absentees import write_absentees
from autograder.lms.collection import DRAFT, Collection
from autograder.lms.download import Attempt, Download, open_download
from autograder.lms.due_dates import take_due_dates
from autograder.lms.identifying import Submitter, identify
from autograder.lms.placing import Placement
from autograder.lms.registry import read_roster, recognise
from autograder.lms.roster import Roster
from autograder.lms.shelving import shelve

_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO)  # these are no one student's


def collect(
    download: Path,
    assignment: str,
    root: Path,
    folder_for: Callable[[str], Path],
    roster: Path | None,
    zone: tzinfo,
    move_marks: Callable[[str, str], list[str]] = lambda alias, student: [],
) -> Collection:
    """Put each student's latest attempt in `folder_for(student)`. Times with no zone are in `zone`.

    `move_marks` is called when an anonymous student's id becomes known, and returns notes.
    """
    if folder_for("student").resolve().is_relative_to(download.resolve()):
        raise CourseError(f"{download} holds the course's submitted work, which needs no collecting.")
    listed, ledger = read_roster(roster) if roster else None, read_ledger(root, assignment)
    shelves = collected_folder(root) / "earlier" / assignment
    with open_download(download, assignment, zone) as source:
        collection, attempts = _survey(source, listed)
        submitters = identify(attempts, source, ledger, collection)
        _check(submitters, source, download, collection)
        try:
            for student in with_progress(submitters, f"Collecting {assignment}"):
                submitter = submitters[student]
                placement = Placement(submitter, folder_for(student), shelves / student, source, collection)
                try:
                    if alias := submitter.former_id:
                        _reveal(alias, student, ledger, placement, folder_for(alias), move_marks)
                    ledger[student] = placement.place(ledger.get(student))
                except (OSError, UnicodeError) as error:
                    if getattr(error, "errno", None) in _DISK_FAULTS:
                        message = f"Collecting stopped: {error}. Nothing was lost; run it again."
                        raise CourseError(message) from error
                    collection.failed[submitter.person.label] = str(error)
        finally:
            collection.notes += take_due_dates(ledger, source.roster, zone) if source.roster else []
            write_ledger(root, assignment, ledger)
    if len(collection.failed) == len(submitters):
        raise CourseError(collection.summary())
    absent = _take_attendance(submitters, source, ledger, folder_for, collection)
    collection.missing = list(dict.fromkeys(person.label for person in absent))
    if source.roster:
        write_absentees(root, assignment, absent)
    return collection


def _survey(source: Download, roster: Roster | None) -> tuple[Collection, list[Attempt]]:
    """Recognise the download, give it its roster, and return the attempts that have files and owners."""
    lms, attempts = recognise(source)
    notes: list[str] = []
    if roster:
        source.roster, notes = roster.with_zeros_of(person for one in attempts for person in one.people)
        attempts = lms.attempts(source)
    used = {entry for one in attempts for entry in (*(one.files if one.people else ()), *one.receipts)}
    strays = {entry: "its name does not say whose it is" for entry in source.files if entry not in used}
    notes += dict.fromkeys(attempt.note for attempt in attempts if attempt.note)
    notes += [f"An attempt by {who.label} has no files." for a in attempts if not a.files for who in a.people]
    return Collection(lms, unplaced=source.refused | strays, notes=notes), [a for a in attempts if a.files]


def _reveal(
    alias: str,
    student: str,
    ledger: dict[str, Entry],
    placement: Placement,
    folder: Path,
    move_marks: Callable[[str, str], list[str]],
) -> None:
    """Move all that was kept under an anonymous id to the student's own. It can be repeated after a kill."""
    notes = placement.collection.notes
    if alias not in ledger:
        notes.append(
            f"{student} shared the work of {alias}, whose marks by hand went to another of the group."
        )
        return
    notes += move_marks(alias, student)
    if folder.exists() and placement.folder.exists():
        shelve(folder, placement.shelf)
    elif folder.exists():
        os.renames(folder, placement.folder)
    with suppress(OSError):
        folder.parent.rmdir()
    hidden = ledger.pop(alias)
    ledger[student] = replace(ledger.get(student, hidden), alias=alias)
    placement.collection.revealed += 1


def _check(submitters: dict[str, Submitter], source: Download, path: Path, collection: Collection) -> None:
    if not submitters:
        examples = "".join(f" {name}: {why}." for name, why in list(collection.unplaced.items())[:3])
        raise CourseError(
            f"No student's work was found in {path}. It should be a Canvas, Moodle, Blackboard or "
            f"Gradescope download, or have a folder or a notebook named after each student.{examples}"
        )
    # An alias that is its owner's whole id can be on no roster.
    unlisted = [one for one in submitters.values() if not one.is_listed]
    strangers = [
        one.person for one in unlisted if not one.person.id or one.person.id != one.attempts[-1].alias
    ]
    if source.roster is None:
        return
    has_namesakes = any(source.directory.by_name(person) for person in strangers)
    if len(strangers) == len(submitters) > 1 and not has_namesakes:
        raise CourseError(
            f"Nobody in {path}, such as {strangers[0].label}, is in {source.roster.path}. Is it the roster "
            "of another course, or the worksheet of another assignment, or does it lack the ids that the "
            "download uses? Nothing was collected."
        )
    for person in strangers:
        is_unclear = source.directory.by_id(person) or source.directory.by_name(person)
        doubt = "cannot be told from a namesake on" if is_unclear else "is not on"
        collection.notes.append(f"{person.label} {doubt} the roster, and was collected under that id.")


def _take_attendance(
    submitters: dict[str, Submitter],
    source: Download,
    ledger: dict[str, Entry],
    folder_for: Callable[[str], Path],
    collection: Collection,
) -> list[Person]:
    """Returns those on the roster who handed in nothing."""
    for student in sorted(submitters.keys() & ledger.keys()):
        person = submitters[student].person
        collection.students[student] = {
            "first_name": person.first_name or None,
            "last_name": person.last_name or None,
            "email": person.email or None,
            "lms_user_id": person.lms_id or person.login or person.number or None,
        }
        if ledger[student].is_late:
            collection.late.append(person.label)
        if ledger[student].is_draft:
            collection.notes.append(f"The work of {person.label} {DRAFT}")
    handed_in = {student: entry for student, entry in ledger.items() if folder_for(student).is_dir()}
    directory = source.directory
    places = dict(zip(handed_in, directory.match([e.person for e in handed_in.values()]), strict=True))
    present = {directory.people[at] for at in places.values() if at is not None}
    lines = source.roster.lines if source.roster else []
    absent = [line.person for line in lines if line.person not in present and not line.is_test_student]
    hidden = [one for one, entry in handed_in.items() if one == entry.alias and places[one] is None]
    if hidden and len(hidden) < len(handed_in):
        collection.notes.append(
            f"These are still anonymous: {', '.join(hidden)}. One who has handed in again is also here "
            "under their own id, without the marks that were given by hand to the anonymous work."
        )
    elif hidden:
        absent = []
        collection.notes.append(
            "The download is anonymous, so who is missing is not known. Once the LMS shows names, download "
            "and collect again: marks and comments will follow."
        )
    mates = {one.group: one for one in directory.people if one.group and one in present}
    collection.notes += [
        f"{one.label} is missing, but {mates[one.group].label} of the same group has handed in. If that is "
        f"the group's work, collect it from a folder in which it is named {one.group!r}."
        for one in dict.fromkeys(absent)
        if one.group in mates
    ]
    return absent
