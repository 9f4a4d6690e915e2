"""Split text into rows of cells: find the separator, and tell quoting from stray quotes."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import numpy as np

from lecturekit.datasets._reader.cells import Row, Rows
from lecturekit.datasets._reader.files import MOST_BYTES, check_count
from lecturekit.datasets._reader.numbers import is_number

# Of two that fit equally well the earlier wins, since a comma is the likeliest inside a cell.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_SAMPLE = 300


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
) -> tuple[Rows, str]:
    """Return the rows below the first `skip` lines, and their separator ("" for one column)."""
    check_count(text, "\n")
    if skip:
        *above, below = text.split("\n", skip)
        text = "\n" * len(above) + (below if len(above) == skip else "")
    if text.startswith("```") and text.rstrip().endswith("\n```"):  # copied from a web page
        text = text[text.index("\n") :].rstrip().removesuffix("```")
        notes.append("Skipped the ``` lines around the table.")
    if hint := re.match(r'"?sep=(.)"?(?=\n|$)', text):  # Excel's way to name the separator.
        text, separator = text[hint.end() :], hint[1] if separator is None else separator
    with _long_cells():
        if separator is None:
            separator = _guess_separator(text, quotes)
        if separator.strip(" "):
            check_count(text, separator)
        rows, stray = _rows(text, separator, quotes)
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


def _guess_separator(text: str, quotes: bool | None) -> str:
    lines = (line[0] for line in re.finditer(".+", text))
    sample = list(islice(filter(str.strip, lines), _SAMPLE))
    if all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in sample[1:]) and (
        sample and not re.search(r"[,;|\t]", sample[0])
    ):
        return ""  # One column, perhaps with decimal commas.
    start = "\n".join(sample)
    fits = {mark: _fit(_rows(start, mark, quotes and None)[0], mark) for mark in SEPARATORS}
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


def _fit(rows: Rows, separator: str) -> float:
    """Return the share of rows that have the usual number of cells, or 0 if this is no table."""
    widths = rows.widths.tolist()
    wide = Counter(width for width in widths if width > 1)
    if not wide:
        return 0
    usual, count = wide.most_common(1)[0]
    below_title = widths[widths.index(usual) :]
    if separator == " ":  # Sentences have spaces too, so ask for a column of numbers.
        columns = (rows[1:].column(j).strings() for j in range(usual))
        regular = count == len(rows) > 1 and any(all(map(is_number, one)) for one in columns)
        return float(regular)
    like_a_table = widths[0] > 1 and (separator == "\t" or 2 * wide.total() >= len(rows))
    return count / len(rows) if like_a_table or count >= max(2, 0.7 * len(below_title)) else 0


def _rows(text: str, separator: str, quotes: bool | None) -> tuple[Rows, list[int]]:
    """Return the rows, and the lines whose quotes are plain characters."""
    if separator == " ":
        rows = Rows.split("\n".join([" ".join(line.split()) for line in text.split("\n")]), " ")
    else:
        rows = Rows.split(text, separator)
    if quotes is False or '"' not in text:
        return rows, []
    unread = _unquote(rows, separator)
    if not unread.any():
        return rows, []
    lines = text.split("\n")
    quoted, stray, spans = [], [], {}
    end = reread = 0
    for start in np.flatnonzero(unread).tolist():
        if start < end:
            continue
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
            unread[start : start + used] = True
        quoted.append(Row(start + 1, cells))
        end = start + used
    rows = rows[~unread].merged(quoted)
    if spans and quotes is None and separator:
        swallowed = _swallowed_rows(list(rows), spans, separator)
        parts = [row for span in swallowed.values() for row in span]
        rows = rows[~np.isin(rows.lines, list(swallowed))].merged(parts)
        stray += [row.line for span in swallowed.values() for row in (span[0], span[-1])]
    return rows, sorted(stray)


def _unquote(rows: Rows, separator: str) -> np.ndarray:
    """Take the quotes off each "simple" cell, and return which lines need a closer reading."""
    cells, quote = rows.cells, ord('"')
    places = np.flatnonzero(np.frombuffer(cells.data, np.uint8) == quote)
    counts = np.diff(places.searchsorted(cells.starts[rows.firsts]), append=len(places))
    opening = cells.byte(cells.starts)
    simple = (opening == quote) & (cells.byte(cells.ends - 1) == quote) & (cells.lengths > 1)
    cells.starts[simple] += 1
    cells.ends[simple] -= 1
    other_quotes = counts > 2 * np.add.reduceat(simple, rows.firsts, dtype=np.int32)
    spaced = np.logical_or.reduceat(opening == ord(" "), rows.firsts) | (separator == " ")
    return other_quotes | (spaced & (counts > 0))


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
