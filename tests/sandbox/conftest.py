import tempfile
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path

import pytest

from autograder.sandbox import Limits, Sandbox
from tests.sandbox.graders import USERS, Grader
from tests.sandbox.installations import Python


@pytest.fixture(scope="session")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture
def child(sandbox):
    with sandbox.child({}, Limits()) as child:
        yield child


@pytest.fixture(scope="session")
def new_grader():
    # pytest's own temporary folders are closed to other users.
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        world = Path(name).resolve()
        world.chmod(0o755)
        python = Python(world)
        yield lambda user, editable=False: stack.enter_context(closing(Grader(python, world, user, editable)))


@pytest.fixture(scope="session")
def shared_grader(new_grader):
    return cache(new_grader)


@pytest.fixture(scope="session")
def shared_child(shared_grader):
    """For attempts that leave a child as it was. A real kernel takes a second to start."""
    with ExitStack() as stack:
        yield cache(lambda grader, kernel: stack.enter_context(grader.child(kernel=kernel)))


@pytest.fixture(params=USERS)
def user(request):
    return USERS[request.param]


@pytest.fixture
def grader(shared_grader, user):
    return shared_grader(user, False)


@pytest.fixture(params=[None, "python3"], ids=["shell", "kernel"])
def confined(request, grader, shared_child):
    return shared_child(grader, request.param)
