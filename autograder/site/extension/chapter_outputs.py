"""Runs the chapters' code, several chapters at once, and fills in their outputs and `{value}` roles.

MyST-NB can cache a chapter or compute numbers in its prose, but not both, and it runs one chapter at a time.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from myst_nb.core.read import read_myst_markdown_notebook
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError
from sphinx.util import logging

from autograder.site.extension.library_archive import library_archive

VALUE_ROLE = re.compile(r"\{value\}`([^`]+)`")
SECONDS_PER_CELL = 120
# Its output is dropped, and with it Matplotlib's notice that it is building a font cache.
PRELUDE = """\
__import__("gc").set_threshold(50_000)  # imports make many objects, and little garbage
%config InlineBackend.figure_formats = ['svg']
%matplotlib inline
import matplotlib.pyplot
matplotlib.pyplot.uninstall_repl_displayhook()  # it draws each figure for a screen as well
"""

Outputs = list[NotebookNode]
logger = logging.getLogger(__name__)
# MyST-NB hands `read_page` a page's text alone, so the outputs wait here under their program.
_outputs: dict[tuple[str, ...], list[Outputs]] = {}


class ChapterError(SphinxError):
    category = "A chapter failed"


def register(app: Sphinx) -> None:
    app.add_config_value("chapter_cache", "", "")
    app.connect("env-before-read-docs", run_chapters)


def cache_folder(app: Sphinx) -> Path:
    return Path(app.config.chapter_cache or Path(app.outdir).parent / "executed")


def run_chapters(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    cache = cache_folder(app)
    cache.mkdir(parents=True, exist_ok=True)
    versions = [version(name) for name in ("numpy", "scipy", "matplotlib")]
    setting = library_archive(app.config.book_library) + repr(versions).encode()

    def run(docname: str) -> None:
        path = Path(env.doc2path(docname))
        program = _program(_parse(path.read_text("utf-8-sig"))) if path.suffix == ".md" else ()
        if not any(program):
            return
        key = hashlib.sha256(setting + repr((PRELUDE, program)).encode()).hexdigest()
        stored = cache / f"{key}.json"
        if not stored.exists():
            draft = stored.with_suffix(f".{path.stem}.draft")
            draft.write_text(json.dumps(_execute(program, path.name)))
            draft.replace(stored)
            logger.info(f"Ran {path.name}")
        _outputs[program] = nbformat.from_dict(json.loads(stored.read_text()))

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        list(pool.map(run, docnames))


def read_page(text: str) -> NotebookNode:
    """A page as a notebook that has been run."""
    page = _parse(text)
    program = _program(page)
    if not any(program):
        return page
    page.metadata.language_info = {"name": "python", "pygments_lexer": "python3"}
    outputs = _outputs[program]
    for cell, shown, printed in zip(page.cells, outputs[::2], outputs[1::2], strict=True):
        values = json.loads("".join(output.text for output in printed if output.name == "stdout") or "{}")
        if cell.cell_type == "code":
            cell.outputs = shown
        else:
            cell.source = _fill(cell.source, values)
        if figure := _figure(cell):
            figure["caption"] = _fill(figure.get("caption", ""), values)
            cell.metadata.tags = sorted({*cell.metadata.get("tags", []), "hide-input"})
    return page


def _parse(text: str) -> NotebookNode:
    return read_myst_markdown_notebook(text, add_source_map=True)


def _figure(cell: NotebookNode) -> dict[str, str]:
    return cell.metadata.get("mystnb", {}).get("figure", {})


def _fill(prose: str, values: dict[str, str]) -> str:
    return VALUE_ROLE.sub(lambda role: values[role[1]], prose)


def _program(page: NotebookNode) -> tuple[str, ...]:
    """Two pieces of code for each cell: its own, and one that prints the values in its prose."""
    program = []
    for cell in page.cells:
        is_code = cell.cell_type == "code"
        fields = VALUE_ROLE.findall(_figure(cell).get("caption", "") if is_code else cell.source)
        entries = ", ".join(f"{field!r}: f'''{{{field}}}'''" for field in fields)
        program.append(cell.source if is_code else "")
        program.append(f"print(__import__('json').dumps({{{entries}}}))" if fields else "")
    return tuple(program)


def _execute(program: tuple[str, ...], name: str) -> list[Outputs]:
    notebook = new_notebook(cells=[new_code_cell(code) for code in (PRELUDE, *program)])
    with TemporaryDirectory() as scratch:
        # With no folders to search, the only kernel is this interpreter. Sockets that are files need no port.
        kernel = AsyncKernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            connection_file=f"{scratch}/kernel.json",
            transport="tcp" if sys.platform == "win32" else "ipc",
        )
        client = NotebookClient(notebook, kernel, timeout=SECONDS_PER_CELL, shutdown_kernel="immediate")
        environment = {**os.environ, "IPYTHONDIR": scratch, "OPENBLAS_NUM_THREADS": "1"}
        environment.pop("MPLBACKEND", None)
        try:
            client.execute(cwd=scratch, env=environment, stderr=subprocess.DEVNULL, cleanup_kc=True)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise ChapterError(f"{name}: {error}") from None
    return [cell.outputs for cell in notebook.cells[1:]]
