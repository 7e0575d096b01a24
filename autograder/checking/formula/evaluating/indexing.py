"""Entries, sums and lists: everything that runs over an index."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence

import numpy as np

from ..refusals import Misfit, Unreadable
from ..syntax.parsing import Node
from . import algebra
from .algebra import ShapeMisfit, Value, as_value, is_vector
from .scope import Bound, Scope
from .trees import nodes_of


def position(scope: Scope, part: str, bound: Bound) -> int:
    if part in bound:
        return bound[part]
    if part.isdecimal():
        return int(part[:9]) - 1
    if part in scope.table["sizes"]:
        return int(scope.given[part]) - 1
    raise Unreadable(f"the subscript {part} is not an index of any sum")


def entry(scope: Scope, tree: Node, bound: Bound) -> Value:
    whole = scope.indexed(tree.args[0], bound)
    if len(tree.parts) == 1 and is_vector(whole) and 0 <= bound.get(tree.parts[0], -1) < whole.size:
        return np.float64(whole.item(bound[tree.parts[0]]))  # by far the commonest, as in each term of a sum
    at = tuple(slice(None) if part in (":", ".") else position(scope, part, bound) for part in tree.parts)
    if not whole.ndim and tree.args[0].kind == "name":
        return scope.entry_of_a_number(tree.args[0].text, whole, at)
    array = whole.ravel() if is_vector(whole) and len(at) == 1 else whole
    if not 0 < len(at) <= array.ndim:
        raise Unreadable(f"the subscript {''.join(tree.parts)} does not fit what it is on")
    if any(isinstance(one, int) and not 0 <= one < size for one, size in zip(at, array.shape, strict=False)):
        raise ShapeMisfit("an index runs past the end of {}", whole)
    value = as_value(array[at])
    # X_n is a row to some people, and that row as a column to others.
    is_row = tree.kind == "index" and value.ndim and isinstance(at[0], int)
    return value.T if is_row and scope.reading.choose((tree.args[0].text, "row")) else value


def extent(scope: Scope, tree: Node, index: str, bound: Bound) -> int | None:
    """How far an index runs, by the first thing that it indexes."""
    scope.answer.spend(1)
    if tree.kind in ("index", "row") and index in tree.parts:
        whole = scope.indexed(tree.args[0], dict.fromkeys(tree.args[0].free, 0) | dict(bound))
        shape = (whole.size,) if is_vector(whole) and len(tree.parts) == 1 else whole.shape
        if tree.parts.index(index) < len(shape):
            return shape[tree.parts.index(index)]
    return next((found for arg in tree.args if (found := extent(scope, arg, index, bound))), None)


def positions(
    scope: Scope, tree: Node, indices: Sequence[str], bound: Bound, count: int | None = None
) -> Iterator[Bound]:
    usual = next((int(scope.given[size]) for size in scope.table["sizes"]), 0)
    counts = [count or extent(scope, tree, index, bound) or usual for index in indices]
    if not all(counts):
        raise Unreadable("it is not clear how far an index runs")
    for at in itertools.product(*map(range, counts)):
        yield {**bound, **dict(zip(indices, at, strict=True))}


def assembled(scope: Scope, tree: Node, indices: Sequence[str], bound: Bound) -> Value:
    """All the entries that the indices pick out, with a row for each position of the first index."""
    if not indices:
        return scope.value(tree, bound)
    rows = list(positions(scope, tree, indices, bound))
    values = [scope.value(tree, each) for each in rows]
    if len({value.shape for value in values}) > 1:
        raise Misfit("its entries differ in shape")
    return as_value(np.reshape(values, (rows[-1][indices[0]] + 1, -1)))


def stacked(scope: Scope, tree: Node, bound: Bound) -> Value:
    """The column that `(a_1, …, a_N)` or `(a_n)_{n=1}^N` stands for. On paper it may be a row."""
    last = tree.args[-1]
    sizes = [size for size in scope.table["sizes"] if extent(scope, last, size, bound)]
    indices = sorted(last.free - bound.keys()) or sizes
    if len(indices) != 1:
        raise Unreadable("it is not clear what a list runs over")
    value = assembled(scope, last, indices, bound)
    first = scope.value(last, {**bound, indices[0]: 0})
    if len(tree.args) > 1 and not np.array_equal(scope.value(tree.args[0], bound), first):
        raise Unreadable("the two ends of a list do not follow one pattern")
    return value.T if tree.kind == "stack" and scope.reading.choose(tree.site) else value


def series(scope: Scope, tree: Node, bound: Bound) -> Value:
    """The sum that `a_1 + … + a_N` stands for."""
    return np.sum(stacked(scope, tree, bound), axis=0).reshape(scope.value(tree.args[0], bound).shape)[()]


def _stands_for_a_size(scope: Scope, letter: str) -> bool:
    """As n does for N, and m does after m = N."""
    body = scope.body(letter)
    return (body.text if body and body.kind == "name" else letter.upper()) in scope.table["sizes"]


def _has_a_known_end(scope: Scope, body: Node, indices: Sequence[str], limit: str) -> bool:
    """With no limit, an index that stands for a value has none, as in Σ_k λᵏ/k! and Σ_y p(y)."""
    if limit:
        return _stands_for_a_size(scope, limit)
    values = {*scope.table["spellings"], *(one.text for one in nodes_of(body) if one.kind == "name")}
    return not any(index in values and index not in body.free for index in indices)


def accumulated(scope: Scope, tree: Node, bound: Bound) -> Value:
    body, (start, *indices) = tree.args[0], tree.parts
    if not indices and not tree.text:
        whole = scope.value(body, bound)
        return np.sum(whole) if tree.kind == "SUM" else np.prod(whole)
    upper = re.fullmatch(r"([A-Za-z]?)([-+]?\d{0,3})", tree.text)
    if not upper or start not in ("", "0", "1") or upper[2] in ("-", "+") or upper[1] in bound:
        raise Unreadable("a sum must start at 0 or 1, and end at a size")
    count = None
    if upper[1] in scope.table["sizes"] or (upper[2] and not upper[1]):
        count = (int(scope.given[upper[1]]) if upper[1] else 0) + int(upper[2] or 0) + (start == "0")
    elif not _has_a_known_end(scope, body, indices, upper[1]):
        scope.met.add("limit")
    values = [scope.value(body, each) for each in positions(scope, body, indices or ["#"], bound, count)]
    if not values:
        raise Misfit("a sum has no terms")
    return functools.reduce(algebra.add, values) if tree.kind == "SUM" else algebra.multiply(values)
