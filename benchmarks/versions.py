"""Time this version against another that is installed elsewhere: on the small ordinary course, and the demo.

The two take turns, since a machine's speed drifts. Run this on a quiet machine.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.classes import BIN, make_course
from benchmarks.grading import CLASSES, ENVIRONMENT, class_of


def seconds(bin_folder: Path, words: list[str], root: Path) -> float:
    environment = os.environ | {"PATH": f"{bin_folder}{os.pathsep}{os.environ['PATH']}"}
    started = time.perf_counter()
    subprocess.run(
        [bin_folder / "course", *words], cwd=root, env=environment, check=True, capture_output=True
    )
    taken = time.perf_counter() - started
    shutil.rmtree(root)
    return taken


def compare(words: list[str], new_folder: Callable[[], Path], other: Path, rounds: int) -> None:
    pairs = [[seconds(one, words, new_folder()) for one in (BIN, other)] for _ in range(rounds)]
    ratio = statistics.median(ours / theirs for ours, theirs in pairs)
    each = ", ".join(f"{ours:.1f} s to {theirs:.1f} s" for ours, theirs in pairs)
    print(f"course {' '.join(words)}: {ratio:.2f} times as long as the other ({each})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other version's bin folder, such as ../old/.venv/bin")
    parser.add_argument("--grade", type=int, default=5, metavar="ROUNDS")
    parser.add_argument("--demo", type=int, default=1, metavar="ROUNDS")
    options = parser.parse_args()
    other = options.other.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        if options.grade:
            template, size = Path(scratch, "template"), CLASSES["ordinary"]
            make_course("ordinary", template, ENVIRONMENT)
            compare(["grade", "ps1"], lambda: class_of("ordinary", template, size), other, options.grade)
        if options.demo:
            compare(["demo"], lambda: Path(tempfile.mkdtemp(dir=scratch)), other, options.demo)


if __name__ == "__main__":
    main()
