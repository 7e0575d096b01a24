"""The supervisor's side of a process that forks children: the warm server, or a template."""

import socket
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path

from autograder.sandbox import scratch
from autograder.sandbox.host.connection import Connection
from autograder.sandbox.host.interpreter import Child
from autograder.sandbox.results import Limits, SandboxError
from autograder.sandbox.wire import ORDER_BYTES, Message

_ORDINARY: Message = {"env": {}, "kernel": None, "cells": {}, "is_template": False}


class Nursery:
    def __init__(self, control: socket.socket, root: Path) -> None:
        """The children's scratch folders are made in `root`."""
        self._control, self._root = control, root
        self.preloaded: set[str] = set()

    @contextmanager
    def child(self, files: Mapping[str, bytes], limits: Limits, **setup: object) -> Iterator[Child]:
        with ExitStack() as stack:
            try:
                folder = Path(tempfile.mkdtemp(prefix="", dir=self._root))
                stack.callback(scratch.remove, folder)
                scratch.fill(folder, files, limits.linked)
                given_bytes = sum(scratch.sizes(folder))
            except OSError as error:
                raise SandboxError(f"A scratch folder could not be made: {error}") from error
            # What a template imports is in its forks already.
            preload = (lambda libraries: None) if setup.get("is_template") else self.preload
            try:
                connection = Connection(lambda descriptors: self._order(folder.name, descriptors))
                stack.callback(connection.close)
                child = Child(connection, folder, limits, given_bytes, preload)
                child.start(_ORDINARY | setup | {"limits": asdict(limits)})
            except OSError as error:
                raise SandboxError(str(error)) from error
            yield child

    def _order(self, name: str, descriptors: Sequence[int]) -> None:
        """With descriptors, fork a child in the named folder. Without, import the named library."""
        order = name.encode().ljust(ORDER_BYTES)
        try:
            if descriptors:
                socket.send_fds(self._control, [order], descriptors)
            else:
                self._control.sendall(order)
        except OSError as error:
            raise SandboxError("The sandbox's server has ended.") from error

    def preload(self, libraries: set[str]) -> None:
        for name in sorted(libraries - self.preloaded):
            self._order(name, [])
            self.preloaded.add(name)
