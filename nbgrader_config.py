"""Read by `course`, by nbgrader's commands and by formgrader alike."""

c = get_config()  # noqa: F821

c.CourseDirectory.release_directory = "assignments"
