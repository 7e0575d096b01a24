"""Cutting an answer into chains: formulas joined by `=`, which may run over rows and displays."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from ..refusals import MAX_CHARACTERS, MAX_FORMULAS, TooLarge
from ..rules.text_rules import as_latex
from ..rules.token_rules import Notation, primed_letter, repaired
from ..syntax.lexemes import WORDS, symbol
from ..syntax.lexing import tokenise
from ..syntax.tokens import (
    CLOSERS,
    OPENERS,
    SCRIPTS,
    Token,
    Tokens,
    bracketed,
    is_condition,
    is_index,
    label_key,
    split,
)
from ..syntax.vocabulary import ACCENTS, DISTRIBUTIONS, GREEK
from ..table import Table
from .regions import regions

Sign = Literal["=", "propto", "approx", "sim", "to"]

_SEPARATORS = ("BREAK", "GAP", "THEN", "PROSE", "COMMA", "STOP", "ASIDE")
_SIGNS: dict[str, Sign] = {"propto": "propto", "sim": "sim"}
_SIGNS |= dict.fromkeys(("approx", "simeq", "cong", "doteq"), "approx")
_SIGNS |= dict.fromkeys(("to", "rightarrow", "gg", "ll"), "to")


@dataclass(eq=False)
class Side:
    """One formula of a chain."""

    written: Tokens
    sign: Sign = "="  # before it
    line: int = 0  # of that sign, or else of its first token
    tokens: Tokens = ()  # what the token rules make of it
    resumes: bool = False  # words or formulas came before its sign, so which chain it continues is a guess

    @property
    def is_boxed(self) -> bool:
        return bool(self.written) and all(token.is_boxed for token in self.written)


@dataclass(eq=False)
class Chain:
    sides: list[Side]  # a left-hand side, which may be empty, then each right-hand side
    displayed: bool = False
    sentence: int = 0  # equal for the chains of one sentence
    words_before: int = 0  # in the whole answer, up to here
    is_beside: bool = False  # written beside a step, so the next row does not continue it
    is_note: bool = False  # written under a brace or in a bracketed remark, so never the result
    is_conditional: bool = False  # a condition such as k ≠ j stands in its sentence, or before it

    @property
    def left(self) -> Side:
        return self.sides[0]

    @property
    def last(self) -> Side:
        return self.sides[-1]


@dataclass
class _Piece:
    tokens: list[Token] = field(default_factory=list)
    after: set[str] = field(default_factory=lambda: {"REGION"})  # the kinds of separator before it
    displayed: bool = False
    sentence: int = 0
    words_before: int = 0


def read_chains(text: str, table: Table) -> tuple[list[Chain], int]:
    """The chains, and how many words of prose are around them."""
    if len(text) > MAX_CHARACTERS:
        raise TooLarge(f"it is longer than {MAX_CHARACTERS} characters")
    chains: list[Chain] = []
    *pieces, end = _pieces(as_latex(text, _declared_words(table)))
    for piece in pieces:
        _add(piece, chains, table)
        if len(chains) > MAX_FORMULAS or sum(len(chain.sides) for chain in chains) > 2 * MAX_FORMULAS:
            raise TooLarge(f"it has more than {MAX_FORMULAS} formulas")
    conditions = [piece.sentence for piece in pieces if _compares_entries(piece.tokens)]
    for chain in chains:
        chain.is_conditional = bool(conditions) and conditions[0] <= chain.sentence
        first, rest = chain.left, [side for side in chain.sides[1:] if side.written]
        chain.sides = [first, *rest] if rest else [Side(()), first]
    chains = [chain for chain in chains if chain.last.written]
    defined = {chain.left.written[0].text for chain in chains if 0 < len(chain.left.written) < 3}
    notation = Notation(table, defined | _primed_names(chains, table))
    for chain in chains:
        for side in chain.sides:
            side.tokens = repaired(_with_subject(side, chain), notation)
    return chains, end.words_before


def read_equations(equations: list[str], table: Table) -> list[Chain]:
    """What an author declares. None continues the one before it."""
    return [chain for equation in equations for chain in read_chains(f"$${equation}$$", table)[0]]


def subject_of(chain: Chain) -> Tokens:
    """The `a | b` of a chain that starts with `a | b ~` or `p(a | b) =`."""
    left = chain.left.written
    if chain.sides[1].sign == "sim":
        return left
    is_probability = [token.text.lower() for token in left[:2]] == ["p", "("]
    return left[2:-1] if is_probability and len(split(left, "LETTER")) == 2 else ()


def _primed_names(chains: list[Chain], table: Table) -> set[str]:
    """A given symbol has no derivative, so y′ = … defines a name, unless primes transpose its formula too."""
    inputs = {*table["fixed"], *table["rows"], *table["sizes"], table["variable"]}
    names: set[str] = set()
    for chain in chains:
        left, body = chain.left.written, chain.last.written
        rest = [token.text for token in left[1:] if token.kind not in SCRIPTS]
        if primed_letter(left, 0) and left[0].text in inputs and rest in ([], ["^", "{", "2", "}"]):
            primes = sum(token.kind == "TRANSPOSE" and bool(token.parts) for token in body)
            own = sum(f"{one.text}'" in names for at, one in enumerate(body) if primed_letter(body, at))
            if primes == own and all(token.kind != "DOTS" for token in body):
                names.add(f"{left[0].text}'")
    return names


def _with_subject(side: Side, chain: Chain) -> Tokens:
    """Read `a ~ F(m)` and `p(a) = F(m)` as `p(a) = F(a, m)`."""
    tokens, subject = side.written, subject_of(chain)
    if not subject or not tokens:
        return tokens
    if side is chain.left:
        return (Token("LETTER", "p"), *bracketed(subject))
    name = DISTRIBUTIONS.get(tokens[0].text)
    parameters = 1 if name in ("Bernoulli", "Poisson") else 2
    if name and len(split(tokens[2:-1], "COMMA", "BAR")) == parameters:
        return (*tokens[:2], *split(subject, "BAR")[0], Token("COMMA", ","), *tokens[2:])
    return tokens


def _compares_entries(tokens: list[Token]) -> bool:
    """As k = j and y_n > 0 do."""
    match tokens:
        case [one, sign, other] if is_index(one.text) and is_index(other.text):
            return sign.kind in ("EQUALS", "RELATION")
        case [_, index, sign, number] if is_index("".join(index.parts)) and number.kind == "NUMBER":
            return sign.kind in ("EQUALS", "RELATION")
    return False


def _declared_words(table: Table) -> list[str]:
    found = re.findall("[A-Za-z]{2,}", " ".join([*table["targets"], *table["spellings"]]))
    return sorted(word for word in {*found} - GREEK - WORDS - {*ACCENTS.values()} if len(word) < 4)


def _add(piece: _Piece, chains: list[Chain], table: Table) -> None:
    first, *rest = sides = _sides(piece.tokens)
    current = chains[-1] if chains else None
    if current and _runs_on(current, piece, sides):
        if current.is_beside and "BREAK" in piece.after:
            current = _resumed(chains, piece, table)
        current.last.written += first.written
        current.sides += rest
    elif current and rest and not first.written:
        rest[0].resumes = "PROSE" in piece.after or (len(chains) > 1 and current.is_beside)
        _resumed(chains, piece, table).sides += rest
    elif first.written or rest:
        is_note = "ASIDE" in piece.after
        is_beside = is_note or not piece.after & {"BREAK", "REGION", "THEN", "SENTENCE"}
        chains.append(Chain(sides, piece.displayed, piece.sentence, piece.words_before, is_beside, is_note))


def _pieces(text: str) -> Iterator[_Piece]:
    """Each run of mathematics, and then an empty piece that counts all the words."""
    piece, word = _Piece(), ""  # the word that stands directly before the piece
    for region in regions(text):
        piece.after.add("REGION")
        if region.kind == "prose":
            _pass_over(region.text, piece)
            word = _last_word(region.text)
            continue
        is_plain = region.kind == "undelimited"
        word *= region.kind == "inline"
        for run in _runs(tokenise(region.text, is_plain, region.line)):
            if isinstance(run, Token):
                piece.after.add(run.kind)
                piece.sentence += run.kind == "BREAK"
                _pass_over(f"{run.text} " if run.kind in ("PROSE", "STOP") else "", piece)
                word = (
                    _last_word(run.text) if run.kind == "PROSE" else word * (run.kind == "GAP" and is_plain)
                )
                continue
            if word and run[0].kind == "EQUALS":  # as in "the variance = …"
                run.insert(0, symbol(word, word, in_script=True)._replace(line=run[0].line))
            if is_plain and "PROSE" in piece.after and "GAP" not in piece.after:
                piece.after.add("SENTENCE")
            piece.tokens = run
            piece.displayed = region.kind != "inline" and (
                "SENTENCE" not in piece.after or "BREAK" in piece.after
            )
            yield piece
            piece, word = _Piece([], set(), False, piece.sentence, piece.words_before), ""
        piece.sentence += region.kind == "display"
        piece.after.discard("ASIDE")  # a remark that holds only words ends with its region
    yield piece


def _last_word(prose: str) -> str:
    return "".join(re.findall(r"([A-Za-z]{2,}) *$", prose[-40:]))


def _pass_over(prose: str, piece: _Piece) -> None:
    if words := len(re.findall(r"[^\W\d_]+", prose)):
        piece.after.add("PROSE")
        piece.words_before += words
    piece.sentence += bool(re.search(r"[.!?](\s|$)|\n\s*\n", prose))


def _runs(tokens: list[Token]) -> Iterator[Token | list[Token]]:
    """The separators outside all brackets, and the runs of tokens between them."""
    run: list[Token] = []
    opened: list[int] = []
    remarks: list[Token] = []  # words in brackets, which may hold a definition
    for at, token in enumerate(tokens):
        following = next(
            (one.kind for one in tokens[at + 1 : at + 4] if one.kind not in ("BREAK", "GAP")), ""
        )
        if token.kind == "GAP" and following == "EQUALS" and run:
            continue
        if token.kind == "BREAK" and following == "EQUALS":
            opened.clear()  # a bracket left open spoils one step, not all that follow
        token = _in_its_place(token, run)
        if token.kind in _SEPARATORS and not opened and not (token.kind == "COMMA" and _is_given(run)):
            if run:
                yield run
            yield token
            run = []
        elif token.kind not in ("BREAK", "GAP"):
            run.append(token)
            if token.kind in OPENERS:
                opened.append(len(run) - 1)
            elif token.kind in CLOSERS and opened:
                start = opened.pop()
                kinds = {one.kind for one in run[start:]}
                is_relation = not start and kinds & {"EQUALS", "RELATION"} and not is_condition(run[1:-1])
                if ("PROSE" in kinds or is_relation) and run[start].kind == "OPEN":
                    remarks += [Token("ASIDE"), *run[start + 1 : -1]]
                    del run[start:]
    if run:
        yield run
    if remarks:
        yield from _runs(remarks)


def _in_its_place(token: Token, run: list[Token]) -> Token:
    """A full stop may multiply, a ! may exclaim, and an arrow after one name says what it tends to."""
    product = r"\.(?:[A-Za-z(]| *\\(?:math|bold|vec|frac|sum|log|left|sigma|mu|beta)| [a-z]_)"
    if token.kind == "STOP" and run and re.match(product, token.source):
        return token._replace(kind="TIMES")
    if token.kind == "FACTORIAL" and not run:
        return token._replace(kind="STOP")
    if _SIGNS.get(token.text) == "to" and 0 < len(run) < 3 and run[0].kind == "LETTER":
        return token._replace(kind="EQUALS")
    return token


def _is_given(run: list[Token]) -> bool:
    """Whether the run is the start of something like `w | X, y`."""
    kinds = [token.kind for token in run[:12] if token.kind not in ("LETTER", "SUBSCRIPT", "COMMA")]
    return len(run) < 12 and kinds == ["BAR"]


def _sides(tokens: list[Token]) -> list[Side]:
    """Split at each `=`. What follows another relation, as in `= A > 0`, is a remark."""
    sides = [Side((), line=tokens[0].line)]
    depth = start = 0
    for at, token in enumerate(tokens):
        depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
        if depth > 0 or token.kind not in ("EQUALS", "RELATION"):
            continue
        sides[-1].written, start = tuple(tokens[start:at]), at + 1
        is_law = token.text == "sim" and any(one.text in DISTRIBUTIONS for one in tokens[start : start + 1])
        if token.kind == "RELATION" and not is_law:
            introduces = at == 1 and token.text == "in" and tokens[0].text.isupper()
            return sides if len(sides) > 1 or introduces else [Side(())]
        command = re.match(r"\\([a-z]*)|", token.source)
        sides.append(Side((), _SIGNS.get(command[1] if command else "", "="), token.line))
    sides[-1].written = tuple(tokens[start:])
    return sides


def _runs_on(chain: Chain, piece: _Piece, sides: list[Side]) -> bool:
    """Whether the piece is more of the last formula, which was too long for its row."""
    first, last = sides[0].written, chain.last.written
    if not first or piece.after & {"THEN", "ASIDE"}:
        return False
    if not last and len(sides) == 1:
        return True
    if "PROSE" in piece.after or "STOP" in piece.after:
        return False
    if not last or last[-1].kind in ("SIGN", "TIMES", "SUM", "PROD") or first[0].kind == "TIMES":
        return True
    if first[0].is_boxed and not last[-1].is_boxed:
        return False
    if first[0].kind == "SIGN":
        return first[0].text == "+" or (len(sides) == 1 and "COMMA" not in piece.after)
    # A bracket set apart, such as (3), (D × D) or (+ const), is a remark unless it holds a sum.
    is_tag = first[0].kind == "OPEN" and all(one.kind != "SIGN" for one in first[2:])
    return piece.after == {"GAP"} and len(sides) == 1 and not is_tag


def _resumed(chains: list[Chain], piece: _Piece, table: Table) -> Chain:
    """The chain that a leading `=` continues, moved behind the side formulas that came between."""
    main = [chain for chain in chains if not chain.is_beside] or chains
    if not piece.after & {"BREAK", "REGION"}:
        return chains[-1]
    if "REGION" in piece.after and ("PROSE" in piece.after or main[-1].displayed != piece.displayed):
        main = [chain for chain in main if chain.displayed] or main
        main = [chain for chain in main if label_key(chain.left.written) in table["labels"]] or main
    chains.append(chains.pop(chains.index(main[-1])))
    return chains[-1]
