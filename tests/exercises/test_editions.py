"""What a classmate's right answers earn, when each student has forms of their own."""

import random
from statistics import mean

from autograder.kinds.bench import try_answer
from tests.exercises import shipped

# For each exercise, the answers of some forms are marked in each of a few others.
MARKED_IN, ANSWERS = 2, 4


def earned(exercise, answered, asked):
    answer = shipped.form(exercise, answered).model()
    verdicts = try_answer(shipped.check(exercise, asked), shipped.bench(exercise, answered), answer)
    return sum(verdict.score or 0 for verdict in verdicts.values())


def expected(exercise, full):
    """Two students draw one form by a chance that is known. What other pairs earn is sampled."""
    offered = shipped.names(exercise)[1:]
    if len(offered) < 2:
        return full
    rng = random.Random(exercise)
    asked = rng.sample(offered, min(MARKED_IN, len(offered)))
    others = {one: [name for name in offered if name != one] for one in asked}
    pairs = [(name, one) for one in asked for name in rng.sample(others[one], min(ANSWERS, len(offered) - 1))]
    apart = mean(earned(exercise, *pair) for pair in pairs)
    return apart + (full - apart) / len(offered)


def test_a_classmates_answers_earn_at_most_15_percent(declared):
    points = {
        one.id: sum(row.points for row in one.standard.rows() if not row.by_hand) for one in declared.listings
    }
    shares = {name: expected(name, full) / full for name, full in points.items() if full}
    share = sum(shares[name] * points[name] for name in shares) / sum(points.values())
    print(f"\n{declared.name}: {share:.1%}.", ", ".join(f"{name} {one:.0%}" for name, one in shares.items()))
    assert share <= 0.15


def test_the_books_answer_never_earns_full_marks_in_another_form(code, forms):
    standard, *others = forms
    full = earned(code, standard, standard)
    assert [name for name in others if earned(code, standard, name) >= full > 0] == []
