"""A delimited text file, read so that it can be written back in the form in which it came."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import webencodings

from autograder.errors import CourseError

_LARGEST_MB = 50
_HEADER_WITHIN = 20  # rows; people put a title above it
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


@dataclass
class Table:
    header: list[str]
    rows: list[list[str]]  # none shorter than the header
    delimiter: str = ","
    line_end: str = "\r\n"
    quotes_all: bool = False
    encoding: str = "utf-8"
    byte_order_mark: bytes = b""

    def as_bytes(self) -> bytes:
        text = io.StringIO()
        writer = csv.writer(
            text,
            delimiter=self.delimiter,
            lineterminator=self.line_end,
            quoting=csv.QUOTE_ALL if self.quotes_all else csv.QUOTE_MINIMAL,
        )
        writer.writerows([self.header, *self.rows])
        return self.byte_order_mark + text.getvalue().encode(self.encoding, errors="replace")


def as_text(cell: str) -> str:
    """`cell`, marked so that a spreadsheet does not run it as a formula."""
    return f"'{cell}" if cell != "-" and _FORMULA.match(cell) else cell


def read_table(path: Path, likeness_to_header: Callable[[list[str]], int]) -> Table:
    """The delimiter and the first row are those that give the likeliest header."""
    content, text, encoding = _read(path)
    lines = io.StringIO(text, newline="").readlines()
    starts = [
        (likeness_to_header(row), len(row), -start, delimiter)
        for start in range(min(len(lines), _HEADER_WITHIN))
        for delimiter in "\t;,"
        for row in _rows(lines[start : start + 1], delimiter, path, strict=False)
    ]
    if not starts:
        raise CourseError(f"{path} is empty.")
    _, _, above, delimiter = max(starts)
    header, *rows = _rows(lines[-above:], delimiter, path, strict=True)
    for row in rows:
        if any(cell.strip() for cell in row[len(header) :]):
            raise CourseError(
                f"In {path}, this row has more cells than the header: {delimiter.join(row)[:80]}. "
                f"Put quotes around any cell that holds {delimiter!r}."
            )
    return Table(
        header,
        [row + [""] * (len(header) - len(row)) for row in rows],
        delimiter,
        line_end="\r\n" if lines[-above].endswith("\r\n") else "\n",
        quotes_all=lines[-above].count('"') >= 2 * len(header),
        encoding=encoding,
        byte_order_mark=content[: len(content) - len(text.encode(encoding))],
    )


def _read(path: Path) -> tuple[bytes, str, str]:
    try:
        if path.stat().st_size > _LARGEST_MB * 2**20:
            raise CourseError(f"{path} is larger than {_LARGEST_MB} MB, the limit for a roster.")
        content = path.read_bytes()
        text, encoding = webencodings.decode(content, "utf-8", errors="strict")
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeError as error:
        raise CourseError(
            f'{path} is not UTF-8 text. Use the file as the LMS exported it, or save it as "CSV UTF-8".'
        ) from error
    return content, text, encoding.name


def _rows(lines: list[str], delimiter: str, path: Path, strict: bool) -> list[list[str]]:
    # A list typed by hand has a space after each comma, which would hide an opening quote.
    is_spaced = f"{delimiter} " in re.sub(r'"[^"]*"', "", lines[0]) and not lines[0].startswith('"')
    is_spaced |= f'"{delimiter} "' in lines[0]
    csv.field_size_limit(_LARGEST_MB * 2**20)  # Moodle puts a whole online text in one cell
    tidied = [re.sub(r'"[ ]+(?=[\r\n]*$)', '"', line) if line.count('"') > 1 else line for line in lines]
    reader = csv.reader(tidied, delimiter=delimiter, skipinitialspace=is_spaced, strict=strict)
    try:
        return [row for row in reader if any(cell.strip() for cell in row)]
    except csv.Error as error:
        raise CourseError(
            f"{path} has a stray or unclosed quote, at or before row {reader.line_num}: {error}."
        ) from error
