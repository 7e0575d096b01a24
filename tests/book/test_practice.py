"""Practice as a reader meets it: in Chromium, at 375 px, under a sub-path, with outside requests refused."""

import json
import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from autograder.checking.check import MAIN
from autograder.declaring import Choice, Number
from autograder.kinds.bench import Bench, try_answer
from autograder.notebooks.sources import DERIVATION_LINE
from tests.book.helper import CHAPTERS, Visit

CHAPTER = "04-linear-regression.html"
PATIENCE = 90_000  # milliseconds, for Python to start on a busy machine
NOISE_LEVEL = "def noise_level(X, y):\n    return 1 / np.mean((y - X @ np.linalg.pinv(X) @ y) ** 2)"

# Answers as a reader would, but within the page: Playwright's own waiting would take minutes over them all.
ANSWER = """async ([id, text]) => {
    const form = document.querySelector(`#practice-${id} .practice-form:not([hidden])`);
    const options = form.querySelectorAll("fieldset input");
    for (const option of options) if (option.checked !== text.includes(option.value)) option.click();
    if (!options.length) form.querySelector(".cm-editor, textarea, input").value = text;
    const check = form.querySelector(".practice-buttons button");
    check.click();
    while (check.textContent === "Stop") await new Promise((resolve) => setTimeout(resolve, 5));
    const feedback = form.querySelector(".practice-feedback");
    const fits = form.scrollWidth <= form.clientWidth + 1;
    return { ...feedback.dataset, said: feedback.firstChild.textContent, fits };
}"""


class Box:
    def __init__(self, page, exercise):
        self.whole = page.locator(f"#practice-{exercise}")
        self.field = self.whole.get_by_role("textbox")
        self.feedback = self.whole.get_by_role("status")

    def press(self, name):
        self.whole.get_by_role("button", name=name).press("Enter")

    def answer(self, text):
        self.field.fill(text)
        self.field.press("Control+Enter")

    def says(self, words):
        expect(self.feedback).to_contain_text(words, timeout=PATIENCE)


@pytest.fixture
def page(visit):
    """Chapter 4, for a reader who has done nothing yet."""
    visit.page.goto(f"{visit.base}_static/favicon.svg")
    visit.page.evaluate("localStorage.clear()")
    expect(visit.open(CHAPTER).locator(".cm-editor")).to_have_count(2)
    yield visit.page
    visit.page.evaluate("localStorage.clear()")


def typed(exercise, cell):
    """What a reader enters, for an answer that a notebook's cell would hold."""
    if isinstance(exercise, Choice):
        return "".join(re.findall(r"'(\w)'", cell))
    return cell.partition(" = ")[2] if isinstance(exercise, Number) else DERIVATION_LINE.sub("", cell)


def test_every_form_accepts_its_model_answer_and_names_each_mistake(visit, site, practice):
    """The chapters' exercises are gathered on one of their pages, so that Python starts once."""
    chapters = [BeautifulSoup((site / f"{name}.html").read_text("utf-8"), "html.parser") for name in CHAPTERS]
    boxes = [chapter.select("div.practice") for chapter in chapters]
    assert min(map(len, boxes)) >= 4
    ids = [box["id"].removeprefix("practice-") for chapter in boxes for box in chapter]
    assert sorted(ids) == sorted(practice)
    chapters[0].article.extend([box for chapter in boxes[1:] for box in chapter])
    visit.page.route("**/gathered.html", lambda route: route.fulfill(body=str(chapters[0])), times=1)
    page = visit.open("gathered.html")
    for name, forms in practice.items():
        for form in forms:
            exercise = form.exercise
            assert page.evaluate(ANSWER, [name, typed(exercise, exercise.model())])["status"] == "correct", (
                name
            )
            for mistake, cell, _ in exercise.wrong_answers():
                shown = page.evaluate(ANSWER, [name, typed(exercise, cell)])
                in_a_notebook = try_answer(form.check, Bench(), cell)[MAIN]
                assert (shown["mistake"], shown["fits"]) == (mistake, True), name
                assert shown["said"].endswith(in_a_notebook.message.replace("`", "")), name
            page.locator(f"#practice-{name} button", has_text="Another").dispatch_event("click")
    assert page.locator("mjx-merror").all_text_contents() == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert visit.problems == []
    page.evaluate("localStorage.clear()")


