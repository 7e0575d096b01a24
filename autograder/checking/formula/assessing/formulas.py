"""The values of a line's formulas, and the ways in which two of them can agree."""

import functools
import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..evaluating.algebra import Value, as_value
from ..evaluating.answer import Answer
from ..evaluating.evaluator import LineEvaluator
from ..evaluating.indexing import positions
from ..evaluating.names import head_of, is_probability
from ..evaluating.readings import Reading, readings
from ..extracting.chains import Chain, Side
from ..refusals import MAX_LINE_READINGS, NoValue, TooLarge, Unreadable
from ..syntax.parsing import Node
from ..table import Step

_TOLERANCE = 1e-5  # derivatives are found numerically
_NAN = np.float64("nan")
Series = Callable[[int], Value]  # a value at each sample of the first group


class Formula:
    """One side under one reading. Making one evaluates it at the first sample."""

    def __init__(self, evaluator: LineEvaluator, tree: Node) -> None:
        self.evaluator, self.tree = evaluator, tree
        self.met = evaluator.met
        self._samples: dict[int, tuple[Value, dict[Node, Value]]] = {}
        self.value = self._evaluated(0)[0]
        self.is_written_out = not evaluator.implicit and "density" not in self.met

    @property
    def is_sure(self) -> bool:
        """Whether it was read with no guess, so that it can be held against the student."""
        return not (self.met & {"arbitrary", "omission", "capital", "limit"} or self.evaluator.reading.guess)

    def at(self, sample: int) -> Value:
        try:
            return self._evaluated(sample)[0]
        except (NoValue, TooLarge):
            return self.value * np.nan

    def parts(self, sample: int = 0) -> dict[Node, Value]:
        """The value of each written-out part. One with an index has a row for each position."""
        self.at(sample)
        parts = self._samples[sample][1] if sample in self._samples else {}
        hidden = self.evaluator.implicit_parts
        return {part: value for part, value in parts.items() if part.args and part not in hidden}

    def all_values(self) -> list[Value]:
        """Of the whole, of each part and of each name that the answer defines, at the first sample."""
        return [self.value, *(one for part, one in self._samples[0][1].items() if part.kind != "TRANSPOSE")]

    def summed(self, sample: int) -> Value:
        """Its value, added up over a loose index if it has one."""
        return (
            as_value(self.at(sample).sum(axis=0)) if self.tree.free and self.value.ndim else self.at(sample)
        )

    def entries(self, indices: Sequence[str], sample: int) -> Value:
        """Its value with an axis for each index (of length 1 if it lacks that one), then one for an entry."""
        value = self.at(sample)
        self.evaluator.move_to(sample)
        *_, last = positions(self.evaluator, self.tree, sorted(self.tree.free), {})
        return np.reshape(value, [*(last.get(index, 0) + 1 for index in indices), -1])

    def encloses(self, value: Value) -> bool:
        """Whether any part of it, short of the whole, has this value."""
        whole = self.tree.args[0] if self.tree.kind == "TRANSPOSE" else self.tree
        return any(
            close(one, value)
            for part, one in self._samples[0][1].items()
            if part.args and part not in (whole, self.tree)
        )

    def series_of(self, part: Node) -> Series:
        def value(sample: int) -> Value:
            self.at(sample)
            return self._samples[sample][1].get(part, _NAN) if sample in self._samples else _NAN

        return value

    def given(self, held: Mapping[str, Value], sample: int = 0) -> Value:
        """Its value with some names held at other values. The empty name is the target."""
        self.evaluator.move_to(sample)
        self.evaluator.parts = {}
        try:
            with self.evaluator.holding(held):
                return self.evaluator.whole(self.tree)
        except (NoValue, TooLarge):
            return self.value * np.nan

    def _evaluated(self, sample: int) -> tuple[Value, dict[Node, Value]]:
        if sample not in self._samples:
            self.evaluator.move_to(sample)
            self.evaluator.parts = {}
            value = self.evaluator.whole(self.tree)
            parts = {
                part: values[()]
                if () in values
                else np.concatenate([values[at].ravel() for at in sorted(values)])
                for part, values in self.evaluator.parts.items()
            }
            self._samples[sample] = value, parts
        return self._samples[sample]


