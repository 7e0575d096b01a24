"""Known mistakes that several exercises share. Each takes the edits that make it in that exercise."""

from collections.abc import Iterable, Mapping

from autograder.declaring import Mistake

Edits = Mapping[str, str]


def in_sizes(name: str, hint: str, edits: Edits, amounts: Iterable[float]) -> list[Mistake]:
    """One slip in each of its usual sizes. The new text says `amount`."""
    return [Mistake(name, hint, edits, first=f"amount = {amount}") for amount in amounts]


def inverted_by_entry(edits: Edits) -> Mistake:
    return Mistake("inverted_by_entry", "One over each entry of a matrix is not the matrix's inverse.", edits)


def inverted_by_term(edits: Edits) -> Mistake:
    hint = "You treat the data's term and the prior's apart. Is the inverse of a sum the sum of the inverses?"
    return Mistake("inverted_by_term", hint, edits)


def prior_subtracted(edits: Edits) -> Mistake:
    hint = "The prior's term and the data's have opposite signs in your formula. Should they?"
    return Mistake("prior_subtracted", hint, edits)


def prior_misweighted(edits: Edits) -> list[Mistake]:
    """The new text multiplies the prior's precision by `amount`."""
    hint = "Against the data, your prior counts {} as much as it should. Write out the log of its density."
    return [
        *in_sizes("prior_doubled", hint.format("twice"), edits, [2]),
        *in_sizes("prior_halved", hint.format("half"), edits, [0.5]),
    ]


def argument_squared(name: str, shown: str = "") -> Mistake:
    """`shown` is the student's parameter, if an option converts that into `name`."""
    shown = shown or name
    hint = f"It behaves as if `{shown}` were squared. Which measure of width is it, and which do you need?"
    return Mistake(f"{shown}_squared", hint, first=f"{name} = {name}**2")


def argument_ignored(name: str, neutral: int = 1, shown: str = "") -> Mistake:
    hint = f"Your result does not depend on `{shown or name}`. Where does it enter the model?"
    return Mistake(f"{shown or name}_ignored", hint, first=f"{name} = 0 * {name} + {neutral}")


def constant_per_feature(edits: Edits) -> Mistake:
    hint = "Your normaliser counts once for each feature. How many densities does the likelihood multiply?"
    return Mistake("constant_per_feature", hint, edits)


RESIDUALS_BROADCAST = Mistake(
    "residuals_broadcast",
    "You compare every output with every prediction. Which shape has a column minus a flat vector?",
    {"y - X @ w": "y[:, None] - X @ w"},
)


def inner_for_outer(edits: Edits) -> Mistake:
    hint = "Each example adds one number to every entry. For a flat vector x, what is `x @ x.T`?"
    return Mistake("inner_for_outer", hint, edits)


def told_apart(right: float, rtol: float, hints: Mapping[float, str]) -> dict[float, str]:
    """The wrong values of a number, less those that in this form lie too near the right or an earlier one."""
    kept: dict[float, str] = {}
    for value, hint in hints.items():
        if abs(value / right - 1) > rtol and all(abs(value / other - 1) > 3 * rtol for other in kept):
            kept[value] = hint
    return kept
