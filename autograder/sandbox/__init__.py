"""The confined place where students' code runs.

The modules here are the supervisor's side, and trust nothing that a child sends or leaves behind.
`inside` holds the warm server and the code that runs in its children.
"""

from autograder.sandbox.child import Child
from autograder.sandbox.results import CallRun, CellRun, Failure, Frame, Limits, SandboxError
from autograder.sandbox.supervisor import Sandbox
from autograder.sandbox.support import confinement_problem

__all__ = [
    "CallRun",
    "CellRun",
    "Child",
    "Failure",
    "Frame",
    "Limits",
    "Sandbox",
    "SandboxError",
    "confinement_problem",
]
