"""A Jupyter server extension that sends formgrader's Autograde button to `course grade`.

Installing the package enables it. Without it, the button would run a student's code unconfined.
"""

import subprocess
import sys
from typing import Any


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    from nbgrader.apps.api import NbGraderAPI

    NbGraderAPI.autograde = _autograde
    server.log.info("Formgrader's Autograde button runs `course grade`.")


def _autograde(
    self: Any, assignment_id: str, student_id: str, force: bool = True, create: bool = True
) -> dict[str, Any]:
    layout = self.coursedir
    options = {
        "assignment": assignment_id,
        "student": student_id,
        "db": layout.db_url,
        "course": layout.course_id,
    }
    command = [sys.executable, "-P", "-m", "autograder", "grade", f"--Autograde.create_student={create}"]
    command += [f"--{name}={value}" for name, value in options.items()] + ["--force"] * force
    done = subprocess.run(command, cwd=layout.root, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        return {"success": False, "error": done.stderr, "log": ""}
    return {"success": True, "log": done.stderr}
