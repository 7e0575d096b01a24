"""What grading does once and not twice, and what it shows meanwhile. These count work, and time nothing."""

from contextlib import contextmanager

import pytest

from autograder.grading import attempts
from autograder.grading import run as class_run
from autograder.sandbox import libraries
from autograder.sandbox.libraries import PLOTTING
from tests.courses import Notebook, marks, run, solved_ps1

WRONG = "def cooling(minutes, k):\n    return np.exp(k * minutes)"


@pytest.fixture
def notebook_runs(monkeypatch):
    runs, usual = [], attempts._run
    monkeypatch.setattr(attempts, "_run", lambda *arguments: runs.append(1) or usual(*arguments))
    return runs


@pytest.mark.parametrize(("added", "runs"), [("", 1), ("\nimport os\nos.chdir('..')", 2)])
def test_only_a_students_own_chdir_earns_lost_marks_a_second_run(tiny, notebook_runs, added, runs):
    """The folded cell of the notebook that runs alone has a chdir too."""
    notebook = Notebook(tiny / "assignments/heat.ipynb").answer(cooling=WRONG)
    (folded,) = [cell for cell in notebook.node.cells if cell.id == "carried-files"]
    folded.source += added
    notebook.node.cells[0].source += "\n\ncd to your own folder first."
    notebook.hand_in(tiny, "ada", "heat")
    run(tiny, "grade", "heat")
    assert marks(tiny, "heat")["ada"]["cooling"]["status"] == "wrong"
    assert len(notebook_runs) == runs


def test_progress_counts_finished_work_and_work_that_is_up_to_date(ordinary, monkeypatch):
    finished = []

    @contextmanager
    def bar(description, total):
        yield lambda: finished.append(len(list(ordinary.glob("autograded/*/ps1"))))
        assert len(finished) == total

    monkeypatch.setattr(class_run, "progress_bar", bar)
    for student in "abcd":
        solved_ps1(ordinary).hand_in(ordinary, student, "ps1")
    run(ordinary, "grade", "ps1")
    assert finished == [1, 2, 3, 4]
    finished.clear()
    assert "4 already up to date" in run(ordinary, "grade", "ps1").output
    assert finished == [4, 4, 4, 4]


@pytest.mark.parametrize(("bytes_ahead", "most_in_hand"), [(1, 2), (10**9, 6)])
def test_large_submissions_are_not_read_ahead(ordinary, monkeypatch, bytes_ahead, most_in_hand):
    in_hand, usual = [], class_run.read_folder

    def read(*arguments):
        in_hand.append(len(in_hand) + 1 - len(list(ordinary.glob("autograded/*/ps1"))))
        return usual(*arguments)

    monkeypatch.setattr(class_run, "read_folder", read)
    monkeypatch.setattr(class_run, "_BYTES_READ_AHEAD", bytes_ahead)
    for student in "abcdef":
        solved_ps1(ordinary).hand_in(ordinary, student, "ps1")
    run(ordinary, "grade", "ps1", "--jobs=1")
    assert max(in_hand) == most_in_hand


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("import os, pandas as pd", {"pandas", PLOTTING}),
        ("from scipy.special import expit", {"scipy.special"}),
        (r'"from scipy import special, stats as st\n",', {"scipy.special", "scipy.stats"}),
        ("from mine import stats", {PLOTTING}),
        ("from . import stats", {PLOTTING}),
        ("from math import (\n    pi,\n)\nimport numpy as np, itertools", set()),
        ("%matplotlib inline", {PLOTTING}),
        ("%pylab", {PLOTTING}),
        ("%run figure.py", {PLOTTING}),
    ],
)
def test_the_libraries_that_a_notebook_will_need(code, found):
    assert libraries.needed_by(code) == found
