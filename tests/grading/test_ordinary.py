"""nbgrader's scoring rules, and where we depart from them on purpose."""

import json
import sys

import pytest
from nbformat import v4

from tests.courses import (
    HIDDEN_VALUE,
    SQUARES,
    Notebook,
    marks,
    nbgrader_cell,
    put,
    run,
    scores,
    solved_ps1,
    stock,
    write_source,
)

# `part` is 2 in the model solution, and 0.5 for the student.
TESTS = {
    "silent": ("pass", 2),
    "stderr": ("import sys; print('hm', file=sys.stderr)", 2),
    "partial": ("part", 0.5),
    "numpy_zero": ("import numpy; numpy.float64(2 * (part == 2))", 0),
    "numpy_part": ("numpy.int64(min(2, 2 * part))", 1),
    "negative": ("-1.0", 2),
    "words": ("'fine'", 2),
    "too_many": ("4 - part", None),
    "fails": ("assert part == 2", 0),
    "environment": ("import os; assert os.environ['NBGRADER_EXECUTION'] == 'autograde'", 2),
    "skipped": ("pass", None),
    "exits": ("if part < 2: os._exit(0)", 0),
    "after_exit": ("assert numpy", 2),
}


def test_scoring_rules(tmp_path):
    cells = [nbgrader_cell(source, name, 2) for name, (source, _) in TESTS.items()]
    cells[list(TESTS).index("skipped")].metadata.tags = ["skip-execution"]
    cells.insert(0, nbgrader_cell("part = 2", "part", solution=True))
    write_source(tmp_path, [*cells, nbgrader_cell("Draw it.", "task", 4, task=True, kind="markdown")])
    write_source(tmp_path, [v4.new_code_cell("open('made.txt', 'w').write('x')")], name="p0")
    write_source(tmp_path, [nbgrader_cell("assert open('made.txt').read()", "silent", 1)], name="p2")
    stock(tmp_path, "generate_assignment", "ps1")
    for name in ("p0", "p2"):
        Notebook(tmp_path / f"release/ps1/{name}.ipynb").hand_in(tmp_path, "all", "ps1")
    for student in ("all", "some"):
        Notebook(tmp_path / "release/ps1/p1.ipynb").answer(part="part = 0.5").hand_in(
            tmp_path, student, "ps1"
        )

    said = run(tmp_path, "grade", "ps1").output

    expected = {name: score for name, (_, score) in TESTS.items()} | {"task": None}
    expected["p1/silent"] = expected.pop("silent")
    graded = marks(tmp_path, "ps1")
    assert scores(graded["all"]) == expected | {"p2/silent": 1}
    assert scores(graded["some"]) == expected | {"p2/silent": 0}
    assert "some: p2.ipynb was not handed in" in said


def test_shared_data_that_is_refused_is_no_students_fault(tmp_path):
    root, data = tmp_path / "course", str(put(tmp_path / "shared/size.txt", "3"))
    cells = [
        nbgrader_cell("def read(path):\n    pass", "read", solution=True),
        nbgrader_cell(f"assert read({data!r}) == '3'", "by_student", 1),
        nbgrader_cell(f"size = open({data!r}).read()", "setup"),
        nbgrader_cell("assert size == '3'", "by_course", 1),
        nbgrader_cell("assert 'def read' in open('p1.ipynb').read()", "itself", 1),
    ]
    write_source(root, cells)
    stock(root, "generate_assignment", "ps1")
    work = Notebook(root / "release/ps1/p1.ipynb").answer(
        read="def read(path):\n    return open(path).read()"
    )
    work.hand_in(root, "ada", "ps1")

    assert "ada: Confinement refused a file" in run(root, "grade", "ps1").output
    assert scores(marks(root, "ps1")["ada"]) == {"by_student": 0, "by_course": None, "itself": 1}

    for folder, words in (("../absent", "does not exist"), ("source", "stays closed")):
        put(root / "course.toml", f"limits.readable = ['{folder}']")
        assert words in run(root, "grade", "ps1", status=1).output
    put(root / "course.toml", "limits.readable = ['../shared']")
    run(root, "grade", "ps1")
    assert scores(marks(root, "ps1")["ada"]) == {"by_student": 1, "by_course": 1, "itself": 1}


def test_statuses_and_what_feedback_may_tell(ordinary):
    Notebook(ordinary / "release/ps1/p1.ipynb").hand_in(ordinary, "blank", "ps1")
    solved_ps1(ordinary).answer(total="def total(n):\n    return n", why="Hm.").hand_in(
        ordinary, "hidden", "ps1"
    )
    solved_ps1(ordinary).answer(squares="def squares(n):\n    return [1]").hand_in(ordinary, "visible", "ps1")
    solved_ps1(ordinary).answer(total="def total(n):\n    while 1: pass").hand_in(ordinary, "hangs", "ps1")
    solved_ps1(ordinary).answer(total="def total(n:").hand_in(ordinary, "typo", "ps1")
    solved_ps1(ordinary).answer(squares=f"{SQUARES}\nwhile 1: pass").hand_in(ordinary, "tries-it", "ps1")
    solved_ps1(ordinary).add("%cd /", above="setup").hand_in(ordinary, "moves", "ps1")

    run(ordinary, "grade", "ps1", "--Execute.timeout=1")

    graded = marks(ordinary, "ps1")
    assert {student: [row["status"] for row in rows.values()] for student, rows in graded.items()} == {
        "blank": ["blank", "blank", "blank"],
        "hidden": ["correct", "wrong", "review"],
        "visible": ["wrong", "wrong", "blank"],
        "hangs": ["correct", "timeout", "blank"],
        "typo": ["correct", "error", "blank"],
        "tries-it": ["correct", "correct", "blank"],
        "moves": ["correct", "correct", "blank"],
    }
    assert "three squares are due" in graded["visible"]["test_squares"]["message"]
    assert "SyntaxError" in graded["typo"]["test_total"]["message"]
    assert not any(str(HIDDEN_VALUE) in page.read_text() for page in ordinary.glob("feedback/*/ps1/*.html"))


