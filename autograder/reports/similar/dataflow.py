"""Python as a graph of the values that it computes. The code is only read, never run.

A variable is replaced by what it holds, and a call of a helper by what that returns. So names, comments,
layout, temporaries and the order of independent statements leave no trace, and neither do habits such as
`a.dot(b)` for `a @ b`.
"""

import ast
from collections import ChainMap
from collections.abc import Iterable, Mapping

DEPTH = 4

_MODULE = "module"
_MOST_CALLS_FOLLOWED = 40  # helpers that call helpers could otherwise take exponential time
_CHANGE_NOTHING = {"float", "asarray", "array", "copy", "item"}
_SYNONYMS = {"dot": "MatMult", "matmul": "MatMult", "transpose": "T", "power": "Pow", "identity": "eye"}
_COMMUTATIVE = {"Add", "Mult", "And", "Or"}
_ASSOCIATIVE = {*_COMMUTATIVE, "MatMult"}
_Function = ast.FunctionDef | ast.AsyncFunctionDef
_Scope = ChainMap[str, "Value | _Function"]


class Value:
    """`identities[d]` is a hash of the top d + 1 levels of the expression.

    `shapes` are the same, but take any variable for any other.
    """

    __slots__ = ("height", "identities", "inputs", "label", "name", "number", "shapes")

    def __init__(self, label: str, inputs: Iterable["Value"] = (), name: str = "") -> None:
        """`name` tells one leaf from another: a parameter's place, or what was imported."""
        self.label, self.inputs, self.name = label, tuple(inputs), name
        self.number = 0.0  # if it is one
        self.height: int = max([one.height + 1 for one in self.inputs], default=0)
        self.identities, self.shapes = [hash((label, name))], [hash(label)]
        arrange = sorted if label in _COMMUTATIVE else list
        for level in range(DEPTH - 1):
            identities = arrange([one.identities[level] for one in self.inputs])
            self.identities.append(hash((label, name, *identities)))
            self.shapes.append(hash((label, *arrange([one.shapes[level] for one in self.inputs]))))


def _variable(which: str = "") -> Value:
    return Value("variable", name=which)


