"""Finding the mathematics in Markdown."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_MATH = re.compile(
    r"\$\$(?P<dollars>.*?)(?:\$\$|\Z)"
    r"|(?<!\\)\\\[(?P<brackets>.*?)(?:\\\]|\Z)"
    r"|\\begin\{(?P<name>(?:equation|align|gather|eqnarray|multline|split|flalign|displaymath)\w*\*?)\}"
    r"(?:\{\d\})?(?P<environment>.*?)(?:\\end\{(?P=name)\}|\Z)"
    r"|\\\((?P<parentheses>.*?)(?:\\\)|\Z)"
    r"|(?<!\\)\$(?P<dollar>(?:\\text\{[^{}]*\}|[^$])+?)(?:\$|\Z)",
    re.DOTALL,
)
_DASHED_LINE = re.compile(r"(?m)^ *(-) (?!\\?(?:log|ln|sum)).*")  # people type "- log p" with a space too


class Region(NamedTuple):
    kind: Literal["prose", "inline", "display", "undelimited"]
    text: str
    line: int  # on which it begins, from 1


def regions(text: str) -> Iterator[Region]:
    def line_at(position: int) -> int:
        return text.count("\n", 0, position) + 1

    text, position = _without_dashes_of_a_list(text), 0
    for match in _MATH.finditer(text):
        yield _between(text[position : match.start()], line_at(position))
        position, group = match.end(), match.lastgroup or 0
        before, after = text[: match.start()].rpartition("\n")[2], text[position:].partition("\n")[0]
        within_a_line = group in ("dollar", "parentheses") and re.search(r"[A-Za-z$]", before + after)
        yield Region("inline" if within_a_line else "display", match[group], line_at(match.start(group)))
    yield _between(text[position:], line_at(position), alone=not position)


def _without_dashes_of_a_list(text: str) -> str:
    """A row that goes on with a minus holds only terms. Two dashed lines that hold more make a list."""
    lines = list(_DASHED_LINE.finditer(_MATH.sub(lambda match: "$" * len(match[0]), text)))
    if sum(bool(re.search("[=:$]", line[0])) for line in lines) < 2:
        return text
    dashes = {line.start(1) for line in lines}
    return "".join(" " if at in dashes else one for at, one in enumerate(text))


def _between(text: str, line: int, alone: bool = False) -> Region:
    """People leave out the dollars, so what looks like a formula is one."""
    if alone or text.strip(" ") in ("+", "-", "=") or re.search(r"=.*[\\^_]|[\\^_].*=", text[:2000]):
        markdown = r"(?m)^ *(?:\d+[.)]|\*) |\*\*(?=[A-Za-z])|(?<=[a-z:.])\*\*(?!\S)"
        return Region("undelimited", re.sub(markdown, " ", text), line)
    return Region("prose", text, line)
