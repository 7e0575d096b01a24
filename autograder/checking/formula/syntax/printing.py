"""Formulas in plain LaTeX: tokens as written, and a tree with brackets that show how it was read."""

import re
from collections.abc import Sequence

from .parsing import Node
from .tokens import Token, with_depths
from .vocabulary import GREEK

_JOINERS = {"multiply": r"\,", "dot": r" \cdot ", "entrywise": r" \odot "}
_AROUND = {
    "divide": r"\frac{%s}{%s}",
    "root": r"\sqrt[%s]{%s}",
    "inner": r"\langle %s, %s \rangle",
    "bars": r"\left| %s \right|",
    "norm": r"\left\| %s \right\|",
}
_LEAVES = {
    "identity": "I",
    "ONES": r"\mathbf{1}",
    "CONSTANT": r"\text{const}",
    "DOTS": r"\dots",
    "delta": r"\delta",
}
_FUNCTIONS = {
    "log": r"\log",
    "exp": r"\exp",
    "det": r"\det",
    "gamma": r"\Gamma",
    "N": r"\mathcal{N}",
    "beta": "B",
}
_LOOSE = ("add", "negative", "SUM", "PROD", "dot", "entrywise")


_TOKENS = {
    "BRACE_OPEN": "{",
    "BRACE_CLOSE": "}",
    "ANGLE_OPEN": r"\langle",
    "ANGLE_CLOSE": r"\rangle",
    "BAR": "|",
    "BARS": r"\|",
    "FRACTION": r"\frac",
    "DOTS": r"\dots",
    "PSEUDOINVERSE": "^{+}",
    "ONES": r"\mathbf{1}",
    "CONSTANT": r"\text{const}",
}
_TIMES = {"@": r"\cdot", "/": "/", "*": r"\times", ".": r"\cdot", "o": r"\odot", "x": r"\otimes"}
_SQUARE_BRACKETS = {"[": "[", "]": "]"}


def typeset(tokens: Sequence[Token]) -> str:
    """Any tokens, even if they cannot be parsed. No markup of the student's own gets through."""
    pieces = [_token(token) for token in tokens]
    depths = [depth for _, depth in with_depths(tokens)]
    for at, token in enumerate(tokens):
        ends = (
            [end for end in range(at + 2, len(tokens)) if depths[end] == depths[at]][:3]
            if token.kind == "ROOT" or token.text == "int"
            else []
        )
        if token.kind == "ROOT" and ends:
            is_square = pieces[at + 2 : ends[0]] == ["2"]
            pieces[at : ends[0] + 1] = [
                r"\sqrt",
                *(["", "", ""] if is_square else ["[", *pieces[at + 2 : ends[0]], "]"]),
            ]
        elif token.text == "int" and len(ends) == 3:
            pieces[at + 1], pieces[ends[1]] = "_{", "^{"
    text = re.sub(r"' (?=')", "'", " ".join(filter(None, pieces)))  # or two primes are a double superscript
    excess = text.count("{") - text.count("}")
    return "{" * -excess + text + "}" * excess


def _token(token: Token) -> str:
    match token.kind:
        case "SUBSCRIPT":
            return f"_{{{_parts(token.parts)}}}"
        case "TRANSPOSE":
            return "'" if token.parts else r"^{\top}"
        case "SUM" | "PROD":
            lower = f"_{{{_parts(token.parts)}}}" if token.parts else ""
            return f"\\{token.kind.lower()}{lower}" + (f"^{{{_word(token.text)}}}" if token.text else "")
        case "OPERATION" if token.text in ("nabla", "partial", "int"):
            return f"\\{token.text}"
        case "OPERATION" | "FUNCTION" | "CALL":
            return _function(token.text)
        case "OPEN" | "CLOSE":
            return _SQUARE_BRACKETS.get(token.source[:1], token.text)
        case "TIMES":
            return _TIMES[token.text]
        case "NUMBER" | "SIGN" | "POWER" | "COMMA" | "EQUALS" | "FACTORIAL":
            return token.text
    return _TOKENS.get(token.kind) or _name(token.text)


