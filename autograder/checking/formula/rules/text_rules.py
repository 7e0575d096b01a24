"""Rules that spell in LaTeX what was typed in Unicode, Markdown or code. They keep line numbers."""

import re
import unicodedata
from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from ..refusals import MAX_CHARACTERS, TooLarge
from ..syntax.lexemes import WORDS
from ..syntax.vocabulary import GREEK


class TextRule(NamedTuple):
    name: str
    example: tuple[str, str]  # as typed, and as read
    apply: Callable[[str], str]


def as_latex(text: str, words: Collection[str] = ()) -> str:
    """`words` are the exercise's names of several letters, which stay whole even without a font."""
    for rule in TEXT_RULES:
        text = rule.apply(text)
    if not words:
        return text
    whole = rf"(?<![A-Za-z\\])(?:(?<![A-Za-z]\{{)|(?<=_\{{))({'|'.join(words)})(?![A-Za-z])"
    return re.sub(whole, r"\\mathrm{\1}", text)


def is_blank(text: str) -> bool:
    """Whether nothing is written but comments and an empty box."""
    return not re.sub(r"\\boxed\s*\{\s*\}|[\s$]", "", _without_comments(text))


def _without_comments(text: str) -> str:
    stubs = r"#? *YOUR (ANSWER|CODE) HERE|raise NotImplementedError\(\)"
    return re.sub(rf"(?s)<!--.*?(?:-->|\Z)|(?<!\\)(?<!\d)%[^\n]*|{stubs}", _line_ends, text)


def _line_ends(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _replacing(pattern: str, replacement: str) -> Callable[[str], str]:
    return partial(re.compile(pattern).sub, replacement)


_UNICODE = {
    **dict.fromkeys("−–—‐", "-"),
    **dict.fromkeys("·⋅∙•", r"\cdot "),
    **dict.fromkeys("′’", "'"),
    **dict.fromkeys("∗⋆★", "*"),
    **dict.fromkeys("⇒⟹→⟶⇔⟺∴", r"\implies "),
    **dict.fromkeys("≡≜≔≃", "="),
    **dict.fromkeys("≥≤≠⪰≻≽∀±", r"\ge "),
    **{"≈": r"\approx ", "∝": r"\propto ", "∈": r"\in ", "∼": r"\sim "},
    **dict.fromkeys("‖∥", r"\|"),
    **dict.fromkeys("⊙∘", r"\odot "),
    **dict.fromkeys("…⋯", r"\dots "),
    **dict.fromkeys("\u200b\ufeff\u20d7∎□■✓", ""),
    **{
        "×": "*",
        "⊗": r"\otimes ",
        "←": r"\gets ",
        "÷": "/",
        "∣": "|",
        "⊤": r"\top ",
        "⊺": r"\top ",
        "∑": r"\sum ",
        "∏": r"\prod ",
        "√": r"\sqrt ",
    },
    **{"∇": r"\nabla ", "∂": r"\partial ", "∫": r"\int ", "∞": r"\infty ", "ℓ": r"\ell ", "𝒩": r"\mathcal N"},
    **{"½": r"\frac12 ", "¼": r"\frac14 ", "⟨": r"\langle ", "⟩": r"\rangle ", "†": r"\dagger "},
}


def _from_unicode(text: str) -> str:
    if text.isascii():
        return text
    text = re.sub("[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿⁱᵀᵗ]+", lambda run: f"^{{{unicodedata.normalize('NFKC', run[0])}}}", text)
    text = re.sub("[₀-₉ₙᵢⱼₖₘ]+", lambda run: f"_{{{unicodedata.normalize('NFKC', run[0])}}}", text)
    text = re.sub("(.)\u0302", r"\\hat{\1}", unicodedata.normalize("NFD", text).replace("=\u0338", "≠"))
    return re.sub(r"[^\x00-\x7f]", lambda match: _spelled(match[0]), text)


def _spelled(character: str) -> str:
    if character in _UNICODE:
        return _UNICODE[character]
    plain = unicodedata.normalize("NFKC", character)
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(plain[0], ""))
    if not greek:
        return _UNICODE.get(plain, plain)
    name = greek[2].lower().replace("lamda", "lambda")
    return f"\\{name if greek[1] == 'SMALL' else name.title()} "


