"""A course folder: its settings, its private state, and nbgrader's view of it."""
