"""The course's exercises: a folder for each assignment, and a file for each exercise."""
