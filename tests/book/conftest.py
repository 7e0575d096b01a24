import os
import shutil
from pathlib import Path

import nbformat
import pytest
from filelock import FileLock

from autograder.files import zip_bytes
from autograder.publishing import build_page, build_site
from tests.book.helper import BOOK, ONLY_PAGE, PRIVATE, Visit, serving


def lay_out_course(root):
    """The real book, one released assignment, and private files that must not be published."""
    shutil.copytree(BOOK, root / "book", ignore=shutil.ignore_patterns("_build"), dirs_exist_ok=True)
    for name in ("solutions/hw1/a.py", "source/hw1/hw1.ipynb", ".course/secret", "assignments/class.zip"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(PRIVATE)
    (root / "assignments/hw1").mkdir(exist_ok=True)
    heading = nbformat.v4.new_markdown_cell("# Lines & <b>noise</b>\n\nText.")
    nbformat.write(nbformat.v4.new_notebook(cells=[heading]), root / "assignments/hw1/hw1.ipynb")
    (root / "assignments/hw1.zip").write_bytes(zip_bytes({"hw1.ipynb": b"{}"}))


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The built site. The first xdist worker to ask builds it, and the others wait."""
    if ready_made := os.environ.get("BOOK_SITE"):
        return Path(ready_made).resolve()
    shared = tmp_path_factory.getbasetemp()
    root = (shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared) / "book-course"
    html = root / "book/_build/html"
    with FileLock(f"{root}.lock"):
        if not root.exists():
            lay_out_course(root)
            return build_page(root, ONLY_PAGE, html.parent) if ONLY_PAGE else build_site(root)
    assert html.exists(), "The book did not build. The first test that needed it shows why."
    return html


@pytest.fixture(scope="session")
def site_url(site):
    """The site's address, which has a sub-path."""
    with serving(site.parent) as origin:
        yield f"{origin}/{site.name}/"


@pytest.fixture
def visit(browser, site_url):
    with Visit(browser, site_url) as opened:
        yield opened
