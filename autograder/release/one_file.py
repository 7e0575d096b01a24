"""The notebook that runs alone: one folded cell carries what the bundle has beside it."""

import base64
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

import lark
from nbformat import NotebookNode, v4

from autograder.files import zip_bytes

_TITLE = "# @title Run this first. It unpacks the checker and the data{needs}.\n"
# `notebooks/ipynb.py` empties CARRIED_FILES in whatever is handed in, so where work is marked this does
# nothing.
_CODE = """\
CARRIED_FILES = "{archives}"


def unpack_carried_files():
    import atexit, base64, filecmp, io, os, pathlib, shutil, sys, tempfile, zipfile

    folder = pathlib.Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for archive in CARRIED_FILES.split():
        zipfile.ZipFile(io.BytesIO(base64.b64decode(archive))).extractall(folder)
    sys.path.insert(0, str(folder))
    try:
        for file in folder.glob("data/*"):
            if not os.path.exists(file.name):
                shutil.copyfile(file, file.name)
            elif not filecmp.cmp(file, file.name, shallow=False):
                raise OSError(f"there is another {{file.name}} here")
    except OSError as problem:
        os.chdir(folder / "data")
        print(f"The data cannot go beside this notebook, since {{problem}}. Working in {{os.getcwd()}}.")


if CARRIED_FILES:
    unpack_carried_files()"""


def packed(files: Mapping[str, bytes]) -> str:
    return base64.b64encode(zip_bytes(files)).decode()


def packed_support(support: Mapping[str, bytes], data: list[str]) -> str:
    """`support` is the bundle's files, among which are `data`."""
    files = {f"data/{path}" if path in data else path: content for path, content in support.items()}
    return packed(files | _lark_files())


def with_carrier(cells: list[NotebookNode], archives: str, needs: list[str]) -> list[NotebookNode]:
    """Spaces separate the `archives`. `needs` are packages beyond the usual three."""
    title = _TITLE.format(needs=f". You also need: {', '.join(needs)}" * bool(needs))
    source = title + _CODE.format(archives=archives)
    # For Jupyter and VS Code, and for Colab.
    folded = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    return [cells[0], v4.new_code_cell(source, id="carried-files", metadata=folded), *cells[1:]]


def without_carrier(source: str) -> str:
    """Of a cell that was handed in. Whatever the student added to it stays, on the same lines."""
    emptied = _CODE.format(archives="")
    return source.replace(emptied, "\n" * emptied.count("\n"))


def _lark_files() -> dict[str, bytes]:
    package = Path(lark.__file__).parent
    paths = [
        path
        for folder in ("", "parsers", "grammars")
        for path in (package / folder).iterdir()
        if path.suffix in (".py", ".lark")
    ]
    licence = next(file for file in metadata.files("lark") or () if file.name == "LICENSE")
    return {"lark/LICENSE": licence.read_binary()} | {
        path.relative_to(package.parent).as_posix(): path.read_bytes() for path in paths
    }
