"""The value of a formula at one of the table's points, under one reading."""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import numpy as np

from ..extracting.chains import Chain, subject_of
from ..refusals import Misfit, NoValue, Restates, Unreadable
from ..rules.token_rules import is_phrase
from ..syntax.parsing import Node
from ..syntax.tokens import Tokens, split
from ..syntax.vocabulary import DISTRIBUTIONS
from . import algebra, calculus, distributions, indexing, operations
from .algebra import Value
from .answer import Answer
from .names import Definition, head_of, is_probability
from .readings import Reading
from .scope import Bound, Scope
from .scoping import Scoper

_ANY_CONSTANT = re.compile(r"(const|(\w+ )?[cCKkZ]|kappa)(_\w+)?")
_OPERATIONS = {"derivative": calculus.derivative, "moment": calculus.moment, "integral": calculus.integral}


class Evaluator(Scope):
    """Evaluates a result, which may use only the given symbols and the answer's own definitions."""

    def __init__(self, answer: Answer, chain: Chain, reading: Reading, own_meanings: bool = False) -> None:
        super().__init__(answer, chain, reading)
        self.own_meanings = own_meanings  # take the answer's word for what a given symbol means
        self.trees: dict[int, Node] = {}
        self.in_progress: list[Definition | Chain] = []
        self.implicit = 0  # how often it has read something that is not written out

    def tree(self, tokens: Tokens) -> Node:
        if id(tokens) not in self.trees:
            self.admit(tokens)
            self.trees[id(tokens)] = Scoper(self.names, self.reading).terms(self.answer.parsed(tokens))
        return self.trees[id(tokens)]

    def admit(self, tokens: Tokens) -> None:
        if any(token.kind in ("OPERATION", "DERIVATIVE", "MOMENT", "INTEGRAL") for token in tokens):
            raise Restates(
                "it leaves a derivative, an integral, an optimum or an expectation to be worked out"
            )
        if any(token.kind == "CALL" and token.text in DISTRIBUTIONS for token in tokens):
            raise Restates("it still holds a density that is not written out")

    def whole(self, tree: Node) -> Value:
        """A formula for one entry, with as many loose indices as the target has, stands for all of them."""
        if not tree.free:
            return self.value(tree, {})
        value = self.value(tree, dict.fromkeys(tree.free, 0))
        if len(tree.free) != self.table["rank"] or value.ndim:
            raise Misfit(f"nothing sums over its index {min(tree.free)}")
        return indexing.assembled(self, tree, sorted(tree.free), {})

    def value(self, tree: Node, bound: Bound) -> Value:
        self.answer.spend(1)
        match tree.kind:
            case "name":
                return self.named(tree, bound)
            case "NUMBER":
                return np.float64(tree.text)
            case "index" | "row":
                return indexing.entry(self, tree, bound)
            case "SUM" | "PROD":
                return indexing.accumulated(self, tree, bound)
            case "stack":
                return indexing.stacked(self, tree, bound)
            case "series":
                return indexing.series(self, tree, bound)
            case "apply" if tree.text == "diag" and tree.args[0].free - bound.keys():
                return algebra.diagonal(indexing.stacked(self, tree, bound))
            case "delta":
                return np.float64(len({indexing.position(self, part, bound) for part in tree.parts}) == 1)
            case "CONSTANT":
                return self.named(Node("name", text="_".join(("const", *tree.parts))), {})
            case "differential":
                raise Unreadable("it holds a differential")
            case "DOTS":
                return self.omitted(tree)
            case "identity" | "ONES":
                return operations.filled(self, tree)
            case "derivative" | "moment" | "integral":
                self.met.add("operation")
                self.implicit += 1
                return _OPERATIONS[tree.kind](self, tree, bound)
        values = [self.value(arg, bound) for arg in tree.args]
        if tree.kind == "TRANSPOSE" and tree.text and not values[0].ndim:
            return self.primed(tree.args[0], values[0], bound)
        if tree.kind == "TRANSPOSE" and tree.text and tree.args[0].text in self.names.primed:
            self.reading.guess = "a prime is read as a transpose, and here it may be part of a name"
        return operations.operation(self, tree, values)

    def indexed(self, tree: Node, bound: Bound) -> Value:
        return self.named(tree, bound, is_indexed=True) if tree.kind == "name" else self.value(tree, bound)

    def constant(self) -> Value:
        """Where constants are ignored, any number will do but one that hides a product."""
        self.met.add("constant")
        return np.float64(0.37 if self.table["varied"] else 0)

    def omitted(self, tree: Node) -> Value:
        if not (tree.text and self.table["varied"]):
            raise Unreadable("dots are read only in a list such as (a_1, …, a_N)")
        return self.constant()

    def primed(self, operand: Node, value: Value, bound: Bound) -> Value:
        is_plain = operand.text in self.table["fixed"] or _ANY_CONSTANT.fullmatch(operand.text)
        if operand.kind in ("name", "index") and not is_plain:
            self.reading.guess = "a prime on a number may be a derivative; write that out"
        return value

    def named(self, tree: Node, bound: Bound, is_indexed: bool = False) -> Value:
        key, table = tree.text, self.table
        if key in bound:
            return np.float64(bound[key] + 1)
        if key in self.held and key not in table["spellings"]:
            return self.held[key]
        is_own = self.own_meanings or (is_indexed and self.answer.is_a_given_number(key))
        if (key in table["fixed"] or key in table["shorthands"]) and not is_own:
            return self.symbol(key)
        if is_probability(key):
            return self.probability(tree, bound)
        problems: list[NoValue] = []
        for definition in self.meanings(key, is_indexed):
            if definition not in self.in_progress:
                try:
                    return self.definition(definition, [self.value(arg, bound) for arg in tree.args])
                except (Unreadable, Restates) as problem:
                    problems += [problem] if definition.on_the_left else []
        is_unread = any(isinstance(problem, Unreadable) for problem in problems)
        if (spelled := table["spellings"].get(key)) and (key == spelled or not is_unread):
            self.met |= {"capital"} if key.isupper() and key.lower() == spelled else set()
            return self.symbol(spelled)
        if _ANY_CONSTANT.fullmatch(key) and (table["varied"] or not is_unread):
            return self.constant()
        if problems and key not in self.answer.result_names:
            raise problems[0]
        if key in ("pi", "infty"):
            return np.float64(np.pi if key == "pi" else np.inf)
        if key.upper() in table["sizes"] and key not in table["targets"]:
            self.met.add("capital")
            return self.given[key.upper()]
        return self.undefined(tree, bound)

    def meanings(self, key: str, is_indexed: bool) -> list[Definition]:
        if key in self.names.functions:
            return self.answer.model.definitions[key]
        return self.names.meanings(key, self.chain, is_indexed)

    def symbol(self, key: str) -> Value:
        if key in self.table["working_only"] and key not in self.held:
            raise Restates("it uses a symbol that is not among those given for the result")
        return self.held.get(key, self.given[key])

    def probability(self, tree: Node, bound: Bound) -> Value:
        varied = self.table["varied"]
        if not varied or varied in re.split(r"[(|,)]", tree.text):
            raise Restates("it still holds a probability p(…) that is not written out")
        return self.constant()

    def undefined(self, tree: Node, bound: Bound) -> Value:
        """In `L = 2E + …`, E is not the target, though some people call the target that."""
        key, left = tree.text, self.chain.left.tokens
        is_called_otherwise = bool(left) and all(key not in token.text.split() for token in left)
        is_another = len(key) == 1 and is_called_otherwise and not head_of(self.chain.last.tokens)
        if key in self.table["targets"] and not is_another:
            raise Restates("it names what was asked for")
        raise Unreadable(f"“{key}” is neither given nor defined")

    @contextmanager
    def inside(self, item: Definition | Chain) -> Iterator[None]:
        """Evaluate as at the place of a definition or a law, which may be in the model."""
        outer = self.chain, self.names
        self.chain = item if isinstance(item, Chain) else item.chain
        self.names = self.answer.model if self.chain in self.answer.model.chains else self.answer.names
        self.in_progress.append(item)
        try:
            yield
        finally:
            self.chain, self.names = outer
            self.in_progress.pop()

    def definition(self, definition: Definition, arguments: list[Value]) -> Value:
        if definition.is_guess:
            self.reading.guess = f"only words say what “{definition.key}” is; give it an equation"
        self.met |= {"loose"} if definition.is_loose else set()
        if definition.key in self.names.functions and any(map(algebra.is_matrix, arguments)):
            return algebra.on_rows(lambda *rows: self.definition(definition, list(rows)), arguments)
        held = {
            key: value
            for key, value in zip(definition.head.parameters, arguments, strict=False)
            if key in self.held or value is not self.given.get(key)
        }
        with self.inside(definition), self.holding(held) if held else nullcontext():
            if definition not in self.defined:
                before = self.implicit
                self.defined[definition] = self.first_body(definition), self.implicit - before
            value, implicit = self.defined[definition]
        self.implicit += bool(implicit)
        return value

    def first_body(self, definition: Definition) -> Value:
        problems = []
        for body in definition.bodies:
            try:
                tree, indices, power = self.tree(body), definition.indices, definition.head.power
                if not indices and tree.free:
                    raise Unreadable(f"the definition of “{definition.key}” has a loose index")
                value = indexing.assembled(self, tree, list(dict.fromkeys(indices)), {})
                if len(indices) == 2 and indices[0] == indices[1]:
                    value = algebra.diagonal(value)
                return value if power == 1 else algebra.power(value, np.float64(1 / power))
            except (Unreadable, Restates) as problem:
                problems.append(problem)
        raise problems[0]

    def body(self, key: str) -> Node | None:
        if key in (*self.table["fixed"], *self.table["sizes"], self.table["variable"]):
            return None
        for definition in self.meanings(key, True) or self.answer.model.definitions.get(key, []):
            with self.inside(definition):
                return self.tree(definition.bodies[0])
        return None

    def law(self, chain: Chain) -> tuple[str, list[Value]]:
        if chain in self.in_progress:
            raise Unreadable("a distribution is defined by itself")
        with self.inside(chain):
            tree = self.tree(chain.sides[1].tokens)
            if tree.kind != "call" or tree.free:
                raise Unreadable("a distribution could not be read")
            return tree.text, [self.value(arg, {}) for arg in tree.args[1:]]


