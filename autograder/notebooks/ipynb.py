"""From a file's bytes to a well-formed notebook, or to the reason why it is not one."""

import json
import math
import re
from typing import Any

Json = dict[str, Any]

NO_BYTES = "is empty"
NO_CELLS = "is a notebook with nothing in it"
_MAX_DEPTH = 40  # far beyond what editors and plotting libraries save, and far below Python's recursion limit
_MAX_DIGITS = 18  # SQLite and Dask hold integers in 64 bits
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)
# Git's markers, bare or as nbdime dresses them in a Markdown cell.
_CONFLICT = [
    re.compile(rf"^(<span[^>\n]*>(\*\*|<b>))?{marker}", re.MULTILINE) for marker in ("<{7} ", ">{7} ")
]
# The archive in a notebook that runs alone. It is large, and the grader has its own copy of its files.
_CARRIED_FILES = re.compile(r"^(CARRIED_FILES = ).{1000,}", re.MULTILINE)
_OUTPUT_FIELDS: dict[str, Json] = {
    "stream": {"name": "stdout", "text": ""},
    "display_data": {"data": {}, "metadata": {}},
    "execute_result": {"data": {}, "metadata": {}, "execution_count": None},
    "error": {"ename": "", "evalue": "", "traceback": []},
}
# How an editor showed a cell. The schema constrains these, and editors do not all obey it.
_VIEW_STATE = {"name", "jupyter", "execution", "collapsed", "scrolled", "format"}


class Unreadable(Exception):
    """The message completes a sentence that starts with the file's name."""


def read_notebook(content: bytes) -> Json:
    """The notebook's `cells` and `metadata`, in the shape of nbformat 4 with sources as strings.

    The result is safe to copy, pickle, store and write out again: it is shallow, its numbers are finite
    and fit 64 bits, and its text is valid Unicode without NUL. What does not fit is left out.
    """
    try:
        document = _parsed(content.decode(json.detect_encoding(content), "surrogatepass"))
    except ValueError as error:
        raise Unreadable(_why_not_json(content, error)) from error
    if "worksheets" in as_dict(document):
        document = _upgraded(document)
    if not isinstance(as_dict(document).get("cells"), list):
        raise Unreadable("is JSON, but not a notebook")
    cells = [_cell(cell) for cell in document["cells"] if isinstance(cell, dict)]
    text = "\n".join(cell["source"] for cell in cells)
    if not text.strip():
        raise Unreadable(NO_CELLS)
    if _has_conflict(text):
        raise Unreadable("has unresolved merge conflicts")
    return {"cells": cells, "metadata": _metadata(as_dict(document.get("metadata")))}


