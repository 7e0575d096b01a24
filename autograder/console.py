"""Messages and progress bars. They go to standard error, which leaves standard output to exports."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from operator import length_hint
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

T = TypeVar("T")

# Messages quote students' file names, so neither markup nor control characters may act.
console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(message: str, style: str | None = None) -> None:
    console.print(_CONTROL.sub("?", message), style=style)


def warn(message: str) -> None:
    say(f"Warning: {message}", "yellow")


@contextmanager
def progress_bar(description: str, total: int | None) -> Iterator[Callable[[], None]]:
    """Gives the function that moves it on by one."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # Only a terminal needs threads to redraw. Those of a loop that an error ended can block a later one's.
    with Progress(*columns, console=console, auto_refresh=console.is_terminal) as progress:
        yield partial(progress.advance, progress.add_task(description, total=total))


def with_progress(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    with progress_bar(description, total or length_hint(items) or None) as advance:
        for item in items:
            yield item
            advance()
