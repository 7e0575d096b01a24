"""Starts the warm server, and asks it for children."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import MappingProxyType
from typing import Self

from autograder.sandbox import libraries, scratch
from autograder.sandbox.environment import kernel_launch, server_environment
from autograder.sandbox.host.interpreter import Child
from autograder.sandbox.host.nursery import Nursery
from autograder.sandbox.host.templates import Cell, Template, make_template
from autograder.sandbox.results import Limits, SandboxError
from autograder.sandbox.support import require_unix

_START_SERVER = (
    "import sys; sys.path.append(sys.argv[1]); from autograder.sandbox.child.server import main; "
    "sys.path.pop(); main(sys.argv[2])"
)


class Sandbox:
    """A warm server that forks a confined child for each submission.

    Construction returns at once. Threads, and processes forked afterwards, may share one sandbox.
    `hidden` folders stay unreadable even inside a readable tree; a Python installation inside one does not.
    """

    def __init__(self, confined: bool = True, hidden: Sequence[Path] = ()) -> None:
        require_unix()
        self.confined = confined
        self._owner = os.getpid()
        self._templates: dict[object, Template | None] = {}
        self._making_template, self._template_lives = threading.Lock(), ExitStack()
        try:
            self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed by close()
            self.folder = Path(tempfile.mkdtemp(prefix="course-")).resolve()
            self._control, theirs = socket.socketpair()
            with theirs:
                self._server = self._start_server(theirs, confined, hidden)
        except OSError as error:
            raise SandboxError(f"The sandbox could not be started: {error}") from error
        self._nursery = Nursery(self._control, self.folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """End the server and every child. In a forked worker, only let go of them."""
        if os.getpid() == self._owner:
            self._server.terminate()
            self._server.wait()
            self._template_lives.close()
            scratch.remove(self.folder)
        self._control.close()
        self._log.close()

    def expect(self, code: str) -> None:
        """Have the server begin on the slow imports in `code`, which it does not see. Returns at once."""
        self._nursery.preload(libraries.needed_by(code))

    @contextmanager
    def child(
        self,
        files: Mapping[str, bytes],
        limits: Limits,
        env: Mapping[str, str] = MappingProxyType({}),
        kernel: str | None = None,
    ) -> Iterator[Child]:
        """A fresh child, working in a folder that holds `files`. `kernel` names a real Jupyter kernel."""
        launch = None if kernel is None else kernel_launch(kernel)
        with ExitStack() as stack:
            try:
                child = stack.enter_context(self._nursery.child(files, limits, env=dict(env), kernel=launch))
            except SandboxError as error:
                raise SandboxError(f"{error}{self._last_words()}") from error
            yield child

    def template(
        self,
        cells: Sequence[Cell],
        files: Mapping[str, bytes],
        limits: Limits,
        env: Mapping[str, str] = MappingProxyType({}),
        seconds: float | None = None,
    ) -> Template | None:
        """One for these arguments, made at first use. None if the first cell leaves a child unfit to fork.

        Every fork inherits the cells and can read the files, so neither may be a student's or hold an answer.
        """
        if sys.platform != "linux":
            return None
        can_plot = libraries.PLOTTING in self._nursery.preloaded  # a template could not catch up
        key = (tuple(cells), tuple(files.items()), limits, tuple(env.items()), seconds, can_plot)
        with self._making_template:
            if key not in self._templates:
                lives = self._template_lives
                self._templates[key] = make_template(self._nursery, lives, cells, files, limits, env, seconds)
            return self._templates[key]

    def _start_server(
        self, control: socket.socket, confined: bool, hidden: Sequence[Path]
    ) -> subprocess.Popen[bytes]:
        settings = {
            "control": control.fileno(),
            "owner": self._owner,
            "root": str(self.folder),
            "confined": confined,
            "hidden": [str(Path(folder).resolve()) for folder in hidden],
        }
        return subprocess.Popen(
            [sys.executable, "-P", "-c", _START_SERVER, str(Path(__file__).parents[3]), json.dumps(settings)],
            cwd=self.folder,
            env=server_environment(),
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=self._log,
            pass_fds=[control.fileno()],
            start_new_session=True,
        )

    def _last_words(self) -> str:
        with suppress(OSError, ValueError):
            size = os.fstat(self._log.fileno()).st_size
            tail = os.pread(self._log.fileno(), 1000, max(size - 1000, 0)).decode(errors="replace")
            if tail.strip():
                return f" The server last said: {tail.strip().splitlines()[-1]}"
        return ""
