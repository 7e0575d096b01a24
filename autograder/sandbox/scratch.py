"""Scratch folders: filling, measuring, reading and removing them, without following any link."""

import errno
import math
import os
import stat
import uuid
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from autograder.sandbox.results import SandboxError

_COURSE = "course"
WORK = (
    f"{_COURSE}/autograded/student/work"  # as deep as nbgrader's, for paths that climb to the course's root
)
HOME = "home"
_BLOCK = 4096
_MAX_DEPTH = 64
_LONGEST_PATH = 300  # bytes below a scratch folder; macOS allows a whole path 1,024
_SWAPPED = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)


class _Entry(NamedTuple):
    path: str
    parent: int  # a descriptor, open until the walk moves on
    status: os.stat_result


def fill(folder: Path, files: Mapping[str, bytes], links: Iterable[tuple[str, str]] = ()) -> None:
    (folder / HOME).mkdir()
    (folder / WORK).mkdir(parents=True)
    for name, target in sorted(links):
        link = folder / _COURSE / name
        if not link.exists():  # or a link above it leads there already
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(target)
    for name, content in files.items():
        relative = PurePosixPath(name)
        if relative.is_absolute() or ".." in relative.parts:
            raise SandboxError(f"The file {name!r} would lie outside the working folder.")
        path = folder / WORK / relative
        if len(relative.parts) > 1:
            path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        if content.startswith((b"#!", b"\x7fELF")):  # a child cannot change a mode
            path.chmod(0o755)


def size_on_disk(status: os.stat_result) -> int:
    """Even an empty file costs a block, so a limit on size also limits their number."""
    return max(status.st_blocks * 512, _BLOCK)


def sizes(folder: Path) -> Iterator[int]:
    """The size of each entry. PermissionError if some are concealed."""
    return (size_on_disk(entry.status) for entry in _walk(str(folder)))


def stamps(folder: Path) -> dict[str, tuple[int, int]]:
    """The size and time of each entry, by which any writing shows."""
    entries = _walk(str(folder), skip_concealed=True)
    return {entry.path: (entry.status.st_size, entry.status.st_ctime_ns) for entry in entries}


def free_bytes(folder: Path) -> float:
    """What can still be written on the folder's disk. Some file systems count no blocks, or no files."""
    disk = os.statvfs(folder)
    if disk.f_files and not disk.f_favail:
        return 0
    return disk.f_bavail * disk.f_frsize if disk.f_blocks else math.inf


def read(folder: Path, room: int) -> dict[str, bytes]:
    """The plain files below `folder`, as far as they fit in `room` bytes."""
    files = {}
    with closing(_walk(str(folder), skip_concealed=True)) as entries:
        for entry in entries:
            content = _content(entry, room)
            if content is not None:
                files[entry.path] = content
            room -= max(len(content or b""), _BLOCK)
            if room < 0:
                break
    return files


def _content(entry: _Entry, room: int) -> bytes | None:
    """None for anything but a regular file with one name. It may have been swapped since it was seen."""
    if not stat.S_ISREG(entry.status.st_mode):
        return None
    with suppress(OSError, UnicodeEncodeError):
        entry.path.encode()  # a name that is not text could not be stored or shown
        flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
        descriptor = os.open(entry.path.rpartition("/")[2], flags, dir_fd=entry.parent)
        try:
            status = os.fstat(descriptor)
            if stat.S_ISREG(status.st_mode) and status.st_nlink == 1 and status.st_size <= room:
                with open(descriptor, "rb", closefd=False) as file:
                    return file.read(status.st_size)
        finally:
            os.close(descriptor)
    return None


def _walk(
    name: str, parent: int | None = None, prefix: str = "", skip_concealed: bool = False
) -> Generator[_Entry, None, None]:
    """Goes by descriptors, since a running child may put a link in the place of any folder."""
    try:
        if prefix.count("/") > _MAX_DEPTH:
            raise PermissionError("nested too deeply")
        descriptor = os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
        with ExitStack() as stack:
            stack.callback(os.close, descriptor)
            for entry in stack.enter_context(os.scandir(descriptor)):
                with suppress(FileNotFoundError):
                    status = entry.stat(follow_symlinks=False)
                    yield _Entry(prefix + entry.name, descriptor, status)
                    if stat.S_ISDIR(status.st_mode):
                        yield from _walk(entry.name, descriptor, f"{prefix}{entry.name}/", skip_concealed)
    except OSError as error:
        if error.errno not in _SWAPPED and not skip_concealed:
            raise


def remove(folder: Path) -> None:
    """Remove a folder in which nothing runs any more, whatever its depth and its modes."""
    top = str(folder)
    folders = [top]
    for current in folders:
        with suppress(FileNotFoundError):
            for entry in list(os.scandir(current)):
                if entry.is_dir(follow_symlinks=False):
                    os.chmod(entry.path, 0o700)
                    is_deep = len(os.fsencode(entry.path)) - len(top) > _LONGEST_PATH
                    folders.append(_hoist(entry.path, folder) if is_deep else entry.path)
                else:
                    os.unlink(entry.path)
    for emptied in reversed(folders):
        with suppress(FileNotFoundError):
            os.rmdir(emptied)


def _hoist(path: str, top: Path) -> str:
    """Move a folder to the top, so that no path grows too long to name."""
    moved = str(top / uuid.uuid4().hex)
    os.rename(path, moved)
    return moved
