"""What collecting and exporting share: an LMS's tables, the people in them, and who handed in what."""
