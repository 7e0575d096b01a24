"""What collecting and exporting ask of an LMS. No other module needs to know which one it is."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, tzinfo

from autograder.course.people import Person
from autograder.lms.download import Attempt, Download
from autograder.lms.roster import Column, Line, Roster
from autograder.lms.shelving import TIMESTAMP
from autograder.lms.tables import Table


@dataclass(frozen=True)
class Standing:
    """What an LMS's table says of one student's submission. `ledger.Entry` explains the fields."""

    time: datetime | None
    due: datetime | None
    unread_due: str
    is_late: bool | None  # None if the table does not say
    is_draft: bool
    note: str = ""


class Lms:
    """Only `name` and `attempts` are required. The defaults suit an LMS that takes nothing back."""

    name: str  # as in `--to` and in the ledger
    download_title = ""  # what to call its download, if not "a {Name} download"
    sheet_title = ""  # the table that it takes marks in
    takes_feedback = False
    feedback_advice = ""
    has_one_column = False  # its table is for one assignment
    ids_are_exact = False  # ids that differ only in case are two students

    def attempts(self, download: Download) -> list[Attempt]:
        """The work in `download`, or nothing if its names are not this LMS's."""
        raise NotImplementedError

    def arranged(self, files: dict[str, bytes]) -> dict[str, bytes]:
        """A student's files as they should be stored. Only the LMS may say when the work came."""
        return {
            f"student-{name}" if name.lower().split("/")[0] == TIMESTAMP else name: content
            for name, content in files.items()
        }

    def is_test_student(self, person: Person) -> bool:
        return False

    def layout(self, table: Table, columns: dict[str, int]) -> dict[str, int] | None:
        """The columns by meaning, if this LMS wrote `table`. `columns` is what the headers suggest."""
        return None

    def standings(self, roster: Roster, zone: tzinfo) -> dict[Person, Standing]:
        return {}

    def make_uploadable(self, roster: Roster) -> None:
        """Undo what a spreadsheet may have done to the table's delimiter and encoding."""

    def mark_columns(self, roster: Roster) -> list[Column]:
        return []

    def accepted(self, score: float, points: float | None, roster: Roster, line: Line) -> tuple[float, str]:
        """The mark that the LMS will take, and a warning in which `{}` stands for the student."""
        return score, ""

    def feedback_file(
        self, return_as: str, page: bytes, notebook: Callable[[], bytes]
    ) -> tuple[str, bytes] | None:
        """One student's entry in the feedback zip, if the LMS takes one. `notebook` makes it a notebook."""
        return return_as, page
