"""An exercise whose answer is a function."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, ClassVar, Self

import numpy as np

from autograder.checking.check import Check
from autograder.checking.function.judge import score_of
from autograder.checking.function.suite_check import FunctionCheck
from autograder.kinds.bench import Bench
from autograder.kinds.exercise import Exercise, RightAnswer, Row, WrongAnswer
from autograder.kinds.function.cases import refuse_private_imports
from autograder.kinds.function.parts import Close, Comparison, Group, Mistake
from autograder.kinds.function.tabulating import Tabulation
from autograder.kinds.practice import Presentation
from autograder.kinds.problems import Problem
from autograder.kinds.source_code import Written, parameters_of, renamed, split_definition

STUB = "# YOUR CODE HERE\nraise NotImplementedError()"


@dataclass(frozen=True, kw_only=True)
class CodeExercise(Exercise):
    noun: ClassVar[str] = "function"  # what feedback calls the answer
    texts = (*Exercise.texts, "returns", "application", "application_intro")

    parameters: str  # as in a `def`: "w, X, y"
    returns: str = ""  # the stub's docstring
    solution: str  # the function's body. It may use `np`, and imports whatever else it needs
    reference: Callable[..., Any] | None = None  # gives the expected values; without it, the solution does
    groups: Sequence[Group] = ()
    mistakes: Sequence[Mistake] = ()
    alternatives: Mapping[str, Written] = field(default_factory=dict, compare=False)  # other right solutions
    results: Sequence[str] = ()  # their names, if the function returns a tuple
    by_key: bool = False  # if it returns a dict: whether each key earns a share
    compare: Comparison | tuple[Comparison, ...] = field(default_factory=Close)  # or one for each result
    script: Callable[..., Any] | None = None  # given the answer and a case, it returns what is compared
    application: str = ""  # code that puts the student's function to work
    application_intro: str = ""  # Markdown before that code
    # Set for real code: where it is written, and the names that the notebook has above it.
    written: Written | None = field(default=None, compare=False, repr=False)
    given: Collection[str] = field(default=("np",), compare=False, repr=False)

    @classmethod
    def from_code(cls, written: Written, **fields: Any) -> Self:
        text = written.text(fields["id"])
        function: Any = ast.parse(text).body[0]
        solution = split_definition(text)[1]
        fields = inferred_from(fields.get("script"), function) | fields
        fields.setdefault("returns", ast.get_docstring(function) or "")
        return cls(parameters=parameters_of(function), solution=solution, written=written, **fields)

    def rows(self) -> list[Row]:
        return [Row(sum(group.points for group in self.groups))]

    def stub(self) -> str:
        return self.source(STUB)

    def model(self) -> str:
        return self.source(self.solution)

    def wrong_answers(self) -> list[WrongAnswer]:
        return self._wrong_answers

    @cached_property
    def _wrong_answers(self) -> list[WrongAnswer]:
        """The gates ask for them again with every draw of the cases."""
        return [WrongAnswer(one.name, self._mistaken_cell(one), one.place) for one in self.mistakes]

    def right_answers(self) -> list[RightAnswer]:
        return [RightAnswer(name, self._cell_of(one), one.place) for name, one in self.alternatives.items()]

    def check(self, rng: np.random.Generator, bench: Bench) -> Check | None:
        return FunctionCheck(Tabulation(self, rng, bench).with_mistakes())

    def scores_on_a_draw(self, rng: np.random.Generator, bench: Bench) -> list[float]:
        drawn = Tabulation(self, rng, bench)
        return [
            score_of(drawn.suite, partial(drawn.value, answer))
            for answer in drawn.defined([*self.wrong_answers(), *self.right_answers()])
        ]

    def application_cell(self) -> tuple[str, str]:
        return self.application_intro, self.application

    def practice(self, check: Check) -> Presentation:
        stub, model = self.stub().strip(), self.model().strip()
        settings = {"kind": "function", "stub": f"import numpy as np\n\n{stub}\n"}
        prompt, solution = (f"````python\n{source}\n````" for source in (stub, model))
        return Presentation(prompt, solution, settings, needs_python=True)

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.group_problems()
        if len(self.results) == 1 or isinstance(self.results, str):
            yield Problem("`results` is a list that names the parts of a tuple. Leave it out for one result.")
        if len(self.comparisons) != max(1, len(self.results)):
            yield Problem("`compare` must be one comparison, or one for each result.")
        for mistake in self.mistakes:
            try:
                self._mistaken_cell(mistake)
            except Problem as problem:
                yield problem
        if self.written:
            refuse_private_imports(self.model(), "the model solution")

    def group_problems(self) -> Iterator[Problem]:
        if not self.groups or any(group.points <= 0 for group in self.groups):
            yield Problem(
                f"it needs at least one group of cases, each with positive points: "
                f"`@{self.id}.cases(points=1)`."
            )

    def check_problems(self, public: Check, hidden: Check) -> Iterator[Problem]:
        """A group earns its points only as a whole, so one hidden case defeats a look-up table."""
        if not (isinstance(public, FunctionCheck) and isinstance(hidden, FunctionCheck)):
            return
        shown = [case.arguments for case in public.suite.cases if case.arguments]
        for declared, group in zip(self.groups, hidden.suite.groups, strict=False):
            if all(case.arguments in shown for case in hidden.suite.cases if case.group is group):
                message = (
                    f"every hidden case of {group.name!r} is also public. Add one that is drawn from `rng`."
                )
                yield Problem(message, declared.place)

    @property
    def comparisons(self) -> tuple[Comparison, ...]:
        return (
            self.compare if isinstance(self.compare, tuple) else (self.compare,) * max(1, len(self.results))
        )

    @cached_property
    def signature(self) -> inspect.Signature:
        """Of a case."""
        if self.script:
            return inspect.Signature(list(inspect.signature(self.script).parameters.values())[1:])
        return self._own_signature()

    def _own_signature(self) -> inspect.Signature:
        function: Any = ast.parse(self._definition("pass")).body[0]
        arguments = function.args  # a default may use a name that only the notebook has
        arguments.defaults = [ast.Constant(None)] * len(arguments.defaults)
        arguments.kw_defaults = [one and ast.Constant(None) for one in arguments.kw_defaults]
        return inspect.signature(eval(f"lambda {parameters_of(function)}: 0"))

    @property
    def parameter_names(self) -> list[str]:
        return list(self.signature.parameters)

    def source(self, body: str) -> str:
        """The whole cell, with this body for the function."""
        return self._with_needs(self._definition(body), self.written)

    def mistaken_body(self, mistake: Mistake) -> str:
        if mistake.written:
            raise ValueError(f"The mistake {mistake.name} is a whole definition. See `wrong_answers`.")
        body = textwrap.dedent(mistake.body or self.solution)
        for old, new in mistake.edits.items():
            if old not in body:
                message = f"the mistake {mistake.name} edits {old!r}, which is not in the solution."
                raise Problem(f"{message} Copy the text exactly.", mistake.place)
            body = body.replace(old, new)
        return f"{mistake.first}\n{body}"

    def standalone(self, body: str) -> str:
        """A module that defines the function and needs no notebook."""
        return Bench().standalone(self.source(body))

    def compile(self, body: str) -> Callable[..., Any]:
        return Bench().run(self.source(body))[self.id]

    def _definition(self, body: str) -> str:
        docstring = self.returns + "\n" * ("\n" in self.returns)
        raw = "r" * bool(self.written and "\\" in docstring)
        lines = [f'{raw}"""{docstring}"""'] * bool(docstring) + [textwrap.dedent(body).strip()]
        return f"def {self.id}({self.parameters}):\n" + textwrap.indent("\n".join(lines), "    ")

    def _with_needs(self, text: str, written: Written | None) -> str:
        needs = written and written.needs(text, self.given)
        return f"{needs}\n\n\n{text}" if needs else text

    def _mistaken_cell(self, mistake: Mistake) -> str:
        return self._cell_of(mistake.written) if mistake.written else self.source(self.mistaken_body(mistake))

    def _cell_of(self, written: Written) -> str:
        """Another solution as the answer's cell.

        Inside it, the exercise's own name means the model solution.
        """
        text = written.text("_other_solution")
        if (own := renamed(text, {self.id: "_model"})) != text:
            own = f"{renamed(self.model(), {self.id: '_model'})}\n\n\n{own}"
        return self._with_needs(own.replace("_other_solution", self.id), written)


def inferred_from(script: Any, function: Any = None) -> dict[str, Any]:
    """After `return mean, cov` or `return {"mean": ..., "cov": ...}`, each of the two earns its share."""
    if inspect.isfunction(script):
        function = Written.of(script).node
    last = function.body[-1] if isinstance(function, ast.FunctionDef) else None
    match last.value if isinstance(last, ast.Return) else None:
        case ast.Tuple([_, _, *_] as parts):
            return {
                "results": [
                    getattr(part, "id", getattr(part, "attr", f"result {at}"))
                    for at, part in enumerate(parts, 1)
                ]
            }
        case ast.Dict([_, *_] as keys) if all(isinstance(key, ast.Constant) for key in keys):
            return {"by_key": True}
        case ast.Call(ast.Name("dict"), [], [_, *_]):
            return {"by_key": True}
    return {}
