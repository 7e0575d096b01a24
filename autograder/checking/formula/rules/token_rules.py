"""Rules that settle what a token is where it stands, and rewrite notation into what the grammar reads.

A rule is a function with an example. It is tried at each place, from the right, and edits the list in place.
"""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from ..refusals import MAX_NESTING, MAX_SYMBOLS, TooLarge
from ..syntax.printing import typeset
from ..syntax.tokens import (
    CLOSERS,
    OPENERS,
    SCRIPTS,
    Token,
    Tokens,
    braced,
    bracketed,
    closing,
    indicator,
    is_condition,
    is_index,
    key_of,
    split,
    with_depths,
)
from ..syntax.vocabulary import DISTRIBUTIONS
from ..table import Table

_AWAITS_OPERAND = (*OPENERS, "SIGN", "TIMES", "FUNCTION", "SUM", "PROD", "COMMA", "BAR_OPEN", "BARS_OPEN")
_MOMENTS = {"E": "E", "V": "Cov", "Var": "Cov", "Cov": "Cov"}
_COMMA = Token("COMMA", ",")


class Notation(NamedTuple):
    table: Table
    defined: Collection[str] = ()  # the letters to which the answer gives a meaning

    def knows(self, letter: str) -> bool:
        return letter in self.table["spellings"] or letter in self.defined


Rewrite = Callable[[list[Token], int, Notation], None]


class TokenRule(NamedTuple):
    example: tuple[str, str]  # two spellings that the rule makes alike
    kinds: tuple[str, ...]  # of the token at which it may apply
    apply: Rewrite


TOKEN_RULES: list[TokenRule] = []


def repaired(written: Sequence[Token], notation: Notation) -> Tokens:
    if len(written) > MAX_SYMBOLS:
        raise TooLarge(f"one formula has more than {MAX_SYMBOLS} symbols")
    if any(depth > MAX_NESTING for _, depth in with_depths(written)):
        raise TooLarge(f"it is nested more than {MAX_NESTING} deep")
    tokens = list(written)
    for rule in TOKEN_RULES:
        for at in reversed(range(len(tokens))):
            if at < len(tokens) and tokens[at].kind in rule.kinds:
                rule.apply(tokens, at, notation)
    return _paired_bars(tokens)


def phrase_key(tokens: Sequence[Token]) -> str:
    """The key of a symbol that is more than a name, such as k(X, x_*)."""
    first, *rest = (token._replace(source="") for token in tokens)
    if name := _MOMENTS.get(first.text):
        first = Token("OPERATION", "Var" if name == "Cov" and "," not in _texts(rest) else name)
    return "`" + typeset([first, *rest])


def is_phrase(key: str) -> bool:
    return key.startswith("`")


def _rule(written: str, read_as: str, *kinds: str) -> Callable[[Rewrite], Rewrite]:
    def register(apply: Rewrite) -> Rewrite:
        TOKEN_RULES.append(TokenRule((written, read_as), kinds, apply))
        return apply

    return register


def _texts(tokens: Sequence[Token]) -> list[str]:
    return [token.text for token in tokens]


def _kind(tokens: Sequence[Token], at: int) -> str:
    return tokens[at].kind if 0 <= at < len(tokens) else ""


def _arguments(tokens: list[Token], at: int) -> tuple[list[Token], int]:
    """What is in the brackets that open at `at`, if any do, and the place after them."""
    if _kind(tokens, at) not in ("OPEN", "BRACE_OPEN"):
        return [], at
    end = closing(tokens, at)
    return tokens[at + 1 : end], end + 1


def _are_names(tokens: Sequence[Token]) -> bool:
    return all(token.kind in ("LETTER", "SUBSCRIPT", "COMMA") for token in tokens)


def _keys(tokens: Sequence[Token], table: Table) -> list[str]:
    """The names among the tokens, without their indices."""
    keys: list[str] = []
    for token in tokens:
        if token.kind == "LETTER":
            keys.append(token.text)
        elif token.kind == "SUBSCRIPT" and keys and not is_index("".join(token.parts)):
            keys[-1] = key_of(keys[-1], token.parts)
    return [table["spellings"].get(key, key) for key in keys]


