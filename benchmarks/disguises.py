"""What a student might do to hide a copy. Each takes an answer and a random generator."""

import ast
import copy
import random
import re
from collections.abc import Callable, Iterator

Disguise = Callable[[str, random.Random], str]

_WORDS = "result value temp total term part matrix vector out acc piece thing".split()  # noqa: SIM905
_PADDING = (
    "{name} = np.zeros({number})",
    "{name} = [k * {number} for k in range(3)]",
    "if False:\n    print('step', {number}, np.arange({number}).mean())",
    "assert {number} > 0, 'cannot happen'",
)
_SYNONYMS = {
    "so": "therefore", "because": "since", "since": "as", "but": "however", "big": "large", "large": "big",
    "small": "little", "bird": "penguin", "birds": "penguins", "gives": "yields", "only": "just",
    "which": "that", "would": "will", "get": "obtain", "the": "this", "is": "becomes", "we": "I",
    "data": "observations", "zero": "0", "all": "every", "far": "distant", "model": "method",
    "setting": "putting", "with": "using", "and": "plus",
}  # fmt: skip
_PHRASES = {
    "gives": "leads to", "hence": "and thus", "would": "is going to", "because": "due to the fact that",
    "is": "turns out to be", "many": "a lot of", "more": "to a greater extent", "line": "regression line",
    "weights": "coefficients", "error": "mistake", "gradient": "derivative", "constant": "fixed number",
    "term": "part", "terms": "parts", "both": "the two", "can": "is able to", "have": "obtain",
    "also": "in addition", "then": "next", "let": "define", "noise": "randomness", "it": "this",
}  # fmt: skip
_FILLERS = ("basically", "clearly", "here", "then", "really", "also")


def _on_tree(change: Callable[[ast.Module, random.Random], None]) -> Disguise:
    def disguise(source: str, rng: random.Random) -> str:
        if _functions(tree := ast.parse(source)):
            change(tree, rng)
        else:  # a script, which is changed as the body of a function would be
            wrapper = ast.parse("def script(penguins): pass")
            _functions(wrapper)[0].body = tree.body
            change(wrapper, rng)
            tree.body = [one for function in _functions(wrapper) for one in function.body]
        return ast.unparse(ast.fix_missing_locations(tree))

    return disguise


def _functions(tree: ast.Module) -> list[ast.FunctionDef]:
    return [node for node in tree.body if isinstance(node, ast.FunctionDef) and node.args.args]


def _names(node: ast.AST, context: type = ast.expr_context) -> list[ast.Name]:
    return [one for one in ast.walk(node) if isinstance(one, ast.Name) and isinstance(one.ctx, context)]


def _new_name(rng: random.Random) -> str:
    return f"{rng.choice(_WORDS)}_{rng.randrange(10**6)}"


