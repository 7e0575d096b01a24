"""What each operation means, where that depends on its operands' shapes or on the reading."""

from dataclasses import replace

import numpy as np

from ..refusals import Unreadable
from ..syntax.parsing import Node
from . import algebra, distributions
from .algebra import Value, is_column, is_matrix, is_square, is_vector
from .scope import Scope

_OF_TWO = {"binom": algebra.binomial, "beta": algebra.beta}
_NORMS = {"": None, "2": 2, "1": 1, "F": None, "infty": np.inf}


def filled(scope: Scope, tree: Node) -> Value:
    """The identity or a column of ones, of the size that its subscript or the reading says."""
    if not (sizes := scope.table["sizes"]):
        return np.float64(1)
    if tree.kind == "ONES" and scope.reading.choose((tree.site, "identity")):
        return filled(scope, replace(tree, kind="identity"))
    if not tree.parts or (size := tree.parts[0].upper()) not in sizes:
        size = (sizes if tree.kind == "ONES" else sizes[::-1])[scope.reading.choose(tree.site, len(sizes))]
    if tree.kind == "ONES" and len(tree.parts) > 2 and tree.parts[2] in sizes:
        return np.ones((int(scope.given[size]), int(scope.given[tree.parts[2]])))
    return np.ones((int(scope.given[size]), 1)) if tree.kind == "ONES" else np.eye(int(scope.given[size]))


def operation(scope: Scope, tree: Node, values: list[Value]) -> Value:
    first, last = values[0], values[-1]
    match tree.kind:
        case "add":
            return _total(tree, values)
        case "negative":
            return -first
        case "dot" if is_vector(first) and first.shape == last.shape and not scope.reading.choose(tree.site):
            return np.sum(first * last)
        case "dot" if tree.text == "@" and is_column(first) and is_matrix(last) and len(first) == len(last):
            return last.T @ first  # NumPy's vectors are neither rows nor columns
        case "multiply" | "dot":
            return algebra.multiply(_as_factors(scope, tree, values))
        case "entrywise":
            return algebra.entrywise(first, last)
        case "inner":
            return algebra.trace(algebra.multiply([first.T, last]))
        case "divide" if is_square(last) and scope.reading.strains(tree.site, "write the inverse as A^{-1}"):
            return algebra.multiply([algebra.inverse(last), first])
        case "divide":
            return algebra.divide(first, last)
        case "power" if (
            is_vector(first)
            and not last.ndim
            and last == 2
            and scope.reading.strains(tree.site, "write out the norm")
        ):
            return np.sum(first**2)
        case "power":
            return algebra.power(first, last)
        case "root":
            return algebra.power(last, algebra.divide(np.float64(1), first))
        case "TRANSPOSE" if tree.args[0].kind == "NUMBER" and first == 1:
            return filled(scope, Node("ONES", site=tree.site)).T
        case "TRANSPOSE":
            return first.T
        case "PSEUDOINVERSE":
            return algebra.pseudoinverse(first)
        case "apply":
            return algebra.applied(tree.text, first)
        case "bars" if not tree.text and not (is_vector(first) and not scope.reading.choose(tree.site)):
            return algebra.determinant(first) if is_square(first) else np.abs(first)
        case "norm" | "bars" if tree.text in _NORMS:
            return np.linalg.norm(np.ravel(first), _NORMS[tree.text])
        case "call" if tree.text in _OF_TWO:
            if len(values) != 2:
                raise Unreadable(f"{tree.text} takes two arguments")
            return _OF_TWO[tree.text](first, last)
        case "call":
            scope.met.add("density")
            return distributions.density(tree.text, values)
    raise Unreadable(f"a norm has the subscript {tree.text}")


def _total(tree: Node, values: list[Value]) -> Value:
    square = next((value for value in values if is_square(value)), None)
    result = None
    for term, value in zip(tree.args, values, strict=True):
        if square is not None and term.kind == "NUMBER" and value == 1:
            value = np.eye(len(square))
        result = value if result is None else algebra.add(result, value)
    return result


def _as_factors(scope: Scope, tree: Node, values: list[Value]) -> list[Value]:
    """A plain 1 after a matrix is a column of ones, and a capital defined by `S_n = …` may be a diagonal."""
    for at, factor in enumerate(tree.args):
        is_between = 0 < at < len(values) - 1 and values[at - 1].ndim and values[at + 1].ndim
        if (
            is_between
            and factor.kind == "name"
            and factor.text in scope.table["sizes"]
            and not values[at].ndim
        ):
            scope.reading.guess = f"{factor.text} is a size, and no equation defines it as a matrix"
        entrywise = any(one.indices for one in scope.names.definitions.get(factor.text, ()))
        if factor.kind == "name" and factor.text[0].isupper() and entrywise and is_column(values[at]):
            values[at] = values[at] if scope.reading.choose(factor.site) else algebra.diagonal(values[at])
    if tree.args[-1].kind == "NUMBER" and values[-1] == 1 and values[-2].ndim and not is_column(values[-2]):
        return [*values[:-1], np.ones((values[-2].shape[1], 1))]
    return values