class Formulas:
    """Every reading of each side, found only when it is needed."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer
        self._found: dict[Side, tuple[list[Formula | NoValue], Iterator[Formula | NoValue]]] = {}
        self.meant: dict[Side, Formula] = {}  # the reading that made a claim about the side true

    def of(self, chain: Chain, side: Side) -> Iterator[Formula]:
        return (one for one in self._outcomes(chain, side) if isinstance(one, Formula))

    def first(self, chain: Chain, side: Side) -> Formula | None:
        return next(self.of(chain, side), None)

    def problems(self, chain: Chain, side: Side) -> list[NoValue]:
        return [one for one in self._outcomes(chain, side) if isinstance(one, NoValue)]

    @functools.cached_property
    def stated(self) -> "Stated":
        table = self.answer.table
        return _stated(json.dumps({**table, "samples": table["samples"][:3], "steps": [], "hints": {}}))

    def is_another_quantity(self, chain: Chain) -> bool:
        """Whether the chain names a quantity of the model other than the target, as `L = ∏ …` may."""
        formula = self.first(chain, chain.sides[1])
        if not formula or close(formula.value, self.answer.target):
            return False
        if any(close(formula.value, one) for one in self.stated.densities):
            return True
        names_one = sum(is_probability(token.text) for token in chain.sides[1].tokens) == 1
        return bool(self.answer.table["varied"]) and names_one and not self.is_target(formula, 1, -1)

    def is_a_log_density(self, series: Series) -> bool:
        """Of the model's, up to a factor and an added constant."""
        return any(reaches(series, step) for step in self.stated.log_densities)

    def is_target(self, formula: Formula, *signs: int) -> bool:
        """Whether it is the target times one of these signs, up to any constant that may be dropped."""

        def target(sign: int, sample: int) -> Value:
            return sign * self.answer.values(sample)[""]

        if formula.value.size != self.answer.target.size or "arbitrary" in formula.met:
            return False
        if self.answer.table["varied"]:
            return any(differ_by_a_constant(formula.at, functools.partial(target, sign)) for sign in signs)
        return any(close(formula.value, target(sign, 0)) for sign in signs)

    def target(self, chain: Chain) -> Formula:
        return Formula(LineEvaluator(self.answer, chain, Reading({})), Node("name"))

    def _outcomes(self, chain: Chain, side: Side) -> Iterator[Formula | NoValue]:
        found, more = self._found.setdefault(side, ([], self._read(chain, side)))
        for at in range(MAX_LINE_READINGS + 1):
            if at == len(found) and (outcome := next(more, None)):
                found.append(outcome)
            yield from found[at : at + 1]

    def _read(self, chain: Chain, side: Side) -> Iterator[Formula | NoValue]:
        answer, head = self.answer, head_of(side.tokens)
        is_a_name = head and head.key in (
            *answer.table["targets"],
            *answer.names.definitions,
            *answer.table["fixed"],
        )
        if answer.is_label(side) and (not is_a_name or answer.is_result_label(side)):
            yield self.target(chain)
        for reading in readings(MAX_LINE_READINGS) if side.tokens else ():
            evaluator = LineEvaluator(answer, chain, reading)
            try:
                yield Formula(evaluator, evaluator.tree(side.tokens))
            except NoValue as problem:
                yield _doubt(evaluator) or problem
            except TooLarge as problem:
                yield Unreadable(str(problem))
                return


class Stated(NamedTuple):
    """Values at the first sample of what the statement gives."""

    densities: list[Value]
    symbols: list[Value]
    parts: list[Value]  # of its laws and shorthands, and the symbols too
    log_densities: list[Step]  # those that depend on the variable, at the first group of samples
    powers: list[list[Value]]  # that depend on the variable, in each density that it writes out


