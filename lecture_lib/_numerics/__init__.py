"""The floating-point work under the models, kept apart so that they read like the book."""
