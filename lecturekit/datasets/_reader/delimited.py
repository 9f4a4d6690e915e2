"""Split text into rows of cells: find the separator, and tell quoting from stray quotes."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from lecturekit.datasets._reader.files import MOST_BYTES, check_cells
from lecturekit.datasets._reader.numbers import is_number

# Of two that fit equally well the earlier wins, since a comma is the likeliest inside a cell.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_SAMPLE = 300


class Row(NamedTuple):
    line: int
    cells: list[str]


def filled_width(cells: list[str]) -> int:
    """Return how many cells there are, up to the last one that holds something."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def on_lines(numbers: list[int]) -> str:
    """Return "line 3", "lines 3, 8" or "lines 3, 8, 9 and 40 more"."""
    more = f" and {len(numbers) - 3:,} more" if len(numbers) > 3 else ""
    return f"line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:3]))}{more}"


def split_text(
    text: str, separator: str | None, quotes: bool | None, skip: int, notes: list[str]
) -> tuple[list[Row], str]:
    """Return the rows below the first `skip` lines, and their separator ("" for one column)."""
    check_cells(text.count("\n"))
    lines = text.split("\n")
    lines[:skip] = [""] * min(skip, len(lines))
    if lines[0].startswith("```") and text.rstrip().endswith("\n```"):  # copied from a web page
        lines[0] = lines[text.rstrip().count("\n")] = ""
        notes.append("Skipped the ``` lines around the table.")
    if hint := re.fullmatch(r'"?sep=(.)"?', lines[0]):  # Excel's way to name the separator.
        lines[0], separator = "", hint[1] if separator is None else separator
    with _long_cells():
        if separator is None:
            separator = _guess_separator(lines, quotes)
        if separator.strip(" "):
            check_cells(text.count(separator))
        rows, stray = _rows(lines, separator, quotes)
    if stray:
        notes.append(f"Stray quotes are kept as text on {on_lines(stray)}. See quotes=.")
    return rows, separator


@contextmanager
def _long_cells() -> Iterator[None]:
    before = csv.field_size_limit(MOST_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def _guess_separator(lines: list[str], quotes: bool | None) -> str:
    sample = [line for line in lines if line.strip()][:_SAMPLE]
    if all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in sample[1:]) and (
        sample and not re.search(r"[,;|\t]", sample[0])
    ):
        return ""  # One column, perhaps with decimal commas.
    fits = {mark: _fit(_rows(sample, mark, quotes and None)[0], mark) for mark in SEPARATORS}
    spaces = fits.pop(" ")
    if fits[","] and _is_prose(sample):
        fits[","] = 0
    best = max(fits, key=lambda mark: fits[mark])
    return best if fits[best] else " " if spaces else ""


def _is_prose(lines: list[str]) -> bool:
    """Return whether the commas below a one-cell first line are punctuation, and end no column."""
    if "," in lines[0] or any(re.search(r",[^ \d]", line) for line in lines):
        return False
    ends = [line.rpartition(",")[2].strip() for line in lines if "," in line]
    return len(set(ends)) > 0.75 * len(ends) and 2 * sum(map(is_number, ends)) < len(ends)


def _fit(rows: list[Row], separator: str) -> float:
    """Return the share of rows that have the usual number of cells, or 0 if this is no table."""
    widths = [len(row.cells) for row in rows]
    wide = Counter(width for width in widths if width > 1)
    if not wide:
        return 0
    usual, count = wide.most_common(1)[0]
    below_title = widths[widths.index(usual) :]
    if separator == " ":  # Sentences have spaces too, so ask for a column of numbers.
        columns = zip(*(row.cells for row in rows[1:]))
        regular = count == len(rows) > 1 and any(all(map(is_number, one)) for one in columns)
        return float(regular)
    like_a_table = widths[0] > 1 and (separator == "\t" or 2 * wide.total() >= len(rows))
    return count / len(rows) if like_a_table or count >= max(2, 0.7 * len(below_title)) else 0


def _rows(lines: list[str], separator: str, quotes: bool | None) -> tuple[list[Row], list[int]]:
    """Return the rows, and the lines whose quotes are plain characters."""
    if quotes is False:
        return [Row(i, _plain(line, separator)) for i, line in enumerate(lines, 1)], []
    rows, stray, spans = [], [], {}
    start = reread = 0
    while start < len(lines):
        cells, used = _record(lines, start, separator)
        if cells is None:
            reread += used
            if quotes or reread > 3 * len(lines) + _SAMPLE**2:
                raise ValueError(
                    f"The quotes on line {start + 1} do not pair up. Correct them, or pass "
                    "quotes=False to read quotes as ordinary characters."
                )
            cells, used = _plain(lines[start], separator), 1
            stray.append(start + 1)
        elif used > 1:
            spans[start + 1] = lines[start : start + used]
        rows.append(Row(start + 1, cells))
        start += used
    if spans and quotes is None and separator:
        swallowed = _swallowed_rows(rows, spans, separator)
        rows = [one for row in rows for one in swallowed.get(row.line, [row])]
        stray += [row.line for span in swallowed.values() for row in (span[0], span[-1])]
    return rows, sorted(stray)


def _plain(line: str, separator: str) -> list[str]:
    return line.split() if separator == " " else line.split(separator) if separator else [line]


def _record(lines: list[str], start: int, separator: str) -> tuple[list[str] | None, int]:
    """Return the cells that begin on a line (None if the quoting is broken), and lines read."""
    first = lines[start]
    if '"' not in first:
        return _plain(first, separator), 1
    rest = (lines[i] + "\n" for i in range(start, len(lines)))
    options = {"delimiter": separator or "\0", "skipinitialspace": True, "strict": True}
    reader = csv.reader(rest, **options)  # type: ignore[arg-type]
    try:
        return next(reader), reader.line_num
    except csv.Error:
        # Spaces that line up the columns may follow a closing quote.
        tight = re.sub(f'" +(?={re.escape(separator or chr(0))}|$)', '"', first)
        cells = _record([tight], 0, separator)[0] if tight != first else None
        return cells, reader.line_num if cells is None else 1


def _swallowed_rows(
    rows: list[Row], spans: dict[int, list[str]], separator: str
) -> dict[int, list[Row]]:
    """Return the rows that two stray quotes have joined into one cell, by their first line.

    Each line of such a cell is a whole row by itself. Prose with commas can be that by chance,
    so the other cells of those rows must also look like their columns.
    """
    seen = [set(column) for column in zip(*(row.cells for row in rows if row.line in spans))]
    for row in rows:
        for values, cell in zip(seen, row.cells):
            values.add(cell)
    numeric = [2 * sum(map(is_number, values)) >= len(values) for values in seen]
    found = {}
    for line, cells in (row for row in rows if row.line in spans):
        parts = [Row(i, _plain(t, separator)) for i, t in enumerate(spans[line], line) if t.strip()]
        if len(cells) < 2 or any(len(part.cells) != len(cells) for part in parts):
            continue
        familiar = any(
            all(p.cells[j] in values or numeric[j] and is_number(p.cells[j]) for p in parts)
            for j, values in enumerate(seen)
        )
        if familiar or separator == "\t":
            found[line] = parts
    return found
