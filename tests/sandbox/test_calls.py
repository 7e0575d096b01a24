"""Calling a student's function on plain values."""

import numpy as np
import pytest

from autograder.checking.plain import Opaque, decode, encode
from tests.sandbox.cells import PATIENCE, run, succeed


def call(child, *cases, seconds=PATIENCE):
    return child.call("f", [encode(case) for case in cases], seconds)


def test_each_case_has_its_own_outcome(child):
    succeed(child, "import numpy as np\ndef f(A):\n    print('working')\n    return np.linalg.inv(A)")
    matrix = np.array([[2.0, 1.0], [0.5, 3.0]])
    failed, inverted = call(child, [np.zeros((2, 2))], [matrix]).outcomes
    assert failed["failure"].type == "LinAlgError"
    np.testing.assert_array_equal(decode(inverted["value"]), np.linalg.inv(matrix))
    assert run(child, "pass").outputs == []


@pytest.mark.parametrize("source", ["pass", "f = 3"])
def test_a_missing_function_is_not_defined(child, source):
    succeed(child, source)
    assert not call(child, []).defined


def test_an_object_equal_to_everything_does_not_come_back(child):
    succeed(child, "class Any:\n    def __eq__(self, other): return True\nf = Any")
    assert isinstance(decode(call(child, []).outcomes[0]["value"]), Opaque)


def test_a_value_too_large_to_send_spoils_only_its_case(child):
    succeed(child, "import numpy as np\ndef f(n): return [np.zeros(100_000)] * n")
    large, small = (decode(outcome["value"]) for outcome in call(child, [20], [1]).outcomes)
    assert isinstance(large, Opaque)
    assert small[0].shape == (100_000,)


def test_a_hang_keeps_the_earlier_outcomes_and_the_names(child):
    succeed(child, "import time\ndef f(n):\n    time.sleep(n)\n    return n")
    called = call(child, [0], [30], [0], seconds=0.2)
    assert (called.ending, called.outcomes) == ("timeout", [{"value": 0}])
    assert call(child, [0]).ending == "finished"


def test_a_given_function_replaces_the_students_and_sees_none_of_their_names(child):
    succeed(child, "scale = 100\ndef g(): return 0\ndef f(): return g() + scale")
    child.define("g", "scale = 2\ndef g(): return scale")
    assert call(child, []).outcomes == [{"value": 102}]


def test_a_child_that_cannot_take_a_given_function_is_ended(child):
    child.define("g", "raise ValueError")
    assert not child.alive
