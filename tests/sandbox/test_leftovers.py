"""The supervisor follows no link that a child left behind, and removes whatever it made."""

import os
from pathlib import Path

import pytest

from autograder.sandbox import Limits, SandboxError, scratch
from tests.sandbox.cells import run, succeed


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "outside"
    folder.mkdir(mode=0o750)
    (folder / "secret").write_bytes(bytes(2**21))
    yield folder
    assert (folder / "secret").read_bytes() == bytes(2**21)
    assert folder.stat().st_mode & 0o777 == 0o750


def test_only_plain_files_come_back_and_no_link_is_measured_or_emptied(sandbox, outside):
    with sandbox.child({"in/given": b"1"}, Limits(disk_mb=1)) as child:
        succeed(
            child,
            f"""import os, time
os.symlink('{outside}', 'folder'); os.symlink('{outside}/secret', 'in/file'); os.symlink('loop', 'loop')
os.mkfifo('pipe'); open(b'\\xff', 'w').close()
with open('made', 'w') as file: file.write('2')
time.sleep(0.25)""",
        )
        assert child.files() == {"in/given": b"1", "made": b"2"}


def test_a_link_in_place_of_the_working_folder_is_not_followed(sandbox, outside):
    with sandbox.child({}, Limits()) as child:
        succeed(
            child,
            f"import os; here = os.getcwd(); os.rename(here, '../moved'); os.symlink('{outside}', here)",
        )
        assert child.files() == {}


def test_a_hard_link_is_not_read(tmp_path, outside):
    (tmp_path / "work").mkdir()
    os.link(outside / "secret", tmp_path / "work/link")
    (tmp_path / "work/plain").write_bytes(b"1")
    assert scratch.read(tmp_path / "work", 2**22) == {"plain": b"1"}


def test_sparse_files_are_read_only_up_to_the_limit(sandbox):
    with sandbox.child({}, Limits(disk_mb=2)) as child:
        succeed(child, "for n in range(50): open(str(n), 'w').truncate(2**20)")
        assert 2**20 <= sum(map(len, child.files().values())) <= 2**21


@pytest.mark.parametrize(
    "mess",
    [
        "for _ in range(100): os.mkdir('d' * 99); os.chdir('d' * 99)",
        "os.mkdir('closed', 0o300); open('closed/file', 'w').close(); os.mkdir('shut', 0)",
    ],
    ids=["deep", "closed"],
)
def test_any_mess_is_removed(grader, mess):
    with grader.child() as child:
        folder = Path(succeed(child, "import os; print(os.getcwd())"))
        assert run(child, mess).failure is None
    assert not folder.parent.exists()


@pytest.mark.parametrize("name", ["../escaped", "a/../../escaped", "{}/escaped"])
def test_a_given_file_cannot_lie_outside(sandbox, tmp_path, name):
    with pytest.raises(SandboxError, match="outside"), sandbox.child({name.format(tmp_path): b""}, Limits()):
        pass
