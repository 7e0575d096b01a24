"""Reading what one student handed in."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from autograder.notebooks.ipynb import storable

TIMESTAMP = "timestamp.txt"
MAX_MEGABYTES = 500
MAX_FILES = 10_000
_CHECKPOINTS = ".ipynb_checkpoints"


@dataclass(frozen=True)
class Owner:
    """What the class's records say of the student who handed in a variant."""

    ids: tuple[str, ...] = ()  # their own, and their group's
    assigned: str = ""  # the id that course.toml has them marked as
    refused: str = ""  # an id that they used and may not
    why_refused: str = ""  # it names other students


@dataclass
class Work:
    files: dict[str, bytes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    problem: str | None = None  # why a person must look at all of it
    owner: Owner | None = None  # only where students have variants

    @cached_property
    def digest(self) -> str:
        return digest_of(self.files) + (self.problem or "")


def digest_of(files: dict[str, bytes]) -> str:
    digest = hashlib.sha256()
    for path in sorted(files):
        digest.update(f"{path!a} {len(files[path])}\n".encode())
        digest.update(files[path])
    return digest.hexdigest()


def is_ignored(path: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(part, pattern) for part in path.split("/") for pattern in patterns)


def read_folder(folder: Path, ignore: Sequence[str], trusted: bool = False) -> Work:
    """Checkpoints are read though ignored, since one may hold the only copy of the work."""
    patterns = [pattern for pattern in ignore if pattern != _CHECKPOINTS]
    work = Work()
    paths = []
    try:
        for parent, folders, names in os.walk(folder, onerror=_raise, followlinks=trusted):
            folders[:] = [name for name in folders if not is_ignored(name, patterns)]
            paths += [Path(parent, name) for name in names if not is_ignored(name, patterns)]
        if not trusted:
            paths = _own_files(folder, paths, work)
        if not work.problem:
            work.files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(paths)}
    except RecursionError:
        work.problem = "The submission's folders are nested too deep to be read."
    except OSError as error:
        if trusted:
            raise
        work.problem = storable(f"{error.filename} cannot be read: {error.strerror}.")
    return work


def _own_files(folder: Path, paths: list[Path], work: Work) -> list[Path]:
    """A link could make the grader read a solution on the student's behalf."""
    own = []
    for path in paths:
        if path.is_file() and (not path.is_symlink() or path.resolve().is_relative_to(folder.resolve())):
            own.append(path)
            continue
        note = storable(
            f"{path.relative_to(folder)} was not read: it is a link out of the submission, or not a file."
        )
        if path.suffix == ".ipynb":
            work.problem = note
        else:
            work.warnings.append(note)
    if len(own) > MAX_FILES or sum(path.stat().st_size for path in own) > MAX_MEGABYTES * 2**20:
        work.problem = f"The submission is over the limit of {MAX_FILES:,} files or {MAX_MEGABYTES} MB."
    return own


def _raise(error: OSError) -> None:
    raise error
