"""Derivatives, integrals, means and variances, all found numerically."""

from collections.abc import Callable, Sequence

import numpy as np

from ..extracting.chains import Chain, subject_of
from ..refusals import NoValue, Unreadable
from ..syntax.parsing import Node
from . import algebra, distributions
from .algebra import Value, as_value, is_square, is_vector
from .scope import Bound, Scope
from .trees import node

_STEP = 1e-4  # small enough for a first derivative, and large enough for a second


def derivative(scope: Scope, tree: Node, bound: Bound) -> Value:
    """Conventions differ on which way round its entries lie, so that is a choice of reading."""
    name, operand = tree.args
    is_row = name.kind == "TRANSPOSE"
    name = name.args[0] if is_row else name
    before = set(scope.met)
    start, value = scope.value(name, bound), scope.value(operand, bound)
    if value.ndim and start.ndim and not (is_vector(value) and is_vector(start)):
        raise Unreadable("a derivative has more than two indices")
    scope.met.add("derivative")
    cache = {} if scope.held or scope.nudges else scope.answer.derivatives
    is_total = not (start.ndim or _is_independent(scope, name)) and scope.reading.choose("total derivative")
    if (
        place := (scope.chain, tree.site, is_total, value.shape, value.tobytes(), start.tobytes())
    ) not in cache:
        total = _total_slope(scope, name, operand, bound) if is_total else []
        cache[place] = np.array(
            total or [_slope(scope, name, one, operand, bound) for one in np.ravel(start)]
        )
    scope.met -= {"constant"} - before  # it has no slope
    if not start.ndim:
        return as_value(cache[place][0])
    slopes = cache[place].reshape(start.size, -1).T if value.ndim else cache[place].reshape(start.shape)
    layout = scope.reading.choose((tree.site, "layout"), 3 if is_square(slopes) else 2)
    if layout == 2:
        return algebra.diagonal(slopes)  # of a function that acts on each entry
    return slopes.T if layout != (is_row and not value.ndim) else slopes


def _root(name: Node) -> Node:
    return name.args[0] if name.kind in ("index", "row") else name


def _is_independent(scope: Scope, name: Node) -> bool:
    root = _root(name)
    return root.kind == "name" and (root.text in scope.held or not scope.body(root.text))


def _total_slope(scope: Scope, name: Node, operand: Node, bound: Bound) -> list[Value]:
    """Whatever else depends on the variable moves with the name. There is none if the direction matters."""
    if not scope.table["variable"]:
        return []
    one, other = (_rate(scope, operand, bound, turn) / _rate(scope, name, bound, turn) for turn in (1, 2))
    return [one] if np.allclose(one, other, rtol=1e-4) else []


def _slope(scope: Scope, name: Node, entry: Value, operand: Node, bound: Bound) -> Value:
    """A name that stands for a formula is moved wherever that formula's value turns up."""
    root, is_independent = _root(name), _is_independent(scope, name)
    ends = []
    for step in (_STEP, -_STEP):
        if is_independent:
            whole = scope.value(root, bound)
            moved = scope.holding(
                {scope.table["spellings"].get(root.text, root.text): whole + step * (whole == entry)}
            )
        else:
            moved = scope.holding({}, (entry, step))
        with moved:
            ends.append(scope.value(operand, bound))
    if np.array_equal(*ends) and not (
        is_independent and root.text in (*scope.table["fixed"], scope.table["variable"])
    ):
        scope.reading.guess = "it is not clear how a derivative's operand depends on its variable"
    return (ends[0] - ends[1]) / (2 * _STEP)


def differential(scope: Scope, tree: Node, bound: Bound) -> Value:
    """The rate at which the operand changes as the variable moves in one fixed direction."""
    scope.reading.guess = "a d is read as a differential"
    if _root(tree.args[0]).text != scope.table["variable"]:  # whose own differential is only a direction
        scope.met.add("operation")
    scope.value(tree.args[0], bound)  # so that its parts are seen
    return _rate(scope, tree.args[0], bound)


