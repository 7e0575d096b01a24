"""The folder for what a course keeps to itself."""

import secrets
from pathlib import Path

from autograder.files import write_atomically

PRIVATE_FOLDER = ".course"


def make_private_folder(root: Path) -> Path:
    """It ignores itself, so that it stays out of git whatever the course's own .gitignore says."""
    private = root / PRIVATE_FOLDER
    if not (private / ".gitignore").exists():
        private.mkdir(exist_ok=True)
        (private / ".gitignore").write_text("*\n")
    return private


def course_secret(root: Path) -> str:
    """The seed of the hidden inputs, made at first use."""
    path = make_private_folder(root) / "secret"
    if not path.exists():
        write_atomically(path, secrets.token_hex(32).encode())
        path.chmod(0o600)
    return path.read_text().strip()
