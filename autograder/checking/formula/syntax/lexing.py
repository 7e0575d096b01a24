"""From LaTeX to tokens: fonts, sizes, spacing and annotations go, and each spelling becomes one token."""

import bisect
import re

from ..refusals import MAX_NESTING, TooLarge
from . import layouts
from . import vocabulary as words
from .lexemes import LEXEME, WORDS, symbol
from .tokens import (
    CLOSERS,
    QUOTED_LENGTH,
    SCRIPTS,
    Token,
    braced,
    bracketed,
    indicator,
    is_condition,
    superscript,
)

_LIMITS = re.compile(
    r"\\\w+?\s*(\\limits)?_\s*(\{\s*[a-z]\s*=|\{?[a-z]\}?\s*\^\{?[A-SU-Z]|\{?[i-n]\}? *[^^=\s].*_\{?[i-n])"
)
_AFTER_A_STAR = ("^", "'", "+", ")", "]", "=", ",", "|", "/", "\n", "")
_EQUATION_NUMBER = re.compile(r"(?<=[\s,;:~.])\((\d+(\.\d+)?|\*)\)[ .]*($|\n|\\\\|\\end)")
_ENDS_A_TERM = (*CLOSERS, *SCRIPTS, "LETTER", "NUMBER", "BARS", "GAP", "BREAK")
_WRAPPERS = {r"\norm": "BARS", r"\abs": "BAR"}


def tokenise(text: str, lines_break: bool = False, first_line: int = 1) -> list[Token]:
    lexer = _Lexer(text, lines_break, first_line)
    tokens = lexer.until(None)
    return [*tokens, *lexer.asides]


