"""Turning a declared derivation into a table of numbers, which holds no formula."""

from autograder.derivations.tabulating import tabulate

__all__ = ["tabulate"]
