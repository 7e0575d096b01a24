"""The tutorial, and the assignment that the authors' page builds, with every kind of exercise."""

import base64
import json
import shutil
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat import v4

from tests.authoring.conftest import bare_course
from tests.authoring.pages import follow
from tests.courses import Notebook, marks, released, run, scores, shown_by, solved, stock

OTHER_WAYS = {
    "seasonal_means": """def seasonal_means(t):
    return pd.Series({s: t.flow[t.season == s].mean() for s in ('wet', 'dry', 'cold')})""",
    "spread": "spread = '18.2'",
    "fragile": "fragile = 'C, (a)'",
    "hydrograph": """def hydrograph(days, flows):
    _, ax = plt.subplots()
    ax.bar(days, flows)
    ax.axhline(3)
    ax.set(xlabel='t', ylabel='FLOW')
    plt.show()

hydrograph(river.day, river.flow)""",
}
# For each student: the exercise, the answer, its score, the mistake, and words of the message.
WRONG = {
    "summed": (
        "seasonal_means",
        "seasonal_means = lambda t: t.groupby('season').flow.agg(sum)",
        0,
        "summed",
        "longer season",
    ),
    "doubled": (
        "seasonal_means",
        "def seasonal_means(t):\n    return 2 * t.groupby('season').flow.mean()[::-1]",
        0,
        "factor",
        "2 times",
    ),
    "rounded": ("spread", "spread = 18", 0, "imprecise", "round too soon"),
    "unlabelled": (
        "seasonal_means",
        "def seasonal_means(t):\n    return t.groupby('season').flow.mean().values",
        0,
        None,
        "where a Series is due",
    ),
    "frame": (
        "seasonal_means",
        "def seasonal_means(t):\n    return t.groupby('season').mean()",
        1.5,
        "shape",
        "25%",
    ),
    "negated": (
        "wettest",
        "def wettest(t, f):\n    m = seasonal_means(t)\n    return dict(cost=-f(m.max()), "
        "season=m.idxmax(), more=1)",
        0.5,
        "sign",
        "['cost']",
    ),
    "keyless": (
        "wettest",
        "def wettest(t, f):\n    return {'season': seasonal_means(t).idxmax(), 'Cost': 0}",
        0.5,
        None,
        "lacks the key 'cost', but has 'Cost'",
    ),
    "oldest": (
        "Forecaster",
        "class Forecaster:\n    def __init__(s, w): s.w = w\n    def fit(s, f): "
        "s.level = f[:s.w].mean()\n    def predict(s, n): return [s.level] * n",
        0,
        "oldest_flows",
        "Which end",
    ),
    "one-day": (
        "Forecaster",
        "class Forecaster:\n    def __init__(s, w): s.w = w\n    def fit(s, f): "
        "s.level = f[-s.w:].mean()\n    def predict(s, n): return [s.level]",
        1,
        None,
        "`level` is right",
    ),
    "population": ("spread", "spread = np.std(river.flow.values)", 0, "answered_15.7456", "divide by N"),
    "with-a-unit": ("spread", "spread = '18.2 m3/s'", None, None, "the number alone"),
    "decimal-comma": ("spread", "spread = 18,2", None, None, "Write a decimal point"),
    "no-digits": ("spread", "spread = 'large'", 0, None, "should be a number"),
    "two-numbers": ("spread", "spread = [18.2, 15.7]", 0, "wrong_packaging", "a single number"),
    "two-guesses": ("spread", "spread = 3", None, None, "different version"),
    "median": ("fragile", "fragile = ['a', 'b']", 0, "option_b", "how far out"),
    "half": ("fragile", "fragile = ['a']", 0, "right_option_missed", "missing"),
    "unquoted": ("fragile", "fragile = [a, c]", None, None, "letters a, b, c"),
    "no-labels": (
        "hydrograph",
        "def hydrograph(d, f):\n    plt.scatter(d, f)",
        1,
        None,
        "lacks 'a y label that says flow', 'an x label'",
    ),
    "axes-swapped": (
        "hydrograph",
        "def hydrograph(d, f):\n    plt.plot(f, d); plt.xlabel('d'); plt.ylabel('flow')",
        1,
        None,
        "lacks some",
    ),
}
PIXEL = base64.b64encode(b"\x89PNG handed in").decode()


def test_the_tutorial(tmp_path):
    _, _, plain, _, hinted, generated, _, exported = follow("tutorial.md", tmp_path)

    assert plain.startswith("cooling: 0 of 2 (wrong)")
    assert "Where should the drink end up" in hinted
    assert "gated half_life, hotter, milk;" in generated
    assert exported.splitlines()[-3].endswith("cooling,half_life,hotter,milk")
    assert [line.split(",")[-4:] for line in exported.splitlines()[-2:]] == [["2", "1", "1", ""], ["0"] * 4]


