"""Who is listed, in classes of many shapes."""

import random
from dataclasses import replace
from statistics import fmean

import pytest

from autograder.reports.similar.evidence import pair_in_words
from autograder.reports.similar.pairing import find_similar
from autograder.reports.similar.scripts import Book, Paper, Prompt, Response, Script, Wording
from benchmarks import disguises
from benchmarks.copying_class import Copying, honest_class, paper_of, plant, seminar, written_answers

DISGUISED = Copying([disguises.renamed, disguises.padded, disguises.respelled], [disguises.retold])
ESSAY = Paper([Prompt("why", "Why?", "markdown", {"": Wording()})])


@pytest.fixture(scope="module")
def paper():
    return paper_of("hw2")


@pytest.fixture(scope="module")
def pools():
    return written_answers()


def listed(paper, scripts):
    return {frozenset((one.first.student, one.second.student)) for one in find_similar(paper, scripts).pairs}


def evidence(paper, scripts):
    pairs = find_similar(paper, scripts).pairs
    return [
        (one.first.student, one.second.student, round(one.surprise, 4), pair_in_words(one)) for one in pairs
    ]


def with_the_key(paper, count):
    answers = {prompt.name: Response(prompt.forms[""].model) for prompt in paper.prompts}
    return [Script(f"key{number}", answers) for number in range(count)]


def copies(script, count, **changes):
    return [replace(script, student=f"{script.student}-{number}", **changes) for number in range(count)]


@pytest.mark.parametrize(("size", "rings"), [(5, [2]), (16, [2, 3]), (16, [6]), (16, [])])
def test_among_answers_written_apart_only_the_copies_are_listed(paper, pools, size, rings):
    scripts = seminar(paper, pools, size, rng := random.Random(size))
    planted = plant(paper, scripts, rings, DISGUISED, rng)
    found = listed(paper, scripts)
    assert found <= planted
    # Two disguises of one source may have little left in common, so a ring need not show every pair.
    assert set().union(*found) == set().union(*planted)


def test_where_honest_students_often_write_the_same_only_the_copies_are_listed(paper, pools):
    shares = []
    for rng in map(random.Random, range(3)):
        scripts = honest_class(paper, pools, 80, rng)
        planted = plant(paper, scripts, [2, 2, 4], DISGUISED, rng)
        found = listed(paper, scripts)
        assert found <= planted
        shares.append(len(found) / len(planted))
    assert fmean(shares) >= 0.9


@pytest.mark.parametrize("assignment", ["hw1", "hw2", "hw3", "hw4"])
def test_students_who_keep_one_style_or_are_always_wrong_are_no_pairs(pools, assignment):
    """The pools list their answers in like order: by a library first, say, or with the same misreading."""
    paper = paper_of(assignment)
    names = [one.name for one in paper.prompts if one.name in pools]
    scripts = [
        Script(f"s{n}", {name: pools[name][n] for name in names if n < len(pools[name])}) for n in range(30)
    ]
    assert listed(paper, scripts) == set()


def test_a_copy_of_half_the_exercises_is_listed_with_those(paper, pools):
    first, second, *rest = seminar(paper, pools, 16, random.Random(1))
    taken = dict(list(first.responses.items())[::2])
    (pair,) = find_similar(paper, [first, replace(second, responses=second.responses | taken), *rest]).pairs
    names = {clue.prompt.name for clue in pair.clues if clue.match.overlap == 1}
    assert len(names & set(taken)) >= 4
    assert len(names - set(taken)) <= 1  # two short answers can be the same by chance


@pytest.mark.parametrize("seed", range(3))
def test_order_names_comments_and_layout_change_no_evidence(paper, pools, seed):
    scripts = seminar(paper, pools, 10, rng := random.Random(seed))
    plant(paper, scripts, [3], Copying(share=0.7), rng)
    is_code = {prompt.name: prompt.is_code for prompt in paper.prompts}

    def restyled(name, text):
        return disguises.commented(disguises.renamed(text, rng), rng) if is_code[name] else f"\n{text}  \n"

    others = [
        replace(one, responses={n: replace(r, text=restyled(n, r.text)) for n, r in one.responses.items()})
        for one in rng.sample(scripts, len(scripts))
    ]
    assert evidence(paper, others) == evidence(paper, scripts) != []


def test_the_key_is_no_evidence_and_makes_nothing_else_rare(paper, pools):
    honest = seminar(paper, pools, 12, random.Random(2))
    assert listed(paper, with_the_key(paper, 2) + honest) == set()
    scripts = with_the_key(paper, 200) + honest + copies(honest[0], 1)
    assert listed(paper, scripts) == {frozenset(("s0000", "s0000-0"))}


