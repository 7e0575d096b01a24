"""The exercises that `book/practice/` declares, each put through the gates when a page asks for it."""

import hashlib
import json
import sys
from dataclasses import dataclass
from pathlib import Path

from autograder.checking.check import Check
from autograder.checking.formats import read_check, stored_check
from autograder.errors import CourseError
from autograder.files import write_atomically
from autograder.kinds.bench import Bench
from autograder.kinds.exercise import STANDARD, Exercise
from autograder.kinds.practice import Presentation
from autograder.kinds.problems import Problem, as_problem, listed
from autograder.kinds.source_code import imported_modules
from autograder.release.dependencies import code_behind
from autograder.release.digests import digest_of_files, library_files
from autograder.release.gates import GatesFailed, gated_check, usual_scores
from autograder.release.gating import SECRETS_FOR_OTHER_FORMS
from autograder.release.loading import load_folder

SEED = "practice"  # these cases are published, so the course's secret has no part in them


@dataclass(frozen=True)
class Form:
    name: str
    exercise: Exercise
    check: Check
    shown: Presentation


class Catalogue:
    """The checks that have passed are kept in `cache`, until the code behind them changes."""

    def __init__(self, folder: Path, cache: Path) -> None:
        if not folder.is_dir():
            raise CourseError(f"Practice exercises are declared in {folder}, which does not exist.")
        self._declared, self._cache = load_folder(folder), cache
        self.listings = {listing.id: listing for listing in self._declared.listings}
        importer = self._declared.importer
        imported = {name for module in importer.modules for name in importer.imports_of(module.__name__)}
        self._libraries = digest_of_files([Path(__file__), *library_files(imported)])
        # A faulty file may have lost any exercise, so it is reported with the first that is asked for.
        self._unreported = listed(self._declared.problems)

    def forms(self, exercise: str) -> list[Form]:
        """Raises CourseError, with the file and line, unless every form passes."""
        if self._unreported:
            faults, self._unreported = self._unreported, []
            raise CourseError("\n".join(faults))
        if not (listing := self.listings.get(exercise)):
            raise CourseError(f"book/practice declares no exercise {exercise!r}.")
        code, edition = code_behind(self._declared, listing), self._declared.choose(STANDARD)
        forms, problems = [], []
        for name, declared in listing.forms.items():
            try:
                filled = self._declared.form(listing, name, edition)
                check = self._check(filled, f"{name}\n{code}")
                forms.append(Form(name, filled, check, filled.practice(check)))
            except Exception as error:
                for problem in error.problems if isinstance(error, GatesFailed) else [as_problem(error)]:
                    problem.place, problem.forms = problem.place or declared.place, [name]
                    problems.append(problem)
        if problems:
            raise CourseError("\n".join(listed(problems)))
        return forms

    def _check(self, exercise: Exercise, code: str) -> Check:
        digest = hashlib.sha256(repr([self._libraries, code, exercise.model()]).encode()).hexdigest()
        path = self._cache / f"{digest}.json"
        if not path.exists():
            write_atomically(path, json.dumps(stored_check(_through_the_gates(exercise))).encode())
        return read_check(json.loads(path.read_bytes()))


def _through_the_gates(exercise: Exercise) -> Check:
    if problems := list(exercise.problems()):
        raise GatesFailed(problems)
    if exercise.language == "python" and (
        missing := imported_modules(exercise.model()) - {"numpy", *sys.stdlib_module_names}
    ):
        raise Problem(f"the model solution imports {min(missing)}, but a reader's browser has only NumPy.")
    bench = Bench()
    check = gated_check(exercise, bench, SEED, usual_scores(exercise, bench, SECRETS_FOR_OTHER_FORMS))
    if check is None:
        raise Problem("only a person can mark this, so it cannot be practice.")
    return check
