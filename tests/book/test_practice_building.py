"""How practice exercises are declared, gated and published."""

import json
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from autograder.checking.check import MAIN
from autograder.declaring import Choice, Number
from autograder.errors import CourseError
from autograder.kinds.bench import Bench, try_answer
from autograder.release.loading import load
from autograder.site import build_site
from autograder.site.practice import catalogue
from autograder.site.practice.catalogue import Catalogue
from tests.book.helper import BOOK, Visit, serving
from tests.courses import SHIPPED, put

DECLARED = '''\
from autograder.declaring import Number, exercise

half = Number(0.5, statement="What is a half?", wrong={2: "</script> Which way up?"})

@exercise(statement="Double `x`.")
def double(x):
    return 2 * x

@double.cases
def any_number(rng):
    return [(rng.normal(),), (rng.normal(),)]

@double.mistake
def squared(x):
    """Twice, or times itself?"""
    return x * x
'''


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "my course"
    shutil.copytree(BOOK, root / "book", ignore=shutil.ignore_patterns("_build", "*.md", "practice"))
    put(root / "book/_toc.yml", "format: jb-book\nroot: index\n")
    put(root / "book/index.md", "# Small\n\n```{practice} half\n```\n\n```{practice} double\n```\n")
    put(root / "book/practice/small.py", DECLARED)
    return root


def opened(root):
    return Catalogue(root / "book/practice", root / "cache")


def test_each_exercise_has_other_forms_and_each_form_a_known_mistake(practice):
    for name, forms in practice.items():
        assert len({form.exercise.statement for form in forms}) == len(forms) >= 2, name
        assert all(form.exercise.wrong_answers() for form in forms), name


def test_a_number_is_right_in_the_page_exactly_when_the_checker_says_so(practice):
    numbers = [form for forms in practice.values() for form in forms if isinstance(form.exercise, Number)]
    assert numbers
    for form in numbers:
        ranges = form.shown.settings["ranges"]
        for factor in (-1, 0.9, 0.98, 0.9949, 0.9951, 1, 1.0049, 1.0051, 1.02, 2):
            value = float(form.exercise.value) * factor
            shown = {one["verdict"]["status"] for one in ranges if one["low"] <= value <= one["high"]}
            verdict = try_answer(form.check, Bench(), f"{form.exercise.id} = {value}")[MAIN]
            assert (shown or {"wrong"}) == {verdict.status}, (form.exercise.id, value)


def test_no_graded_form_answers_a_practice_form(practice):
    """A named edition chooses among all forms but the standard one, which the book works."""
    graded = [
        form for assignment in SHIPPED for forms in load(BOOK.parent, assignment).forms for form in forms[1:]
    ]
    assert not {form.id for form in graded} & set(practice)
    tried = 0
    for own in (form for forms in practice.values() for form in forms):
        for other in graded:
            # A letter or a number means nothing apart from its question, and may agree by chance.
            if type(other) is not type(own.exercise) or isinstance(other, Choice | Number):
                continue
            if other.language == "latex":
                # A formula in other symbols cannot be the same, and reading them all would be slow.
                if not {one.name for one in other.symbols} <= {one.name for one in own.exercise.symbols}:
                    continue
                answer = other.model()
            else:
                answer = f"{other.model()}\n{own.exercise.id} = {other.id}"
            tried += 1
            assert try_answer(own.check, Bench(), answer)[MAIN].status != "correct", (
                own.exercise.id,
                other.id,
            )
    assert tried > 1000


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("x * x", "x + x", r"small\.py, line 1\d: the mistake squared loses no marks"),
        ("    return 2 * x", "    import scipy\n    return 2 * x", "imports scipy, but .* only NumPy"),
        ("0.5,", "0.5 / 0,", r"small\.py, line 3: ZeroDivisionError"),
        ("double", "twice", "declares no exercise 'double'"),
    ],
)
def test_a_faulty_declaration_is_named(root, old, new, said):
    put(root / "book/practice/small.py", DECLARED.replace(old, new))
    with pytest.raises(CourseError, match=said):
        opened(root).forms("double")


def test_only_an_exercise_that_has_changed_is_gated_again(root, monkeypatch):
    gated, gates = [], catalogue.gated_check
    monkeypatch.setattr(
        catalogue, "gated_check", lambda one, *rest: gated.append(one.id) or gates(one, *rest)
    )
    for text in (DECLARED, DECLARED, DECLARED.replace("times itself", "squared")):
        put(root / "book/practice/small.py", text)
        exercises = opened(root)
        hints = [exercises.forms(name)[0].check.hints for name in ("half", "double")]
    assert gated == ["half", "double", "double"]
    assert hints[1]["squared"] == "Twice, or squared?"
    assert not (root / ".course").exists()


def test_with_no_network_the_site_is_built_without_python_and_says_so(root, browser, monkeypatch, capsys):
    def offline(command, **options):
        raise subprocess.CalledProcessError(1, command, stderr=b"No route to the index")

    monkeypatch.setattr("autograder.site.practice.runtime.user_cache_path", lambda *_, **__: root)
    monkeypatch.setattr(subprocess, "run", offline)
    site = build_site(root)
    monkeypatch.undo()
    said = capsys.readouterr().err
    assert "will not check functions or derivations" in said
    assert "No route to the index" in said
    assert json.loads((site / "_practice/python.json").read_text()) == {}
    assert not list(root.glob("runtime-*"))

    with serving(site) as origin, Visit(browser, f"{origin}/") as visit:
        page = visit.open("index.html")
        page.get_by_label("Your answer").fill("2")
        for button in page.get_by_role("button", name="Check").all():
            button.click()
        number, function = page.locator(".practice-feedback").all()
        expect(number).to_contain_text("</script> Which way up?")
        expect(function).to_contain_text("built without Python")
        assert "def double(x):" in page.get_by_label("Your code").input_value()
        assert visit.problems == []
