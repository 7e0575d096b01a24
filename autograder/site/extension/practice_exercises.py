"""The `practice` directive: an exercise of `book/practice/` that the reader's browser checks.

A page holds every form as plain HTML, which is what is printed. `practice/browser/` adds the controls.
"""

import hashlib
import json
import shutil
from functools import cache
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective

from autograder.checking.check import Check
from autograder.checking.formats import stored_check
from autograder.errors import CourseError
from autograder.files import write_atomically
from autograder.site.extension.chapter_outputs import cache_folder
from autograder.site.extension.page_modules import add_modules
from autograder.site.practice.catalogue import Catalogue, Form
from autograder.site.practice.runtime import BROWSER_CODE, SITE_FOLDER

GUIDE = "writing-derivations"  # the page to which a derivation links, if the book has it
START = '<script type="module">import {{ start }} from "practice/{module}"; start({settings});</script>'


class Practice(SphinxDirective):
    """Its argument is the exercise's id. Its body, if any, explains the answer of every form."""

    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        exercise, placed = self.arguments[0], _placed(self.env)
        if exercise in placed:
            raise self.error(f"The practice exercise {exercise} is already in {placed[exercise]}.")
        try:
            forms = _catalogue(self.env.app).forms(exercise)
            shown = [self._form(form, is_first=form is forms[0]) for form in forms]
        except CourseError as error:
            raise self.error(str(error)) from None
        placed[exercise] = self.env.docname
        title = nodes.rubric(text=f"Practice: {forms[0].exercise.title}")
        return [nodes.container("", title, *shown, classes=["practice"], ids=[f"practice-{exercise}"])]

    def _form(self, form: Form, is_first: bool) -> nodes.Element:
        shown = form.shown
        box = nodes.container(classes=["practice-form", *([] if is_first else ["practice-later-form"])])
        box += self.parse_text_to_nodes(form.exercise.statement)
        box += nodes.container("", *self.parse_text_to_nodes(shown.prompt), classes=["practice-prompt"])
        solution = self.parse_text_to_nodes("\n".join([shown.solution, "", *self.content]))
        box += _html("<details><summary>Show the answer</summary>")
        box += nodes.container("", *solution, classes=["practice-solution"])
        box += _html("</details>")
        settings = {"name": form.name, **shown.settings}
        if form.exercise.language == "latex" and GUIDE in self.env.found_docs:
            settings["guide"] = f"{GUIDE}.html"
        if shown.needs_python:
            settings["check"] = self._publish(form.check)
        box += _html(f'<script type="application/json">{_json(settings)}</script>')
        return box

    def _publish(self, check: Check) -> str:
        """Return its address. It is named for its content, so that no browser keeps one that has changed."""
        content = json.dumps(stored_check(check)).encode()
        address = f"checks/{hashlib.sha256(content).hexdigest()[:16]}.json"
        write_atomically(Path(self.env.app.outdir, SITE_FOLDER, address), content)
        return address


def register(app: Sphinx) -> None:
    app.add_directive("practice", Practice)
    app.connect("html-page-context", add_scripts)
    app.connect("build-finished", copy_style)


def add_scripts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Every page shows progress in its contents. Only one with exercises gets the rest of the code."""
    if not (placed := _placed(app.env)):
        return
    files = [BROWSER_CODE / "progress.js", BROWSER_CODE / "storage.js", BROWSER_CODE / "elements.js"]
    entry = "progress"
    if page in placed.values():
        files, entry = sorted(BROWSER_CODE.glob("*.js")), "page"
    add_modules(context, {f"practice/{file.stem}": file for file in files})
    root = "../" * page.count("/")
    context["metatags"] = (
        context.get("metatags", "")
        + f'<link rel="stylesheet" id="practice-style" href="{root}{SITE_FOLDER}/practice.css">'
        + START.format(module=entry, settings=_json(placed))
    )


def copy_style(app: Sphinx, error: Exception | None) -> None:
    if _placed(app.env):
        Path(app.outdir, SITE_FOLDER).mkdir(exist_ok=True)
        shutil.copyfile(BROWSER_CODE / "practice.css", Path(app.outdir, SITE_FOLDER, "practice.css"))


@cache
def _catalogue(app: Sphinx) -> Catalogue:
    return Catalogue(Path(app.srcdir, "practice"), cache_folder(app) / "practice")


def _placed(env: BuildEnvironment) -> dict[str, str]:
    """The page of each exercise, by its id."""
    return vars(env).setdefault("practice_pages", {})


def _html(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")


def _json(value: object) -> str:
    """Safe inside a script element, which a `</script>` in a hint would otherwise end."""
    return json.dumps(value).replace("<", "\\u003c")
