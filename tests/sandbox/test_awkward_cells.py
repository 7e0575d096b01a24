"""Honest cells that flood, hang, exit or break things."""

import pytest

from autograder.sandbox import Frame, Limits
from tests.sandbox.cells import printed, run, succeed

SWALLOWS_INTERRUPTS = """
import time
for _ in range(30):
    try: time.sleep(1)
    except BaseException: pass
"""


@pytest.mark.parametrize(
    "source",
    [
        "!pip install seaborn",
        "%pip install -q seaborn",
        "pip install seaborn",
        "!pip3 -q install --user 'seaborn>=0.1'",
        "!pip install -q seaborn > /dev/null 2>&1",
        "import sys\n!{sys.executable} -m pip install seaborn",
        "import subprocess, sys\nsubprocess.check_call([sys.executable, '-m', 'pip', 'install', 'seaborn'])",
        "!conda install -y seaborn",
        "%conda install seaborn",
    ],
)
def test_installing_says_that_it_cannot_and_raises_nothing(child, source):
    assert "cannot be installed" in succeed(child, source)


@pytest.mark.parametrize(
    "flood",
    [
        "print('x' * 50_000_000)",
        "for _ in range(50_000): print('x' * 999)",
        "import sys; sys.stderr.write('x' * 50_000_000);",
        "!head -c 50000000 /dev/zero",
        "'x' * 50_000_000",
        "from IPython.display import HTML\nfor _ in range(50): display(HTML('x' * 10**6))",
    ],
)
def test_fifty_megabytes_of_output_are_cut_and_cost_nothing(sandbox, flood):
    with sandbox.child({}, Limits(output_kb=64)) as child:
        cell = run(child, flood)
        assert (cell.ending, cell.failure) == ("finished", None)
        assert len(repr(cell.outputs)) < 300_000
        assert "was cut" in printed(cell) or "too large" in printed(cell)
        assert succeed(child, "print('next')") == "next"


def test_a_result_outlasts_a_flood_of_prints(child):
    assert run(child, "print('x' * 2**21)\n0.5").outputs[-2]["data"] == {"text/plain": "0.5"}


def test_a_large_array_is_fine_and_an_absurd_one_is_an_error(child):
    assert succeed(child, "import numpy as np\nprint(np.zeros(2**27)[::2**20].sum())") == "0.0"
    assert run(child, "np.ones((10**5, 10**5))").failure.type.endswith("MemoryError")
    assert child.alive


@pytest.mark.parametrize(
    "hang",
    [
        "for _ in range(10**9): pass",
        "import time; time.sleep(30)",
        "!sleep 30",
        "import asyncio; await asyncio.sleep(30)",
        "for _ in range(10**8): print('again')",
        "for _ in range(10**6): display('again')",
    ],
)
def test_a_cell_that_hangs_is_interrupted_and_the_names_survive(child, hang):
    succeed(child, "kept = 1")
    assert run(child, hang, seconds=0.05).ending == "timeout"
    assert succeed(child, "print(kept)") == "1"


@pytest.mark.parametrize(
    "hang", [SWALLOWS_INTERRUPTS, "import os, signal; os.kill(os.getpid(), signal.SIGSTOP)"]
)
def test_a_cell_that_cannot_be_interrupted_is_killed(child, hang):
    cell = run(child, "print('before')\n" + hang, seconds=0.05)
    assert (cell.ending, printed(cell), child.alive) == ("timeout", "before\n", False)


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("exit()", "SystemExit"),
        ("quit(1)", "SystemExit"),
        ("import sys; sys.exit('bye')", "SystemExit"),
        ("raise ExceptionGroup('two', [ValueError(), KeyError()])", "ExceptionGroup"),
        ("def down(): down()\ndown()", "RecursionError"),
        ("raise GeneratorExit", "GeneratorExit"),
        ("class Mute(Exception):\n    __str__ = None\nraise Mute", "Mute"),
        ("raise ValueError('\\ud800' * 10**6)", "ValueError"),
        ("%nonsense", "UsageError"),
        ("x = 1\0", "SyntaxError"),
    ],
)
def test_any_exception_is_a_failure_and_the_names_survive(child, source, kind):
    succeed(child, "kept = 1")
    assert run(child, source).failure.type == kind
    assert succeed(child, "print(kept)") == "1"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import os; os._exit(3)", "status 3"),
        ("import os; os.kill(os.getpid(), 9)", "signal 9"),
        ("import ctypes; ctypes.string_at(0)", "signal 11"),
        ("import os; os.closerange(3, 1024)", "status 1"),
        ("import os; os.execvp('sleep', ['sleep', '30'])", "closed its connection"),
    ],
)
def test_a_killed_interpreter_is_reported_with_its_cause(child, source, reason):
    cell = run(child, "print('last words')\n" + source)
    assert (cell.ending, printed(cell), child.alive) == ("died", "last words\n", False)
    assert reason in cell.reason
    assert run(child, "1").ending == "died"


@pytest.mark.parametrize(
    "source",
    [
        "import sys; sys.stdout.close()",
        "import sys; sys.stdout = None",
        "import sys, io; sys.stdout = io.TextIOWrapper(sys.stdout.detach(), encoding='utf-8')",
        "import os; os.fork()",
        "import os, shutil; os.mkdir('gone'); os.chdir('gone'); shutil.rmtree('../gone')",
        "import warnings; warnings.simplefilter('error')",
        "import signal; signal.signal(signal.SIGINT, signal.SIG_DFL)",
        "import sys; sys.setrecursionlimit(100)",
        "import numpy as np; np.seterr(all='raise')",
        "list = dict = len = str = open = type = json = sys = None",
        "breakpoint()",
        "%pdb on",
        "%matplotlib notebook",
        "%matplotlib widget",
    ],
)
def test_a_meddling_cell_does_not_spoil_the_next(child, source):
    succeed(child, source)
    assert succeed(child, "print('next')") == "next"


def test_a_failure_names_the_students_own_lines(child):
    child.run_cell(
        "\n\nimport numpy as np\n%env A=1\ndef f():\n    return np.linalg.inv([[0]])", "answer", 60
    )
    failure = child.run_cell("f()", "test", 60).failure
    assert (failure.type, failure.message) == ("LinAlgError", "Singular matrix")
    assert failure.frames == [Frame("test", 1, "<module>"), Frame("answer", 6, "f")]
