"""nbgrader's options: each one that bears on autograding is honoured or refused by name."""

from collections.abc import Iterator, Sequence
from typing import Any

from nbconvert.exporters import Exporter, NotebookExporter
from nbconvert.preprocessors import ClearMetadataPreprocessor, ExecutePreprocessor
from nbconvert.writers.files import FilesWriter
from nbgrader import preprocessors as steps
from nbgrader.converters import Autograde

from autograder.course.folder import Course
from autograder.errors import CourseError, UsageError

# Each class's options that we act on. Any other must keep its default.
_HONOURED: dict[type, set[str]] = {
    Autograde: {
        "create_student",
        "exclude_overwriting",
        "force",
        "permissions",
        "pre_convert_hook",
        "post_convert_hook",
    },
    steps.Execute: {"enabled", "timeout", "kernel_name", "error_on_timeout", "skip_cells_with_tag"},
    steps.ClearOutput: {"enabled"},
    steps.OverwriteKernelspec: set(),
    steps.DeduplicateIds: set(),
    steps.OverwriteCells: set(),
    steps.SaveAutoGrades: set(),
    NotebookExporter: set(),
    FilesWriter: set(),
}
# What these ask for holds here whatever their value: no kernel is waited for, and cells are always put back.
_ALWAYS_MET = {
    "startup_timeout",
    "iopub_timeout",
    "raise_on_iopub_timeout",
    "shell_timeout_interval",
    "shutdown_kernel",
    "execute_retries",
    "ipython_hist_file",
    "add_missing_cells",
    "missing_cell_notification",
}


def refuse_unhonoured(course: Course, typed: Sequence[str]) -> None:
    """`typed` holds the options from the command line; the others came from a configuration file."""
    for option in typed:
        if problem := _unknown(course, option):
            raise UsageError(problem)
    for name, reason in _unhonoured(course):
        if any(option.partition("=")[0] == f"--{name}" for option in typed):
            raise UsageError(f"The option --{name} {reason}.")
        raise CourseError(f"c.{name} in nbgrader's configuration {reason}. Remove it to use `course grade`.")


def _unknown(course: Course, option: str) -> str | None:
    name = option.lstrip("-").partition("=")[0]
    section, _, trait = name.partition(".")
    if section == "AutogradeApp" and trait in Autograde.class_trait_names(config=True):
        return None  # an old spelling, which nbgrader still reads
    if not trait:
        return None
    plugin = steps.AssignLatePenalties(parent=course.app).plugin_class
    known = [*course.app.all_configurable_classes(), type(course.app), plugin, ClearMetadataPreprocessor]
    known += [Exporter, ExecutePreprocessor, *_HONOURED]
    if any(
        trait in kind.class_trait_names(config=True)
        for kind in known
        if section in (parent.__name__ for parent in kind.mro())
    ):
        return None
    return f"nbgrader has no option --{name}."


def _unhonoured(course: Course) -> Iterator[tuple[str, str]]:
    config = course.app.config
    for kind, honoured in _HONOURED.items():
        traits = kind.class_traits(config=True)  # type: ignore[attr-defined]
        for section in (parent.__name__ for parent in kind.mro() if parent.__name__ in config):
            for name in config[section]:
                if name not in traits and section == kind.__name__:
                    yield f"{section}.{name}", "is not an option of nbgrader's"
                elif name in traits and name not in honoured | _ALWAYS_MET and _differs(course, kind, name):
                    yield f"{section}.{name}", "cannot be honoured; docs/nbgrader.md lists what can"
    for section in ("Autograde", "AutogradeApp"):
        for nested in (name for name in config.get(section, {}) if name[0].isupper()):
            yield f"{section}.{nested}", f"cannot be honoured; write c.{nested} by itself"


def _differs(course: Course, kind: Any, name: str) -> bool:
    extra = {"coursedir": course.layout} if kind is Autograde else {}
    return bool(getattr(kind(parent=course.app, **extra), name) != getattr(kind(**extra), name))
