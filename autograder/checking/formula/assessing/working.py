"""What the working earns. It earns nothing only when all of it was understood, and none of it is a step."""

from ...verdict import Verdict
from ..evaluating.answer import Answer
from ..evaluating.names import is_a_number, is_probability
from ..extracting.chains import Chain
from .choosing import Result
from .formulas import Formulas
from .paths import Path
from .slips import Claim

SHARE_AFTER_A_SLIP = 0.5
# More words than these may be an argument, which a person must read.
_WORDS_IN_ANY_ANSWER, _WORDS_FOR_EACH_FORMULA = 8, 6
_TOKENS_IN_A_MENTION, _TOKENS_IN_A_REMARK = 5, 15
_ADVICE = (
    "Start from the model, or from a result that the question gives, and write each step as an equation."
)


def mark_working(answer: Answer, formulas: Formulas, result: Result, claims: list[Claim]) -> Verdict:
    points, finding = answer.table["working_points"], result.finding
    path = Path(formulas, result, claims)
    slips = [claim.line for claim in claims if claim.truth == "false"]
    is_carried = len(slips) == 1 and any(claim.truth == "carried" for claim in claims)

    def review(reason: str) -> Verdict:
        return Verdict("review", None, points, f"A person will mark it, because {reason}")

    if slips and finding.kind == "unsure":
        return review("it does not reach a result that could be checked.")
    if len(slips) == 1 and (path.is_whole or (is_carried and (path.is_begun or path.is_attempted))):
        if again := next((claim for claim in claims if claim.may_slip_again), None):
            return review(f"line {again.line} may be a second slip, after the one on line {slips[0]}.")
        message = f"It sets out from the model, and has one slip, on line {slips[0]}."
        return Verdict("partial", points * SHARE_AFTER_A_SLIP, points, message)
    if path.is_whole and not slips and finding.kind == "right":
        return Verdict(
            "correct", points, points, "It leads from the model to the result, and no line is false."
        )
    if path.is_whole and finding.is_wrong:
        return Verdict("wrong", 0, points, f"It has more than one slip, on lines {slips[0]} and {slips[1]}.")
    if path.is_whole:
        return review(
            "several lines seem false." if slips else "it does not reach a result that could be checked."
        )
    is_worked = finding.is_wrong and sum(claim.truth in ("true", "carried") for claim in claims) > 1
    if path.is_begun or is_worked or (is_carried and len(claims) > 2):
        return review(f"only a part of a path from the model was found. {_ADVICE}")
    if finding.kind == "unsure" or any(_may_be_a_step(claim, path) for claim in claims):
        return review(f"not all of it could be followed. {_ADVICE}")
    leading = [one for one in answer.chains if one.last in path.leading and one is not result.statement.chain]
    if any(_prepares(answer, chain, claims) for chain in leading):
        return review(f"no path was found in what comes before the result. {_ADVICE}")
    written = sum(bool(chain.left.tokens or chain.displayed) for chain in answer.chains)
    if answer.words > _WORDS_IN_ANY_ANSWER + _WORDS_FOR_EACH_FORMULA * max(written, 1):
        return review(f"it is in words. {_ADVICE}")
    return Verdict("wrong", 0, points, f"No line leads from the model to the result. {_ADVICE}")


def _prepares(answer: Answer, chain: Chain, claims: list[Claim]) -> bool:
    """Whether it sets up a case, a name, a law or a formula of the answer's own, as padding seldom does."""
    if not chain.left.tokens:
        return len(chain.last.tokens) > _TOKENS_IN_A_MENTION
    if any(claim.chain is chain and claim.truth in ("false", "carried") for claim in claims):
        return False
    if chain.last.sign == "sim":
        laws = (one for one in answer.model.chains if one.last.sign == "sim")
        return all(_subject(one) != _subject(chain) for one in laws)
    key = answer.names.defined_by.get(chain)
    is_entry = any(one.indices for one in answer.names.definitions.get(key or "", ()) if one.chain is chain)
    is_the_target = key in answer.table["targets"] and not is_entry
    is_own = key and not (is_probability(key) or answer.is_declared(key) or is_the_target)
    return bool(is_own) or (answer.sets_a_case(chain) and is_a_number(chain.last.tokens))


def _subject(law: Chain) -> str:
    return law.left.tokens[0].text.partition("|")[0]


def _may_be_a_step(claim: Claim, path: Path) -> bool:
    """Whether it could be on a route that the exercise does not know. Plain algebra cannot."""
    if claim.truth == "unchecked":
        return not claim.is_idle or (claim.side not in path.leading and _is_a_long_equation(claim))
    if claim.truth != "true" or not claim.pair or claim.side.sign == "sim" or claim.chain.is_note:
        return False
    pair = claim.pair
    if pair.has_zero or path.is_target(pair.right, 1, -1) or not pair.met & {"operation", "density"}:
        return False
    return "operation" in pair.met or (claim.side in path.leading and pair.right.is_written_out)


def _is_a_long_equation(claim: Claim) -> bool:
    """After the result, a short one is a remark. A long one may be its proof."""
    return bool(claim.chain.left.tokens) and len(claim.side.tokens) > _TOKENS_IN_A_REMARK
