"""Replaces the line `% modules of lecture_lib` with a section for each public module."""

import pkgutil
import re

from sphinx.application import Sphinx

import lecture_lib

MARKER = "% modules of lecture_lib"
SECTION = "## `{module}`\n\n```{{eval-rst}}\n.. automodule:: {module}\n   :members:\n```\n"
CODE_OR_MARKUP = re.compile(r"(`+[^`]+`+)|([*|_\\])")


def register(app: Sphinx) -> None:
    app.connect("source-read", list_modules)
    app.connect("autodoc-process-docstring", escape_mathematics)


def list_modules(app: Sphinx, docname: str, source: list[str]) -> None:
    if MARKER in source[0]:
        modules = [found.name for found in pkgutil.walk_packages(lecture_lib.__path__, "lecture_lib.")]
        sections = [SECTION.format(module=module) for module in modules if "._" not in module]
        source[0] = source[0].replace(MARKER, "\n".join(sections))


def escape_mathematics(
    app: Sphinx, kind: str, name: str, member: object, options: object, lines: list[str]
) -> None:
    """Docstrings are plain text, where x_* and |w| are not reStructuredText."""
    lines[:] = [CODE_OR_MARKUP.sub(lambda found: found[1] or f"\\{found[2]}", line) for line in lines]