@_rule("k(X, x^*)", "k[X, x_*]", "LETTER", "OPERATION")
def declared_phrase(tokens: list[Token], at: int, notation: Notation) -> None:
    inner, end = _arguments(tokens, at + 1 + (_kind(tokens, at + 1) == "SUBSCRIPT"))
    if (
        inner
        and notation.table["phrases"]
        and (key := phrase_key(tokens[at:end])) in notation.table["phrases"]
    ):
        tokens[at:end] = [tokens[at]._replace(kind="LETTER", text=key)]


def primed_letter(tokens: Sequence[Token], at: int) -> int:
    """Where the prime is on the letter at `at`, as in y′ and y_n′, or 0 if it has none."""
    end = at + 1 + (_kind(tokens, at + 1) == "SUBSCRIPT")
    return (
        end
        if _kind(tokens, at) == "LETTER" and _kind(tokens, end) == "TRANSPOSE" and tokens[end].parts
        else 0
    )


@_rule("A_n'", "A'_n", "LETTER")
def primed_name(tokens: list[Token], at: int, notation: Notation) -> None:
    """After y′ = y − b, that prime is a part of a name."""
    if (name := f"{tokens[at].text}'") in notation.defined and (prime := primed_letter(tokens, at)):
        tokens[at] = tokens[at]._replace(text=name)
        del tokens[prime]


@_rule("XAX", "X A X", "LETTER")
def product_of_capitals(tokens: list[Token], at: int, notation: Notation) -> None:
    word = tokens[at].text
    is_name = notation.knows(word) or any(
        word in text for text in notation.table["targets"] + notation.table["model"]
    )
    if word.isupper() and not is_name and all(notation.knows(letter) or letter == "I" for letter in word):
        tokens[at : at + 1] = [tokens[at]._replace(text=letter) for letter in word]


@_rule(r"\Sigma y_n", r"\sum y_n", "LETTER")
def capital_sigma_as_sum(tokens: list[Token], at: int, _: Notation) -> None:
    if tokens[at].text != "Sigma" or _kind(tokens, at + 1) in (*SCRIPTS, *CLOSERS, "POWER", "SIGN"):
        return
    has_sum = any(token.kind in ("SUM", "PROD") and token.source != r"\Sigma" for token in tokens)
    if not has_sum and any(is_index("".join(token.parts)) for token in tokens[at:]):
        tokens[at] = Token("SUM", "", r"\Sigma")


@_rule(r"f|_{w = 0}", "f", "BAR")
def evaluated_at(tokens: list[Token], at: int, _: Notation) -> None:
    if _kind(tokens, at + 1) == "SUBSCRIPT" and "=" in tokens[at + 1].parts:
        del tokens[at : at + 2]


@_rule(r"P(y_n; w, \beta)", r"p(y_n \mid x_n, w)", "LETTER")
def probability(tokens: list[Token], at: int, notation: Notation) -> None:
    """It becomes a name, made of what it is about and of those conditions that matter."""
    table, (inner, end) = notation.table, _arguments(tokens, at + 1)
    subject, *given = split([one._replace(kind="BAR") if one.text == ";" else one for one in inner], "BAR")
    if tokens[at].text not in ("p", "P", "Pr") or not subject:
        return
    is_list = any(token.kind == "DOTS" for token in subject)
    if not (given or is_list or _are_names(subject) or is_condition(subject)):
        return
    about = ",".join(sorted(set(_keys(subject, table)[: 1 if is_list else None])))
    if not is_list and not _are_names(subject[:-2] if is_condition(subject) else subject):
        about = typeset(subject)
    indices = [one for one in subject if is_index("".join(one.parts)) and not is_list][:1]
    about += "_" * len(indices) + (f"={subject[-1].text}" if is_condition(subject) else "")
    conditions = {key for part in given for key in _keys(part, table)} & {*table["random"], table["variable"]}
    tokens[at:end] = [tokens[at]._replace(text=f"p({about}|{','.join(sorted(conditions))})"), *indices]


@_rule(r"\mathbb V(a \mid w)", r"\operatorname{Var}[a | w]", "LETTER", "OPERATION")
def moment(tokens: list[Token], at: int, notation: Notation) -> None:
    """Its parts are the names that it is conditional on, a bar, and the names in its subscript."""
    name = _MOMENTS.get(tokens[at].text)
    over = tokens[at + 1].parts if _kind(tokens, at + 1) == "SUBSCRIPT" else ()
    inner, end = _arguments(tokens, at + 1 + bool(over))
    if not name or not inner:
        return
    subject, *given = split(inner, "BAR") if _texts(inner).count("|") < 2 else [tuple(inner)]
    table, letter = notation.table, tokens[at].text
    is_a_name = notation.knows(letter) or letter in table["targets"] or _texts(inner) == [table["variable"]]
    is_round = tokens[min(end, len(tokens)) - 1].source[:1] != "]"
    if tokens[at].kind == "OPERATION" or given or not is_round or (table["random"] and not is_a_name):
        parts = (*(key for part in given for key in _keys(part, notation.table)), "|", *over)
        tokens[at:end] = [Token("MOMENT", name, tokens[at].source, parts), *bracketed(subject)]


