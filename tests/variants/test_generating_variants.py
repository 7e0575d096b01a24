"""`course generate --per-student`."""

import itertools
import json
import re
import shutil
from collections import Counter

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbclient import NotebookClient
from scipy.stats import chi2_contingency, chisquare

from autograder.course.variants import BY_STUDENT, Menu, clean_id, recorded_ids
from autograder.notebooks.ipynb import read_notebook
from tests.courses import marks, put, run, scores, shown_by, solved
from tests.variants.small_course import DECLARATION, STUDENTS, kit, own

ANOTHER_FORM = "@shift.form(step=40)\ndef forty(x):\n    return x + 40\n\n@shift.cases"


def declare(root, old, new):
    assert old in DECLARATION
    put(root / "solutions/a/__init__.py", DECLARATION.replace(old, new))


def test_each_student_gets_a_valid_notebook_and_a_key_that_runs_alone(with_variants, tmp_path):
    for student in STUDENTS:
        notebook = own(with_variants, student, "assignments")
        nbformat.validate(notebook.node)
        assert "NotImplementedError" in notebook["shift"].source
        assert "x + 1\n" not in own(with_variants, student)["shift"].source + "\n"
    key = own(with_variants, "s03").node
    NotebookClient(key, resources={"metadata": {"path": tmp_path}}).execute()
    assert "| 2. Shift | 1 ✓ | 1 |\n| 3. Doubled | 1 ✓" in shown_by(key.cells[-1])


def test_a_form_is_tabulated_once_and_the_site_gets_no_secret(with_variants):
    tables = json.loads((with_variants / ".course/keys/a.json").read_bytes())["tables"]
    assert set(tables["of_two"]) == {"cube", "fourth", "fifth"}
    # Code can use the set-up, which the shared form changes, and `doubled` calls `shift`.
    assert [len(tables[one]) for one in ("shift", "doubled", "why")] == [9, 9, 2]
    published = json.dumps(kit(with_variants).stored())
    assert not re.search(r"Names0|mail\.s0|x \+ 10|Because of|HIDDEN", published)


def test_draws_are_even_and_independent_for_ids_that_are_nearly_alike():
    menu = Menu("spring", {"f": list("abcdefgh"), "g": list("abcdefgh")}, {"f": ["f"], "g": ["g"]})
    drawn = [menu.forms_for(f"{number:07}") for number in range(3000)]
    pairs = Counter((one["f"], one["g"]) for one in drawn)
    neighbours = Counter((one["f"], other["f"]) for one, other in itertools.pairwise(drawn))
    assert len(pairs) == 64
    assert chisquare(list(pairs.values())).pvalue > 0.01
    assert chi2_contingency([[neighbours[a, b] for a in "abcdefgh"] for b in "abcdefgh"]).pvalue > 0.01


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text(max_size=80).filter(clean_id))
def test_whatever_is_typed_as_an_id_is_read_back_and_stays_text(with_variants, typed):
    student_id = clean_id(typed)
    notebook = read_notebook(json.dumps(kit(with_variants).notebook(student_id)).encode())
    assert recorded_ids(notebook) == recorded_ids(notebook | {"metadata": {}}) == [student_id]
    assert not set(student_id) & set("`<>&\"'\\\n $%")


def test_an_assignment_that_is_out_keeps_its_forms_even_with_its_private_folder_lost(root):
    before = {student: own(root, student) for student in STUDENTS[:4]}
    declare(root, "@shift.cases", ANOTHER_FORM)
    assert "keeps its forms" in run(root, "generate").stderr
    assert all(own(root, one)["shift"].source == before[one]["shift"].source for one in before)
    shutil.rmtree(root / ".course")
    for student, notebook in before.items():
        notebook.hand_in(root, student, "a")
    run(root, "grade", "a")
    assert [scores(rows)["doubled"] for rows in marks(root, "a").values()] == [1] * 4


@pytest.mark.parametrize(
    ("old", "new"), [("def twenty(x):", "def score(x):"), ("def twenty(x):", "def twenty(x, y=0):")]
)
def test_a_form_that_students_answered_cannot_go_or_change_its_signature(root, old, new):
    own(root, "s00").hand_in(root, "s00", "a")
    declare(root, old, new)
    assert "has submissions" in run(root, "generate", status=1).output


def test_variants_end_with_their_edition_but_not_once_they_are_answered(root):
    old = own(root, "s00")
    run(root, "generate", "--edition", "autumn")
    assert not (root / "assignments/a" / BY_STUDENT).exists()
    assert not (root / ".course/kits/a.json").exists()
    run(root, "generate", "--edition", "spring")
    old.hand_in(root, "s00", "a")
    assert "now has no variants" in run(root, "grade", "a").stderr
    run(root, "generate", "a", "--per-student")
    run(root, "grade", "a")
    assert scores(marks(root, "a")["s00"])["shift"] == 1
    put(root / "course.toml", "edition = 'spring'")
    assert "must keep them" in run(root, "grade", "a", status=1).output


def test_forms_must_be_worth_the_same(root):
    declare(root, "Number(16)", "Number(16, points=3)")
    assert re.search(r"__init__.py.*the forms of of_two differ", run(root, "generate", status=1).output, re.S)


def test_variants_that_nobody_answered_can_be_taken_back(root):
    run(root, "generate", "--edition", "autumn")
    solved(root, "a").hand_in(root, "s00", "a")
    common = (root / "course.toml").read_text()
    run(root, "generate", "a", "--per-student")
    put(root / "course.toml", common)
    assert "Warning" not in run(root, "grade", "a").stderr
    assert scores(marks(root, "a")["s00"])["shift"] == 1


def test_a_roster_needs_variants(root):
    refused = run(root, "generate", "--edition", "autumn", "--roster", "roster.csv", status=2)
    assert "--per-student" in refused.output
    run(root, "generate", "--roster", put(root / "late.csv", "id\nnewcomer\n"))
    assert [path.stem for path in (root / "assignments/a" / BY_STUDENT).iterdir()] == ["newcomer"]


def test_gating_in_forks_gives_the_same_key_and_the_same_errors(root, monkeypatch):
    key = root / ".course/keys/a.json"
    alone = key.read_bytes()
    shutil.rmtree(root / ".course/gated")
    monkeypatch.setattr("autograder.release.gating._TRIALS_FOR_FORKS", 1)
    monkeypatch.setattr("autograder.release.gating.core_count", lambda: 2)
    run(root, "generate")
    assert key.read_bytes() == alone
    declare(root, "x + 20", "x + twentie")
    assert re.search(r"__init__.py, line \d+: shift.*twentie", run(root, "generate", status=1).output, re.S)