@functools.lru_cache(maxsize=1024)  # with variants, a class meets every form
def _stated(table: str) -> Stated:
    """They are found once for all the answers to an exercise."""
    formulas = Formulas(answer := Answer(json.loads(table), ""))
    symbols = [value for key, value in answer.values(0).items() if key]
    stated = Stated([], symbols, list(symbols), [], [])
    for chain in answer.model.chains:
        is_a_density = is_probability(chain.left.tokens[0].text)
        is_shown = (
            chain.last.sign == "sim" or answer.model.defined_by.get(chain) in answer.table["shorthands"]
        )
        if (is_a_density or is_shown) and (formula := formulas.first(chain, chain.last)):
            stated.densities.extend([formula.value] * is_a_density)
            stated.parts.extend(formula.all_values()[1:] * is_shown)
            if is_a_density and answer.table["group"] > 2 and varies(formula.at, 3):
                logs = [np.log(formula.at(sample)) for sample in range(3)]
                stated.log_densities.append({"values": logs, "is_worked_out": True})
                powers = (part for part in formula.parts() if part.kind == "power" or part.text == "exp")
                stated.powers.append([one(0) for one in map(formula.series_of, powers) if varies(one, 3)])
    return stated


def _doubt(evaluator: LineEvaluator) -> Unreadable | None:
    """Why a formula that has no value may have been misread."""
    if evaluator.arbitrary:
        return Unreadable(f"“{min(evaluator.arbitrary)}” is neither given nor defined")
    is_doubtful = evaluator.reading.guess or evaluator.met & {"derivative", "capital", "omission"}
    return Unreadable(evaluator.reading.guess or "it is not clear what it means") if is_doubtful else None


def close(one: Value, other: Value, floor: float = 0) -> bool:
    """Whether arrays of one size are equal, as far as can be told. Gaps below `floor` are nothing."""
    if one is None or other is None or one.size != other.size:
        return False
    if not (one.ndim or other.ndim):
        one, other = float(one), float(other)
        return bool(abs(one - other) <= _TOLERANCE * abs(other) + floor < math.inf)
    other = other.ravel()
    return bool(abs(one.ravel() - other).max() <= _TOLERANCE * abs(other).max() + floor < np.inf)


def proportional(one: Value, other: Value) -> bool:
    if one.size != other.size:
        return False
    one, other = one.ravel(), other.ravel()
    return bool(other.any()) and close(one * (one @ other / (one @ one)), other)


def is_among(value: Value, others: Iterable[Value]) -> bool:
    """Whether it is one of them, but for its sign."""
    return any(one.size == value.size and (close(value, one) or close(-value, one)) for one in others)


def varies(series: Series, group: int) -> bool:
    return group > 1 and not close(series(1), series(0))


def differ_by_a_constant(one: Series, other: Series) -> bool:
    return close(one(1) - one(0), other(1) - other(0), 1e-9 * np.abs(one(0)).max())


def differ_by_a_factor(one: Series, other: Series) -> bool:
    return close(one(1) / one(0), other(1) / other(0))


def in_step(one: Series, other: Series) -> bool:
    """Whether one is the other times a constant, plus a constant. It takes three samples to tell."""
    ours, theirs = [one(0), one(1), one(2)], [other(0), other(1), other(2)]
    if ours[0].ndim or theirs[0].ndim:
        ours, theirs = ([value.ravel() for value in values] for values in (ours, theirs))
    first, second, third = ((ours[i] - ours[i - 1]) / (theirs[i] - theirs[i - 1]) for i in range(3))
    return close(second / first, first**0) and close(third / first, first**0)


def reaches(series: Series, step: Step) -> bool:
    """Whether values are a step's up to a factor and, for a number that varies, up to an added constant."""
    wanted = step["values"]
    if series(0).size != wanted[0].size:
        return False
    if wanted[0].ndim:
        if proportional(series(0), wanted[0]) or proportional(series(0), wanted[0].T):
            return True
        may_drop = step["is_worked_out"] and varies(wanted.__getitem__, len(wanted))
        return may_drop and proportional(series(1) - series(0), wanted[1] - wanted[0])
    if varies(wanted.__getitem__, len(wanted)):
        return in_step(series, wanted.__getitem__)
    return close(np.abs(series(0)), abs(wanted[0]))