@_rule(r"\max(0, a)", "relu(a)", "OPERATION")
def maximum_with_zero(tokens: list[Token], at: int, _: Notation) -> None:
    inner, end = _arguments(tokens, at + 1)
    others = [part for part in split(inner, "COMMA") if _texts(part) != ["0"]]
    if tokens[at].text.lower() == "max" and len(others) == 1 and len(inner) > len(others[0]):
        tokens[at:end] = [tokens[at]._replace(kind="FUNCTION", text="relu"), *bracketed(others[0])]


@_rule(r"diag(a_n, n = 1, \dots, N)", "diag(a_n)", "FUNCTION")
def range_of_a_diagonal(tokens: list[Token], at: int, _: Notation) -> None:
    inner, end = _arguments(tokens, at + 1)
    if tokens[at].text == "diag" and "=" in _texts(inner)[3:]:
        del tokens[at + _texts(inner).index("=", 3) : end - 1]


def _is_differential(token: Token) -> bool:
    return token.text in ("d", "partial") and token.kind in ("LETTER", "OPERATION")


def _derivatives(above: Sequence[Token], below: Sequence[Token]) -> list[Token]:
    """The operators, and any operand, of a fraction such as ∂²f / ∂a ∂b. Nothing for other fractions."""
    if not (above and len(below) > 1 and _is_differential(above[0]) and _is_differential(below[0])):
        return []
    is_second = _texts(above[1:5]) == ["^", "{", "2", "}"]
    _, *variables = split([one._replace(kind="D") if _is_differential(one) else one for one in below], "D")
    if is_second and len(variables) == 1:
        variables = [variables[0][:-4]] * 2
    operators = [one for name in reversed(variables) for one in (Token("DERIVATIVE"), *braced(name))]
    operand = above[5 if is_second else 1 :]
    return bracketed([*operators, *bracketed(operand)]) if operand else operators


@_rule(r"\frac{df}{dw}", r"(\nabla_w (f))", "FRACTION")
def derivative_as_a_fraction(tokens: list[Token], at: int, _: Notation) -> None:
    above, middle = _arguments(tokens, at + 1)
    below, end = _arguments(tokens, middle)
    tokens[at:end] = _derivatives(above, below) or tokens[at:end]


@_rule(r"\partial f / \partial w", r"(\nabla_w (f))", "TIMES")
def derivative_with_a_slash(tokens: list[Token], at: int, _: Notation) -> None:
    if tokens[at].text != "/" or not any(map(_is_differential, tokens[at + 1 : at + 2])):
        return
    start = max((place for place in range(at) if _is_differential(tokens[place])), default=at)
    end = at + 1
    for _order in range(2 if _kind(tokens, start + 1) == "POWER" else 1):
        if any(map(_is_differential, tokens[end : end + 1])):
            end = max(_arguments(tokens, end + 1)[1], end + 2)
            while _kind(tokens, end) in (*SCRIPTS, "POWER"):
                end = _arguments(tokens, end + 1)[1] if tokens[end].kind == "POWER" else end + 1
    tokens[start:end] = _derivatives(tokens[start:at], tokens[at + 1 : end]) or tokens[start:end]


@_rule(r"\nabla^2 f", r"\partial_w \nabla_w f", "OPERATION")
def derivative_as_an_operator(tokens: list[Token], at: int, notation: Notation) -> None:
    if tokens[at].text.rpartition(" ")[2] not in ("nabla", "partial"):
        return
    end, order, variable = at + 1, 1, notation.table["variable"] or "?"
    name = [Token("LETTER", variable)]
    while _kind(tokens, end) in SCRIPTS or _texts(tokens[end : end + 4]) == ["^", "{", "2", "}"]:
        if tokens[end].kind == "SUBSCRIPT" and tokens[end].parts:
            letter, *rest = parts = tokens[end].parts
            if is_index(letter) and not rest and not notation.knows(letter) and tokens[at].text == "partial":
                letter, rest = variable, list(parts)  # ∂_j
            name = [Token("LETTER", letter), *[Token("SUBSCRIPT", "_", parts=tuple(rest))] * bool(rest)]
        order += tokens[end].kind == "POWER"
        end += 4 if tokens[end].kind == "POWER" else 1
    tokens[at:end] = [Token("DERIVATIVE", "", tokens[at].source), *braced(name)] * order


