"""The one error that commands report without a traceback."""


class CourseError(Exception):
    """The job cannot be done. The message names the cause and, where there is one, the remedy."""


class UsageError(CourseError):
    """The command line asks for something that cannot be done."""
