"""The warm interpreter that every child is a copy of, and the steps by which a copy becomes a child."""

import gc
import importlib
import os
import resource
import signal
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from autograder.sandbox import libraries, scratch
from autograder.sandbox.child import auditing, imports, installing, linux, locks, warm
from autograder.sandbox.child.channel import Channel
from autograder.sandbox.child.forking import Baseline
from autograder.sandbox.child.responder import Responder
from autograder.sandbox.child.server import Server
from autograder.sandbox.child.shell import make_shell
from autograder.sandbox.results import MB, Limits, SandboxError
from autograder.sandbox.support import confinement_problem
from autograder.sandbox.wire import Message

_MAX_OPEN_FILES = 1024
_SPARE_TEMPLATE_MB = 1024  # for the libraries that it takes over, which are not charged to its forks
_SPARE_TASKS = 4096  # RLIMIT_NPROC counts all of a user's threads, so it can only be a backstop


class Prototype:
    def __init__(self, root: Path, hidden: Sequence[Path], confined: bool) -> None:
        self._confinement = None
        self._restore_chance: Callable[[], None] | None = None  # set once this is a template
        locks.prefer_fork()
        if confined:
            if problem := confinement_problem():
                raise SandboxError(problem)
            from autograder.sandbox.child.confinement import Confinement

            locks.keep_private()
            self._confinement = Confinement(root, hidden)
        self._responder = Responder(make_shell(root))
        warm.up(self._responder)
        self._max_tasks = _tasks_on_machine() + _SPARE_TASKS
        from autograder.sandbox.child import relay

        self._relay = relay.Relay
        imports.forget_our_packages()
        self._data_bytes = _data_bytes()
        self._settle()

    def preload(self, library: str) -> None:
        if library in libraries.ON_DEMAND and library not in sys.modules:
            before = _data_bytes()
            if library == libraries.PLOTTING and not self._restore_chance:  # a template runs no more cells
                warm.up_for_plots(self._responder)
            # A child that needs it will meet the same error. Some libraries look for get_ipython().
            with suppress(Exception), self._responder.shell.builtin_trap:
                importlib.import_module(library)
            self._data_bytes += _data_bytes() - before
            self._settle()

    def _settle(self) -> None:
        gc.freeze()  # or a child's first collection would copy every page
        self._responder.note_imports()

    def live(self, folder: Path, channel_descriptor: int, stdout: int, stderr: int) -> None:
        """In a fresh fork: get confined, then answer requests until killed."""
        channel = Channel(channel_descriptor)
        os.dup2(stdout, 1)
        os.dup2(stderr, 2)
        setup = channel.receive()
        limits, kernel = Limits(**setup["limits"]), setup["kernel"]
        answer: Callable[[Message], Message]
        try:
            self._move_in(folder, setup["env"])
            spare_mb = _SPARE_TEMPLATE_MB if setup["is_template"] else 0
            self._limit(replace(limits, memory_mb=limits.memory_mb + spare_mb))
            confinement = self._confinement = self._confinement and self._confinement.widened(
                kernel, limits.readable
            )
            if confinement and not setup["is_template"]:
                confinement.appoint_deputy(channel)
            if kernel:
                answer = self._relay(kernel, folder, channel, confinement).answer
            else:
                self._confine_shell(folder, setup["is_template"])
                self._responder.attach(channel, stdout, stderr, limits.output_kb, setup["cells"])
                answer = (
                    self._as_template(folder, channel) if setup["is_template"] else self._responder.answer
                )
        except Exception as error:
            channel.serve(setup, {"problem": str(error) or type(error).__name__}, lambda _: {})
        else:
            gc.enable()
            channel.serve(setup, {}, answer)

    def _confine_shell(self, folder: Path, is_template: bool) -> None:
        if self._confinement and is_template:
            self._confinement.apply_to_template(folder)
        elif self._confinement:
            self._confinement.apply(folder)
            _check_libraries_are_readable()
            if self._confinement.gaps:
                auditing.note_refusals(str(folder), self._confinement.gaps)
        if self._restore_chance:
            self._restore_chance()
        else:
            imports.allow_working_folder()

    def _as_template(self, folder: Path, channel: Channel) -> Callable[[Message], Message]:
        """A template runs cells like any child, until it is told to become the server of its own forks."""
        baseline = Baseline(self._responder.shell, folder)

        def answer(request: Message) -> Message:
            if request["do"] == "inspect":
                return {"forkable": baseline.is_forkable()}
            if request["do"] != "serve":
                return self._responder.answer(request)
            self._restore_chance = self._responder.chance.saved()
            self._responder.silence()
            gc.disable()
            self._settle()
            linux.adopt_orphans()
            linux.use_huge_pages()
            Server(channel.give_up(request), folder, self).serve(os.getppid())
            os._exit(0)

        return answer

    def _move_in(self, folder: Path, environment: dict[str, str]) -> None:
        os.chdir(folder / scratch.WORK)
        home = tempfile.tempdir = str(folder / scratch.HOME)
        for name in ("MPLCONFIGDIR", "XDG_CACHE_HOME"):
            os.environ.pop(name, None)
        os.environ.update({"HOME": home, "TMPDIR": home, "USER": "student"} | environment)
        self._responder.shell.move_in(Path(home))
        installing.excuse_pip(Path(home))
        sys.argv = [""]
        sys.dont_write_bytecode = True
        signal.signal(signal.SIGINT, signal.SIG_IGN)

    def _limit(self, limits: Limits) -> None:
        _lower(resource.RLIMIT_CORE, 0)
        _lower(resource.RLIMIT_FSIZE, limits.disk_mb * MB)
        _lower(resource.RLIMIT_NOFILE, _MAX_OPEN_FILES)
        if sys.platform == "linux":
            _lower(resource.RLIMIT_DATA, self._data_bytes + limits.memory_mb * MB)
            _lower(resource.RLIMIT_NPROC, self._max_tasks)
            linux.die_with_parent()


def _check_libraries_are_readable() -> None:
    """Root without its capabilities cannot enter another user's home. That must not cost marks."""
    for file in (os.__file__, np.__file__):
        try:
            os.close(os.open(file, os.O_RDONLY))
        except PermissionError as error:
            advice = "grade as the user who owns it, with packages installed as files and not as links"
            raise SandboxError(f"confined code cannot read {file}; {advice}") from error


def _data_bytes() -> int:
    return getattr(psutil.Process().memory_info(), "data", 0)


def _lower(kind: int, limit: int) -> None:
    hard = resource.getrlimit(kind)[1]
    limit = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
    resource.setrlimit(kind, (limit, limit))


def _tasks_on_machine() -> int:
    if sys.platform != "linux":
        return 0
    return int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
