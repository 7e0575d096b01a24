"""From an LMS's download to nbgrader's `submitted/` folder."""

from autograder.collecting.collection import Collection
from autograder.collecting.placing import collect
from autograder.lms.ledger import late_students

__all__ = ["Collection", "collect", "late_students"]
