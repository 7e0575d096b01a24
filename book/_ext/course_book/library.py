"""The installed `lecture_lib`, as files."""

import io
import zipfile
from functools import cache
from pathlib import Path

import lecture_lib


@cache
def library_archive() -> bytes:
    """A zip of `lecture_lib` and nothing else. Its bytes change only when the library does."""
    folder = Path(lecture_lib.__file__).parent
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder.parent)
            if path.is_file() and "__pycache__" not in name.parts:
                archive.writestr(zipfile.ZipInfo(name.as_posix()), path.read_bytes(), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
