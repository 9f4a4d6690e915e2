"""Find the table among the rows: its title, header, blank rows, totals and footnotes."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from lecturekit._reader.formulas import unescaped
from lecturekit._reader.numbers import GAPS, is_number, mostly_numbers, plain
from lecturekit._reader.rows import (
    Rows,
    cells_of,
    columns_of,
    filled_width,
    is_blank,
    packed_columns,
    unpacked,
    widths_of,
)

Columns = dict[str, str]  # each name, and its packed cells

_SAMPLE = 1000


def lay_out(
    rows: Rows, header: bool | None, guess: bool, ragged: bool, notes: list[str]
) -> tuple[Columns, list[int], int | None]:
    """Return the cells, their rows' lines and the header's. Excel's rows are `ragged`."""

    def drop(some: Rows, kind: str, remedy: str = " To keep it, pass skip=0.") -> None:
        if some:
            lines = dict(some)
            words = " ".join(" ".join(cells_of(some[0])).split())[:40]
            notes.append(f"Skipped as {kind}: {on_lines(list(lines))} ({words!r}).{remedy}")
            rows[:] = [row for row in rows if row[0] not in lines]

    blank = {line for line, text in rows if is_blank(text)}
    rows = [row for row in rows if row[0] not in blank]
    if not rows:
        raise ValueError("The file is empty: it has no rows to read.")
    if inside := [line for line in sorted(blank) if rows[0][0] < line < rows[-1][0]]:
        notes.append(f"Skipped as blank: {on_lines(inside)}.")
    if guess:
        drop(_title(rows), "a title")
        drop(_footnotes(rows), "a footnote")
        drop(_totals(rows, notes), "totals")
        drop(_group_names(rows) if header is not False else [], "group names")
    first_line, first_text = rows[0]
    names = unpacked(first_text)
    if not (_has_header(rows) if header is None else header):
        return _by_column([], rows, ragged, notes), [line for line, _ in rows], None
    del rows[0]
    if filled_width(names) > 1:  # Joining files leaves copies of the header.
        drop([row for row in rows if row[1] == first_text], "a repeat of the header", "")
    if guess:
        drop(_units(rows), "units")
        drop(_questions(rows), "a survey's wording")
    if not rows:
        raise ValueError(
            f"Line {first_line} is the only row, so this is no table. If it is data and not a "
            "header, pass header=False."
        )
    return _by_column(names, rows, ragged, notes), [line for line, _ in rows], first_line


def on_lines(numbers: list[int]) -> str:
    """Return "line 3", "lines 3, 8" or "lines 3, 8, 9 and 40 more"."""
    more = f" and {len(numbers) - 3:,} more" if len(numbers) > 3 else ""
    word = "lines" if len(numbers) > 1 else "line"
    return f"{word} {', '.join(map(str, numbers[:3]))}{more}"


def _usual(widths: Iterable[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width))


def _tops(rows: Rows) -> list[tuple[str, list[str]]]:
    """Return each cell of the first row, with a sample of the values below it."""
    tops = cells_of(rows[0])
    below = [row for row in rows[1:_SAMPLE] if row[1] != rows[0][1]]
    return [
        (top.strip(), [value for value in map(str.strip, column) if value.lower() not in GAPS])
        for top, column in zip(tops, columns_of(below, len(tops)))
    ]


def _is_word(cell: str) -> bool:
    return cell.strip().lower() not in GAPS and not is_number(cell)


