"""A plain folder: a subfolder, a notebook or an archive for each student or group."""

import re
from collections.abc import Iterable
from dataclasses import replace

from autograder.course.people import Person, folded
from autograder.lms.download import Attempt, Download
from autograder.lms.interface import Lms

_LONGEST_NAME = 255  # a zip allows far more, and every part of a name is looked up
_WORK = re.compile(r"(.+?)\.(ipynb|zip|tgz|tar(\.\w+)?)", re.IGNORECASE)


class PlainFolder(Lms):
    name = "folder"
    download_title = "a folder"
    ids_are_exact = True

    def attempts(self, download: Download) -> list[Attempt]:
        top = _wrapper(download)
        paths = {entry: entry.removeprefix(top).split("/") for entry in download.files}
        # nbgrader's own layout has a folder for each assignment inside each student's.
        steps = {parts[1] for parts in paths.values() if len(parts) > 2}
        holders = {parts[0] for parts in paths.values() if parts[1:-1][:1] == [download.assignment]}
        others = {parts[0] for parts in paths.values() if len(parts) == 2} - holders
        is_nbgrader = download.assignment in steps and not others
        found: dict[tuple[Person, ...], Attempt] = {}
        for entry, (first, *rest) in paths.items():
            if first.startswith("."):
                continue
            if rest[:-1][:1] == [download.assignment]:
                rest = rest[1:]
            elif len(rest) > 1 and is_nbgrader and _is_sibling(rest[0], download.assignment, paths.values()):
                continue
            if people := _owners(first[-_LONGEST_NAME:], download, is_folder=bool(rest)):
                found.setdefault(tuple(people), Attempt(people)).files[entry] = "/".join(rest) or first
        return list(found.values())

    def arranged(self, files: dict[str, bytes]) -> dict[str, bytes]:
        """The folder is the instructor's, so its timestamp.txt is trusted."""
        return files


def _is_sibling(name: str, assignment: str, paths: Iterable[list[str]]) -> bool:
    """Whether a folder beside the assignment's is another assignment, not one student's own naming."""
    if re.sub(r"\d", "", name) == re.sub(r"\d", "", assignment):
        return True
    owners: dict[str, set[str]] = {name: set(), assignment: set()}
    for parts in paths:
        if len(parts) > 2 and parts[1] in owners:
            owners[parts[1]].add(parts[0])
    return bool(owners[name] & owners[assignment])


def _wrapper(download: Download) -> str:
    """The folders around everything, as when a folder is zipped whole."""
    top = ""
    while True:
        parts = [entry.removeprefix(top).split("/") for entry in download.files]
        if len({part[0] for part in parts}) != 1 or min(map(len, parts)) == 1:
            return top
        name = parts[0][0]
        inside = {part[1] for part in parts if not part[1].startswith(".")}
        is_generic = re.search(rf"submi|download|^{re.escape(download.assignment)}$", name, re.IGNORECASE)
        has_work = any(len(part) == 2 and part[1].lower().endswith(".ipynb") for part in parts)
        is_student = download.assignment in inside or has_work or len(inside) == 1
        holds_students = any(_listed(child.removesuffix(".ipynb"), download) for child in inside)
        if _listed(name, download) or (is_student and not is_generic and not holds_students):
            return top
        top += f"{name}/"


def _listed(name: str, download: Download) -> bool:
    person = Person(id=name)
    return bool(download.directory.by_id(person) or download.directory.by_name(person))


def _owners(name: str, download: Download, is_folder: bool) -> list[Person]:
    """The student whom a folder or a file is named after, or else the members of such a group."""
    stem = name if is_folder or not (match := _WORK.fullmatch(name)) else match[1]
    if not _listed(stem, download) and (members := download.members(_less_assignment(stem, download))):
        return list(members)
    person = (_owner if is_folder else _owner_of_file)(name, download)
    return [person] if person else []


def _less_assignment(name: str, download: Download) -> str:
    assignment = re.escape(download.assignment)
    return re.sub(rf"^{assignment}[ _-]+|[ _-]+{assignment}$", "", name, flags=re.IGNORECASE)


def _owner(name: str, download: Download) -> Person:
    """A name such as `aquill_hw1` is the student whose id or name it holds, if there is just one."""
    if _listed(name, download):
        return Person(id=name)
    starts = [0, *(cut.end() for cut in re.finditer(r"[\s_.-]+", name))]
    ends = [*(cut.start() for cut in re.finditer(r"[\s_.-]+", name)), len(name)]
    spans = [(start, end) for start in starts for end in ends if _listed(name[start:end], download)]
    widest = [a for a in spans if not any(a != b and b[0] <= a[0] and a[1] <= b[1] for b in spans)]
    return Person(id=name[slice(*widest[0])] if len(widest) == 1 else name)


def _owner_of_file(name: str, download: Download) -> Person | None:
    match = _WORK.fullmatch(name)
    person = _owner(match[1] if match else name.rpartition(".")[0], download)
    if download.roster:
        return person if _listed(person.id, download) else None
    stem = _less_assignment(person.id, download)
    return replace(person, id=stem) if match and folded(stem) != folded(download.assignment) else None
