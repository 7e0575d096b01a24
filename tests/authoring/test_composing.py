"""Forms that are composed from independent choices."""

import ast
import textwrap
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.kinds.bench import Bench, try_answer
from autograder.kinds.problems import Problem
from autograder.kinds.specialising import specialised
from autograder.release.gates import gated_check
from autograder.release.loading import load
from tests.courses import run, solved

OPTIONS = """
import math

from autograder.declaring import Mistake, Option

RADIANS = Option("radians", "`angle` is in radians.")

@Option(
    words="`turns` is the angle, in turns.",
    case=lambda angle: {"turns": angle / math.tau},
    example=lambda angle: {"turns": f"{angle} / 6.28"},
    mistakes=[Mistake("half_turns", "How long is one of `turns`?", first="turns = turns / 2")],
)
def turns(turns: float) -> float:
    angle = turns * math.tau  # a whole circle
    return angle
"""
ARC = """
# %% [markdown]
# Return the {{ shape }}. {{ unit }} {{ "Mind the height." * (shape == "helix") }}
# That is all.

# %%
from autograder.declaring import Forms, Mistake, Number, exercise
from solutions.a._units import RADIANS, turns

UNITS = [RADIANS.renaming(angle="phi"), turns.renaming(angle="phi", turns="laps")]

@exercise(
    forms=Forms(shape=["arc", "sector", "helix"], unit=UNITS),
    application='size({{ arguments("r", 3.14, 1) }})',
)
def size(radius, phi, height, form):
    arc = radius * phi
    if form.shape == "sector":
        return arc * radius / 2
    elif form.shape == "helix":
        # unroll it
        return (arc**2 + height**2) ** 0.5
    return arc

@size.cases
def any_size(rng):
    return [tuple(rng.uniform(3, 9, 3)) for _ in range(3)]

@size.reference
def by_hand(radius, phi, height=0, *, form):
    return phi * radius**2 / 2 if form.shape == "sector" else abs(complex(radius * phi, height))

@size.mistake
def diameter(radius, *rest):
    '''Is that the radius?'''
    return size(2 * radius, *rest)

@size.mistake(forms=["helix"])
def flat(radius, phi, height):
    '''It climbs.'''
    return radius * phi

size.mistakes([Mistake("whole_circle", "Only a part.", first="phi = 6.283")])
"""


@pytest.fixture
def loaded(write):
    def loaded(old="", new="", **more):
        files = {"_units": OPTIONS, "arc": ARC} | more
        assert old in OPTIONS + ARC
        return load(write(**{name: text.replace(old, new, bool(old)) for name, text in files.items()}), "a")

    return loaded


def form_of(declared, name):
    return declared.form(declared.listings[0], name, declared.choose("standard"))


def test_each_form_reads_as_if_written_by_itself(loaded):
    declared = loaded()
    assert list(declared.listings[0].forms)[:3] == ["arc+radians", "arc+turns", "sector+radians"]
    standard, other = form_of(declared, "arc+radians"), form_of(declared, "helix+turns")
    assert standard.model() == "def size(radius, phi):\n    arc = radius * phi\n    return arc"
    assert standard.question() == "Return the arc. `phi` is in radians.\nThat is all."
    assert other.model().split("\n") == [
        *("import math", "", ""),
        "def size(radius, laps, height):",
        "    phi = laps * math.tau  # a whole circle",
        "    arc = radius * phi",
        "    # unroll it",
        "    return (arc**2 + height**2) ** 0.5",
    ]
    assert "math" not in other.stub()
    assert "`laps` is the angle, in turns. Mind the height." in other.question()
    assert (standard.application, other.application) == ("size(r, 3.14)", "size(r, 3.14 / 6.28, 1)")


def test_a_form_takes_its_own_answer_alone_and_knows_its_mistakes(loaded):
    forms = loaded().listings[0].forms
    for name, form in forms.items():
        check = gated_check(form, Bench(), "seed")
        assert [other for other in forms if try_answer(check, Bench(), forms[other].model())[""].score] == [
            name
        ]
        assert {one.name for one in form.mistakes} == {
            *("diameter", "whole_circle"),
            *["flat"] * ("helix" in name),
            *["half_turns"] * ("turns" in name),
        }
    by_hand = "def size(r, laps, h):\n    return np.hypot(2 * np.pi * r * laps * {}, h)"
    found = [try_answer(check, Bench(), by_hand.format(factor))[""] for factor in (1, 0.5)]
    assert [(one.score, one.mistake) for one in found] == [(1, None), (0, "half_turns")]


