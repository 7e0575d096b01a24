"""A pytest plugin: it makes nbgrader's own tests call `course grade` in place of `nbgrader autograde`."""

import functools

import nbgrader.api
import pytest
from click.testing import CliRunner

from autograder.cli import main

# Each new gradebook would run alembic as a program, for the same answer.
nbgrader.api.get_alembic_version = functools.cache(nbgrader.api.get_alembic_version)


@pytest.fixture(autouse=True)
def _course_grade(request, monkeypatch):
    stock = request.module.run_nbgrader

    def run(args, retcode=0, **options):
        if args[0] != "autograde":
            return stock(args, retcode, **options)
        result = CliRunner().invoke(main, ["grade", *args[1:]], catch_exceptions=False)
        assert result.exit_code == retcode, f"course grade exited with {result.exit_code}: {result.output}"
        return result.output

    monkeypatch.setattr(request.module, "run_nbgrader", run)
