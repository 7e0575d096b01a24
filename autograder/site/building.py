"""Builds `book/` with Jupyter Book. A failed build leaves the last good site in place."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from urllib.parse import urlsplit

from rich.text import Text

from autograder.console import console, say, warn
from autograder.course.settings import read_settings
from autograder.errors import CourseError
from autograder.site.practice.runtime import SITE_FOLDER, install_runtime

MISSING_TARGET = re.compile(
    r"reference target not found|undefined label|unknown document|equation not found|unknown source"
    r"|could not find bibtex key",
    re.I,
)


def build_site(root: Path) -> Path:
    """Build the book of the course folder `root`, and return the folder of the site."""
    return _build(root.resolve(), root.resolve() / "book" / "_build", page=None)


def build_page(root: Path, page: str, output: Path) -> Path:
    """Build one page into `output`/html, and return that folder. Links to other pages only draw a warning."""
    name = Path(page).stem
    if not (root / "book" / f"{name}.md").is_file():
        raise CourseError(f"There is no page {name}.md in {root / 'book'}.")
    return _build(root.resolve(), output.resolve(), name)


def _build(root: Path, output: Path, page: str | None) -> Path:
    book, site = root / "book", output / "html"
    for required in (book / "_config.yml", book / "_toc.yml"):
        if not required.is_file():
            raise CourseError(f"{required} is missing. Is {root} a course folder?")
    if site.exists() and not (site / ".buildinfo").exists() and output != book / "_build":
        raise CourseError(f"{site} is not a built site, and would be replaced. Choose another folder.")
    output.mkdir(parents=True, exist_ok=True)
    # Starting from nothing means that no withdrawn page or bundle lingers. Chapters' outputs are cached.
    with TemporaryDirectory(dir=output, prefix="draft-") as scratch:
        draft = Path(scratch, "html")
        settings = {"chapter_cache": str(output / "executed"), "book_url": _book_url(root)}
        if page:
            settings["external_toc_path"] = str(_contents_of_one_page(page, Path(scratch)))
        complaints = _run_sphinx(book, draft, settings)
        if page and all(MISSING_TARGET.search(line) for line in complaints):
            for line in complaints:
                if f"{page}.md" in line:
                    warn(line)
        elif complaints:
            faults = [line for line in complaints if not (page and MISSING_TARGET.search(line))]
            raise CourseError("\n".join(["The book did not build.", *faults]))
        if (draft / SITE_FOLDER / "checks").exists():
            install_runtime(draft / SITE_FOLDER)
        (draft / ".nojekyll").touch()
        if site.exists():
            shutil.rmtree(site)
        draft.rename(site)
    return site


def _book_url(root: Path) -> str:
    """Empty while course.toml gives a preview's address, which readers cannot reach."""
    address = read_settings(root).book_url
    return "" if urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1") else address


def _contents_of_one_page(page: str, folder: Path) -> Path:
    chapters = [] if page == "index" else [{"numbered": 2, "chapters": [{"file": page}]}]
    path = folder / "_toc.yml"
    path.write_text(
        json.dumps({"format": "jb-book", "root": "index"} | ({"parts": chapters} if chapters else {}))
    )
    return path


def _run_sphinx(book: Path, html: Path, settings: dict[str, str]) -> list[str]:
    """Return its warnings and errors. Sphinx changes global state, so it gets its own process."""
    script = Path(__file__).with_name("sphinx_process.py")
    command = [
        sys.executable,
        "-P",
        "-u",
        "-X",
        "utf8",
        str(script),
        str(book),
        str(html),
        json.dumps(settings),
    ]
    with (
        TemporaryFile("w+", encoding="utf-8") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, encoding="utf-8") as process,
        console.status("Building the book") as status,
    ):
        say("Building the book")
        for line in process.stdout or ():
            step = Text.from_ansi(line.strip()).plain
            if step.startswith("Ran "):
                say(step)
            elif step:
                status.update(Text(step[:70]))
        if process.wait() == 0:
            return []
        errors.seek(0)
        lines = Text.from_ansi(errors.read()).plain.splitlines()
    return [line for line in lines if line.strip()] or [f"Sphinx stopped with status {process.returncode}."]