def test_other_kinds_are_composed_when_first_asked_for(loaded):
    product = """
        from autograder.declaring import Forms, Number
        MADE = []
        PAIRS = Forms(a={"two": 2, "three": 3}, b={"five": 5, "three_too": 3})

        @PAIRS.without(lambda form: form.a == form.b)
        def product(form):
            MADE.append(form.name)
            return Number(form.a * form.b, statement="What is {{ a }} times {{ b }}?", position=0)
    """
    declared = loaded(product=product)
    listing = declared.listings[0]
    assert (list(listing.forms), listing.module.MADE) == (
        ["two+five", "two+three_too", "three+five"],
        ["two+five"],
    )
    last = form_of(declared, "three+five")
    assert (last.id, last.value, last.statement) == ("product", 15, "What is 3 times 5?")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"sector", "helix"', '"sector", "turns"', "two options are named turns"),
        ('["arc", "sector", "helix"]', '"arc"', "must be a list"),
        ("unit=UNITS)", 'unit=UNITS).without(lambda form: form.shape == "arc")', "leaves out the standard"),
        ('forms=["helix"]', 'forms=["spiral"]', "has no form 'spiral'. It has: arc, radians, turns, sector"),
        ('@size.mistake(forms=["helix"])', "@size.mistake", "must have the parameters"),
        ('@size.mistake(forms=["helix"])', "@size.form", "Add an option"),
        ('if form.shape == "sector":', 'if form.shape == "sector" and arc:', "both `form` and `arc`"),
        ("arc = radius * phi", "arc = radius * phi * form.unit", "is no number or text"),
        ("    return angle", "    return 1 * angle", "must end by returning"),
        ('turns.renaming(angle="phi", ', "turns.renaming(", "`.renaming(angle=...)`"),
        ('{"turns": angle / math.tau}', "{}", "must give `laps`"),
        ("rng.uniform(3, 9, 3)", "rng.uniform(3, 9, 2)", "must give all of radius, phi, height"),
    ],
)
def test_a_faulty_composition_is_named_at_its_line(loaded, old, new, words):
    problems = (declared := loaded(old, new)).problems
    if not problems:
        with pytest.raises(Problem) as raised:
            gated_check(declared.listings[0].forms["helix+turns"], Bench(), "seed")
        problems = [raised.value]
    assert words in str(problems[0])


TESTS = st.sampled_from(["form.a", "not form.a", "form.n == 2", "x > 0", "x % 2"])
VALUES = st.recursive(
    st.sampled_from(["x", "3", "form.n", "len('é')"]),
    lambda inner: st.one_of(
        st.builds("({} if {} else {})".format, inner, TESTS, inner),
        st.builds("{} {} {}".format, inner, st.sampled_from("+-*"), inner),
        st.builds("abs({}) + form.n**2".format, inner),
    ),
    max_leaves=4,
)


def branches(heads, blocks):
    return "\n".join(
        f"{head}:\n{textwrap.indent(block, '    ')}" for head, block in zip(heads, blocks, strict=False)
    )


BLOCKS = st.recursive(
    st.builds("{}{}".format, st.sampled_from(["x = ", "# note\nx += ", "return "]), VALUES),
    lambda inner: st.one_of(
        st.builds("{}\n{}".format, inner, inner),
        st.builds("if {}: x = {}".format, TESTS, VALUES),
        st.builds(
            branches,
            st.builds(
                lambda a, b, skip: [f"if {a}", *[f"elif {b}"] * skip, "else"], TESTS, TESTS, st.booleans()
            ),
            st.lists(inner, min_size=1, max_size=3),
        ),
    ),
    max_leaves=6,
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(BLOCKS, st.booleans(), st.sampled_from([2, -3]))
def test_specialised_code_does_what_the_original_does_for_that_form(block, a, n):
    form = SimpleNamespace(a=a, n=n)
    source = "def f(x, form):\n" + textwrap.indent(f"x = x + 0\n{block}\nreturn x", "    ")
    shorter = specialised(source, {"form": form})
    exec(source, before := {})
    exec(shorter, after := {})
    assert "form" not in ast.unparse(ast.parse(shorter))
    assert [after["f"](x) for x in (-2, 1, 4)] == [before["f"](x, form) for x in (-2, 1, 4)]


def test_a_plot_that_only_a_person_marks_has_forms(write):
    wave = """
        import matplotlib.pyplot as plt
        from autograder.declaring import Forms, plot

        @plot(statement="Plot the power {{ power }}.", forms=Forms(power={"square": 2, "cube": 3}))
        def curve(form):
            plt.plot([x**form.power for x in range(5)])
    """
    run(root := write(wave=wave), "generate", "--edition", "spring")
    assert "plt.plot([x**3 for x in range(5)])" in solved(root, "a")["curve"].source
