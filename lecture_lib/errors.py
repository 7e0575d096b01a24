"""Errors for problems that have no answer. Malformed input raises a plain ``ValueError``."""


class RankDeficientError(ValueError):
    """The columns of a design are linearly dependent, so many weights fit equally well."""


class SeparableDataError(ValueError):
    """A hyperplane separates the classes, so the likelihood has no maximum."""


class NotPositiveDefiniteError(ValueError):
    """A covariance or a Hessian is not symmetric and positive definite."""


class ConvergenceError(RuntimeError):
    """An iterative method stopped before it reached its answer."""
