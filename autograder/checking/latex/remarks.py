"""What the English words before a formula say about its part in the answer."""

import re

from .answer import Answer
from .chains import Chain
from .names import head_of

_SPECIAL_CASE = re.compile(
    r"\b(sanity|special case|limit|no data|without (any )?data|for (example|instance)|one dimension)\b",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"\b(if|when|as|for|with|at|setting)\s*$", re.IGNORECASE)
_REPLACES = re.compile(
    r"\b(or( maybe| perhaps)?|(simplifies|reduces|equal|equivalent) to|equals|becomes"
    r"|equivalently|finally|actually|i\.e\.|that is|in (matrix|vector) (form|notation)"
    r"|(answer|result)( is)?)[\s,:*]*$",
    re.IGNORECASE,
)
_CONCLUDES = re.compile(
    r"\b(so|hence|thus|therefore|then|gives?|giving|get|obtain|yields?|adding|combining|together|answer|result)\b",
    re.IGNORECASE,
)
_REASON = re.compile(r"\b(since|because|as|not|minus|negative|opposite|unlike|than)\b", re.IGNORECASE)


def _sentences(chain: Chain) -> list[str]:
    return re.split(r"[.!?]\s|\n\n(?=\S)", chain.lead_in)


def replaces(chain: Chain) -> bool:
    return bool(_REPLACES.search(chain.lead_in))


def concludes(chain: Chain) -> bool:
    return replaces(chain) or bool(_CONCLUDES.search(_sentences(chain)[-1]))


def gives_a_reason(chain: Chain) -> bool:
    return not chain.is_equation and bool(_REASON.search(" ".join(chain.lead_in.split()[-2:])))


def is_special_case(answer: Answer, chain: Chain) -> bool:
    """Whether its sentence opens with something like "when λ = 0" or "with no data"."""
    for at in range(answer.chains.index(chain), 0, -1):
        one = answer.chains[at]
        sentence = _sentences(one)
        if _SPECIAL_CASE.search(sentence[-1]):
            return True
        head = head_of(one.members[0] or one.members[1])
        sets_a_symbol = head and (answer.names.is_given(head) or head.letter in answer.table["sizes"])
        is_a_value = all(token.kind == "NUMBER" for token in one.members[-1]) or answer.chains[
            at + 1 : at + 2
        ] != [chain]
        if one is not chain and sets_a_symbol and is_a_value and _CONDITION.search(sentence[-1]):
            return one.is_equation or answer.chains[at + 1].members[-1][0].text in ("0", "infty")
        if len(sentence) > 1 or (one is not chain and one.displayed and one.is_equation):
            break
    return False