@pytest.fixture(scope="module")
def root(made_once):
    def make(root):
        follow("writing-an-exercise.md", bare_course(root))
        run(root, "generate")
        students = {"right": solved(root, "rivers"), "blank": released(root, "rivers")}
        students["other-ways"] = solved(root, "rivers").answer(**OTHER_WAYS)
        for student, (exercise, answer, *_) in WRONG.items():
            students[student] = solved(root, "rivers").answer(**{exercise: answer})
        students["two-guesses"].add("spread = 18.18", above="closing")
        students["own-file"] = solved(root, "rivers").answer(explore="plt.plot(np.load('at-home.npy'))")
        students["own-file"]["explore"].outputs = [v4.new_output("display_data", {"image/png": PIXEL})]
        for student, notebook in students.items():
            notebook.hand_in(root, student, "rivers")
        run(root, "grade", "rivers")

    return made_once("tutorial", make)


@pytest.fixture(scope="module")
def graded(root):
    return marks(root, "rivers")


@pytest.mark.parametrize("student", ["right", "other-ways"])
def test_right_answers_earn_everything_that_is_automatic(graded, student):
    assert scores(graded[student]) == {
        **{"seasonal_means": 2, "wettest": 1, "Forecaster": 2, "spread": 1, "fragile": 2, "hydrograph": 2},
        **{"hydrograph_picture": None, "explore": None, "advice": None, "recession": 1, "week_later": 1},
        **{"discharge": 1, "volume": 1},
    }


def test_an_untouched_notebook_is_blank(graded):
    assert {(row["status"], row["score"]) for row in graded["blank"].values()} == {("blank", 0)}


@pytest.mark.parametrize("student", WRONG)
def test_a_wrong_answer_is_told_why_and_costs_only_its_own_marks(graded, student):
    exercise, _, score, mistake, words = WRONG[student]
    row = graded[student][exercise]
    assert (row["score"], row["mistake"]) == (score, mistake), row["message"]
    assert words in row["message"]
    assert scores(graded[student]) == scores(graded["right"]) | {exercise: score}


def test_pictures_are_kept_for_the_marker(root):
    def pictures(student, cell):
        outputs = Notebook(root / f"autograded/{student}/rivers/rivers.ipynb")[cell].outputs
        return [output.data["image/png"] for output in outputs if "image/png" in output.get("data", {})]

    assert len(pictures("right", "hydrograph")) == 1
    assert pictures("own-file", "explore") == [PIXEL]


def test_the_bundle_holds_no_solution_and_no_clue_to_what_is_withheld(root):
    with zipfile.ZipFile(root / "assignments/rivers.zip") as bundle:
        notebook, checks = (
            bundle.read(f"rivers/{name}").decode() for name in ("rivers.ipynb", "checks.json")
        )
        assert "pandas" in bundle.read("rivers/requirements.txt").decode().split()
    for secret in (
        "groupby",
        "idxmax",
        "self.window :",
        "how far out",
        "divide by N",
        "describe()",
        "18.1",
        "15.7",
    ):
        assert secret not in notebook + checks
    withheld = json.loads(checks)
    assert withheld["fragile"]["table"]["right"] == []
    assert withheld["spread"]["table"]["cases"][0]["targets"] == [["OfShape", []]]


def test_a_students_own_checks(root):
    """Blank, then solved, then with wrong answers to the two that are withheld."""
    wrong = ["spread = 1\nfragile = 'b'", "%check spread\n%check fragile", "spread = 'big'\n%check spread"]
    halves = [
        [c.source for c in one(root, "rivers").node.cells if c.cell_type == "code"]
        for one in (released, solved)
    ]
    notebook = v4.new_notebook(
        cells=[v4.new_code_cell(source) for source in [*halves[0], *halves[1], *wrong]]
    )

    NotebookClient(notebook, resources={"metadata": {"path": root / "assignments/rivers"}}).execute()

    said = list(map(shown_by, notebook.cells))
    blank, done = "".join(said[: len(halves[0]) - 1]), "".join(said[len(halves[0]) : -4])
    assert (blank.count("is left to do"), blank.count("✓")) == (10, 0)
    assert (done.count("✓"), done.count("✗")) == (10, 0)
    assert said[-2].count("is well formed") == 2
    assert said[-2].splitlines()[0] in done
    assert "is not well formed" in said[-1]


def test_stock_nbgrader_gives_the_same_marks(root, graded, tmp_path):
    copy = shutil.copytree(root, tmp_path / "copy")
    stock(copy, "autograde", "rivers", "--student=one-day", "--force")
    assert scores(marks(copy, "rivers")["one-day"]) == scores(graded["one-day"])


def test_the_same_cells_in_a_notebook_give_the_same_assignment(root, tmp_path):
    import jupytext

    copy = bare_course(tmp_path / "copy")
    shutil.copytree(root / "solutions", copy / "solutions")
    for path in copy.glob("solutions/rivers/[a-z]*.py"):
        nbformat.write(jupytext.read(path), path.with_suffix(".ipynb"))
        path.unlink()
    run(copy, "generate")
    assert solved(copy, "rivers").node == solved(root, "rivers").node
