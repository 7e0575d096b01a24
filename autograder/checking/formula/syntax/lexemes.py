"""Cutting LaTeX into commands, words and signs, and the token of each that stands alone."""

import re

from . import vocabulary as words
from .tokens import Token

_PLAIN_GREEK = {name for name in words.GREEK if len(name) > 2} | {"mu", "pi"}
_NAMES = {*words.DISTRIBUTIONS, "Pr", "inf", "new"} - {"N"}
WORDS = {*words.FUNCTIONS, *words.OPERATIONS, *_NAMES, *words.SHORT_WORDS, *_PLAIN_GREEK, "sum", "prod"}
_ANY_WORD = "|".join([*sorted(WORDS), "Let", "The", "We", "So", "Now"])
_SCRIPT_WORD = "|".join(sorted({"new", "test", "inf", *_PLAIN_GREEK}))  # X^Tr holds no trace
_OPENING_WORD = "|".join(sorted(word.title() for word in words.SHORT_WORDS))
LEXEME = re.compile(
    r"\\(?:begin|end)\s*\{[A-Za-z*]*\}|\\\\(?:\[[-\d. ]+[a-z]{2}\])?|\\(?:left|right)\s*\.|"
    r"\\[A-Za-z]+|\\.|i\.e\."
    r"|(?=[A-Za-z])(?<![A-Za-z])"
    rf"(?:(?<![_^])(?:[A-Za-z][a-z]{{3,}}(?![A-Z])|log1p|(?:[A-Z]{{3,}}|{_ANY_WORD})(?![A-Za-z]))"
    rf"|(?:{_SCRIPT_WORD})(?![A-Za-z])"
    rf"|(?:{_OPENING_WORD})(?=,| [a-z]{{2}}| [A-Za-z] ?=))"
    r"|log|exp|ln(?= ?[(\\])|\d*\.\d+|\d+|\.\.\.|\.\*|\.T\b|\*\*|<=>|[:=<>]=|(?<= )!=|=[:>]|->|\|\||\n|\S",
    re.DOTALL,
)


def symbol(lexeme: str, source: str, in_script: bool) -> Token:
    name = re.sub(r"^\\(?:var|up)?(?=[A-Za-z]{2})", "", lexeme)
    if lexeme == "\n" or lexeme.startswith("\\\\"):
        return Token("BREAK", "", source)
    if lexeme == "'":
        return Token("TRANSPOSE", "T", source, ("'",))
    if lexeme == ".T":
        return Token("TRANSPOSE", "T", source)
    if lexeme in words.OPERATORS:
        return Token(*words.OPERATORS[lexeme], source)
    if kind := words.KINDS.get(lexeme):
        return Token(kind, {"OPEN": "(", "CLOSE": ")", "EQUALS": "="}.get(kind, name), source)
    if lexeme[-1].isdigit() and lexeme.isascii() and lexeme[0] != "\\":
        return Token("NUMBER", lexeme, source)
    if name in words.FUNCTIONS:
        return Token("FUNCTION", words.FUNCTIONS[name], source)
    if name in words.OPERATIONS:
        return Token("OPERATION", name.title(), source)
    if words.CONSTANT.match(name):
        return Token("CONSTANT", "const", source)
    if name in words.GREEK | _NAMES | {"dagger", "infty"} or (
        lexeme.isalpha() and (len(lexeme) == 1 or lexeme.isupper() or in_script)
    ):
        return Token("LETTER", name, source)
    return Token("PROSE" if lexeme.isalpha() or lexeme == "i.e." else "UNKNOWN", lexeme, source)
