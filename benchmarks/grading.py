"""Time the whole of `course grade`, with feedback and confinement, against stock nbgrader.

Stock is `nbgrader autograde` and then `generate_feedback`. Its time for the full class is projected along the
line through two small classes, unless --in-full is given. The two must agree on the marks of the students
that both graded. They take turns, since a machine's speed drifts. Run this on a quiet machine.
"""

import argparse
import compileall
import os
import shutil
import sqlite3
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections import defaultdict
from contextlib import closing, suppress
from pathlib import Path

import psutil

import autograder
from benchmarks.classes import ASSIGNMENTS, BIN, hand_in, make_course

CLASSES = {"hw2": 300, "ordinary": 300, "plotting": 300, "data": 100}
SMALL_CLASSES, LARGE_CLASS = (2, 12), 3000
ENVIRONMENT = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
_SCORES = """select student_id, base_cell.name, auto_score from grade
    join base_cell on base_cell.id = cell_id
    join submitted_notebook on submitted_notebook.id = grade.notebook_id
    join submitted_assignment on submitted_assignment.id = submitted_notebook.assignment_id"""


def class_of(kind: str, template: Path, count: int) -> Path:
    root = Path(tempfile.mkdtemp(dir=template.parent))
    shutil.copytree(template, root, dirs_exist_ok=True)
    hand_in(kind, root, count)
    return root


def _cpu_of_children() -> float:
    return os.times().children_user + os.times().children_system


def time_ours(root: Path, assignment: str) -> tuple[float, float, float]:
    """Seconds, the CPU seconds of all its processes, and the main one's peak resident memory in MB."""
    started, cpu_before, peak = time.perf_counter(), _cpu_of_children(), 0
    command = ["course", "grade", assignment]
    with psutil.Popen(command, cwd=root, env=ENVIRONMENT, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
    if process.returncode:
        raise SystemExit(f"`course grade` failed in {root}.")
    return time.perf_counter() - started, _cpu_of_children() - cpu_before, peak / 2**20


def time_stock(root: Path, assignment: str, processes: int) -> float:
    """With two processes, one takes the students with even numbers and one those with odd."""
    patterns = ["*"] if processes == 1 else ["*[02468]", "*[13579]"]
    script = 'nbgrader autograde "$0" --student "$1" && nbgrader generate_feedback "$0" --student "$1"'
    started = time.perf_counter()
    running = [
        subprocess.Popen(
            ["sh", "-c", script, assignment, pattern], cwd=root, env=ENVIRONMENT, stderr=subprocess.DEVNULL
        )
        for pattern in patterns
    ]
    if any([process.wait() for process in running]):  # noqa: C419 - wait for all of them
        raise SystemExit(f"Stock nbgrader failed in {root}.")
    return time.perf_counter() - started


def scores(root: Path) -> set[tuple[str, str, float | None]]:
    with closing(sqlite3.connect(root / "gradebook.db")) as database:
        return set(database.execute(_SCORES))


def stock_seconds(kind: str, template: Path, processes: int, in_full: bool, ours: Path) -> float:
    seconds = []
    for count in [CLASSES[kind]] if in_full else SMALL_CLASSES:
        root = class_of(kind, template, count)
        seconds.append(time_stock(root, ASSIGNMENTS[kind], processes))
        if differences := scores(root) - scores(ours):
            raise SystemExit(f"Stock nbgrader gives other marks: {sorted(differences, key=str)}")
    if in_full:
        return seconds[0]
    few, more = SMALL_CLASSES
    return seconds[0] + (seconds[1] - seconds[0]) * (CLASSES[kind] - few) / (more - few)


def seconds_with_variants(scratch: Path) -> float:
    """Stock cannot mark variants, so this is compared with our own time without them."""
    make_course("variants", scratch / "variants", ENVIRONMENT)
    return time_ours(class_of("variants", scratch / "variants", CLASSES["hw2"]), "hw2")[0]


def compare(kind: str, template: Path, options: argparse.Namespace) -> None:
    name, count = ASSIGNMENTS[kind], CLASSES[kind]
    ours, ratios = [], defaultdict(list)
    for _ in range(options.rounds):
        root = class_of(kind, template, count)
        seconds, cpu, memory = time_ours(root, name)
        ours.append(seconds)
        print(f"{kind}: {count} submissions in {seconds:.1f} s ({cpu:.1f} s of CPU), {memory:.0f} MB")
        for processes in () if options.ours_only else (1,) if options.ratio_only else (1, 2):
            theirs = stock_seconds(kind, template, processes, options.in_full, root)
            ratios[processes].append(theirs / seconds)
            print(f"  stock in {processes} process(es): {theirs:.0f} s, {theirs / seconds:.1f} times ours")
    seconds = statistics.median(ours)
    for processes, found in ratios.items():
        print(
            f"{kind}: the median ratio to stock in {processes} process(es) is {statistics.median(found):.1f}"
        )
    if kind == "hw2":
        varied = seconds_with_variants(template.parent)
        print(f"  with variants: {varied:.1f} s, {varied / seconds:.2f} times as long")
    if kind in ("hw2", "ordinary") and not (options.ratio_only or options.ours_only):
        longer, _, more = time_ours(class_of(kind, template, LARGE_CLASS), name)
        growth = f"{longer / seconds:.1f} times the time, {more / memory:.2f} times the memory"
        print(f"  {LARGE_CLASS} submissions: {longer:.0f} s, {growth}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--courses", nargs="+", choices=CLASSES, default=list(CLASSES), help="run only these")
    parser.add_argument("--rounds", type=int, default=3, help="how many turns each takes")
    parser.add_argument(
        "--ratio-only", action="store_true", help="leave out two processes and the large class"
    )
    parser.add_argument("--in-full", action="store_true", help="run stock on the whole class")
    parser.add_argument("--ours-only", action="store_true", help="leave out stock and the large class")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    for folder in (sysconfig.get_path("purelib"), Path(autograder.__file__).parent):
        compileall.compile_dir(folder, quiet=2)
    for kind in options.courses:
        with tempfile.TemporaryDirectory() as scratch:
            make_course(kind, template := Path(scratch, "template"), ENVIRONMENT)
            compare(kind, template, options)


if __name__ == "__main__":
    main()
