"""The sandbox's own cost: CPU for each small submission, and memory over a large class."""

import sys
import time

import numpy as np
import psutil

from autograder.checking.plain import encode
from autograder.sandbox import Limits, Sandbox

CLASS_SIZE = 3000
CELLS = (
    "import numpy as np\nimport matplotlib.pyplot as plt",
    *(f"def fit{n}(X, y):\n    return np.linalg.solve(X.T @ X + {n} * np.eye(3), X.T @ y)" for n in range(4)),
    *(f"print(fit{n}(np.eye(3), np.ones(3)))" for n in range(4)),
)
CASES = [encode([X, X[:, 0]]) for X in np.random.default_rng(0).random((8, 20, 3))]


def grade(sandbox: Sandbox, count: int) -> None:
    for _ in range(count):
        with sandbox.child({"data.csv": bytes(15_000)}, Limits()) as child:
            failures = [child.run_cell(source, "cell", 30).failure for source in CELLS]
            outcomes = [outcome for n in range(4) for outcome in child.call(f"fit{n}", CASES, 30).outcomes]
        if any(failures) or sum("value" in outcome for outcome in outcomes) != 4 * len(CASES):
            sys.exit(f"The submission failed: {failures}")


def measure(confined: bool, count: int) -> float:
    """Print the growth of memory from a tenth of the class to all of it. Return CPU seconds a submission."""
    with Sandbox(confined) as sandbox:
        grade(sandbox, count // 10)
        supervisor = psutil.Process()
        (server,) = supervisor.children()
        memory = {"supervisor": supervisor.memory_info().rss, "server": server.memory_info().rss}
        start = time.process_time() + sum(server.cpu_times()[:4])
        grade(sandbox, count - count // 10)
        seconds = time.process_time() + sum(server.cpu_times()[:4]) - start
        for name, process in (("supervisor", supervisor), ("server", server)):
            growth = process.memory_info().rss / memory[name]
            print(f"{name}'s memory after {count} children, over that after {count // 10}: {growth:.3f}")
    return seconds / (count - count // 10)


if __name__ == "__main__":
    confined, unconfined = measure(True, CLASS_SIZE), measure(False, CLASS_SIZE // 10)
    print(f"CPU a submission: {confined * 1000:.1f} ms, {confined / unconfined:.2f} times that unconfined")
