"""Lets commands that run in the tests' own process share a sandbox server, which takes a second to start.

A command gets an earlier one's server only if that is as a new one would be, but for Matplotlib.
"""

import atexit
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from autograder.sandbox import Sandbox
from autograder.sandbox.environment import server_environment
from autograder.sandbox.host import supervisor
from autograder.sandbox.libraries import PLOTTING

_TEMPORARY = Path(tempfile.gettempdir()).resolve()
_KEPT = 2  # a command needs two if it is run outside the course's folder
_idle = []  # pairs of how a server was started, and its sandbox


def sharing_a_server():
    return mock.patch("autograder.grading.command.Sandbox", _borrowed)


@contextmanager
def _borrowed(confined, hidden):
    # A folder among the temporary files cannot be read, whether or not it is hidden.
    must_hide = [folder for folder in hidden if not folder.is_relative_to(_TEMPORARY)]
    start = repr([confined, must_hide, server_environment(), supervisor._START_SERVER])
    starts = [one for one, _ in _idle]
    sandbox = _idle.pop(starts.index(start))[1] if start in starts else Sandbox(confined, hidden)
    try:
        yield sandbox
    except BaseException:
        sandbox.close()  # children may still be running
        raise
    if sandbox._nursery.preloaded - {PLOTTING} or sandbox._server.poll() is not None:
        sandbox.close()
    else:
        sandbox._template_lives.close()
        sandbox._templates.clear()
        _idle.append((start, sandbox))
        _close_idle(_KEPT)


@atexit.register
def _close_idle(kept=0):
    while len(_idle) > kept:
        _idle.pop(0)[1].close()
