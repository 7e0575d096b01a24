"""Questions about a cell's text. Students' code is parsed at most, and may have syntax errors."""

import ast
import functools
import re
import textwrap
import threading
import warnings
from collections.abc import Callable
from itertools import pairwise
from typing import TypeVar

from rapidfuzz import fuzz

_DEFINITION = re.compile(r"^(?:async +)?(?:def|class) +(\w+)", re.MULTILINE)
_ASSIGNMENT = re.compile(r"^(\w+(?: *, *\w+)*) *(?::[^=\n]+)?=(?!=)", re.MULTILINE)
_CHANGE_IN_PLACE = re.compile(
    r"(?m)^[ \t]*+(\w++)(?:[.\[][^=\n(]*+=(?!=)|\.(?:append|extend|pop|remove|sort)\(|\..*inplace)"
)
_CODE_THEN_COMMENT = re.compile(r"""^((?:[^#'"\n]|"[^"\n]*"|'[^'\n]*')*+)#.*""", re.MULTILINE)
_MAGIC = re.compile(r"^([ \t]*)(?:%{1,2}[A-Za-z]|![^=]).*", re.MULTILINE)
_STATEMENT_START = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_FENCE = re.compile(r"^[ \t]*(```++|~~~++)[^\n]*\n(.*?)^[ \t]*\1", re.MULTILINE | re.DOTALL)
CELL_MAGIC = re.compile(r"^[ \t]*(%%\w+)[ \t]*(\S*)", re.MULTILINE)  # its name and first argument
DERIVATION_LINE = re.compile(r"^[ \t]*%%derivation\b[ \t]*(\S*)[^\n]*\n?", re.MULTILINE)
# Neither catch_warnings nor, in early releases of Python 3.11 and 3.12, ast.parse is safe among threads.
_PARSING = threading.Lock()
_LONGEST_REMEMBERED = 4000  # characters; a cell with a pasted picture has millions
Answer = TypeVar("Answer")


def _remembered(question: Callable[[str], Answer]) -> Callable[[str], Answer]:
    """Repair asks about each cell many times, and about the released cells again for each student."""
    cached = functools.lru_cache(maxsize=512)(question)

    @functools.wraps(question)
    def ask(source: str) -> Answer:
        return cached(source) if len(source) <= _LONGEST_REMEMBERED else question(source)

    return ask


@_remembered
def squeezed(source: str) -> str:
    """Equal for texts that differ only in white space."""
    return " ".join(source.split())


@_remembered
def layout(source: str) -> str:
    """Equal for texts that differ only in blank lines and line ends. Indentation counts."""
    return "\n".join(line.rstrip() for line in source.splitlines() if line.strip())


def likeness(source: str, other: str) -> float:
    """From 0 to 100. Texts of very different lengths count as 0, which costs no time."""
    return fuzz.ratio(source, other, score_cutoff=40)


@_remembered
def lines(source: str) -> frozenset[str]:
    return frozenset(filter(None, map(str.strip, source.splitlines())))


def code_lines(source: str) -> frozenset[str]:
    """Those that are not comments."""
    return frozenset(line for line in lines(source) if not line.startswith("#"))


@_remembered
def definitions(source: str) -> frozenset[str]:
    """The functions and classes defined at the top level."""
    return frozenset(_DEFINITION.findall(source))


@_remembered
def bindings(source: str) -> frozenset[str]:
    """The names defined or assigned at the top level."""
    assigned = {name.strip() for names in _ASSIGNMENT.findall(source) for name in names.split(",")}
    return definitions(source) | assigned


@_remembered
def names_bound(source: str) -> frozenset[str]:
    """The names that running the code may bind, in loops and branches too. Empty if it is not Python."""
    names = set()
    pending: list[ast.AST] = [tree] if (tree := parse(source)) else []
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.comprehension):
            pending.extend(ast.iter_child_nodes(node))
    return frozenset(names)


def names_read(source: str) -> set[str]:
    nodes = list(ast.walk(tree)) if (tree := parse(source)) else []
    updated = {node.target for node in nodes if isinstance(node, ast.AugAssign)}
    names = (node for node in nodes if isinstance(node, ast.Name))
    return {node.id for node in names if isinstance(node.ctx, ast.Load) or node in updated}


def names_changed(source: str) -> frozenset[str]:
    """The names that are bound, or whose object is plainly changed, as by `x[0] = 1` or `x.sort()`."""
    return names_bound(source) | set(_CHANGE_IN_PLACE.findall(source))


@_remembered
def without_comments(python: str) -> str:
    return _CODE_THEN_COMMENT.sub(r"\1", python)


def unfenced(source: str) -> str:
    """The contents of the Markdown code fences, if there are any."""
    blocks = [textwrap.dedent(block).strip("\n") for _, block in _FENCE.findall(source)]
    return "\n\n".join(blocks) or source


def parse(source: str) -> ast.Module | None:
    """The syntax tree, with IPython's magics read as `pass`; None if it is not Python."""
    with _PARSING, warnings.catch_warnings(action="ignore"):
        for text in (source, _MAGIC.sub(r"\1pass", source)):
            try:
                return ast.parse(text)
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                continue
    return None


@_remembered
def statements(source: str) -> tuple[str, ...]:
    """The text cut before each top-level statement and the comments above it."""
    rows = source.split("\n")
    if tree := parse(source):
        firsts = [(getattr(node, "decorator_list", None) or [node])[0] for node in tree.body]
        starts = {min(node.lineno, len(rows)) - 1 for node in firsts}
    else:
        starts = {n for n, row in enumerate(rows) if _STATEMENT_START.match(row)}
        starts -= {n + 1 for n in starts if rows[n].startswith("@")}
    cuts = [0]
    for start in sorted(starts)[1:]:
        while start - 1 > cuts[-1] and rows[start - 1].startswith("#"):
            start -= 1
        cuts.append(start)
    return tuple("\n".join(rows[start:end]) for start, end in pairwise([*cuts, len(rows)]))


def is_latex(source: str) -> bool:
    """Whether a code cell holds equations, not Python."""
    is_marked_up = re.search(r"\\[A-Za-z\\]|\^|\$|^[ \t]*&?=", source, re.MULTILINE)
    return bool(is_marked_up) and "=" in source and not definitions(source) and parse(source) is None