def printed(tree: Node) -> str:
    kind, args = tree.kind, tree.args
    match kind:
        case "name":
            return _name(tree.text) + (_bracketed(", ".join(map(printed, args))) if args else "")
        case "NUMBER":
            return tree.text
        case "row":
            return f"{tree.text}_{{{_parts(tree.parts)}}}"
        case "index":
            base = printed(args[0])
            base = base if args[0].kind == "name" and "_" not in base else _bracketed(base)
            return f"{base}_{{{_parts(tree.parts)}}}"
        case "add":
            terms = [_operand(arg, ("add",)) for arg in args]
            return terms[0] + "".join(
                f" {term}" if term.startswith("-") else f" + {term}" for term in terms[1:]
            )
        case "negative":
            return "-" + _operand(args[0], ("add", "negative"))
        case "multiply" | "dot" | "entrywise":
            loose = _LOOSE if kind == "multiply" else (*_LOOSE, "multiply")
            return _JOINERS[kind].join(
                _operand(arg, (*loose, "NUMBER") if at else loose) for at, arg in enumerate(args)
            )
        case "power" | "TRANSPOSE" | "PSEUDOINVERSE":
            base = _operand(
                args[0], (*_LOOSE, "multiply", "divide", "power", "TRANSPOSE", "PSEUDOINVERSE", "apply")
            )
            exponent = printed(args[1]) if kind == "power" else r"\top" if kind == "TRANSPOSE" else "+"
            return f"{base}^{{{exponent}}}"
        case "call" if tree.text == "binom":
            return rf"\binom{{{printed(args[0])}}}{{{printed(args[1])}}}"
        case "apply" if tree.text == "factorial":
            return _bracketed(printed(args[0])) + "!"
        case "apply" | "call":
            name = _function(tree.text.rstrip("'")) + "'" * tree.text.count("'")
            return name + _bracketed(", ".join(map(printed, args)))
        case "SUM" | "PROD":
            lower = ",".join(tree.parts[1:]) + (f"={tree.parts[0]}" if tree.parts[0] else "")
            limits = (f"_{{{lower}}}" if lower else "") + (f"^{{{tree.text}}}" if tree.text else "")
            return rf"\{kind.lower()}{limits} {_operand(args[0], ('add', 'negative'))}"
        case "stack" | "series":
            return _bracketed((r", \dots, " if kind == "stack" else r" + \dots + ").join(map(printed, args)))
    if kind in _LEAVES:
        return _LEAVES[kind] + (f"_{{{_parts(tree.parts)}}}" if tree.parts else "")
    return _AROUND[kind] % tuple(map(printed, args)) + (f"_{{{_word(tree.text)}}}" if tree.text else "")


def _operand(tree: Node, loose: tuple[str, ...]) -> str:
    return _bracketed(printed(tree)) if tree.kind in loose else printed(tree)


def _bracketed(text: str) -> str:
    return rf"\left({text}\right)"


def _parts(parts: Sequence[str]) -> str:
    return " ".join(map(_name, parts))


def _function(name: str) -> str:
    return _FUNCTIONS.get(name) or rf"\operatorname{{{''.join(filter(str.isalnum, name))}}}"


def _name(key: str) -> str:
    if key.startswith("`"):  # a declared phrase, which was typeset when its key was made
        return key[1:]
    if "'" in key:
        return _name(key.replace("'", "")) + "'"
    letter, _, subscript = key.partition("_")
    accent, _, bare = letter.rpartition(" ")
    base = (
        rf"\{accent}{{{_word(bare)}}}" if accent in ("hat", "tilde", "bar", "check", "dot") else _word(letter)
    )
    return f"{base}_{{{_word(subscript)}}}" if subscript else base


def _word(word: str) -> str:
    """Only letters and digits of the student's own reach the page."""
    word = "".join(character for character in word if character.isalnum() or character in "*:=+-(|), ")
    return (
        f"\\{word}"
        if word in GREEK or word in ("infty", "in")
        else word
        if len(word) < 2
        else rf"\mathrm{{{word}}}"
    )
