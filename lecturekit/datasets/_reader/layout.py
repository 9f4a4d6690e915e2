"""Find the table among the rows: its title, header, blank rows and footnotes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from lecturekit.datasets._reader.delimited import Row, filled_width, on_lines
from lecturekit.datasets._reader.files import check_cells
from lecturekit.datasets._reader.numbers import GAPS, is_number

_SAMPLE = 1000


class Layout(NamedTuple):
    columns: dict[str, tuple[str, ...]]
    lines: list[int]
    header_line: int | None


def lay_out(
    rows: list[Row], header: bool | None, guess_furniture: bool, ragged: bool, notes: list[str]
) -> Layout:
    """Return the cells by column. `ragged` says that rows end at their last value, as in Excel."""
    rows = _without_blanks(rows, notes)
    if not rows:
        raise ValueError("The file is empty: it has no rows to read.")
    if guess_furniture:
        rows = _without_title(rows, notes)
        rows = _without_footnotes(rows, notes)
    if header is None:
        header = _has_header(rows)
    head, body = (rows[0], _without_repeats(rows, notes)) if header else (None, rows)
    if head and body and guess_furniture and _gives_units(body):
        notes.append(f"Skipped as units: {_quoted(body[:1])}. To keep it, pass skip=.")
        body = body[1:]
    if not body:
        raise ValueError(
            f"Line {rows[0].line} is the only row, so this is no table. If it is data and not a "
            "header, pass header=False."
        )
    if ragged:
        width = max(len(row.cells) for row in rows)
    else:
        width = len(head.cells) if head else _usual(len(row.cells) for row in body)
        _check_widths(body, width, filled_width(head.cells) if head else width, notes)
    check_cells(width * len(body))
    cells = zip(*(c if len(c) == width else (c + [""] * width)[:width] for _, c in body))
    names = [*(head.cells if head else []), *[""] * width]
    columns = [(n, c) for n, c in zip(names, cells) if n.strip() or any(map(str.strip, c))]
    names = _clean_names([name for name, _ in columns], notes if head else [])
    lines = [row.line for row in body]
    return Layout(dict(zip(names, (c for _, c in columns))), lines, head.line if head else None)


def _usual(widths: Iterable[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width))


def _quoted(rows: list[Row]) -> str:
    words = " ".join(cell.strip() for cell in rows[0].cells if cell.strip())
    return f"{on_lines([row.line for row in rows])} ({words[:40]!r})"


def _without_blanks(rows: list[Row], notes: list[str]) -> list[Row]:
    kept = [row for row in rows if any(map(str.strip, row.cells))]
    if kept:
        lines = {row.line for row in kept}
        inside = [r.line for r in rows if kept[0].line < r.line < kept[-1].line]
        if blank := [line for line in inside if line not in lines]:
            notes.append(f"Skipped as blank: {on_lines(blank)}.")
    return kept


def _without_title(rows: list[Row], notes: list[str]) -> list[Row]:
    """Drop the leading rows that are far narrower than the table, or narrower and set apart."""
    widths = [filled_width(row.cells) for row in rows[:_SAMPLE]]
    margin = min(_indent(row) for row in rows[:_SAMPLE])
    usual = _usual(widths[len(widths) // 2 :])
    start = 0
    for i, (row, below) in enumerate(zip(rows[:30], rows[1:])):
        comment = row.cells[0].startswith("#") and widths[i] != usual
        if widths[i] >= usual and not comment:
            break
        narrow = widths[i] - margin <= max(1, (usual - margin) // 2)
        if (start == i and (narrow or comment)) or below.line > row.line + 1:
            start = i + 1
    if not start:
        return rows
    title, table = rows[:start], rows[start:]
    if not _has_header(table) and any(map(is_number, title[-1].cells)):
        return rows  # More likely a row of data with gaps.
    notes.append(f"Skipped as a title: {_quoted(title)}. To keep it, pass skip=0.")
    return table


def _indent(row: Row) -> int:
    return next(j for j, cell in enumerate(row.cells) if cell.strip())


def _without_footnotes(rows: list[Row], notes: list[str]) -> list[Row]:
    """Drop lone cells at the end, if a blank line sets them apart and they lack separators."""
    end = len(rows)
    while end > 2 and len(rows[end - 1].cells) == 1 < filled_width(rows[0].cells):
        end -= 1
    last = rows[end - 1]
    breaks = sum(cell.count("\n") for cell in last.cells)
    if end < len(rows) and rows[end].line > last.line + breaks + 1:
        notes.append(f"Skipped as a footnote: {_quoted(rows[end:])}. To keep it, pass skip=.")
        rows = rows[:end]
    if re.fullmatch(r"(grand )?totals?:?|sum", rows[-1].cells[0].strip(), re.IGNORECASE):
        notes.append(f"Line {rows[-1].line} looks like totals. It is kept; .iloc[:-1] drops it.")
    return rows


def _has_header(rows: list[Row]) -> bool:
    """Return whether the first row differs in kind from those below it."""
    first = [cell.strip() for cell in rows[0].cells]
    below = [row.cells for row in rows[1:_SAMPLE] if row.cells != rows[0].cells]
    numeric, worded = [], []
    for j, top in enumerate(first):
        values = [cells[j].strip() for cells in below if j < len(cells)]
        values = [value for value in values if value.casefold() not in GAPS]
        if values and top.casefold() not in GAPS:
            if 2 * sum(map(is_number, values)) > len(values):
                numeric.append(top)
            else:
                worded.append((top, set(values)))
    if not all(map(is_number, numeric)):
        return True
    # A label comes again further down; the name of the label's column does not.
    fewest = min((len(values) for _, values in worded), default=0)
    if len(first) > 1 and any(top in values for top, values in worded if len(values) == fewest):
        return False
    if len(numeric) > 1 and all(re.fullmatch(r"(19|20)\d\d", top) for top in numeric):
        return numeric == [str(int(numeric[0]) + j) for j in range(len(numeric))]  # years in a row
    counting = len(numeric) > 1 and numeric == [str(j) for j in range(len(numeric))]
    return not numeric or (counting and (len(numeric) > 2 or bool(worded)) and len(below) > 5)


def _gives_units(body: list[Row]) -> bool:
    """Return whether the first row has only words, and only above numbers."""
    first = [(j, cell.strip()) for j, cell in enumerate(body[0].cells) if cell.strip()]
    below = [row.cells for row in body[1:_SAMPLE]]
    if len(body[0].cells) < 2 or not below:
        return False
    return all(
        not is_number(top)
        and (top == "-" or top.casefold() not in GAPS)
        and 2 * sum(j < len(cells) and is_number(cells[j].strip()) for cells in below) > len(below)
        for j, top in first
    )


def _without_repeats(rows: list[Row], notes: list[str]) -> list[Row]:
    """Return the rows below the header, less the copies of it that joining files leaves."""
    head, body = rows[0].cells, rows[1:]
    if filled_width(head) > 1 and (again := [row.line for row in body if row.cells == head]):
        notes.append(f"Skipped as a repeat of the header: {on_lines(again)}.")
        return [row for row in body if row.cells != head]
    return body


def _check_widths(body: list[Row], most: int, least: int, notes: list[str]) -> None:
    for line, cells in body:
        if len(cells) > most and filled_width(cells) > most:
            raise ValueError(
                f"Line {line} has {filled_width(cells)} cells, but the table has {most} columns. "
                'Put "quotes" around a cell that holds the separator, or give separator= or skip=.'
            )
    if short := [line for line, cells in body if len(cells) < least]:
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
