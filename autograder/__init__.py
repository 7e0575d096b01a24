"""Generates, collects and grades a course. Its public interface is `course` and `autograder.declaring`."""
