"""Once work has been handed in, what it answers may not change."""

import hashlib
import re
from collections.abc import Iterable
from typing import Any

from autograder.course.folder import Course
from autograder.course.variants import Menu, ids_in
from autograder.errors import CourseError
from autograder.gradebook.database import Gradebook
from autograder.notebooks.ipynb import Unreadable, read_notebook


def notebook_out(course: Course, name: str) -> dict[str, Any] | None:
    """The notebook that was last generated, which students may have."""
    try:
        return read_notebook((course.folder("release", name) / f"{name}.ipynb").read_bytes())
    except (FileNotFoundError, Unreadable):
        return None


def is_in_use(course: Course, gradebook: Gradebook, name: str) -> bool:
    return bool(course.submitters(name) or gradebook.has_submissions(name))


def signatures_digest(stubs: Iterable[str]) -> str:
    return hashlib.sha256(repr(sorted({tuple(_signatures(stub)) for stub in stubs})).encode()).hexdigest()[
        :12
    ]


def _signatures(stub: str) -> list[str]:
    return re.findall(r"^ *(?:def|class) .*", stub, re.MULTILINE)


def refuse_changes(course: Course, name: str, before: dict[str, Any], released: dict[str, Any]) -> None:
    old, new = before["metadata"].get("course", {}), released["metadata"]["course"]
    start_over = (
        f"For a new term, make a new course with `course new`. To start {name} over, move its folders out of "
        f"submitted/ and run `nbgrader db assignment remove {name} --force`, which deletes its marks."
    )
    if old.get("edition") != new["edition"]:
        raise CourseError(
            f"{name} has submissions for the edition {old.get('edition')!r}, so it cannot change to "
            f"{new['edition']!r}. Name only the assignments that are still to come. {start_over}"
        )
    if "menu" in old and "menu" not in new and _has_a_variant(course, name):
        raise CourseError(
            f"{name} has submissions of students' own variants, so it must keep them. "
            f"Set `per_student = true` under [assignments.{name}] in course.toml. {start_over}"
        )
    old_cells, new_cells = (
        _contract(one, with_variants="menu" in old and "menu" in new) for one in (before, released)
    )
    if changed := sorted(
        cell for cell in old_cells | new_cells if old_cells.get(cell) != new_cells.get(cell)
    ):
        raise CourseError(
            f"{name} has submissions, so its graded cells, forms and signatures cannot change, "
            f"but these would: {', '.join(changed)}. Undo that change. Cases, hints, wording and "
            f"points may be "
            f"mended, and course.toml drops an exercise with `points = {{ ITS_ID = 0 }}` under "
            f"[assignments.{name}]."
        )


def _has_a_variant(course: Course, name: str) -> bool:
    """One that is missed, as in an archive, goes to review until the assignment has variants again."""
    folders = (course.folder("submitted", name, student) for student in course.submitters(name))
    paths = (path for folder in folders for path in folder.rglob("*.ipynb") if path.is_file())
    return any(ids_in(path.read_text("latin-1")) for path in paths)


def _contract(notebook: dict[str, Any], with_variants: bool) -> dict[str, tuple[Any, ...]]:
    identity = notebook["metadata"]["course"]
    contract: dict[str, tuple[Any, ...]] = {}
    for cell in notebook["cells"]:
        flags = cell["metadata"].get("nbgrader", {})
        if flags.get("grade") or flags.get("solution"):
            signatures = _signatures(cell["source"] if flags["solution"] else "")
            contract[flags["grade_id"]] = (
                flags["grade"],
                signatures,
                identity["forms"].get(flags["grade_id"]),
            )
    if with_variants:
        menu = Menu.read(identity["menu"])
        for exercise, signatures in identity["signatures"].items():
            contract[exercise] += (menu.choices[menu.parts[exercise][0]], signatures)
    return contract
