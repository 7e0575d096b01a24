format: jb-book
root: index
parts:
  - caption: Chapters
    numbered: 2
    chapters:
      - file: 04-linear-regression
  - caption: Coursework
    chapters:
      - file: assignments
  - caption: Reference
    chapters:
      - file: api
