"""Marks and feedback in the forms that a spreadsheet, a program or an LMS takes."""

from autograder.exporting.feedback import pack_feedback
from autograder.exporting.formats import Export, export

__all__ = ["Export", "export", "pack_feedback"]
