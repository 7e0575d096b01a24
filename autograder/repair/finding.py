"""Choosing the file to mark for each released notebook, or saying why a person has to."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field

from autograder.notebooks import sources
from autograder.notebooks.ipynb import NO_BYTES, NO_CELLS, Json, Unreadable, grade_id_of, read_notebook
from autograder.repair.inventory import Inventory, files_beside, take_inventory
from autograder.repair.matching import Match, match, match_as_it_stands
from autograder.repair.places import places_of
from autograder.repair.rebuilding import rebuild
from autograder.repair.resemblance import is_called, notebook_named, notebooks_suggested

_EXPORTS = {".py": "a Python script", ".pdf": "a PDF", ".html": "a web page", ".htm": "a web page"}
_FILES_NAMED = 5


@dataclass(frozen=True)
class Recovered:
    """With neither a notebook nor a problem, the notebook is missing."""

    notebook: Json | None = None
    origin: str | None = None  # the file that it came from
    repairs: list[str] = field(default_factory=list)  # for the student's feedback
    problem: str | None = None  # why a person must look at the whole notebook
    doubts: dict[str, str] = field(default_factory=dict)  # why to look at an answer short of full marks
    handed_in: Json | None = None  # the notebook before any repair
    as_it_stands: Json | None = None  # as nbgrader would run it, where the repairs changed what runs
    undone: list[str] = field(default_factory=list)  # locked cells that lost some of the student's code


@dataclass(frozen=True)
class Recovery:
    notebooks: dict[str, Recovered]
    files: dict[str, bytes]  # the student's other files, by their paths from the notebook


@dataclass(frozen=True)
class _Version:
    """One of the files that are copies of a released notebook."""

    path: str
    origin: str
    match: Match
    answers: frozenset[tuple[str, str]]  # the grade id and text of those that are not blank
    own_code: frozenset[str]


def recover(
    files: Mapping[str, bytes], masters: Mapping[str, Json], released: Mapping[str, bytes] = {}
) -> Recovery:
    """Find and repair each of `masters`, the released notebooks by name, among a student's `files`.

    `released` holds the files that came with the assignment, by path. They are never taken for work.
    """
    names = [f"{name}.ipynb" for name in masters]
    found = take_inventory(
        files, {path: data for path, data in released.items() if posixpath.basename(path) not in names}
    )
    submission = _Submission(found, masters)
    chosen = {name: submission.choose(name) for name in masters}
    paths = [path for path, _ in chosen.values() if path]
    notebooks = {name: recovered for name, (_, recovered) in chosen.items()}
    return Recovery(notebooks, files_beside(found, paths, names))


class _Submission:
    def __init__(self, found: Inventory, masters: Mapping[str, Json]) -> None:
        self.found = found
        self.masters = masters
        self.places = {name: places_of(master) for name, master in masters.items()}
        self.name_of = {path: notebook_named(path, nb, self.places) for path, nb in found.notebooks.items()}

    def choose(self, name: str) -> tuple[str | None, Recovered]:
        paths = [path for path, called in self.name_of.items() if called == name]
        paths.sort(key=lambda path: (path != f"{name}.ipynb", not is_called(path, name), len(path)))
        versions = [self._version(path, self.found.notebooks[path], name) for path in paths]
        best = max(versions, key=lambda version: (len(version.answers), len(version.own_code)), default=None)
        unreadable = self._unreadable(name, best)
        # nbgrader marks the file with the released name, so whatever lies beside that only raises doubts.
        named = [one for one in versions if posixpath.basename(one.path) == f"{name}.ipynb" and one.answers]
        if best and named and (len(named) == 1 or named[0].path == f"{name}.ipynb"):
            best = named[0] if self._rivals(best, versions) else best
            return best.path, self._recovered(name, best, versions, unreadable)
        problem = unreadable or (best and self._rivals(best, versions))
        if not problem and not (best and best.answers):
            problem = self._work_elsewhere(name, best)
        if problem or best is None:
            return None, Recovered(problem=problem or None)
        return best.path, self._recovered(name, best, versions, None)

    def _version(self, path: str, notebook: Json, name: str) -> _Version:
        matched = match(notebook, self.places[name])
        released = {place.source for place in self.places[name]}
        answers, own_code = set(), set()
        for cell in matched.cells:
            if cell.place and cell.place.is_answer:
                if not cell.place.is_blank(cell.source):
                    answers.add((cell.place.grade_id, sources.layout(cell.source)))
            elif cell.kind == "code" and cell.source not in released and cell.source.strip():
                own_code.add(sources.layout(cell.source))
        return _Version(path, self.found.origin(path), matched, frozenset(answers), frozenset(own_code))

    def _unreadable(self, name: str, best: _Version | None) -> str | None:
        for path, reason in self.found.unreadable.items():
            content = self.found.contents.get(path, b"")
            suggested = notebooks_suggested(path, content, self.places)
            lacking = set(self.masters) - set(self.name_of.values())
            is_unused = reason in (NO_BYTES, NO_CELLS) and not suggested and best  # such as Untitled.ipynb
            if is_unused or name not in (suggested or lacking or self.masters):
                continue
            problem = f"{self.found.origin(path)} {reason}."
            if best is None:
                return problem
            return f"{problem} It may be newer than {best.origin}, which can be read."
        return None

    def _rivals(self, best: _Version, versions: list[_Version]) -> str | None:
        """A version that only lacks some of the answers is an earlier save, not a rival."""
        if rivals := [version for version in versions if not version.answers <= best.answers]:
            origins = _listed([version.origin for version in (best, *rivals)])
            return f"These notebooks have different answers, and any could be the one meant: {origins}."
        return None

    def _work_elsewhere(self, name: str, blank: _Version | None) -> str | None:
        """With no answers in hand, whatever else may hold them needs a person."""
        lead = f"{blank.origin} has no answers" if blank else f"{name}.ipynb was not handed in"
        for path in self.found.backups:
            if self._backup_has_work(path, name, must_have_answers=blank is not None):
                return f"{lead}, but there is a checkpoint or backup: {self.found.origin(path)}."
        for path in self.found.others:
            kind = _EXPORTS.get(posixpath.splitext(path)[1].lower())
            if kind and self._is_export(path, name, blank is not None):
                return f"{lead}, but {self.found.origin(path)} is {kind} that may hold the work."
        strays = [path for path, called in self.name_of.items() if called is None]
        if strays and (blank is None or any(is_called(path, name) for path in strays)):
            return f"{lead}, and {self.found.origin(strays[0])} seems to be a different notebook."
        if self.found.others and not self.found.notebooks:
            return (
                f"{lead}. The submission has only {_listed(list(map(self.found.origin, self.found.others)))}."
            )
        return None

    def _is_export(self, path: str, name: str, has_blank_notebook: bool) -> bool:
        content = self.found.contents[path]
        if has_blank_notebook and path.lower().endswith(".py") and not is_called(path, name):
            return b"# In[" in content or b"# %%" in content  # else a module that came with the assignment
        return name in notebooks_suggested(path, content, self.places)

    def _backup_has_work(self, path: str, name: str, must_have_answers: bool) -> bool:
        try:
            notebook = read_notebook(self.found.contents[path])
        except Unreadable:
            return not must_have_answers and is_called(path, name)
        if notebook_named(path, notebook, self.places) != name:
            return False
        return not must_have_answers or bool(self._version(path, notebook, name).answers)

    def _recovered(
        self, name: str, best: _Version, versions: list[_Version], unreadable: str | None
    ) -> Recovered:
        repairs, doubts = list(best.match.repairs), dict(best.match.doubts)
        if best.origin != f"{name}.ipynb" or len(versions) > 1:
            repairs.insert(0, f"{best.origin} was marked as your {name}.ipynb.")
        for version in versions:
            for grade_id, _ in version.answers - best.answers:
                doubts[grade_id] = f"{version.origin} has a different version of this answer."
            if not version.own_code <= best.own_code:
                doubt = f"{version.origin} has this answer too, with different code around it."
                doubts = {grade_id: doubt for grade_id, _ in version.answers} | doubts
        places, handed_in = self.places[name], self.found.notebooks[best.path]
        if unreadable:
            doubts = {place.grade_id: unreadable for place in places if place.is_answer} | doubts
        notebook = rebuild(best.match, handed_in, self.masters[name])
        standing = match_as_it_stands(handed_in, places)
        is_worth_trying = _code(standing) != _code(best.match) and any(map(grade_id_of, handed_in["cells"]))
        as_it_stands = rebuild(standing, handed_in, self.masters[name]) if is_worth_trying else None
        return Recovered(
            notebook, best.origin, repairs, None, doubts, handed_in, as_it_stands, _undone(best.match)
        )


def _undone(matched: Match) -> list[str]:
    kept = sources.lines("\n".join(_code(matched)))
    return [
        cell.place.grade_id
        for cell in matched.cells
        if cell.place and cell.place.role == "locked" and cell.place.is_code
        if sources.code_lines(cell.saved.get("source", "")) - kept
    ]


def _code(matched: Match) -> list[str]:
    return [cell.source for cell in matched.cells if cell.kind == "code"]


def _listed(names: list[str]) -> str:
    more = len(names) - _FILES_NAMED
    return ", ".join(names[:_FILES_NAMED]) + (f" and {more} more" if more > 0 else "")
