"""The value of a formula at one of the table's points, under one reading."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from . import algebra
from .algebra import ShapeMisfit, Value, as_value, is_column, is_square, is_vector
from .answer import Answer
from .chains import Chain
from .names import Definition
from .parsing import Node
from .problems import Misfit, NoValue, Restates, Unreadable
from .readings import Reading
from .scoping import Scoper
from .tokens import Tokens

Bound = Mapping[str, Any]  # an index's position, from 0, or a parameter's value
_CONSTANTS = {"pi": np.float64(np.pi), "e": np.float64(np.e)}
_ANY_CONSTANT = re.compile(r"(const|[cCKkZ]|kappa)(_\w+)?")
_NORMS = {"": None, "2": 2, "1": 1, "F": None, "infty": np.inf}


class Evaluator:
    def __init__(self, answer: Answer, chain: Chain, reading: Reading, own_shorthands: bool = False) -> None:
        self.answer, self.table = answer, answer.table
        self.chain = chain
        self.reading = reading
        self.own_shorthands = own_shorthands  # take the answer's word for what a given shorthand means
        self.scoper = Scoper(answer.names, reading)
        self.trees: dict[int, Node] = {}
        self.in_progress: list[Definition] = []
        self.used: set[Definition] = set()
        self.has_constant = self.has_density = False
        self.move_to(0)

    def move_to(self, sample: int) -> None:
        self.given = self.answer.values(sample)
        self.defined: dict[Definition, Value] = {}

    def tree(self, tokens: Tokens) -> Node:
        if id(tokens) not in self.trees:
            self.trees[id(tokens)] = self.scoper.terms(self.answer.parsed(tokens))
        return self.trees[id(tokens)]

    def whole(self, tree: Node, rank: int) -> Value:
        """A formula for one entry, with as many loose indices as the target has, stands for all of them."""
        if not tree.free:
            return self.value(tree, {})
        value = self.value(tree, dict.fromkeys(tree.free, 0))
        if len(tree.free) != rank or value.ndim:
            raise Misfit(f"nothing sums over its index {min(tree.free)}")
        return self.assembled(tree, sorted(tree.free), {})

    def value(self, tree: Node, bound: Bound) -> Value:
        self.answer.spend(1)
        match tree.kind:
            case "name":
                return self.named(tree, bound)
            case "NUMBER":
                return np.float64(tree.text)
            case "index" | "row":
                return self.entry(tree, bound)
            case "SUM" | "PROD":
                return self.accumulated(tree, bound)
            case "stack":
                return self.stacked(tree, bound)
            case "apply" if tree.text == "diag" and tree.args[0].free - bound.keys():
                return algebra.diagonal(self.stacked(tree, bound))
            case "delta":
                return np.float64(self.position(tree.parts[0], bound) == self.position(tree.parts[1], bound))
            case "identity" | "ONES" | "CONSTANT" | "PROBABILITY" | "DOTS":
                return self.leaf(tree, bound)
        return self.operation(tree, [self.value(arg, bound) for arg in tree.args])

    def leaf(self, tree: Node, bound: Bound) -> Value:
        if tree.kind == "CONSTANT":
            return self.named(Node("name", text="_".join(("const", *tree.parts))), bound)
        if tree.kind == "DOTS":
            raise Unreadable("dots are read only in a list such as (a_1, …, a_N)")
        if tree.kind == "PROBABILITY":
            if not self.table["varied"] or self.table["varied"] in tree.parts:
                raise Restates("it still holds a probability p(…) that is not written out")
            return self.constant()
        sizes = self.table["sizes"]
        if not tree.parts or (size := tree.parts[0].upper()) not in sizes:
            size = (sizes if tree.kind == "ONES" else sizes[::-1])[self.reading.choose(tree.site, len(sizes))]
        if tree.kind == "ONES" and len(tree.parts) > 2 and tree.parts[2] in sizes:
            return np.ones((int(self.given[size]), int(self.given[tree.parts[2]])))
        return np.ones((int(self.given[size]), 1)) if tree.kind == "ONES" else np.eye(int(self.given[size]))

    def constant(self) -> Value:
        """Where constants are ignored, any number will do but one that hides a product."""
        self.has_constant = True
        return np.float64(0.37 if self.table["varied"] else 0)

    def operation(self, tree: Node, values: list[Value]) -> Value:
        first, last = values[0], values[-1]
        match tree.kind:
            case "add":
                return self.total(tree, values)
            case "negative":
                return -first
            case "dot" if is_vector(first) and first.shape == last.shape and not self.reading.choose(tree.site):
                return np.sum(first * last)
            case "multiply" | "dot":
                return algebra.multiply(self.with_ones(tree, values))
            case "entrywise":
                return algebra.entrywise(first, last)
            case "inner":
                return algebra.trace(algebra.multiply([first.T, last]))
            case "divide" if is_square(last) and self.reading.strains(tree.site):
                return algebra.multiply([algebra.inverse(last), first])
            case "divide":
                return algebra.divide(first, last)
            case "power" if is_vector(first) and not last.ndim and last == 2 and self.reading.strains(tree.site):
                return np.sum(first**2)
            case "power":
                return algebra.power(first, last)
            case "root":
                return algebra.power(last, algebra.divide(np.float64(1), first))
            case "TRANSPOSE" if tree.args[0].kind == "NUMBER" and first == 1:
                return self.leaf(Node("ONES", site=tree.site), {}).T
            case "TRANSPOSE":
                return first.T
            case "PSEUDOINVERSE":
                return algebra.pseudoinverse(first)
            case "apply":
                return algebra.FUNCTIONS[tree.text](first)
            case "bars" if not tree.text and not (is_vector(first) and not self.reading.choose(tree.site)):
                return algebra.determinant(first) if is_square(first) else np.abs(first)
            case "norm" | "bars" if tree.text in _NORMS:
                return np.linalg.norm(np.ravel(first), _NORMS[tree.text])
            case "density":
                self.has_density = True
                if len(values) != 3:
                    raise Restates("it names a distribution")
                return algebra.normal_density(*values)
        raise Unreadable(f"a norm has the subscript {tree.text}")

    def total(self, tree: Node, values: list[Value]) -> Value:
        square = next((value for value in values if is_square(value)), None)
        result = None
        for term, value in zip(tree.args, values, strict=True):
            if square is not None and term.kind == "NUMBER" and value == 1:
                value = np.eye(len(square))
            result = value if result is None else algebra.add(result, value)
        return result

    def with_ones(self, tree: Node, values: list[Value]) -> list[Value]:
        """A plain 1 after a matrix or a row is a column of ones."""
        if tree.args[-1].kind == "NUMBER" and values[-1] == 1 and values[-2].ndim and not is_column(values[-2]):
            return [*values[:-1], np.ones((values[-2].shape[1], 1))]
        return values

    def named(self, tree: Node, bound: Bound) -> Value:
        key, table = tree.text, self.table
        if key in bound:
            return np.float64(bound[key] + 1) if isinstance(bound[key], int) else bound[key]
        if key in table["fixed"] or (key in table["shorthands"] and not self.own_shorthands):
            return self.given[key]
        problems: list[NoValue] = []
        for definition in self.answer.names.meanings(key, self.chain):
            if definition not in self.in_progress:
                try:
                    return self.definition(definition, [self.value(arg, bound) for arg in tree.args], tree)
                except (Unreadable, Restates) as problem:
                    problems += [problem] if definition.on_the_left else []
        if key in table["spellings"]:
            return self.given[table["spellings"][key]]
        if _ANY_CONSTANT.fullmatch(key) and not (problems and isinstance(problems[0], Unreadable) and not table["varied"]):
            return self.constant()
        if problems:
            raise problems[0]
        if key in table["targets"]:
            raise Restates("it names what was asked for")
        if key in _CONSTANTS:
            return _CONSTANTS[key]
        if key.upper() in table["sizes"]:
            return self.given[key.upper()]
        raise Unreadable(f"“{key}” is neither given nor defined")

    def definition(self, definition: Definition, arguments: list[Value], use: Node) -> Value:
        if definition not in self.defined or arguments:
            outer, self.chain = self.chain, definition.chain
            self.in_progress.append(definition)
            try:
                value = self.first_body(definition, dict(zip(definition.parameters, arguments, strict=False)))
            finally:
                self.chain = outer
                self.in_progress.pop()
            self.used.add(definition)
            if arguments:
                return value
            self.defined[definition] = value
        return self.defined[definition]

    def first_body(self, definition: Definition, bound: Bound) -> Value:
        problems = []
        for body in definition.bodies:
            try:
                tree, indices = self.tree(body), definition.indices
                if not indices and tree.free:
                    raise Unreadable(f"the definition of “{definition.key}” has a loose index")
                value = self.assembled(tree, list(dict.fromkeys(indices)), bound) if indices else self.value(tree, bound)
                if len(indices) == 2 and indices[0] == indices[1]:
                    value = algebra.diagonal(value)
                return value if definition.power == 1 else algebra.power(value, np.float64(1 / definition.power))
            except (Unreadable, Restates) as problem:
                problems.append(problem)
        raise problems[0]

    def position(self, part: str, bound: Bound) -> int:
        if isinstance(bound.get(part), int):
            return bound[part]
        if part.isdecimal():
            return int(part[:9]) - 1
        if part in self.table["sizes"]:
            return int(self.given[part]) - 1
        raise Unreadable(f"the subscript {part} is not an index of any sum")

    def entry(self, tree: Node, bound: Bound) -> Value:
        whole = self.value(tree.args[0], bound)
        at = tuple(slice(None) if part in (":", ".") else self.position(part, bound) for part in tree.parts)
        array = whole.ravel() if is_vector(whole) and len(at) == 1 else whole
        if len(at) > array.ndim:
            raise Unreadable(f"the subscript {''.join(tree.parts)} does not fit what it is on")
        if any(isinstance(one, int) and not 0 <= one < size for one, size in zip(at, array.shape, strict=False)):
            raise ShapeMisfit("an index runs past the end of {}", whole)
        value = as_value(array[at])
        # X_n is a row to some people, and that row as a column to others.
        is_row = tree.kind == "index" and value.ndim and isinstance(at[0], int)
        return value.T if is_row and self.reading.choose((tree.args[0].text, "row")) else value

    def extent(self, tree: Node, index: str, bound: Bound) -> int | None:
        """How far an index runs, by the first thing that it indexes."""
        self.answer.spend(1)
        if tree.kind in ("index", "row") and index in tree.parts:
            whole = self.value(tree.args[0], dict.fromkeys(tree.args[0].free, 0) | dict(bound))
            shape = (whole.size,) if is_vector(whole) and len(tree.parts) == 1 else whole.shape
            if tree.parts.index(index) < len(shape):
                return shape[tree.parts.index(index)]
        return next((found for arg in tree.args if (found := self.extent(arg, index, bound))), None)

    def positions(self, tree: Node, indices: Sequence[str], bound: Bound, count: int | None = None) -> Iterator[Bound]:
        usual = int(self.given[self.table["sizes"][0]])
        counts = [count or self.extent(tree, index, bound) or usual for index in indices]
        for at in itertools.product(*map(range, counts)):
            yield {**bound, **dict(zip(indices, at, strict=True))}

    def assembled(self, tree: Node, indices: Sequence[str], bound: Bound) -> Value:
        rows = list(self.positions(tree, indices, bound))
        values = [self.value(tree, each) for each in rows]
        return as_value(np.reshape(values, (rows[-1][indices[0]] + 1, -1)))

    def stacked(self, tree: Node, bound: Bound) -> Value:
        """The column that `(a_1, …, a_N)` or `(a_n)_{n=1}^N` stands for. On paper it may be a row."""
        last = tree.args[-1]
        sizes = [size for size in self.table["sizes"] if self.extent(last, size, bound)]
        indices = sorted(last.free - bound.keys()) or sizes
        if len(indices) != 1:
            raise Unreadable("it is not clear what a list runs over")
        value = self.assembled(last, indices, bound)
        ends = self.value(tree.args[0], bound), self.value(last, {**bound, indices[0]: 0})
        if len(tree.args) > 1 and not np.array_equal(*ends):
            raise Unreadable("the two ends of a list do not follow one pattern")
        return value.T if tree.kind == "stack" and self.reading.choose(tree.site) else value

    def accumulated(self, tree: Node, bound: Bound) -> Value:
        body, (start, *indices) = tree.args[0], tree.parts
        if not indices and not tree.text:
            whole = self.value(body, bound)
            return np.sum(whole) if tree.kind == "SUM" else np.prod(whole)
        upper = re.fullmatch(r"([A-Za-z]?)([-+]?\d{0,3})", tree.text)
        if not upper or start not in ("", "0", "1") or upper[2] in ("-", "+") or upper[1] in bound:
            raise Unreadable("a sum must start at 0 or 1, and end at a size")
        count = None
        if upper[1] in self.table["sizes"] or (upper[2] and not upper[1]):
            count = int(self.given.get(upper[1], 0)) + int(upper[2] or 0) + (start == "0")
        values = [self.value(body, each) for each in self.positions(body, indices or ["#"], bound, count)]
        if not values:
            raise Misfit("a sum has no terms")
        return sum(values[1:], values[0]) if tree.kind == "SUM" else algebra.multiply(values)