@pytest.mark.parametrize("followers", [5, 12, 60])
def test_a_few_textbook_answers_make_no_pairs(paper, pools, followers):
    own = seminar(paper, pools, 9, random.Random(3))
    scripts = own[3:] + [copy for source in own[:3] for copy in copies(source, followers)]
    assert listed(paper, scripts) == set()


def test_a_crowd_is_reported_as_one_and_hides_no_pair(paper, pools):
    (handout,) = seminar(paper, pools, 1, random.Random(4))
    handed_out = dict(list(handout.responses.items())[:10])
    scripts = honest_class(paper, pools, 120, random.Random(4))
    essays = [pools["interpret_likelihood"][0], *pools["interpret_likelihood"]]
    crowd = [
        replace(one, responses=handed_out | {"interpret_posterior": essay})
        for one, essay in zip(scripts[:10], essays, strict=False)
    ]
    found = find_similar(paper, crowd + scripts[10:])
    assert found.crowds == [[one.student for one in crowd]]
    assert [(one.first, one.second) for one in found.pairs] == [tuple(crowd[:2])]


def test_members_of_a_group_are_no_pair_but_an_outsider_is(paper, pools):
    work, *rest = seminar(paper, pools, 10, random.Random(5))
    team = copies(work, 3, group="A")
    team[2] = replace(team[2], responses=dict(list(work.responses.items())[1:]))
    assert listed(paper, team + rest) == set()
    assert listed(paper, [*team, work, *rest]) == {frozenset((work.student, one.student)) for one in team}


@pytest.mark.parametrize("copied", [0, 10, 11], ids=["English", "German", "Chinese"])
def test_one_copied_paragraph_is_enough_unless_it_is_the_books(pools, copied):
    scripts = [Script(f"s{n}", {"why": one}) for n, one in enumerate(pools["interpret_posterior"])]
    text = scripts[copied].responses["why"].text
    scripts.append(Script("copier", {"why": Response(disguises.retold(text, random.Random(0)))}))
    assert listed(ESSAY, scripts) == {frozenset((f"s{copied}", "copier"))}
    assert listed(replace(ESSAY, book=Book(text=(text,))), scripts) == set()


def test_sharing_a_language_is_no_evidence(pools):
    texts = [one.text for name in pools if name.startswith("interpret") for one in pools[name]]
    assert listed(ESSAY, [Script(f"s{n}", {"why": Response(text)}) for n, text in enumerate(texts)]) == set()


@pytest.mark.parametrize("size", [2, 3, 12])
@pytest.mark.parametrize("language", ["python", "latex"])
def test_long_answers_share_much_by_nature_and_only_a_copy_is_listed(pools, language, size):
    """Each answer is one to every exercise, joined, in a course with no book and no model solution."""
    names = [
        name for name in pools if ("derive" in name) == (language == "latex") and "interpret" not in name
    ]
    rng, paper = random.Random(size), Paper([Prompt("all", "", language, {"": Wording()})])
    right = [[one.text for one in pools[name] if not one.lost_marks] for name in names]
    dealt = [rng.sample(texts, size) for texts in right if len(texts) >= size]
    scripts = [
        Script(f"s{n}", {"all": Response("\n".join(texts[n] for texts in dealt))}) for n in range(size)
    ]
    assert listed(paper, scripts) == set()
    assert listed(paper, scripts + copies(scripts[0], 1)) == {frozenset(("s0", "s0-0"))}


def _functions(count, body):
    return {f"f{n}": Response(f"def f{n}(x, y):\n    {body(n)}") for n in range(count)}


def _exercises(count, **more):
    return Paper(
        [Prompt(f"f{n}", "", "python", {"": Wording(f"def f{n}(x, y): ...")}) for n in range(count)], **more
    )


def _unlike(count, exercises):
    return [
        Script(
            f"s{s}",
            _functions(exercises, lambda n, s=s: f"return x.a{s}({n}).b{s}(y).c{s}().d{s}(x).e{s}().g{s}()"),
        )
        for s in range(count)
    ]


def test_a_habit_counts_once():
    habit = "return np.einsum('ij,j', np.atleast_2d(x), np.ravel(y)).squeeze()"
    twins = copies(Script("t", _functions(8, lambda n: habit)), 2)
    assert listed(_exercises(8), _unlike(30, 8) + twins) == set()


