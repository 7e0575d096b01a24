"""What the right answers of one edition earn in the code exercises of another."""

from itertools import combinations

import numpy as np
import pytest

from autograder.declaring import CodeExercise
from autograder.declaring.loading import form_index

EDITIONS = [f"{term}-{year}" for year in range(2027, 2042) for term in ("spring", "autumn")]


@pytest.fixture
def scores(declared, mark):
    """For each exercise, the score of form i's model solution as an answer to form j."""
    return {
        forms[0].id: np.array(
            [
                [mark(old.id, old.compile(old.solution), new).score for new in range(len(forms))]
                for old in forms
            ]
        )
        for forms in declared.forms
        if isinstance(forms[0], CodeExercise)
    }


def test_old_answers_earn_little_in_a_new_edition(scores):
    full = sum(table[0, 0] for table in scores.values())
    luckiest_edition = sum(table[0, 1:].max() for table in scores.values())
    assert luckiest_edition / full <= 0.35

    def carried(old, new):
        return sum(
            table[form_index(old, name, len(table)), form_index(new, name, len(table))]
            for name, table in scores.items()
        )

    assert np.mean([carried(*pair) for pair in combinations(EDITIONS, 2)]) / full <= 0.40
    for name, table in scores.items():
        assert (table[0, 1:] < table[0, 0]).all(), name
