"""`course generate`. Nothing is written until every assignment has passed every gate."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import nbformat

from autograder.console import say
from autograder.course.declarations import assignment_names
from autograder.course.folder import Course
from autograder.course.key import write_key
from autograder.course.ledger import read_variants_roster, write_variants_roster
from autograder.course.people import Person
from autograder.course.settings import Settings, read_settings, record_settings
from autograder.course.variants import BY_STUDENT, site_kit_path
from autograder.errors import CourseError
from autograder.files import write_atomically, zip_bytes
from autograder.gradebook.database import Gradebook
from autograder.gradebook.registering import add_checksums, register
from autograder.gradebook.weights import apply_points
from autograder.kinds.problems import listed
from autograder.release.building import Built, Wanted, build
from autograder.release.bundle import further_requirements
from autograder.release.frozen import is_in_use, notebook_out, refuse_changes
from autograder.release.kits import write_by_student
from autograder.release.one_file import packed_support, with_carrier

KEYS_FOLDER = "answer-keys"


def generate(
    course: Course,
    assignment: str | None = None,
    edition: str | None = None,
    per_student: bool = False,
    roster: Sequence[Person] = (),
) -> list[str]:
    """Generate one assignment or all, and return their names. What is not asked for stays as it was."""
    names = [assignment] if assignment else assignment_names(course.root)
    if not names:
        raise CourseError(
            f"{course.root} has no solutions/ to generate from. `course new DIR` makes a course."
        )
    with course.locked(), Gradebook(course, create=True) as gradebook, without_windows():
        changes = _changes(course.settings, names, edition, per_student)
        wanted = [
            Wanted(
                name,
                changes.get("edition", course.settings.edition_of(name)),
                changes.get("per_student", course.settings.is_per_student(name)),
                notebook_out(course, name),
            )
            for name in names
        ]
        tried = [build(course, one) for one in wanted]
        if lines := listed([problem for one in tried if isinstance(one, list) for problem in one]):
            raise CourseError(
                "\n\n".join([f"Nothing was generated. Mend {'these' if lines[1:] else 'this'}:", *lines])
            )
        built = [one for one in tried if isinstance(one, Built)]
        for one, before in zip(built, wanted, strict=True):
            if before.out and is_in_use(course, gradebook, one.name):
                refuse_changes(course, one.name, before.out, one.notebooks["released"])
        if changes:
            record_settings(course.root, assignment, changes)
            course.settings = read_settings(course.root)
        for one in built:
            if roster:
                write_variants_roster(course.root, one.name, one.key.edition, roster)
            _write(course, gradebook, one)
    return names


def without_windows() -> Any:
    """Authors' code may plot."""
    return patch.dict(os.environ, MPLBACKEND="agg")


def _changes(settings: Settings, names: list[str], edition: str | None, per_student: bool) -> dict[str, Any]:
    """To course.toml. A new edition has variants only if they are asked for again."""
    changes: dict[str, Any] = {"edition": edition} if edition else {}
    ended = edition and any(
        settings.is_per_student(one) and settings.edition_of(one) != edition for one in names
    )
    return changes | ({"per_student": per_student} if per_student or ended else {})


def _write(course: Course, gradebook: Gradebook, built: Built) -> None:
    name = built.name
    for version in ("released", "recorded"):
        add_checksums(built.notebooks[version])
    files = {
        version: {f"{name}.ipynb": _as_bytes(notebook), **built.support}
        for version, notebook in built.notebooks.items()
    }
    register(gradebook, name, built.notebooks["recorded"])
    release = course.folder("release", name)
    _replace_folder(course.folder("source", name), files["source"])
    _replace_folder(course.root / KEYS_FOLDER / name, files["solved"])
    _replace_folder(release, files["released"])
    bundle = release.with_name(f"{release.name}.zip")
    write_atomically(bundle, zip_bytes({f"{name}/{path}": data for path, data in files["released"].items()}))
    released, archive = built.notebooks["released"], packed_support(built.support, built.key.data_files)
    cells = with_carrier(released.cells, archive, further_requirements(built.support))
    write_atomically(
        single := bundle.with_suffix(".ipynb"), _as_bytes(nbformat.NotebookNode(released, cells=cells))
    )
    handing_out = _write_variants(course, built) or f"hand out {single}, or the same as {bundle.name}."
    write_key(course, name, built.key)
    apply_points(gradebook, name)
    say(f"{name}, edition {built.key.edition}: {handing_out} Your key is in {KEYS_FOLDER}/{name}.")


def _write_variants(course: Course, built: Built) -> str:
    """Returns how students get theirs, if there are variants."""
    name, kit = built.name, built.kits.get("released")
    release, people = (
        course.folder("release", name),
        read_variants_roster(course.root, name, built.key.edition),
    )
    write_by_student(release, kit, people, f"Notebooks of {name}")
    write_by_student(course.root / KEYS_FOLDER / name, built.kits.get("solved"), people, f"Keys of {name}")
    if not kit:
        site_kit_path(course.root, name).unlink(missing_ok=True)
        return ""
    write_atomically(site_kit_path(course.root, name), json.dumps(kit.stored()).encode())
    on_the_site = "after `course book`, the site's Assignments page gives each student their own notebook."
    return f"{on_the_site} Or hand out those in {release / BY_STUDENT}." if people else on_the_site


def _as_bytes(notebook: nbformat.NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def _replace_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Files that the instructor left there stay; they are not in the bundle."""
    shutil.rmtree(folder / "coursecheck", ignore_errors=True)
    for path, content in files.items():
        write_atomically(folder / path, content)