def _joining_names_from_code(text: str) -> str:
    """Only whole words make one. In x_new, mu_n and sum_n, the underscore starts a subscript."""

    def joined(match: re.Match[str]) -> str:
        first, *rest = match[0].split("_")
        is_a_symbol = first in GREEK or first in ("sum", "prod", "grad", "argmin", "argmax", "min", "max")
        return match[0] if is_a_symbol else rf"\mathrm{{{first}{''.join(rest)}}}"

    return re.sub(r"(?<![\w\\{])[a-z]{3,}(?:_[a-z]{3,})+\b", joined, text)


_WORD = r"(?<![\w\\{])[a-z]{3,}+\b"
_DEFINED_WORD = rf"{_WORD}(?= ?= )"
_WORD_IN_A_FORMULA = rf"{_WORD}(?=[*/+^]| [*/+] )|(?:(?<=[*/+])|(?<= [*/+=-] )){_WORD}"


def _keeping_own_words(text: str) -> str:
    """Such a word is a name wherever an operator touches it. Elsewhere it may be prose."""
    own = {*re.findall(_DEFINED_WORD, text)} & {*re.findall(_WORD_IN_A_FORMULA, text)} - WORDS
    return re.sub(
        f"{_DEFINED_WORD}|{_WORD_IN_A_FORMULA}",
        lambda word: rf"\mathrm{{{word[0]}}}" if word[0] in own else word[0],
        text,
    )


_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_MACRO = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|def|(DeclareMathOperator))\*?\s*\{?(\\[A-Za-z]+)\}?\s*(?:\[(\d)\])?"
    + _GROUP
)


def _expand_macros(text: str) -> str:
    macros = _MACRO.findall(text)
    text = _MACRO.sub(_line_ends, text)
    for is_operator, name, count, body in reversed(macros):
        use = re.compile(
            re.escape(name) + "(?![A-Za-z])" + rf"\s*(?:{_GROUP}|(\\[A-Za-z]+|\w))" * int(count or 0)
        )
        pieces, length = [], 0
        for match in use.finditer(text):
            pieces.append(
                _filled(rf"\operatorname{{{body}}}" if is_operator else body.replace("\n", " "), match)
            )
            length += len(pieces[-1])
            if len(text) + length > 2 * MAX_CHARACTERS:
                raise TooLarge("its macros make it too long")
        between = use.split(text)[:: use.groups + 1]
        text = "".join(plain + piece for plain, piece in zip(between, [*pieces, ""], strict=True))
    return text