class _Lexer:
    def __init__(self, text: str, lines_break: bool, first_line: int) -> None:
        self.text = text
        self.first_line = first_line  # 0 leaves the numbering to an outer lexer
        self.line_ends = [match.start() for match in re.finditer("\n", text)]
        found = [
            (match[0], match.start()) for match in LEXEME.finditer(text) if lines_break or match[0] != "\n"
        ]
        self.pending = found[::-1]
        self.depth = 0
        self.in_script = 0
        self.starred: set[str] = set()
        self.asides: list[Token] = []  # names that were defined under a brace

    def peek(self) -> str:
        return self.pending[-1][0] if self.pending else ""

    def take(self, *wanted: str) -> str:
        return self.pending.pop()[0] if self.peek() in wanted else ""

    def until(self, end: str | None) -> list[Token]:
        tokens: list[Token] = []
        while self.pending and not (end and self.peek().startswith(end)):
            tokens += self.next(tokens)
        if self.pending:
            self.pending.pop()
        if over := [at for at, token in enumerate(tokens) if token.kind == "OVER"]:
            above, below = tokens[: over[0]], tokens[over[0] + 1 :]
            if tokens[over[0]].text == "choose":
                return _binomial(above, below)
            return [Token("FRACTION", "frac"), *braced(above), *braced(below)]
        return tokens

    def argument(self) -> list[Token]:
        """As in TeX, an argument without braces is one symbol."""
        if self.take("{"):
            return self.until("}")
        if self.peek()[:1].isdigit() and len(self.peek()) > 1:
            digits, start = self.pending.pop()
            self.pending += [(digits[1:], start + 1), (digits[0], start)]
        return self.next([]) if self.pending else []

    def script(self) -> list[Token]:
        self.in_script += 1
        while self.take(r"\!", r"\,", r"\rm", r"\sf"):
            pass
        if self.take("("):
            inner = bracketed(self.until(")"))
        else:
            inner = [Token("SIGN", "-"), *self.argument()] if self.take("-") else self.argument()
        self.in_script -= 1
        return inner

    def raw_argument(self) -> str:
        self.take("*")
        if not self.pending:
            return ""
        first, start = self.pending.pop()
        if first != "{":
            return first
        depth, end = 1, len(self.text)
        while self.pending and depth:
            lexeme, end = self.pending.pop()
            depth += (lexeme == "{") - (lexeme == "}")
        return self.text[start + 1 : end]

    def next(self, before: list[Token]) -> list[Token]:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise TooLarge(f"it is nested more than {MAX_NESTING} deep")
        lexeme, start = self.pending.pop()
        source = self.text[start : start + QUOTED_LENGTH]
        tokens = [] if self.skips_a_number(start, before) else self.structure(lexeme, source, before)
        self.depth -= 1
        if tokens is None:
            is_called = source.startswith(f"{lexeme}(")  # so loss(w) is a name, though loss is a word
            tokens = [symbol(lexeme, source, bool(self.in_script) or is_called)]
        line = self.first_line and self.first_line + bisect.bisect_left(self.line_ends, start)
        return [token if token.line else token._replace(line=line) for token in tokens]

    def skips_a_number(self, start: int, before: list[Token]) -> bool:
        """Pass over a "(3)" that was typed at the end of a line in place of a tag."""
        number = _EQUATION_NUMBER.match(self.text, start)
        if not number or not before or before[-1].kind in ("FUNCTION", "SIGN", "TIMES", "EQUALS"):
            return False
        while self.pending.pop()[0] != ")":
            pass
        while before and before[-1].kind == "DOTS":
            before.pop()
        return True

    def structure(self, lexeme: str, source: str, before: list[Token]) -> list[Token] | None:
        """The tokens of a lexeme that takes arguments or leaves no trace; None for any other."""
        if lexeme in (r"\left", r"\right") and self.take("<", ">"):
            return [Token("ANGLE_OPEN" if lexeme == r"\left" else "ANGLE_CLOSE", "", source)]
        if lexeme == r"\{" and self.peek().startswith(r"\begin") and _starts_a_formula(before):
            return []  # the brace beside a system of equations
        if lexeme in words.IGNORED or re.fullmatch(r"\\(left|right)\s*\.?|\\end.*", lexeme):
            return []
        if lexeme in words.IGNORED_WITH_ARGUMENT:
            self.raw_argument()
            return []
        if lexeme == "{":
            return self.group(self.until("}"), before)
        if lexeme == "*" and before and before[-1].kind == "LETTER" and self.is_a_star(before[-1]):
            self.starred.add(before[-1].text)
            return [Token("SUBSCRIPT", "_", source, ("*",))]
        if lexeme in ("_", "^") and before and before[-1].kind == "EQUALS":
            self.script()
            return []
        if lexeme in ("^", "**"):
            return superscript(self.script(), source)
        if lexeme == "_":
            return self.subscript(source, before)
        if lexeme in (r"\boxed", r"\fbox"):
            return [token._replace(is_boxed=True) for token in self.group(self.argument(), before)]
        if lexeme in (r"\binom", r"\dbinom", r"\tbinom"):
            return _binomial(self.argument(), self.argument())
        if lexeme == r"\int":
            return self.integral(source)
        if lexeme in words.FONTS:
            return self.font(lexeme, before)
        if lexeme in words.WORD_FONTS | words.TEXT_FONTS:
            return self.worded(self.raw_argument(), lexeme in words.TEXT_FONTS, source, before)
        if lexeme in words.ACCENTS:
            return _accented(self.argument(), words.ACCENTS[lexeme])
        if lexeme in words.FRACTIONS:
            return [Token("FRACTION", "frac", source), *braced(self.argument()), *braced(self.argument())]
        if lexeme == r"\sqrt" and self.peek() != "(":
            degree = self.until("]") if self.take("[") else [Token("NUMBER", "2")]
            return [Token("ROOT", "root", source), *braced(degree), *braced(self.argument())]
        if lexeme in (r"\sum", r"\prod", "sum", "prod") or (
            lexeme in (r"\Sigma", r"\Pi") and self.is_limit(source)
        ):
            return self.big_operator("prod" if "p" in lexeme.lower() else "sum", source)
        if lexeme in (r"\underbrace", r"\overbrace", r"\underbracket"):
            return self.annotated(before)
        if lexeme in (r"\overset", r"\underset", r"\stackrel", r"\xrightarrow", r"\xRightarrow"):
            self.raw_argument()
            return [Token("THEN")] if lexeme.startswith(r"\x") else self.argument()
        if lexeme == r"\cancelto":
            value, _ = self.argument(), self.argument()
            return bracketed(value)
        if lexeme in _WRAPPERS:
            return [Token(_WRAPPERS[lexeme], "|"), *bracketed(self.argument()), Token(_WRAPPERS[lexeme], "|")]
        return self.environment(lexeme, source, before) if lexeme.startswith(r"\begin") else None

    def is_a_star(self, letter: Token) -> bool:
        """Whether a * after this letter belongs to its name, and does not multiply."""
        is_attached = letter.source.startswith(f"{letter.text}* ")
        return self.peek() in _AFTER_A_STAR or (is_attached and letter.text in self.starred)

    def subscript(self, source: str, before: list[Token]) -> list[Token]:
        script = self.script()
        condition = [token for token in script if token.kind not in ("OPEN", "CLOSE")]
        if before and before[-1].text in ("1", "I") and is_condition(condition):
            before.pop()
            return indicator(condition)
        return [Token("SUBSCRIPT", "_", source, _parts(script))]

    def group(self, inner: list[Token], before: list[Token]) -> list[Token]:
        """Braces do not show, so they group only what a power or a function applies to."""
        compound = sum(token.kind not in SCRIPTS for token in inner) > 1
        applied = self.peek() in ("^", "'") or (before and before[-1].kind == "FUNCTION")
        return bracketed(inner) if compound and applied else inner

    def font(self, name: str, before: list[Token]) -> list[Token]:
        inner = self.argument()
        if [token.text for token in inner] == ["1"]:
            return [inner[0]._replace(kind="ONES")]
        if [token.text for token in inner] == ["N"] and name in (r"\mathcal", r"\mathscr"):
            return [inner[0]._replace(kind="CALL")]
        if [token.text for token in inner] in (["E"], ["V"]) and name == r"\mathbb":
            return [inner[0]._replace(kind="OPERATION")]
        return self.group(inner, before)

    def worded(self, text: str, is_text: bool, source: str, before: list[Token]) -> list[Token]:
        word = re.sub(r"\\[,;! ]|\\(?:text|math)(?:bf|rm|it|sf)|[{}~]", " ", text).strip()
        last = next((token.kind for token in reversed(before) if token.kind not in ("OPEN", "GAP")), "BREAK")
        if last == "SIGN" and " " in word and word[0] != "\\":  # words that stand for the other terms
            while self.pending and self.peek() not in (")", r"\right", "}", "\\\\", "=", "+", "-", ",", "\n"):
                self.next([])
            return [
                Token("CONSTANT", "const", source)
                if words.CONSTANT.match(word)
                else Token("DOTS", "", source)
            ]
        is_set_apart = bool(before) and before[-1].kind == "GAP" and last not in ("BREAK", "EQUALS", "SIGN")
        if is_text and is_set_apart and word.isalpha() and self.is_at_the_end_of_a_row():
            return [Token("PROSE", word)]  # the reason for a step
        if re.fullmatch(r"[A-Za-z]+\.?|log1p", word) and word.lower() not in words.SHORT_WORDS:
            token = symbol(word.rstrip("."), source, in_script=True)
            is_word = token.kind != "LETTER" or token.text != word or len(word) > 2 or word in WORDS
            if is_word or self.in_script:
                return [token]
        is_prose = is_text or " " in word or word.lower() in words.SHORT_WORDS
        if len(word) < 2 or not is_prose or word[0] == "\\":
            return self.nested(word)
        is_label = (
            last == "BREAK" and "=" in [lexeme for lexeme, _ in self.pending[-2:]] and self.peek() in "&="
        )
        if is_label and not set(word.lower().split()) & (words.SHORT_WORDS - {"the", "of"}):
            return [Token("LETTER", word, source)]
        pieces = enumerate(word.split("$"))
        return [
            token
            for at, piece in pieces
            for token in (self.nested(piece) if at % 2 else [Token("PROSE", piece)])
        ]

    def is_at_the_end_of_a_row(self) -> bool:
        return next((one for one, _ in reversed(self.pending) if one.strip()), "") in ("", "\\\\", r"\end")

    def nested(self, text: str) -> list[Token]:
        lexer = _Lexer(text, lines_break=False, first_line=0)
        lexer.depth, lexer.in_script = self.depth, self.in_script
        return lexer.until(None)

    def big_operator(self, name: str, source: str) -> list[Token]:
        limits: dict[str, tuple[str, ...]] = {"_": (), "^": ()}
        condition: list[Token] = []
        while mark := self.take("_", "^", r"\limits", r"\nolimits"):
            if mark in limits:
                script = [token for token in self.script() if token.kind not in ("OPEN", "CLOSE")]
                if is_condition(script[-4:]) and script[-3].kind == "SUBSCRIPT":
                    condition, script = indicator(script[-4:]), [script[-3]]
                limits[mark] = _parts(script)
        if len(limits["_"]) == 1 and limits["_"][0].isupper() and name == "sum" and not _has_index(self.text):
            power = (
                superscript([symbol(part, source, True) for part in limits["^"]], source)
                if limits["^"]
                else []
            )
            return [Token("LETTER", "Sigma", source), Token("SUBSCRIPT", "_", source, limits["_"]), *power]
        if not limits["^"] and len(limits["_"]) > 2 and limits["_"][-1].isupper() and limits["_"][-2] != "in":
            limits["^"] = limits["_"][-1:]  # as in 1 ≤ n ≤ N, or n = 1, …, N
            limits["_"] = limits["_"][:3] if "=" in limits["_"] else limits["_"]
        return [Token(name.upper(), "".join(limits["^"]), source, limits["_"]), *condition]

    def integral(self, source: str) -> list[Token]:
        """The sign, then its limits in braces, which may be empty."""
        limits: dict[str, list[Token]] = {"_": [], "^": []}
        while mark := self.take("_", "^", r"\limits"):
            limits[mark] = self.script() if mark in limits else []
        return [Token("OPERATION", "int", source), *braced(limits["_"]), *braced(limits["^"])]

    def annotated(self, before: list[Token]) -> list[Token]:
        inner = self.argument()
        note = [token for token in self.script() if token.kind != "EQUALS"] if self.take("_", "^") else []
        if note and note[0].kind == "LETTER":
            self.asides += [Token("ASIDE"), *note, Token("EQUALS", "="), *inner]
        # Braces do not show, so in `a \underbrace{-b}` the sign joins two terms.
        is_a_term = inner and inner[0].kind == "SIGN" and before and before[-1].kind in _ENDS_A_TERM
        if before and before[-1].text == "-" and inner and inner[0].kind != "SIGN":
            return inner  # and in `a - \underbrace{b - c}` the first minus stops at b
        return [Token("SIGN", "+"), *bracketed(inner)] if is_a_term else bracketed(inner)

    def is_limit(self, source: str) -> bool:
        """Whether a capital Sigma or Pi is meant as a sum or a product."""
        return bool(_LIMITS.match(source)) and r"\sum" not in self.text

    def environment(self, lexeme: str, source: str, before: list[Token]) -> list[Token]:
        if re.search("array|alignat|alignedat", lexeme) and "eqn" not in lexeme:
            self.raw_argument()
        if "matrix" not in lexeme and ("cases" not in lexeme or _starts_a_formula(before)):
            return []
        rows = layouts.cells(self.until(r"\end"))
        read = layouts.cases(rows) if "cases" in lexeme else layouts.matrix(rows)
        return read or [Token("UNKNOWN", lexeme, source)]


def _binomial(above: list[Token], below: list[Token]) -> list[Token]:
    return [Token("CALL", "binom"), *bracketed([*above, Token("COMMA", ","), *below])]


def _starts_a_formula(before: list[Token]) -> bool:
    return not before or before[-1].kind in ("THEN", "BREAK", "PROSE", "STOP")


def _has_index(text: str) -> bool:
    """Without one, `\\sum_N` is the letter Sigma in the wrong font."""
    return bool(re.search(r"[A-Za-z}]_\{?[i-n]\b", text))


def _parts(tokens: list[Token]) -> tuple[str, ...]:
    parts = (token.parts or (token.text,) for token in tokens if token.kind not in ("COMMA", "OPEN", "CLOSE"))
    return tuple(part for several in parts for part in several)


def _accented(tokens: list[Token], accent: str) -> list[Token]:
    """An accent makes a new letter. Over `=` it changes nothing."""
    if not tokens or tokens[0].kind == "EQUALS":
        return tokens
    return [tokens[0]._replace(kind="LETTER", text=f"{accent} {tokens[0].text}"), *tokens[1:]]
