"""Settling, under one reading, how far each sum, function and slash reaches, and what each subscript is."""

from collections.abc import Sequence
from dataclasses import replace

from .names import Names, is_index, key_of
from .parsing import Node
from .problems import Unreadable
from .readings import Reading

_BIG = ("SUM", "PROD")


def node(kind: str, *args: Node, text: str = "", parts: tuple[str, ...] = ()) -> Node:
    free = frozenset().union(*(arg.free for arg in args))
    if kind in ("index", "row", "delta"):
        free |= {part for part in parts if is_index(part)}
    elif kind in _BIG:
        free -= set(parts[1:])
    elif kind == "stack" or text == "diag":
        free = frozenset()
    return Node(kind, args, text, parts, free, hash((kind, text, parts, *(arg.site for arg in args))))


def _joined(kind: str, args: Sequence[Node]) -> Node:
    if not args:
        raise Unreadable("an operator has nothing to work on")
    return args[0] if len(args) == 1 else node(kind, *args)


def _only(product: Node) -> Node:
    """The one atom of a formula that has no more, or else the formula."""
    while product.kind in ("terms", "product", "scripted") and len(product.args) == 1:
        product = product.args[0]
    return product


class Scoper:
    def __init__(self, names: Names, reading: Reading) -> None:
        self.names = names
        self.reading = reading

    def terms(self, parsed: Node) -> Node:
        """Work from the right, because a sum takes in the later terms that use its index."""
        later: list[Node] = []
        for at in reversed(range(len(parsed.args))):
            item = parsed.args[at]
            if item.kind == "product":
                later.insert(0, self.product(item.args, later))
            elif item.text == "-":
                later[0] = node("negative", later[0])
        return _joined("add", later)

    def product(self, items: Sequence[Node], later: list[Node]) -> Node:
        """Juxtaposition binds tighter than a written operator."""
        groups: list[list[Node]] = [[]]
        operators: list[Node] = []
        at = 0
        while at < len(items):
            item = items[at]
            if item.kind == "TIMES" and item.text == "/":
                below, at = self.denominator(items, at + 1, later)
                groups[-1] = [node("divide", _joined("multiply", groups[-1]), below)]
            elif item.kind == "TIMES":
                groups.append([])
                operators.append(item)
                at += 1
            else:
                factor, at = self.factor(items, at, later)
                groups[-1].append(factor)
        factors = groups[0]
        for operator, group in zip(operators, groups[1:], strict=True):
            factors = self.operated(operator, factors, group)
        return _joined("multiply", factors)

    def operated(self, operator: Node, left: list[Node], right: list[Node]) -> list[Node]:
        if not left or not right:
            raise Unreadable("an operator has nothing to work on")
        kind = {"o": "entrywise", ".": "dot", "*": "multiply"}[operator.text]
        if kind == "entrywise" and len(left + right) > 2:
            reach = self.reading.choose(operator, 4)
            keep, take = (len(left) - 1 if reach % 2 else 0), (1 if reach > 1 else len(right))
            inner = node(kind, _joined("multiply", left[keep:]), _joined("multiply", right[:take]))
            return [*left[:keep], inner, *right[take:]]
        return [node(kind, _joined("multiply", left), _joined("multiply", right))]

    def denominator(self, items: Sequence[Node], at: int, later: list[Node]) -> tuple[Node, int]:
        plain = 0
        while at + plain < len(items) and plain < 3 and _is_plain(items[at + plain]):
            plain += 1
        factors: list[Node] = []
        for _ in range(1 + (self.reading.choose(items[at - 1], plain) if plain > 1 else 0)):
            if at < len(items):
                factor, at = self.factor(items, at, later)
                factors.append(factor)
        return _joined("multiply", factors), at

    def factor(self, items: Sequence[Node], at: int, later: list[Node]) -> tuple[Node, int]:
        item = items[at]
        if item.kind == "SIGN":
            factor, end = self.factor(items, at + 1, later)
            return (node("negative", factor) if item.text == "-" else factor), end
        if item.kind in _BIG:
            return self.big_operator(item, items[at + 1 :], later), len(items)
        if item.kind == "function":
            return self.function(items, at, later)
        if item.kind != "scripted":
            raise Unreadable("two operators stand together")
        following = items[at + 1] if at + 1 < len(items) else item
        if item.args[0].kind == "LETTER" and following.args and following.args[0].kind == "brackets":
            named = self.scripted(item)
            if call := self.call(named, following):
                return self.scripts(call, following.args[1:]), at + 2
            return named, at + 1
        return self.scripted(item), at + 1

    def call(self, named: Node, following: Node) -> Node | None:
        """`f(w)` applies f if f was defined so, and `\\mu(w)` may only recall what μ depends on."""
        name = named.args[0] if named.kind == "index" else named
        arguments = following.args[0].args
        if name.kind != "name":
            return None
        if any(one.parameters for one in self.names.definitions.get(name.text, ())):
            call = node("name", *map(self.terms, arguments), text=name.text)
            return node("index", call, parts=named.parts) if named.kind == "index" else call
        if all(_only(argument).kind == "LETTER" for argument in arguments):
            is_shorthand = name.text in self.names.table["shorthands"]
            if len(arguments) > 1 or (is_shorthand and self.reading.choose((following, "arguments"))):
                return named
        return None

    def big_operator(self, operator: Node, rest: Sequence[Node], later: list[Node]) -> Node:
        body = self.product(rest, later)
        lower = operator.parts
        cut = next((at for at, part in enumerate(lower) if part in ("=", "in", "le", "leq", "<")), len(lower))
        indices = tuple(filter(is_index, lower[:cut] if any(map(is_index, lower[:cut])) else lower))
        indices = indices or tuple(sorted(body.free))
        if set(lower) & {"ne", "neq", ":", "mid", "|", "<"} or lower.count("=") > len(indices):
            raise Unreadable("a sum has a condition under it")
        reach = max((at + 1 for at, term in enumerate(later) if term.free & set(indices)), default=0)
        start = lower[-1] if "=" in lower else ""
        parts = (start, *indices)
        if reach and self.reading.strains((operator, "each term")):
            later[:reach] = [node(operator.kind, term, text=operator.text, parts=parts) for term in later[:reach]]
        elif reach:
            body = node("add", body, *later[:reach])
            del later[:reach]
        return node(operator.kind, body, text=operator.text, parts=parts)

    def function(self, items: Sequence[Node], at: int, later: list[Node]) -> tuple[Node, int]:
        head, first = items[at], items[at + 1]
        name, scripts = head.args[0].text, head.args[1:]
        ends = _argument_ends(items, at + 1, name)
        end = ends[self.reading.choose(head, len(ends))] if len(ends) > 1 else ends[0]
        outer: Sequence[Node] = ()
        if end == at + 2 and first.kind == "scripted" and first.args[0].kind == "brackets":
            powered = name == "log" and any(script.kind == "exponent" for script in first.args[1:])
            if powered and not self.reading.choose((head, "power")):
                argument = self.scripted(first)
            else:
                argument, outer = self.atom(first.args[0]), first.args[1:]
        else:
            argument = self.product(items[at + 1 : end], later if end == len(items) else [])
        if name == "sigmoid" and [script.kind for script in scripts] == ["TRANSPOSE"]:
            name, scripts = "sigmoid'", ()
        if name == "log" and scripts and scripts[0].kind == "SUBSCRIPT":
            base = self.name(scripts[0].parts[0], ()) if scripts[0].parts == ("e",) else _number(scripts[0].parts)
            ratio = node("divide", node("apply", argument, text=name), node("apply", base, text=name))
            return self.scripts(ratio, (*scripts[1:], *outer)), end
        return self.scripts(node("apply", argument, text=name), (*scripts, *outer)), end

    def scripted(self, parsed: Node) -> Node:
        atom, *scripts = parsed.args
        while atom.kind == "brackets" and len(atom.args) == 1 and _only(atom.args[0]).kind == "LETTER":
            atom = _only(atom.args[0])
        subscripts = sorted((one for one in scripts if one.kind == "SUBSCRIPT"), key=lambda one: one.text != "^")
        parts = tuple(part for script in subscripts for part in script.parts)
        others = [script for script in scripts if script.kind != "SUBSCRIPT"]
        if atom.kind == "LETTER":
            named = self.name(atom.text, parts)
            return self.scripts(replace(named, site=id(atom)), others)
        if atom.kind in ("norm", "bars"):
            return self.scripts(node(atom.kind, self.terms(atom.args[0]), text="".join(parts)), others)
        if atom.kind in ("ONES", "CONSTANT"):
            return self.scripts(replace(atom, parts=parts, site=id(atom)), others)
        return self.scripts(self.atom(atom), scripts)

    def scripts(self, base: Node, scripts: Sequence[Node]) -> Node:
        for at, script in enumerate(scripts):
            if script.kind == "SUBSCRIPT" and "=" in script.parts:
                return self.scripts(node("stack", base), [s for s in scripts[at + 1 :] if s.kind != "exponent"])
            if script.kind == "SUBSCRIPT":
                base = node("index", base, parts=script.parts)
            elif script.kind == "exponent":
                base = node("power", base, self.terms(script.args[0]))
            else:
                base = node(script.kind, base)
        return base

    def atom(self, parsed: Node) -> Node:
        if not parsed.args:
            return node(parsed.kind, text=parsed.text, parts=parsed.parts)
        if parsed.kind == "brackets" and len(parsed.args) > 1:
            if not any(_only(one).kind == "DOTS" for one in parsed.args[1:-1]):
                raise Unreadable("a list in brackets is read only in the form (a_1, …, a_N)")
            return node("stack", self.terms(parsed.args[0]), self.terms(parsed.args[-1]))
        args = [self.terms(arg) for arg in parsed.args]
        return args[0] if parsed.kind == "brackets" else node({"fraction": "divide"}.get(parsed.kind, parsed.kind), *args)

    def name(self, letter: str, parts: tuple[str, ...]) -> Node:
        """The longest start of the subscript that makes a known name; the rest are indices."""
        names, sizes = self.names, self.names.table["sizes"]
        parts = tuple(sorted(parts, key=lambda part: part != "*"))
        for length in range(len(parts), -1, -1):
            key, rest = key_of(letter, parts[:length]), parts[length:]
            if not all(is_index(part) or part in (":", ".", "1", "2", *sizes) for part in rest):
                break
            if rest and key in names.table["rows"]:
                return node("row", node("name", text=names.table["rows"][key]), text=key, parts=rest)
            if names.is_known(key) and not (rest and key in names.table["targets"] and key not in names.definitions):
                rest = rest or next((one.implicit for one in names.definitions.get(key, ()) if one.implicit), ())
                return node("index", node("name", text=key), parts=rest) if rest else node("name", text=key)
        if letter == "I":
            return node("identity", parts=parts)
        if letter == "delta" and len(parts) == 2:
            return node("delta", parts=parts)
        return node("name", text=key_of(letter, parts))