def _filled(body: str, use: re.Match[str]) -> str:
    for number in range(1, use.re.groups // 2 + 1):
        argument = use[2 * number - 1] or use[2 * number] or ""
        if body.count(f"#{number}") * len(argument) > MAX_CHARACTERS:
            raise TooLarge("its macros make it too long")
        body = body.replace(f"#{number}", f"{{{argument}}}")
    return f"{{{body}}}"


TEXT_RULES = (
    TextRule("Windows line ends", ("a\r\nb", "a\nb"), _replacing("\r\n", "\n")),
    TextRule("comments", ("a % b", "a"), _without_comments),
    TextRule(
        "Markdown and HTML",
        ("> `a`<br>", "a"),
        _replacing(
            r"(?m)^[ \t]*(?:```[^`\n]*$|>+ |#+ |[•∙◦▪] )|</?(?:br|p|b|i|div|span|center)\b[^<>\n]*>|`", " "
        ),
    ),
    TextRule("a comment in code", ("a = b  # why", "a = b, why"), _replacing(r"(?<=[^\s=]) +# ", ", ")),
    TextRule(
        "NumPy's prefix", ("np.linalg.inv(A)", "inv(A)"), _replacing(r"\b(?:np|numpy)\.(?:linalg\.)?", "")
    ),
    TextRule("NumPy's identity", ("eye(D)", "I_D"), _replacing(r"\beye\(([A-Z])\)", r"I_\1")),
    TextRule(
        "NumPy's indices",
        ("X[n, j] y[n]", "X_{nj} y_{n}"),
        _replacing(r"(?<=[A-Za-z])(?<![EV])(?<!Var)\[([ijkn])(?:, ?([dijkn]))?\]", r"_{\1\2}"),
    ),
    TextRule(
        "Python's name for lambda", ("lam", "lambda"), _replacing(r"(?<!\\)\blam(?![A-Za-z0-9])", "lambda")
    ),
    TextRule(
        "a typed hat",
        ("w_hat", r"\hat{w}"),
        _replacing(r"(?<![\\\w])([A-Za-z]+)(?:_hat\b|\^(?= *=))", r"\\hat{\1}"),
    ),
    TextRule(
        "another typed accent",
        ("y_bar", r"\bar{y}"),
        _replacing(r"(?<![\\\w])([A-Za-z]+)_(bar|tilde)\b", r"\\\2{\1}"),
    ),
    TextRule(
        "a typed differential",
        ("dmu", "d mu"),
        _replacing(rf"(?<![\\\w])d({'|'.join(sorted(GREEK))})(?![A-Za-z])", r"d \1"),
    ),
    TextRule(
        "the log-likelihood's initials",
        ("LL = a", r"\mathrm{loglik} = a"),
        _replacing(r"(?<![\w\\{])LL(?![\w^'])", r"\\mathrm{loglik}"),
    ),
    TextRule(
        "a name from code",
        ("log_lik + log_prior = a", r"\mathrm{loglik} + \mathrm{logprior} = a"),
        _joining_names_from_code,
    ),
    TextRule(
        "a word that the answer defines",
        ("top = a, so top/2 is the top", r"\mathrm{top} = a, so \mathrm{top}/2 is the top"),
        _keeping_own_words,
    ),
    TextRule("kerning", (r"a\mkern2mu b", "a b"), _replacing(r"\\m?kern *-?[\d.]+ *[a-z]{2}", " ")),
    TextRule("an escaped underscore", (r"x\_n", "x_n"), _replacing(r"\\_", "_")),
    TextRule(
        "a transpose on the left",
        ("{}^tX", "X^T"),
        _replacing(r"(?<![\w})])\{\}\^(?:[tT]|\{[tT]\})(?:\\!)? *([A-Za-z])", r" \1^T "),
    ),
    TextRule("a typed star", ("x_star", "x_*"), _replacing(r"_star\b", "_*")),
    TextRule(
        "two indices without braces",
        ("X_ij", "X_{ij}"),
        _replacing(r"(?<=[^\W\d_])(?<!sum)(?<!prod)_([ijkn][dijkn])(?![\w^])", r"_{\1}"),
    ),
    TextRule(
        "a sum in words",
        ("sum over i of", "sum_i"),
        _replacing(r"\bsum over (?:all )?([a-z])(?: of)?\b", r"sum_\1"),
    ),
    TextRule(
        "a typed tilde",
        ("a ~ N(0, 1)", r"a \sim N(0, 1)"),
        _replacing(r"~(?= ?(?:N ?\(|\\mathcal ?\{?N|𝒩))(?<= ~)", r"\\sim "),
    ),
    TextRule("a raised prime", (r"f^{\prime}", "f'"), _replacing(r"\^(?:\\prime\b|\{\\prime\})", "'")),
    TextRule("Unicode", ("βxᵀ", r"\beta x^{T}"), _from_unicode),
    TextRule(
        "an entry as an exponent",
        ("a_n^b_n", "a_n^{b_n}"),
        _replacing(r"(_\{?\w\}?)\^([a-z]_(?:\{\w\}|\w))", r"\1^{\2}"),
    ),
    TextRule("macros", (r"\newcommand{\v}[1]{#1_n}\v{x}", "{{x}_n}"), _expand_macros),
)
