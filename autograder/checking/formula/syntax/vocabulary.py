"""The spellings that are read, and what each stands for."""

import re

GREEK = frozenset(
    re.findall(
        r"\w+",
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
        "phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell",
    )
)


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


FONTS = _commands(
    "mathbf boldsymbol bm pmb bold mathbfit symbf vec overrightarrow underline utilde mathcal mathscr "
    "mathfrak mathbb mathds Bbb mathbbm mathnormal mathop mathbin mathrel mathord smash "
    "ensuremath vb va mathclap substack lefteqn shoveleft shoveright cancel bcancel xcancel"
)
WORD_FONTS = _commands("mathrm operatorname mathsf mathit mathtt")
TEXT_FONTS = _commands(
    "text textrm textbf textit textsf texttt textnormal textup textsc mbox hbox emph intertext"
)
ACCENTS = {r"\hat": "hat", r"\widehat": "hat", r"\tilde": "tilde", r"\widetilde": "tilde"}
ACCENTS |= {r"\bar": "bar", r"\overline": "bar", r"\check": "check", r"\dot": "dot"}
IGNORED = _commands(
    ", ; : ! > / big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm middle displaystyle "
    "textstyle scriptstyle limits nolimits nonumber notag bf rm it sf cal tt boldmath thinspace medspace "
    "thickspace negthinspace enspace space strut mathstrut small large Large normalsize allowbreak hfill "
    "tiny scriptsize footnotesize scriptscriptstyle mathopen mathclose qty "
    "blacksquare square Box qed qedhere checkmark"
) | {"~", "\\", "\\ ", "\\\n", "$"}
IGNORED_WITH_ARGUMENT = _commands(
    "tag label color textcolor colorbox hspace vspace phantom hphantom vphantom eqref ref pmod"
)
FRACTIONS = _commands("frac dfrac tfrac cfrac nicefrac sfrac")

FUNCTIONS = {
    name: name
    for name in (
        "log",
        "exp",
        "det",
        "diag",
        "tr",
        "tanh",
        "cosh",
        "sinh",
        "sin",
        "cos",
        "sigmoid",
        "softplus",
    )
}
FUNCTIONS |= {
    "ln": "log",
    "Tr": "tr",
    "trace": "tr",
    "Diag": "diag",
    "Det": "det",
    "inv": "inv",
    "sqrt": "sqrt",
}
FUNCTIONS |= {
    "sigm": "sigmoid",
    "expit": "sigmoid",
    "logistic": "sigmoid",
    "logdet": "logdet",
    "pinv": "pinv",
    "logit": "logit",
    "log1p": "log1p",
    "relu": "relu",
    "normalcdf": "normal_cdf",
    "normalpdf": "normal_pdf",
}

_KINDS = {
    "EQUALS": r"= := =: == \equiv \triangleq \coloneqq \eqqcolon \doteq \approx \simeq \cong \propto \defeq "
    r"\coloneq \eqcolon \eqdef",
    "RELATION": r"< > <= >= != \le \leq \ge \geq \geqslant \leqslant \ne \neq \succ \succeq \succcurlyeq "
    r"\prec \preceq \in \sim \gg \ll \gt \lt \forall \leftarrow \gets \mapsto \subset \notin \pm",
    "THEN": r"=> <=> -> \Rightarrow \implies \iff \Leftrightarrow \Longrightarrow "
    r"\Longleftrightarrow \therefore \rightarrow \longrightarrow \to \leadsto",
    "PROSE": r"\because",
    "BREAK": r"\\ \newline \cr",
    "GAP": r"\quad \qquad &",
    "OPEN": r"( [ \{ \lbrack \lbrace \lparen",
    "CLOSE": r") ] \} \rbrack \rbrace \rparen",
    "ANGLE_OPEN": r"\langle",
    "ANGLE_CLOSE": r"\rangle",
    "BAR": r"| \vert \mid \lvert \rvert",
    "BARS": r"|| \| \Vert \lVert \rVert \parallel",
    "COMMA": ", ;",
    "STOP": ". : ?",
    "FACTORIAL": "!",
    "DOTS": r"... \dots \ldots \cdots \dotsc \dotsb \vdots \ddots",
    "OVER": r"\over \choose",
    "OPERATION": r"\nabla \partial \int \iint \arg \argmin \argmax \min \max \lim \pdv \dv \grad",
}
KINDS = {spelling: kind for kind, spellings in _KINDS.items() for spelling in spellings.split()}
OPERATORS = {"+": ("SIGN", "+"), "-": ("SIGN", "-"), "/": ("TIMES", "/"), r"\div": ("TIMES", "/")}
OPERATORS |= dict.fromkeys(("*", r"\times", r"\ast", r"\star"), ("TIMES", "*")) | {"@": ("TIMES", "@")}
OPERATORS |= dict.fromkeys((r"\cdot", r"\bullet", r"\cdotp", r"\centerdot"), ("TIMES", "."))
OPERATORS |= dict.fromkeys((r"\odot", r"\circ", ".*"), ("TIMES", "o")) | {r"\oslash": ("TIMES", "/")}
OPERATORS |= {r"\otimes": ("TIMES", "x"), "Id": ("LETTER", "I")}
OPERATORS |= dict.fromkeys((r"\top", r"\intercal", r"\T", r"\transpose", r"\prime"), ("LETTER", "T"))

OPERATIONS = frozenset({"argmin", "argmax", "arg", "min", "max", "Var", "var", "Cov", "cov"})
DISTRIBUTIONS = {name: name for name in ("Normal", "Bernoulli", "Binomial", "Poisson", "Beta")}
DISTRIBUTIONS |= {"N": "Normal", "Bern": "Bernoulli", "Ber": "Bernoulli", "Bin": "Binomial"}
DISTRIBUTIONS |= {"Poi": "Poisson", "Pois": "Poisson", "Gamma": "Gamma", "Gam": "Gamma", "Ga": "Gamma"}
# Without dollars, these short words would be read as products of letters. None has a meaning.
SHORT_WORDS = frozenset(
    re.findall(
        r"\w+",
        "where with and so thus hence then since because as if for let is are or by we get the of to in at "
        "be gives giving therefore using when here now set ie that an it on use has its our all "
        "but not can see one two you was add put any may too yet per via out off own due say up do",
    )
)
CONSTANT = re.compile(r"\(?\s*(an? |some )?(additive )?(const|cst|cte)", re.IGNORECASE)