def _number(parts: tuple[str, ...]) -> Node:
    if not "".join(parts).isdigit():
        raise Unreadable("the base of a logarithm must be e or a whole number")
    return node("NUMBER", text="".join(parts))


def _is_plain(item: Node) -> bool:
    return item.kind == "scripted" and item.args[0].kind in ("LETTER", "NUMBER", "root")


def _argument_ends(items: Sequence[Node], start: int, name: str) -> list[int]:
    """Where a function's argument may end, the usual place first."""
    first = start
    while items[first].kind in ("function", "SIGN"):
        first += 1
    if items[first].kind in _BIG:
        return [len(items)]
    stops = [at for at in range(first + 1, len(items)) if items[at].kind != "scripted"] + [len(items)]
    is_bracketed = items[first].kind == "scripted" and items[first].args[0].kind == "brackets"
    if is_bracketed and name != "log":
        return [first + 1]
    plain = next((at for at in range(first + 1, stops[0]) if not _is_plain(items[at])), stops[0])
    ends = [first + 1, stops[0]] if is_bracketed else [plain, first + 1, stops[0]]
    if stops[0] < len(items) and items[stops[0]].text == "/":
        ends.append(next(stop for stop in stops[1:] if stop > stops[0] + 1))
    return list(dict.fromkeys(ends))
