"""One answer while it is being judged: its chains, its names, and how much work it has cost."""

import functools
import json
from collections.abc import Hashable

from ..extracting.chains import Chain, Side, read_chains, read_equations
from ..refusals import MAX_OPERATIONS, MAX_WORKING_OPERATIONS, NoValue, TooLarge
from ..rules.token_rules import Notation, repaired
from ..syntax.parsing import Node, parse
from ..syntax.tokens import Tokens, label_key
from ..table import Step, Table
from .algebra import Value, as_value
from .names import Names, head_of, is_a_number, is_probability


@functools.lru_cache(maxsize=1024)  # with variants, a class meets every form
def _model(notation: str) -> Names:
    """It is read once for all the answers to an exercise. `notation` is the table less its numbers."""
    table: Table = json.loads(notation)
    return Names(table, read_equations([*table["definitions"], *table["model"]], table))


class Answer:
    def __init__(self, table: Table, text: str) -> None:
        self.table = table
        self.model = _model(json.dumps({**table, "samples": [], "steps": [], "hints": {}}))
        self.chains, self.words = read_chains(text, table)
        self.names = Names(table, self.chains, self.model)
        self.result_names = {table["name"]}
        self.result_label: str | None = None
        self.solves_for_the_variable = table["variable"] in table["targets"]  # the working may show it too
        self.derivatives: dict[Hashable, Value] = {}
        self._limit, self._operations = MAX_OPERATIONS, 0
        self._parsed: dict[int, tuple[Tokens, Node | NoValue]] = {}  # kept tokens keep their id
        self._values: dict[int, dict[str, Value]] = {}

    def side(self, written: Tokens, line: int = 0) -> Side:
        """A formula put together from parts of the answer."""
        return Side(written, "=", line, repaired(written, Notation(self.table, self.names.definitions)))

    def parsed(self, tokens: Tokens) -> Node:
        if id(tokens) not in self._parsed:
            try:
                self._parsed[id(tokens)] = tokens, parse(tokens)
            except NoValue as problem:
                self._parsed[id(tokens)] = tokens, problem
        self.spend(len(tokens))
        if isinstance(tree := self._parsed[id(tokens)][1], NoValue):
            raise tree
        return tree

    def values(self, sample: int) -> dict[str, Value]:
        """Of each symbol. The target is under the empty key."""
        if sample not in self._values:
            point = self.table["samples"][sample]
            given = point["values"] | {"": point["target"]}
            self._values[sample] = {key: as_value(numbers) for key, numbers in given.items()}
        return self._values[sample]

    @functools.cached_property
    def steps(self) -> list[Step]:
        """The table's, with their values as arrays."""
        return [step | {"values": [*map(as_value, step["values"])]} for step in self.table["steps"]]

    @property
    def target(self) -> Value:
        """At the first sample."""
        return self.values(0)[""]

    def spend(self, operations: int) -> None:
        self._operations += operations
        if self._operations > self._limit:
            raise TooLarge(f"it takes more than {self._limit} operations to evaluate")

    def is_declared(self, key: str) -> bool:
        """Whether it is a symbol, by its first spelling, or a random name of the model."""
        return (
            self.table["spellings"].get(key) == key and key not in self.table["sizes"]
        ) or key in self.model.laws

    def is_a_given_number(self, key: str) -> bool:
        """It has no entries, so β_n is the answer's to define, though β is not."""
        return key in self.table["fixed"] and not self.values(0)[key].ndim

    def is_firm(self, key: str, is_indexed: bool = False) -> bool:
        """Whether the statement defines it exactly. Other names are the answer's to define."""
        exact = [one for one in self.model.definitions.get(key, ()) if not one.is_loose]
        return any(bool(one.indices) == is_indexed for one in exact) or (
            key in self.result_names and not is_indexed
        )

    def is_label(self, side: Side) -> bool:
        """Whether this is one of the things that people call the target."""
        is_of_an_entry = any(is_probability(token.text) and "_|" in token.text for token in side.tokens)
        texts = [token.text for token in side.written]
        is_at_a_point = "(" in texts and is_a_number(side.written[texts.index("(") + 1 : -1])  # as L(0) is
        return label_key(side.written) in self.table["labels"] and not (is_of_an_entry or is_at_a_point)

    def is_result_label(self, side: Side) -> bool:
        return label_key(side.written) == self.result_label

    def turn_to_the_lines(self, label: Side | None) -> None:
        """The result has been found. From now on its label means the target, whatever it is equated with."""
        self._limit, self._operations = MAX_WORKING_OPERATIONS, 0
        self.result_label = label_key(label.written) if label else None
        if label and (head := head_of(label.tokens)) and head.key in self.table["targets"]:
            self.result_names.add(head.key)

    def suppositions(self, chain: Chain) -> list[Chain]:
        """The chains of its sentence that set up a special case, as `λ = 0`, `μ = y` and `N → ∞` do."""
        return [one for one in self.chains if one.sentence == chain.sentence and self.sets_a_case(one)]

    def sets_a_case(self, chain: Chain) -> bool:
        left, right = head_of(chain.left.tokens), head_of(chain.last.tokens)
        if chain.last.sign == "to":
            return True
        if not left or len(chain.sides) > 2 or left.key == self.table["name"]:
            return False
        if left.key == self.table["variable"] and is_a_number(chain.last.tokens):
            return True
        is_given = self.names.is_given(left) or left.letter in self.table["sizes"]
        is_plain = right and (right.letter == "I" or self.names.is_given(right))
        return is_given and (is_a_number(chain.last.tokens) or bool(is_plain))
