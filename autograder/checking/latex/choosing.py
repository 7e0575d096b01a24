"""Which chain holds the result. It is the last one, but for the definitions and remarks that follow it."""

import re

from .answer import Answer
from .chains import Chain
from .comparing import Finding, examine, targets
from .names import head_of, is_index, key_of
from .tokens import label_key

_SPECIAL_CASE = re.compile(
    r"\b(sanity|special case|limit|no data|without (any )?data|for (example|instance)|one dimension)\b",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"\b(if|when|as|for|with|at|setting)\s*$", re.IGNORECASE)
_REPLACES = re.compile(
    r"\b(or( maybe| perhaps)?|(simplifies|reduces|equal|equivalent) to|equals|becomes"
    r"|equivalently|finally|actually|i\.e\.|that is|in (matrix|vector) (form|notation)|(answer|result)( is)?)[\s,:*]*$",
    re.IGNORECASE,
)
_TWO_RESULTS = "it is not clear which of two different formulas is the result; end with the result alone"


def final_chain(answer: Answer) -> tuple[Chain, Finding] | None:
    chains = _candidates(answer)
    if not chains:
        return None
    findings: dict[Chain, Finding] = {}

    def found(chain: Chain) -> Finding:
        if chain not in findings:
            findings[chain] = examine(answer, chain, chain.members[-1])
        return findings[chain]

    def is_claim(chain: Chain) -> bool:
        return answer.is_label(chain.members[0]) and found(chain).kind != "restates"

    # Walk back to the last chain that is right, or that claims to be the target.
    anchor = next(
        (chain for chain in reversed(chains) if found(chain).kind == "right" or is_claim(chain)), None
    )
    if anchor is None:
        last = max(
            reversed(chains), key=lambda chain: (chain.displayed and not chain.aside, chain.is_equation)
        )
        return last, found(last)
    before, after = chains[: chains.index(anchor)], chains[chains.index(anchor) + 1 :]
    if found(anchor).kind == "right":
        claim = None if answer.is_label(anchor.members[0]) else next(filter(is_claim, reversed(before)), None)
        if claim and found(claim).is_wrong and not anchor.displayed:
            return (anchor, Finding("unsure", _TWO_RESULTS)) if anchor.is_equation else (claim, found(claim))
        for chain in reversed(after):
            if anchor.members[0] and label_key(chain.members[0]) == label_key(anchor.members[0]):
                if found(chain).kind != "restates":
                    return chain, found(chain)
            elif _is_rival(answer, chain, found(chain), anchor):
                return chain, found(chain) if found(chain).kind == "unsure" else Finding(
                    "unsure", _TWO_RESULTS
                )
        return anchor, found(anchor)
    earlier = next(
        (one for one in reversed(before) if is_claim(one) and not _is_special_case(answer, one)), None
    )
    if earlier and _is_special_case(answer, anchor):
        return earlier, found(earlier)
    if earlier and found(earlier).kind == "right" and not anchor.displayed and anchor.lead_in.strip(" .\n"):
        return anchor, Finding("unsure", _TWO_RESULTS)
    unread = [
        one
        for one in after
        if one.displayed and not one.aside and found(one).kind == "unsure" and _is_named(one)
    ]
    return (unread[-1], found(unread[-1])) if unread else (anchor, found(anchor))


def _candidates(answer: Answer) -> list[Chain]:
    """The chains that are not definitions, conditions or mere mentions; failing those, all of them."""
    uses = {chain: _names_in(chain) for chain in answer.chains}
    kept: list[Chain] = []
    for chain in answer.chains:
        left, result = chain.members[0], chain.members[-1]
        if (
            chain.is_note
            or all(token.kind in ("NUMBER", "ONES") for token in result)
            or (not left and head_of(result))
        ):
            continue
        head, key = head_of(left), answer.names.defined_by.get(chain)
        if answer.is_label(left):
            # "L = 2E, where E = …" does not end with a new result, though E is a name for one.
            claim = next((one for one in reversed(kept) if answer.is_label(one.members[0])), None)
            if claim and key in uses[claim] and key != answer.names.defined_by.get(claim):
                continue
        elif head and (
            answer.names.is_given(head) or any(key in uses[one] for one in uses if one is not chain)
        ):
            if key not in answer.table["targets"] or head.power == 1:
                continue
        kept.append(chain)
    return kept or answer.chains


def _names_in(chain: Chain) -> set[str]:
    """The names in its last formula, unless that only mentions one or leaves an operation undone."""
    tokens = chain.members[-1]
    if any(token.kind == "OPERATION" for token in tokens) or (not chain.is_equation and len(tokens) < 3):
        return set()
    names = set()
    for token, following in zip(tokens, [*tokens[1:], tokens[0]], strict=True):
        parts = following.parts if following.kind == "SUBSCRIPT" else ()
        names |= {
            key_of(token.text, parts),
            key_of(token.text, [part for part in parts if not is_index(part)]),
        }
    return names


def _is_named(chain: Chain) -> bool:
    """Whether its left side could be a name for the target: it is one name, or there is none."""
    head = head_of(chain.members[0])
    return not chain.members[0] or (head is not None and head.power == 1)


def _is_rival(answer: Answer, chain: Chain, finding: Finding, right: Chain) -> bool:
    """Whether a formula after the right one could be meant to replace it."""
    if _REPLACES.search(chain.lead_in) and _is_named(chain) and not _is_special_case(answer, chain):
        return finding.kind != "restates"
    stands_out = chain.displayed or (not right.displayed and not answer.is_label(right.members[0]))
    if not stands_out or chain.aside or not _is_named(chain) or _is_special_case(answer, chain):
        return False
    if answer.is_label(right.members[0]) and chain.members[0]:
        return finding.kind == "differs" and finding.reason == str(targets(answer.table)[0].shape)
    return finding.kind != "restates"


def _is_special_case(answer: Answer, chain: Chain) -> bool:
    """Whether its sentence opens with something like "when λ = 0" or "with no data"."""
    for at in range(answer.chains.index(chain), 0, -1):
        one = answer.chains[at]
        sentence = re.split(r"[.!?]\s|\n\n(?=\S)", one.lead_in)
        if _SPECIAL_CASE.search(sentence[-1]):
            return True
        head = head_of(one.members[0] or one.members[1])
        sets_a_symbol = head and (answer.names.is_given(head) or head.letter in answer.table["sizes"])
        is_a_value = all(token.kind == "NUMBER" for token in one.members[-1]) or answer.chains[
            at + 1 : at + 2
        ] != [chain]
        if one is not chain and sets_a_symbol and is_a_value and _CONDITION.search(sentence[-1]):
            return one.is_equation or answer.chains[at + 1].members[-1][0].text in ("0", "infty")
        if len(sentence) > 1 or (one is not chain and one.displayed):
            break
    return False
