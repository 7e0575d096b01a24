"""From whatever a student handed in to the notebook that they meant to hand in."""

from autograder.repairing.choosing import Recovery, recover
from autograder.repairing.rebuilding import Recovered

__all__ = ["Recovered", "Recovery", "recover"]
