import os
import shutil
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from filelock import FileLock

from autograder.forks import core_count
from tests import courses

SOLUTIONS = Path(__file__).resolve().parents[1] / "solutions"
SLOW_FOLDERS = {
    "authoring",
    "derivations",
    "dropin",
    "exercises",
    "grading",
    "installing",
    "marking",
    "sandbox",
}


def pytest_collection_modifyitems(items):
    """The demo starts first, and files that reuse its work wait their turn. Quick files fill the end."""
    fixtures = defaultdict(set)
    for item in items:
        fixtures[item.path].update(item.fixturenames)

    def place(item):
        used = fixtures[item.path]
        if "site" in used:
            return 3
        if "generated" in used:
            return 2
        if "demo_folder" in used:
            return 0
        return 1 if item.path.parent.name in SLOW_FOLDERS else 4

    items.sort(key=place)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since tests often wait for a timeout, a browser or the disk."""
    return core_count() + 1


@pytest.fixture(autouse=True)
def _our_own_solutions():
    """Loading a course makes `solutions` mean that course's, which must not reach a later test."""
    if "solutions" in sys.modules and list(sys.modules["solutions"].__path__) != [str(SOLUTIONS)]:
        for name in [name for name in sys.modules if name.partition(".")[0] == "solutions"]:
            del sys.modules[name]


@pytest.fixture(scope="session")
def browser():
    """Chromium from PATH, or else the one that `make test` had Playwright fetch."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"),
            args=["--disable-gpu", "--disable-quic", "--disable-background-networking"],
        )
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """A folder that all of xdist's workers see."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session")
def demo_folder(shared):
    """Where the demo's test runs it."""
    return shared / "demo"


@pytest.fixture(scope="session")
def chapter_outputs(shared):
    """Where the demo's test leaves the chapters' outputs, so that the book's tests need not run them too."""
    return shared / "chapter-outputs"


@pytest.fixture(scope="session")
def made_once(shared):
    """`made_once(name, make)` is a folder that `make` fills once, for all of xdist's workers."""

    def folder(name, make):
        with FileLock(shared / f"{name}.lock"):
            if not (shared / f"{name}.done").exists():
                shutil.rmtree(shared / name, ignore_errors=True)
                make(shared / name)
                (shared / f"{name}.done").touch()
        return shared / name

    return folder


@pytest.fixture(scope="session")
def generated(made_once, demo_folder):
    """A new course with every assignment generated. Tests only read it."""
    return made_once("generated", lambda root: courses.make_generated(root, demo_folder))


@pytest.fixture
def ours(generated, tmp_path):
    return shutil.copytree(generated, tmp_path / "ours")


@pytest.fixture
def tiny(made_once, tmp_path):
    """A generated course with one exercise, in the assignment heat. It is quick to generate again."""
    return shutil.copytree(made_once("tiny", courses.make_tiny), tmp_path / "tiny")


@pytest.fixture
def ordinary(made_once, tmp_path):
    """An nbgrader course that knows nothing of us, with the assignment ps1."""
    return shutil.copytree(made_once("ordinary", courses.make_ordinary), tmp_path / "ordinary")
