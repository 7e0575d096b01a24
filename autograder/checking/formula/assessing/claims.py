"""Checking each relation in an answer. One is called false only when no fair reading makes it true."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from ..evaluating.answer import Answer
from ..evaluating.names import head_of, is_probability
from ..evaluating.trees import nodes_of
from ..extracting.chains import Chain, Side, Sign, subject_of
from ..refusals import Misfit
from ..syntax.tokens import Token, bracketed, is_word, split
from .cases import holds_in_a_case, splits_into_cases
from .choosing import Result
from .comparing import examine, explained
from .diagnosing import contrast, diagnose
from .equality import Pair
from .formulas import Formula, Formulas, close, in_step, reaches, varies
from .mending import cures
from .slips import Claim, Slips
from .statements import gaussian_arguments

Place = tuple[Chain, Side]


def check_claims(answer: Answer, formulas: Formulas, result: Result) -> list[Claim]:
    checker, chains = _Checker(answer, formulas, result), answer.chains
    for at, chain in enumerate(chains):
        is_remark = at > chains.index(result.statement.chain)
        is_a_case = bool(answer.suppositions(chain)) and chain is not result.statement.chain
        for equation in _as_equations(answer, chain):
            checker.check(equation, may_be_false=not (is_remark or is_a_case))
    checker.agree_with_the_result()
    return sorted(checker.claims, key=lambda claim: claim.line)


def _as_equations(answer: Answer, chain: Chain) -> Iterator[Chain]:
    """Unless the model has a density of a, `a ~ N(m, v)` says what its mean and variance are."""
    arguments = gaussian_arguments(chain.last.written) if chain.last.sign == "sim" else []
    if not arguments or not chain.left.tokens or answer.model.densities(chain.left.tokens[0].text):
        yield chain
        return
    for name, value in zip(("E", "Var"), arguments[-2:], strict=True):
        moment = (Token("OPERATION", name), *bracketed(subject_of(chain)))
        sides = [answer.side(moment, chain.left.line), answer.side(value, chain.last.line)]
        yield Chain(sides, is_note=True)


class _Checker:
    def __init__(self, answer: Answer, formulas: Formulas, result: Result) -> None:
        self.answer, self.table, self.formulas, self.result = answer, answer.table, formulas, result
        self.claims: list[Claim] = []
        self.slips = Slips(formulas)
        self.has_condition = (
            False  # there was an equation such as ∇L = 0, in a variable that is not the target
        )
        self.reused = {self.reused_letter(chain) for chain in answer.chains}
        self.reused |= {letter for chain in answer.chains for letter in self.shares_of_a_loss(chain)}

    def check(self, chain: Chain, may_be_false: bool) -> None:
        is_definition = self.is_definition(chain)
        known = self.earlier_meaning(chain) if is_definition else []
        # People rescale a loss and keep its name.
        signs: set[Sign] = {"propto"} if known and known[0][0] is not chain else set()
        for before, side in pairwise(chain.sides if chain.left.tokens else chain.sides[1:]):
            if not (is_definition and before is chain.left) and self.has_value(chain, before):
                known, signs = [*known, (chain, before)], set()
            signs.add(side.sign)
            claim = Claim(chain, side, is_idle=not may_be_false or self.only_names(chain, side))
            if known:
                self.judge(claim, known, signs)
            if is_definition and claim.is_first and claim.truth == "unchecked":
                self.define(claim)
            if claim.truth == "false" and (
                not may_be_false
                or self.is_excused(claim)
                or self.belongs_to_a_case(claim)
                or self.may_be_misread(claim)
            ):
                claim.truth, claim.note = "unchecked", ""
            self.slips.trace(claim)
            self.claims.append(claim)

    def has_value(self, chain: Chain, side: Side) -> bool:
        """A side with an undefined letter is passed over, unless the whole chain is in such letters."""
        formula, last = self.formulas.first(chain, side), self.formulas.first(chain, chain.last)
        is_general = side is chain.left or bool(last and "arbitrary" in last.met)
        return formula is not None and (is_general or "arbitrary" not in formula.met)

    def only_names(self, chain: Chain, side: Side) -> bool:
        """Whether it gives a name, as `… = A` and `ε ~ N(0, 1)` do."""
        head = head_of(side.tokens)
        return side.sign == "sim" or chain.is_note or bool(head and head.key in self.answer.names.definitions)

    def is_definition(self, chain: Chain) -> bool:
        """Whether its left side is a name whose meaning is the answer's to give."""
        answer, key = self.answer, self.answer.names.defined_by.get(chain)
        if not key or answer.is_declared(key):
            return answer.is_a_given_number(key or "")
        if is_probability(key):
            return not answer.model.densities(key)
        is_entry = any(one.indices for one in answer.names.definitions[key] if one.chain is chain)
        is_taken = answer.is_result_label(chain.left) or answer.is_firm(key, is_entry)
        return not is_taken or self.formulas.is_another_quantity(chain)

    def reused_letter(self, chain: Chain) -> str:
        """A declared letter to which the chain gives a formula that its declared meaning cannot have."""
        head = head_of(chain.left.tokens)
        if not head or chain is self.result.statement.chain or self.answer.suppositions(chain):
            return ""
        if self.answer.names.is_given(head):
            name, body = (self.formulas.first(chain, side) for side in chain.sides[:2])
            is_reused = body and body.is_sure and (not name or name.value.shape != body.value.shape)
            return head.letter if is_reused else ""
        is_reused = not is_probability(head.letter) and self.answer.is_firm(head.key)
        return head.letter if is_reused and self.formulas.is_another_quantity(chain) else ""

    def shares_of_a_loss(self, chain: Chain) -> Iterator[str]:
        """In L = E + P, an undefined E is a share of the loss, though people also call the whole of it E."""
        terms = [term for term in split(chain.last.tokens, "SIGN") if term and term[0].kind != "CONSTANT"]
        for head in map(head_of, terms if terms[1:] and chain.left.tokens else ()):
            if head and head.key not in self.answer.names.definitions:
                declared = self.answer.model.definitions.get(head.key)
                if declared and all(one.is_loose for one in declared):
                    yield head.key

    def earlier_meaning(self, chain: Chain) -> list[Place]:
        """Where a left-hand side is repeated, the formula that it last had. After H = …, H⁻¹ has a value."""
        head, formula = head_of(chain.left.tokens), self.formulas.first(chain, chain.sides[1])
        heads = [(one, head_of(one.chain.left.tokens)) for one in self.claims if not one.chain.is_note]
        same = [one for one, other in heads if head and other and replace(other, power=head.power) == head]
        is_a_word = is_word(chain.left.tokens[0]) and not self.answer.is_label(chain.left)
        if (
            is_a_word
            or not same
            or not formula
            or not (earlier := self.formulas.first(same[-1].chain, same[-1].side))
        ):
            return []
        is_repeated = earlier.value.shape == formula.value.shape and self.has_value(
            same[-1].chain, same[-1].side
        )
        if is_repeated and head_of(same[-1].chain.left.tokens) != head:
            return [(chain, chain.left)]
        return [(same[-1].chain, same[-1].side)] if is_repeated else []

    def define(self, claim: Claim) -> None:
        """A definition is true, unless it is where a wrong result went wrong."""
        formula = self.formulas.first(claim.chain, claim.side)
        if not formula or not formula.is_sure:
            return
        if self.result.finding.is_wrong and (note := self.fault_in(claim.chain, formula)):
            claim.truth, claim.note, claim.pair = "false", note, Pair(formula, formula)
        else:
            claim.truth, claim.note, claim.is_idle = "true", "It is a definition.", True

    def fault_in(self, chain: Chain, formula: Formula) -> str:
        """What is wrong with giving this formula a name that people use for the target or for a loss."""
        finding, value = self.result.finding, formula.value
        key = self.answer.names.defined_by[chain]
        if key in self.answer.result_names and finding.kind == "differs" and close(value, finding.value):
            return diagnose(finding).text  # it gives the wrong result entry by entry
        if self.answer.is_label(chain.left) and finding.kind == "differs":
            is_the_result = any(close(one, finding.value) for one in (value, -value, -np.log(value)))
            return diagnose(finding).text if is_the_result and not close(-value, self.answer.target) else ""
        declared = self.answer.model.definitions.get(key, [])
        alike = [one for one in declared if len(one.indices) == len(formula.tree.free)]
        alike = [one for one in alike if one.is_loose or not one.indices]
        losses = [self.formulas.first(one.chain, one.chain.last) for one in alike]
        losses = [loss for loss in losses if not loss or loss.value.shape == value.shape]
        if (
            not losses
            or (value.ndim and not formula.tree.free)
            or not varies(formula.at, self.table["group"])
        ):
            return ""
        is_known = any(loss and in_step(formula.at, loss.at) for loss in losses)
        is_known = is_known or any(reaches(formula.at, step) for step in self.answer.steps)
        if formula.tree.free:  # it may be one example's share of a loss
            wholes = (self.formulas.first(one.chain, one.chain.last) for one in declared if not one.indices)
            is_known = is_known or any(one and in_step(formula.summed, one.at) for one in wholes)
        return (
            ""
            if is_known or self.formulas.is_another_quantity(chain)
            else "It does not follow from the model."
        )

    def judge(self, claim: Claim, known: list[Place], signs: set[Sign]) -> None:
        """Compare with the last side that has a value. After a slip, going back to the first is true too."""
        here, has_a_slip = (claim.chain, claim.side), self.result.finding.is_wrong
        self.notice_the_unknown(known, here)
        lefts = known[-1:] + (known[:1] if self.slips.claims else [])
        if claim.side.resumes:
            lefts += [(one.chain, one.side) for one in self.claims[-8:] if one.side is one.chain.last]
        # A reading that makes the two equal is likelier than one that makes them proportional.
        for place, meant in product(lefts, [signs - {"propto"}, signs] if "propto" in signs else [signs]):
            if pair := next((pair for pair in self.pairs(place, here) if pair.holds(meant)), None):
                claim.truth, claim.pair = "true", pair
                self.formulas.meant |= {place[1]: pair.left, claim.side: pair.right}
                return
        pairs, problems = list(self.pairs(known[-1], here)), self.formulas.problems(*here)
        if signs & {"approx", "to"} or not all(isinstance(problem, Misfit) for problem in problems):
            claim.note = "" if pairs else f"It has no value, because {explained(problems[0], self.table)}."
        elif pairs:
            pair = next((one for one in pairs if one.have_one_shape), pairs[0])
            if "arbitrary" in pair.left.met and (start := self.start_of(claim.chain)):
                pair = Pair(start, pair.right)  # only the start of a general rule shows that it is one
            if case := self.case_among(pairs, claim.chain):
                claim.is_a_case, claim.pair, claim.note = True, case, "It holds in one case only."
            elif pair.is_refuted(signs, has_a_slip) and not self.is_a_condition(pair):
                claim.truth, claim.pair, claim.note = "false", pair, self.diagnosis(claim, pair)
        elif (
            (left := self.formulas.first(*known[-1]))
            and left.is_sure
            and left.met & {"target", "model", "variable"}
        ):
            claim.truth, claim.note = "false", f"It is not well formed: {explained(problems[0], self.table)}."

    def start_of(self, chain: Chain) -> Formula | None:
        """Its left side, if every claim since has been true."""
        own = [one for one in self.claims if one.chain is chain]
        return own[0].pair.left if own and own[0].pair and all(one.truth == "true" for one in own) else None

    def notice_the_unknown(self, known: list[Place], here: Place) -> None:
        """An equation in the variable that only the target satisfies shows that it is being solved for."""
        answer, variable = self.answer, self.table["variable"]
        if answer.solves_for_the_variable or variable not in self.table["working_only"]:
            return
        if answer.values(0)[variable].shape != answer.target.shape:
            return
        right = self.formulas.first(*here)
        pairs = [Pair(left, right) for one in known if right and (left := self.formulas.first(*one))]
        pairs = [one for one in pairs if "variable" in one.met and not one.holds({"="})]
        answer.solves_for_the_variable = True  # supposed, so that `holds_at` puts the target in for it
        answer.solves_for_the_variable = any(one.holds_at(answer.target) for one in pairs)

    def case_among(self, pairs: list[Pair], chain: Chain) -> Pair | None:
        """To forget a case is a common slip, so where the result is wrong the split must show."""
        if self.result.finding.is_wrong and not splits_into_cases(self.answer, chain):
            return None
        is_the_result = chain is self.result.statement.chain
        return None if is_the_result else next(filter(holds_in_a_case, pairs[:4]), None)

    def pairs(self, left: Place, right: Place) -> Iterator[Pair]:
        """A side keeps the law that gave it the target's value and, if there is a slip, its true reading."""
        lefts = self.formulas.of(*left)
        earlier = next((one.pair for one in self.claims if one.side is left[1] and one.truth == "true"), None)
        is_a_mean = earlier and "operation" in earlier.right.met and "derivative" not in earlier.right.met
        if earlier and is_a_mean and close(earlier.right.value, self.answer.target):
            lefts = iter([earlier.right])
        elif earlier and self.result.finding.is_wrong and earlier.right.is_written_out:
            lefts = (one for one in lefts if one.value.shape != earlier.right.value.shape)
            lefts = iter([earlier.right, *lefts])
        return (Pair(one, other) for one in lefts for other in self.formulas.of(*right))

    def is_a_condition(self, pair: Pair) -> bool:
        """Whether it picks out values of a variable that is not the target, so that we cannot solve it."""
        if self.answer.solves_for_the_variable or "variable" not in pair.met:
            return False
        is_one_sided = ("variable" in pair.left.met) != ("variable" in pair.right.met)
        is_plain = pair.left.is_written_out and pair.right.is_written_out
        hints = [is_one_sided, self.has_condition]
        is_condition = pair.has_zero or (is_plain and (any(hints) if pair.left.value.ndim else all(hints)))
        self.has_condition |= is_condition
        return is_condition

    def is_excused(self, claim: Claim) -> bool:
        """Whether it is false only by our use of a letter, or loosely tells the model, as y = Xw does."""
        head, table = head_of(claim.chain.left.tokens), self.table
        inputs = (*table["fixed"], *table["rows"], *table["sizes"], table["variable"])
        if head and claim.is_first and head.letter in inputs and head.key not in table["targets"]:
            is_random = head.key in self.answer.model.laws and head.key != table["variable"]
            return not is_random or bool(claim.pair and "data" in claim.pair.right.met)
        return any(token.text in self.reused - {""} for side in claim.chain.sides for token in side.tokens)

    def may_be_misread(self, claim: Claim) -> bool:
        """Where the result is right, a line in the answer's own names is false only if it is nearly true.

        People give a letter two meanings, or drop an index, more often than a wild line does no harm.
        """
        if self.result.finding.is_wrong or not claim.pair:
            return False
        if claim.side.resumes and claim.side.sign == "propto":
            return True  # the words before it may name another subject, as in "prior: ∝ …"
        sides = claim.pair.left, claim.pair.right
        names = {part.text for one in sides for part in nodes_of(one.tree) if part.kind == "name"}
        own = {key for key in names & {*self.answer.names.definitions} if not self.answer.model.is_known(key)}
        is_redefined = claim.pair.left.evaluator.chain is not claim.chain
        if is_redefined and not all("variable" in one.met for one in sides):
            return True
        return bool(own or is_redefined) and not any(cures(claim.pair, claim.side.sign))

    def belongs_to_a_case(self, claim: Claim) -> bool:
        """Whether it uses a name that was defined for one case, or is true in a case supposed earlier."""
        answer, pair = self.answer, claim.pair
        if claim.chain is self.result.statement.chain or not pair:
            return False
        earlier = answer.chains[: answer.chains.index(claim.chain)] if claim.chain in answer.chains else []
        letters = {token.text for side in claim.chain.sides for token in side.tokens}
        for chain in earlier:
            if not (head := head_of(chain.left.tokens)):
                continue
            if not answer.sets_a_case(chain):
                if head.letter in letters and self.is_definition(chain) and answer.suppositions(chain):
                    return True
            elif head.letter in answer.values(0) and (number := self.formulas.first(chain, chain.last)):
                usual = answer.values(0)[head.letter]
                held = {head.letter: 0 * usual + number.value} if not number.value.ndim else {}
                if held and close(pair.left.given(held), pair.right.given(held)):
                    return True
        return False

    def diagnosis(self, claim: Claim, pair: Pair) -> str:
        """A formula for the target is told what a result would be told."""
        if close(pair.left.value, self.answer.target):
            finding = examine(self.answer, claim.chain, claim.side.tokens)
            if finding.is_wrong:
                return diagnose(finding).text
        is_equation = pair.has_zero or (pair.left.value.ndim and not pair.left.met & {"derivative", "model"})
        if pair.is_solved_for and pair.have_one_shape and is_equation:
            return "What you are deriving does not satisfy this equation."
        return contrast(pair.right.value, pair.left.value, self.table)

    def agree_with_the_result(self) -> None:
        """A right result is a true line. A wrong one is false, or follows from one that is."""
        statement, finding = self.result.statement, self.result.finding
        own = [claim for claim in self.claims if claim.chain is statement.chain]
        if not own:
            self.claims += (own := [Claim(statement.chain, statement.chain.last)])
        wrong = (side for side, one in zip(statement.sides, statement.findings, strict=True) if one.is_wrong)
        side = next(wrong) if finding.is_wrong else statement.side
        claim = next(
            (one for one in own if one.side is side), own[0] if side in statement.chain.sides else own[-1]
        )
        if finding.is_wrong and not claim.pair and (formula := self.formulas.first(claim.chain, claim.side)):
            is_usable = formula.is_sure and formula.value.shape == self.answer.target.shape
            claim.pair = (
                Pair(self.formulas.target(claim.chain), formula) if is_usable and side is claim.side else None
            )
        if finding.kind == "right" and claim.truth != "true":
            claim.truth, claim.note = "true", ""
        elif finding.is_wrong and not any(one.truth == "false" for one in self.claims):
            claim.truth, claim.note = "false", diagnose(finding).text
        elif finding.is_wrong and claim.truth == "unchecked" and claim.pair:
            claim.truth, claim.note = "false", diagnose(finding).text
            self.slips.trace(claim)
        elif finding.is_wrong and claim.truth != "false":
            claim.truth, claim.note = "carried", ""