def _replace(tree: ast.AST, replacement: Callable[[ast.AST], ast.AST]) -> None:
    class Replacer(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            return replacement(self.generic_visit(node))

    Replacer().generic_visit(tree)


@_on_tree
def renamed(tree: ast.Module, rng: random.Random) -> None:
    for function in _functions(tree):
        parameters = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
        own = sorted({name.id for name in _names(function, ast.Store)} - parameters)
        new = {name: _new_name(rng) for name in own}
        for name in _names(function):
            name.id = new.get(name.id, name.id)


def commented(source: str, rng: random.Random) -> str:
    tree = ast.parse(source)
    for function in _functions(tree):
        function.body.insert(0, ast.Expr(ast.Constant(f"Computes the {_new_name(rng)}.")))
    lines = ast.unparse(tree).splitlines()
    return "\n".join(line + rng.choice(["", "\n", f"  # the {rng.choice(_WORDS)}"]) for line in lines)


@_on_tree
def split_up(tree: ast.Module, rng: random.Random) -> None:
    def operands(node: ast.AST) -> Iterator[ast.BinOp]:
        if isinstance(node, ast.BinOp):
            yield node
        if isinstance(node, ast.BinOp | ast.Call | ast.Tuple | ast.Assign | ast.Return):
            for child in ast.iter_child_nodes(node):
                yield from operands(child)

    for function in _functions(tree):
        for statement in list(function.body):
            if parts := list(operands(statement)):
                part, name = rng.choice(parts), _new_name(rng)
                temporary = ast.Assign([ast.Name(name, ast.Store())], part.left)
                function.body.insert(function.body.index(statement), temporary)
                part.left = ast.Name(name, ast.Load())


@_on_tree
def padded(tree: ast.Module, rng: random.Random) -> None:
    for function in _functions(tree):
        for line in rng.sample(_PADDING, 2):
            padding = ast.parse(line.format(name=_new_name(rng), number=rng.randrange(1, 99))).body[0]
            function.body.insert(rng.randrange(len(function.body)), padding)
    tree.body += ast.parse(f"def {_new_name(rng)}(a):\n    return np.abs(a).max() / {rng.random()}").body


@_on_tree
def inlined(tree: ast.Module, rng: random.Random) -> None:
    for function in _functions(tree):
        stored = [name.id for name in _names(function, ast.Store)] + [one.arg for one in function.args.args]
        stored += [  # an array that is filled in must stay a variable
            name.id
            for node in ast.walk(function)
            if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
            for name in _names(node)
        ]
        for statement in list(function.body):
            match statement:
                case ast.Assign([ast.Name(name)], ast.BinOp() | ast.Call() as value) if (
                    stored.count(name) == 1
                ):
                    if all(stored.count(one.id) <= 1 for one in _names(value)):
                        function.body.remove(statement)
                        _replace(function, _substitution(name, value))


def _substitution(name: str, value: ast.expr) -> Callable[[ast.AST], ast.AST]:
    return lambda node: copy.deepcopy(value) if isinstance(node, ast.Name) and node.id == name else node


@_on_tree
def reordered(tree: ast.Module, rng: random.Random) -> None:
    for function in _functions(tree):
        body = function.body
        for at in range(len(body) - 1):
            two = body[at : at + 2]
            if all(isinstance(one, ast.Assign) for one in two):
                written = {
                    name.id for one in two if isinstance(one, ast.Assign) for name in _names(one.targets[0])
                }
                if not written & set.intersection(*({name.id for name in _names(one)} for one in two)):
                    body[at : at + 2] = two[::-1]
    tree.body.sort(key=lambda node: rng.random() if isinstance(node, ast.FunctionDef) else -1)


@_on_tree
def respelled(tree: ast.Module, rng: random.Random) -> None:
    """The same arithmetic, written another way."""

    def other(node: ast.AST) -> ast.AST:
        if not isinstance(node, ast.BinOp) or rng.random() < 0.5:
            return node
        match node:
            case ast.BinOp(left, ast.Add() | ast.Mult() as op, right):
                return ast.BinOp(right, op, left)
            case ast.BinOp(left, ast.MatMult(), right):
                return ast.Call(
                    ast.Attribute(ast.Name("np", ast.Load()), "dot", ast.Load()), [left, right], []
                )
            case ast.BinOp(left, ast.Div(), ast.Constant(2)):
                return ast.BinOp(ast.Constant(0.5), ast.Mult(), left)
            case ast.BinOp(left, ast.Sub(), right):
                return ast.BinOp(left, ast.Add(), ast.UnaryOp(ast.USub(), right))
        return node

    _replace(tree, other)


@_on_tree
def wrapped(tree: ast.Module, rng: random.Random) -> None:
    """The work moves into a helper."""
    function = _functions(tree)[-1]
    helper = copy.deepcopy(function)
    helper.name = _new_name(rng)
    function.body = ast.parse(
        f"return {helper.name}({', '.join(one.arg for one in function.args.args)})"
    ).body
    tree.body.append(helper)


@_on_tree
def guarded(tree: ast.Module, rng: random.Random) -> None:
    """The first argument is checked, and the work is put in a `try`."""
    function = _functions(tree)[-1]
    first = function.args.args[0].arg
    check, attempt = ast.parse(
        f"if {first} is None:\n    raise ValueError('{_new_name(rng)} is missing')\n"
        "try:\n    pass\nexcept MemoryError as error:\n    print('too large', error)\n    raise"
    ).body
    assert isinstance(attempt, ast.Try)
    attempt.body, function.body = function.body, [check, attempt]


@_on_tree
def with_idle_steps(tree: ast.Module, rng: random.Random) -> None:
    """An argument is converted, and one value is multiplied by 1 or has 0 added."""
    function = _functions(tree)[-1]
    first = function.args.args[0].arg
    function.body[:0] = ast.parse(f"{first} = np.array({first}, dtype=float)").body
    arithmetic = ast.MatMult | ast.Div | ast.Sub
    if steps := [
        one for one in ast.walk(function) if isinstance(one, ast.BinOp) and isinstance(one.op, arithmetic)
    ]:
        step = rng.choice(steps)
        step.left = copy.copy(step)
        step.op, step.right = rng.choice([(ast.Mult(), ast.Constant(1)), (ast.Add(), ast.Constant(0))])


@_on_tree
def detoured(tree: ast.Module, rng: random.Random) -> None:
    """One value is doubled and halved, and the result is printed on its way out."""
    function = _functions(tree)[-1]
    steps = [
        one for one in ast.walk(function) if isinstance(one, ast.BinOp) and isinstance(one.op, ast.MatMult)
    ]
    for step in rng.sample(steps, min(1, len(steps))):
        step.left = ast.BinOp(ast.Constant(2), ast.Mult(), copy.copy(step))
        step.op, step.right = ast.Div(), ast.Constant(2)
    if isinstance(last := function.body[-1], ast.Return) and last.value:
        name = _new_name(rng)
        function.body[-1:] = ast.parse(
            f"{name} = {ast.unparse(last.value)}\nprint('got', np.shape(0), {name})\nreturn {name}"
        ).body


def _on_words(text: str, change: Callable[[str], str]) -> str:
    """Formulas stay as they are."""
    parts = re.split(r"(?s)(\$\$.*?\$\$|\$.*?\$|\\\[.*?\\\]|\\begin.*\\end\{.*?\})", text)
    parts[::2] = [re.sub(r"(?<![\\\w])[A-Za-z]{2,}", lambda word: change(word[0]), one) for one in parts[::2]]
    return "".join(parts)


def with_synonyms(text: str, rng: random.Random) -> str:
    return _on_words(text, lambda word: _SYNONYMS.get(word.lower(), word) if rng.random() < 0.6 else word)


def retold(text: str, rng: random.Random) -> str:
    """One word in ten goes, one in ten gains a filler, and the sentences of prose change places."""
    text = _on_words(
        text, lambda word: rng.choices([word, "", f"{word} {rng.choice(_FILLERS)}"], [8, 1, 1])[0]
    )
    sentences = [text] if "\n" in text.strip() else re.split(r"(?<=[.。]) ?(?!\d)", text)
    return " ".join(rng.sample(sentences, len(sentences)))


def in_other_notation(text: str, rng: random.Random) -> str:
    for old, new in ((r"\^\\top|\^T", r"^{\\mathsf T}"), (r"\bL\b", "J"), (r"_n\b", "_i"), ("=", " = ")):
        text = re.sub(old, new, text)
    return re.sub(r"(?<![\\A-Za-z])w(?![a-z])", r"\\mathbf{w}", text)


def misspelt(text: str, rng: random.Random) -> str:
    return _on_words(text, lambda word: word[:-2] + word[:-3:-1] if rng.random() < 0.1 else word)


def edited(text: str, rng: random.Random) -> str:
    """One line or sentence of three or more goes, and a new one comes first."""
    parts = text.strip().splitlines() if "\n" in text.strip() else re.split(r"(?<=[.。]) ?(?!\d)", text)
    if len(parts := [part for part in parts if part.strip()]) > 2:
        del parts[rng.randrange(len(parts) - 1)]
    opening = f"First I {rng.choice(_FILLERS)} looked at the {' and the '.join(rng.sample(_WORDS, 2))}."
    return "\n".join([opening, *parts])


def rephrased(text: str, rng: random.Random) -> str:
    return _on_words(text, lambda word: _PHRASES.get(word.lower(), word) if rng.random() < 0.8 else word)


def typeset_anew(text: str, rng: random.Random) -> str:
    """Displays become numbered equations, with some sides exchanged and other brackets."""

    def display(found: re.Match[str]) -> str:
        sides = found[1].replace(r"\left", "").replace(r"\right", "").split("=")
        formula = " = ".join(sides[::-1] if len(sides) == 2 and rng.random() < 0.5 else sides)
        formula = formula.replace("(", r"\Bigl(").replace(")", r"\Bigr)")
        return f"\\begin{{equation}}\n{formula}\n\\end{{equation}}"

    return re.sub(r"\$\$([^$&]*)\$\$", display, text)
