"""The process in which Sphinx runs. Arguments: the book, the output folder, and Sphinx settings as JSON."""

import json
import sys
from pathlib import Path

from autograder.startup import hasten


def main(book: str, html: str, settings: str) -> int:
    hasten()
    from jupyter_book.sphinx import build_sphinx

    result = build_sphinx(
        Path(book),
        Path(html),
        noconfig=True,
        path_config=Path(book, "_config.yml"),
        confoverrides={"latex_individualpages": False, **json.loads(settings)},
        warningiserror=True,
        keep_going=True,
    )
    return 0 if result == 0 else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
