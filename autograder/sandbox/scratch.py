"""Scratch folders: filling, measuring and removing them, without following any link."""

import os
import stat
import uuid
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from autograder.sandbox.results import SandboxError

WORK = "work"
HOME = "home"
_BLOCK = 4096
_MAX_DEPTH = 64


def fill(folder: Path, files: Mapping[str, bytes]) -> None:
    (folder / HOME).mkdir()
    (folder / WORK).mkdir()
    for name, content in files.items():
        relative = PurePosixPath(name)
        if relative.is_absolute() or ".." in relative.parts:
            raise SandboxError(f"The file {name!r} would lie outside the working folder.")
        path = folder / WORK / relative
        if len(relative.parts) > 1:
            path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def size_on_disk(status: os.stat_result) -> int:
    """Even an empty file costs a block, so a limit on size also limits their number."""
    return max(status.st_blocks * 512, _BLOCK)


def sizes(folder: Path | str, parent: int | None = None, depth: int = 0) -> Iterator[int]:
    """The size of each entry, while a child may be changing them. PermissionError if some are concealed."""
    if depth > _MAX_DEPTH:
        raise PermissionError("nested too deeply")
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
    try:
        with os.scandir(descriptor) as entries:
            for entry in entries:
                with suppress(FileNotFoundError, NotADirectoryError):
                    status = entry.stat(follow_symlinks=False)
                    yield size_on_disk(status)
                    if stat.S_ISDIR(status.st_mode):
                        yield from sizes(entry.name, descriptor, depth + 1)
    finally:
        os.close(descriptor)


def remove(folder: Path) -> None:
    """Remove a folder in which nothing runs any more, whatever its depth and its modes."""
    pending = [str(folder)]
    while pending:
        current = pending.pop()
        with suppress(FileNotFoundError):
            for entry in list(os.scandir(current)):
                if entry.is_dir(follow_symlinks=False):
                    os.chmod(entry.path, 0o700)
                    pending.append(entry.path if current == str(folder) else _hoist(entry.path, folder))
                else:
                    os.unlink(entry.path)
            if current != str(folder):
                os.rmdir(current)
    with suppress(FileNotFoundError):
        folder.rmdir()


def _hoist(path: str, top: Path) -> str:
    """Move a folder to the top, so that no path grows too long to name."""
    moved = str(top / uuid.uuid4().hex)
    os.rename(path, moved)
    return moved
