"""Telling which variant a notebook is, from the id that it records and the questions that it holds."""

from dataclasses import replace

from autograder.course.key import Key, statement_cell
from autograder.course.variants import ids_in, recorded_ids
from autograder.grading.plan import Plan
from autograder.grading.work import Owner, Work
from autograder.notebooks import sources
from autograder.notebooks.ipynb import Json, as_dict, grade_id_of
from autograder.repair import Recovered, Recovery

COMMON = ""  # stands for an id: the notebook that is the same for the whole class
_IS_COMMON = "This is the class's common notebook, and nobody's own variant. It was marked as that."
_NOT_THEIRS = "This notebook has an id that another student has or used too, so a person will look at it."
_OTHER_FORM = "The question above this answer is another variant's."
_UNKNOWN_FORM = "The notebook does not show which variant this answers."
_GLANCE = 2**20  # bytes


def recover_variant(plan: Plan, work: Work, owner: Owner) -> tuple[str, Recovery]:
    """The id whose variant the work is marked as, and the work as repaired against that variant."""
    key, name = plan.outline.key, plan.notebooks[0].name
    assert key
    # Finding the notebook needs a variant to match it to, so a glance at the bytes gives the likeliest.
    glanced = (one for data in work.files.values() for one in ids_in(data[:_GLANCE].decode("latin-1")))
    guess = owner.assigned or next(glanced, COMMON)
    recovery = plan.of_variant(guess).recover(work)
    handed_in = recovery.notebooks[name].handed_in
    if owner.assigned or handed_in is None:
        return guess if handed_in else COMMON, recovery
    variant, doubts = _variant_of(handed_in, key, owner)
    recovery = recovery if variant == guess else plan.of_variant(variant).recover(work)
    found: Recovered = recovery.notebooks[name]
    if variant == COMMON:
        work.warnings += [] if doubts else [_IS_COMMON]
    elif variant == owner.refused:
        found = replace(found, problem=_NOT_THEIRS)
    return variant, replace(recovery, notebooks={name: replace(found, doubts=doubts | found.doubts)})


def _variant_of(notebook: Json, key: Key, owner: Owner) -> tuple[str, dict[str, str]]:
    """The id that fits best, and by exercise why a person should look if its answer loses marks."""
    is_common = "forms" in as_dict(notebook["metadata"].get("course"))
    recorded = recorded_ids(notebook) or [COMMON] * is_common
    shown = _forms_shown(notebook, key)

    def forms_of(student_id: str) -> dict[str, str]:
        return (key.of_variant(student_id) if student_id else key).forms

    def fit(student_id: str) -> int:
        return sum(form in shown[exercise] for exercise, form in forms_of(student_id).items())

    best = max([*recorded, *owner.ids, COMMON], key=fit)
    doubts = {}
    for exercise, form in forms_of(best).items():
        if shown[exercise] and form not in shown[exercise]:
            doubts[exercise] = _OTHER_FORM
        elif best not in recorded and len(key.tables[exercise]) > 1 and shown[exercise] != {form}:
            doubts[exercise] = _UNKNOWN_FORM
    return best, doubts


def _forms_shown(notebook: Json, key: Key) -> dict[str, set[str]]:
    """For each exercise, the forms whose statement the notebook holds. Several may have the same one."""
    assert key.kit
    texts = {_below_heading(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "markdown"}
    return {
        exercise: {
            form
            for form, cells in key.kit.cells[exercise].items()
            for cell in cells
            if grade_id_of(cell) == statement_cell(exercise) and _below_heading(cell["source"]) in texts
        }
        for exercise in key.forms
    }


def _below_heading(source: str) -> str:
    """The heading has the points, which may have changed since."""
    return sources.squeezed(source.partition("\n")[2])