class LineEvaluator(Evaluator):
    """Evaluates a line of working, which may also use operations, the model, and the target itself."""

    def __init__(self, answer: Answer, chain: Chain, reading: Reading) -> None:
        super().__init__(answer, chain, reading)
        # The value of each part of the formula, by its indices' positions.
        self.parts: dict[Node, dict[tuple[int, ...], Value]] = {}
        self.implicit_parts: set[Node] = set()  # those that are not written out
        self.arbitrary: set[str] = set()
        self.symbols: set[str] = set()  # the declared ones that it has read, through definitions too

    def anew(self) -> "LineEvaluator":
        """One for another formula in the same place, with the same choices of reading."""
        return LineEvaluator(self.answer, self.chain, Reading(self.reading.chosen))

    def admit(self, tokens: Tokens) -> None:
        pass

    def whole(self, tree: Node) -> Value:
        return indexing.assembled(self, tree, sorted(tree.free), {})

    def value(self, tree: Node, bound: Bound) -> Value:
        before = self.implicit
        is_differential = tree.kind == "differential"
        value = calculus.differential(self, tree, bound) if is_differential else super().value(tree, bound)
        for start, step in self.nudges:
            value = value + step * (np.abs(value - start) <= 1e-11 * abs(start))
        if tree.kind == "apply" and tree.text.endswith("'"):
            self.met.add("operation")
            self.implicit += 1
        is_as_written = not (self.in_progress or self.held or self.nudges)
        if is_as_written and (tree.args or tree.text in self.names.definitions):
            self.parts.setdefault(tree, {})[tuple(bound.get(index, 0) for index in sorted(tree.free))] = value
            if self.implicit > before:
                self.implicit_parts.add(tree)
        return value

    def constant(self) -> Value:
        self.met.add("constant")
        return np.float64(0.37)

    def omitted(self, tree: Node) -> Value:
        self.met.add("omission")
        return self.constant()

    def primed(self, operand: Node, value: Value, bound: Bound) -> Value:
        is_constant = _ANY_CONSTANT.fullmatch(operand.text) or operand.kind == "CONSTANT"
        slope = None if is_constant else calculus.primed(self, operand, bound)
        return super().primed(operand, value, bound) if slope is None else slope

    def named(self, tree: Node, bound: Bound, is_indexed: bool = False) -> Value:
        if not (key := tree.text):
            return self.undefined(tree, bound)
        if key in bound or key in self.table["spellings"]:
            is_firm = key in self.table["working_only"] and key not in bound
            return self.symbol(key) if is_firm else super().named(tree, bound, is_indexed)
        if self.laws_of(key):
            return self.drawn(key, key)
        return super().named(tree, bound, is_indexed)

    def laws_of(self, key: str) -> list[Chain]:
        is_defined = key in self.names.definitions and key not in self.answer.model.laws
        return [] if is_defined else self.names.laws.get(key) or self.answer.model.laws.get(key, [])

    def drawn(self, key: str, copy: str) -> Value:
        """The value of a random name, or of an independent copy of it."""
        parameters = self.law(law := self.chosen_law(key, self.laws_of(key)))
        self.random.setdefault(copy, law)
        self.implicit += 1
        return self.held[copy] if copy in self.held else distributions.typical(*parameters)

    def entry_of_a_number(self, key: str, value: Value, at: object) -> Value:
        if key in self.random and key not in self.table["spellings"]:
            del self.random[key]
            return self.drawn(key, f"{key} {at}")
        return super().entry_of_a_number(key, value, at)

    def chosen_law(self, key: str, laws: list[Chain]) -> Chain:
        """A name may have several laws, as one with a prior and a posterior has. A condition tells which."""
        if len(laws) == 1:
            return laws[0]
        if self.conditions:
            after_bars = (split(subject_of(law), "BAR")[1:] for law in laws)
            laws = [
                law
                for law, parts in zip(laws, after_bars, strict=True)
                if any(token.text in self.conditions for part in parts for token in part)
            ] or laws
        return laws[self.reading.choose((key, "law"), len(laws)) % len(laws)]

    def meanings(self, key: str, is_indexed: bool) -> list[Definition]:
        own = [] if self.answer.is_firm(key, is_indexed) else super().meanings(key, is_indexed)
        if not is_indexed and key in self.names.placeholders:
            own = [one for one in own if not one.indices]
        declared = self.answer.model.definitions.get(key, [])
        return own or [one for one in declared if bool(one.indices) == is_indexed] or declared

    def definition(self, definition: Definition, arguments: list[Value]) -> Value:
        is_written_out = definition.key in self.names.functions or definition.key in self.table["shorthands"]
        if definition.chain in self.answer.model.chains and not is_written_out:
            self.met.add("operation" if is_phrase(definition.key) else "model")
            self.implicit += 1
        return super().definition(definition, arguments)

    def symbol(self, key: str) -> Value:
        self.symbols.add(key)
        self.met.add("variable" if key == self.table["variable"] else "symbol")
        if laws := self.answer.model.laws.get(key):
            self.random.setdefault(key, self.chosen_law(key, laws))
        elif key in self.table["random"]:
            self.met.add("data")
        if key in self.held:
            return self.held[key]
        if key in self.table["fixed"] or key == self.table["variable"] or key in self.table["sizes"]:
            return self.given[key]
        for definition in self.answer.model.definitions.get(key, ()):
            return self.definition(definition, [])
        return self.tabulated(key)

    def tabulated(self, key: str) -> Value:
        """A number from the table cannot follow the symbols that it depends on when they are moved."""
        table = self.table
        varies = table["group"] > 1 and not np.array_equal(
            self.answer.values(0)[key], self.answer.values(1)[key]
        )
        if any(varies if one == table["variable"] else one in table["fixed"] for one in self.held):
            raise Unreadable("the exercise does not say how a symbol depends on another")
        return self.given[key]

    def probability(self, tree: Node, bound: Bound) -> Value:
        known = self.answer.model.densities(tree.text) or self.names.meanings(tree.text, self.chain)
        known = [one for one in known if one not in self.in_progress]
        if known:
            if len(known) > 1 and known[0].key != tree.text:
                self.reading.guess = "it is not clear which density is meant"
            return self.definition(
                known[self.reading.choose((tree.text, self.chain), len(known)) % len(known)], []
            )
        raise Unreadable("the exercise does not give one of its probabilities")

    def undefined(self, tree: Node, bound: Bound) -> Value:
        if tree.text in ("", *self.table["targets"]):
            self.met.add("target")
            if tree.text not in ("", *self.answer.result_names) and self.names is self.answer.names:
                self.reading.guess = f"“{tree.text}” may not mean what is asked for"
            self.implicit += 1
            return self.held[""] if "" in self.held else self.tabulated("")
        self.met.add("arbitrary")
        self.arbitrary.add(tree.text)
        return np.float64(0.3 + zlib.crc32(tree.text.encode()) % 1000 / 2000)
