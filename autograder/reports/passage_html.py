"""A notebook's cell, with what it printed and drew, as HTML."""

import base64
import re

from markupsafe import Markup, escape

from autograder.notebooks.ipynb import Json
from autograder.reports.excerpts import Passage
from autograder.reports.highlighting import highlighted
from autograder.reports.typesetting import markdown, sanitised, shared_markdown

_COLOURS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_MOST_CHARACTERS = 20_000  # of one text


def passage_html(passage: Passage) -> Markup:
    source = _shortened(passage.source) if "data:image/" not in passage.source else passage.source
    if passage.language != "markdown":
        code = highlighted(source.strip("\n"), passage.language)
        listing = f'<pre class="{"given" if passage.is_given else "own"}">{code}</pre>'
        return Markup("".join([listing, *map(_output, passage.outputs)]))
    if passage.is_given and not passage.pictures:
        return shared_markdown(source, allows_html=True)
    return markdown(source, passage.pictures, allows_html=passage.is_given)


def _output(output: Json) -> Markup:
    if output["output_type"] == "stream":
        return _printed(output["text"])
    if output["output_type"] == "error":
        return _printed("\n".join(output["traceback"]) or f"{output['ename']}: {output['evalue']}")
    data = {kind: value for kind, value in output["data"].items() if isinstance(value, str)}
    if "image/svg+xml" in data:  # as a picture, an SVG runs no script
        data["image/svg+xml"] = base64.b64encode(data["image/svg+xml"].encode(errors="replace")).decode()
    for kind in ("image/png", "image/jpeg", "image/gif", "image/svg+xml"):
        if kind in data:
            return Markup('<img src="data:{};base64,{}" alt="A picture that the cell drew">').format(
                kind, data[kind]
            )
    if "text/html" in data and (html := sanitised(data["text/html"])).strip():
        return html
    if text := data.get("text/markdown") or data.get("text/latex"):
        return markdown(_shortened(text))
    return _printed(data.get("text/plain", ""))


def _printed(text: str) -> Markup:
    plain = _shortened(_COLOURS.sub("", text)).strip("\n")
    return Markup(f'<pre class="output">{escape(plain)}</pre>') if plain else Markup()


def _shortened(text: str) -> str:
    rest = len(text) - _MOST_CHARACTERS
    return f"{text[:_MOST_CHARACTERS]}\n\n[{rest:,} more characters are not shown.]" if rest > 0 else text
