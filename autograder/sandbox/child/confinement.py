"""Landlock, seccomp and capabilities. The server prepares all it can, so that a child only applies it."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import landlockpy
from landlockpy import AccessFS, Ruleset, Scope

from autograder.sandbox import hindrances, scratch
from autograder.sandbox.child import linux, syscalls
from autograder.sandbox.child.channel import Channel
from autograder.sandbox.child.readable import Readable, own_prefixes, prefixes_of
from autograder.sandbox.wire import Message

_READ_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
_READ_TREE = _READ_FILE | AccessFS.READ_DIR
_SINK = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
_OWN = landlockpy.fs_for_abi(landlockpy.flags.LATEST_ABI) & ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK)


class Confinement:
    """Two Landlock layers, of which a child gets what both allow.

    The shared one has hundreds of rules, and hides the secrets. A child's own has few, and hides the other
    children's folders and processes.
    """

    def __init__(
        self, root: Path, hidden: Sequence[Path], kernel: Message | None = None, shared: Sequence[str] = ()
    ) -> None:
        self._root, self._hidden = root, hidden
        self._is_in_template = False
        abi = landlockpy.abi_version()
        # The kinds of call that neither Landlock nor a deputy judges, and that are therefore refused.
        self.gaps = [kind for kind, first in hindrances.FIRST_ABI.items() if abi < first]
        prefixes, extra = own_prefixes(), [Path(path) for path in shared]
        if kernel:
            prefixes += prefixes_of(Path(kernel["argv"][0]))
            extra += [Path(kernel["resources"]), Path(kernel["argv"][0])]
        readable = Readable(prefixes, hidden, extra)
        self._shared = _ruleset(_reading(readable.paths(without=readable.secrets | {root})))
        for folder in readable.listable():
            self._shared.allow_path(folder, AccessFS.READ_DIR)
        self._shared.allow_path("/proc", _READ_TREE)
        self._shared.allow_path(root, _OWN)
        self._broadly = _reading(readable.paths(without={root}))
        self._filter = syscalls.allowed(unix_sockets=kernel is not None)

    def widened(self, kernel: Message | None, shared: Sequence[str]) -> "Confinement":
        """Also lets shared data and a kernel's installation be read, and a relay reach that kernel."""
        if self._is_in_template or (not kernel and not shared):
            return self
        self._shared.close()
        return Confinement(self._root, self._hidden, kernel, shared)

    def appoint_deputy(self, channel: Channel) -> None:
        """Have the supervisor judge, for this process and its descendants, what an old Landlock cannot."""
        if not self.gaps:
            return
        try:
            listener = syscalls.for_old_landlock(self.gaps, deputy=True).load()
        except OSError:  # Linux allows one listener, and a container's runtime may have taken it
            return
        if listener:
            with listener:
                channel.hand_over(listener.fileno())
            self.gaps = []

    def apply(self, folder: Path) -> None:
        """Confine this process for good. It must have no other thread."""
        # The rule is on an inode of /proc, which lasts only while something holds it open.
        os.open("/proc/self", os.O_PATH)
        own = _ruleset([*self._broadly, ("/proc/self", _READ_TREE), (str(folder), _OWN)])
        self._restrict(own)
        linux.drop_capabilities()
        if self.gaps:
            syscalls.for_old_landlock(self.gaps, deputy=False).load()
        self._filter.load()

    def apply_to_template(self, folder: Path) -> None:
        """Confine a process whose forks will `apply` the rest, each in its own folder inside `folder`."""
        self._restrict(_ruleset([*self._broadly, ("/proc", _READ_TREE), (str(folder), _OWN)]))
        linux.drop_capabilities()
        syscalls.allowed(unix_sockets=False, is_template=True).load()
        self._is_in_template, self._filter = True, syscalls.without_confining()
        self._broadly.append((str(folder / scratch.WORK), _READ_TREE))  # where its modules were imported from

    def _restrict(self, own: Ruleset) -> None:
        if not self._is_in_template:
            with self._shared:
                self._shared.restrict()
        with own:
            own.restrict()


def _reading(paths: Iterable[str]) -> list[tuple[str, AccessFS]]:
    return [(path, _READ_TREE if os.path.isdir(path) else _READ_FILE) for path in paths]


def _ruleset(rules: Iterable[tuple[str, AccessFS]]) -> Ruleset:
    ruleset = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
    ruleset.allow_path(os.devnull, _SINK)
    for path, access in rules:
        with suppress(FileNotFoundError, PermissionError):
            ruleset.allow_path(path, access)
    return ruleset