def _rate(scope: Scope, tree: Node, bound: Bound, turn: int = 1) -> Value:
    variable = scope.table["variable"]
    start = scope.value(node("name", text=variable), bound)
    direction = np.cos(turn * (np.arange(start.size) + 1)).reshape(start.shape)
    ends = []
    for step in (_STEP, -_STEP):
        with scope.holding({variable: start + step * direction}):
            ends.append(scope.value(tree, bound))
    return (ends[0] - ends[1]) / (2 * _STEP)


def primed(scope: Scope, operand: Node, bound: Bound) -> Value | None:
    """The derivative that a prime on a number stands for, if it is clear which."""
    root, variable = operand, scope.table["variable"]
    while root.kind in ("index", "TRANSPOSE"):
        root = root.args[0]
    if root.kind == "name" and len(root.args) == 1:
        return scope.value(node("derivative", root.args[0], operand), bound)
    body = scope.body(root.text) if root.kind == "name" else None
    if operand.kind == "index" and body and body.kind == "apply" and len(body.free) == len(operand.free) == 1:
        inner = {min(body.free): bound[min(operand.free)]}
        return scope.value(node("derivative", body.args[0], body), inner)
    if variable and not scope.given[variable].ndim:
        return scope.value(node("derivative", node("name", text=variable), operand), bound)
    if body and len(operand.free) == 1:  # as in ℓ′_n, which may be by any quantity that has an entry n
        keys = [key for key in scope.names.entrywise if key != root.text]
        if keys and (at := scope.reading.choose("prime", len(keys) + 1)):
            scope.reading.guess = "it is not clear what a prime differentiates by"
            by = node("index", node("name", text=keys[at % len(keys) - 1]), parts=tuple(operand.free))
            return scope.value(node("derivative", by, operand), bound)
    return None


def moment(scope: Scope, tree: Node, bound: Bound) -> Value:
    """A mean or a covariance, over each random name in it that is not among its conditions."""
    bar = tree.parts.index("|")
    outer, scope.conditions = scope.conditions, scope.conditions | {*tree.parts[:bar]}
    try:
        return _moment(scope, tree, bound, tree.parts[:bar], tree.parts[bar + 1 :])
    finally:
        scope.conditions = outer


def _moment(
    scope: Scope, tree: Node, bound: Bound, conditions: Sequence[str], subscript: Sequence[str]
) -> Value:
    read = _random_names(scope, lambda: [scope.value(arg, bound) for arg in tree.args])
    observed = [law for key, law in read.items() if key in scope.table["fixed"]]
    if observed and scope.reading.choose("marginal"):  # E[y] may average over its law's parameters too
        read = _random_names(scope, lambda: [scope.law(law) for law in observed]) | read
    over = [key for key in read if key in subscript] or read
    laws = [(key, read[key]) for key in read if key in over and key not in conditions]
    if scope.met & {"arbitrary", "data"} or not (scope.random or scope.names.laws or scope.names.model.laws):
        raise Unreadable("it is not clear what is random")
    if any(scope.body(key) and key not in scope.table["spellings"] for key in conditions):
        raise Unreadable("a mean is conditional on a formula")
    mentioned = {token.text for _, law in laws for token in subject_of(law)}
    if any(key in scope.table["random"] and key not in mentioned for key in conditions):
        scope.reading.guess = "the model gives no distribution under that condition"

    def at_level(level: int) -> Value:
        draws = _draws(scope, laws, level, lambda: [scope.value(arg, bound) for arg in tree.args])
        first, last = (sum(weight * values[at] for values, weight in draws) for at in (0, -1))
        if tree.text == "E":
            return first
        return sum(
            weight * as_value(np.outer(values[0] - first, values[-1] - last)) for values, weight in draws
        )

    return _settled(at_level)


