import subprocess
import sys

import pytest

from tests.courses import put, run, solved_ps1


def test_help_loads_nothing_heavy():
    script = "import sys; from autograder.cli import main\n"
    script += "main(['grade', '--help'], standalone_mode=False); print(*sys.modules)"
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "--scheduler" in said
    assert not {"numpy", "nbgrader", "sqlalchemy", "rich"} & set(said.splitlines()[-1].split())


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ("grade", 2, "Name the assignment"),
        ("grade ps1 ps2", 2, "one assignment"),
        ("grade ps1 --jobs 0", 2, "--jobs"),
        ("grade ps2", 1, "Its assignments are: ps1"),
        ("grade ps1 --student nobody", 1, "no submission"),
        ("grade ps1 --notebook p9", 1, "It has: p1"),
        ("report ps1", 1, "course grade ps1"),
        ("export ps1 --to excel", 2, "--to"),
        ("collect ps1 absent.zip", 2, "absent.zip"),
        ("collect ps2 submitted", 1, "Its assignments are: ps1"),
        ("generate", 1, "course new"),
        ("generate --edition a;b", 2, "cannot name an edition"),
        ("new .", 1, "not an empty folder"),
        ("demo source", 1, "not an empty folder"),
    ],
)
def test_a_command_that_cannot_run_says_why(ordinary, words, status, said):
    solved_ps1(ordinary).hand_in(ordinary, "ada", "ps1")
    assert said in run(ordinary, *words.split(), status=status).output


@pytest.mark.parametrize("words", ["grade hw1", "report hw1", "export hw1 --to csv", "generate", "book"])
def test_outside_a_course_folder_nothing_is_made(tmp_path, words):
    assert "course" in run(tmp_path, *words.split(), status=1).output
    assert list(tmp_path.iterdir()) == []


def test_a_folder_of_notebooks_goes_in_and_named_marks_come_out(ordinary, tmp_path):
    put(tmp_path / "download/007.ipynb", solved_ps1(ordinary).content())
    roster = put(tmp_path / "roster.csv", "id,first_name,last_name\n007,=Zoë,Sim\n008,Other,Sim\n")
    assert "008" in run(ordinary, "collect", "ps1", tmp_path / "download", "--roster", roster).output
    run(ordinary, "grade", "ps1")
    exported = run(ordinary, "export", "ps1", "--to", "csv", "--feedback", "pages.zip").stdout
    assert exported.splitlines()[1].startswith("007,'=Zoë Sim,ps1,5")
    assert (ordinary / "pages.zip").exists()


def test_doctor_says_what_is_enforced(tmp_path):
    lines = run(tmp_path, "doctor").stdout.splitlines()
    assert any(line.startswith("yes") and "network" in line for line in lines)
