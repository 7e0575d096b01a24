import tempfile
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path

import pytest

from autograder.sandbox import Limits
from tests.sandbox.graders import USERS, Grader
from tests.sandbox.installations import Python
from tests.sandbox.older_linux import OLD_ABIS, lowered, sandbox_after

# Each user on the running kernel, and an ordinary one on each older kernel.
MACHINES = {name: (user, None) for name, user in USERS.items()} | {
    f"abi{abi}": (USERS["ordinary"], abi) for abi in OLD_ABIS
}


@pytest.fixture(scope="session")
def sandbox_at():
    """`sandbox_at(abi)` is shared by all tests. None is the running kernel's own ABI."""
    with ExitStack() as stack:

        def ready_to_plot(abi):
            sandbox = stack.enter_context(sandbox_after(lowered(abi)))
            sandbox.expect("import matplotlib")
            return sandbox

        yield cache(ready_to_plot)


@pytest.fixture(scope="session")
def sandbox(sandbox_at):
    return sandbox_at(None)


@pytest.fixture(params=[*OLD_ABIS, None], ids=lambda abi: f"abi{abi or '-newest'}")
def sandbox_of_each_abi(request, sandbox_at):
    return sandbox_at(request.param)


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
        yield lambda user, editable=False, abi=None: stack.enter_context(
            closing(Grader(python, world, user, editable, lowered(abi)))
        )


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


@pytest.fixture(params=MACHINES)
def grader(request, shared_grader):
    user, abi = MACHINES[request.param]
    return shared_grader(user, False, abi)


@pytest.fixture(params=[None, "python3"], ids=["shell", "kernel"])
def confined(request, grader, shared_child):
    return shared_child(grader, request.param)
