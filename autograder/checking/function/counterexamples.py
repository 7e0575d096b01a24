"""A small public input on which wrong code fails, written out for its feedback."""

import textwrap
from typing import Any

import numpy as np

from ..calling import parts_of_call, scripted
from ..check import TryCase
from ..frames import Table
from ..plain import Opaque, Raised, decode
from .diagnose import accepted
from .suite import Case, Suite, as_outcome

_MOST_CHARACTERS = 1200  # of one value, and of a script that tries the code
_MOST_ENTRIES = 40  # of an array that is written in full
_CASES_TRIED = 8


def counterexample(suite: Suite, try_case: TryCase) -> str:
    """Empty if the smallest cases all pass."""
    if suite.script and (suite.script["variables"] or len(suite.script["code"]) > _MOST_CHARACTERS):
        return ""  # a student could not run what would be shown
    for index in _smallest_first(suite)[:_CASES_TRIED]:
        case = suite.cases[index]
        if not (values := try_case(scripted(suite.script, case.arguments))):
            break
        (value,) = values
        with np.errstate(all="ignore"):
            if not all(accepted(case.targets, as_outcome(value, case.targets))):
                return f"{_call(suite, case)}\n{textwrap.indent(_outcome(suite, value), '# ')}"
    return ""


def _smallest_first(suite: Suite) -> list[int]:
    """Each group's smallest case comes before any group's second."""
    sizes = {index: len(str(case.arguments)) for index, case in enumerate(suite.cases)}
    groups = [
        sorted((i for i in sizes if suite.cases[i].group is group), key=sizes.__getitem__)
        for group in suite.groups
    ]
    ranks = {index: rank for members in groups for rank, index in enumerate(members)}
    return sorted(sizes, key=lambda index: (ranks[index], suite.cases[index].group.extreme, sizes[index]))


def _call(suite: Suite, case: Case) -> str:
    positional, keywords, raises = parts_of_call(case.arguments)
    arguments, lines = [_written(_argument(encoded)) for encoded in positional], []
    function = suite.function
    if suite.script:
        lines, function, arguments = (
            [suite.script["code"].strip()],
            suite.script["value"],
            [function, *arguments],
        )
    elif all(map(str.isidentifier, names := suite.parameters[: len(arguments)])) and len(names) == len(
        arguments
    ):
        lines, arguments = list(map(_assigned, names, arguments)), names
    arguments += [f"{name}={_written(value)}" for name, value in _argument(keywords).items()]
    due = f"  # should raise {raises}" if raises else ""
    return "\n".join([*lines, f"{function}({', '.join(arguments)}){due}"])


def _outcome(suite: Suite, value: Any) -> str:
    if isinstance(value, Raised):
        return f"raised {value.type}: {value.message[:300]}"
    if suite.results and isinstance(value, list) and len(value) == len(suite.results):
        return "\n".join(["returned", *map(_assigned, suite.results, map(_written, value))])
    return _hanging("returned ", _written(value))


def _assigned(name: str, text: str) -> str:
    return _hanging(f"{name} = ", text)


def _hanging(lead: str, text: str) -> str:
    return lead + text.replace("\n", "\n" + " " * len(lead))


def _argument(encoded: Any) -> Any:
    """As `calling.revive` reads it, but nothing is run."""
    match encoded:
        case list():
            return list(map(_argument, encoded))
        case {"tuple": items}:
            return tuple(_argument(items))
        case {"dict": items}:
            return dict(_argument(items))
        case {"set": items}:
            return frozenset(_argument(items))
        case {"array": items}:
            return np.array(_argument(items), dtype=object)
        case {"rng": seed}:
            return Opaque(f"np.random.default_rng({seed})")
        case {"value": expression, "variables": variables}:
            known = [f"{name} = {_written(_argument(value))}" for name, value in variables.items()]
            return Opaque(f"<{expression}, where {', '.join(known)}>" if known else expression)
    return decode(encoded)


def _written(value: Any) -> str:
    match value:
        case np.ndarray():
            digits = np.array2string(
                value, 70, separator=", ", threshold=_MOST_ENTRIES, formatter={"float_kind": _number}
            )
            text = _hanging("np.array(", digits) + ")"
        case float():
            text = _number(value)
        case Opaque():
            text = value.description
        case Table():
            columns = {
                label: list(np.asarray(column, dtype=object)) for label, column in value.columns.items()
            }
            data = _written(columns[None] if value.is_series else columns)
            text = f"pd.{value.kind}({data}, index={_written(value.index)})"
        case list():
            text = f"[{', '.join(map(_written, value[:_MOST_CHARACTERS]))}]"
        case tuple():
            text = f"({', '.join(map(_written, value))}{',' * (len(value) == 1)})"
        case dict():
            text = "{" + ", ".join(f"{key!r}: {_written(item)}" for key, item in value.items()) + "}"
        case _:
            text = repr(set(value) if isinstance(value, frozenset) else value)
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]} ..."


def _number(value: Any) -> str:
    return repr(float(f"{value:.5g}"))
