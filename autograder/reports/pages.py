"""Rendering a self-contained page. Everything that goes in is escaped, and the page may run no script."""

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

GENERATOR = "probabilistic-course"


def _with_code(text: str) -> Markup:
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def _points(number: float) -> str:
    return f"{round(number, 2):g}"


def _duration(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1)):
        if seconds >= length or length == 1:
            amount = round(seconds / length, 1)
            return f"{amount:g} {unit}{'' if amount == 1 else 's'}"
    raise AssertionError


_ENVIRONMENT = Environment(
    loader=PackageLoader("autograder.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_ENVIRONMENT.filters.update(with_code=_with_code, points=_points, duration=_duration)


def render(template: str, **values: Any) -> bytes:
    return _ENVIRONMENT.get_template(template).render(generator=GENERATOR, **values).encode(errors="replace")