class Flow:
    """`results` are what the cell is for. `leftovers` are everything else: prints, and what nothing uses.

    `known` has the names that the cell can use without defining them, and `asked` those that it must define.
    """

    def __init__(self, tree: ast.Module, known: Mapping[str, Value], asked: frozenset[str]) -> None:
        self.leftovers: list[Value] = []
        self._effects: list[Value] = []
        self._functions: dict[_Function, Value] = {}
        self._followed: list[_Function] = []
        self._running: set[_Function] = set()
        self._homes: dict[_Function, _Scope] = {}
        self._own_attributes = _attributes_set(tree) - asked
        self._scope: _Scope = ChainMap({}, dict(known))
        self._block(tree.body)
        self.defined = self._scope.maps[0]
        self.results = [self._read(name) for name in self.defined if name in asked]
        if not any(value.label in ("function", "class") for value in self.results):
            self.results = [*map(self._read, self.defined), *self._effects]
        while unread := [
            one for one in self._homes if one not in self._functions and one not in self._followed
        ]:
            self.leftovers += map(self._function, unread)
        self.leftovers += self._effects

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Import(names):
                self._scope.update({(one.asname or one.name).split(".")[0]: Value(_MODULE) for one in names})
            case ast.ImportFrom(names=names):
                self._scope.update({one.asname or one.name: imported(one.name) for one in names})
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._scope[node.name], self._homes[node] = node, self._scope
            case ast.ClassDef():
                self._scope = self._scope.new_child()
                self._block(node.body)
                members = [self._read(name) for name in list(self._scope.maps[0])]
                self._scope = self._scope.parents
                self._scope[node.name] = Value("class", _unordered(members))
            case ast.Assign(targets, value):
                assigned = self._value(value)
                for target in targets:
                    self._assign(target, assigned)
            case ast.AnnAssign(target=target, value=value) if value:
                self._assign(target, self._value(value))
            case ast.AugAssign(target, op, value):
                self._assign(target, _operation(type(op).__name__, [self._value(target), self._value(value)]))
            case ast.Return(value) if value:
                self._effects.append(self._value(value))
            case ast.If(test, body, orelse):
                self._branches(self._value(test), body, orelse)
            case ast.For() | ast.While():
                self._loop(node)
            case ast.Expr(value):
                self._effect(value)
            case _:
                self._parts_of(node)

    def _parts_of(self, node: ast.AST) -> None:
        """`with`, `try`, `assert` and the like are read straight through."""
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.stmt):
                self._statement(child)
            elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
                self._scope[child.id] = _variable()
            elif isinstance(child, ast.expr):
                self.leftovers.append(self._value(child))
            else:
                self._parts_of(child)

    def _effect(self, node: ast.expr) -> None:
        value = self._value(node)
        if isinstance(node, ast.Constant) or value.label == "print":
            self.leftovers.append(value)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            if self._value(node.func.value).label == _MODULE:
                self._effects.append(value)
            else:  # as in `found.append(x)`
                self._assign(node.func.value, value)
        else:
            self._effects.append(value)

    def _assign(self, target: ast.expr, value: Value) -> None:
        self.leftovers.append(value)
        match target:
            case ast.Name(name):
                self._scope[name] = value
            case ast.Tuple(parts) | ast.List(parts):
                is_written_out = value.label == "Tuple" and len(value.inputs) == len(parts)
                for index, part in enumerate(parts):
                    self._assign(part, value.inputs[index] if is_written_out else _item(value, index))
            case ast.Subscript(whole, where):
                self._assign(whole, Value("store", [self._value(whole), self._value(where), value]))
            case ast.Starred(part):
                self._assign(part, value)
            case _:  # an attribute outlives the call, so setting it is a result
                self._effects.append(value)

    def _branches(self, test: Value, *blocks: list[ast.stmt]) -> None:
        outer, effects, outcomes = self._scope, self._effects, []
        self.leftovers.append(test)
        for block in blocks:
            self._scope, self._effects = outer.new_child(), []
            self._block(block)
            outcomes.append(self._scope)
            effects += [Value("when", [test, effect]) for effect in self._effects]
        for name in {name for scope in outcomes for name in scope.maps[0]}:
            either = []
            for self._scope in outcomes:
                either.append(self._read(name))
            outer[name] = Value("IfExp", [test, *either])
        self._scope, self._effects = outer, effects

    def _loop(self, node: ast.For | ast.While) -> None:
        over = self._value(node.iter if isinstance(node, ast.For) else node.test)
        self._scope = self._scope.new_child()
        if isinstance(node, ast.For):
            self._assign(node.target, Value("each", [over]))
        self._block(node.body + node.orelse)
        changed = {name: self._read(name) for name in list(self._scope.maps[0])}
        self._scope = self._scope.parents
        self._scope.update({name: Value("loop", [over, value]) for name, value in changed.items()})

    def _read(self, name: str) -> Value:
        held = self._scope.get(name) or _variable()
        return held if isinstance(held, Value) else self._function(held)

    def _function(self, node: _Function) -> Value:
        """It is read when it is first needed, by which time the helpers below it are defined too."""
        if node not in self._functions:
            self._functions[node] = _variable("recursion")
            self._functions[node] = Value("function", self._run(node, {}))
        return self._functions[node]

    def _run(self, node: _Function, arguments: Mapping[str, Value]) -> list[Value]:
        """What the function returns, and whatever else it does."""
        outside = self._scope, self._effects, self._running
        self._scope = self._homes[node].new_child({**_parameters(node.args), **arguments})
        self._effects, self._running = [], self._running | {node}
        self._block(node.body)
        effects = _unordered(self._effects)
        self._scope, self._effects, self._running = outside
        return effects

    def _value(self, node: ast.AST) -> Value:
        match node:
            case ast.Name(name):
                return self._read(name)
            case ast.Constant(value):
                return _constant(value)
            case ast.BinOp(left, op, right):
                return _operation(type(op).__name__, [self._value(left), self._value(right)])
            case ast.UnaryOp(ast.USub(), operand):
                return _negative(self._value(operand))
            case ast.UnaryOp(op, operand):
                return Value(type(op).__name__, [self._value(operand)])
            case ast.Attribute(owner, name):
                whole = self._value(owner)
                if whole.label == _MODULE:
                    return imported(name)
                return Value("attribute" if name in self._own_attributes else name, [whole])
            case ast.Call():
                return self._call(node)
            case ast.NamedExpr(target, value):
                self._assign(target, self._value(value))
                return self._value(target)
            case ast.Lambda(parameters, body):
                self._scope = self._scope.new_child(_parameters(parameters))
                result = Value("function", [self._value(body)])
                self._scope = self._scope.parents
                return result
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self._comprehension(node)
        children = (one for one in ast.iter_child_nodes(node) if not isinstance(one, ast.expr_context))
        return Value(
            "Tuple" if isinstance(node, ast.List) else type(node).__name__, map(self._value, children)
        )

    def _comprehension(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> Value:
        self._scope, inputs = self._scope.new_child(), []
        for clause in node.generators:
            inputs.append(over := self._value(clause.iter))
            self._assign(clause.target, Value("each", [over]))
            inputs += map(self._value, clause.ifs)
        inputs += map(self._value, [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt])
        self._scope = self._scope.parents
        return Value("comprehension", inputs)

    def _call(self, node: ast.Call) -> Value:
        arguments = [self._value(one) for one in node.args]
        keywords = [(one.arg or "", self._value(one.value)) for one in node.keywords]
        helper = self._scope.get(node.func.id) if isinstance(node.func, ast.Name) else None
        can_follow = helper not in self._running and len(self._followed) < _MOST_CALLS_FOLLOWED
        if isinstance(helper, _Function) and can_follow:
            self._followed.append(helper)
            effects = self._run(
                helper, dict([*zip(_parameters(helper.args), arguments, strict=False), *keywords])
            )
            return effects[0] if len(effects) == 1 else Value("function", effects)
        callee = self._value(node.func)
        if callee.label == _MODULE:
            name = callee.name
        elif isinstance(node.func, ast.Attribute) and callee.label != "attribute":
            name, arguments = callee.label, [*callee.inputs, *arguments]
        else:  # the student's own function, whose parameters they named
            return Value("call", [callee, *arguments, *(value for _, value in keywords)])
        if name in _CHANGE_NOTHING and arguments:
            return arguments[0]
        if name == "len" and arguments:
            return _item(Value("shape", arguments), 0)
        named = [Value(f"{word}=", [value]) for word, value in sorted(keywords, key=lambda one: one[0])]
        return _operation(_SYNONYMS.get(name, name), [*arguments, *named])


def imported(name: str) -> Value:
    """A function or module that the student did not write, so that its name tells what it does."""
    return Value(_MODULE, (), name)


def _operation(label: str, operands: list[Value]) -> Value:
    """A sum of sums is one sum. A long one is left nested, or `x = x + x` would double with every line."""
    if label == "Sub":
        label, operands = "Add", [operands[0], _negative(operands[1])]
    elif label == "Div" and operands[1].number:
        label, operands = "Mult", [operands[0], _constant(1 / operands[1].number)]
    idle = {"Add": "0.0", "Mult": "1.0"}.get(label)
    if idle and len(working := [one for one in operands if one.label != idle]) == 1:
        return working[0]
    is_flat = label in _ASSOCIATIVE and sum(len(one.inputs) for one in operands) < 12
    parts = (part for one in operands for part in (one.inputs if is_flat and one.label == label else [one]))
    return Value(label, parts)


def _negative(value: Value) -> Value:
    return _constant(-value.number) if value.number else Value("negative", [value])


def _constant(value: object) -> Value:
    if not isinstance(value, int | float):
        return Value(repr(value))
    number = float(min(value, 1e300))  # an integer may be too large for a float
    constant = Value(repr(number))
    constant.number = number
    return constant


def _item(whole: Value, index: int) -> Value:
    return Value("Subscript", [whole, _constant(index)])


def _unordered(values: list[Value]) -> list[Value]:
    return sorted(values, key=lambda value: (value.shapes, value.identities))


def _parameters(arguments: ast.arguments) -> dict[str, "Value | _Function"]:
    listed = [
        *arguments.posonlyargs,
        *arguments.args,
        *arguments.kwonlyargs,
        arguments.vararg,
        arguments.kwarg,
    ]
    return {one.arg: _variable(str(place)) for place, one in enumerate(listed) if one}


def _attributes_set(tree: ast.Module) -> set[str]:
    """The names that the student chose for the attributes and methods of their classes."""
    names = set()
    for node in (node for top in tree.body if isinstance(top, ast.ClassDef) for node in ast.walk(top)):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            names.add(node.attr)
        elif isinstance(node, ast.FunctionDef):
            names.add(node.name)
    return names
