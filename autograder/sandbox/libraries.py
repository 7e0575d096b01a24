"""Slow imports that the server takes over once a notebook has been seen to need them.

The server is told only a name from this list, never anything that a student wrote.
Importing one must not draw from a global random generator, or marks would depend on who was graded first.
"""

import re
import sys

PLOTTING = "matplotlib.pyplot"
ON_DEMAND = (
    PLOTTING,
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
_NEVER_PLOT = sys.stdlib_module_names | {"nose", "numpy", "pytest", "scipy"}
_IMPORT = re.compile(r"(?:from +([\w.]+) +)?import +\(?([\w., ]*)")


def needed_by(code: str) -> set[str]:
    """`code` may be a notebook's JSON. Any library that we do not know may plot, as pandas does."""
    modules = set()
    for package, names in _IMPORT.findall(code):
        first_words = re.findall(r"(?:^|,) *([\w.]+)", names)
        modules |= {package, *(f"{package}.{name}" for name in first_words)} if package else {*first_words}
    may_plot = (
        re.search("plot|pylab|%run", code) or {name.partition(".")[0] for name in modules} - _NEVER_PLOT
    )
    return recognised([*modules, PLOTTING] if may_plot else [*modules])


def recognised(names: list[object]) -> set[str]:
    return {name for name in ON_DEMAND if name in names}
