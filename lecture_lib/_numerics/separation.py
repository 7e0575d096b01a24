"""Decide whether a classifier's likelihood has a maximum.

It has none just when some direction of the weights lowers no example's score for its own class against any
other class, and raises at least one (Albert and Anderson, 1984). That is a linear programme.
"""

import numpy as np

from lecture_lib._checks import Labels, Matrix
from lecture_lib.errors import ConvergenceError, SeparableDataError

_TOLERANCE = 1e-9


def refuse_separable(X: Matrix, y: Labels, n_classes: int) -> None:
    """Raise SeparableDataError if the data are separable. X should have near-orthogonal columns."""
    # SciPy's optimisers take longer to import than the rest of the library.
    from scipy.optimize import linprog

    lengths = np.linalg.norm(X, axis=1, keepdims=True)
    X = X / np.where(lengths > 0, lengths, 1.0)
    classes = np.eye(n_classes)[:, 1:]
    total_margin = (X.T @ (n_classes * classes[y] - 1)).ravel()
    # Few of the N(K − 1) constraints bind, so they are added only as they are found broken.
    constraints = np.empty((0, len(total_margin)))
    imposed = np.zeros((len(X), n_classes), dtype=bool)
    while True:
        result = linprog(
            -total_margin,
            A_ub=-constraints,
            b_ub=np.zeros(len(constraints)),
            bounds=(-1, 1),
            options={"primal_feasibility_tolerance": _TOLERANCE / 10},
        )
        if not result.success:
            raise ConvergenceError(f"the test for separable data did not converge: {result.message}")
        scores = X @ result.x.reshape(X.shape[1], -1) @ classes.T
        margins = scores[np.arange(len(X)), y, None] - scores
        broken = np.flatnonzero((margins < -_TOLERANCE) & ~imposed)
        if not broken.size:
            break
        worst = broken[np.argsort(margins.flat[broken])[: 4 * len(total_margin)]]
        imposed.flat[worst] = True
        rows, rivals = np.divmod(worst, n_classes)
        added = X[rows, :, None] * (classes[y[rows]] - classes[rivals])[:, None, :]
        constraints = np.vstack([constraints, added.reshape(len(rows), -1)])
    if margins.max() > 1e3 * _TOLERANCE:
        raise SeparableDataError(
            "the data are separable or quasi-separable: a hyperplane splits classes with no example on its "
            "wrong side, so the likelihood rises for ever as the weights grow, and the MLE does not exist. "
            "Use map_estimate with a prior."
        )
