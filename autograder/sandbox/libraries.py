"""Slow imports that the server takes over once a notebook has been seen to need them.

The server is told only a name from this list, never anything that a student wrote.
Importing one must not draw from a global random generator, or marks would depend on who was graded first.
"""

import re

ON_DEMAND = (
    "nose.tools",
    "numpy.testing",
    "pandas",
    "pytest",
    "scipy.integrate",
    "scipy.interpolate",
    "scipy.linalg",
    "scipy.optimize",
    "scipy.signal",
    "scipy.sparse",
    "scipy.spatial",
    "scipy.special",
    "scipy.stats",
    "seaborn",
    "sklearn.cluster",
    "sklearn.datasets",
    "sklearn.ensemble",
    "sklearn.linear_model",
    "sklearn.metrics",
    "sklearn.model_selection",
    "sklearn.preprocessing",
    "statsmodels.api",
    "sympy",
    "unittest.mock",
)


def imported_in(code: str) -> set[str]:
    """`code` may be a notebook's JSON."""
    parts = re.findall(r"from ([\w.]+) import ([\w, ]+)", code)
    submodules = [f"{package}.{name}" for package, names in parts for name in re.findall(r"\w+", names)]
    return recognised([*re.findall(r"(?:import|from) ([\w.]+)", code), *submodules])


def recognised(names: list[object]) -> set[str]:
    return {name for name in ON_DEMAND if name in names}
