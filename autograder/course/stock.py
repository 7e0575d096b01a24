"""nbgrader's own configuration of a course, loaded as `nbgrader autograde` loads it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nbgrader.apps import AutogradeApp

from autograder.errors import CourseError


def configure(options: Sequence[str] = (), root: Path | None = None) -> Any:
    """An initialised `AutogradeApp`. Its `coursedir` knows the folders and the database."""
    app = AutogradeApp(log_level="ERROR", raise_config_file_errors=True)
    app.load_cwd_config = root is None
    try:
        app.initialize(list(options), root=str(root.resolve()) if root else "")
    except Exception as error:
        raise CourseError(
            f"nbgrader's configuration cannot be loaded: {type(error).__name__}: {error}"
        ) from error
    return app
