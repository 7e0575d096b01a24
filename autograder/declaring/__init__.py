"""Everything that a file under `solutions/` needs to declare an assignment or an exercise."""

from autograder.checking.plain import Rng
from autograder.declaring.assignment import Assignment
from autograder.declaring.code import Close, CodeExercise, GaussianDraws, Group, Mistake, Optimum
from autograder.declaring.derivation import Derivation, Symbol, WrongDerivation
from autograder.declaring.exercise import Question

__all__ = [
    "Assignment",
    "Close",
    "CodeExercise",
    "Derivation",
    "GaussianDraws",
    "Group",
    "Mistake",
    "Optimum",
    "Question",
    "Rng",
    "Symbol",
    "WrongDerivation",
]