def test_the_books_code_is_no_evidence_whatever_its_variables_are():
    lines = [f"np.u{n}(np.v{n}(x @ y) * np.w{n}(y - {n})).z{n}(x / {n + 2})" for n in range(6)]
    scripts = _unlike(20, 6) + copies(Script("t", _functions(6, lambda n: f"return {lines[n]}")), 2)
    book = "A = load()[:, 1:]\nb = A.sum(0)\n" + "\n".join(f"r = {line}" for line in lines)
    assert listed(_exercises(6), scripts) == {frozenset(("t-0", "t-1"))}
    assert listed(_exercises(6, book=Book((book.replace("x", "A").replace("y", "b"),))), scripts) == set()


def test_the_same_odd_values_from_other_code_are_evidence():
    scripts = _unlike(40, 8)
    for at in (0, 1):
        odd = {
            name: replace(one, lost_marks=True, behaviour=name) for name, one in scripts[at].responses.items()
        }
        scripts[at] = replace(scripts[at], responses=odd)
    rng = random.Random(0)
    for at in range(2, 40):
        wrong = {
            name: replace(one, lost_marks=rng.random() < 0.3) for name, one in scripts[at].responses.items()
        }
        scripts[at] = replace(scripts[at], responses=wrong)
    ((first, second, _, words),) = evidence(_exercises(8), scripts)
    assert (first, second) == ("s0", "s1")
    assert words.startswith("f0: the same wrong values, shared with nobody else; f1: ")


def _with_variants(seed, has_signatures=True, shared=False):
    """Eight exercises of twelve forms. Everyone has the model answer to the form that they drew."""

    def wording(n, form):
        head = f"def f{n}(x, {f'scale{form}' if has_signatures else 'y'}):"
        return Wording(f"{head} ...", f"{head}\n    return np.exp(x * {form + 2}) + {n}")

    prompts = [
        Prompt(
            f"f{n}",
            "",
            "python",
            {f"v{k}": wording(n, k) for k in range(12)},
            frozenset(["all" if shared else f"f{n}"]),
        )
        for n in range(8)
    ]
    rng, scripts = random.Random(seed), []
    for number in range(60):
        forms = [f"v{number % 12 if shared else rng.randrange(12)}" for _ in prompts]
        answers = {
            one.name: Response(one.forms[form].model, form) for one, form in zip(prompts, forms, strict=True)
        }
        scripts.append(Script(f"s{number:02}", answers))
    return Paper(prompts), scripts


def _taking(script, source, mistake=""):
    def taken(own, theirs):
        return replace(own, text=theirs.text, lost_marks=own.form != theirs.form, mistake=mistake)

    return replace(
        script, responses={name: taken(one, source.responses[name]) for name, one in script.responses.items()}
    )


@pytest.mark.parametrize("has_signatures", [True, False])
def test_answers_to_a_classmates_forms_point_to_that_classmate(has_signatures):
    paper, scripts = _with_variants(0, has_signatures)
    assert listed(paper, scripts) == set()
    ((first, second, _, words),) = evidence(paper, [_taking(scripts[0], scripts[7]), *scripts[1:]])
    assert (first, second) == ("s00", "s07")
    assert "the answer of s00 suits the other's form and not their own" in words


def test_a_declared_mistake_that_suits_another_form_is_honest():
    paper, scripts = _with_variants(0, has_signatures=False)
    assert listed(paper, [_taking(scripts[0], scripts[7], "variance_as_precision"), *scripts[1:]]) == set()


def test_a_form_that_the_exercises_share_is_drawn_once():
    paper, scripts = _with_variants(0, shared=True)
    assert listed(paper, [_taking(scripts[0], scripts[7]), *scripts[1:]]) == set()


def test_those_who_drew_one_form_are_alike_by_nature():
    paper, scripts = _with_variants(0, shared=True)

    def natural(name, one):
        return replace(one, text=f"def {name}(x, y):\n    return np.{one.form}{name}(x).{name}(y.{one.form})")

    scripts = [
        replace(one, responses={n: natural(n, r) for n, r in one.responses.items()}) for one in scripts
    ]
    scripts = [one for one in scripts if one.responses["f0"].form in ("v1", "v2")]
    others = [
        Script(f"u{one.student}", {name: replace(text, form="v0") for name, text in one.responses.items()})
        for one in _unlike(70, 8)
    ]
    assert listed(paper, scripts + others) == set()


@pytest.mark.parametrize("answers", [[], ["x"], ["", ""], ["same", "same"], ["!", "?", "\0"]])
def test_a_class_with_next_to_nothing_lists_nobody(answers):
    scripts = [Script(f"s{n}", {"why": Response(text)} if text else {}) for n, text in enumerate(answers)]
    assert listed(ESSAY, scripts) == set()
