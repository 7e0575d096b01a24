"""Installs the project afresh, where any user can reach it."""

import os
import shutil
import stat
import sys
import sysconfig
from pathlib import Path

PROJECT = Path(__file__).parents[2]
PACKAGES = f"lib/python3.{sys.version_info.minor}/site-packages"


def within_reach(path, spare, ignore=()):
    """`path`, or a copy at `spare` if it lies in a folder that is closed to other users."""
    if os.geteuid() != 0 or all(folder.stat().st_mode & stat.S_IXOTH for folder in (path, *path.parents)):
        return path
    copy = os.link if path.stat().st_dev == spare.parent.stat().st_dev else shutil.copy2
    shutil.copytree(path, spare, symlinks=True, ignore=shutil.ignore_patterns(*ignore), copy_function=copy)
    return spare


class Python:
    """The interpreter and the libraries that run these tests."""

    def __init__(self, spare):
        base = Path(sys.base_prefix).resolve()
        self.base = within_reach(base, spare / "python", ["site-packages", "test", "include", "share"])
        self.program = self.base / Path(sys.executable).resolve().relative_to(base)
        self.libraries = within_reach(Path(sysconfig.get_path("purelib")), spare / "site-packages")

    def make_environment(self, prefix):
        (prefix / PACKAGES).mkdir(parents=True)
        (prefix / "bin").mkdir()
        (prefix / "bin/python").symlink_to(self.program)
        (prefix / "pyvenv.cfg").write_text(f"home = {self.program.parent}\n")
        (prefix / PACKAGES / "libraries.pth").write_text(str(self.libraries))
        (prefix / PACKAGES / "neighbour.py").write_text("")


def install(course, editable):
    """Lay the project out as pip does, with the environment in `course/.venv`. Return where the code is."""
    packages = course / ".venv" / PACKAGES
    code = course if editable else packages
    for name in ("autograder", "lecture_lib"):
        shutil.copytree(PROJECT / name, code / name)
    for folder in (course / "solutions", code / "autograder/content/solutions"):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "answer.py").write_text("ANSWER = 42")
    if editable:
        (packages / "editable.pth").write_text(str(course))
    return code


def hand_over(folder, user):
    """Then only confinement, and no file's mode, stands between that user's code and these files."""
    for path in (folder, *folder.rglob("*")):
        os.chown(path, user, -1, follow_symlinks=False)