def as_dict(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def grade_id_of(cell: Json) -> str:
    return str(as_dict(cell["metadata"].get("nbgrader")).get("grade_id") or "")


def storable(text: str) -> str:
    """Without NUL, and with a question mark for half an emoji or a file name's undecodable byte."""
    return (text if text.isascii() else text.encode(errors="replace").decode()).replace("\0", "")


def _parsed(text: str) -> Any:
    def integer(digits: str) -> int | None:
        return int(digits) if len(digits) <= _MAX_DIGITS else None

    return _cleaned(json.loads(_shallow(text), strict=False, parse_int=integer))


def _shallow(text: str) -> str:
    """JSON with null for whatever lies too deep. This works on the text, because the parser recurses too."""
    kept, start, depth = [], 0, 0
    for token in _STRING_OR_BRACKET.finditer(text):
        if token[0] in "[{":
            depth += 1
            if depth == _MAX_DEPTH:
                kept.append(text[start : token.start()] + "null")
        elif token[0] in "]}":
            if depth == _MAX_DEPTH:
                start = token.end()
            depth -= 1
    return "".join(kept) + (text[start:] if depth < _MAX_DEPTH else "")


def _cleaned(value: Any) -> Any:
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, dict):
        return {storable(key): _cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _has_conflict(text: str) -> bool:
    return "<<<<<<<" in text and all(marker.search(text) for marker in _CONFLICT)


def _why_not_json(content: bytes, error: Exception) -> str:
    text = content.decode("utf-8-sig", errors="replace").strip("\0 \t\r\n")
    if not text:
        return NO_BYTES
    if text.startswith("%PDF"):
        return "is a PDF, not a notebook"
    if _has_conflict(text):
        return "has unresolved merge conflicts"
    if text.startswith("<"):
        return "is a saved web page, not a notebook"
    if not text.startswith("{"):
        return "is not a notebook"
    if isinstance(error, UnicodeDecodeError) and text.endswith("}"):
        return "is not saved as UTF-8"
    return "is truncated or damaged"


def _upgraded(document: Json) -> Any:
    import nbformat  # slow to import, and only these old files need it

    try:
        old = nbformat.reader.reads(json.dumps(document))
        return _parsed(json.dumps(nbformat.convert(old, 4)))  # converting unpacks JSON that was held as text
    except Exception as error:  # the converter trusts its input, so it can fail in any way
        raise Unreadable("is a damaged notebook of an old format") from error


def _text(value: object) -> str:
    if isinstance(value, list):
        return "".join(map(str, value))
    return value if isinstance(value, str) else ""


def _count(value: object) -> int | None:
    return value if type(value) is int and value >= 0 else None


def _metadata(saved: Json) -> Json:
    """Without the entries that nbformat's schema would refuse."""
    metadata = _well_typed(saved, title=str, authors=list)
    metadata.pop("orig_nbformat", None)
    kernel = _well_typed(as_dict(metadata.pop("kernelspec", None)), name=str, display_name=str, language=str)
    if "name" in kernel:
        metadata["kernelspec"] = {"display_name": kernel["name"]} | kernel
    texts = dict.fromkeys(("name", "file_extension", "mimetype", "pygments_lexer"), str)
    language = _well_typed(as_dict(metadata.pop("language_info", None)), codemirror_mode=str | dict, **texts)
    if "name" in language:
        metadata["language_info"] = language
    return metadata


def _well_typed(entries: Json, **types: Any) -> Json:
    return {key: value for key, value in entries.items() if isinstance(value, types.get(key, object))}


def _cell(saved: Json) -> Json:
    metadata = {key: value for key, value in as_dict(saved.get("metadata")).items() if key not in _VIEW_STATE}
    if isinstance(tags := metadata.pop("tags", None), list):
        metadata["tags"] = [tag for tag in dict.fromkeys(map(str, tags)) if tag and "," not in tag]
    kind, outputs = saved.get("cell_type"), saved.get("outputs")
    return {
        "cell_type": kind if kind in ("code", "raw") else "markdown",
        "id": _text(saved.get("id") or metadata.get("id")),  # Colab keeps ids in the metadata
        "metadata": metadata,
        "source": _CARRIED_FILES.sub(r'\1""', _text(saved.get("source"))),
        "attachments": {name: _bundle(data) for name, data in as_dict(saved.get("attachments")).items()},
        "execution_count": _count(saved.get("execution_count")),
        "outputs": list(filter(None, map(_output, outputs))) if isinstance(outputs, list) else [],
    }


def _bundle(data: object) -> Json:
    return {
        mime: value if re.fullmatch(r"application/(.*\+)?json", mime) else _text(value)
        for mime, value in as_dict(data).items()
    }


def _output(saved: Any) -> Json | None:
    kind = str(as_dict(saved).get("output_type"))
    if kind not in _OUTPUT_FIELDS:
        return None
    output: Json = {"output_type": kind}
    for key, default in _OUTPUT_FIELDS[kind].items():
        value = saved.get(key, default)
        if key == "data":
            output[key] = _bundle(value)
        elif key == "metadata":
            output[key] = dict(as_dict(value))
        elif key == "execution_count":
            output[key] = _count(value)
        elif key == "traceback":
            output[key] = list(map(str, value)) if isinstance(value, list) else []
        else:
            output[key] = _text(value)
    return output
