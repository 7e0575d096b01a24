"""Looking for a path from the model to the result. Lines may all be true, and yet derive nothing.

A path is one *link*: a formula for the target that still shows where it came from, and that the answer goes
on from. Or it is two *steps*, reached in different formulas, or one of the exercise's *last steps*.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np

from ..evaluating.algebra import Value, is_square
from ..evaluating.names import is_probability
from ..evaluating.trees import nodes_of
from ..extracting.chains import Chain, Side
from ..syntax.parsing import Node
from ..syntax.tokens import spelling, split
from .choosing import Result
from .equality import Pair
from .formulas import (
    Formula,
    Formulas,
    Series,
    close,
    differ_by_a_factor,
    is_among,
    proportional,
    reaches,
    varies,
)
from .slips import Claim
from .statements import optimised

# Evidence other than the table's steps, which are numbered from 0.
_LINK = -1
_OUTLINE = -2  # a quantity is split into others, none of which is worked out
_STATIONARY = -3  # a step is set to zero, with the very factors that the model gives it
_RULE = -4  # a function is differentiated in general, as in σ′(a) = …
_UNLISTED = -5  # and below: an operation is worked out that the exercise does not list


@dataclass(frozen=True)
class Evidence:
    side: Side
    step: int
    is_calculus: bool = False  # it works out a derivative, a moment or a density, which no rearranging does
    is_weak: bool = False  # rearranging the result would give it too, so it counts only beside other evidence
    is_last: bool = False  # the result follows from it at once


def _count(evidence: list[Evidence]) -> int:
    """How many different steps are reached in different formulas, up to three."""
    if all(one.is_weak for one in evidence):
        return 0
    worked = [one for one in evidence if one.step != _OUTLINE]
    if all(one.is_weak for one in worked) and len({one.side for one in worked}) < 2:
        return 1  # an outline, and one thing that may be taken from the result
    distinct = list(dict.fromkeys((one.side, one.step) for one in evidence))[:30]
    groups = (some for count in (3, 2, 1) for some in combinations(distinct, count))
    return next(
        len(some) for some in groups if all(len(set(part)) == len(some) for part in zip(*some, strict=True))
    )


class Path:
    """The evidence in an answer, before it first states the result and after."""

    def __init__(self, formulas: Formulas, result: Result, claims: list[Claim]) -> None:
        answer, final = formulas.answer, formulas.first(result.statement.chain, result.statement.side)
        self.final = final
        self.in_result = final.all_values() if final else []
        self.result_chain, self.result_tokens = result.statement.chain, result.statement.side.tokens
        self.sources: list[Formula] = []  # those so far that are steps, or true of the model
        self.held: dict[Formula, list[int]] = {}
        self.unlisted: list[Value] = []  # the outcomes of operations that are not among the steps
        self.answer, self.table, self.formulas = answer, answer.table, formulas
        self.is_target = formulas.is_target
        self.true = {claim.side: claim for claim in claims if claim.truth == "true"}
        self.cases = {claim.side: claim.pair for claim in claims if claim.is_a_case and claim.pair}
        self.slipped = {claim.side: claim for claim in claims if claim.truth in ("false", "carried")}
        self.before: list[Evidence] = []
        self.after: list[Evidence] = []
        self.leading: list[Side] = []  # the formulas before the result
        evidence, link = self.before, None
        chains = dict.fromkeys([*answer.chains, *(claim.chain for claim in claims)])
        for chain in sorted(chains, key=lambda one: one.left.line or one.last.line):
            for side in (side for side in chain.sides if side.tokens and not answer.is_label(side)):
                evidence += [link] if link else []
                found = list(self.evidence_in(chain, side))
                link = next((one for one in found if one.step == _LINK), None)
                evidence += [one for one in found if one is not link]
                if all(one.is_weak for one in found) and self.is_the_result(chain, side):
                    evidence = evidence if self.is_a_plan(chain, side) else self.after
                self.leading += [side] if evidence is self.before else []

    @property
    def is_whole(self) -> bool:
        """What only follows the result may be that result taken apart, so more is asked of it."""
        if any(one.step == _LINK for one in self.before) or _count(self.before) > 1:
            return True
        if any(one.is_last for one in self.before):
            return True
        calculus = [one.step for one in self.before + self.after if one.is_calculus]
        return _LINK in calculus or (bool(calculus) and _count(self.before + self.after) > 2)

    @property
    def is_begun(self) -> bool:
        is_begun_after = _count(self.after) > 1 or any(one.is_calculus or one.is_last for one in self.after)
        return _count(self.before) > 0 or is_begun_after

    @property
    def is_attempted(self) -> bool:
        """Whether a line that slipped is about a step, or is differentiated, short of the result."""
        lefts = {claim.chain: claim.pair.left for claim in self.slipped.values() if claim.pair}
        about = [
            one
            for chain, one in lefts.items()
            if (one.met & {"model", "operation"} or not chain.left.tokens) and not self.is_target(one, 1)
        ]
        is_a_step = any(reaches(one.at, step) for one in about for step in self.answer.steps)
        is_differentiated = any(
            claim.pair and claim.pair.left.tree.kind == "derivative" and claim.chain in lefts
            for claim in self.true.values()
        )
        return is_a_step or (len(lefts) > 1 and is_differentiated)

    def is_last(self, step: int, formula: Formula) -> bool:
        """A formula that is the result, or holds it, is not the step before it."""
        if not self.answer.steps[step].get("is_last") or not formula.is_written_out:
            return False
        return not (self.is_target(formula, 1, -1) or formula.encloses(-self.answer.target))

    def is_a_coefficient(self, step: int) -> bool:
        """A number that is free of the unknown, such as a count. Rearranging the result shows those too."""
        values = self.answer.steps[step]["values"]
        is_constant = not values[0].ndim and not varies(values.__getitem__, len(values))
        return is_constant and self.answer.solves_for_the_variable

    def is_the_result(self, chain: Chain, side: Side) -> bool:
        formula = self.formulas.first(chain, side)
        return bool(formula and formula.is_written_out and self.is_target(formula, 1))

    def is_a_plan(self, chain: Chain, side: Side) -> bool:
        """Whether it has a name, as in J = J₁ + J₂, that is only worked out on the way to the result."""
        chains, names = self.answer.chains, self.answer.names
        if chain not in chains or not (formula := self.formulas.first(chain, side)):
            return False
        between = chains[chains.index(chain) + 1 : chains.index(self.result_chain)]
        own = (part.text for part in nodes_of(formula.tree) if not self.answer.model.is_known(part.text))
        return any(one.chain in between for key in own for one in names.meanings(key, chain)[:1])

    def evidence_in(self, chain: Chain, side: Side) -> Iterator[Evidence]:
        pair = self.true[side].pair if side in self.true else None
        operand = optimised(side.written, "min", "max")
        formula = pair.right if pair else self.formulas.meant.get(side)
        formula = formula or self.formulas.first(chain, self.answer.side(operand) if operand else side)
        if not formula:
            yield from self.in_its_terms(chain, side)
        if not formula or self.wraps_the_result(formula):
            return
        steps = self.held_by(formula)
        if steps and self.is_another_form(chain, side, formula):
            yield Evidence(side, _OUTLINE, is_weak=True)
            return
        is_sound = side not in self.slipped
        for step in steps:
            is_last = is_sound and self.is_last(step, formula)
            yield Evidence(side, step, is_weak=self.is_a_coefficient(step), is_last=is_last)
        if not chain.left.tokens and formula.is_written_out and not self.is_target(formula, 1, -1):
            yield from self.described(chain, formula)
        if "target" in formula.met and formula.tree.args and not self.holds_for_any_target(chain):
            is_weak = "variable" in formula.met or not _is_set_to_zero(chain)
            yield from (
                Evidence(side, at, is_weak=is_weak) for at in self.steps([partial(self.unsolved, formula)])
            )
        if self.is_target(formula, 1, -1):
            yield from self.link(side, formula, bool(steps))
        if (case := self.cases.get(side)) and side is chain.sides[1]:
            yield from self.in_one_case(side, case)
        if pair:
            yield from self.worked_out(chain, side, pair)
            yield from self.set_to_zero(side, pair)
            if not steps and self.is_in_result(formula) and self.held_by(pair.left):
                yield Evidence(side, _OUTLINE)  # a step is simplified into a part of the result
        is_modelled = pair and pair.met & {"model", "density", "operation"} and "arbitrary" not in pair.met
        is_modelled = is_modelled and not (formula.is_written_out and self.is_target(formula, 1))
        self.sources += [formula] if (steps and is_sound) or is_modelled else []

    def holds_for_any_target(self, chain: Chain) -> bool:
        """As (x − μ)² = x² − 2μx + μ² does, which therefore says nothing of μ."""
        claims = [self.true.get(side) for side in chain.sides[1:]]
        pairs = [one.pair for one in claims if one and one.pair and "constant" not in one.pair.met]
        other = {"": 1.3 * self.answer.target}
        return len(pairs) == len(claims) and all(
            "target" in one.left.met and close(one.left.given(other), one.right.given(other)) for one in pairs
        )

    def held_by(self, formula: Formula) -> list[int]:
        """The steps among its parts. A lone density, or a symbol spelled out, only repeats the model."""
        if formula not in self.held:
            parts, symbols = formula.parts(), self.formulas.stated.symbols
            spelled = [part for part, value in parts.items() if any(close(value, one) for one in symbols)]
            inner = {one for part in spelled for one in nodes_of(part) if one is not part}
            inner |= {formula.tree} if formula.tree.kind == "call" else set()
            inner |= set(filter(self.is_plain_algebra, parts))
            self.held[formula] = self.steps([formula.series_of(part) for part in parts if part not in inner])
        return self.held[formula]

    def is_plain_algebra(self, part: Node) -> bool:
        """Steps are matched up to a factor, so x² or 1 − x would be found with nothing of the model in it."""
        variable = self.table["variable"]
        is_a_number = bool(variable) and not self.answer.values(0)[variable].ndim
        return is_a_number and all(
            one.text == variable for one in nodes_of(part) if one.kind in ("name", "apply", "call")
        )

    def is_in_result(self, formula: Formula) -> bool:
        """Whether it is a part of the result that is more than a number, up to a factor."""
        values = [one for one in (formula.value, formula.summed(0)) if one.ndim]
        is_a_part = any(proportional(one, part) for one in values for part in self.in_result)
        return is_a_part and not self.is_target(formula, 1, -1)

    def described(self, chain: Chain, formula: Formula) -> Iterator[Evidence]:
        """Only words say what it is, as in "the Jacobian is …", so it may just be copied from the result."""
        own = {one.text for one in chain.last.tokens} & {*self.answer.names.definitions}
        is_put_in = own - {one.text for one in self.result_tokens} and len(formula.parts()) > 2
        is_weak = self.is_copied(formula) and not (is_put_in or self.answer.suppositions(chain))
        is_weak |= chain.last in self.slipped
        if self.table["variable"] in self.table["working_only"] and self.is_in_result(formula):
            yield from [Evidence(chain.last, _OUTLINE, is_weak=True)] * bool(formula.tree.args)
        for step in self.steps([formula.at], True) or self.steps([formula.summed], True):
            is_last = not is_weak and self.is_last(step, formula)
            yield Evidence(chain.last, step, is_weak=is_weak, is_last=is_last)

    def is_copied(self, formula: Formula) -> bool:
        """Whether it is a part of the result, up to a factor."""
        parts = [*map(self.final.series_of, self.final.parts())] if self.final else []
        if not formula.value.ndim and varies(formula.at, self.table["group"]):
            return any(part(0).size == 1 and differ_by_a_factor(formula.at, part) for part in parts)
        return is_among(formula.value, self.in_result) or self.is_in_result(formula)

    def shows_its_origin(self, side: Side, formula: Formula) -> bool:
        """Whether it still has something that the result has lost: cases, normalisers, powers or a part.

        The part may come from an earlier line, or be a Jacobian, which the chain rule then sums away.
        """
        if any(one.text == "iszero" for one in side.tokens):
            return all(one.text != "iszero" for one in self.result_tokens)
        if (
            self.table["varied"]
            and formula.tree.kind == "add"
            and not is_among(formula.value, self.in_result)
        ):
            terms = [formula.series_of(term)(0) for term in formula.tree.args]
            sums = [one + other for one, other in combinations(terms, 2) if np.size(one + other) == 1]
            if sum(is_among(one["values"][0], sums) for one in self.answer.steps) > 1:
                return True
        lost = [value for value in formula.all_values() if not is_among(value, self.in_result)]
        if any(some and all(is_among(one, lost) for one in some) for some in self.formulas.stated.powers):
            return True
        outcomes = [step["values"][0] for step in self.answer.steps if step["is_worked_out"]]
        jacobians = [one for one in outcomes if is_square(one) and one.size > self.answer.target.size]
        if any(is_among(one, jacobians) for one in lost):
            return True
        earlier = [value for one in self.sources for value in one.all_values() if value.size > 1]
        return any(is_among(one, earlier) and not is_among(one, self.formulas.stated.parts) for one in lost)

    def is_another_form(self, chain: Chain, side: Side, formula: Formula) -> bool:
        """Where the variable must be eliminated, a formula for the target without it is already a result."""
        is_eliminated = self.table["variable"] in self.table["working_only"] and "variable" not in formula.met
        # A lone formula keeps its steps, which is how an author learns that one is a part of the result.
        is_alone = len(self.answer.chains) == 1 and not chain.left.tokens
        return is_eliminated and not is_alone and self.is_the_result(chain, side)

    def in_its_terms(self, chain: Chain, side: Side) -> Iterator[Evidence]:
        """A sum that has no value may still have a step among its terms."""
        terms = [self.answer.side(term) for term in split(side.written, "SIGN") if term]
        found = [self.formulas.first(chain, term) for term in terms] if len(terms) > 1 else []
        values = [one.at for one in found if one and one.tree.args]
        yield from (Evidence(side, at) for at in self.steps(values))
        if any(one and "operation" in one.met and self.steps([one.at], True) for one in found):
            yield Evidence(side, _LINK if chain is self.result_chain else _OUTLINE)

    def wraps_the_result(self, formula: Formula) -> bool:
        """As in −log exp(−result). But a completed square does hold the value of its unknown."""
        if formula.tree.text == "exp" and formula.encloses(-self.answer.target):
            return True
        return self.table["variable"] not in self.table["targets"] and formula.encloses(self.answer.target)

    def steps(self, values: Sequence[Series], is_worked_out: bool = False) -> list[int]:
        wanted = (
            (at, step) for at, step in enumerate(self.answer.steps) if step["is_worked_out"] == is_worked_out
        )
        return [at for at, step in wanted if any(reaches(series, step) for series in values)]

    def link(self, side: Side, formula: Formula, has_step: bool) -> Iterator[Evidence]:
        """The formula has the target's value, or minus that."""
        is_calculus = bool(formula.met & {"operation", "density"})
        given = {*self.table["fixed"], *self.table["shorthands"], *self.table["rows"]} - {
            self.table["variable"]
        }
        shows_symbols = any(key.partition("_")[0] == token.text for key in given for token in side.tokens)
        densities = sum(is_probability(token.text) for token in side.tokens)
        if formula.tree.kind == "add" and densities:  # a loss of the model may stand for one of them
            densities += sum(self.answer.is_firm(one.text) and one.text not in given for one in side.tokens)
        if (
            has_step
            or (is_calculus and shows_symbols)
            or densities > 1
            or self.shows_its_origin(side, formula)
        ):
            yield Evidence(side, _LINK, is_calculus)
        elif not formula.is_written_out and _is_compound(side) and formula.met & {"operation", "model"}:
            yield Evidence(side, _OUTLINE)
        elif formula.is_written_out and not formula.value.ndim and self.is_target(formula, -1):
            yield Evidence(side, _OUTLINE, is_weak=True)

    def worked_out(self, chain: Chain, side: Side, pair: Pair) -> Iterator[Evidence]:
        """The steps that a true claim works out from an operation, or from a quantity of the model."""
        found = ((one, self.formulas.first(chain, one)) for one in chain.sides)
        source, operation = next(
            ((one, f) for one, f in found if f and f.met & {"operation", "model", "density"}), (side, None)
        )
        if not operation or pair.has_zero or self.wraps_the_result(operation) or self.is_target(operation, 1):
            return
        written = next((one for one in (pair.right, pair.left) if one.is_written_out), None)
        values: list[Series] = [partial(self.unsolved, written), operation.at] if written else [pair.right.at]
        steps = self.steps(values, is_worked_out=True)
        holds_a_step = self.held_by(pair.left) or self.held_by(pair.right)
        if not (steps or holds_a_step) and written and "operation" in operation.met:
            yield from self.off_the_list(source, operation, written)
        for step in steps:
            if written:
                yield Evidence(
                    source, step, "operation" in operation.met, is_last=self.is_last(step, written)
                )
            elif _is_compound(side) or (
                "derivative" in pair.right.met and "model" in pair.left.met - pair.right.met
            ):
                yield Evidence(source, _OUTLINE)

    def in_one_case(self, side: Side, pair: Pair) -> Iterator[Evidence]:
        """Where a step is worked out case by case, each case is a step."""
        if pair.right.is_written_out and not pair.left.is_written_out and self.steps([pair.left.at], True):
            yield from [] if self.is_target(pair.left, 1, -1) else [self.as_unlisted(side, pair.right.value)]

    def as_unlisted(self, side: Side, outcome: Value) -> Evidence:
        self.unlisted.append(outcome)
        same = next((at for at, one in enumerate(self.unlisted) if proportional(one, outcome)), 0)
        return Evidence(side, _UNLISTED - same)

    def is_on_the_model(self, operation: Formula) -> bool:
        """Whether it reads one of the model's quantities, under the model's name or the answer's own."""
        own = (part for part in nodes_of(operation.tree) if part.kind in ("name", "index"))
        return "model" in operation.met or any(
            self.formulas.is_a_log_density(operation.series_of(part)) for part in own
        )

    def off_the_list(self, side: Side, operation: Formula, outcome: Formula) -> Iterator[Evidence]:
        """An operation on the model counts, and so does one on a name of its own that the result uses."""
        names = {part.text.rstrip("'") for part in nodes_of(operation.tree)}
        if "arbitrary" in operation.met:
            if names & {*self.table["functions"].values(), *self.answer.names.definitions}:
                yield Evidence(side, _RULE, is_weak=True)
        elif self.is_on_the_model(operation) or (
            names & {*self.answer.names.definitions} and self.is_in_result(outcome)
        ):
            if self.steps([outcome.summed]) or self.is_target(outcome, -1):
                return
            yield self.as_unlisted(side, outcome.summed(0))

    def set_to_zero(self, side: Side, pair: Pair) -> Iterator[Evidence]:
        """An equation in the unknown sets the difference of its sides to zero, and that may be a step."""
        if not self.answer.solves_for_the_variable or not pair.have_one_shape:
            return
        if "name" in (pair.left.tree.kind, pair.right.tree.kind):
            return

        def difference(sample: int) -> Value:
            left, right = self.unsolved(pair.left, sample), self.unsolved(pair.right, sample)
            is_void = close(left, right) or (left.ndim and right.ndim and left.shape != right.shape)
            return 0 * left if is_void else left - right

        for at in self.steps([difference]):
            is_exact = close(np.abs(difference(0)), np.abs(self.answer.steps[at]["values"][0]))
            yield Evidence(side, _STATIONARY if pair.has_zero and is_exact else at, is_weak=True)

    def unsolved(self, formula: Formula, sample: int) -> Value:
        """Its value with the variable in the place of the target, as when ŵ is written for w."""
        variable = self.table["variable"]
        if "target" not in formula.met or "variable" in formula.met or variable not in self.table["targets"]:
            return formula.at(sample)
        return formula.given({"": self.answer.values(sample)[variable]}, sample)


def _is_set_to_zero(chain: Chain) -> bool:
    return len(chain.sides) == 2 and any(spelling(side.tokens) == "0" for side in chain.sides)


def _is_compound(side: Side) -> bool:
    densities = sum(token.text[:2] == "p(" or token.kind == "MOMENT" for token in side.tokens)
    return densities > 1 or any(token.kind in ("SUM", "PROD", "INTEGRAL") for token in side.tokens)
