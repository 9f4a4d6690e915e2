"""Split text into rows of cells: find the separator, and tell quoting from stray quotes."""

import csv
import re
from collections import Counter
from itertools import islice

from lecturekit._reader.files import MOST_BYTES, check_cells, check_lines
from lecturekit._reader.layout import on_lines
from lecturekit._reader.numbers import is_number, mostly_numbers
from lecturekit._reader.rows import (
    NUL,
    Rows,
    columns_of,
    packed,
    packed_columns,
    unpacked,
    widths_of,
)

# Of two that fit equally well the earlier wins, since a comma is the likeliest inside a cell.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_SAMPLE = 300


def split_text(
    text: str, separator: str | None, quotes: bool | None, skip: int, notes: list[str]
) -> tuple[Rows, str]:
    """Return the rows below the first `skip` lines, and their separator ("" for one column)."""
    check_lines(text.count("\n"))
    lines = text.rstrip("\n").split("\n")
    lines[:skip] = [""] * len(lines[:skip])  # Emptied lines keep the others' numbers right.
    if lines[0].startswith("```") and lines[-1].strip() == "```":  # copied from a web page
        lines[0] = lines[-1] = ""
        notes.append("Skipped the ``` lines around the table.")
    if hint := re.fullmatch(r'"?sep=(.)"?', lines[0]):  # Excel's way to name the separator
        lines[0] = ""
        if separator is None:
            separator = hint[1]
    limit = csv.field_size_limit(MOST_BYTES)
    try:
        if separator is None:
            separator = _guess_separator(list(islice(filter(str.strip, lines), _SAMPLE)), quotes)
        check_cells(text.count(separator) if separator.strip(" ") else 0)
        rows, stray = _rows(lines, separator, quotes)
    finally:
        csv.field_size_limit(limit)
    if stray:
        notes.append(f"Stray quotes are kept as text on {on_lines(stray)}. See quotes=.")
    return rows, separator


def _guess_separator(lines: list[str], quotes: bool | None) -> str:
    numbers_below = all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines[1:])
    if not lines or (numbers_below and not re.search(r"[,;|\t]", lines[0])):
        return ""  # One column, perhaps with decimal commas.
    if quotes:
        quotes = None  # With a wrong separator, good quotes do not pair up.
    fits = {mark: _fit(_rows(lines, mark, quotes)[0], mark) for mark in SEPARATORS}
    spaces = fits.pop(" ")
    if _is_prose(lines):
        fits[","] = 0
    best = max(fits, key=lambda mark: fits[mark])
    if fits[best]:
        return best
    return " " if spaces else ""


def _is_prose(lines: list[str]) -> bool:
    """Return whether the commas below a one-cell first line are punctuation, and end no column."""
    if "," in lines[0] or any(re.search(r",[^ \d]", line) for line in lines):
        return False
    ends = [line.rpartition(",")[2].strip() for line in lines if "," in line]
    return len(set(ends)) > 0.75 * len(ends) and 2 * sum(map(is_number, ends)) < len(ends)


def _fit(rows: Rows, separator: str) -> float:
    """Return the share of rows that have the usual number of cells, or 0 if this is no table."""
    widths = widths_of(rows)
    wide = Counter(width for width in widths if width > 1)
    if not wide:
        return 0
    usual, count = wide.most_common(1)[0]
    if separator == " ":  # Sentences have spaces too, so ask for a column of numbers.
        if count < len(rows) or len(rows) == 1:
            return 0
        return 1 if any(all(map(is_number, one)) for one in columns_of(rows[1:], usual)) else 0
    like_a_table = widths[0] > 1 and (separator == "\t" or 2 * wide.total() >= len(rows))
    below_title = len(rows) - widths.index(usual)
    return count / len(rows) if like_a_table or count >= max(2, 0.7 * below_title) else 0


def _rows(lines: list[str], separator: str, quotes: bool | None) -> tuple[Rows, list[int]]:
    """Return the rows, and the lines whose quotes are plain characters."""
    rows = list(enumerate(_split(lines, separator), 1))
    quoted = [] if quotes is False else [i for i, line in enumerate(lines) if '"' in line]
    stray: list[int] = []
    spans: dict[int, Rows] = {}  # the lines of each row that has several, as rows of their own
    inside: set[int] = set()  # the lines that go on with a cell from above
    reread = 0  # how many lines were read in vain, in search of a closing quote
    for start in quoted:
        if start + 1 in inside:
            continue
        cells, used = _record(lines, start, separator)
        if cells is None:
            reread += used
            stray.append(start + 1)
            if quotes or reread > 3 * len(lines) + _SAMPLE**2:
                raise ValueError(
                    f"The quotes on line {start + 1} do not pair up. Correct them, or pass "
                    "quotes=False to read quotes as ordinary characters."
                )
            continue
        if used > 1 and quotes is None and separator:
            span = rows[start : start + used]
            spans[start + 1] = [(i, text) for i, text in span if lines[i - 1].strip()]
        inside.update(range(start + 2, start + used + 1))
        rows[start] = (start + 1, packed(cells))
    if inside:
        rows = [row for row in rows if row[0] not in inside]
    if spans:
        swallowed = _swallowed(rows, spans, separator)
        rows = [part for row in rows for part in swallowed.get(row[0], [row])]
        stray += [line for span in swallowed.values() for line, _ in (span[0], span[-1])]
    return rows, sorted(stray)


def _split(lines: list[str], separator: str) -> list[str]:
    """Return the packed cells of each line, with quotes as plain characters."""
    if separator == " ":
        return [packed(line.split()) for line in lines]
    return [line.replace(separator or NUL, NUL) for line in lines]


def _record(lines: list[str], start: int, separator: str) -> tuple[list[str] | None, int]:
    """Return the cells that begin on a line (None if the quoting is broken), and lines read."""
    delimiter = separator or NUL
    rest = (lines[i] + "\n" for i in range(start, len(lines)))
    reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        # Spaces that line up the columns may follow a closing quote.
        tight = re.sub(f'" +(?={re.escape(delimiter)}|$)', '"', lines[start])
        cells = _record([tight], 0, separator)[0] if tight != lines[start] else None
        return cells, reader.line_num if cells is None else 1


def _swallowed(rows: Rows, spans: dict[int, Rows], separator: str) -> dict[int, Rows]:
    """Return the spans of lines that are no cell, but rows which two stray quotes have joined.

    Each of their lines is a whole row by itself. Prose with commas can be that by chance, so
    in some column their cells must also look like the other rows'.
    """
    widths = {line: n for (line, _), n in zip(rows, widths_of(rows)) if line in spans and n > 1}
    seen = [set(unpacked(one)) for one in packed_columns(rows, min(widths.values(), default=0))]
    numeric = [mostly_numbers(column) for column in columns_of(rows[:_SAMPLE], len(seen))]

    def are_rows(span: Rows, width: int) -> bool:
        familiar = (
            all(cell in values or (of_numbers and is_number(cell)) for cell in column)
            for column, values, of_numbers in zip(columns_of(span, width), seen, numeric)
        )
        return set(widths_of(span)) == {width} and (separator == "\t" or any(familiar))

    return {line: spans[line] for line, width in widths.items() if are_rows(spans[line], width)}
