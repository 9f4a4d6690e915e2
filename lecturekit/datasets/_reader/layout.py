"""Find the table among the rows: its title, header, blank rows and footnotes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lecturekit.datasets._reader.cells import Cells, Row, Rows
from lecturekit.datasets._reader.delimited import filled_width, on_lines
from lecturekit.datasets._reader.files import check_cells
from lecturekit.datasets._reader.numbers import GAPS, is_number, mostly_numbers

_SAMPLE = 1000


class Layout(NamedTuple):
    columns: dict[str, Cells]
    lines: np.ndarray
    header_line: int | None


def lay_out(
    rows: Rows, header: bool | None, guess_furniture: bool, ragged: bool, notes: list[str]
) -> Layout:
    """Return the cells by column. `ragged` says that rows end at their last value, as in Excel."""
    rows = _without_blanks(rows, notes)
    if not rows:
        raise ValueError("The file is empty: it has no rows to read.")
    if guess_furniture:
        rows = _without_title(rows, notes)
        rows = _without_footnotes(rows, notes)
        if header is not False and _names_groups(rows):
            notes.append(f"Skipped as group names: {_quoted(rows[:1])}. To keep it, pass skip=.")
            rows = rows[1:]
    if header is None:
        header = _has_header(rows)
    head, body = (rows.row(0), _without_repeats(rows, notes)) if header else (None, rows)
    if head and body and guess_furniture and _gives_units(body):
        notes.append(f"Skipped as units: {_quoted(body[:1])}. To keep it, pass skip=.")
        body = body[1:]
    if not body:
        raise ValueError(
            f"Line {rows.lines[0]} is the only row, so this is no table. If it is data and not a "
            "header, pass header=False."
        )
    if ragged:
        width = int(rows.widths.max())
    else:
        width = len(head.cells) if head else _usual(body.widths.tolist())
        _check_widths(body, width, filled_width(head.cells) if head else width, notes)
    check_cells(width * len(body))
    cells = map(body.column, range(width))
    names = [*(head.cells if head else []), *[""] * width]
    columns = [(n, c) for n, c in zip(names, cells) if n.strip() or _holds_something(c)]
    names = _clean_names([name for name, _ in columns], notes if head else [])
    named = dict(zip(names, (c for _, c in columns)))
    return Layout(named, body.lines, head.line if head else None)


def _holds_something(cells: Cells) -> bool:
    if cells.surely_filled().any():
        return True
    return any(map(str.strip, cells[cells.lengths > 0].strings()))


def _usual(widths: Iterable[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width))


def _quoted(rows: Rows) -> str:
    words = " ".join(cell.strip() for cell in rows.row(0).cells if cell.strip())
    return f"{on_lines(rows.lines.tolist())} ({words[:40]!r})"


def _without_blanks(rows: Rows, notes: list[str]) -> Rows:
    filled = rows.filled()
    kept, blank = rows[filled], rows.lines[~filled]
    if kept and (inside := blank[(kept.lines[0] < blank) & (blank < kept.lines[-1])].tolist()):
        notes.append(f"Skipped as blank: {on_lines(inside)}.")
    return kept


def _without_title(rows: Rows, notes: list[str]) -> Rows:
    """Drop the leading rows that are far narrower than the table, or narrower and set apart."""
    top = rows.row(0).cells
    if filled_width(top) == rows[:_SAMPLE].widths.max() and not top[0].startswith("#"):
        return rows
    sample = list(rows[:_SAMPLE])
    widths = [filled_width(row.cells) for row in sample]
    margin = min(map(_indent, sample))
    usual = _usual(widths[len(widths) // 2 :])
    start = 0
    for i, (row, below) in enumerate(zip(sample[:30], sample[1:])):
        comment = row.cells[0].startswith("#") and widths[i] != usual
        if widths[i] >= usual and not comment:
            break
        narrow = widths[i] - margin <= max(1, (usual - margin) // 2)
        if (start == i and (narrow or comment)) or below.line > row.line + 1:
            start = i + 1
    if not start:
        return rows
    title, table = rows[:start], rows[start:]
    if not _has_header(table) and any(map(is_number, title.row(-1).cells)):
        return rows  # More likely a row of data with gaps.
    notes.append(f"Skipped as a title: {_quoted(title)}. To keep it, pass skip=0.")
    return table


def _indent(row: Row) -> int:
    return next(j for j, cell in enumerate(row.cells) if cell.strip())


def _without_footnotes(rows: Rows, notes: list[str]) -> Rows:
    """Drop lone cells at the end, if a blank line sets them apart and they lack separators."""
    end = len(rows)
    width = filled_width(rows.row(0).cells)
    while end > 2 and rows.widths[end - 1] == 1 < width:
        end -= 1
    last = rows.row(end - 1)
    breaks = sum(cell.count("\n") for cell in last.cells)
    if end < len(rows) and rows.lines[end] > last.line + breaks + 1:
        notes.append(f"Skipped as a footnote: {_quoted(rows[end:])}. To keep it, pass skip=.")
        rows = rows[:end]
    if re.fullmatch(r"(grand )?totals?:?|sum", rows.row(-1).cells[0].strip(), re.IGNORECASE):
        notes.append(f"Line {rows.lines[-1]} looks like totals. It is kept; .iloc[:-1] drops it.")
    return rows


def _names_groups(rows: Rows) -> bool:
    """Return whether the first row has gaps, as merged cells leave, above a whole header."""
    if len(rows) < 3:
        return False
    groups, names = ([cell.strip() for cell in row.cells] for row in rows[:2])
    names = names[: filled_width(names)]
    return (
        not all(groups[1 : len(names)])
        and not any(name.casefold() in GAPS for name in names)
        and not any(map(is_number, groups + names))
        and any(mostly_numbers(rows[2:_SAMPLE].column(j).strings()) for j in range(len(names)))
    )


def _has_header(rows: Rows) -> bool:
    """Return whether the first row differs in kind from those below it."""
    below = rows[1:_SAMPLE]
    below = below[~_copies(rows.row(0), below)]
    first = [cell.strip() for cell in rows.row(0).cells]
    numeric, worded = [], []
    for j, top in enumerate(first):
        values = [cell.strip() for cell in below.column(j).strings()]
        values = [value for value in values if value.casefold() not in GAPS]
        if values and top.casefold() not in GAPS:
            if not mostly_numbers(values):
                worded.append((top, set(values)))
            elif is_number(top):
                numeric.append(top)
            else:
                return True
    # A label comes again further down; the name of the label's column does not.
    fewest = min((len(values) for _, values in worded), default=0)
    if len(first) > 1 and any(top in values for top, values in worded if len(values) == fewest):
        return False
    if len(numeric) > 1 and all(re.fullmatch(r"(19|20)\d\d", top) for top in numeric):
        return numeric == [str(int(numeric[0]) + j) for j in range(len(numeric))]  # years in a row
    counting = len(numeric) > 1 and numeric == [str(j) for j in range(len(numeric))]
    return not numeric or (counting and (len(numeric) > 2 or bool(worded)) and len(below) > 5)


def _gives_units(body: Rows) -> bool:
    """Return whether the first row has only words, and only above numbers."""
    first, below = body.row(0).cells, body[1:_SAMPLE]
    if len(first) < 2 or not below:
        return False
    return all(
        not is_number(top)
        and (top == "-" or top.casefold() not in GAPS)
        and mostly_numbers([cell.strip() for cell in below.column(j).strings()])
        for j, top in enumerate(map(str.strip, first))
        if top
    )


def _without_repeats(rows: Rows, notes: list[str]) -> Rows:
    """Return the rows below the header, less the copies of it that joining files leaves."""
    head, body = rows.row(0), rows[1:]
    if filled_width(head.cells) > 1 and (again := _copies(head, body)).any():
        notes.append(f"Skipped as a repeat of the header: {on_lines(body.lines[again].tolist())}.")
        return body[~again]
    return body


def _copies(head: Row, rows: Rows) -> np.ndarray:
    """Return which rows have the same cells as `head`."""
    j = next(j for j, name in enumerate(head.cells) if name)
    cells, name = rows.column(j), head.cells[j].encode()
    alike = (cells.lengths == len(name)) & (cells.byte(cells.starts) == name[0])
    alike[alike] = [row.cells == head.cells for row in rows[alike]]
    return alike


def _check_widths(body: Rows, most: int, least: int, notes: list[str]) -> None:
    if too_wide := body[body.filled(start=most)]:
        line, cells = too_wide.row(0)
        raise ValueError(
            f"Line {line} has {filled_width(cells)} cells, but the table has {most} columns. "
            'Put "quotes" around a cell that holds the separator, or give separator= or skip=.'
        )
    if short := body.lines[body.widths < least].tolist():
        notes.append(f"Too few cells on {on_lines(short)}: the last ones are read as missing.")


def _clean_names(given: list[str], notes: list[str]) -> list[str]:
    given = [unicodedata.normalize("NFC", " ".join(name.split())) for name in given]
    taken, copies = set(given), Counter[str]()
    names, invented = [], []
    for position, name in enumerate(given, start=1):
        copies[name] += 1
        if not name or copies[name] > 1:
            name = f"{name} {copies[name]}" if name else f"column {position}"
            while name in taken:
                name += "'"
            taken.add(name)
            invented.append(name)
        names.append(name)
    if invented:
        notes.append(f"Columns with no name of their own are called {invented[:10]}.")
    return names