def test_without_execution_a_test_that_never_ran_does_not_pass(ordinary):
    notebook = solved_ps1(ordinary)
    notebook["test_squares"].execution_count = 3
    notebook.hand_in(ordinary, "ada", "ps1")
    run(ordinary, "grade", "ps1", "--no-execute")
    assert scores(marks(ordinary, "ps1")["ada"]) == {"test_squares": 2, "test_total": None, "why": 0}


def test_another_kernel_is_real_and_confined(ordinary, tmp_path, monkeypatch):
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = {"argv": argv, "display_name": "Other", "language": "python", "env": {"KERNEL_SAYS": "hello"}}
    put(tmp_path / "jupyter/kernels/other/kernel.json", json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    squares = f"import os\nassert os.environ['KERNEL_SAYS'] and get_ipython().kernel\n{SQUARES}"
    total = f"def total(n):\n    open({str(ordinary / 'source/ps1/p1.ipynb')!r})\n    return sum(squares(n))"
    solved_ps1(ordinary).answer(squares=squares, total=total).hand_in(ordinary, "ada", "ps1")
    run(ordinary, "grade", "ps1", "--Execute.kernel_name=other")
    assert scores(marks(ordinary, "ps1")["ada"]) == {"test_squares": 2, "test_total": 0, "why": 0}


def test_other_folder_names_and_hooks(ordinary):
    config = """
c.CourseDirectory.directory_structure = "{nbgrader_step}/{assignment_id}/{student_id}"
c.CourseDirectory.submitted_directory = "inbox"
c.CourseDirectory.autograded_directory = "done"
c.Autograde.pre_convert_hook = lambda **given: open("hooks", "a").write(f"pre {len(given['notebooks'])} ")
c.Autograde.post_convert_hook = lambda **given: open("hooks", "a").write(f"post {given['assignment']}")
c.LimitOutput.max_lines = 5
"""
    put(ordinary / "nbgrader_config.py", config)
    put(
        ordinary / "inbox/ps1/ada/p1.ipynb", solved_ps1(ordinary).add("print('a\\n' * 99)", "total").content()
    )
    run(ordinary, "grade", "ps1")
    assert scores(marks(ordinary, "ps1")["ada"]) == {"test_squares": 2, "test_total": 3, "why": 0}
    assert "Output truncated" in (ordinary / "done/ps1/ada/p1.ipynb").read_text()
    assert (ordinary / "feedback/ps1/ada/p1.html").exists()
    assert (ordinary / "hooks").read_text() == "pre 1 post ps1"


@pytest.mark.parametrize(
    "option",
    [
        "--Execute.interrupt_on_timeout=False",
        "--ExecutePreprocessor.extra_arguments=--pylab",
        "--OverwriteCells.enabled=False",
        "--Autograde.autograde_preprocessors=nbgrader.preprocessors.Execute",
        "--Execute.timout=5",
        "--Nothing.such=1",
        "--frobnicate",
    ],
)
def test_an_option_that_is_not_honoured_is_refused_by_name(ordinary, option):
    solved_ps1(ordinary).hand_in(ordinary, "ada", "ps1")
    assert option.partition("=")[0] in run(ordinary, "grade", "ps1", option, status=2).output
    assert not (ordinary / "autograded").exists()


def test_so_is_one_in_the_configuration_file(ordinary):
    solved_ps1(ordinary).hand_in(ordinary, "ada", "ps1")
    put(ordinary / "nbgrader_config.py", "c.Execute.interrupt_on_timeout = True\nc.Exchange.root = '/srv'")
    run(ordinary, "grade", "ps1")
    put(ordinary / "nbgrader_config.py", "c.Execute.timeout_func = lambda cell: 5")
    assert "c.Execute.timeout_func" in run(ordinary, "grade", "ps1", status=1).output


def test_without_confinement_grading_must_be_asked_for(ordinary, monkeypatch):
    solved_ps1(ordinary).hand_in(ordinary, "ada", "ps1")
    monkeypatch.setattr("autograder.grading.command.confinement_problem", lambda: "this is Darwin")
    assert "--no-sandbox" in run(ordinary, "grade", "ps1", status=1).output
    run(ordinary, "grade", "ps1", "--no-sandbox")
    assert marks(ordinary, "ps1")["ada"]["test_total"]["score"] == 3


def test_an_undone_edit_to_a_locked_cell_is_told_where_marks_were_lost(ordinary):
    works = {"relies": "(size - 3)", "harmless": "1"}
    for student, one in works.items():
        notebook = solved_ps1(ordinary).answer(total=f"def total(n):\n    return sum(squares(n)) * {one}")
        notebook["setup"].source += "\nsize = size + 1"
        notebook.hand_in(ordinary, student, "ps1")
    solved_ps1(ordinary).answer(total="def total(n):\n    return 0").hand_in(ordinary, "unedited", "ps1")
    said = run(ordinary, "grade", "ps1").stderr
    assert "Warning: relies: An edit to the locked cell setup was undone" in said
    assert said.count("was undone") == 1
    assert "was undone" in (ordinary / "feedback/relies/ps1/p1.html").read_text("utf-8")