def _title(rows: Rows) -> Rows:
    """Return the leading rows that are far narrower than the table, or narrower and set apart."""
    sample = list(map(cells_of, rows[:_SAMPLE]))
    usual = _usual(map(filled_width, sample[len(sample) // 2 :]))
    margin = min(next(j for j, cell in enumerate(cells) if cell.strip()) for cells in sample)
    end = 0
    for i, ((line, _), (next_line, _)) in enumerate(zip(rows[:30], rows[1:31])):
        cells = sample[i]
        width = filled_width(cells)
        comment = cells[0].startswith("#") and width != usual
        if width >= usual and not comment:
            break
        narrow = width - margin <= max(1, (usual - margin) // 2)
        if (end == i and (narrow or comment)) or next_line > line + 1:
            end = i + 1
    data_with_gaps = end and any(map(is_number, sample[end - 1])) and not _has_header(rows[end:])
    return [] if data_with_gaps else rows[:end]


def _footnotes(rows: Rows) -> Rows:
    """Return the lone cells at the end, if a blank line sets them apart."""
    if filled_width(cells_of(rows[0])) <= 1:
        return []
    end = len(rows)
    while end > 2 and len(cells_of(rows[end - 1])) == 1:
        end -= 1
    line, text = rows[end - 1]
    set_apart = end < len(rows) and rows[end][0] > line + text.count("\n") + 1
    return rows[end:] if set_apart else []


def _totals(rows: Rows, notes: list[str]) -> Rows:
    """Return the last row, if it is called a total and holds the sum of a column."""
    line, _ = rows[-1]
    cells = cells_of(rows[-1])
    if not re.fullmatch(r"(grand )?totals?:?|sum", cells[0].strip(), re.IGNORECASE):
        return []
    for column in map(unpacked, packed_columns(rows, len(cells))):
        for mark in ".,":
            numbers = [float(plain(cell, mark)) for cell in column if is_number(cell, mark)]
            total = numbers.pop() if is_number(column[-1], mark) else 0
            if total and math.isclose(total, sum(numbers), rel_tol=1e-3):  # Cells are rounded.
                return rows[-1:]
    notes.append(f"Line {line} looks like totals, but holds no sum. It is kept.")
    return []


def _group_names(rows: Rows) -> Rows:
    """Return the first row, if it has gaps, as merged cells leave, above a whole header."""
    if len(rows) < 3:
        return []
    groups, names = map(cells_of, rows[:2])
    width = filled_width(names)
    has_gaps = not all(map(str.strip, groups[1:width])) and not any(map(is_number, groups))
    above_header = has_gaps and all(map(_is_word, names[:width]))
    return rows[:1] if above_header and any(mostly_numbers(v) for _, v in _tops(rows[1:])) else []


def _units(rows: Rows) -> Rows:
    """Return the first row, if it has only words, and only above numbers."""
    if len(rows) < 2 or len(cells_of(rows[0])) < 2:
        return []
    units = ((top == "-" or _is_word(top)) and mostly_numbers(v) for top, v in _tops(rows) if top)
    return rows[:1] if all(units) else []


def _questions(rows: Rows) -> Rows:
    """Return the first two rows, if all their cells are words that come once, some over numbers."""
    if len(rows) < 5:
        return []
    first, second = map(cells_of, rows[:2])
    if len(first) < 2 or not all(map(_is_word, first + second)):
        return []
    once = all(top not in values for top, values in _tops(rows) + _tops(rows[1:]))
    return rows[:2] if once and any(mostly_numbers(v) for _, v in _tops(rows[1:])) else []


def _has_header(rows: Rows) -> bool:
    """Return whether the first row differs in kind from those below it."""
    numeric = []
    worded = []
    for top, values in _tops(rows):
        if not values or top.lower() in GAPS:
            continue
        if not mostly_numbers(values):
            worded.append((top, set(values)))
        elif is_number(top):
            numeric.append(top)
        else:
            return True
    # A label comes again further down; the name of the label's column does not.
    fewest = min((len(values) for _, values in worded), default=0)
    if len(cells_of(rows[0])) > 1 and any(
        top in values for top, values in worded if len(values) == fewest
    ):
        return False
    if len(numeric) > 1 and all(re.fullmatch(r"(19|20)\d\d", top) for top in numeric):
        return numeric == [str(int(numeric[0]) + j) for j in range(len(numeric))]  # years in a row
    counting = len(numeric) > 1 and numeric == [str(j) for j in range(len(numeric))]
    return not numeric or (counting and (len(numeric) > 2 or bool(worded)) and len(rows) > 6)


def _by_column(names: list[str], rows: Rows, ragged: bool, notes: list[str]) -> Columns:
    widths = widths_of(rows)
    width = max(len(names), *widths) if ragged else len(names) or _usual(widths)
    uneven = [row for row, count in zip(rows, widths) if count != width]
    for line, text in uneven:
        cells = unpacked(text)
        if filled_width(cells) > width:
            raise ValueError(
                f"Line {line} has {filled_width(cells)} cells, but the table has {width} columns. "
                'Put "quotes" around a cell that holds the separator, or give separator= or skip=.'
            )
    least = 0 if ragged else filled_width(names) or width
    if short := [line for line, text in uneven if len(unpacked(text)) < least]:
        notes.append(f"Too few cells on {on_lines(short)}: the last ones are read as missing.")
    named = zip(names + [""] * width, packed_columns(rows, width))
    kept = [(name, text) for name, text in named if name.strip() or not is_blank(text)]
    unique = _unique(unescaped([name for name, _ in kept]), notes if names else [])
    return {name: text for name, (_, text) in zip(unique, kept)}


def _unique(given: list[str], notes: list[str]) -> list[str]:
    given = [unicodedata.normalize("NFC", " ".join(name.split())) for name in given]
    taken = set(given)
    copies = Counter[str]()
    names = []
    invented = []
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
