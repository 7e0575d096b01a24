"""Fit a linear classifier, given its loss as a function of the scores.

The weights are a (D, C) matrix, and the scores XW are (N, C). The search runs in coordinates where the
columns of X are orthogonal, so the features' units and correlations do not matter.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lecture_lib._checks import Labels, Matrix, Vector
from lecture_lib._numerics import convex, factor
from lecture_lib._numerics.least_squares import full_rank_root
from lecture_lib._numerics.separation import refuse_separable
from lecture_lib.errors import ConvergenceError

_BENIGN_CONDITION = 1e3
_FLAT = 1e-7  # Curvature below this share of its value at W = 0 suggests weights on their way to infinity.
_STEPS_BEFORE_SUSPICION = 40


class Loss(NamedTuple):
    #: From scores (N, C) to the loss and its derivative by each score.
    value_and_slope: Callable[[Matrix], tuple[float, Matrix]]
    #: From a design, its scores and the rows to count, to the Hessian by the stacked columns of W.
    hessian: Callable[[Matrix, Matrix, slice], Matrix]
    #: One example's Hessian by its scores, (C, C), when all classes are equally likely.
    first_curvature: Matrix


class _Problem:
    """The loss plus ½‖PW‖², as a function of coordinates v with W = basis · v."""

    def __init__(self, X: Matrix, loss: Loss, root: Matrix, penalty: Matrix) -> None:
        self.loss = loss
        self.basis = factor.inverse(root) * np.sqrt(max(len(X), 1))
        self.penalty = penalty @ self.basis
        # Multiplying X by the basis takes time, and pays only if XᵀX would lose too many digits.
        benign = factor.condition(root) < _BENIGN_CONDITION and 1e-100 < np.abs(self.basis).max() < 1e100
        self.X: Matrix = X if benign else X @ self.basis
        self.inner: Matrix = self.basis if benign else np.eye(len(root))
        self.columns = np.eye(len(loss.first_curvature))
        ridge = self.penalty.T @ self.penalty
        self.penalty_hessian = np.kron(self.columns, ridge)
        self.first_hessian = np.kron(loss.first_curvature, max(len(X), 1) * np.eye(len(root)) - ridge)
        self.first_hessian += self.penalty_hessian

    def unstack(self, v: Vector) -> Matrix:
        return v.reshape(len(self.columns), -1).T

    def scores(self, v: Vector) -> Matrix:
        # Column-major scores make sums over the classes fast.
        return ((self.inner @ self.unstack(v)).T @ self.X.T).T

    def objective(self, v: Vector) -> tuple[float, Vector]:
        value, slope = self.loss.value_and_slope(self.scores(v))
        shrunk = self.penalty @ self.unstack(v)
        gradient = slope.T @ self.X @ self.inner + shrunk.T @ self.penalty
        return value + 0.5 * float((shrunk**2).sum()), gradient.ravel()

    def hessian(self, v: Vector, stride: int = 1) -> Matrix:
        inner = np.kron(self.columns, self.inner)
        of_loss = self.loss.hessian(self.X, self.scores(v), slice(None, None, stride))
        return inner.T @ of_loss @ inner + self.penalty_hessian


def penalised_fit(X: Matrix, loss: Loss, penalty: Matrix) -> Matrix:
    """Return the W that minimises loss(XW) + ½‖PW‖², for an invertible penalty matrix P."""
    problem = _Problem(X, loss, factor.gram_root(X, penalty, _BENIGN_CONDITION), penalty)
    v = convex.minimise(problem.objective, problem.hessian, problem.first_hessian)
    return problem.basis @ problem.unstack(v)


def maximum_likelihood_fit(X: Matrix, y: Labels, loss: Loss) -> Matrix:
    """Return the W that minimises loss(XW), or say why there is none. Class 0 has the score 0."""
    problem = _Problem(X, loss, full_rank_root(X), penalty=X[:0])
    try:
        v = convex.minimise(
            problem.objective, problem.hessian, problem.first_hessian, _STEPS_BEFORE_SUSPICION
        )
        if _is_curved(problem, v):
            return problem.basis @ problem.unstack(v)
    except ConvergenceError:
        pass  # Separable data are the usual cause. If they are not, the search gets more steps.
    refuse_separable(X @ problem.basis, y, len(problem.columns) + 1)
    v = convex.minimise(problem.objective, problem.hessian, problem.first_hessian)
    return problem.basis @ problem.unstack(v)


def _is_curved(problem: _Problem, v: Vector) -> bool:
    """Return whether the loss curves upwards in every direction, as it does not along a separating one."""
    n_examples = len(problem.X)
    # Each example adds curvature, so a sample of them is usually proof enough.
    strides = max(n_examples // (20 * len(v)), 1), 1
    return any(np.linalg.eigvalsh(problem.hessian(v, stride))[0] > _FLAT * n_examples for stride in strides)
