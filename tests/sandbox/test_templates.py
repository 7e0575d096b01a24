"""A template's fork goes on as if it had run the cells itself, and is confined as any child is."""

import errno
import time

import psutil
import pytest
from seccompy.syscalls import syscall_nr

from autograder.sandbox import Limits, Sandbox

FILES = {
    "data.txt": b"3",
    "helper.py": b"def size():\n    return int(open(__file__[:-9] + 'data.txt').read())",
}
OPENING = [
    "import logging, random, helper\nimport numpy as np\nlogging.basicConfig()\nseen = []\nprint('loaded')",
    "def fail():\n    raise ValueError(helper.size())\nrng = np.random.default_rng()\n6 * 7",
]
LATER = [
    "seen.append(1)\nseen, _",
    "random.random(), np.random.rand(), rng.random(), np.random.default_rng().random()",
    "logging.warning('heard')",
    "fail()",
    "open('made.txt', 'w').write(open('data.txt').read())",
]


def template_of(sandbox, sources):
    return sandbox.template(
        [(f"c{at}", source) for at, source in enumerate(sources)], FILES, Limits(), seconds=30
    )


def printed(child, source):
    return "".join(output.get("text", "") for output in child.run_cell(source, "cell", 30).outputs)


@pytest.mark.parametrize("seeding", ["pass", "random.seed(1); np.random.seed(1)"])
def test_outputs_and_files_are_the_same_either_way(sandbox, seeding):
    opening, names = [*OPENING, seeding], ["x", "y", "z"]
    with sandbox.child(FILES, Limits()) as child:
        expected = [child.run_cell(source, name, 30) for name, source in zip(names, opening, strict=True)]
        expected += [*(child.run_cell(source, "later", 30) for source in LATER), child.files()]
    template = template_of(sandbox, opening)
    for _ in range(2):
        with template.child(FILES, names) as child:
            assert [
                *template.runs,
                *(child.run_cell(one, "later", 30) for one in LATER),
                child.files(),
            ] == expected


@pytest.mark.parametrize(
    "source",
    [
        "import threading, time; threading.Thread(target=time.sleep, args=[20]).start()",
        "file = open('data.txt')",
        "open('cache.txt', 'w').close()",
        "import tempfile; folder = tempfile.mkdtemp()",
        "import mmap; shared = mmap.mmap(-1, 10)",
        "import subprocess; process = subprocess.Popen(['sleep', '20'])",
        "import pathlib; places = {'out': [pathlib.Path.cwd() / 'out']}",
        "import os; os.chdir('..')",
        "import signal; signal.alarm(20)",
        "1 / 0",
    ],
)
def test_it_stops_before_a_cell_after_which_a_fork_would_differ(sandbox, source):
    assert template_of(sandbox, ["x = 1", source, "y = 2"]).sources == ["x = 1"]


def test_a_fork_reaches_neither_a_sibling_nor_the_template(sandbox_of_each_abi, tmp_path):
    (tmp_path / "secret").write_text("x")
    template = template_of(sandbox_of_each_abi, ["import os"])
    with template.child(FILES, ["c0"]) as first, template.child(FILES, ["c0"]) as second:
        pid, folder = printed(first, "print(os.getpid(), os.getcwd())").split()
        assert printed(second, "print(open('data.txt').read()); os.kill(os.getpid(), 0)") == "3\n"
        for attempt in (
            f"open('{folder}/data.txt')",
            f"open('{tmp_path}/secret')",
            f"open('{second.folder.parent}/course/autograded/student/work/data.txt', 'a')",
            f"open('/proc/{pid}/cmdline')",
            f"os.kill({pid}, 0)",
            "os.kill(os.getppid(), 0)",
            "os.setpgid(0, 0)",
        ):
            assert second.run_cell(attempt, "cell", 30).failure.type == "PermissionError", attempt
        sockets = "sum(os.readlink(e.path).startswith('socket') for e in os.scandir('/proc/self/fd'))"
        assert printed(second, f"print({sockets})") == "1\n"


def test_a_fork_is_refused_the_calls_that_confined_it_as_any_child_is(sandbox_of_each_abi):
    names = ["landlock_create_ruleset", "landlock_add_rule", "landlock_restrict_self", "capset", "setpgid"]
    errors = (
        "import ctypes\nlibc = ctypes.CDLL(None, use_errno=True)\n"
        f"print([(libc.syscall(n, 0, 0, 0, 0), ctypes.get_errno()) for n in {[*map(syscall_nr, names)]}])"
    )
    template = template_of(sandbox_of_each_abi, ["import os"])
    with template.child(FILES, ["c0"]) as fork, sandbox_of_each_abi.child(FILES, Limits()) as child:
        refused = [(-1, errno.ENOSYS)] * 4 + [(-1, errno.EPERM)]
        assert printed(fork, errors) == printed(child, errors) == f"{refused}\n"


def test_nothing_that_a_fork_started_outlives_the_sandbox():
    with Sandbox() as sandbox:
        living = template_of(sandbox, ["import subprocess"]).child({}, ["c0"])
        pid = int(printed(living.__enter__(), "print(subprocess.Popen(['sleep', '20']).pid)"))
        assert psutil.pid_exists(pid)
    time.sleep(0.1)
    assert not psutil.pid_exists(pid)
    assert not sandbox.folder.exists()
    living.__exit__(None, None, None)