def integral(scope: Scope, tree: Node, bound: Bound) -> Value:
    name, body, *limits = tree.args
    if name.kind != "name":
        raise Unreadable("it is not clear what an integral is over")
    key, start = scope.table["spellings"].get(name.text, name.text), scope.value(name, bound)
    law = scope.random.get(key)
    read = _random_names(scope, lambda: scope.value(body, bound))
    others = {one: scope.value(node("name", text=one), bound) for one in read}

    def integrand(x: Value) -> Value:
        with scope.holding(others | {key: x}):
            return scope.value(body, bound)

    def at_level(level: int) -> Value:
        if law and not np.isfinite(ends).any():
            family, parameters = scope.law(law)
            grid = distributions.points(family, parameters, level)
            grid = [
                (x, weight / distributions.density(family, [x, *parameters])) for x, weight in grid if weight
            ]
        elif start.ndim:
            raise Unreadable("an integral is over a vector")
        else:
            grid = distributions.interval_points(ends[0], ends[1], level)
        return sum(np.nan_to_num(weight * integrand(x), posinf=0, neginf=0) for x, weight in grid)

    ends = [scope.value(limit, bound) for limit in limits] or [np.float64(-np.inf), np.float64(np.inf)]
    if any(end.ndim for end in ends):
        raise Unreadable("an integral's limits must be numbers")
    try:
        return _gaussian_integral(integrand, start) if not np.isfinite(ends).any() else _settled(at_level)
    except NoValue:
        return _settled(at_level)


def _gaussian_integral(integrand: Callable[[Value], Value], start: Value) -> Value:
    """Exact where the integrand's logarithm is a quadratic, which is fitted and then tested."""
    n = start.size
    rows, columns = np.triu_indices(n)
    offsets = 0.3 * np.random.default_rng(0).normal(size=(len(rows) + n + 3, n))
    logs = np.array([np.log(integrand(start + offset.reshape(start.shape))) for offset in offsets])
    if logs.ndim == 1 and np.isfinite(logs).all():
        terms = np.column_stack([np.ones(len(logs)), offsets, offsets[:, rows] * offsets[:, columns]])
        fitted = np.linalg.lstsq(terms, logs)[0]
        upper = np.zeros((n, n))
        upper[rows, columns] = fitted[n + 1 :]
        precision, slope = -(upper + upper.T), fitted[1 : n + 1]
        if np.allclose(terms @ fitted, logs, atol=1e-8, rtol=0) and np.linalg.eigvalsh(precision)[0] > 1e-6:
            peak = fitted[0] + slope @ np.linalg.solve(precision, slope) / 2
            return np.exp(peak) / np.sqrt(np.linalg.det(precision / (2 * np.pi)))
    raise Unreadable("an integrand is not Gaussian")


def _random_names(scope: Scope, evaluate: Callable[[], object]) -> dict[str, Chain]:
    """Those that it reads, each after those on which its law depends."""
    outer, scope.random = scope.random, {}
    defined, scope.defined = scope.defined, {}
    try:
        evaluate()
        return scope.random
    finally:
        scope.random, scope.defined = outer | scope.random, defined


def _draws(
    scope: Scope, laws: list[tuple[str, Chain]], level: int, values: Callable[[], list[Value]]
) -> list[tuple[list[Value], float]]:
    if not laws:
        return [(values(), 1.0)]
    (key, law), *rest = laws
    draws = []
    for x, weight in distributions.points(*scope.law(law), level):
        with scope.holding({key: x}):
            draws += [
                (found, weight * share) for found, share in _draws(scope, rest, level, values) if weight
            ]
    return draws


def _settled(at_level: Callable[[int], Value]) -> Value:
    previous = None
    for level in distributions.LEVELS:
        value = as_value(at_level(level))
        if previous is not None and np.abs(value - previous).max() <= 1e-7 * np.abs(value).max() + 1e-12:
            return value
        previous = value
    raise Unreadable("an average or an integral could not be found accurately")