def test_choices_and_numbers_work_by_keyboard_with_no_python_and_are_remembered(visit, page):
    asked = []
    page.on("request", note := lambda request: asked.append(request.url))
    visit.open(CHAPTER)
    choice, number, derivation = (
        Box(page, name) for name in ("noise_effects", "best_constant", "single_weight")
    )

    choice.whole.get_by_role("checkbox").first.focus()
    for key in ("Tab", "Space", "Enter"):
        page.keyboard.press(key)
    choice.says("A right option is missing.")
    for key in ("Tab", "Tab", "Space", "Tab", "Enter"):
        page.keyboard.press(key)
    choice.says("Correct")
    for text, words in [
        ("", "no answer yet"),
        ("4,0", "Use a point"),
        ("4 kg", "Write one number"),
        ("1/0", "Write one number"),
        ("−4", "wrong value"),
        ("4.03", "wrong value"),
        ("56 / 5", "That is the mean"),
        (" 4.01 ", "Correct"),
    ]:
        number.answer(text)
        number.says(words)
    number.press("Another")
    page.keyboard.type("7")
    derivation.field.fill(r"<b>So</b> $$\href{https://example.org}{w}$$ $$\href{javascript:f()}{w} = x$$")
    expect(derivation.whole.locator(".practice-preview mjx-container")).to_have_count(2)
    expect(derivation.whole.locator(".practice-preview").first).to_contain_text("<b>So</b>")
    expect(derivation.whole.locator(".practice-preview a")).to_have_count(0)

    visit.open(CHAPTER)
    choice.says("Correct")
    expect(number.whole).to_contain_text("✓ Done · Form 2 of 2")
    expect(number.field).to_have_value("7")
    expect(derivation.field).to_have_value(re.compile("^<b>So"))
    expect(derivation.whole.locator(".practice-preview mjx-container")).to_have_count(2)
    visit.open("index.html")
    expect(page.locator(f"article a[href='{CHAPTER}']")).to_contain_text("2/5")
    expect(page.locator(".practice-progress")).to_have_count(2)  # there, and in the menu
    page.remove_listener("request", note)
    assert {url.rpartition("/")[2] for url in asked if "/_practice/" in url} == {"practice.css", "editor.js"}
    assert visit.problems == []


def test_the_editor_takes_the_keyboard_and_gives_it_back(page):
    box = Box(page, "noise_level")
    stub = box.field.inner_text()
    box.field.press("Tab")
    expect(box.whole.get_by_role("button", name="Check")).to_be_focused()
    box.field.press("Control+a")
    page.keyboard.type("def f(a):\nreturn a / 2")
    for key in ("ArrowLeft", "Tab", "Escape", "Tab"):
        page.keyboard.press(key)
    expect(box.whole.get_by_role("button", name="Check")).to_be_focused()
    written = "def f(a):\n        return a / 2"
    assert box.field.inner_text() == written
    box.press("Start again")
    assert box.field.inner_text() == stub
    box.press("Undo")
    page.reload()
    expect(box.whole.locator(".cm-content").first).to_have_text(written, use_inner_text=True)


def test_python_recovers_from_a_lost_download_and_an_endless_loop(page):
    code, derivation = Box(page, "noise_level"), Box(page, "single_weight")
    page.context.route("**/*.wasm", lambda route: route.abort(), times=1)
    code.press("Check")
    code.says("The checker could not run")

    code.answer("while True: print('again')")
    expect(code.feedback.get_by_role("progressbar")).to_be_visible()
    code.says("Checking")
    derivation.answer(
        "$$\\mathrm{RSS}'(w) = -2 \\sum_n x_n (y_n - w x_n)$$\n"
        "$$= -2 \\sum_n x_n y_n + 2 w \\sum_n x_n$$\n"
        "$$\\hat w = \\sum_n x_n y_n / \\sum_n x_n$$"
    )
    derivation.says("Waiting")
    code.press("Stop")
    code.says("You stopped the check.")
    derivation.says("Line 1: ✓ True")
    derivation.says("Line 2: ✗ False")

    for text, words in [
        ("def noise_level(X, y)\n    pass", "SyntaxError"),
        ("import scipy", "only NumPy"),
        ("raise SystemExit", "did not run"),
        ("def noise_level(X, y):\n    return noise_level(X, y)", "RecursionError"),
        ("def noise_level(X, y):\n    print('<i>', X.shape)", "<i> (7, 3)"),
        (NOISE_LEVEL, "Correct"),
        ("", "no function named noise_level"),
    ]:
        code.answer(text)
        code.says(words)


def test_answers_still_work_when_the_browser_keeps_nothing(browser, visit):
    with Visit(browser, visit.base) as private:
        private.page.add_init_script(
            """const { setItem } = Storage.prototype;
            Storage.prototype.setItem = function (key, value) {
                if (key.startsWith("practice")) throw new DOMException("", "QuotaExceededError");
                setItem.call(this, key, value);
            }"""
        )
        box = Box(private.open(CHAPTER), "best_constant")
        box.answer("4")
        box.says("Correct")
        expect(box.whole).to_contain_text("not keeping your answers")
        assert private.problems == []


def test_a_chapters_notebook_holds_the_first_form_with_its_answer_folded(site):
    cells = json.loads((site / "_sources" / CHAPTER).with_suffix(".ipynb").read_bytes())["cells"]
    prose = "".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    assert re.search(r"(?s)Practice: How noisy\?.*?YOUR CODE HERE.*?<details>.*?lstsq.*?</details>", prose)
    assert "enter every example twice" not in prose