@_rule(r"\int_0^1 a \, da", r"\int^1_0 da \, a", "OPERATION")
def integral(tokens: list[Token], at: int, _: Notation) -> None:
    lower, middle = _arguments(tokens, at + 1)
    upper, start = _arguments(tokens, middle)
    found = (d for d in range(start, len(tokens) - 1) if _is_differential(tokens[d]))
    if tokens[at].text != "int" or (d := next(found, 0)) == 0:
        return
    end = d + 2 + (_kind(tokens, d + 2) == "SUBSCRIPT")
    name, body = tokens[d + 1 : end], tokens[start:d]
    if not body:
        body, end = tokens[end:], len(tokens)
    limits = [_COMMA, *lower, _COMMA, *upper] if lower and upper else []
    tokens[at:end] = [Token("INTEGRAL", "", tokens[at].source), *bracketed([*name, _COMMA, *body, *limits])]


@_rule("I(y_n = 1)", "[y_n = 1]", "OPEN")
def condition_in_brackets(tokens: list[Token], at: int, _: Notation) -> None:
    inner, end = _arguments(tokens, at)
    start = at - (at > 0 and tokens[at - 1].text in ("1", "I"))
    if is_condition(inner):
        tokens[start:end] = indicator(inner)
    elif _texts(inner)[1::2] == ["="] and len(inner) == 3 and all(map(is_index, _texts(inner)[::2])):
        tokens[start:end] = [Token("LETTER", "delta"), Token("SUBSCRIPT", parts=tuple(_texts(inner)[::2]))]


@_rule(r"\sigma(a)", "sigmoid(a)", "LETTER")
def declared_function(tokens: list[Token], at: int, notation: Notation) -> None:
    """In σ(1 − σ), σ is a value and not a function."""
    letter = tokens[at].text
    functions = ({} if notation.knows("Gamma") else {"Gamma": "gamma"}) | notation.table["functions"]
    is_value = _kind(tokens, at + 1) in ("", *CLOSERS, "SUBSCRIPT", "SIGN", "TIMES")
    is_value |= _texts(tokens[at + 1 : at + 6]) == ["(", "1", "-", letter, ")"]
    if letter in functions and not is_value and len(split(_arguments(tokens, at + 1)[0], "COMMA")) == 1:
        tokens[at] = tokens[at]._replace(kind="FUNCTION", text=functions[letter])


@_rule("N(a; m, v)", r"\mathcal N(a \mid m, v)", "LETTER", "CALL", "CONSTANT")
def list_of_arguments(tokens: list[Token], at: int, notation: Notation) -> None:
    """A bar or a semicolon among arguments is a comma, and those of a constant say nothing."""
    token, (inner, end) = tokens[at], _arguments(tokens, at + 1)
    if token.kind == "CONSTANT" and _are_names(inner):
        del tokens[at + 1 : end]
    bars = sum(one.kind == "BAR" for one in inner)
    first, *others = split(inner, "COMMA", *["BAR"] * (bars % 2))
    if token.kind == "CONSTANT" or not (others or token.kind == "CALL" or len(token.text) > 2) or not first:
        return
    name = DISTRIBUTIONS.get(token.text) or {"B": "beta"}.get(token.text)
    if name and (token.text == "N" or not notation.knows(token.text)):
        token = token._replace(kind="CALL", text=name)
    tokens[at:end] = [token, *bracketed([*first, *(one for part in others for one in (_COMMA, *part))])]


def _paired_bars(tokens: list[Token]) -> Tokens:
    opened: list[str] = []
    paired: list[Token] = []
    for token in tokens:
        if token.kind in ("BAR", "BARS"):
            closes = opened[-1:] == [token.kind] and paired[-1].kind not in _AWAITS_OPERAND
            opened = opened[:-1] if closes else [*opened, token.kind]
            token = token._replace(kind=token.kind + ("_CLOSE" if closes else "_OPEN"))
        paired.append(token)
    return tuple(paired)
