"""Code as pieces: small parts of its graph of values or, if it is not Python, runs of its tokens."""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator

from pygments.token import Comment, Name, String

from autograder.notebooks import sources
from autograder.reports.highlighting import lexer_for
from autograder.reports.similar.dataflow import DEPTH, Flow, Value, imported
from autograder.reports.similar.pieces import Piece
from autograder.reports.similar.text_pieces import runs

_OPERATION = 0.3
_UNUSED = 0.15  # the share that unused code counts for, so that padding hides little
_TOKEN = 0.1
_RUN_OF_TOKENS = 8
_HEADER = re.compile(r"\s*(def|class|for|while|if|elif|else|try|except|finally|with)\b")
_MOST_LINES_TO_MEND = 1000


class CodeReader:
    def __init__(self, given: Iterable[str]) -> None:
        """`given` is the released code. What that imports or defines keeps its name."""
        self._known = {name: imported(name) for name in (*vars(builtins), "np", "numpy", "math", "scipy")}
        for source in given:
            if tree := sources.parse(source):
                modules = (node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom))
                bound = Flow(ast.Module(list(modules), []), {}, frozenset()).defined
                self._known |= {name: value for name, value in bound.items() if isinstance(value, Value)}
            self._known |= {name: imported(name) for name in sources.definitions(source)}

    def pieces(self, source: str, language: str = "python", stub: str = "") -> list[Piece]:
        if language == "python" and (tree := sources.parse(source) or _mended(source)):
            try:
                return list(_graph_pieces(Flow(tree, self._known, sources.definitions(stub))))
            except RecursionError:
                pass
        return token_pieces(source, language)

    def shapes(self, source: str) -> set[int]:
        """Of given code: whole, and a line at a time, since a student takes lines out of their context."""
        if not (tree := sources.parse(source)):
            return set()
        values = [node.value for node in ast.walk(tree) if isinstance(node, ast.Assign | ast.Return)]
        lines = ast.Module([ast.Return(value) for value in values if value], [])
        flows = (Flow(one, self._known, frozenset()) for one in (tree, lines))
        return {piece.shape for flow in flows for piece in _graph_pieces(flow)}


def token_pieces(source: str, language: str) -> list[Piece]:
    tokens = [
        "name" if kind in Name else text
        for _, kind, text in lexer_for(language).get_tokens_unprocessed(f"{source}\n")
        if text.strip() and kind not in Comment and kind not in String.Doc
    ]
    return list(runs(tokens, _RUN_OF_TOKENS, _TOKEN))


def _graph_pieces(flow: Flow) -> Iterator[Piece]:
    seen: set[Value] = set()
    for pending, share in ((list(flow.results), 1), (list(flow.leftovers), _UNUSED)):
        while pending:
            if (value := pending.pop()) not in seen and value.inputs:
                seen.add(value)
                pending += value.inputs
                # That a value is returned from a function says nothing.
                levels = 0 if value.label == "function" else min(DEPTH, value.height + 1)
                for level in range(1, levels):
                    yield Piece(
                        value.identities[level], value.shapes[level], share * _OPERATION / (DEPTH - 1)
                    )


def _mended(source: str) -> ast.Module | None:
    """The lines that are Python by themselves, so that a slip in one line does not hide all the others."""
    lines = sources.without_comments(source).expandtabs().splitlines()[:_MOST_LINES_TO_MEND]
    kept: list[str] = []
    indents = [0]
    for line in filter(str.strip, lines):
        text, indent = line.strip(), len(line) - len(line.lstrip())
        while indent < indents[-1]:
            indents.pop()
        margin = " " * (len(indents) - 1)
        if _HEADER.match(text) and not sources.parse(text):
            header = f"{text.rstrip(':')}:"
            kept += [margin + (header if sources.parse(f"{header} pass") else "if ...:"), f"{margin} pass"]
            indents.append(indent + 1)
        elif whole := next((one for one in (text, f"{text})", text[:-1]) if sources.parse(one)), ""):
            kept.append(margin + whole)
    return sources.parse("\n".join(kept)) if 2 * len(kept) > len(list(filter(str.strip, lines))) else None
