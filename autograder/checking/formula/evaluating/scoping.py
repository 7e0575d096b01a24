"""Settling, under one reading, how far each sum, function and slash reaches, and what each subscript is."""

from collections.abc import Sequence
from dataclasses import replace

from ..refusals import Unreadable
from ..syntax.parsing import Node
from ..syntax.tokens import is_index, key_of
from .names import Names
from .readings import Reading
from .trees import BIG, argument_ends, is_plain, joined, node, only, resolved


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
        if len(later) in (3, 4) and later[-2].kind == "DOTS":
            return node("series", later[0], later[-1])
        if later[-1].kind == "DOTS":
            later[-1] = node("DOTS", text="the remaining terms")
        return joined("add", later)

    def product(self, items: Sequence[Node], later: list[Node]) -> Node:
        """Juxtaposition binds tighter than a written operator."""
        groups: list[list[Node]] = [[]]
        operators: list[Node] = []
        at = 0
        while at < len(items):
            item = items[at]
            if item.kind == "TIMES" and item.text == "/":
                below, at = self.denominator(items, at + 1, later)
                groups[-1] = [node("divide", joined("multiply", groups[-1]), below)]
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
        return joined("multiply", factors)

    def operated(self, operator: Node, left: list[Node], right: list[Node]) -> list[Node]:
        if not left or not right:
            raise Unreadable("an operator has nothing to work on")
        if operator.text == "x":
            return [*left, node("TRANSPOSE", right[0]), *right[1:]]
        kind = {"o": "entrywise", ".": "dot", "@": "dot", "*": "multiply"}[operator.text]
        if kind == "entrywise" and len(left + right) > 2:
            reach = self.reading.choose(operator, 4)
            keep, take = (len(left) - 1 if reach % 2 else 0), (1 if reach > 1 else len(right))
            inner = node(kind, joined("multiply", left[keep:]), joined("multiply", right[:take]))
            return [*left[:keep], inner, *right[take:]]
        text = "@" if operator.text == "@" else ""
        return [node(kind, joined("multiply", left), joined("multiply", right), text=text)]

    def denominator(self, items: Sequence[Node], at: int, later: list[Node]) -> tuple[Node, int]:
        plain = 0
        while at + plain < len(items) and plain < 3 and is_plain(items[at + plain]):
            plain += 1
        factors: list[Node] = []
        for _ in range(1 + (self.reading.choose(items[at - 1], plain) if plain > 1 else 0)):
            if at < len(items):
                factor, at = self.factor(items, at, later)
                factors.append(factor)
        return joined("multiply", factors), at

    def factor(self, items: Sequence[Node], at: int, later: list[Node]) -> tuple[Node, int]:
        item = items[at]
        if item.kind == "SIGN":
            factor, end = self.factor(items, at + 1, later)
            return (node("negative", factor) if item.text == "-" else factor), end
        if item.kind in BIG:
            return self.big_operator(item, items[at + 1 :], later), len(items)
        if item.kind == "function":
            return self.function(items, at, later)
        if item.kind == "derivative":
            return self.derivative(items, at, later)
        if item.kind != "scripted":
            raise Unreadable("two operators stand together")
        following = items[at + 1] if at + 1 < len(items) else item
        is_d = only(item).kind == "LETTER" and only(item).text == "d" and not self.names.is_known("d")
        if is_d and self.names.has_differentials and following is not item:
            operand, end = self.factor(items, at + 1, later)
            return node("differential", operand), end
        if following is not item and (run_together := self.run_together(item, following)):
            return run_together, at + 2
        if item.args[0].kind == "LETTER" and following.args and following.args[0].kind == "brackets":
            named = self.scripted(item)
            if call := self.call(named, following):
                return self.scripts(call, following.args[1:]), at + 2
            return named, at + 1
        return self.scripted(item), at + 1

    def derivative(self, items: Sequence[Node], at: int, later: list[Node]) -> tuple[Node, int]:
        """It acts on the rest of its product, on the next factor alone, or on the later terms as well."""
        operator, rest = items[at], items[at + 1 :]
        reaches = ["product", *["factor"] * (len(rest) > 1), *["sum"] * bool(later)]
        reach = reaches[self.reading.choose(operator, len(reaches)) % len(reaches)]
        if reach == "factor":
            operand, end = self.factor(items, at + 1, [])
        else:
            operand, end = self.product(rest, later), len(items)
        if reach == "sum":
            operand, later[:] = joined("add", [operand, *later]), []
        return node("derivative", self.terms(operator.args[0]), operand), end

    def run_together(self, item: Node, following: Node) -> Node | None:
        """Plain text loses subscripts, so ΣN may be Σ_N."""
        if only(item).kind != "LETTER" or following.kind != "scripted":
            return None
        key = key_of(only(item).text, [following.args[0].text])
        if key in self.names.table["spellings"] and self.reading.choose((item, "subscript")):
            return self.scripts(node("name", text=key), following.args[1:])
        return None

    def call(self, named: Node, following: Node) -> Node | None:
        """`f(w)` applies f if f was defined so. Otherwise the bracket may only recall what f depends on."""
        if named.kind in ("index", "power") or (named.kind == "TRANSPOSE" and named.text):
            inner = self.call(named.args[0], following)
            return inner and node(named.kind, inner, *named.args[1:], text=named.text, parts=named.parts)
        if named.kind != "name":
            return None
        key, names, table = named.text, self.names, self.names.table
        arguments = [self.terms(argument) for argument in following.args[0].args]
        call = node("name", *arguments, text=key)
        definitions = names.definitions.get(key) or names.model.definitions.get(key, [])
        if any(one.head.parameters for one in definitions):
            return call
        if len(arguments) > 1:
            return named if all(one.kind in ("name", "row", "index") for one in arguments) else None
        if arguments[0].kind == "NUMBER" and key in table["targets"]:
            self.reading.guess = f"“{key}” of a number may be its value there"
        if arguments[0].kind != "name" or key in table["fixed"] or key in table["sizes"]:
            return None
        is_usual = key not in table["shorthands"] and (key in table["targets"] or not definitions)
        return call if is_usual != bool(self.reading.choose((following, "arguments"))) else None

    def big_operator(self, operator: Node, rest: Sequence[Node], later: list[Node]) -> Node:
        condition = None  # 1 for the terms or factors that count, and 0 for the others
        if operator.kind == "PROD" and rest[2:] and rest[0].args and rest[0].args[0].text == "iszero":
            condition, rest = self.function(rest[:2], 0, [])[0], rest[2:]
        body = self.product(rest, later)
        lower = operator.parts
        if lower[1:2] in (("ne",), ("neq",)) and len(lower) == 3 and all(map(is_index, lower[::2])):
            condition = node(
                "add", node("NUMBER", text="1"), node("negative", node("delta", parts=lower[::2]))
            )
            lower = lower[:1]
        cut = next((at for at, part in enumerate(lower) if part in ("=", "in", "le", "leq", "<")), len(lower))
        indices = tuple(filter(is_index, lower[:cut] if any(map(is_index, lower[:cut])) else lower))
        sizes = self.names.table["sizes"]
        if "in" in lower:  # as in (x_n, y_n) ∈ D
            indices = tuple(sorted(body.free & set(indices))) or indices
            is_over_a_set = lower[-1] not in sizes
        else:
            is_over_a_set = bool(lower) and not (indices or {*lower} & {*sizes, "1"})
        if is_over_a_set:
            self.reading.guess = "a sum runs over a set; write its condition under it, as in y_n = 1"
        indices = indices or tuple(sorted(body.free))
        if set(lower) & {"ne", "neq", ":", "mid", "|", "<"} or lower.count("=") > len(indices):
            raise Unreadable("a sum has a condition under it")
        reach = max((at + 1 for at, term in enumerate(later) if term.free & set(indices)), default=0)
        start = lower[-1] if "=" in lower else ""
        parts = (start, *indices)
        if (
            reach
            and not condition
            and self.reading.strains((operator, "each term"), "put brackets round all that the sum covers")
        ):
            later[:reach] = [
                node(operator.kind, term, text=operator.text, parts=parts) for term in later[:reach]
            ]
        elif reach:
            body = node("add", body, *later[:reach])
            del later[:reach]
        # In ∏ a_n b, the factor b may stand outside.
        inside = max((at + 1 for at, factor in enumerate(body.args) if factor.free & set(indices)), default=0)
        may_stop = (
            operator.kind == "PROD" and body.kind in ("multiply", "dot") and 0 < inside < len(body.args)
        )
        outside: Sequence[Node] = ()
        if may_stop and self.reading.choose((operator, "reach")) != bool(condition):
            body, outside = joined("multiply", body.args[:inside]), body.args[inside:]
        body = (
            node("power" if operator.kind == "PROD" else "multiply", body, condition) if condition else body
        )
        return joined("multiply", [node(operator.kind, body, text=operator.text, parts=parts), *outside])

    def function(self, items: Sequence[Node], at: int, later: list[Node]) -> tuple[Node, int]:
        head, first = items[at], items[at + 1]
        name = head.args[0].text
        scripts: Sequence[Node] = head.args[1:]
        ends = argument_ends(items, at + 1, name)
        end = ends[self.reading.choose(head, len(ends))] if len(ends) > 1 else ends[0]
        outer: Sequence[Node] = ()
        if end == at + 2 and first.kind == "scripted" and first.args[0].kind == "brackets":
            powered = name == "log" and any(script.kind == "exponent" for script in first.args[1:])
            is_factorial = any(script.kind == "FACTORIAL" for script in first.args[1:])
            if is_factorial or (powered and not self.reading.choose((head, "power"))):
                argument = self.scripted(first)
            else:
                argument, outer = self.atom(first.args[0]), first.args[1:]
        else:
            argument = self.product(items[at + 1 : end], later if end == len(items) else [])
        if scripts and all(script.parts == ("'",) for script in scripts):
            name, scripts = name + "'" * len(scripts), ()
        if name == "diag":
            scripts, outer = ([one for one in some if len(one.parts) != 1] for some in (scripts, outer))
        if name == "log" and scripts and scripts[0].parts == ("e",):
            scripts = scripts[1:]
        elif name == "log" and scripts and scripts[0].kind == "SUBSCRIPT":
            base = _number(scripts[0].parts)
            ratio = node("divide", node("apply", argument, text=name), node("apply", base, text=name))
            return self.scripts(ratio, (*scripts[1:], *outer)), end
        return self.scripts(node("apply", argument, text=name), (*scripts, *outer)), end

    def scripted(self, parsed: Node) -> Node:
        atom, *scripts = parsed.args
        while atom.kind == "brackets" and len(atom.args) == 1 and only(atom.args[0]).kind == "LETTER":
            atom = only(atom.args[0])
        if atom.kind not in ("ONES", "NUMBER") and atom.text != "I":
            scripts = [one for one in scripts if not self.is_shape(one.parts)]
        subscripts = sorted(
            (one for one in scripts if one.kind == "SUBSCRIPT"), key=lambda one: one.text != "^"
        )
        # The example's number is usually the upper one in x_j^{(i)}, but not always.
        if len(subscripts) == 2 and self.reading.choose("lower first"):
            subscripts.reverse()
        parts = tuple(part for script in subscripts for part in script.parts)
        others = [script for script in scripts if script.kind != "SUBSCRIPT"]
        if [script.kind for script in others] == ["TRANSPOSE"] * 2 and others[0].parts != others[1].parts:
            self.reading.guess = "a prime is read as a transpose, and here it may be part of a name"
        if atom.kind == "LETTER":
            named = resolved(self.names, atom.text, parts)
            return self.scripts(replace(named, site=id(atom)), others)
        if atom.kind == "norm" and parts and self.names.is_known(key_of(parts[0], parts[1:])):
            vector, weights = self.terms(atom.args[0]), resolved(self.names, parts[0], parts[1:])
            square = node("multiply", node("TRANSPOSE", vector), weights, vector)
            return self.scripts(node("apply", square, text="sqrt"), others)
        if atom.kind in ("norm", "bars"):
            return self.scripts(node(atom.kind, self.terms(atom.args[0]), text="".join(parts)), others)
        if (atom.kind, atom.text) == ("NUMBER", "1") and parts:
            atom = replace(atom, kind="ONES")
        if atom.kind in ("ONES", "CONSTANT"):
            return self.scripts(replace(atom, parts=parts, site=id(parsed)), others)
        return self.scripts(self.atom(atom), scripts)

    def is_shape(self, parts: tuple[str, ...]) -> bool:
        """Whether a subscript such as N × D only recalls the shape."""
        return len(parts) == 3 and parts[1] == "*" and {*parts[::2]} <= {"1", *self.names.table["sizes"]}

    def scripts(self, base: Node, scripts: Sequence[Node]) -> Node:
        for at, script in enumerate(scripts):
            if script.kind == "SUBSCRIPT" and "=" in script.parts:
                stack = base if base.text == "diag" else node("stack", base)
                return self.scripts(stack, [one for one in scripts[at + 1 :] if one.kind != "exponent"])
            if script.kind == "SUBSCRIPT":
                base = node("index", base, parts=script.parts)
            elif script.kind == "exponent":
                exponent = self.terms(script.args[0])
                is_euler = (base.kind, base.text) == ("name", "e")
                is_euler &= exponent.kind != "NUMBER" or not self.names.is_known("e")
                base = node("apply", exponent, text="exp") if is_euler else node("power", base, exponent)
            elif script.kind == "FACTORIAL":
                base = node("apply", base, text="factorial")
            else:
                base = node(script.kind, base, text="".join(script.parts))
        return base

    def atom(self, parsed: Node) -> Node:
        if not parsed.args:
            return node(parsed.kind, text=parsed.text, parts=parsed.parts)
        if parsed.kind == "brackets" and len(parsed.args) > 1:
            if not any(only(one).kind == "DOTS" for one in parsed.args[1:-1]):
                raise Unreadable("a list in brackets is read only in the form (a_1, …, a_N)")
            return node("stack", self.terms(parsed.args[0]), self.terms(parsed.args[-1]))
        if parsed.kind == "call":
            name, *arguments = parsed.args
            kind = "moment" if name.kind == "MOMENT" else "call"
            return node(kind, *map(self.terms, arguments), text=name.text, parts=name.parts)
        args = [self.terms(arg) for arg in parsed.args]
        return (
            args[0]
            if parsed.kind == "brackets"
            else node({"fraction": "divide"}.get(parsed.kind, parsed.kind), *args)
        )


def _number(parts: tuple[str, ...]) -> Node:
    if not "".join(parts).isdecimal():
        raise Unreadable("the base of a logarithm must be e or a whole number")
    return node("NUMBER", text="".join(parts))
