"""The forms of every exercise pass the gates and read as whole exercises."""

import inspect
from textwrap import dedent
from unittest.mock import Mock

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest

from autograder.declaring import CodeExercise, Derivation, Question
from autograder.kinds.bench import try_answer
from autograder.release.gates import gated_check, usual_scores
from autograder.release.gating import SECRETS
from tests.exercises import shipped

SIGNATURES = """
    gaussian_logpdf(x, mean, cov); linear_nll(w, X, y, beta); linear_mle(X, y); laplace_nll(w, X, y, b);
    regression_metrics(y, y_hat); linear_map(X, y, beta, lam); posterior(X, y, beta, lam);
    posterior_general(X, y, beta, w0, S0); posterior_predictive(X_new, mean, cov, beta);
    sample_weights(mean, cov, n, rng); next_query(X_pool, mean, cov, beta); sigmoid(a); logistic_nll(w, X, y);
    logistic_grad(w, X, y); logistic_hessian(w, X); fit_logistic_map(X, y, lam);
    laplace_approximation(w_map, X, lam); softmax_probs(W, X); softmax_nll(W, X, y); softmax_grad(W, X, y);
    class_posterior(X, priors, means, covs)
"""


def test_the_standard_signatures_are_the_books():
    for signature in map(str.strip, SIGNATURES.split(";")):
        name = signature.partition("(")[0]
        standard = shipped.form(name, shipped.names(name)[0])
        assert f"{name}{inspect.signature(standard.compile(standard.solution))}" == signature


def test_the_forms_pass_the_gates(code, forms):
    for name, exercise in forms.items():
        bench = shipped.bench(code, name)
        public, hidden = gated_check(exercise, bench, "public"), gated_check(exercise, bench, "hidden")
        assert not [*exercise.problems(), *exercise.check_problems(public, hidden)]
        assert len({case.group for case in hidden.suite.cases}) == len(exercise.groups)


@pytest.mark.parametrize("name", [name for name in shipped.LISTINGS if name not in shipped.CODE])
def test_the_forms_of_the_other_kinds_pass_the_gates(name):
    """`course generate` relies on these tests for the shipped forms that it does not hand out."""
    for form in shipped.to_gate(name):
        exercise, bench = shipped.form(name, form), shipped.bench(name, form)
        check = gated_check(exercise, bench, "public")
        assert not list(exercise.problems())
        assert (check is None) == all(row.by_hand for row in exercise.rows())
        if isinstance(exercise, Derivation):
            assert (exercise.points, exercise.working_points, exercise.reasoning_points) == (2, 2, 0)
            assert len(exercise.mistakes) >= 4
            lines = try_answer(check, bench, exercise.model())[""].lines
            assert {line.truth for line in lines} == {"true"}
            for mistake in exercise.mistakes:
                verdict = try_answer(check, bench, mistake.answer)[""]
                assert (verdict.score, verdict.mistake) == (0, mistake.name)
                assert mistake.hint in verdict.message


def test_a_known_mistake_or_an_alternative_earns_one_mark_under_every_secret(code):
    """`course generate` tries that many secrets only on the forms that its edition chooses."""
    for name in shipped.sampled(code)[1:]:  # every test that generates tries the standard one
        exercise = shipped.form(code, name)
        scores = usual_scores(exercise, shipped.bench(code, name), SECRETS)
        assert len(scores) == len(exercise.mistakes) + len(exercise.alternatives)


@pytest.mark.parametrize("exercise", shipped.LISTINGS)
def test_all_forms_differ_in_their_statements_and_agree_in_their_points(exercise):
    forms = [shipped.form(exercise, name) for name in shipped.names(exercise)]
    assert len({tuple(form.rows()) for form in forms}) == 1
    if not all(row.by_hand for row in forms[0].rows()):
        assert len({form.question() for form in forms}) == len(forms) >= 5


def test_every_form_has_mistakes_whose_hints_quote_no_line_of_the_solution(forms):
    for exercise in forms.values():
        named = {(mistake.name, mistake.hint) for mistake in exercise.mistakes}
        assert len(dict(named)) == len(named) >= (6 if type(exercise) is CodeExercise else 3)
        expressions = [
            line.split(" = ")[-1].removeprefix("return ") for line in exercise.solution.splitlines()
        ]
        hints = " ".join(item.hint for item in [*exercise.mistakes, *exercise.groups])
        assert not [expression for expression in expressions if len(expression) > 8 and expression in hints]


def test_a_statement_explains_every_parameter_that_the_standard_form_lacks(forms):
    standard, *others = forms.values()
    for exercise in others:
        for name in set(exercise.parameter_names) - set(standard.parameter_names):
            assert f"`{name}" in exercise.statement


@pytest.mark.parametrize("name", shipped.DECLARED)
def test_an_assignment_ends_with_one_question(name):
    listings = shipped.DECLARED[name].listings
    assert [one for one in listings if isinstance(one.standard, Question)] == listings[-1:]
    assert len({question.statement for question in listings[-1].forms.values()}) >= 4


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
def test_an_application_needs_only_its_own_function_and_hides_no_slip(declared, capsys):
    """A global named like a parameter would let a function that misspells the parameter run."""
    matplotlib.use("Agg")
    exercises = [one.id for one in declared.listings if one.id in shipped.CODE]
    forms = [(exercise, name) for exercise in exercises for name in shipped.sampled(exercise)]
    reserved = {"N", "D", "K", "w", "beta", "lam"}
    reserved.update(*(shipped.form(*one).parameter_names for one in forms))
    for one in forms:
        if not (exercise := shipped.form(*one)).application:
            continue
        namespace = {}
        cells = [shipped.bench(*one).standalone(exercise.model()), shipped.setup(*one), exercise.application]
        exec("\n".join(map(dedent, cells)), namespace)
        printed = capsys.readouterr().out
        assert printed or namespace["plt"].gca().lines
        assert "nan" not in printed
        assert not reserved & set(namespace)
        if "plt" in namespace:
            namespace["plt"].close("all")


def array_kinds(arguments):
    return {(at, one.dtype.kind) for at, one in enumerate(arguments) if isinstance(one, np.ndarray)}


def first_call(exercise, name):
    """The arguments that a form's application first passes to the answer."""
    record = Mock(side_effect=InterruptedError)
    cells = shipped.setup(exercise, name), dedent(shipped.form(exercise, name).application)
    with pytest.raises(InterruptedError):
        exec("\n".join(cells), {"np": np, exercise: record})
    plt.close("all")
    return record.call_args.args


def test_an_application_passes_integers_and_floats_where_the_check_does(code):
    """`taus ** -2` raises on integers, and `math.factorial` on floats, in answers that pass the check."""
    unchecked = {}
    for name in shipped.sampled(code):
        exercise, rng = shipped.form(code, name), np.random.default_rng(0)
        if exercise.application and not exercise.script:
            checked = [array_kinds(case) for group in exercise.groups for case in group.draw(rng)]
            unchecked[name] = array_kinds(first_call(code, name)).difference(*checked)
    assert not {name: kinds for name, kinds in unchecked.items() if kinds}
